"""Results to standard output; notes and progress to standard error."""

from __future__ import annotations

import csv
import json
import logging
import math
import sys
import time
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import Any

from wordkin.core.jit import COMPILING
from wordkin.core.progress import Advance, Progress, ignore
from wordkin.core.spreadsheets import defuse

Row = Sequence[Any]


class Format(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    JSON = "json"


def show(result: Any, format: Format = Format.TABLE, title: str | None = None) -> None:
    """Print a frame, an Arrow table or a dict of columns. Only an aligned table has a title."""
    result = result.to_pydict() if hasattr(type(result), "to_pydict") else result
    if isinstance(result, dict):
        names, columns = list(result), list(result.values())
    else:
        names = [str(name) for name in result.columns]
        columns = [c.astype(object).where(c.notna(), None).tolist() for _, c in result.items()]
    rows = list(zip(*([_plain(value) for value in column] for column in columns), strict=True))
    if format is Format.JSON:
        records = [dict(zip(names, row, strict=True)) for row in rows]
        print(json.dumps(records, ensure_ascii=False, indent=1, default=str))
    elif format is Format.TSV:
        writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
        writer.writerows([_tsv_cell(value) for value in row] for row in [names, *rows])
    else:
        _print_aligned(names, rows, title)


def _plain(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _tsv_cell(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.7g}") if abs(value) < 1e3 else value
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return defuse(value) if isinstance(value, str) else value


def _table_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 5e-4 else f"{value:.3f}"
    if isinstance(value, list):
        return ", ".join(map(_table_cell, value))
    return "" if value is None else printable(str(value))


def printable(text: str) -> str:
    """Text from a corpus must not steer the terminal."""
    return "".join("�" if unicodedata.category(c) == "Cc" and c != "\n" else c for c in text)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _print_aligned(names: list[str], rows: list[tuple[Any, ...]], title: str | None) -> None:
    cells = [[_table_cell(value) for value in row] for row in [names, *rows]]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    is_number = [any(isinstance(row[c], int | float) for row in rows) for c in range(len(names))]
    if title:
        print(printable(title))
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = (
            g + c if right else c + g for c, g, right in zip(row, gaps, is_number, strict=True)
        )
        print("  ".join(padded).rstrip())


class TerminalProgress(Progress):
    """A bar while a step runs, and a line with its time when it ends."""

    def __init__(self) -> None:
        self._is_busy = False
        self._said: set[str] = set()

    def note(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            print(printable(text), file=sys.stderr)

    @contextmanager
    def task(self, label: str, total: float | None = None) -> Iterator[Advance]:
        if self._is_busy:  # a step within a step: one bar is enough
            yield ignore
            return
        from rich import progress as bars
        from rich.console import Console

        columns = (
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeElapsedColumn(),
        )
        console = Console(stderr=True)
        bar = bars.Progress(
            *columns,
            console=console,
            transient=True,
            redirect_stdout=False,
            disable=not console.is_terminal,
        )
        started, self._is_busy = time.perf_counter(), True
        try:
            with bar:
                task = bar.add_task(label, total=total)
                yield lambda amount: bar.advance(task, amount)
        finally:
            self._is_busy = False
        print(f"{label} ({time.perf_counter() - started:.1f} s)", file=sys.stderr)


def announce_compiling() -> None:
    """Say once why a first run takes longer."""
    progress = TerminalProgress()

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            progress.note(record.getMessage())

    COMPILING.setLevel(logging.INFO)
    COMPILING.handlers = [Handler()]
