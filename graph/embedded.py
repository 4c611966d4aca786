"""The graph in Ladybug, an embedded Cypher engine. Its file is a cache, made from the store.

The version is pinned. In 0.21 and 0.22, a filter between two hops lets wrong rows through.
"""

from __future__ import annotations

import errno
import shutil
import tempfile
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

import ladybug
import pyarrow.parquet as pq
from filelock import FileLock

from wordkin.core.errors import StoreError
from wordkin.core.progress import QUIET, Progress
from wordkin.core.threads import thread_count
from wordkin.cypher.guard import QueryError
from wordkin.graph import schema
from wordkin.graph.backend import Answer, Backend, Limits, element, interruptible, path_of
from wordkin.graph.parts import Contents, digest
from wordkin.graph.schema import Edge, Node

CACHE = "cache"
MAX_FILE_SIZE = 1 << 38  # each open database reserves this much address space; by default 8 TB
QUERY_MEMORY = 4 << 30
MAX_FILES = 24
TYPES = {
    schema.TEXT: "STRING",
    schema.INTEGER: "INT64",
    schema.REAL: "DOUBLE",
    schema.FLAG: "BOOLEAN",
}


class Embedded(Backend):
    """Safe to use from several threads: each query has a connection of its own."""

    def __init__(self, contents: Contents, progress: Progress = QUIET) -> None:
        super().__init__(contents, progress)
        folder = contents.store.folder
        if folder.is_dir() and contents.store.manifest["tables"]:
            path = folder / CACHE / _file_name(contents)
            try:
                self._database = _open_or_build(path, contents, progress)
                return
            except OSError as error:  # a store that we may only read
                if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                    raise
        self._scratch = tempfile.TemporaryDirectory(prefix="wordkin-", ignore_cleanup_errors=True)
        self._database = _open_or_build(Path(self._scratch.name, "graph.lbug"), contents, progress)

    def execute(self, statement: str, parameters: dict[str, Any], limits: Limits) -> Answer:
        connection = ladybug.Connection(self._database)

        def work() -> Answer:
            with connection:
                # With its plan cache on, Ladybug can repeat rows from earlier parameters.
                connection.execute("CALL enable_cached_prepared_statement='NONE'")
                result = connection.execute(statement, parameters)
                assert isinstance(result, ladybug.QueryResult)
                rows = result.get_n(limits.rows) if limits.rows else result.get_all()
                return result.get_column_names(), [[_plain(v) for v in row] for row in rows]

        try:
            return interruptible(work, connection.interrupt, limits)
        except RuntimeError as error:
            raise QueryError(f"The query failed. {str(error).strip()}") from None


def _plain(value: Any) -> Any:
    """Values as every back end gives them."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal):  # a sum of integers
        return int(value) if value == int(value) else float(value)
    if not isinstance(value, dict):
        return value
    if "_NODES" in value:
        return path_of(_plain(value["_NODES"]), _plain(value["_RELS"]))
    if "_LABEL" in value:
        return element(value["_LABEL"], {k: v for k, v in value.items() if k[0] != "_"})
    return {key: _plain(item) for key, item in value.items()}


def _file_name(contents: Contents) -> str:
    """The store's state, and then which graph of that state this is."""
    state = contents.store.fingerprint("models/", "senses/", "taxonomy/")
    definitions = [_definition(kind) for kind in schema.KINDS]
    variant = digest(contents.summary, definitions, ladybug.__version__)
    return f"graph-{state}-{variant}.lbug"


def _open_or_build(path: Path, contents: Contents, progress: Progress) -> ladybug.Database:
    with suppress(RuntimeError):  # absent or damaged
        return _open(path)
    path.parent.mkdir(exist_ok=True)
    with progress.task("Loading the graph"), FileLock(path.parent / "graph.lock"):
        with suppress(RuntimeError):  # another process may have built it while we waited
            return _open(path)
        _tidy(path)
        # Writing in place would break readers, so the file gets its name when it is whole.
        with tempfile.TemporaryDirectory(prefix="graph-", dir=path.parent) as scratch:
            _build(Path(scratch, path.name), contents)
            Path(scratch, path.name).replace(path)
        return _open(path)


def _open(path: Path) -> ladybug.Database:
    return ladybug.Database(
        path,
        read_only=True,
        max_db_size=MAX_FILE_SIZE,
        buffer_pool_size=QUERY_MEMORY,
        max_num_threads=thread_count(),
    )


def _tidy(path: Path) -> None:
    """Delete what killed builds left, and graphs of earlier states. Open readers keep theirs."""
    state = path.name.rpartition("-")[0]
    newest_first = sorted(path.parent.glob("graph-*"), key=lambda file: -file.stat().st_mtime)
    for age, file in enumerate(newest_first):
        if file.is_dir():
            shutil.rmtree(file, ignore_errors=True)
        elif age >= MAX_FILES or not file.name.startswith(state):
            with suppress(PermissionError):  # Windows, while a reader has it
                file.unlink()


def _build(path: Path, contents: Contents) -> None:
    rows = path.with_name("rows.parquet")
    try:
        database = ladybug.Database(path, max_db_size=MAX_FILE_SIZE, max_num_threads=thread_count())
        with database, ladybug.Connection(database) as connection:
            for kind, table in contents.tables():
                connection.execute(_definition(kind))
                if len(table):
                    # By way of a file: of an Arrow table, Ladybug may load only the first chunk.
                    pq.write_table(table, rows, compression="none", row_group_size=1 << 17)
                    connection.execute(f"COPY {kind.name} FROM {_literal(rows)}")
    except RuntimeError as error:
        raise StoreError(f"The graph could not be built in {path.parent.parent}: {error}") from None


def _definition(kind: Node | Edge) -> str:
    properties = kind.columns if isinstance(kind, Node) else kind.properties
    columns = "".join(f", `{name}` {TYPES[type]}" for name, type in properties.items())
    if isinstance(kind, Node):
        return f"CREATE NODE TABLE {kind.name}({columns[2:]}, PRIMARY KEY({kind.key}))"
    ends = f"FROM {kind.source.name} TO {kind.target.name}"
    return f"CREATE REL TABLE {kind.name}({ends}{columns})"


def _literal(path: Path) -> str:
    return "'" + path.as_posix().replace("\\", "\\\\").replace("'", "\\'") + "'"
