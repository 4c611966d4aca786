"""The clues by which `best` puts a word's shortlist in order.

A clue gives points to pairs of a word and a candidate. A candidate's points are added up.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wordkin.core.arrays import Array, offsets, owners
from wordkin.core.jobs import Job
from wordkin.loaders.counts import Counts, positions_in
from wordkin.models.measures import MEASURES
from wordkin.models.selection import Nearest

CROWD = 10
STEEPNESS = 3
BLOCK_PAIRS = 50_000


@dataclass(frozen=True)
class Profiles:
    """What the corpus says of each word, apart from its contexts."""

    crowding: Array  # its mean similarity to its nearest few
    log_frequency: Array
    uninflected: Array  # the share of its uses that are spelled as its lemma
    trigrams: csr_array  # its runs of three letters, as a vector of length 1

    @staticmethod
    def of(forms: Counts, shortlists: Nearest) -> Profiles:
        cells, frequency = forms.cells, forms.word_totals
        row = owners(cells.indptr)
        is_lemma = cells.indices == positions_in(forms.words, forms.features)[row]
        return Profiles(
            shortlists.score[:, :CROWD].mean(axis=1, dtype=float),
            np.log(frequency),
            np.bincount(row, cells.data * is_lemma, len(frequency)) / frequency,
            _trigrams(forms.words.to_pylist()),
        )


def _trigrams(words: list[str]) -> csr_array:
    known: dict[str, int] = {}
    rows = [
        sorted({known.setdefault(word[at : at + 3], len(known)) for at in range(len(word) - 2)})
        for word in (f" {word} " for word in words)
    ]
    columns = np.array([column for row in rows for column in row], np.int32)
    starts = offsets(np.array([len(row) for row in rows])).astype(np.int32)
    return MEASURES["cosine"].values(csr_array((np.ones(len(columns)), columns, starts)))


@dataclass(frozen=True)
class Pairs:
    word: Array
    candidate: Array
    similarity: Array


Clue = Callable[[Profiles, Pairs], Array]


def contexts(of: Profiles, pairs: Pairs) -> Array:
    """Similarity against what is usual near both words, so that no word is close to everything."""
    return pairs.similarity / np.sqrt(of.crowding[pairs.word] * of.crowding[pairs.candidate])


def spelling(of: Profiles, pairs: Pairs) -> Array:
    """Shared stems, endings and heads of compounds."""
    return 0.75 * of.trigrams[pairs.word].multiply(of.trigrams[pairs.candidate]).sum(axis=1)


def inflection(of: Profiles, pairs: Pairs) -> Array:
    """A noun that is mostly plural is seldom the synonym of one that never is."""
    a, b = of.uninflected[pairs.word], of.uninflected[pairs.candidate]
    return 1.2 * (np.sqrt(a * b) + np.sqrt((1 - a) * (1 - b)) - 1)


def frequency(of: Profiles, pairs: Pairs) -> Array:
    """A commoner word has contexts that the rarer one had no chance to show."""
    gap = of.log_frequency[pairs.candidate] - of.log_frequency[pairs.word]
    return np.where(gap > 0, 0.11, 0.03) * gap


CLUES: dict[str, Clue] = {
    "contexts": contexts,
    "spelling": spelling,
    "inflection": inflection,
    "frequency": frequency,
}


def rerank(
    shortlists: Nearest, profiles: Profiles, clues: Mapping[str, Clue], k: int, job: Job
) -> Nearest:
    """The k candidates with the most points. A logistic curve turns 1 point into the score ½."""
    size, width = shortlists.index.shape
    step = max(1, BLOCK_PAIRS // width)
    blocks = [(first, first + step) for first in range(0, size, step)]
    parts = job.map(_rerank_block, (shortlists, profiles, list(clues.values()), k), blocks)
    return Nearest(*map(np.concatenate, zip(*parts, strict=True)))


def _rerank_block(
    shared: tuple[Nearest, Profiles, list[Clue], int], bounds: tuple[int, int]
) -> tuple[Array, Array]:
    shortlists, profiles, clues, k = shared
    index, similarity = shortlists.index[slice(*bounds)], shortlists.score[slice(*bounds)]
    is_filled = index >= 0
    pairs = Pairs(np.nonzero(is_filled)[0] + bounds[0], index[is_filled], similarity[is_filled])
    points = np.full(index.shape, -np.inf)
    points[is_filled] = sum(clue(profiles, pairs) for clue in clues)
    order = np.argsort(-points, axis=1, kind="stable")[:, :k]
    score = 1 / (1 + np.exp(STEEPNESS * (1 - np.take_along_axis(points, order, 1))))
    return np.take_along_axis(index, order, 1), score.astype(np.float32)
