"""A word sketch: the typical contexts of a word, by relation, with example sentences."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import pyarrow as pa

from wordkin.explorer.wording import HEADINGS, split_feature
from wordkin.graph.counts import load_counts
from wordkin.graph.examples import examples
from wordkin.graph.models import Model
from wordkin.graph.store import Store

LINES = 8
GROUPS = 12


@dataclass
class Line:
    filler: str
    count: float
    weight: float
    # Each sentence is cut at the headword, whose forms are the odd parts.
    sentences: list[list[str]]


@dataclass
class Group:
    relation: str
    lines: list[Line] = field(default_factory=list)


def sketch(model: Model, word: str, forms: Iterable[str]) -> list[Group]:
    """The strongest contexts in each relation. Examples are favoured, and single uses are not."""
    sentences = _sentences(model.store, word, forms)
    table = model.weights(word)
    columns = (table[name].to_pylist() for name in ("feature", "count", "weight"))
    rows = list(zip(*columns, strict=True))
    rows.sort(key=lambda row: (row[0] not in sentences, row[1] < 2, -row[2]))
    groups = {relation: Group(relation) for relation in HEADINGS}
    for feature, count, weight in rows:
        relation, filler = split_feature(feature)
        if relation not in groups:
            groups[relation] = Group(relation)
        if len(lines := groups[relation].lines) < LINES:
            lines.append(Line(filler, count, weight, sentences.get(feature, [])))
    for group in groups.values():
        group.lines.sort(key=lambda line: -line.weight)
    return [group for group in groups.values() if group.lines][:GROUPS]


def forms_of(store: Store, word: str) -> list[str]:
    """How the word is written in the corpus, commonest first."""
    if "forms" not in store.manifest["contexts"]:
        return []
    counts = load_counts(store, "forms", pa.array([word]))
    order = (-counts.cells.data).argsort(kind="stable")
    return counts.features.take(counts.cells.indices[order]).to_pylist()


def _sentences(store: Store, word: str, forms: Iterable[str]) -> dict[str, list[list[str]]]:
    spellings = "|".join(map(re.escape, sorted({word, *forms}, key=len, reverse=True)))
    headword = re.compile(rf"(?<!\w)({spellings})(?!\w)", re.IGNORECASE)
    found: dict[str, list[list[str]]] = {}
    for row in examples(store, word).to_pylist():
        found.setdefault(row["feature"], []).append(headword.split(row["sentence"]))
    return found
