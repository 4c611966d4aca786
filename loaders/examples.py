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
import pyarrow.compute as pc

from wordkin.core.arrays import Array, offsets
from wordkin.core.jit import kernel
from wordkin.loaders.contexts import Text
from wordkin.loaders.counts import TEXT, joined
from wordkin.loaders.pieces import strings
from wordkin.loaders.tokens import TokenBatch

BUDGET = 300_000
MAX_TOKENS = 30
MAX_BYTES = 300
CLINGS_TO_THE_LEFT = r"^([.,;:!?%)\]]+|['’](s|re|ve|ll|d|m)|n['’]t)$"


@dataclass(frozen=True)
class Examples:
    """Candidate rows, which are thinned out whenever there are three times too many."""

    parts: tuple[pa.Table, ...] = ()

    @staticmethod
    def of(text: Text) -> Examples:
        tokens, features, columns = _links(text)
        sentences, sentence = _short_sentences(text.batch)
        kept = np.flatnonzero(sentence[tokens] >= 0)
        tokens = tokens[kept]
        words = text.batch.vocabulary, text.batch.word[tokens]
        return _drawn(words, (features, columns[kept]), (sentences, sentence[tokens]))

    @staticmethod
    def of_table(table: pa.Table) -> Examples:
        """From the columns word, feature and sentence."""
        return _drawn(*((column.combine_chunks(), np.arange(len(table))) for column in table))

    def __add__(self, other: Examples) -> Examples:
        both = Examples(self.parts + other.parts)
        return Examples((both.sample(),)) if sum(map(len, both.parts)) > 3 * BUDGET else both

    def sample(self) -> pa.Table:
        """At most one row for each word and feature."""
        table = pa.concat_tables(self.parts)
        word, cell = (
            np.asarray(table[name].combine_chunks().dictionary_encode().indices)
            for name in ("word_hash", "cell_hash")
        )
        lot = table["lot"].to_numpy()
        cost = _costs(np.argsort(lot), lot, word, cell)
        limit = np.partition(cost, BUDGET)[BUDGET] if len(cost) > BUDGET else np.inf
        return table.filter(cost < limit)


def _drawn(*columns: tuple[pa.Array, Array]) -> Examples:
    """Word, feature and sentence are each some texts, and for each row a position in them."""
    word, feature, sentence = (_hashes(texts)[rows] for texts, rows in columns)
    cell = _mixed(_mixed(word) + feature)
    names = ["word", "feature", "sentence", "word_hash", "cell_hash", "lot"]
    texts = [texts.take(rows) for texts, rows in columns]
    return Examples((pa.table([*texts, word, cell, _mixed(cell + sentence)], names),))


def _short_sentences(batch: TokenBatch) -> tuple[pa.Array, Array]:
    """Their text, and for each token the position of its sentence among them, or -1."""
    lengths = np.diff(np.flatnonzero(np.diff(batch.sentence, prepend=-1, append=-1)))
    is_short = lengths <= MAX_TOKENS
    forms = batch.forms
    clings = pc.match_substring_regex(forms, CLINGS_TO_THE_LEFT)
    spaced = pc.if_else(clings, forms, joined(" ", forms))
    data, bounds = _buffers(spaced.take(batch.form[np.repeat(is_short, lengths)]))
    texts = pc.ascii_ltrim(strings(data, bounds[offsets(lengths[is_short])]), " ")
    fits = np.array(pc.binary_length(texts)) <= MAX_BYTES
    position = np.full(len(lengths), -1, np.int32)
    position[np.flatnonzero(is_short)[fits]] = np.flatnonzero(fits)
    return texts, np.repeat(position, lengths)


def _buffers(texts: pa.Array) -> tuple[Array, Array]:
    _, bounds, data = texts.cast(TEXT).buffers()
    bounds = np.frombuffer(bounds, np.int64)[texts.offset :][: len(texts) + 1]
    return np.frombuffer(data, np.uint8), bounds


def _hashes(texts: pa.Array) -> Array:
    return _fnv(*map(np.array, _buffers(texts)))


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
def _costs(order: Array, lot: Array, word: Array, cell: Array) -> Array:
    """Lot times rank for the first row of each cell, and infinity for the others."""
    cost = np.full(len(lot), np.inf)
    is_seen, rank = np.zeros(len(lot), np.bool_), np.zeros(len(lot), np.int32)
    for row in order:
        if not is_seen[cell[row]]:
            is_seen[cell[row]] = True
            rank[word[row]] += 1
            cost[row] = np.float64(lot[row]) * rank[word[row]]
    return cost


def _links(text: Text) -> tuple[Array, pa.Array, Array]:
    from wordkin.loaders.relations import RELATIONS, _distinct, _seen_from_filler

    parse = text.parse
    vocabulary, word = parse.lexicon
    is_target = np.append(text.is_target, False)
    rows, columns, names, known = [], [], [], 0
    for name, relation in RELATIONS.items():
        links = relation(parse)
        if text.options.pos in ("verb", "adj"):
            links = _seen_from_filler(parse, links)
        kept = np.flatnonzero(is_target[links.tokens])
        fillers = [word[filler[kept]] for filler in links.fillers]
        column, example = _distinct(fillers, len(vocabulary))
        parts = [p for filler in fillers for p in (" ", vocabulary.take(filler[example]))]
        names.append(joined(f"{name}:", *parts[1:]))
        rows.append(links.tokens[kept])
        columns.append(column + known)
        known += len(example)
    return np.concatenate(rows), pa.concat_arrays(names), np.concatenate(columns)
