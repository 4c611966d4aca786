"""Compare models and settings on the store's counts. The store's models stay as they are."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordkin.core.errors import WordkinError, choose
from wordkin.core.progress import ignore
from wordkin.graph.models import Model
from wordkin.operations.base import Base, PathLike

if TYPE_CHECKING:
    import pandas as pd

FIGURES = (".svg", ".pdf", ".png")


class Comparing(Base):
    def comparisons(self) -> pd.DataFrame:
        """The comparisons that have a name: `name question`."""
        import pandas as pd

        from wordkin.analysis.comparisons import COMPARISONS

        rows = [(name, comparison.question) for name, comparison in COMPARISONS.items()]
        return pd.DataFrame(rows, columns=["name", "question"])

    def compare(
        self,
        name: str | None = None,
        *,
        models: str | Iterable[str] | None = None,
        against: str | Iterable[str] | None = None,
        vary: Mapping[str, Any] | None = None,
        by: str | None = None,
        k: int | None = None,
        figure: PathLike | None = None,
    ) -> pd.DataFrame:
        """Run a named comparison, or your own; the options replace parts of the named one.

        Each of `models` meets each model that it is `against`, under every combination of the
        values in `vary`, such as `{"weight": ["pmi", "ttest"], "corpus": [1, 0.5]}`. Words are
        grouped `by` `test-set`, `frequency` or `none`. A row has both means, and the paired
        `difference` with its 95% interval. The figure goes to `figure`, or into the store's
        folder `comparisons`.
        """
        from wordkin.analysis.comparing import compare
        from wordkin.analysis.comparison_figure import draw
        from wordkin.analysis.comparison_tasks import Materials
        from wordkin.analysis.comparisons import COMPARISONS, Comparison
        from wordkin.analysis.style import save_figure
        from wordkin.graph.save import StoredCounts

        changes: dict[str, Any] = {
            "models": _values(models),
            "against": _values(against),
            "vary": vary and {key.replace("-", "_"): _values(v) for key, v in vary.items()},
            "by": by,
            "k": k,
        }
        changes = {key: value for key, value in changes.items() if value not in (None, {})}
        if name is None:
            own: dict[str, Any] = {"models": (), "against": ()} | changes
            comparison = Comparison("How do the models compare?", **own)
        else:
            comparison = replace(choose(COMPARISONS, name, "comparison"), **changes)
        if not comparison.against and not comparison.vary:
            raise WordkinError("There is nothing to compare with. Give --against or --vary.")
        store = self.store
        path = Path(figure or store.folder / "comparisons" / f"{name or 'own'}.svg").expanduser()
        if path.suffix not in FIGURES:
            raise WordkinError(f"The name of a figure must end in one of {', '.join(FIGURES)}.")
        path.parent.mkdir(parents=True, exist_ok=True)

        entries, named = store.manifest["models"], {*comparison.models, *comparison.against}
        if imported := sorted(model for model in named if "imported" in entries.get(model, {})):
            raise WordkinError(
                f"{imported[0]} was imported, so it cannot be built from the counts."
                " Compare it with `wordkin evaluate --against`."
            )
        recipes = {m: Model(store, m).recipe for m in entries if "imported" not in entries[m]}
        materials = Materials(StoredCounts(store), recipes, self.taxonomy, self._job(ignore))
        table = compare(comparison, materials, self.progress)
        save_figure(draw(table, comparison), path.with_suffix(""), [path.suffix[1:]])
        self.progress.note(f"The figure is at {path}")
        return table


def _values(given: Any) -> tuple[Any, ...] | None:
    """One value or several, without repeats."""
    if given is None:
        return None
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    return (given,) if is_one else tuple(dict.fromkeys(given))
