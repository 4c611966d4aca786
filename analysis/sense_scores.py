"""How good induced senses are: against a wordnet, and on pseudo-words."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from wordkin.core.arrays import Array
from wordkin.graph.senses import with_synsets
from wordkin.graph.taxonomy import Taxonomy
from wordkin.loaders.counts import Counts, positions_in
from wordkin.models.senses import describe
from wordkin.models.space import Space

TEST_WORDS = 2_000
WITNESSES = 4  # neighbours that speak for a sense, as in Pantel and Lin (2002)
LEAST_FIT = 0.6
PSEUDO_BAND = 40  # the two halves of a pseudo-word are at most this many ranks apart
PSEUDO_WORDS_PER_BAND = 5


def one_sense(labels: list[Array]) -> list[Array]:
    return [np.zeros_like(own) for own in labels]


def dealt_at_random(labels: list[Array]) -> list[Array]:
    """As many senses, with as many contexts each, but which contexts is left to chance."""
    random = np.random.default_rng(0)
    return [random.permutation(own) for own in labels]


def against_wordnet(
    space: Space, rows: Array, labels: list[Array], taxonomy: Taxonomy
) -> pd.DataFrame:
    """Each word's `f1`, `precision`, `recall` and number of `senses`, after Pantel and Lin.

    A sense is right if its closest synset fits its first four neighbours by 0.6 or more. Senses
    that land on one synset count once. Recall is over all the word's synsets. `kept_whole` says
    whether a word with a single synset got a single sense.
    """
    senses, _, neighbours = describe(space, rows, labels)
    table = with_synsets(senses, neighbours, taxonomy, WITNESSES).to_pandas()
    table["right"] = table["synset"].where(table["fit"] >= LEAST_FIT)
    by_word = table.groupby("word", sort=False)
    found, right = by_word.size(), by_word["right"].nunique()
    synsets = np.array([len(taxonomy.senses_of(word)) for word in found.index])
    return pd.DataFrame(
        {
            "f1": 2 * right / (found + synsets),
            "precision": right / found,
            "recall": right / synsets,
            "senses": found,
            "kept_whole": (found == 1).where(synsets == 1).astype(float),
        }
    )


def pseudo_pairs(size: int) -> Array:
    """Random pairs of rows among the first 2,000, each of about one frequency."""
    random, rows = np.random.default_rng(0), np.arange(min(size, TEST_WORDS))
    pairs = []
    for band in np.split(rows, rows[PSEUDO_BAND::PSEUDO_BAND]):
        count = min(PSEUDO_WORDS_PER_BAND, len(band) // 2)
        pairs.append(random.permutation(band)[: 2 * count].reshape(-1, 2))
    return np.sort(np.vstack(pairs), axis=1)


def merge_pairs(counts: Counts, pairs: Array) -> Counts:
    """Move the counts of each pair's second word to its first."""
    rows = np.arange(len(counts.words))
    destination = rows.copy()
    destination[pairs[:, 1]] = pairs[:, 0]
    move = csr_array((np.ones_like(rows), (destination, rows)), shape=(len(rows), len(rows)))
    cells, totals = move @ counts.cells, move @ counts.word_totals
    return Counts(counts.words, counts.features, cells, totals, counts.feature_totals)


def against_halves(space: Space, rows: Array, labels: list[Array], before: Counts) -> pd.DataFrame:
    """How well the senses of merged words recover which occurrence was whose.

    `rand` is the adjusted Rand index, and `told_apart` says whether each half is the majority of
    some sense. Contexts without a sense join the largest.
    """
    words = space.words.take(rows)
    columns = positions_in(space.features, before.features)
    scores = []
    for row, old_row, own in zip(rows, positions_in(words, before.words), labels, strict=True):
        cells = space.cells(row)
        both = space.counts[cells]
        first = before.cells[[old_row]].toarray()[0, columns[space.weights.indices[cells]]]
        own = np.where(own < 0, np.bincount(own + 1, both, minlength=2)[1:].argmax(), own)
        table = np.array([np.bincount(own, first), np.bincount(own, both - first)])
        leads = table[0] - table[1]
        is_told_apart = (leads > 0).any() and (leads < 0).any()
        scores.append((adjusted_rand(table), float(is_told_apart), np.count_nonzero(table.sum(0))))
    return pd.DataFrame(scores, words.to_pylist(), ["rand", "told_apart", "senses"])


def adjusted_rand(table: Array) -> float:
    """Hubert and Arabie's index of a contingency table: 1 for agreement, and 0 for chance."""
    together, in_rows, in_columns, in_all = (
        float(np.sum(sizes * (sizes - 1) / 2))
        for sizes in (table, table.sum(axis=1), table.sum(axis=0), table.sum())
    )
    chance = in_rows * in_columns / max(in_all, 1)
    room = (in_rows + in_columns) / 2 - chance
    return (together - chance) / room if room else np.nan
