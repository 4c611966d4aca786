"""Count a corpus: files in, shards of counts out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wordkin.core.progress import Advance, ignore
from wordkin.core.threads import ordered_map
from wordkin.loaders.conllu import Piece, read_conllu
from wordkin.loaders.contexts import CONTEXTS, Text
from wordkin.loaders.files import kind_of
from wordkin.loaders.options import CountOptions, ReadOptions
from wordkin.loaders.shards import Shard, Tally
from wordkin.loaders.tokens import TokenBatch

Reader = Callable[[Path, ReadOptions], Iterator[Piece]]

FORMATS: dict[str, Reader] = {".conllu": read_conllu, ".conll": read_conllu, ".conllx": read_conllu}


@dataclass
class Summary:
    """What a pass over a corpus met."""

    tokens: Counter[Path] = field(default_factory=Counter)
    remarks: Counter[str] = field(default_factory=Counter)


def count_batch(
    batch: TokenBatch, options: CountOptions, contexts: Iterable[str] = CONTEXTS
) -> dict[str, Shard]:
    text = Text(batch, options)
    return {name: Shard.of(CONTEXTS[name](text)) for name in contexts} if len(batch) else {}


def count_files(
    files: Sequence[Path],
    tally: Tally,
    options: CountOptions,
    reading: ReadOptions,
    contexts: Iterable[str] = CONTEXTS,
    advance: Advance = ignore,
) -> Summary:
    """Add the files' contexts to `tally`. One thread reads while the others parse and count."""

    def count(job: tuple[Path, Piece]) -> tuple[Path, int, int, Counter[str], dict[str, Shard]]:
        file, (parse, size) = job
        batch = parse()
        return file, size, len(batch), batch.remarks, count_batch(batch, options, contexts)

    jobs = (
        (file, piece)
        for file in files
        for piece in FORMATS.get(kind_of(file), read_conllu)(file, reading)
    )
    summary = Summary()
    for file, size, tokens, remarks, shards in ordered_map(count, jobs):
        for name, shard in shards.items():
            tally.add(name, shard)
        summary.tokens[file] += tokens
        summary.remarks += remarks
        advance(size)
    return summary
