"""The graph on a Neo4j server, reached through the official driver."""

from __future__ import annotations

import atexit
import json
import logging
import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import (
    AuthError,
    ConfigurationError,
    DriverError,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from wordkin.core.errors import WordkinError
from wordkin.cypher.guard import QueryError
from wordkin.graph.backend import Answer, Backend, Limits, element, interruptible, path_of
from wordkin.graph.parts import Summary

DEFAULT_URI = "bolt://127.0.0.1:7687"
CONNECT_SECONDS = 10
LEDGER = "WordkinPush"

# The driver logs what it also raises, and Python would print that for want of a handler.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class ServerError(WordkinError):
    """Neo4j cannot be reached, or does not hold what it should."""


@dataclass(frozen=True)
class Ledger:
    """What `push` has put on the server. It is kept there, in one node."""

    run: str = ""  # the push that last wrote
    is_finished: bool = True
    origin: dict[str, Any] = field(default_factory=dict)  # which store it came from
    parts: Summary = field(default_factory=dict)  # one that is not whole has an empty entry


@dataclass(frozen=True)
class Server:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None

    @staticmethod
    def from_environment() -> Server:
        uri = os.environ.get("NEO4J_URI") or DEFAULT_URI
        if "@" in uri:
            raise ServerError(
                "NEO4J_URI holds a user name or password."
                " Put those in NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        if "NEO4J_PASSWORD" not in os.environ:
            raise ServerError(
                "Set NEO4J_PASSWORD to use Neo4j, and if need be NEO4J_URI"
                f" (by default {DEFAULT_URI}) and NEO4J_USERNAME (by default neo4j)."
            )
        username = os.environ.get("NEO4J_USERNAME") or "neo4j"
        database = os.environ.get("NEO4J_DATABASE") or None
        return Server(uri, username, os.environ["NEO4J_PASSWORD"], database)

    @contextmanager
    def session(self, access: str = neo4j.READ_ACCESS, **options: Any) -> Iterator[neo4j.Session]:
        """A session whose failures are one line each."""
        place = self.uri.partition("?")[0]
        try:
            with _driver(self).session(
                database=self.database, default_access_mode=access, **options
            ) as session:
                yield session
        except AuthError:
            raise ServerError(
                f"Neo4j at {place} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        except (ServiceUnavailable, SessionExpired, OSError):
            raise ServerError(
                f"Neo4j does not answer at {place}. Start it, as with `docker compose up -d`,"
                " or check NEO4J_URI."
            ) from None
        except Neo4jError as error:
            raise ServerError(f"Neo4j says: {_first_line(error.message)}") from None
        except DriverError as error:
            raise ServerError(f"Neo4j at {place} failed: {_first_line(str(error))}") from None

    def ledger(self) -> Ledger:
        with self.session() as session:
            found = session.run(f"MATCH (n:{LEDGER}) RETURN n.ledger").value()
        return Ledger(**json.loads(found[0])) if found else Ledger()


@cache
def _driver(server: Server) -> neo4j.Driver:
    try:
        if not urlsplit(server.uri).hostname:
            raise ValueError
        driver = neo4j.GraphDatabase.driver(
            server.uri,
            auth=(server.username, server.password),
            connection_timeout=CONNECT_SECONDS,
            connection_acquisition_timeout=CONNECT_SECONDS,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    except (ConfigurationError, ValueError):
        raise ServerError(f"NEO4J_URI is not a Neo4j address such as {DEFAULT_URI}.") from None
    atexit.register(driver.close)
    return driver


def _first_line(message: str | None) -> str:
    return (message or "").partition("\n")[0]


class Neo4j(Backend):
    """Answers from what `push` has loaded, once that is known to be whole and up to date."""

    def advice(self, option: str) -> str:
        return f"Run `wordkin push` with {option}."

    @contextmanager
    def holding(self, parts: Sequence[str] | None) -> Iterator[Summary]:
        server = Server.from_environment()
        ledger = server.ledger()
        if not ledger.run:
            raise ServerError("Neo4j holds no Wordkin graph yet. Load it with `wordkin push`.")
        is_whole = ledger.is_finished if parts is None else {} not in map(ledger.parts.get, parts)
        if not is_whole:
            raise ServerError(
                "A push to Neo4j is running or was interrupted, so its graph is half loaded."
                " Wait for it, or run `wordkin push` again."
            )
        for part in parts or ():
            if part not in ledger.parts:
                raise ServerError(f"Neo4j does not hold {_named(part)}. Run `wordkin push`.")
            if ledger.parts[part]["source"] != self.contents.parts[part].source:
                raise ServerError(
                    f"Neo4j's copy of {_named(part)} differs from the one in use here."
                    " Run `wordkin push` with the same --store and --wordnet."
                )
        yield ledger.parts
        if server.ledger().run != ledger.run:
            raise ServerError("A push changed Neo4j's graph during the query. Ask again.")

    def execute(self, statement: str, parameters: dict[str, Any], limits: Limits) -> Answer:
        server, tag = Server.from_environment(), uuid.uuid4().hex
        # The server keeps a limit too, in case this process is killed.
        timeout = limits.seconds and limits.seconds + 1
        query = neo4j.Query(statement, {"wordkin": tag}, timeout)

        def work() -> Answer:
            with server.session(fetch_size=limits.rows or -1) as session:
                try:
                    result = session.run(query, parameters)
                    records = result.fetch(limits.rows) if limits.rows else list(result)
                except AuthError:
                    raise
                except Neo4jError as error:
                    raise QueryError(f"The query failed. {error.message}") from None
                except (TypeError, ValueError, OverflowError) as error:
                    raise QueryError(f"A parameter cannot be sent: {error}") from None
                return list(result.keys()), [[_plain(v) for v in record] for record in records]

        def stop() -> None:
            with suppress(ServerError), server.session() as session:
                session.run(
                    "SHOW TRANSACTIONS YIELD transactionId AS id, metaData"
                    " WHERE metaData.wordkin = $tag"
                    " TERMINATE TRANSACTIONS id YIELD message RETURN message",
                    tag=tag,
                ).consume()

        return interruptible(work, stop, limits)


def _named(part: str) -> str:
    return part if " " in part else f"the {part}"


def _plain(value: Any) -> Any:
    """Values as every back end gives them."""
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, neo4j.graph.Node):
        return element(":".join(sorted(value.labels)), _plain(dict(value)))
    if isinstance(value, neo4j.graph.Relationship):
        return element(value.type, _plain(dict(value)))
    if isinstance(value, neo4j.graph.Path):
        return path_of(_plain(list(value.nodes)), _plain(list(value.relationships)))
    return value.to_native() if hasattr(value, "to_native") else value
