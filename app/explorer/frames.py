"""Frames as plain values, with None for what is missing."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]


def rows_of(frame: pd.DataFrame) -> list[list[Any]]:
    options = {"double_precision": 15, "date_format": "iso", "default_handler": str}
    return json.loads(frame.to_json(orient="values", **options))


def records(frame: pd.DataFrame) -> list[Row]:
    return [dict(zip(frame.columns, row, strict=True)) for row in rows_of(frame)]
