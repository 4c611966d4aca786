"""The property graph's nodes and edges. Every back end and every export is made from these."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

TEXT, INTEGER, REAL, FLAG = pa.string(), pa.int64(), pa.float64(), pa.bool_()

# True on every node of ours. A Neo4j database may hold other nodes with the same labels.
MARK = "wordkin"


@dataclass(frozen=True, eq=False)
class Node:
    """A kind of node. Its first property is its key."""

    name: str
    properties: Mapping[str, pa.DataType]

    @property
    def key(self) -> str:
        return next(iter(self.properties))

    @property
    def columns(self) -> dict[str, pa.DataType]:
        return {**self.properties, MARK: FLAG}


@dataclass(frozen=True, eq=False)
class Edge:
    """A kind of edge. In its table, `source` and `target` hold the keys of its ends."""

    source: Node
    name: str
    target: Node
    properties: Mapping[str, pa.DataType] = field(default_factory=dict)

    @property
    def columns(self) -> dict[str, pa.DataType]:
        return {"source": TEXT, "target": TEXT, **self.properties}


RECIPE = {
    "contexts": TEXT,
    "relations": TEXT,
    "weight": TEXT,
    "measure": TEXT,
    "targets": INTEGER,
    "features": INTEGER,
    "min_cell": INTEGER,
    "min_row": INTEGER,
    "k": INTEGER,
}

WORD = Node("Word", {"lemma": TEXT, "frequency": INTEGER})
SYNSET = Node(
    "Synset", {"id": TEXT, "label": TEXT, "depth": INTEGER, "lexfile": TEXT, "gloss": TEXT}
)
FEATURE = Node("Feature", {"name": TEXT, "relation": TEXT})
MODEL = Node("Model", {"name": TEXT, **RECIPE, "recipe": TEXT})
INDUCED_SENSE = Node("InducedSense", {"id": TEXT, "number": INTEGER, "share": REAL, "label": TEXT})
CLUSTER = Node("Cluster", {"id": TEXT, "model": TEXT, "number": INTEGER})
NODES = (WORD, SYNSET, FEATURE, MODEL, INDUCED_SENSE, CLUSTER)

SENSE = Edge(WORD, "SENSE", SYNSET)
HYPERNYM = Edge(SYNSET, "HYPERNYM", SYNSET)
OCCURS_WITH = Edge(WORD, "OCCURS_WITH", FEATURE, {"model": TEXT, "count": INTEGER, "weight": REAL})
NEIGHBOUR = Edge(WORD, "NEIGHBOUR", WORD, {"model": TEXT, "rank": INTEGER, "score": REAL})
IN_MODEL = Edge(WORD, "IN_MODEL", MODEL, {"total": REAL, "norm": REAL})
IN_CLUSTER = Edge(WORD, "IN_CLUSTER", CLUSTER, {"model": TEXT})
USED_IN = Edge(WORD, "USED_IN", INDUCED_SENSE)
TYPICAL_CONTEXT = Edge(
    INDUCED_SENSE, "TYPICAL_CONTEXT", FEATURE, {"count": INTEGER, "weight": REAL}
)
NEAR = Edge(INDUCED_SENSE, "NEAR", WORD, {"rank": INTEGER, "score": REAL})
CLOSEST_TO = Edge(INDUCED_SENSE, "CLOSEST_TO", SYNSET)

TAXONOMY_EDGES = (HYPERNYM, SENSE)
MODEL_EDGES = (IN_MODEL, NEIGHBOUR, OCCURS_WITH, IN_CLUSTER)
SENSE_EDGES = (USED_IN, TYPICAL_CONTEXT, NEAR, CLOSEST_TO)
EDGES = (*TAXONOMY_EDGES, *MODEL_EDGES, *SENSE_EDGES)
KINDS: tuple[Node | Edge, ...] = (*NODES, *EDGES)

Rows = tuple[Node | Edge, pa.Table]


def rows(kind: Node | Edge, /, **values: Any) -> Rows:
    """A kind with a table of its columns. A single value stands for a whole column of it."""
    values[MARK] = True
    size = next(len(value) for value in values.values() if _is_column(value))
    columns = {
        name: values[name].cast(type)
        if _is_column(values[name])
        else pa.repeat(pa.scalar(values[name], type), size)
        for name, type in kind.columns.items()
    }
    return kind, pa.table(columns)


def _is_column(value: object) -> bool:
    return isinstance(value, pa.Array | pa.ChunkedArray)
