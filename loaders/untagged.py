"""Choose targets and stop words for a corpus that has no tags."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from wordkin.loaders.formats import read
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.tags import Tag
from wordkin.loaders.tokens import TokenBatch, make_batch

SAMPLE_WORDS = 200_000
MOST_FREQUENT = 100
LONGEST_STOP_WORD = 4
MAX_ENDINGS = 0.03  # the share of a word's uses that stand before punctuation or a sentence's end


def has_tags(files: Sequence[Path], reading: ReadOptions) -> bool:
    """Whether the first words of the corpus mostly have a tag that Wordkin knows."""
    tags = next((b.tag[b.is_word] for b in _batches(files, reading) if b.is_word.any()), None)
    return tags is None or bool(np.mean(tags == Tag.UNKNOWN) < 0.5)


def likely_stop_words(files: Sequence[Path], reading: ReadOptions) -> tuple[str, ...]:
    """Function words, in any language, are frequent and short, and seldom end a phrase.

    Only the top hundredth of the vocabulary qualifies, so that a small corpus keeps its subject.
    """
    counts: Counter[str] = Counter()
    endings: Counter[str] = Counter()
    for batch in _batches(files, reading):
        tokens = np.flatnonzero(batch.is_word)[: SAMPLE_WORDS - counts.total()]
        is_last = np.append((np.diff(batch.sentence) > 0) | batch.tagged(Tag.PUNCT)[1:], True)
        counts.update(batch.vocabulary.take(batch.word[tokens]).to_pylist())
        endings.update(batch.vocabulary.take(batch.word[tokens[is_last[tokens]]]).to_pylist())
        if counts.total() == SAMPLE_WORDS:
            break
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    frequent = ranked[: min(MOST_FREQUENT, len(ranked) // 100)]
    short = [word for word in frequent if len(word) <= LONGEST_STOP_WORD]
    return tuple(sorted(word for word in short if endings[word] < MAX_ENDINGS * counts[word]))


def _batches(files: Sequence[Path], reading: ReadOptions) -> Iterator[TokenBatch]:
    for file in files:
        for piece in read(file, replace(reading, piece_bytes=1 << 17)):
            yield make_batch([piece.parse()])
