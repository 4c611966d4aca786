"""Put a question to a back end: find its words, check that the graph can answer, type the result.

The local back ends load only what a question needs, so the first answer comes quickly.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import pandas as pd
import pyarrow.compute as pc

from wordkin.core.errors import NotFoundError, choose, did_you_mean
from wordkin.core.progress import Progress
from wordkin.core.words import normalise, wordnet_key
from wordkin.cypher.guard import QueryError, parameters_in, read_only
from wordkin.cypher.library import Query
from wordkin.cypher.needs import Needs, needs_of
from wordkin.graph.backend import Answer, Backend, Limits
from wordkin.graph.models import Model
from wordkin.graph.parts import (
    MAX_FILL,
    MODEL_PREFIX,
    SENSES,
    TAXONOMY,
    Contents,
    Scope,
    Summary,
    deepest_rank,
    is_traversable,
)
from wordkin.graph.senses import has_current_senses
from wordkin.graph.store import Store
from wordkin.graph.taxonomy import Taxonomy

# Modules and classes, imported on use.
BACKENDS = {
    "embedded": ("embedded", "Embedded"),
    "networkx": ("memory", "Networkx"),
    "neo4j": ("server", "Neo4j"),
}
WORD_PARAMETERS = ("word", "other")
COLUMNS: dict[str, Callable[[list[Any]], Any]] = {
    "text": lambda values: pd.array(values, dtype="str"),
    "integer": lambda values: pd.Series(values, dtype="int64").array,
    "real": lambda values: pd.Series(values, dtype="float64").array,
    "set": lambda values: pd.Series(map(sorted, values), dtype=object).array,
    "path": lambda values: pd.Series(values, dtype=object).array,
}


@dataclass(frozen=True)
class Asker:
    store: Store
    taxonomy: Callable[[], Taxonomy | None]  # not read unless it is needed
    backend: str
    ranks: int
    dense: bool
    limits: Limits
    progress: Progress

    def named(self, query: Query, given: Mapping[str, Any]) -> pd.DataFrame:
        parameters = query.bind(given)
        needs = needs_of(query.statement, parameters)
        taxonomy = self.taxonomy() if needs.taxonomy or needs.senses else None
        self._check_store(needs, taxonomy)
        for name in WORD_PARAMETERS:
            if name in parameters and (parameters[name] or name in query.required):
                parameters[name] = self._find(parameters[name], needs, taxonomy)
        if "pairs" in parameters:
            pairs = parameters["pairs"]
            parameters["pairs"] = [{k: wordnet_key(w) for k, w in pair.items()} for pair in pairs]

        ranks = max(self.ranks, needs.ranks)
        dense = self.dense and needs.occurrences
        engine = self.open(
            taxonomy, Scope(needs.models, ranks, dense, needs.occurrences, needs.senses)
        )
        parts = [MODEL_PREFIX + model for model in needs.models]
        parts += [TAXONOMY] * needs.taxonomy + [SENSES] * needs.senses
        with engine.holding(parts) as held:
            self._check_graph(engine, needs, held)
            _, rows = engine.answer(query, parameters, self.limits)
        return _typed(query, rows)

    def cypher(self, text: str, given: Mapping[str, Any]) -> pd.DataFrame:
        statement = read_only(text)
        names = parameters_in(statement)
        if missing := [name for name in names if name not in given]:
            raise QueryError(
                f"The query needs a value for ${missing[0]}, as in `--param {missing[0]}=VALUE`."
            )
        parameters = {name: given[name] for name in names}
        needs = needs_of(statement, parameters)
        scope = Scope(None, self.ranks, self.dense, needs.occurrences or needs.any_edge)
        engine = self.open(self.taxonomy(), scope)
        with engine.holding(None) as held:
            self._check_graph(engine, needs, held)
            return _inferred(engine.execute(statement, parameters, self.limits))

    def open(self, taxonomy: Taxonomy | None, scope: Scope) -> Backend:
        module, name = choose(BACKENDS, self.backend, "back end")

        def load() -> Backend:
            kind = getattr(import_module(f"wordkin.graph.{module}"), name)
            return kind(Contents(self.store, taxonomy, scope), self.progress)

        key = (self.backend, taxonomy, scope)
        with self.store.cached(("opening", key), threading.Lock):
            return self.store.cached(key, load)

    def _find(self, word: str, needs: Needs, taxonomy: Taxonomy | None) -> str:
        """The lemma of the node that the user means."""
        if needs.models:
            return Model.of(self.store, needs.models[0]).find(word)
        if needs.senses:
            known = self.store.cached("words with senses", self._words_with_senses)
            spelling, lack = normalise(word.strip()), "has no induced senses"
        else:
            assert taxonomy
            spelling, lack = wordnet_key(word.strip()), f"is not in {taxonomy.name}"
            known = {spelling} if taxonomy.knows([spelling])[0] else set(taxonomy.lemmas)
        if spelling not in known:
            raise NotFoundError(f"{word!r} {lack}.{did_you_mean(spelling, known)}")
        return spelling

    def _deepest_rank(self, name: str) -> int:
        return self.store.cached(("ranks", name), lambda: deepest_rank(Model.of(self.store, name)))

    def _words_with_senses(self) -> set[str]:
        return set(pc.unique(self.store.table("senses/senses", ["word"])[0]).to_pylist())

    def _check_store(self, needs: Needs, taxonomy: Taxonomy | None) -> None:
        if needs.taxonomy and taxonomy is None:
            raise NotFoundError(
                "This needs a wordnet, and none is in use. Name one with --wordnet."
            )
        if needs.senses and not has_current_senses(self.store):
            raise NotFoundError("The store has no current senses. Run `wordkin senses --save`.")
        for name in needs.models:
            model = Model.of(self.store, name or " ")
            if needs.clusters and not self.store.has(model.table_name("clusters")):
                raise NotFoundError(f"Model {name} has no clusters. Model adj+senses has.")
            if needs.occurrences and not is_traversable(model):
                raise NotFoundError(
                    f"The scores of model {name} do not come from feature edges, so it has no"
                    " first or second order. Use the third order, or a model such as dep."
                )

    def _check_graph(self, engine: Backend, needs: Needs, held: Summary) -> None:
        """Refuse a question to which the graph would give only a part of the answer."""
        taxonomy, stored = engine.contents.taxonomy, self.store.manifest["models"]
        if needs.hypernyms and taxonomy and engine.max_depth:
            depth = self.store.cached(("depth", taxonomy), taxonomy.depth.max)
            if depth > engine.max_depth:
                raise QueryError(
                    f"{taxonomy.name} is {depth} synsets deep, and Cypher paths reach only"
                    f" {engine.max_depth}. Use --backend networkx."
                )
        names = [name for name in needs.models or stored if name in stored]
        extents = {name: held.get(MODEL_PREFIX + name) for name in names}
        for name, extent in extents.items():
            if not extent and needs.models:
                raise QueryError(f"The graph lacks model {name}. {engine.advice('--models')}")
            if extent and extent["ranks"] < min(needs.ranks, self._deepest_rank(name)):
                raise QueryError(
                    f"The graph holds the top {extent['ranks']} neighbours of model {name}, and"
                    f" the query asks for more. {engine.advice(f'--ranks {needs.ranks}')}"
                )
        has_features = any(extent and extent["occurrences"] for extent in extents.values())
        if needs.occurrences and needs.models and names and not has_features:
            self._check_store(needs, taxonomy)
            raise QueryError(
                f"Model {names[0]} is over {MAX_FILL:.0%} filled, so the graph leaves out its"
                f" {stored[names[0]]['cells']:,} feature edges. {engine.advice('--dense')}"
            )


def _typed(query: Query, rows: Any) -> pd.DataFrame:
    """A named query's rows, with the same types from every back end, even if there are none."""
    if "path" in query.columns.values():
        rows = sorted([*row[:-1], [synset["label"] for synset in row[-1]]] for row in rows)
    columns = {
        name: COLUMNS[kind]([row[position] for row in rows])
        for position, (name, kind) in enumerate(query.columns.items())
    }
    return pd.DataFrame(columns, copy=False)


def _inferred(answer: Answer) -> pd.DataFrame:
    names, rows = answer
    frame = pd.DataFrame(list(rows), columns=names, dtype=object)
    for position in range(len(names)):
        column = frame.iloc[:, position]
        has_gaps = column.hasnans and pd.api.types.infer_dtype(column) == "integer"
        frame.isetitem(position, column.astype("Int64") if has_gaps else column.infer_objects())
    return frame
