"""Take in other people's models."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from wordkin.core.errors import WordkinError
from wordkin.graph.models import Model
from wordkin.graph.store import Store, edit
from wordkin.operations.base import Base, PathLike, checked_name

IMPORTED = "imported"


class Importing(Base):
    def import_model(
        self,
        path: PathLike,
        *,
        name: str,
        kind: str | None = None,
        targets: int | PathLike | Iterable[str] | None = None,
        k: int = 100,
        encoding: str = "utf-8",
    ) -> None:
        """Keep someone else's vectors or neighbour lists as a model, to use like any other.

        `kind` is `text` (word2vec, GloVe, fastText's `.vec`), `binary` (word2vec), `fasttext` (its
        `.bin`) or `neighbours` (a table); by default the file tells. To be fair in a comparison,
        the model is limited to the targets of the store's default model, or else to `targets`:
        a number of most frequent words, a list of words or a file of them.
        """
        from wordkin.graph.save import save_model
        from wordkin.loaders.files import checksum
        from wordkin.models.imported import import_model, kind_of_model
        from wordkin.models.recipes import RECIPES, Recipe

        path = Path(path).expanduser()
        recipe = Recipe(IMPORTED, k=k)
        taken = self.store.manifest["models"].get(checked_name(name))
        if name in RECIPES or (taken and IMPORTED not in taken):
            raise WordkinError(f"{name!r} is the name of a built model. Give another --name.")
        kind = kind_of_model(path, kind)
        with edit(self.folder) as draft, self.progress.task(f"Importing {name}", 1) as advance:
            wanted = self._targets_to_import(draft, targets, encoding)
            built = import_model(path, kind, wanted, k, encoding, self._job(advance))
            settings = {key: getattr(recipe, key) for key in ("contexts", "measure", "k")}
            save_model(draft, name, built, settings, sources={})
            origin = {"file": path.name, "kind": kind, "sha256": checksum(path)}
            draft.manifest["models"][name][IMPORTED] = origin
        self.progress.note(f"{path.name} has {len(built.words):,} of the {len(wanted):,} targets.")

    def _targets_to_import(
        self, store: Store, targets: int | PathLike | Iterable[str] | None, encoding: str
    ) -> pa.Table:
        from wordkin.graph.save import StoredCounts
        from wordkin.models.build import choose_targets
        from wordkin.models.recipes import Recipe

        default = Model.of(store) if store.manifest["models"] else None
        if targets is None and default and IMPORTED not in default.entry:
            return default.targets.select(["word", "frequency", "count"])
        if targets is None:
            recipe = Recipe(IMPORTED)
        elif isinstance(targets, int):
            recipe = Recipe(IMPORTED, targets=targets)
        elif listed := self._words(targets, encoding):
            recipe = Recipe(IMPORTED, words=listed)
        else:
            raise WordkinError("The list of targets is empty.")
        counted = store.manifest["contexts"]
        contexts = "forms" if "forms" in counted else next(iter(counted), "forms")
        words, frequencies = choose_targets(StoredCounts(store), recipe, contexts)
        return pa.table(
            {"word": words.cast(pa.string()), "frequency": frequencies, "count": frequencies}
        )


def refuse_to_rebuild(model: Model) -> None:
    """An imported model has no counts to build it from."""
    if origin := model.entry.get(IMPORTED):
        raise WordkinError(
            f"Model {model.name} was imported, so it cannot be built from the store's counts."
            f" Renew it with `wordkin import {origin['file']} --name {model.name}`."
        )
