"""Bring a Neo4j server's copy of the graph up to date with a store.

The graph goes over in parts. A ledger on the server lists the whole ones, so that a push skips
what is there, and redoes what an interrupted one left. Only nodes that carry our mark, and edges
of our types between two of those, are ever changed.
"""

from __future__ import annotations

import json
import socket
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from functools import cache
from typing import Any

import neo4j
import pyarrow as pa
import pyarrow.compute as pc

from wordkin.core.progress import QUIET, Advance, Progress
from wordkin.graph import schema
from wordkin.graph.parts import (
    MODEL_PREFIX,
    SENSES,
    TAXONOMY,
    WORDS,
    Contents,
    Scope,
    Summary,
    digest,
)
from wordkin.graph.schema import MARK, Edge, Node
from wordkin.graph.server import LEDGER, Ledger, Server, ServerError

BATCH = 10_000
LOADING = "loading"  # a model's mark until it is whole, which hides it from the named queries
OURS = f"{MARK} IN [true, '{LOADING}']"
_EACH = "UNWIND range(0, $size - 1) AS i"
_FIND = "MATCH (n) WHERE elementId(n) = id"

Report = list[dict[str, Any]]


def push(
    contents: Contents, server: Server, overwrite: bool = False, progress: Progress = QUIET
) -> Report:
    """Load what the server lacks, and say for each part what happened.

    Models that were pushed before and are outside the scope stay, unless the store has changed or
    dropped them, or `overwrite` is set.
    """
    ledger, wanted = server.ledger(), contents.summary
    current = Contents(contents.store, contents.taxonomy, Scope()).summary
    is_current = {
        name: held.get("source") == current.get(name, {}).get("source", "")
        for name, held in ledger.parts.items()
    }
    origin = _origin(contents)
    is_copy = ledger.is_finished and all(is_current.values())
    if not (overwrite or is_copy or _is_same_store(ledger.origin, origin)):
        raise ServerError(
            "Neo4j holds the graph of another store, and two stores are never mixed."
            " Pass --replace to delete that graph and load this one."
        )
    outdated = [
        name
        for name, held in ledger.parts.items()
        if (held != wanted[name] if name in wanted else overwrite or not is_current[name])
    ]
    missing = [name for name in wanted if name in outdated or name not in ledger.parts]
    report = {name: _line(name, "unchanged") for name in [*wanted, *ledger.parts]}
    if outdated or missing or not ledger.is_finished or ledger.origin != origin:
        _create_constraints(server)
        loader = _Loader(server, ledger, origin, [*outdated, *missing])
        for name in outdated:
            with progress.task(f"Removing the old {name}"):
                loader.remove(name)
            report[name] = _line(name, "removed")
        for name in missing:
            tables = list(contents.parts[name].tables())
            nodes = sum(len(table) for kind, table in tables if isinstance(kind, Node))
            edges = sum(len(table) for kind, table in tables if isinstance(kind, Edge))
            with progress.task(f"Pushing {name}", nodes + edges) as advance:
                loader.load(name, tables, wanted[name], advance)
            report[name] = _line(name, "loaded", nodes, edges)
        if outdated or not ledger.is_finished:
            loader.prune(contents, progress)
        loader.record(is_finished=True)
    return list(report.values())


def _line(part: str, action: str, nodes: int = 0, edges: int = 0) -> dict[str, Any]:
    return {"part": part, "action": action, "nodes": nodes, "edges": edges}


def _origin(contents: Contents) -> dict[str, Any]:
    store = contents.store
    return {
        "place": digest(socket.gethostname(), str(store.folder.resolve())),
        "inputs": sorted(digest(entry.get("sha256", entry)) for entry in store.manifest["inputs"]),
    }


def _is_same_store(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """It is in the same place, and was not made anew from other files."""
    was_remade = old["inputs"] and not set(old["inputs"]) & set(new["inputs"])
    return old["place"] == new["place"] and not was_remade


def _create_constraints(server: Server) -> None:
    """Keys are unique among marked nodes only, so other people's nodes are not bound by them."""
    statements = [
        f"CREATE CONSTRAINT wordkin_push IF NOT EXISTS FOR (n:{LEDGER}) REQUIRE n.id IS UNIQUE"
    ]
    for node in schema.NODES:
        name, pattern = f"wordkin_{node.name.lower()}", f"IF NOT EXISTS FOR (n:{node.name})"
        statements += [
            f"CREATE CONSTRAINT {name} {pattern} REQUIRE (n.{node.key}, n.{MARK}) IS UNIQUE",
            f"CREATE INDEX {name}_{node.key} {pattern} ON (n.{node.key})",
        ]
    with server.session(neo4j.WRITE_ACCESS) as session:
        for statement in [*statements, "CALL db.awaitIndexes()"]:
            session.run(statement).consume()


class _Loader:
    """One push's writes. If a later push starts, this one's next write fails."""

    def __init__(self, server: Server, old: Ledger, origin: dict[str, Any], busy: list[str]):
        self.server = server
        parts: Summary = old.parts | {name: {} for name in busy}
        self.ledger = Ledger(uuid.uuid4().hex, False, origin, parts)
        with server.session(neo4j.WRITE_ACCESS) as session:
            claimed = session.run(
                f"MERGE (n:{LEDGER} {{id: 1}}) SET n.lock = true REMOVE n.lock"
                " WITH n WHERE coalesce(n.ledger, $old) = $old"
                " SET n.run = $run, n.ledger = $new RETURN 1",
                old=json.dumps(asdict(old)),
                new=json.dumps(asdict(self.ledger)),
                run=self.ledger.run,
            ).value()
        if not claimed:
            raise ServerError("Another push is writing to Neo4j. Wait for it, and push again.")
        self.ids = cache(self._ids_on_server)  # a model's edges need only some kinds of node

    def load(
        self, name: str, tables: list[schema.Rows], summary: dict[str, Any], advance: Advance
    ) -> None:
        for kind, table in tables:
            if isinstance(kind, Node):
                self._put_nodes(kind, table, advance)
            else:
                self._put_edges(kind, table, advance)
        self._mark_model(name, True)
        self.record(parts=self.ledger.parts | {name: summary})

    def remove(self, name: str) -> None:
        """Delete a part's edges. Its nodes may be shared, and wait for `prune`."""
        self._mark_model(name, LOADING)
        model = name.removeprefix(MODEL_PREFIX)
        of_part = {WORDS: (), TAXONOMY: schema.TAXONOMY_EDGES, SENSES: schema.SENSE_EDGES}
        for edge in of_part.get(name, schema.MODEL_EDGES):
            owner = "b.name" if edge is schema.IN_MODEL else "r.model"
            statement = (
                "UNWIND $ids AS id MATCH (a) WHERE elementId(a) = id"
                # The subquery keeps the planner from scanning all edges for each batch.
                f" CALL {{ WITH a MATCH (a)-[r:{edge.name}]->(b) RETURN r, b }} WITH r, b"
                f" WHERE {'true' if name in of_part else f'{owner} = $model'} AND b.{OURS}"
                f" WITH r LIMIT {BATCH} DELETE r RETURN count(*)"
            )
            for ids in _batches(list(self.ids(edge.source).values()), BATCH // 10):
                while self._write(statement, ids=ids, model=model) == [BATCH]:
                    pass

    def prune(self, contents: Contents, progress: Progress) -> None:
        """Delete our nodes that the store no longer has, unless an edge still holds them."""
        surplus = {node: dict(self.ids(node)) for node in schema.NODES}
        for part in contents.parts.values():
            for kind, table in part.tables():
                for key in table[0].to_pylist() if isinstance(kind, Node) else ():
                    surplus[kind].pop(key, None)  # type: ignore[index]
        statement = (
            f"UNWIND $ids AS id {_FIND} AND n.{OURS}"
            " AND NOT EXISTS { (n)--() } DELETE n RETURN count(*)"
        )
        for ids in _batches([id for left in surplus.values() for id in left.values()], BATCH):
            self._write(statement, ids=ids)
        self.record(parts={name: held for name, held in self.ledger.parts.items() if held})

    def record(self, **changes: Any) -> None:
        self.ledger = replace(self.ledger, **changes)
        statement = f"MATCH (n:{LEDGER}) SET n.ledger = $ledger"
        self._write(statement, ledger=json.dumps(asdict(self.ledger)))

    def _mark_model(self, part: str, mark: object) -> None:
        if part.startswith(MODEL_PREFIX):
            statement = f"MATCH (m:Model {{name: $name}}) WHERE m.{OURS} SET m.{MARK} = $mark"
            self._write(statement, name=part.removeprefix(MODEL_PREFIX), mark=mark)

    def _ids_on_server(self, node: Node) -> dict[str, str]:
        # Two lists, because the driver is slow with a record for each node.
        statement = (
            f"MATCH (n:{node.name}) WHERE n.{OURS}"
            f" RETURN collect(n.{node.key}), collect(elementId(n))"
        )
        with self.server.session() as session:
            return dict(zip(*session.run(statement).values()[0], strict=True))

    def _put_nodes(self, node: Node, table: pa.Table, advance: Advance) -> None:
        ids = self.ids(node)
        mark = repr(LOADING) if node is schema.MODEL else "true"
        values = f"n += {_map(node.properties)}, n.{MARK} = {mark}"
        is_there = pc.is_in(table[0], pa.array(list(ids), pa.string()))
        old, new = table.filter(is_there), table.filter(pc.invert(is_there))

        def create(batch: pa.Table) -> None:
            statement = f"{_EACH} CREATE (n:{node.name}) SET {values} RETURN collect(elementId(n))"
            (made,) = self._write(statement, size=len(batch), **batch.drop(MARK).to_pydict())
            ids.update(zip(batch[0].to_pylist(), made, strict=True))

        def update(batch: pa.Table) -> None:
            statement = f"{_EACH} MATCH (n) WHERE elementId(n) = $ids[i] SET {values}"
            found = [ids[key] for key in batch[0].to_pylist()]
            self._write(statement, size=len(batch), ids=found, **batch.drop(MARK).to_pydict())

        _send(create, new, advance)
        if node is schema.FEATURE:  # its name says all
            advance(len(old))
        else:
            _send(update, old, advance)

    def _put_edges(self, edge: Edge, table: pa.Table, advance: Advance) -> None:
        # A batch names each of its nodes once, and its edges refer to them by position.
        statement = (
            f"CALL {{ UNWIND $sources AS id {_FIND} RETURN collect(n) AS a }}"
            f" CALL {{ UNWIND $targets AS id {_FIND} RETURN collect(n) AS b }}"
            " WITH a, b WHERE size(a) = size($sources) AND size(b) = size($targets)"
            f" {_EACH} WITH a[$source[i]] AS source, b[$target[i]] AS target, i"
            f" CREATE (source)-[:{edge.name} {_map(edge.properties)}]->(target) RETURN count(*)"
        )

        def create(batch: pa.Table) -> None:
            columns = batch.select(list(edge.properties)).to_pydict()
            if "model" in columns:
                columns["model"] = columns["model"][0]
            for end, node in ("source", edge.source), ("target", edge.target):
                keys = batch[end].combine_chunks().dictionary_encode()
                columns[end] = keys.indices.to_pylist()
                ids = self.ids(node)
                columns[f"{end}s"] = [ids[key] for key in keys.dictionary.to_pylist()]
            text = statement.replace("$model[i]", "$model")
            if self._write(text, size=len(batch), **columns) != [len(batch)]:
                raise ServerError("Nodes were deleted from Neo4j during the push. Push again.")

        _send(create, table, advance)

    def _write(self, statement: str, /, **parameters: Any) -> list[Any]:
        """One transaction. It first locks the ledger, and sees that this push still has it."""
        with (
            self.server.session(neo4j.WRITE_ACCESS) as session,
            session.begin_transaction() as transaction,
        ):
            check = f"MATCH (n:{LEDGER}) SET n.lock = true REMOVE n.lock RETURN n.run"
            if transaction.run(check).value() != [self.ledger.run]:
                raise ServerError("A later push to Neo4j has taken over from this one.")
            return transaction.run(statement, parameters).value()


def _map(properties: Iterable[str]) -> str:
    return "{" + ", ".join(f"{name}: ${name}[i]" for name in properties) + "}"


def _batches(items: Any, size: int) -> Iterator[Any]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _send(write: Callable[[pa.Table], None], table: pa.Table, advance: Advance) -> None:
    for batch in _batches(table, BATCH):
        write(batch)
        advance(len(batch))
