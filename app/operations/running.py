"""The whole job in one call: on a corpus, or on the shipped sample."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordkin.core.errors import StoreError, choose
from wordkin.graph.store import Draft, Store, edit
from wordkin.operations.building import Building, Targets
from wordkin.operations.counting import Counting, Inputs
from wordkin.operations.evaluating import Evaluating
from wordkin.operations.senses import Senses

if TYPE_CHECKING:
    import pandas as pd

SAMPLE = Path(__file__).parent.parent / "sample"


class Running(Counting, Building, Senses, Evaluating):
    def run(
        self,
        corpus: Inputs,
        *,
        models: Iterable[str] | None = None,
        targets: Targets | None = None,
        add: bool = False,
        **counting: Any,
    ) -> pd.DataFrame | None:
        """Count a corpus, build the standard models, evaluate them and write the report.

        Returns the evaluation, or None if there is no wordnet for the corpus. Unless `models`
        names some, it also finds the words' senses and loads the graph. The other options are
        those of `count`. If the store holds another corpus, say `add` or `replace`.
        """
        from wordkin.models.recipes import RECIPES

        names = [models] if isinstance(models, str) else list(models or RECIPES)
        for name in names:
            choose(RECIPES, name, "standard model")
        if self.wordnet is not None:
            self._read_taxonomy(counting.get("pos") or "noun")  # fail before the long part
        with edit(self.folder) as draft:
            self._count(draft, corpus, add=add, **counting)
            self._build_standard(draft, names, targets)
            if models is None:
                self._save_senses(draft)
        if models is None and self.models:
            self.load_graph()
        return self._judge()

    def demo(self) -> pd.DataFrame | None:
        """Do as `run` does, from shipped counts of the State of the Union addresses."""
        from wordkin.models.recipes import RECIPES

        with edit(self.folder) as draft:
            if draft.manifest["tables"] and not draft.manifest.get("is_demo"):
                raise StoreError(
                    f"{self.folder} holds your own data. Give the demo another --store."
                )
            draft.clear()
            sample = Store.open(SAMPLE)
            for table in sample.manifest["tables"]:
                draft.put(table, sample.table(table))
            draft.manifest |= {
                key: sample.manifest[key] for key in ("corpus", "inputs", "contexts")
            }
            draft.manifest["is_demo"] = True
            self._build_standard(draft, list(RECIPES), None)
            self._save_senses(draft)
        self.load_graph()
        return self._judge()

    def _build_standard(self, draft: Draft, names: list[str], targets: Targets | None) -> None:
        from wordkin.models.build import TooLittleData
        from wordkin.models.recipes import RECIPES

        self._settle_taxonomy(draft)
        for name in names:
            # Giving the contexts asks for the standard recipe, whatever the store has by that name.
            recipe = self._recipe(draft, name, contexts=RECIPES[name].contexts, targets=targets)
            try:
                self._build(draft, name, recipe)
            except TooLittleData as reason:
                self.progress.note(str(reason))

    def _judge(self) -> pd.DataFrame | None:
        if not self.models or self.taxonomy_or_none(self.store) is None:
            self.progress.note("Evaluation was skipped: it needs a model and a wordnet.")
            return None
        evaluation = self.evaluate()
        self.progress.note(f"The report is at {self.report()}")
        return evaluation
