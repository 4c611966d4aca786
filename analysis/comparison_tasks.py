"""The tasks of a comparison. Each turns a model and its settings into scores, word by word."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from wordkin.analysis import sense_scores
from wordkin.analysis.comparisons import Comparison, Settings
from wordkin.analysis.pairs import assign_test_sets, known, score_pairs, values_of
from wordkin.core.arrays import Array
from wordkin.core.errors import WordkinError, choose
from wordkin.core.jobs import Job
from wordkin.graph.taxonomy import Taxonomy
from wordkin.loaders.counts import Counts, positions_in
from wordkin.models.build import TooLittleData, build
from wordkin.models.recipes import RECIPES, Recipe
from wordkin.models.senses import METHODS, SenseRecipe
from wordkin.models.source import Source
from wordkin.models.space import Space
from wordkin.models.tagging import MIN_ROW
from wordkin.models.thinning import Thinned


@dataclass(frozen=True)
class Materials:
    source: Source
    recipes: Mapping[str, Recipe]  # of the store's own models
    taxonomy: Callable[[], Taxonomy]
    job: Job


@dataclass(frozen=True)
class Run:
    """One model under one choice of settings."""

    recipe: Recipe | SenseRecipe
    corpus: float = 1.0  # the share of the counts to use
    baseline: str = ""  # what becomes of the senses that the recipe finds

    def __post_init__(self) -> None:
        if not 0 < self.corpus <= 1:
            raise WordkinError(f"corpus is a share above 0 and up to 1, not {self.corpus}.")


class Task(Protocol):
    measures: tuple[str, ...]
    settings: Mapping[str, Callable[[Any], Any]]  # those that can vary, and their types

    def run(self, model: str, settings: Settings, rival: Run | None = None) -> Run:
        """The run of a model, or of a baseline for `rival`. It computes nothing yet."""

    def scores(self, run: Run) -> pd.DataFrame:
        """The measures, `frequency` and perhaps `test_set`, with the words as the index."""


def _relations(text: Any) -> tuple[str, ...]:
    return () if text == "all" else tuple(str(text).split("+"))


class _OnCounts:
    def __init__(self, materials: Materials, comparison: Comparison) -> None:
        self.materials, self.k = materials, comparison.k
        self.source = cache(lambda share: Thinned(materials.source, share))


class Neighbours(_OnCounts):
    measures: tuple[str, ...] = ("wu_palmer", "related")
    settings: Mapping[str, Callable[[Any], Any]] = {
        **dict.fromkeys(["weight", "measure", "combine"], str),
        **dict.fromkeys(["targets", "features", "min_cell", "min_row", "rounds", "clusters"], int),
        "relations": _relations,
        "corpus": float,
    }
    # These make a model what it is, so a baseline that lacks them stays without.
    TECHNIQUES = ("rounds", "combine", "clusters")

    def run(self, model: str, settings: Settings, rival: Run | None = None) -> Run:
        recipes = {**RECIPES, **self.materials.recipes}
        recipes.setdefault("ensemble", replace(recipes["second"], rounds=1, combine="ensemble"))
        recipe = choose(recipes, model, "model")
        changes = {
            name: value
            for name, value in settings.items()
            if name != "corpus"
            and not (rival and name in self.TECHNIQUES and not getattr(recipe, name))
        }
        if "targets" in changes:
            changes["words"] = ()
        return Run(replace(recipe, **changes, k=self.k), settings.get("corpus", 1.0))

    def scores(self, run: Run) -> pd.DataFrame:
        assert isinstance(run.recipe, Recipe)
        taxonomy = self.materials.taxonomy()
        built = build(self.source(run.corpus), run.recipe, self.materials.job)
        words, index = built.words.to_pylist(), built.nearest.index
        target, rank = np.nonzero(index >= 0)
        lists = target, rank + 1, index[target, rank]
        pairs = known(score_pairs(words, built.frequencies, *lists, taxonomy))
        values = pd.DataFrame({measure: values_of(pairs, measure) for measure in self.measures})
        means = values.groupby(pairs["target"].to_numpy(object)).mean().reindex(words)
        sets = assign_test_sets(words, taxonomy, built.row_totals)
        return means.assign(frequency=built.frequencies, test_set=sets)


class _Senses(_OnCounts, ABC):
    settings: Mapping[str, Callable[[Any], Any]] = {
        "grain": int,
        "relations": _relations,
        "corpus": float,
    }
    BASELINES: Mapping[str, Callable[[list[Array]], list[Array]]] = {
        "one-sense": sense_scores.one_sense,
        "random": sense_scores.dealt_at_random,
    }

    def __init__(self, materials: Materials, comparison: Comparison) -> None:
        super().__init__(materials, comparison)
        if comparison.by == "test-set" or comparison.k != 1:
            raise WordkinError("Senses have no test sets and no -k. Try --by frequency.")
        self._last: tuple[Run, Counts, Space, Array, list[Array]] | None = None

    def run(self, model: str, settings: Settings, rival: Run | None = None) -> Run:
        if rival and model in self.BASELINES:
            return replace(rival, baseline=model)
        choose({**METHODS, **(self.BASELINES if rival else {})}, model, "method")
        changes = {name: value for name, value in settings.items() if name != "corpus"}
        return Run(SenseRecipe(model, **changes), settings.get("corpus", 1.0))

    def scores(self, run: Run) -> pd.DataFrame:
        assert isinstance(run.recipe, SenseRecipe)
        source, method = self.source(run.corpus), replace(run, baseline="")
        if self._last is None or self._last[0] != method:  # baselines follow their method
            counts = run.recipe.counts(source)
            space, rows = self._prepare(counts)
            self._last = method, counts, space, rows, run.recipe.split(space, rows)
        _, counts, space, rows, labels = self._last
        labels = self.BASELINES[run.baseline](labels) if run.baseline else labels
        words, frequencies = source.frequencies(run.recipe.contexts)
        scores = self._judge(counts, space, rows, labels)
        return scores.assign(frequency=frequencies[positions_in(pa.array(scores.index), words)])

    @abstractmethod
    def _prepare(self, counts: Counts) -> tuple[Space, Array]:
        """The space, and the rows to split."""

    @abstractmethod
    def _judge(
        self, counts: Counts, space: Space, rows: Array, labels: list[Array]
    ) -> pd.DataFrame:
        """The measures of each word."""


class WordnetSenses(_Senses):
    measures: tuple[str, ...] = ("f1", "precision", "recall", "senses", "kept_whole")

    def _prepare(self, counts: Counts) -> tuple[Space, Array]:
        taxonomy, space = self.materials.taxonomy(), Space(counts)
        rows = np.flatnonzero(taxonomy.knows(space.words.to_pylist()))
        if not len(rows):
            raise TooLittleData("the wordnet knows none of the words.")
        return space, rows[: sense_scores.TEST_WORDS]

    def _judge(
        self, counts: Counts, space: Space, rows: Array, labels: list[Array]
    ) -> pd.DataFrame:
        return sense_scores.against_wordnet(space, rows, labels, self.materials.taxonomy())


class PseudoWords(_Senses):
    measures: tuple[str, ...] = ("rand", "told_apart", "senses")

    def _prepare(self, counts: Counts) -> tuple[Space, Array]:
        eligible = np.flatnonzero(counts.word_totals >= MIN_ROW)
        if len(eligible) < 4:
            raise TooLittleData(f"it needs four words with {MIN_ROW} contexts or more.")
        pairs = eligible[sense_scores.pseudo_pairs(len(eligible))]
        space = Space(sense_scores.merge_pairs(counts, pairs))
        return space, positions_in(counts.words.take(np.sort(pairs[:, 0])), space.words)

    def _judge(
        self, counts: Counts, space: Space, rows: Array, labels: list[Array]
    ) -> pd.DataFrame:
        return sense_scores.against_halves(space, rows, labels, counts)


TASKS: dict[str, Callable[[Materials, Comparison], Task]] = {
    "neighbours": Neighbours,
    "senses": WordnetSenses,
    "pseudo-words": PseudoWords,
}
