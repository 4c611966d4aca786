"""The analyses and the report for all models of the store, as a user calls them."""

from __future__ import annotations

import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Result, Setting, timed


def run(setting: Setting) -> Iterator[Result]:
    store = shutil.copytree(setting.thesaurus.folder, setting.scratch / "analysis-store")
    remark = f"{len(setting.thesaurus.models)} models; a new process, start-up included"
    try:
        for command in "evaluate", "analyse", "report":
            arguments = [sys.executable, "-m", "wordkin", command, "--store", str(store)]
            call = partial(subprocess.run, arguments, check=True, capture_output=True)
            yield Result(f"wordkin {command}", timed(call, repeats=2)[0], remark=remark)
    finally:
        shutil.rmtree(store)
