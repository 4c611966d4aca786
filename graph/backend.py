"""What the three back ends have in common."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any

from wordkin.core.progress import QUIET, Progress
from wordkin.cypher.guard import QueryError
from wordkin.cypher.library import MAX_HOPS, Query
from wordkin.graph.parts import Contents, Summary
from wordkin.graph.schema import MARK

GRACE = 2.0  # seconds for an engine to notice that it should stop

Answer = tuple[list[str], Sequence[Sequence[Any]]]  # column names, and rows


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    rows: int | None = None

    def timeout(self) -> QueryError:
        return QueryError(
            f"The query was stopped after {self.seconds:g} s. Narrow it, or raise --timeout."
        )


class Backend:
    """Answers questions about some contents."""

    max_depth: int | None = MAX_HOPS

    def __init__(self, contents: Contents, progress: Progress = QUIET) -> None:
        self.contents, self.progress = contents, progress

    def advice(self, option: str) -> str:
        """How to make the graph hold more."""
        return f"Add {option}."

    @contextmanager
    def holding(self, parts: Sequence[str] | None) -> Iterator[Summary]:
        """Span a question about these parts, or about anything, and say what the graph holds."""
        yield self.contents.summary

    def answer(self, query: Query, parameters: dict[str, Any], limits: Limits) -> Answer:
        return self.execute(query.statement, parameters, limits)

    def execute(self, statement: str, parameters: dict[str, Any], limits: Limits) -> Answer:
        """Run Cypher that the guard has passed."""
        raise NotImplementedError


def interruptible(work: Callable[[], Answer], stop: Callable[[], None], limits: Limits) -> Answer:
    """Do native work on a thread, so that this one can see Ctrl-C and the clock, and stop it."""
    outcome: Future[Answer] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=run, daemon=True).start()
        if not wait([outcome], limits.seconds).done:
            raise limits.timeout()
        return outcome.result()
    finally:
        deadline = time.monotonic() + GRACE
        while not outcome.done() and time.monotonic() < deadline:
            with suppress(RuntimeError):  # it has just ended
                stop()  # again and again, because a query that is being planned misses it
            wait([outcome], 0.05)


def element(kind: str, properties: Mapping[str, Any]) -> dict[str, Any]:
    """A node or an edge in a result: its label or type as `kind`, and its properties."""
    known = {key: value for key, value in properties.items() if value is not None and key != MARK}
    return {"kind": kind, **dict(sorted(known.items()))}


def path_of(nodes: Sequence[Any], edges: Sequence[Any]) -> list[Any]:
    """A path in a result: nodes and edges in turn."""
    steps = zip_longest(nodes, edges) if len(nodes) > len(edges) else zip_longest(edges, nodes)
    return [step for step in chain.from_iterable(steps) if step is not None]
