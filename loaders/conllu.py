"""Read CoNLL-U, and CoNLL-X, which has the same ten columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from wordkin.core.arrays import Array
from wordkin.core.jit import kernel
from wordkin.loaders import pieces
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.pieces import MAX_SENTENCE_TOKENS, SKIPPED, Chunk, Piece, cut, strings
from wordkin.loaders.tokens import NO_HEAD, Tokens

TAB, NEWLINE, SPACE, HASH, DASH, DOT, ZERO, NINE, UNDERSCORE = b"\t\n #-.09_"
COLUMNS, BAD_ID, BAD_HEAD, FAR_HEAD, TOO_LONG = range(1, 6)
PROBLEMS = {
    COLUMNS: "a CoNLL-U token needs 10 columns, separated by tabs.",
    BAD_ID: "the token's id does not follow the one before it.",
    BAD_HEAD: "the head is not a number or `_`, or is the token itself.",
    FAR_HEAD: "the head lies outside its sentence.",
    TOO_LONG: pieces.TOO_LONG,
}


def read_conllu(path: Path, options: ReadOptions) -> Iterator[Piece]:
    return cut(path, options, [b"\n1\t"], _parse)


def _parse(chunk: Chunk, options: ReadOptions) -> Tokens:
    kinds, labels = np.empty((2, len(chunk.data)), np.uint8)
    kind_ends, label_ends = np.zeros((2, chunk.newlines + 2), np.int64)
    head, sentence = np.zeros((2, chunk.newlines + 2), np.int32)
    size, skipped, problem, at = _scan(
        chunk.data, options.skip_bad, kinds, kind_ends, labels, label_ends, head, sentence
    )
    if problem:
        raise chunk.refusal(at, PROBLEMS[problem])
    texts = strings(kinds, kind_ends[: size + 1]), strings(labels, label_ends[: size + 1])
    return Tokens(*texts, head[:size], sentence[:size], Counter({SKIPPED: skipped}))


@kernel
def _number(data: Array, start: int, end: int) -> tuple[int, int]:
    """The digits at the start of a field as a number, and where they end."""
    value = 0
    while start < end and ZERO <= data[start] <= NINE and value < 10**8:
        value = 10 * value + data[start] - ZERO
        start += 1
    return value, start


@kernel
def _append(data: Array, start: int, end: int, text: Array, ends: Array, token: int) -> None:
    at = ends[token]
    for offset in range(end - start):
        text[np.uint64(at + offset)] = data[np.uint64(start + offset)]
    ends[token + 1] = at + end - start


@kernel
def _scan(
    data: Array,
    skip_bad: bool,
    kinds: Array,
    kind_ends: Array,
    labels: Array,
    label_ends: Array,
    head: Array,
    sentence: Array,
) -> tuple[int, int, int, int]:
    """Fill the columns. Gives the tokens read, the sentences skipped, a problem and its line."""
    tabs = np.empty(16, np.int64)
    size = first = sentences = skipped = problem = problem_line = furthest = furthest_line = 0
    line = end = -1
    while True:
        start = end = end + 1
        line += 1
        count = 0
        while end < len(data) and data[np.uint64(end)] != NEWLINE:
            tabs[count & 15] = end
            count += data[np.uint64(end)] == TAB
            end += 1
        if end - start >= 3 and data[start] == 0xEF and data[start + 1] == 0xBB:
            start += 3  # a byte order mark, where files were joined
        if start < end and data[start] == HASH:
            continue
        filled = start
        while filled < end and data[filled] <= SPACE:
            filled += 1
        id_end = tabs[0] if count else end
        number, digits_end = _number(data, start, id_end)
        is_token = start < digits_end == id_end

        if filled == end or (is_token and number == 1):
            if not problem and furthest > size - first:
                problem, problem_line = FAR_HEAD, furthest_line
            if problem and not skip_bad:
                return size, skipped, problem, problem_line
            if problem:
                size, skipped, problem = first, skipped + 1, 0
            first, furthest, sentences = size, 0, sentences + 1
        if start >= len(data):
            return size, skipped, 0, 0
        if filled == end or problem:
            continue

        problem_line = line
        if count != 9:
            problem = COLUMNS
        elif start < digits_end and (data[digits_end] == DASH or data[digits_end] == DOT):
            continue  # a multiword token or an empty node
        elif not is_token or number != size - first + 1:
            problem = BAD_ID
        elif number > MAX_SENTENCE_TOKENS:
            problem = TOO_LONG
        else:
            parent, parent_end = _number(data, tabs[5] + 1, tabs[6])
            is_blank = tabs[6] - tabs[5] == 2 and data[tabs[5] + 1] == UNDERSCORE
            if (parent_end < tabs[6] and not is_blank) or parent == number:
                problem = BAD_HEAD
            if parent > furthest:
                furthest, furthest_line = parent, line
            _append(data, tabs[0] + 1, tabs[4], kinds, kind_ends, size)
            _append(data, tabs[6] + 1, tabs[7], labels, label_ends, size)
            head[size] = first + parent - 1 if parent else NO_HEAD
            sentence[size] = sentences
            size += 1
