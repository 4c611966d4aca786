"""The named queries: one `.cypher` file each, which describes itself in its opening comment.

    // What it answers. The first sentence is its summary.
    //
    // $word, such as "tax"        a parameter that must be given
    // $k = 10                     one with a default
    // Returns neighbour, rank (integer), score (real)

A column is text unless it is marked integer, real, set (of texts) or path (of synsets).
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from wordkin.core.errors import choose
from wordkin.cypher.guard import QueryError, read_only

MAX_HOPS = 30  # the bound on every HYPERNYM path, and the most that Ladybug allows
MAX_INTEGER = 1_000_000_000
PARAMETER = re.compile(r"^// \$(\w+)( =|, such as) (.+)$", re.MULTILINE)
RETURNS = re.compile(r"^// Returns (.+(?:\n//   .+)*)", re.MULTILINE)
COLUMN = re.compile(r"(\w+)(?: \((\w+)\))?")


@dataclass(frozen=True)
class Query:
    name: str
    description: str
    examples: dict[str, Any]  # a value for every parameter: its default, if it has one
    required: tuple[str, ...]
    columns: dict[str, str]
    text: str  # the whole file
    statement: str  # without comments

    @staticmethod
    def read(path: Path) -> Query:
        text = path.read_text("utf-8")
        parameters = PARAMETER.findall(text)
        (columns,) = RETURNS.findall(text)
        return Query(
            name=path.stem,
            description=" ".join(text.partition("\n//\n")[0].replace("//", "").split()),
            examples={name: json.loads(value) for name, _, value in parameters},
            required=tuple(name for name, sign, _ in parameters if sign != " ="),
            columns={name: kind or "text" for name, kind in COLUMN.findall(columns)},
            text=text,
            statement=read_only(text),
        )

    def bind(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """All parameters, each of its example's type: the word `1e5` stays a word."""
        for name in given:
            choose(self.examples, name, f"{self.name} parameter")
        for name in self.required:
            if name not in given:
                raise QueryError(
                    f"Query {self.name} needs a value for {name}, as in"
                    f" `--param {name}={self.examples[name]}`."
                )
        values = {**self.examples, **given}
        return {name: _like(self.examples[name], name, value) for name, value in values.items()}


@cache
def library() -> dict[str, Query]:
    return {path.stem: Query.read(path) for path in sorted(Path(__file__).parent.glob("*.cypher"))}


def named(text: str) -> Query | None:
    """The query of this name, or None if the text is Cypher rather than a name."""
    name = text.strip().removesuffix(".cypher").replace("-", "_")
    return choose(library(), name, "query") if name.isidentifier() else None


def parameter_value(value: str) -> Any:
    """Plain numbers, and JSON lists and strings. Words such as `null` and `1e5` stay words."""
    if re.fullmatch(r'-?[0-9]{1,18}(\.[0-9]+)?|\[.*\]|".*"', value, re.DOTALL):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _like(example: Any, name: str, value: Any) -> Any:
    if isinstance(example, int):
        if not re.fullmatch(r"[0-9]{1,10}", str(value)) or not 1 <= int(value) <= MAX_INTEGER:
            raise QueryError(
                f"{name} must be a whole number from 1 to {MAX_INTEGER:,}, not {value!r}."
            )
        return int(value)
    if isinstance(example, list):
        with suppress(ValueError, TypeError, KeyError):
            items, fields = json.loads(value) if isinstance(value, str) else value, example[0]
            if items:
                return [{key: _like("", key, item[key]) for key in fields} for item in items]
        raise QueryError(f"{name} must be a list such as {json.dumps(example)}.")
    if not isinstance(value, str):
        raise QueryError(f"{name} must be text, not {value!r}.")
    return value
