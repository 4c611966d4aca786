"""Choose which neighbours to hand out, by limits whose precision the wordnet estimates."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pyarrow as pa

from wordkin.core.arrays import Array
from wordkin.core.errors import WordkinError
from wordkin.graph.models import Model
from wordkin.graph.taxonomy import LABELS, NO_RELATION, Taxonomy

# Rare words that share a single context get the highest scores, so a score alone is no threshold.
FREQUENCY_FLOORS = (0, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000)
RANKS = (1, 2, 3, 5, 10)


@dataclass(frozen=True)
class Limits:
    k: int | None = None
    min_score: float = 0
    min_frequency: int = 0  # of both words

    def __str__(self) -> str:
        # The shortest text that gives the same single-precision score.
        score = str(np.float32(self.min_score))
        ranks = f"-k {self.k} " if self.k else ""
        return f"{ranks}--min-score {score} --min-frequency {self.min_frequency}"


@dataclass(frozen=True)
class Pairs:
    """Some of a model's neighbours, in its order. Words are positions in `model.words`."""

    model: Model
    target: Array
    rank: Array
    neighbour: Array
    score: Array

    @staticmethod
    def of(model: Model, limits: Limits) -> Pairs:
        pairs = Pairs(model, *model.pairs(limits.k))
        return pairs.where(pairs.meet(limits))

    def meet(self, limits: Limits) -> Array:
        is_frequent = np.array(self.model.targets["frequency"]) >= limits.min_frequency
        is_close = self.score >= np.float32(limits.min_score)
        is_near = self.rank <= (limits.k or np.inf)
        return is_close & is_near & is_frequent[self.target] & is_frequent[self.neighbour]

    def where(self, chosen: Array | slice) -> Pairs:
        columns = self.target, self.rank, self.neighbour, self.score
        return Pairs(self.model, *(column[chosen] for column in columns))

    def table(self) -> pa.Table:
        words = self.model.targets["word"]
        target, neighbour = words.take(self.target), words.take(self.neighbour)
        return pa.table(
            {"word": target, "rank": self.rank, "neighbour": neighbour, "score": self.score}
        )

    def lists(self) -> dict[str, list[str]]:
        words, lists = self.model.words, dict[str, list[str]]()
        for target, neighbour in zip(self.target.tolist(), self.neighbour.tolist(), strict=True):
            lists.setdefault(words[target], []).append(words[neighbour])
        return lists

    @property
    def is_held_out(self) -> Array:
        """Half of the pairs. Both directions of a pair fall in the same half."""
        return (self.target + self.neighbour) % 2 == 1


def limits_for(model: Model, taxonomy: Taxonomy, precision: float, within: Limits) -> Limits:
    """The limits that keep most pairs while the wordnet relates at least `precision` of them.

    Held-out pairs play no part. A share counts as reached if it is so a standard error lower.
    """
    pairs = Pairs.of(model, replace(within, k=within.k or RANKS[-1]))
    pairs = pairs.where(np.argsort(-pairs.score, kind="stable"))
    judged = taxonomy.compare(model.words, pairs.target, pairs.neighbour)
    is_evidence, is_related = judged.known & ~pairs.is_held_out, judged.relations != 0
    ranks = {min(k, within.k or k) for k in (*RANKS, within.k or 1)}
    floors = {max(floor, within.min_frequency) for floor in FREQUENCY_FLOORS}
    best, most, highest = None, 0, 0.0
    for k, floor in product(sorted(ranks), sorted(floors)):
        rows = np.flatnonzero(pairs.meet(Limits(k, 0, floor)) & is_evidence)
        ends = np.flatnonzero(np.diff(pairs.score[rows], append=-np.inf))  # ties stay together
        reached = _lower_bound(np.cumsum(is_related[rows])[ends], ends + 1)
        highest = max(highest, reached.max(initial=0))
        if (last := ends[reached >= precision].max(initial=-1)) >= most:
            best, most = Limits(k, float(pairs.score[rows[last]]), floor), last + 1
    if best is None:
        raise WordkinError(
            f"No threshold gives model {model.name} a precision of {precision:g} in"
            f" {taxonomy.name}; it reaches {np.floor(100 * highest) / 100:g}."
            " Lower --precision, or set --min-score yourself."
        )
    return best


def _lower_bound(hits: Array, trials: Array) -> Array:
    """The lower end of Wilson's interval for z = 1."""
    return (hits + 0.5 - np.sqrt(hits * (trials - hits) / trials + 0.25)) / (trials + 1)


def estimate_precision(pairs: Pairs, taxonomy: Taxonomy, held_out: bool) -> str:
    """What the wordnet says of the pairs, or only of those that did not set the limits."""
    pairs = pairs.where(pairs.is_held_out) if held_out else pairs
    judged = taxonomy.compare(pairs.model.words, pairs.target, pairs.neighbour)
    labels = judged.labels[judged.known]
    if not len(labels):
        return f"{taxonomy.name} knows too few of the pairs to estimate their precision."
    shares = dict(
        zip(LABELS, np.bincount(labels, minlength=len(LABELS)) / len(labels), strict=True)
    )
    return (
        f"Of the {len(labels):,} {'held-out ' * held_out}pairs that {taxonomy.name} knows,"
        f" {1 - shares[NO_RELATION]:.0%} are related: {shares['synonym']:.0%} synonyms,"
        f" {shares['hyponym'] + shares['hypernym']:.0%} broader or narrower,"
        f" {shares['cohyponym']:.0%} co-hyponyms."
    )
