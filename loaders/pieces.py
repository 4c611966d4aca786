"""Cut a corpus file between sentences, so that the pieces can be parsed side by side."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError
from wordkin.loaders.counts import TEXT
from wordkin.loaders.files import open_bytes, wrong_encoding
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.tokens import Tokens

MAX_SENTENCE_TOKENS = 100_000
MAX_SENTENCE_BYTES = 1 << 25
NEWLINE = ord("\n")

SKIPPED = "bad sentences were skipped"
TOO_LONG = f"the sentence is longer than the limit of {MAX_SENTENCE_TOKENS:,} tokens."
NO_END = f"no sentence ends within the limit of {MAX_SENTENCE_BYTES >> 20} MB from here."


class Piece(NamedTuple):
    """A part of a file, and the work that reads it."""

    parse: Callable[[], Tokens]
    size: int  # about what it would take as CoNLL-U, in bytes
    stored: int  # the bytes of the file on disk that it stands for


class Chunk(NamedTuple):
    """Whole lines of UTF-8."""

    data: Array
    path: Path
    first_line: int
    newlines: int

    def refusal(self, offset: int, problem: str) -> InputError:
        """The error for a bad sentence, `offset` lines into the chunk."""
        advice = "--skip-bad skips such sentences."
        return InputError.at(self.path, self.first_line + offset, f"{problem} {advice}")

    def lines(self) -> pa.Array:
        text = self.data.tobytes()
        if b"\r" in text:
            text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        data = np.frombuffer(text + b"\n", np.uint8)
        is_end = data == NEWLINE
        ends = np.flatnonzero(is_end)
        return strings(data[~is_end], np.append(0, ends - np.arange(len(ends))))


def strings(data: Array, bounds: Array) -> pa.Array:
    """The texts between each of `bounds` and the next. Nothing is copied."""
    buffers = [None, pa.py_buffer(bounds.astype(np.int64, copy=False)), pa.py_buffer(data)]
    return pa.Array.from_buffers(TEXT, len(bounds) - 1, buffers)


def cut(
    path: Path,
    options: ReadOptions,
    breaks: Sequence[bytes],
    parse: Callable[[Chunk, ReadOptions], Tokens],
    density: int = 1,
) -> Iterator[Piece]:
    """Each of `breaks` is a line end, and the start of a line that no sentence runs into.

    `density` is how many times as many tokens to a byte the format has as CoNLL-U.
    """

    def checked(chunk: Chunk) -> Tokens:
        _check_encoding(chunk)
        return parse(chunk, options)

    size = max(options.piece_bytes // density, 16)
    with open_bytes(path) as (stream, position):
        if codecs.lookup(options.encoding).name != "utf-8":
            stream = codecs.EncodedFile(stream, "utf-8", options.encoding)
        line, done = 1, 0
        try:
            text = stream.read(size).removeprefix(codecs.BOM_UTF8)
            has_old_line_ends = b"\n" not in text and b"\r" in text[:-1]
            while text:
                text = text.replace(b"\r", b"\n") if has_old_line_ends else text
                end = _last_break(text, breaks)
                if len(text) - end > MAX_SENTENCE_BYTES:
                    raise InputError.at(path, line + text.count(b"\n", 0, end), NO_END)
                more = stream.read(max(size, min(len(text) - end, 1 << 22)))
                data = np.frombuffer(text, np.uint8, end if more else len(text))
                chunk = Chunk(data, path, line, int(np.count_nonzero(data == NEWLINE)))
                yield Piece(partial(checked, chunk), len(data) * density, position() - done)
                text, line, done = text[len(data) :] + more, line + chunk.newlines, position()
        except UnicodeError:
            raise wrong_encoding(path, None, options.encoding) from None


def _last_break(text: bytes, breaks: Sequence[bytes]) -> int:
    """Where the last line that follows a break starts, or 0. It is nearly always near the end."""
    near_end = max(text.rfind(mark, -(1 << 16)) for mark in breaks) + 1
    return near_end or max(text.rfind(mark) for mark in breaks) + 1


def _check_encoding(chunk: Chunk) -> None:
    with suppress(pa.ArrowInvalid):  # Arrow is quicker, but does not say where the fault is
        strings(chunk.data, np.array([0, len(chunk.data)])).validate(full=True)
        return
    try:
        str(chunk.data.data, "utf-8")
    except UnicodeDecodeError as error:
        line = chunk.first_line + int(np.count_nonzero(chunk.data[: error.start] == NEWLINE))
        raise wrong_encoding(chunk.path, line, "UTF-8") from None
