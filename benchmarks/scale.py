"""Heylen's whole experiment at 3M, 30M and 300M tokens. It needs some GB of scratch space."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.harness import WORDKIN, Result, Setting, process
from benchmarks.synthetic import Generator
from wordkin import Thesaurus

FILE_TOKENS = 10_000_000


def corpus(setting: Setting, tokens: int) -> list[Path]:
    size, generator = min(tokens, FILE_TOKENS), cache(lambda: Generator(setting.corpus))
    files = [
        setting.scratch / f"synthetic-{size}-{seed}.conllu.zst" for seed in range(tokens // size)
    ]
    for seed, file in enumerate(files):
        if not file.exists():
            generator().write(file, size, seed)
    return files


def run(setting: Setting) -> Iterator[Result]:
    store = setting.scratch / "large"
    for millions in 3, 30, 300:
        files = corpus(setting, millions * 10**6)
        options = "--models", "dep,bow1,bow2", "--replace", "--store", store
        seconds, memory = process(WORDKIN, "run", *files, *options)
        contexts = Thesaurus(store).store.manifest["contexts"]
        words, cells = (
            contexts["context-window"]["words"],
            sum(c["cells"] for c in contexts.values()),
        )
        remark = f"{memory:.1f} GB; {words:,} distinct words, {cells / 1e6:.0f}M distinct pairs"
        yield Result(f"`run --models dep,bow1,bow2`, {millions}M tokens", seconds, remark=remark)
