"""Read CoNLL-U, and CoNLL-X, which has the same ten columns."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError
from wordkin.core.jit import kernel
from wordkin.loaders.files import open_bytes, wrong_encoding
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.tokens import MAX_SENTENCE_TOKENS, NO_HEAD, TokenBatch, make_batch

# A part of a file: the work that parses it, and how many bytes of the file it stands for.
Piece = tuple[Callable[[], TokenBatch], int]

CHUNK_BYTES = 1 << 24
MAX_SENTENCE_BYTES = 1 << 25

TAB, NEWLINE, SPACE, HASH, DASH, DOT, ZERO, NINE, UNDERSCORE = b"\t\n #-.09_"
COLUMNS, BAD_ID, BAD_HEAD, FAR_HEAD, TOO_LONG = range(1, 6)
PROBLEMS = {
    COLUMNS: "a CoNLL-U token needs 10 columns, separated by tabs.",
    BAD_ID: "the token's id does not follow the one before it.",
    BAD_HEAD: "the head is not a number or `_`, or is the token itself.",
    FAR_HEAD: "the head lies outside its sentence.",
    TOO_LONG: f"the sentence is longer than the limit of {MAX_SENTENCE_TOKENS:,} tokens.",
}


def read_conllu(path: Path, options: ReadOptions) -> Iterator[Piece]:
    """Cut the file between sentences, so that the pieces can be parsed side by side."""
    with open_bytes(path) as (stream, position):
        if codecs.lookup(options.encoding).name != "utf-8":
            stream = codecs.EncodedFile(stream, "utf-8", options.encoding)  # type: ignore[assignment]
        line, done = 1, 0
        try:
            text = stream.read(CHUNK_BYTES).removeprefix(codecs.BOM_UTF8)
            while text:
                more = stream.read(CHUNK_BYTES)
                end = text.rfind(b"\n1\t") + 1 if more else len(text)
                if len(text) - end > MAX_SENTENCE_BYTES:
                    problem = f"no sentence ends within {MAX_SENTENCE_BYTES >> 20} MB of here."
                    raise InputError.at(path, line, problem)
                data = np.frombuffer(text, np.uint8, end)
                lines = int(np.count_nonzero(data == NEWLINE))
                yield partial(_parse, data, path, line, lines, options), position() - done
                text, line, done = text[end:] + more, line + lines, position()
        except UnicodeError:
            raise wrong_encoding(path, None, options.encoding) from None


def _parse(data: Array, path: Path, line: int, lines: int, options: ReadOptions) -> TokenBatch:
    kinds, labels = np.empty(len(data), np.uint8), np.empty(len(data), np.uint8)
    kind_ends, label_ends, head, sentence = np.zeros((4, lines + 2), np.int32)
    size, skipped, problem, at = _scan(
        data, options.skip_bad, kinds, kind_ends, labels, label_ends, head, sentence
    )

    def encoded(text: Array, ends: Array) -> pa.DictionaryArray:
        buffers = [None, pa.py_buffer(ends), pa.py_buffer(text)]
        return pa.Array.from_buffers(pa.binary(), size, buffers).dictionary_encode()

    if problem:
        _check_encoding(data, path, line)
        raise InputError.at(
            path, line + at, f"{PROBLEMS[problem]} --skip-bad skips such sentences."
        )
    try:
        columns = encoded(kinds, kind_ends), encoded(labels, label_ends)
        batch = make_batch(*columns, head[:size], sentence[:size])
    except pa.ArrowInvalid:
        _check_encoding(data, path, line)
        raise
    batch.remarks["bad sentences were skipped"] += skipped
    return batch


def _check_encoding(data: Array, path: Path, first_line: int) -> None:
    try:
        str(data.data, "utf-8")
    except UnicodeDecodeError as error:
        line = first_line + int(np.count_nonzero(data[: error.start] == NEWLINE))
        raise wrong_encoding(path, line, "UTF-8") from None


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
    """Fill the columns. Gives the tokens read, the sentences skipped, and a problem and its line."""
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
