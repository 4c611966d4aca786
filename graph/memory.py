"""The graph in networkx. It needs no engine, and answers the named queries by traversal."""

from __future__ import annotations

from typing import Any

import networkx as nx

from wordkin.core.progress import QUIET, Progress
from wordkin.cypher.guard import QueryError
from wordkin.cypher.library import Query
from wordkin.graph.backend import Answer, Backend, Limits
from wordkin.graph.parts import Contents
from wordkin.graph.schema import Node
from wordkin.graph.traversals import Traversals


def to_networkx(contents: Contents) -> nx.MultiDiGraph:
    """Nodes are (label, key), and edge keys are (type, model). Both have that name as `kind`."""
    graph = nx.MultiDiGraph()
    nodes: dict[Node, dict[str, tuple[str, str]]] = {}
    for kind, table in contents.tables():
        names = list(kind.properties)
        columns = (table[name].to_pylist() for name in names)
        properties = [
            {"kind": kind.name, **{k: v for k, v in zip(names, row, strict=True) if v is not None}}
            for _, *row in zip(range(len(table)), *columns, strict=True)
        ]
        if isinstance(kind, Node):
            nodes[kind] = {key: (kind.name, key) for key in table[0].to_pylist()}
            graph.add_nodes_from(zip(nodes[kind].values(), properties, strict=True))
        else:
            sources = map(nodes[kind.source].get, table["source"].to_pylist())
            targets = map(nodes[kind.target].get, table["target"].to_pylist())
            keys = ((kind.name, edge.get("model")) for edge in properties)
            graph.add_edges_from(zip(sources, targets, keys, properties, strict=True))
    return graph


class Networkx(Backend):
    max_depth = None

    def __init__(self, contents: Contents, progress: Progress = QUIET) -> None:
        super().__init__(contents, progress)
        self._graph: nx.MultiDiGraph | None = None

    def answer(self, query: Query, parameters: dict[str, Any], limits: Limits) -> Answer:
        if self._graph is None:
            with self.progress.task("Loading the graph into networkx"):
                self._graph = to_networkx(self.contents)
        arguments = dict(parameters)
        limit = arguments.pop("limit", None)
        traversals = Traversals(self._graph, arguments.pop("model", None), limits)
        rows = getattr(traversals, query.name)(**arguments)
        return list(query.columns), rows[:limit][: limits.rows]

    def execute(self, statement: str, parameters: dict[str, Any], limits: Limits) -> Answer:
        raise QueryError(
            "networkx runs the named queries, but not Cypher. Use --backend embedded or neo4j."
        )
