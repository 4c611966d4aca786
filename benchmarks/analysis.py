"""The analyses and the report for all models of the store, as a user calls them."""

from __future__ import annotations

import shutil
from collections.abc import Iterator

from benchmarks.harness import WORDKIN, Result, Setting, process


def run(setting: Setting) -> Iterator[Result]:
    store = shutil.copytree(setting.thesaurus.folder, setting.scratch / "analysis-store")
    try:
        for command in "evaluate", "analyse", "report":
            seconds, memory = min(process(WORDKIN, command, "--store", store) for _ in range(2))
            remark = f"{len(setting.thesaurus.models)} models, with start-up; {memory:.1f} GB"
            yield Result(f"wordkin {command}", seconds, remark=remark)
    finally:
        shutil.rmtree(store)
