"""The tables of counts that one pass over a corpus fills."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordkin.core.arrays import Array
from wordkin.loaders.counts import TEXT, Counts, joined
from wordkin.loaders.options import CountOptions
from wordkin.loaders.parse import Parse
from wordkin.loaders.relations import MORE_RELATIONS, Observations, observe
from wordkin.loaders.tags import STOP_TAGS, TARGET_TAGS, Tag
from wordkin.loaders.tokens import TokenBatch, normalised


class Text:
    """A batch, with the views of it that several tables need."""

    def __init__(self, batch: TokenBatch, options: CountOptions) -> None:
        self.batch, self.options = batch, options

    @cached_property
    def parse(self) -> Parse:
        return Parse(self.batch)

    @cached_property
    def is_content(self) -> Array:
        """Whether each token may be a window feature."""
        batch = self.batch
        if self.options.stop_list is None:
            return batch.is_word & ~batch.tagged(Tag.PUNCT, *STOP_TAGS)
        is_stop = np.array(pc.is_in(batch.vocabulary, pa.array(self.options.stop_list, TEXT)), bool)
        return batch.is_word & ~batch.tagged(Tag.PUNCT) & ~is_stop[batch.word]

    @cached_property
    def is_target(self) -> Array:
        tag = TARGET_TAGS[self.options.pos]
        return self.is_content if tag is None else self.batch.tagged(tag) & self.batch.is_word

    @cached_property
    def close_pairs(self) -> tuple[Array, Array]:
        """Both orders of each pair of tokens within a window. Stop words only take up room."""
        placed = np.flatnonzero(self.batch.tag != np.uint8(Tag.PUNCT)).astype(np.int32)
        sentence, counts = self.batch.sentence[placed], (self.is_content | self.is_target)[placed]
        left, right = [], []
        for gap in range(1, self.options.window + 1):
            at = np.flatnonzero(counts[gap:] & counts[:-gap] & (sentence[gap:] == sentence[:-gap]))
            left.append(placed[at])
            right.append(placed[at + gap])
        return np.concatenate(left + right), np.concatenate(right + left)

    @cached_property
    def links(self) -> Observations:
        """The `dep` contexts, token by token."""
        return observe(self.parse, self.is_target, self.options.pos)

    def summed(self, seen: Observations) -> Counts:
        rows = self.batch.word[seen.tokens]
        return Counts.of(self.batch.vocabulary, seen.features, rows, seen.columns)

    def window_counts(self, is_row: Array) -> Counts:
        token, other = self.close_pairs
        kept = np.flatnonzero(is_row.take(token) & self.is_content.take(other))
        words, word = self.batch.vocabulary, self.batch.word
        rows, columns = word.take(token.take(kept)), word.take(other.take(kept))
        return Counts.of(words, joined("window:", words), rows, columns)


def _forms(text: Text) -> Counts:
    batch, targets = text.batch, np.flatnonzero(text.is_target)
    forms = normalised(batch.forms)
    return Counts.of(batch.vocabulary, forms, batch.word[targets], batch.form[targets])


def _adjacent(text: Text) -> Counts:
    """The token on each side of a target, be it a stop word or a punctuation mark."""
    words, word, sentence = text.batch.vocabulary, text.batch.word, text.batch.sentence
    is_joined = sentence[1:] == sentence[:-1]
    ends, starts = (
        np.flatnonzero(is_joined & t) for t in (text.is_target[1:], text.is_target[:-1])
    )
    rows = np.concatenate([word[ends + 1], word[starts]])
    columns = np.concatenate([word[ends], word[starts + 1] + len(words)])
    features = pa.concat_arrays([joined("previous-word:", words), joined("next-word:", words)])
    return Counts.of(words, features, rows, columns)


CONTEXTS: dict[str, Callable[[Text], Counts]] = {
    # A word's row total here is its frequency.
    "forms": _forms,
    "dep": lambda text: text.summed(text.links),
    "window": lambda text: text.window_counts(text.is_target),
    # The windows of every context word, which second-order contexts are made from.
    "context-window": lambda text: text.window_counts(text.is_content),
    "more-dep": lambda text: text.summed(
        observe(text.parse, text.is_target, text.options.pos, MORE_RELATIONS)
    ),
    "adjacent": _adjacent,
}
