"""Run the queries that come from the browser, within limits."""

from __future__ import annotations

import asyncio
import csv
import io
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from wordkin.core.spreadsheets import defuse
from wordkin.cypher.guard import QueryError, parameters_in, without_comments
from wordkin.cypher.library import Query, library, named, parameter_value
from wordkin.explorer.workers import Workers
from wordkin.thesaurus import Thesaurus

AT_ONCE = 2


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: list[list[Any]]
    is_cut: bool  # there were more rows than the limit
    notes: list[str]

    def csv(self) -> bytes:
        """With the byte-order mark that spreadsheets need to recognise UTF-8."""
        text = io.StringIO()
        csv.writer(text).writerows(map(_csv_cell, row) for row in [self.columns, *self.rows])
        return text.getvalue().encode("utf-8-sig")


class Console:
    def __init__(self, thesaurus: Thesaurus, timeout: float, max_rows: int) -> None:
        self.workers, self.timeout, self.max_rows = Workers(thesaurus), timeout, max_rows
        self.turns = asyncio.Semaphore(AT_ONCE)

    def run(self, text: str, fields: Mapping[str, str]) -> Result:
        """Run Cypher or a named query, with parameters as they were typed."""
        query = example_for(text)
        given = {name: fields[name] for name in parameter_names(text) if name in fields}
        values = given if query else {name: parameter_value(value) for name, value in given.items()}
        answer = self.workers.query(
            query=query.name if query else text,
            params=values,
            timeout=self.timeout,
            max_rows=self.max_rows + 1,
        )
        rows = answer["rows"]
        is_cut = len(rows) > self.max_rows
        return Result(answer["columns"], rows[: self.max_rows], is_cut, answer["notes"])


def example_for(text: str) -> Query | None:
    """The named query that has this name, or this statement unchanged."""
    words = without_comments(text).split()
    same = (query for query in library().values() if query.statement.split() == words)
    return next(same, None) or named(text)


def parameter_names(text: str) -> list[str]:
    query = example_for(text)
    with suppress(QueryError):  # running it will say what is wrong
        return list(query.examples) if query else parameters_in(text)
    return []


def as_typed(value: Any) -> str:
    """A parameter's value as it is written in a field."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return defuse(value) if isinstance(value, str) else value
