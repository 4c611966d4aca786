"""Read word vectors from a fastText model file, which composes them from character n-grams."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError
from wordkin.loaders.files import open_bytes
from wordkin.loaders.word_vectors import MAX_WORD_BYTES, OTHER_KIND, Spellings, zeros

MAGIC = struct.pack("<i", 793712314)
BLOCK_BYTES = 1 << 24


def read_fasttext_model(path: Path, words: Sequence[str], encoding: str = "utf-8") -> Array:
    """A row for each of `words`. As in fastText, n-grams give a vector to a word that it lacks."""
    with open_bytes(path) as (stream, _):
        if stream.read(4) != MAGIC:
            raise InputError.at(path, None, f"this is not a fastText model. {OTHER_KIND}")
        _, width, *_, buckets, shortest, longest, _, _ = _unpack(stream, "<13id")
        entries, known, _, _, pruned = _unpack(stream, "<3i2q")
        vectors, spellings = zeros(path, len(words), width), Spellings(words)
        spelled = {position: (word.replace(" ", "_"), -1) for position, word in enumerate(words)}
        for row in range(entries):
            word = _read_entry(stream).decode(encoding, "replace")
            if row < known and (position := spellings.claim(word)) is not None:
                spelled[position] = word, row
        if pruned >= 0 or stream.read(1) != b"\0":
            raise InputError.at(path, None, "a quantised model cannot be read. Use the full one.")
        if _unpack(stream, "<2q") != (known + buckets, width) or min(known, buckets) < 0:
            raise EOFError("its matrix does not fit its dictionary")

        parts = [(row, position) for position, (_, row) in spelled.items() if row >= 0]
        parts += [
            (known + _fnv(ngram.encode()) % buckets, position)
            for position, (word, _) in spelled.items()
            for ngram in _ngrams(word, shortest, longest if buckets else 0)
        ]
        rows, positions = np.array(sorted(parts), np.int64).reshape(-1, 2).T
        _add_rows(stream, known + buckets, rows, vectors, positions)
    return vectors / np.bincount(positions, minlength=len(words)).clip(1)[:, None].astype("f4")


def _add_rows(stream: IO[bytes], size: int, rows: Array, sums: Array, positions: Array) -> None:
    """Stream past a matrix of gigabytes, and add each wanted row to its word's sum."""
    width = sums.shape[1]
    step = BLOCK_BYTES // (4 * width)
    for first in range(0, size, step):
        block = np.frombuffer(_read(stream, 4 * width * min(step, size - first)), "<f4")
        wanted = slice(*np.searchsorted(rows, [first, first + step]))
        with np.errstate(all="ignore"):  # the caller refuses what is not finite
            np.add.at(sums, positions[wanted], block.reshape(-1, width)[rows[wanted] - first])


def _ngrams(word: str, shortest: int, longest: int) -> Iterator[str]:
    marked = f"<{word}>"
    for length in range(max(shortest, 1), min(longest, len(marked)) + 1):
        is_single = length == 1  # the marks alone are no n-grams
        for start in range(is_single, len(marked) - length + 1 - is_single):
            yield marked[start : start + length]


def _fnv(text: bytes) -> int:
    """FNV-1a as fastText computes it, with bytes taken as signed."""
    value = 2166136261
    for byte in text:
        value = (value ^ (byte - 256 if byte > 127 else byte)) * 16777619 & 0xFFFFFFFF
    return value


def _read_entry(stream: IO[bytes]) -> bytes:
    word = bytearray()
    while (byte := _read(stream, 1)) != b"\0":
        word += byte
        if len(word) > MAX_WORD_BYTES:
            raise EOFError("a word has no end")
    _read(stream, 9)  # its count and its type
    return bytes(word)


def _unpack(stream: IO[bytes], layout: str) -> tuple[int, ...]:
    return struct.unpack(layout, _read(stream, struct.calcsize(layout)))


def _read(stream: IO[bytes], size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise EOFError("it ends too soon")  # `open_bytes` names the file
    return data
