"""Run each peer beside Wordkin, check that the answers agree, and print the ratios."""

import argparse
import importlib
import os
import platform
import tempfile
from pathlib import Path

from threadpoolctl import threadpool_info

from benchmarks.harness import Result, Setting
from wordkin.core.threads import thread_count
from wordkin.loaders.files import expand

TOPICS = [
    "counting",
    "neighbours",
    "taxonomy",
    "commands",
    "thesis",
    "best",
    "analysis",
    "graph",
    "formats",
    "wordnets",
    "explorer",
]
ON_REQUEST = ["scale"]


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds:,.2f} s" if seconds >= 0.5 else f"{seconds * 1000:.3g} ms"


def ratio_of(value: float) -> str:
    return f"{value:,.{2 if value < 1 else 1 if value < 100 else 0}f}x"


def row(result: Result) -> str:
    ratio = ratio_of(result.peer_seconds / result.seconds) if result.peer_seconds else ""
    ours, theirs = duration(result.seconds), duration(result.peer_seconds)
    return f"| {result.operation} | {ours} | {result.peer} | {theirs} | {ratio} | {result.remark} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("corpus", nargs="+", help="English CoNLL-U files, or a folder of them")
    parser.add_argument("--only", nargs="+", choices=TOPICS + ON_REQUEST, default=TOPICS)
    parser.add_argument("--scratch", type=Path, help="keep stores and generated inputs here")
    arguments = parser.parse_args()
    if "OPENBLAS_CORETYPE" in os.environ:
        parser.error("unset OPENBLAS_CORETYPE and OPENBLAS_L2_SIZE: they slow BLAS down")

    blas = ", ".join(str(library.get("architecture")) for library in threadpool_info())
    print(f"{thread_count()} cores, Python {platform.python_version()}, BLAS kernel {blas}\n")
    print("| operation | Wordkin | peer | its time | ratio | |\n|---|--:|---|--:|--:|---|")
    with tempfile.TemporaryDirectory() as temporary:
        setting = Setting(
            expand(arguments.corpus, [".conllu"]), arguments.scratch or Path(temporary)
        )
        setting.scratch.mkdir(parents=True, exist_ok=True)
        for topic in arguments.only:
            for result in importlib.import_module(f"benchmarks.{topic}").run(setting):
                print(row(result), flush=True)


if __name__ == "__main__":
    main()
