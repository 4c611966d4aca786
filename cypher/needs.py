"""What a query needs of the graph, as far as its text and parameters show."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

STRING = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\"""", re.DOTALL)
RANK = re.compile(r"\brank\s*(<=|>=|<|>|=|:)\s*(\$\w+|[0-9]{1,10})")
MODEL = re.compile(r"""\b(?:model|Model\s*\{\s*name)\s*[=:]\s*(\$\w+|'[^']*'|"[^"]*")""")
# Any edge in a pattern that is not plainly given a type, and whatever else might be one.
UNTYPED_EDGE = re.compile(r"-\s*-|-\s*\[(?!\s*\w*\s*:\s*[A-Z_]+\s*[\]{*])|[^\x00-\x7f]")


@dataclass(frozen=True)
class Needs:
    models: tuple[str, ...]
    ranks: int
    hypernyms: bool
    taxonomy: bool
    occurrences: bool
    any_edge: bool  # it may follow edges of types that it does not name
    senses: bool
    clusters: bool


def needs_of(statement: str, parameters: Mapping[str, Any]) -> Needs:
    """Read a statement whose comments have been removed."""
    ranks, models, types = _clues(statement)

    def value(term: str) -> Any:
        if term[0] == "$":
            return parameters.get(term[1:])
        return int(term) if term.isdigit() else term[1:-1]

    deepest = [
        bound + (sign == ">") - (sign == "<")
        for sign, term in ranks
        if isinstance(bound := value(term), int)
    ]
    return Needs(
        models=tuple(dict.fromkeys(m for m in map(value, models) if isinstance(m, str))),
        ranks=max(deepest, default=0) if "NEIGHBOUR" in types else 0,
        hypernyms="HYPERNYM" in types,
        taxonomy=bool({"HYPERNYM", "SENSE"} & types),
        occurrences="OCCURS_WITH" in types,
        any_edge="" in types,
        senses="USED_IN" in types,
        clusters="IN_CLUSTER" in types,
    )


@lru_cache(maxsize=256)
def _clues(statement: str) -> tuple[list[tuple[str, str]], list[str], set[str]]:
    bare = STRING.sub("''", statement)
    types = set(re.findall(r"[:|]\s*`?([A-Z_]+)\b", bare))
    if UNTYPED_EDGE.search(bare):
        types.add("")
    return RANK.findall(bare), MODEL.findall(statement), types
