"""Models as the store keeps them.

Each has an entry in the manifest, and tables under `models/NAME/`:

- `targets`: word, frequency, count (its row total), total and norm (the sum and the length of
  its weights), and how many rows it has in each of the other two tables
- `neighbours`: word, rank, neighbour, score
- `weights`: word, feature, count, weight; absent if the model has no contexts

The last two are in the order of `targets`, most frequent word first.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from wordkin.core.arrays import Array, offsets
from wordkin.core.errors import NotFoundError, choose, did_you_mean
from wordkin.core.words import normalise
from wordkin.graph.store import Store

if TYPE_CHECKING:
    from wordkin.models.recipes import Recipe

DEFAULT_MODELS = ("best", "dep")


class Model:
    """A model in one state of a store."""

    def __init__(self, store: Store, name: str) -> None:
        self.store, self.name = store, name
        # Holds `recipe`, `targets`, `features`, `cells`, `sources` and `traversable`; the last
        # says whether the scores follow from the weights alone.
        self.entry: dict[str, Any] = choose(store.manifest["models"], name, "model")

    @staticmethod
    def of(store: Store, name: str | None = None) -> Model:
        """The model of that name, or else the store's default one."""
        built = store.manifest["models"]
        chosen = name or next((m for m in (*DEFAULT_MODELS, *built) if m in built), None)
        if chosen is None:
            raise NotFoundError("The store has no models yet. Make one with `wordkin build dep`.")
        return store.cached(("model", chosen), lambda: Model(store, chosen))

    @property
    def recipe(self) -> Recipe:
        from wordkin.models.recipes import Recipe

        return Recipe.from_json(self.entry["recipe"])

    @property
    def is_stale(self) -> bool:
        """Whether the counts or models that it was built from have changed since."""
        sources = self.entry["sources"].items()
        return any(self.store.fingerprint(prefix) != seen for prefix, seen in sources)

    @property
    def has_weights(self) -> bool:
        return self.store.has(self.table_name("weights"))

    @cached_property
    def targets(self) -> pa.Table:
        return self.store.table(self.table_name("targets"))

    @cached_property
    def words(self) -> list[str]:
        return self.targets["word"].to_pylist()

    @cached_property
    def positions(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.words)}

    def lookup(self, word: str) -> str | None:
        """The target that the user means by `word`, which may be an inflected form."""
        spelling = normalise(word.strip())
        for candidate in word, spelling, spelling.replace("_", " "):
            if candidate in self.positions:
                return candidate
        # Of several lemmas take the most frequent: a lemmatiser's slips make rare ones.
        lemmas = self.positions.keys() & lemmas_of(self.store, spelling)
        return min(lemmas, key=self.positions.__getitem__, default=None)

    def find(self, word: str) -> str:
        """As `lookup`, but an unknown word is refused, with near spellings."""
        if (target := self.lookup(word)) is None:
            raise NotFoundError(
                f"{word!r} is not among the {len(self.words):,} targets of model {self.name}."
                + did_you_mean(normalise(word), self.words)
            )
        return target

    def neighbours(self, word: str | None = None) -> pa.Table:
        """The rows of one target, or of all."""
        return self._rows("neighbours", word)

    def weights(self, word: str | None = None) -> pa.Table:
        """The rows of one target, or of all."""
        if not self.has_weights:
            raise NotFoundError(f"Model {self.name} has neighbours only, and no contexts.")
        return self._rows("weights", word)

    def pairs(self, k: int | None = None) -> tuple[Array, Array, Array, Array]:
        """Target, rank, neighbour and score up to rank k, with words as positions in `words`."""
        import pyarrow.compute as pc

        table = self.store.table(self.table_name("neighbours"), ["rank", "neighbour", "score"])
        target = np.repeat(np.arange(len(self.words)), np.array(self.targets["neighbours"]))
        if k is not None:
            is_near = np.array(table["rank"]) <= k
            table, target = table.filter(is_near), target[is_near]
        neighbour = pc.index_in(table["neighbour"], self.targets["word"])
        return target, np.array(table["rank"]), np.array(neighbour), np.array(table["score"])

    def table_name(self, table: str) -> str:
        return f"models/{self.name}/{table}"

    def _rows(self, table: str, word: str | None) -> pa.Table:
        name = self.table_name(table)
        if word is None:
            return self.store.table(name)
        position = self.positions[self.find(word)]
        starts = self.store.cached(name, lambda: offsets(np.array(self.targets[table].to_pylist())))
        return self.store.rows(name, int(starts[position]), int(starts[position + 1]))


def lemmas_of(store: Store, form: str) -> list[str]:
    """The lemmas that have this form in the corpus."""
    from wordkin.graph.counts import words_with

    return words_with(store, "forms", form) if "forms" in store.manifest["contexts"] else []
