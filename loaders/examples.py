"""A sample of sentences that show words in their `dep` contexts.

Each use of a word with a feature draws a lot, which is a hash of the word, the feature and the
sentence. A word's features are ranked by their lowest lot, and the sample is the `BUDGET` rows
with the lowest lot times rank. So a word's share grows with the square root of its frequency, its
frequent contexts get in first, and the sample is the same however the corpus is cut up or ordered.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wordkin.core.arrays import Array, offsets
from wordkin.core.jit import kernel
from wordkin.loaders.contexts import Text
from wordkin.loaders.counts import TEXT
from wordkin.loaders.pieces import strings
from wordkin.loaders.tokens import TokenBatch

BUDGET = 250_000
MAX_TOKENS = 25
MAX_BYTES = 300
SPACE = ord(" ")
CLINGS_TO_THE_LEFT = np.isin(np.arange(256), list(b".,;:!?%)]"))
TEXTS = ["word", "feature", "sentence"]


@dataclass(frozen=True)
class Examples:
    """Candidate rows, which are thinned out whenever there are three times too many."""

    parts: tuple[pa.Table, ...] = ()

    @staticmethod
    def of(text: Text) -> Examples:
        batch, (tokens, features, columns) = text.batch, text.links
        sentences, sentence = _short_sentences(batch, tokens)
        kept = np.flatnonzero(sentence >= 0)
        words = batch.vocabulary, batch.word[tokens[kept]]
        return _drawn(words, (features, columns[kept]), (sentences, sentence[kept]))

    @staticmethod
    def of_table(table: pa.Table) -> Examples:
        """From the columns word, feature and sentence."""
        return _drawn(*((table[name].combine_chunks(), np.arange(len(table))) for name in TEXTS))

    def __add__(self, other: Examples) -> Examples:
        both = Examples(self.parts + other.parts)
        return Examples((both.sample(),)) if sum(map(len, both.parts)) > 3 * BUDGET else both

    def sample(self) -> pa.Table:
        """At most one row for each word and feature."""
        table = pa.concat_tables(self.parts)
        lot, word, cell = (np.array(table[name]) for name in ("lot", "word_hash", "cell_hash"))
        order = np.argsort(lot)
        cost = np.empty(len(lot))
        cost[order] = _costs(lot[order], word[order], cell[order])
        limit = np.partition(cost, BUDGET)[BUDGET] if len(cost) > BUDGET else np.inf
        return table.filter(cost < limit)


def _drawn(*columns: tuple[pa.Array, Array]) -> Examples:
    """Word, feature and sentence are each some texts, and for each row a position in them."""
    word, feature, sentence = (_fnv(*_buffers(texts))[rows] for texts, rows in columns)
    word = _mixed(word)
    cell = _mixed(word + feature)
    arrays = [*(texts.take(rows) for texts, rows in columns), word, cell, _mixed(cell + sentence)]
    return Examples((pa.table(arrays, [*TEXTS, "word_hash", "cell_hash", "lot"]),))


def _short_sentences(batch: TokenBatch, tokens: Array) -> tuple[pa.Array, Array]:
    """The text of the tokens' sentences, and for each token its position there, or -1."""
    sentence = batch.sentence[tokens]
    lengths = np.bincount(batch.sentence)
    is_wanted = np.zeros(len(lengths), bool)
    is_wanted[sentence] = lengths[sentence] <= MAX_TOKENS
    text = np.empty(np.count_nonzero(is_wanted) * MAX_BYTES, np.uint8)
    ends = _spell_out(*_buffers(batch.forms), batch.form, offsets(lengths), is_wanted, text)
    return strings(text, ends), np.where(np.diff(ends)[sentence] > 0, sentence, -1)


@kernel
def _spell_out(
    data: Array, bounds: Array, form: Array, starts: Array, is_wanted: Array, text: Array
) -> Array:
    """Write the wanted sentences into `text`. One that is too long comes out empty."""
    ends = np.zeros(len(starts), np.int64)
    for sentence in range(len(is_wanted)):
        at = first = ends[sentence]
        for token in range(starts[sentence], starts[sentence + 1] * is_wanted[sentence]):
            start, end = bounds[form[token]], bounds[form[token] + 1]
            if at + 1 + end - start > first + MAX_BYTES:
                at = first
                break
            if at > first and not (end == start + 1 and CLINGS_TO_THE_LEFT[data[start]]):
                text[at] = SPACE
                at += 1
            for offset in range(end - start):
                text[np.uint64(at + offset)] = data[np.uint64(start + offset)]
            at += end - start
        ends[sentence + 1] = at
    return ends


def _buffers(texts: pa.Array) -> tuple[Array, Array]:
    """The bytes of some texts, and where each starts."""
    _, bounds, data = texts.cast(TEXT).buffers()
    bounds = np.frombuffer(bounds, np.int64)[texts.offset :][: len(texts) + 1]
    return np.frombuffer(data, np.uint8, bounds[-1]), bounds


@kernel
def _fnv(data: Array, bounds: Array) -> Array:
    hashes = np.empty(len(bounds) - 1, np.uint64)
    for text in range(len(hashes)):
        value = np.uint64(0xCBF29CE484222325)
        for byte in data[bounds[text] : bounds[text + 1]]:
            value = (value ^ np.uint64(byte)) * np.uint64(0x100000001B3)
        hashes[text] = value
    return hashes


def _mixed(values: Array) -> Array:
    for multiplier in 0xBF58476D1CE4E5B9, 0x94D049BB133111EB:
        values = (values ^ (values >> np.uint64(31))) * np.uint64(multiplier)
    return values


@kernel
def _costs(lot: Array, word: Array, cell: Array) -> Array:
    """For rows in order of lot: lot times rank for each cell's first, and infinity for the rest."""
    size = 2 * len(lot) + 1
    cells, words = np.zeros(size, np.uint64), np.zeros(size, np.uint64)
    cost, rank = np.full(len(lot), np.inf), np.zeros(size, np.int32)
    for row in range(len(lot)):
        if _place(cells, cell[row])[1]:
            slot, _ = _place(words, word[row])
            rank[slot] += 1
            cost[row] = np.float64(lot[row]) * rank[slot]
    return cost


@kernel
def _place(slots: Array, key: np.uint64) -> tuple[np.int64, bool]:
    """Where a key goes in a hash table, and whether it is new there."""
    key |= np.uint64(1)  # 0 marks a free slot
    slot = np.int64((key >> np.uint64(32)) * np.uint64(len(slots)) >> np.uint64(32))
    while slots[slot] and slots[slot] != key:
        slot = (slot + 1) % len(slots)
    is_new = slots[slot] == 0
    slots[slot] = key
    return slot, is_new
