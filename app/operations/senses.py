"""Discover the senses of a word, or of all words."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from wordkin.core.errors import NotFoundError, did_you_mean
from wordkin.core.words import normalise
from wordkin.graph.models import lemmas_of
from wordkin.graph.store import Draft, Store, edit
from wordkin.operations.base import Base

if TYPE_CHECKING:
    import pandas as pd

    from wordkin.models.senses import SenseRecipe


class Senses(Base):
    def senses(
        self,
        word: str,
        *,
        grain: int = 0,
        method: str | None = None,
        relations: str | Iterable[str | int] | None = None,
        contexts: str | None = None,
    ) -> pd.DataFrame:
        """The senses that a word's contexts fall into, largest first.

        The columns are `word sense share label contexts neighbours synset synset_label fit
        example`. A `grain` below 0 is coarser and above 0 finer, up to 3 steps. `method` is
        `neighbours`, `clusters` or `committees`. A feature such as `adjective:soft` is split
        by the nouns that it occurs with.
        """
        table = self._senses(word, grain, method, relations, contexts)
        lists = {name: table[name].to_pylist() for name in ("contexts", "neighbours")}
        return table.to_pandas().assign(**lists)

    def save_senses(self) -> None:
        """Find the senses of all words, and keep them for quick look-up and for the graph."""
        with edit(self.store.folder) as draft:
            self._settle_taxonomy(draft)
            self._find_all_senses(draft)

    def _save_senses(self, draft: Draft) -> None:
        """`save_senses` as a step of a longer job, which goes on if the counts are too few."""
        from wordkin.graph.senses import remove_senses
        from wordkin.models.build import TooLittleData

        try:
            self._find_all_senses(draft)
        except TooLittleData as reason:
            remove_senses(draft)
            self.progress.note(str(reason))

    def _find_all_senses(self, draft: Draft) -> None:
        from wordkin.graph.save import StoredCounts
        from wordkin.graph.senses import save_senses, with_synsets
        from wordkin.graph.taxonomy import Taxonomy
        from wordkin.models.senses import SenseRecipe, describe
        from wordkin.models.space import Space

        recipe = SenseRecipe()
        with self.progress.task("Finding senses"):
            space = Space(recipe.counts(StoredCounts(draft)))
            rows = np.arange(len(space.words))
            senses, contexts, neighbours = describe(space, rows, recipe.split(space, rows))
            senses = with_synsets(senses, neighbours, Taxonomy.stored(draft))
            save_senses(draft, [senses, contexts, neighbours])

    def _senses(
        self,
        word: str,
        grain: int,
        method: str | None,
        relations: str | Iterable[str | int] | None,
        contexts: str | None,
    ) -> pa.Table:
        from wordkin.graph.senses import has_current_senses, stored_senses

        store = self.store
        if not (grain or method or relations or contexts) and self.wordnet is None:
            if has_current_senses(store):
                for spelling in _spellings(store, word):
                    if len((tables := stored_senses(store, spelling))[0]):
                        return _entry(store, tables)
            elif "senses" in store.manifest:
                self.progress.note(
                    "The saved senses are out of date, so these are computed anew."
                    " Renew them with `wordkin senses --save`."
                )
        from wordkin.models.senses import SenseRecipe

        named = (relations,) if isinstance(relations, str) else tuple(map(str, relations or ()))
        recipe = SenseRecipe(method or SenseRecipe.method, grain, contexts or "dep", named)
        return self._compute_senses(store, word, recipe)

    def _compute_senses(self, store: Store, word: str, recipe: SenseRecipe) -> pa.Table:
        from wordkin.graph.save import StoredCounts
        from wordkin.graph.senses import with_synsets
        from wordkin.models.senses import describe, fillers
        from wordkin.models.space import MAX_WORDS, Space
        from wordkin.models.tagging import MIN_ROW

        table = recipe.contexts, recipe.relations
        counts = store.cached(("sense counts", table), lambda: recipe.counts(StoredCounts(store)))
        relation, filler = None, normalise(word.strip())
        if (found := _find(counts.words, _spellings(store, word))) is None:
            feature = _find(counts.features, [word, filler, f"adjective:{filler}"])
            if feature is None or ":" not in feature:
                near = did_you_mean(filler, counts.words[:MAX_WORDS].to_pylist())
                raise NotFoundError(f"{word!r} does not occur in the counts.{near}")
            relation, found = feature.split(":", 1)
            counts = fillers(counts, relation)
        place = counts.words.index(found).as_py()
        if (total := counts.word_totals[place]) < MIN_ROW:
            hint = f" For the adjective, ask for adjective:{found}."
            is_adjective = relation is None and _find(counts.features, [f"adjective:{found}"])
            raise NotFoundError(
                f"{found!r} is too rare for senses: it has {total} of the {MIN_ROW} contexts that"
                f" they need.{hint if is_adjective else ''}"
            )
        with self.progress.task(f"Finding the senses of {found}"):
            if place < MAX_WORDS:
                space = store.cached(("sense space", table, relation), lambda: Space(counts))
            else:
                space = Space(counts, include=found)
            rows = np.array([space.words.index(found).as_py()])
            senses, contexts, neighbours = describe(space, rows, recipe.split(space, rows))
        taxonomy = None if relation else self.taxonomy_or_none(store)
        tables = [with_synsets(senses, neighbours, taxonomy), contexts, neighbours]
        return _entry(store, tables, relation)


def _spellings(store: Store, word: str) -> Iterable[str]:
    """What the user may mean by a word, likeliest first."""
    spelling = normalise(word.strip())
    yield from (word, spelling, spelling.replace("_", " "))
    yield from lemmas_of(store, spelling)


def _find(names: pa.Array, candidates: Iterable[str]) -> str | None:
    return next((name for name in candidates if names.index(name).as_py() >= 0), None)


def _entry(store: Store, tables: list[pa.Table], relation: str | None = None) -> pa.Table:
    """One word's senses, each with its lists and a sentence."""
    from wordkin.graph.examples import examples
    from wordkin.graph.senses import lists_by_sense

    senses, contexts, neighbours = tables
    word = senses["word"][0].as_py()
    typical = lists_by_sense(senses, contexts, "feature")
    own = (
        {} if relation else {r["feature"]: r["sentence"] for r in examples(store, word).to_pylist()}
    )

    def sentence(context: str) -> str | None:
        if relation is None:
            return own.get(context)
        found = examples(store, context, [f"{relation}:{word}"])["sentence"]
        return found[0].as_py() if len(found) else None

    lists = pa.list_(pa.string())
    senses = senses.add_column(4, "contexts", pa.array(typical, lists))
    near = lists_by_sense(senses, neighbours, "neighbour")
    senses = senses.add_column(5, "neighbours", pa.array(near, lists))
    sentences = [next(filter(None, map(sentence, its)), None) for its in typical]
    return senses.append_column("example", pa.array(sentences, pa.string()))
