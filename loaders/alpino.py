"""Read Alpino's XML: a file for each sentence, or many `alpino_ds` elements in one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from wordkin.loaders.alpino_trees import Node, to_rows
from wordkin.loaders.files import open_bytes
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.pieces import MAX_SENTENCE_BYTES, MAX_SENTENCE_TOKENS, SKIPPED, Piece
from wordkin.loaders.tokens import Row, Tokens
from wordkin.loaders.xml_events import xml_steps

BYTES_PER_TOKEN = 36  # in CoNLL-U


def read_alpino(path: Path, options: ReadOptions) -> Iterator[Piece]:
    """The XML names its own encoding."""
    trees, done = _Trees(options.skip_bad), 0
    with open_bytes(path) as (stream, position):
        for _ in xml_steps(stream, path, trees.start, end=trees.end):
            tokens = Tokens.of(trees.sentences)
            parse = partial(replace, tokens, remarks=Counter({SKIPPED: trees.skipped}))
            yield Piece(parse, len(tokens) * BYTES_PER_TOKEN, position() - done)
            trees.sentences, trees.skipped, done = [], 0, position()


class _Trees:
    """Turns elements into sentences as they arrive."""

    def __init__(self, skip_bad: bool) -> None:
        self.sentences: list[list[Row]] = []
        self.skipped = 0
        self._skip_bad = skip_bad
        self._open: list[Node] = []
        self._nodes = self._characters = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag != "node":
            return
        self._nodes += 1
        self._characters += len("".join(attributes.values())) + 8 * len(attributes)
        if self._nodes > MAX_SENTENCE_TOKENS or self._characters > MAX_SENTENCE_BYTES:
            limits = f"{MAX_SENTENCE_TOKENS:,} nodes and {MAX_SENTENCE_BYTES >> 20} MB"
            raise ValueError(f"the tree is over the limit of {limits}")
        node = Node(attributes)
        if self._open:
            self._open[-1].children.append(node)
        self._open.append(node)

    def end(self, tag: str) -> None:
        if tag != "node":
            return
        tree = self._open.pop()
        if not self._open:
            self._nodes = self._characters = 0
            try:
                self.sentences.append(to_rows(tree))
            except ValueError as error:
                if not self._skip_bad:
                    raise ValueError(f"{error}. --skip-bad skips such sentences") from None
                self.skipped += 1
