"""Reading and counting a corpus, and all of `run`, beside `conllu` merely parsing it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import conllu

from benchmarks.harness import WORDKIN, Result, Setting, agree, process, timed
from wordkin.loaders.corpus import count_files
from wordkin.loaders.files import open_text
from wordkin.loaders.options import CountOptions, ReadOptions
from wordkin.loaders.shards import Tally

PEER = "`conllu`, parsing only"


def parse(files: Sequence[Path]) -> int:
    tokens = 0
    for file in files:
        with open_text(file) as text:
            tokens += sum(map(len, conllu.parse_incr(text)))
    return tokens


def count(setting: Setting) -> int:
    """From files to the two merged tables."""
    tally, options = Tally(setting.scratch, 1 << 30), (CountOptions(examples=False), ReadOptions())
    summary = count_files(setting.corpus, tally, *options, contexts=["dep", "window"])
    for name in tally.names:
        tally.pop(name).counts()
    return summary.tokens.total()


def run(setting: Setting) -> Iterator[Result]:
    theirs, their_tokens = timed(lambda: parse(setting.corpus))
    ours, tokens = timed(lambda: count(setting), 3)
    agree(tokens == their_tokens, "the number of tokens")
    rate = f"{tokens / ours / 1e6:.1f}M tokens/s"
    yield Result("count `dep` and window contexts", ours, PEER, theirs, rate)
    for command, what in (
        ("count", "every table, saved"),
        ("run", "nine models, senses, graph and report"),
    ):
        store = setting.scratch / "whole"
        ours, memory = process(WORDKIN, command, *setting.corpus, "--replace", "--store", store)
        yield Result(f"`wordkin {command}`: {what}", ours, PEER, theirs, f"{memory:.1f} GB")
