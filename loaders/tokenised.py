"""Read text that has one sentence to a line, and no tags."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordkin.loaders.counts import TEXT, joined
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.pieces import MAX_SENTENCE_TOKENS, SKIPPED, TOO_LONG, Chunk, Piece, cut
from wordkin.loaders.tokens import NO_HEAD, Tokens

DENSITY = 6
OPENING, CLOSING = r"""[(\["'“‘„«¿¡*_]+""", r"""[.,;:!?…)\]"'”’»*_]+"""
NOT_TOKENISED = (
    "lines were not tokenised, so their punctuation was split off."
    " --spacy MODEL would give sentences, lemmas and relations"
)


def read_tokenised(path: Path, options: ReadOptions) -> Iterator[Piece]:
    """Tokens are what stands between spaces."""
    return cut(path, options, [b"\n"], _parse, DENSITY)


def read_plain(path: Path, options: ReadOptions) -> Iterator[Piece]:
    """As `read_tokenised`, but punctuation comes off both ends of a word."""
    return cut(path, options, [b"\n"], partial(_parse, is_plain=True), DENSITY)


def is_tokenised(sample: str) -> bool:
    """Whether punctuation mostly stands apart from the words."""
    attached = len(re.findall(r"[^\W\d]{2}[.,;!?](?!\S)", sample))
    apart = len(re.findall(r"\s[.,;!?](?!\S)", sample))
    return attached <= max(apart, len(sample) // 2_000)


def _parse(chunk: Chunk, options: ReadOptions, is_plain: bool = False) -> Tokens:
    lines = chunk.lines()
    remarks: Counter[str] = Counter()
    if is_plain:
        remarks[NOT_TOKENISED] = int(np.count_nonzero(np.array(pc.binary_length(lines))))
        for marks in rf"—|--|{CLOSING}(\s|$)", rf"(^|\s){OPENING}":
            lines = pc.replace_substring_regex(lines, marks, r" \0 ")
    split = pc.utf8_split_whitespace(lines, max_splits=MAX_SENTENCE_TOKENS + 1)
    forms, line = split.flatten(), np.array(split.value_parent_indices(), np.int32)
    kept = np.array(pc.binary_length(forms)) > 0
    is_long = np.bincount(line[kept], minlength=len(lines)) > MAX_SENTENCE_TOKENS
    if is_long.any() and not options.skip_bad:
        raise chunk.refusal(int(is_long.argmax()), TOO_LONG)
    remarks[SKIPPED] = int(is_long.sum())
    kept &= ~is_long[line]
    forms = forms.filter(kept)
    labels = pa.repeat(pa.scalar("_", TEXT), len(forms))
    head = np.full(len(forms), NO_HEAD, np.int32)
    return Tokens(joined(forms, "\t", forms, "\t_\t_"), labels, head, line[kept], remarks)
