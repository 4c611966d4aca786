"""The named queries as walks over a networkx graph: a method for each file in `cypher/`.

A method takes the file's parameters, but for `model` and `limit`, and gives its rows in its order.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from statistics import fmean
from typing import Any

from wordkin.graph.taxonomy import LABELS, RELATIONS
from wordkin.graph.walker import Rows, Vertex, Walker


class Affinities(Walker):
    def neighbours(self, word: str, k: int) -> Rows:
        return [(word, e["rank"], other, e["score"]) for other, e in self.near(word, k).items()]

    def first_order(self, word: str) -> Rows:
        rows = [(name, e["count"], e["weight"]) for (_, name), e in self.features(word).items()]
        return sorted(rows, key=lambda row: (-row[2], row[0]))

    def second_order_cosine(self, word: str) -> Rows:
        return self._second_order(word, "norm", lambda a, b: a * b, lambda s, a, b: s / (a * b))

    def second_order_dice(self, word: str) -> Rows:
        return self._second_order(word, "total", min, lambda s, a, b: 2 * s / (a + b))

    def second_order_jaccard(self, word: str) -> Rows:
        return self._second_order(word, "total", min, lambda s, a, b: s / (a + b - s))

    def second_order_lin(self, word: str) -> Rows:
        return self._second_order(word, "total", lambda a, b: a + b, lambda s, a, b: s / (a + b))

    def _second_order(
        self, word: str, size: str, term: Callable[..., float], score: Callable[..., float]
    ) -> Rows:
        terms = defaultdict(list)
        for feature, a in self.features(word).items():
            for (_, other), b in self.into(feature, "OCCURS_WITH", self.model):
                terms[other].append(term(a["weight"], b["weight"]))
        own = self.size(word)[size]
        return self.best_first(
            (other, score(sum(shared), own, self.size(other)[size]), len(shared))
            for other, shared in terms.items()
            if other != word and sum(shared) > 0
        )

    def third_order(self, word: str, k: int) -> Rows:
        shared = defaultdict(list)
        for neighbour in self.near(word, k):
            for other in self.near_to(neighbour, k):
                shared[other].append(neighbour)
        shared.pop(word, None)
        return self.best_first((other, len(both) / k, both) for other, both in shared.items())

    def third_order_weighted(self, word: str) -> Rows:
        counts = {
            target: {target: 1000}
            | {other: (10 - edge["rank"]) ** 3 for other, edge in self.near(target, 9).items()}
            for target in self.targets()
        }
        columns: Counter[str] = Counter()
        for row in counts.values():
            columns.update(row)
        grand_total = columns.total()

        def weights(target: str) -> dict[str, float]:
            scale = grand_total / sum(counts[target].values())
            return {f: max(math.log(n * scale / columns[f]), 0) for f, n in counts[target].items()}

        own, rows = weights(word), []
        for other in {w for feature in own for w in [feature, *self.near_to(feature, 9)]} - {word}:
            theirs = weights(other)
            if overlap := sum(min(weight, theirs.get(f, 0)) for f, weight in own.items()):
                rows.append((other, 2 * overlap / (sum(own.values()) + sum(theirs.values()))))
        return self.best_first(rows)

    def shared_features(self, word: str, other: str) -> Rows:
        own, theirs = self.features(word), self.features(other)
        norms = self.size(word)["norm"] * self.size(other)["norm"]
        shared = [(f[1], own[f]["weight"], theirs[f]["weight"]) for f in own.keys() & theirs.keys()]
        rows = [(feature, a, b, a * b / norms) for feature, a, b in shared]
        return sorted(rows, key=lambda row: (-round(row[3], 10), row[0]))

    def mutual_neighbours(self, word: str, k: int) -> Rows:
        back = self.near_to(word, k)
        return [
            (other, edge["rank"], back[other]["rank"], edge["score"])
            for other, edge in self.near(word, k).items()
            if other in back
        ]

    def hubs(self, k: int) -> Rows:
        return self.best_first(
            (word, len(edges), fmean(edge["rank"] for edge in edges), self.frequency(word))
            for word in self.targets()
            if (edges := self.near_to(word, k).values())
        )

    def disagreements(self, other_model: str, k: int) -> Rows:
        rows = []
        for word in self.targets():
            these, those = list(self.near(word, k)), list(self.near(word, k, other_model))
            if these and those:
                shared = len(set(these) & set(those))
                rows.append((word, self.frequency(word), shared, these[0], those[0]))
        return sorted(rows, key=lambda row: (row[2], -row[1], row[0]))

    def broken_transitivity(self, word: str, k: int, far: int) -> Rows:
        rows = [
            (first, middle, last, edge["score"])
            for middle in ([word] if word else self.targets())
            for (first, _), (last, edge) in combinations(self.near(middle, k).items(), 2)
            if last not in self.near(first, far) and first not in self.near(last, far)
        ]
        return sorted(rows, key=lambda row: (-row[3], row[1], row[0], row[2]))


class TaxonomyPaths(Walker):
    def depth(self, word: str) -> Rows:
        rows = []
        for sense in self.synsets(word):
            level, depth = {sense}, 0
            while level:
                level, depth = {p for synset in level for p in self.parents(synset)}, depth + 1
            rows.append((sense[1], self.nodes[sense]["label"], depth))
        return sorted(rows, key=lambda row: (row[2], row[0]))

    def hypernym_paths(self, word: str) -> Rows:
        def paths(synset: Vertex) -> list[list[Any]]:
            above = [path for parent in self.parents(synset) for path in paths(parent)]
            return [[self.nodes[synset], *path] for path in above or [[]]]

        rows = [(s[1], len(path) - 1, path) for s in self.synsets(word) for path in paths(s)]
        return sorted(rows, key=lambda row: row[:2])

    def _shared(self, word: str, other: str) -> Iterator[tuple[Any, ...]]:
        theirs = self.ancestors(other)
        for synset, up in self.ancestors(word).items():
            if synset in theirs:
                node, down = self.nodes[synset], theirs[synset]
                score = 2 * node["depth"] / (up + down + 2 * node["depth"])
                yield synset[1], node["label"], node["depth"], up, down, score

    def lowest_shared_hypernym(self, word: str, other: str) -> Rows:
        return sorted(self._shared(word, other), key=lambda row: (-row[5], row[0]))[:1]

    def _measures(self, word: str, other: str) -> tuple[float, float, str]:
        wu_palmer, inverse_path, code = 0.0, 0.0, len(RELATIONS)
        for *_, up, down, score in self._shared(word, other):
            wu_palmer, inverse_path = max(wu_palmer, score), max(inverse_path, 1 / (1 + up + down))
            if up <= 1 and down <= 1:
                code = min(code, 2 * up + down)
        return wu_palmer, inverse_path, LABELS[code]

    def wu_palmer(self, word: str, other: str) -> Rows:
        return [self._measures(word, other)[:1]]

    def inverse_path(self, word: str, other: str) -> Rows:
        return [self._measures(word, other)[1:2]]

    def relation(self, word: str, other: str) -> Rows:
        return [self._measures(word, other)[2:]]

    def relate_pairs(self, pairs: list[dict[str, str]]) -> Rows:
        distinct = sorted({(pair["target"], pair["neighbour"]) for pair in pairs})
        return [(a, b, *self._measures(a, b)) for a, b in distinct if self._knows(a, b)]

    def _knows(self, *words: str) -> bool:
        return all(self.ancestors(word) for word in words)

    def scored_pairs(self, k: int) -> Rows:
        return [
            (word, edge["rank"], other, *self._measures(word, other))
            for word in sorted(self.targets())
            for other, edge in self.near(word, k).items()
            if self._knows(word, other)
        ]

    def model_quality(self, k: int) -> Rows:
        scored = self.scored_pairs(k)
        left_out = sum(len(self.near(word, k)) for word in self.targets()) - len(scored)
        columns = [
            [row[3] for row in scored],
            *([row[5] == r for row in scored] for r in RELATIONS),
        ]
        means = (fmean(column) if column else None for column in columns)
        return [(len(scored), left_out, *means)] if scored or left_out else []

    def semantic_class(self, word: str, depth: int) -> Rows:
        above = (synset for sense in self.synsets(word) for synset in self.climb([sense]))
        votes = Counter(synset for synset in above if self.nodes[synset]["depth"] == depth)
        rows = [(synset[1], self.nodes[synset]["label"], n) for synset, n in votes.items()]
        return sorted(rows, key=lambda row: (-row[2], row[1], row[0]))

    def lexicographer_class(self, word: str) -> Rows:
        votes = Counter(filter(None, (self.nodes[s].get("lexfile") for s in self.synsets(word))))
        return sorted(votes.items(), key=lambda row: (-row[1], row[0]))

    def extension(self, word: str, k: int) -> Rows:
        votes: dict[Vertex, dict[str, float]] = defaultdict(dict)
        for voter, edge in self.near(word, k).items():
            for sense in self.synsets(voter):
                for synset in sense, *self.parents(sense):
                    votes[synset][voter] = edge["score"]
        order = sorted(
            votes, key=lambda s: (-round(sum(votes[s].values()), 10), -self.nodes[s]["depth"], s)
        )
        return [(s[1], self.nodes[s]["label"], sum(votes[s].values()), [*votes[s]]) for s in order]


class InducedSenses(Walker):
    def _senses(self, word: str) -> list[tuple[int, Vertex]]:
        return sorted((self.nodes[s]["number"], s) for s, _ in self.out(("Word", word), "USED_IN"))

    def senses(self, word: str) -> Rows:
        rows = []
        for number, sense in self._senses(word):
            node = self.nodes[sense]
            steps = self.out(sense, "CLOSEST_TO")
            synset = self.nodes[steps[0][0]] if steps else {}
            closest = synset.get("id"), synset.get("label")
            rows.append((number, node["share"], node.get("label"), *closest))
        return rows

    def sense_contexts(self, word: str) -> Rows:
        rows = [
            (number, feature, edge["count"], edge["weight"])
            for number, sense in self._senses(word)
            for (_, feature), edge in self.out(sense, "TYPICAL_CONTEXT")
        ]
        return sorted(rows, key=lambda row: (row[0], -row[3], row[1]))

    def sense_neighbours(self, word: str, k: int) -> Rows:
        return sorted(
            (number, edge["rank"], other, edge["score"])
            for number, sense in self._senses(word)
            for (_, other), edge in self.out(sense, "NEAR")
            if edge["rank"] <= k
        )

    def clusters(self) -> Rows:
        members = defaultdict(list)
        for word in self.targets():
            for cluster, _ in self.out(("Word", word), "IN_CLUSTER", self.model):
                members[self.nodes[cluster]["number"]].append(self.frequency(word))
        return sorted((number, len(words), sum(words)) for number, words in members.items())

    def cluster_members(self, word: str) -> Rows:
        rows = [
            (self.nodes[cluster]["number"], member, self.frequency(member))
            for cluster, _ in self.out(("Word", word), "IN_CLUSTER", self.model)
            for (_, member), _ in self.into(cluster, "IN_CLUSTER", self.model)
        ]
        return sorted(rows, key=lambda row: (-row[2], row[1]))


class Traversals(Affinities, TaxonomyPaths, InducedSenses):
    """All of them."""
