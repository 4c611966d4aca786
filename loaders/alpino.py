"""Read Alpino's XML: a file for each sentence, or many `alpino_ds` elements in one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from xml.parsers import expat

from wordkin.core.errors import InputError
from wordkin.loaders.alpino_trees import Node, to_rows
from wordkin.loaders.files import open_bytes
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.pieces import MAX_SENTENCE_BYTES, MAX_SENTENCE_TOKENS, NO_END, SKIPPED, Piece
from wordkin.loaders.tokens import Row, Tokens

MAX_DEPTH = 200
READ_BYTES = 1 << 20
BYTES_PER_TOKEN = 36


def read_alpino(path: Path, options: ReadOptions) -> Iterator[Piece]:
    """The XML names its own encoding."""
    trees = _Trees(path, options.skip_bad)
    with open_bytes(path) as (stream, position):
        done = 0
        while True:
            data = stream.read(min(READ_BYTES, options.piece_bytes))
            tokens = trees.feed(data)
            yield Piece(partial(replace, tokens), len(tokens) * BYTES_PER_TOKEN, position() - done)
            done = position()
            if not data:
                return


class _Trees:
    """Turns XML into sentences as it arrives. Expat reads nothing but what it is fed."""

    def __init__(self, path: Path, skip_bad: bool) -> None:
        self._path, self._skip_bad = path, skip_bad
        self._open: list[Node] = []
        self._sentences: list[list[Row]] = []
        self._skipped = self._nodes = self._depth = self._bytes_waiting = 0
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.StartDoctypeDeclHandler = self._doctype

    def feed(self, data: bytes) -> Tokens:
        """The sentences that end in `data`. No data marks the end of the file."""
        self._bytes_waiting += len(data)
        try:
            self._parser.Parse(data, not data)
        except expat.ExpatError as error:
            raise self._refusal(f"this is not XML ({expat.ErrorString(error.code)}).") from None
        except (LookupError, ValueError) as error:
            raise self._refusal(f"its declared encoding cannot be read ({error}).") from None
        if self._bytes_waiting > MAX_SENTENCE_BYTES:
            raise self._refusal(NO_END)
        tokens = replace(Tokens.of(self._sentences), remarks=Counter({SKIPPED: self._skipped}))
        self._sentences, self._skipped = [], 0
        return tokens

    def _refusal(self, problem: str) -> InputError:
        return InputError.at(self._path, self._parser.CurrentLineNumber, problem)

    def _doctype(self, name: str, system: str | None, public: str | None, declares: int) -> None:
        if declares:
            raise self._refusal("XML that declares entities of its own is not read. Remove them.")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._refusal(f"the XML is nested deeper than the limit of {MAX_DEPTH}.")
        if name == "node":
            self._nodes += 1
            if self._nodes > MAX_SENTENCE_TOKENS:
                raise self._refusal(f"the tree is over the limit of {MAX_SENTENCE_TOKENS:,} nodes.")
            node = Node(attributes)
            if self._open:
                self._open[-1].children.append(node)
            self._open.append(node)

    def _end(self, name: str) -> None:
        self._depth -= 1
        if name != "node":
            return
        tree = self._open.pop()
        if not self._open:
            self._nodes = self._bytes_waiting = 0
            try:
                self._sentences.append(to_rows(tree))
            except InputError as error:
                if not self._skip_bad:
                    raise self._refusal(f"{error} --skip-bad skips such sentences.") from None
                self._skipped += 1
