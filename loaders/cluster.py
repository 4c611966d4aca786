"""Count a corpus on a Dask cluster.

Workers read the files and count them as one machine does. They split each table by word, and
merge each part, so the client gets parts that share no cell and only has to put them in order.
"""

from __future__ import annotations

import tempfile
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import groupby
from operator import add, getitem
from pathlib import Path

import numpy as np

from wordkin.core.cluster import connect, slots
from wordkin.core.progress import Advance, ignore
from wordkin.core.threads import in_order
from wordkin.loaders.corpus import Summary, count_files
from wordkin.loaders.options import CountOptions, ReadOptions
from wordkin.loaders.shards import Merged, Shard, Tally

TASK_BYTES = 1 << 27  # of files on disk, for each task that counts and each that merges
TASK_MEMORY = 1 << 29

Parts = list[dict[str, Shard]]


def count_on_cluster(
    address: str,
    files: Sequence[Path],
    tally: Tally,
    options: CountOptions,
    reading: ReadOptions,
    advance: Advance = ignore,
) -> Summary:
    """As `count_files`. The workers must be able to open the same paths."""
    from distributed import as_completed

    ends = np.cumsum([0, *(file.stat().st_size for file in files)])
    with connect(address) as client:
        parts = max(slots(client), int(ends[-1]) // TASK_BYTES)
        task_of = dict(zip(files, ends[:-1] * parts // max(ends[-1], 1), strict=True))
        groups = [[file.absolute() for file in group] for _, group in groupby(files, task_of.get)]
        submit = partial(client.submit, pure=False)
        counted = [submit(partial(_count, group, options, reading, parts)) for group in groups]
        summaries = [submit(getitem, task, 0) for task in counted]
        merged = [
            submit(_merge, [submit(_part, task, n) for task in counted]) for n in range(parts)
        ]
        del counted  # so that the workers can drop what they have merged
        for summary in as_completed(summaries, loop=client.loop):
            summary.result()
            advance(ends[-1] / len(groups))
        for shards in in_order(merged, ahead=0):
            for name, shard in shards.items():
                tally.add(name, shard)
        total = reduce(add, (summary.result() for summary in summaries), Summary())
    return replace(total, tokens=Counter({file: total.tokens[file.absolute()] for file in files}))


def _count(
    files: list[Path], options: CountOptions, reading: ReadOptions, parts: int
) -> tuple[Summary, Parts]:
    split: Parts = [{} for _ in range(parts)]
    with tempfile.TemporaryDirectory() as scratch:
        tally = Tally(Path(scratch), TASK_MEMORY)
        summary = count_files(files, tally, options, reading)
        for name in tally.names:
            counts = tally.pop(name).counts()
            part_of = (
                np.array([zlib.crc32(word.encode()) for word in counts.words.to_pylist()]) % parts
            )
            rows = (counts.take_words(np.flatnonzero(part_of == n)) for n in range(parts))
            for part, shard in zip(split, Shard.of_blocks(rows), strict=True):
                part[name] = shard
    return summary, split


def _part(counted: tuple[Summary, Parts], number: int) -> dict[str, Shard]:
    return counted[1][number]


def _merge(parts: Parts) -> dict[str, Shard]:
    names = dict.fromkeys(name for part in parts for name in part)
    return {
        name: Shard.of(Merged([p[name] for p in parts if name in p]).counts()) for name in names
    }
