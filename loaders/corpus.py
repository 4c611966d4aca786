"""Count a corpus: files in, shards of counts out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wordkin.core.progress import Advance, ignore
from wordkin.core.threads import ordered_map
from wordkin.loaders.contexts import CONTEXTS, Text
from wordkin.loaders.examples import Examples
from wordkin.loaders.formats import read
from wordkin.loaders.options import CountOptions, ReadOptions
from wordkin.loaders.phrases import join_phrases
from wordkin.loaders.pieces import Piece
from wordkin.loaders.shards import Shard, Tally
from wordkin.loaders.tags import Tag
from wordkin.loaders.tokens import TokenBatch, make_batch

UNTAGGED = "words have no tag that Wordkin knows, so they are no targets. --pos any takes them"

Load = list[tuple[Path, Piece]]


@dataclass(frozen=True)
class Summary:
    """What a pass over a corpus met. The summaries of its parts add up to that of the whole."""

    tokens: Counter[Path] = field(default_factory=Counter)
    remarks: Counter[str] = field(default_factory=Counter)
    examples: Examples = field(default_factory=Examples)

    def __add__(self, other: Summary) -> Summary:
        return Summary(
            self.tokens + other.tokens, self.remarks + other.remarks, self.examples + other.examples
        )


def count_files(
    files: Sequence[Path],
    tally: Tally,
    options: CountOptions,
    reading: ReadOptions,
    contexts: Collection[str] = CONTEXTS,
    advance: Advance = ignore,
) -> Summary:
    """Add the files' contexts to `tally`. One thread reads while the others parse and count."""

    def count(load: Load) -> tuple[dict[str, Shard], Summary, int]:
        batch, tokens = _read(load)
        if options.pos != "any":
            is_untagged = (batch.tag == np.uint8(Tag.UNKNOWN)) & batch.is_word
            batch.remarks[UNTAGGED] += int(np.count_nonzero(is_untagged))
        text = Text(join_phrases(batch, options) if options.phrases else batch, options)
        shards = {name: Shard.of(CONTEXTS[name](text)) for name in contexts if len(batch)}
        examples = Examples.of(text) if options.examples and "dep" in shards else Examples()
        return shards, Summary(tokens, batch.remarks, examples), sum(p.stored for _, p in load)

    total = Summary()
    for shards, summary, stored in ordered_map(count, _loads(files, reading)):
        for name, shard in shards.items():
            tally.add(name, shard)
        total += summary
        advance(stored)
    return total


def read_batches(files: Iterable[Path], reading: ReadOptions) -> Iterator[TokenBatch]:
    """The tokens of files in any format."""
    return (batch for batch, _ in ordered_map(_read, _loads(files, reading)))


def _loads(files: Iterable[Path], reading: ReadOptions) -> Iterator[Load]:
    """Gather small pieces, from however many files, until they are worth a batch."""
    load: Load = []
    size = 0
    for file in files:
        for piece in read(file, reading):
            load.append((file, piece))
            size += piece.size
            if size >= reading.piece_bytes // 2:
                yield load
                load, size = [], 0
    if load:
        yield load


def _read(load: Load) -> tuple[TokenBatch, Counter[Path]]:
    parts = [piece.parse() for _, piece in load]
    tokens: Counter[Path] = Counter()
    for (file, _), part in zip(load, parts, strict=True):
        tokens[file] += len(part)
    return make_batch(parts), tokens
