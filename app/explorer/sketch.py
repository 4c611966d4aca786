"""A word sketch: the typical contexts of a word, by relation, with example sentences."""

from __future__ import annotations

from dataclasses import dataclass, field

import pyarrow as pa

from wordkin.explorer.wording import HEADINGS, split_feature
from wordkin.graph.counts import load_counts
from wordkin.graph.examples import examples
from wordkin.graph.models import Model
from wordkin.graph.store import Store

LINES = 8
FEWEST_LINES = 3  # contexts that were seen once fill a group only up to this
GROUPS = 40  # a count table may have any number of relations


@dataclass
class Line:
    filler: str
    count: float
    weight: float
    sentence: str | None


@dataclass
class Group:
    relation: str
    lines: list[Line] = field(default_factory=list)


def sketch(model: Model, word: str) -> list[Group]:
    """The strongest contexts in each relation. Those with an example are sure of a place."""
    sentences = {row["feature"]: row["sentence"] for row in examples(model.store, word).to_pylist()}
    table = model.weights(word)
    columns = (table[name].to_pylist() for name in ("feature", "count", "weight"))
    rows = list(zip(*columns, strict=True))
    rows.sort(key=lambda row: (row[0] not in sentences, row[1] < 2, -row[2]))
    groups = {relation: Group(relation) for relation in HEADINGS}
    for feature, count, weight in rows:
        relation, filler = split_feature(feature)
        if relation not in groups:
            groups[relation] = Group(relation)
        room = LINES if count >= 2 or feature in sentences else FEWEST_LINES
        if len(lines := groups[relation].lines) < room:
            lines.append(Line(filler, count, weight, sentences.get(feature)))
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
