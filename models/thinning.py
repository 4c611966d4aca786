"""The counts of a smaller corpus, without reading it again."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from wordkin.core.arrays import Array
from wordkin.loaders.counts import TEXT, Counts, positions_in
from wordkin.models.source import Source


class Thinned:
    """A source in which each occurrence survives with probability `share`. It is seeded.

    A word's frequency is its expected one, so the order of the words stays.
    """

    def __init__(self, source: Source, share: float) -> None:
        self.source, self.share = source, share
        self._tables: dict[str, Counts] = {}

    def has(self, contexts: str) -> bool:
        return self.source.has(contexts)

    def frequencies(self, contexts: str) -> tuple[pa.Array, Array]:
        words, frequencies = self.source.frequencies(contexts)
        return words, np.ceil(frequencies * self.share).astype(np.int64)

    def counts(self, contexts: str, words: pa.Array | None = None) -> Counts:
        if self.share == 1:
            return self.source.counts(contexts, words)
        if contexts not in self._tables:
            random = np.random.default_rng(zlib.crc32(contexts.encode()))
            self._tables[contexts] = self._thin(self.source.counts(contexts), random)
        whole = self._tables[contexts]
        if words is None:
            return whole
        rows = positions_in(words, whole.words)
        found = whole.take_words(rows.clip(0))
        is_held = (rows >= 0).astype(np.int64)
        cells = csr_array(found.cells * is_held[:, None])
        cells.eliminate_zeros()
        totals = found.word_totals * is_held
        return replace(found, words=words.cast(TEXT), cells=cells, word_totals=totals)

    def blocks(self, contexts: str) -> Iterator[Counts]:
        return self.source.blocks(contexts) if self.share == 1 else iter([self.counts(contexts)])

    def _thin(self, counts: Counts, random: np.random.Generator) -> Counts:
        cells = counts.cells.copy()
        cells.data = random.binomial(cells.data, self.share)
        cells.eliminate_zeros()
        # A table may hold fewer cells than its totals count, as the demo's does.
        word_totals, feature_totals = (
            cells.sum(axis) + random.binomial(totals - counts.cells.sum(axis), self.share)
            for axis, totals in ((1, counts.word_totals), (0, counts.feature_totals))
        )
        return Counts(counts.words, counts.features, cells, word_totals, feature_totals)
