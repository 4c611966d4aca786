"""The steps from which the networkx traversals are made."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable
from typing import Any

import networkx as nx

from wordkin.graph.backend import Limits

Vertex = tuple[str, str]  # a node's label and key
Step = tuple[Vertex, dict[str, Any]]  # where an edge leads, and its properties
Rows = list[tuple[Any, ...]]


class Walker:
    """Walks for one question: about one model, and within a time limit."""

    def __init__(self, graph: nx.MultiDiGraph, model: str | None, limits: Limits) -> None:
        self.graph, self.nodes, self.model, self.limits = graph, graph.nodes, model, limits
        self._deadline = time.monotonic() + (limits.seconds or math.inf)
        self._ancestors: dict[str, dict[Vertex, int]] = {}

    def out(self, node: Vertex, type: str, model: str | None = None) -> list[Step]:
        return self._steps(self.graph.out_edges, node, type, model, 1)

    def into(self, node: Vertex, type: str, model: str | None = None) -> list[Step]:
        return self._steps(self.graph.in_edges, node, type, model, 0)

    def _steps(
        self, edges: Any, node: Vertex, type: str, model: str | None, end: int
    ) -> list[Step]:
        if time.monotonic() > self._deadline:
            raise self.limits.timeout()
        if node not in self.graph:
            return []
        key = (type, model)
        return [
            (edge[end], edge[3]) for edge in edges(node, keys=True, data=True) if edge[2] == key
        ]

    def targets(self, model: str | None = None) -> list[str]:
        return [word for (_, word), _ in self.into(("Model", str(model or self.model)), "IN_MODEL")]

    def near(self, word: str, k: int, model: str | None = None) -> dict[str, dict[str, Any]]:
        """A word's k nearest, each with its edge, nearest first."""
        steps = self.out(("Word", word), "NEIGHBOUR", model or self.model)
        steps.sort(key=lambda step: step[1]["rank"])
        return {other: edge for (_, other), edge in steps if edge["rank"] <= k}

    def near_to(self, word: str, k: int) -> dict[str, dict[str, Any]]:
        """The words that have this one among their k nearest."""
        steps = self.into(("Word", word), "NEIGHBOUR", self.model)
        return {other: edge for (_, other), edge in steps if edge["rank"] <= k}

    def features(self, word: str) -> dict[Vertex, dict[str, Any]]:
        return dict(self.out(("Word", word), "OCCURS_WITH", self.model))

    def size(self, word: str) -> dict[str, float]:
        """The total and the norm of a word's weights."""
        return self.graph.edges[("Word", word), ("Model", self.model), ("IN_MODEL", None)]

    def frequency(self, word: str) -> int:
        return self.nodes["Word", word]["frequency"]

    def best_first(self, rows: Iterable[tuple[Any, ...]]) -> Rows:
        """Sort rows of word and score. Ties go to the more frequent word, then to spelling."""
        return sorted(rows, key=lambda row: (-round(row[1], 10), -self.frequency(row[0]), row[0]))

    def synsets(self, word: str) -> list[Vertex]:
        return [synset for synset, _ in self.out(("Word", word), "SENSE")]

    def parents(self, synset: Vertex) -> list[Vertex]:
        return [parent for parent, _ in self.out(synset, "HYPERNYM")]

    def climb(self, synsets: list[Vertex]) -> dict[Vertex, int]:
        """All ancestors, each with the fewest steps up to it."""
        steps, queue = dict.fromkeys(synsets, 0), list(synsets)
        for synset in queue:
            for parent in self.parents(synset):
                if parent not in steps:
                    steps[parent] = steps[synset] + 1
                    queue.append(parent)
        return steps

    def ancestors(self, word: str) -> dict[Vertex, int]:
        if word not in self._ancestors:
            self._ancestors[word] = self.climb(self.synsets(word))
        return self._ancestors[word]
