"""Estimates with intervals, taken from a study's tables, and the verdict that they support."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

HOLDS, FAILS, INCONCLUSIVE = "holds", "does not hold", "inconclusive"


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval, or the problem that stands in its way."""

    label: str
    value: float = float("nan")
    low: float = float("nan")
    high: float = float("nan")
    style: str = "+.3f"
    problem: str | None = None

    @staticmethod
    def of(label: str, rows: pd.DataFrame, column: str, style: str = "+.3f") -> Estimate:
        """From the first of these rows, which have the columns `low`, `high` and `problem`."""
        if rows.empty:
            return Estimate(label, problem="too few pairs")
        row = rows.iloc[0]
        if pd.notna(row["problem"]):
            return Estimate(label, problem=row["problem"])
        return Estimate(label, row[column], row["low"], row["high"], style)

    @property
    def sign(self) -> int:
        """1 or -1 if the whole interval is on that side of zero, and otherwise 0."""
        return int(self.low > 0) - int(self.high < 0)

    def negated(self) -> Estimate:
        return replace(self, value=-self.value, low=-self.high, high=-self.low)

    def __str__(self) -> str:
        if self.problem:
            return f"{self.label}: {self.problem}"
        value, low, high = (number(x, self.style) for x in (self.value, self.low, self.high))
        return f"{self.label}: {value} [{low}, {high}]"


def judge_direction(estimates: Sequence[Estimate], sign: int) -> str:
    """A direction holds if every interval shows it, and fails if any shows the opposite."""
    if any(estimate.sign == -sign for estimate in estimates):
        return FAILS
    return HOLDS if estimates and all(e.sign == sign for e in estimates) else INCONCLUSIVE


def judge_absence(estimates: Sequence[Estimate], margin: float) -> str:
    """No effect holds if every interval is within the margin, and fails if any is beyond it.

    An effect that is merely not significant is no evidence of absence.
    """
    if any(e.low > margin or e.high < -margin for e in estimates):
        return FAILS
    is_within = estimates and all(-margin <= e.low and e.high <= margin for e in estimates)
    return HOLDS if is_within else INCONCLUSIVE


def where(table: pd.DataFrame, **values: Any) -> pd.DataFrame:
    """The rows that have these values."""
    for column, value in values.items():
        table = table[table[column] == value]
    return table


def between(
    table: pd.DataFrame, model: str, other: str, label: str = "", style: str = "+.3f"
) -> Estimate:
    """Model minus other, from a table of differences that holds the couple in either order."""
    label = f"{model} − {other}{label}"
    if len(rows := where(table, model=model, other=other)):
        return Estimate.of(label, rows, "difference", style)
    return Estimate.of(label, where(table, model=other, other=model), "difference", style).negated()


def number(value: float, style: str) -> str:
    """Format with a true minus sign, and without one on a rounded zero."""
    return format(value, style.replace(".", "z.")).replace("-", "−")
