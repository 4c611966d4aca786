"""The store: a folder of Parquet tables, and a JSON manifest that lists them.

A table's file never changes once it is written. A writer adds new files and then replaces the
manifest in one rename, so a store is always in its old state or its new one. A reader maps all
files when it opens the store, and so keeps its view whatever a writer does next.
"""

from __future__ import annotations

import errno
import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from wordkin.core.errors import StoreError
from wordkin.graph.manifest import (
    MANIFEST,
    TABLE_FILE,
    damaged,
    empty_manifest,
    foreign,
    read_manifest,
)

LOCK = "wordkin.lock"
TABLES = "tables"
SCRATCH = "scratch"
ROW_GROUP = 1 << 16
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

T = TypeVar("T")


class Store:
    """One state of a store, read-only."""

    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self.folder = folder
        self.manifest = manifest
        self._files: dict[str, pa.Buffer] = {}
        for name, file in manifest["tables"].items():
            with suppress(FileNotFoundError):  # an error only for those who read it
                self._files[name] = _map(folder / file)
        self._verified: set[str] = set()
        self._cache: dict[object, Any] = {}

    @staticmethod
    def open(folder: Path) -> Store:
        while True:
            store = Store(folder, read_manifest(folder))
            tables = store.manifest["tables"]
            missing = [file for name, file in tables.items() if name not in store._files]
            if not missing:
                return store
            # A writer may have finished between our reading the manifest and its tables.
            if read_manifest(folder) == store.manifest and not (folder / missing[0]).exists():
                raise damaged(folder, f"{missing[0]} is missing")

    def latest(self) -> Store:
        """This state, or the current one if a writer has finished since."""
        return self if read_manifest(self.folder) == self.manifest else Store.open(self.folder)

    def fingerprint(self, *prefixes: str) -> str:
        """A digest of the content of the tables under these prefixes, or else of the store."""
        tables = self.manifest["tables"]
        state = {name: tables[name] for name in tables if name.startswith(prefixes)}
        text = json.dumps(state if prefixes else self.manifest, sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def cached(self, key: object, compute: Callable[[], T]) -> T:
        """Compute something once for this state of the store."""
        if key not in self._cache:
            self._cache[key] = compute()
        return self._cache[key]

    def has(self, name: str) -> bool:
        return name in self.manifest["tables"]

    def table(self, name: str, columns: list[str] | None = None) -> pa.Table:
        with self._reading(name) as file:
            return file.read(columns)

    def rows(self, name: str, start: int, stop: int, columns: list[str] | None = None) -> pa.Table:
        """Rows `start` up to `stop` of a table, read without touching the rest."""
        with self._reading(name) as file:
            bounds = self.cached(("row groups", name), lambda: _row_group_bounds(file))
            groups = [
                g for g in range(len(bounds) - 1) if start < bounds[g + 1] and bounds[g] < stop
            ]
            skipped = bounds[groups[0]] if groups else start
            return file.read_row_groups(groups, columns).slice(start - skipped, stop - start)

    @contextmanager
    def _reading(self, name: str) -> Iterator[pq.ParquetFile]:
        if name not in self._files:
            raise damaged(self.folder, f"table {name} is missing")
        source, file = self._files[name], self.manifest["tables"][name]
        if name not in self._verified and not file.endswith(f"-{_digest(source)}.parquet"):
            raise damaged(self.folder, f"table {name} ({file}) does not match its checksum")
        self._verified.add(name)
        try:
            metadata = self.cached(("metadata", name), lambda: pq.read_metadata(source))
            yield pq.ParquetFile(source, metadata=metadata)
        except (pa.ArrowException, OSError, KeyError, UnicodeDecodeError) as error:
            raise damaged(self.folder, f"table {name} cannot be read ({error})") from None


class Draft(Store):
    """A store being changed. It reads its own writes, which nobody else sees until it commits."""

    @property
    def scratch(self) -> Path:
        """A folder for temporary files, emptied when the write ends."""
        return self.folder / SCRATCH

    def put(self, name: str, table: pa.Table | Iterable[pa.Table]) -> None:
        """Write a table, whole or as a stream of one or more parts."""
        parts = iter([table] if isinstance(table, pa.Table) else table)
        first = next(parts)
        slug = re.sub(r"[^a-z0-9]+", "-", name.lower())[:80]
        partial = self.scratch / f"{hashlib.sha256(name.encode()).hexdigest()}.parquet"
        with _writer(partial, first.schema) as writer:
            for part in chain([first], parts):
                writer.write_table(part, row_group_size=ROW_GROUP)
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        digest = _digest(_map(partial))
        file = f"{TABLES}/{slug}-{digest}.parquet"
        # A sound twin stays, because Windows cannot replace a file that is being read.
        if not (self.folder / file).exists() or _digest(_map(self.folder / file)) != digest:
            partial.replace(self.folder / file)
        self._verified.add(name)
        self.manifest["tables"][name] = file
        self._files[name] = _map(self.folder / file)
        self._cache.clear()

    def remove(self, prefix: str) -> None:
        """Forget every table whose name starts with `prefix`."""
        for name in [name for name in self.manifest["tables"] if name.startswith(prefix)]:
            del self.manifest["tables"][name]
            self._files.pop(name, None)
        self._cache.clear()

    def clear(self) -> None:
        self.remove("")
        self.manifest = empty_manifest()

    def _commit(self) -> None:
        _sync_folder(self.folder / TABLES)
        partial = self.scratch / MANIFEST
        with partial.open("w", encoding="utf-8") as file:
            json.dump(self.manifest, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(self.folder / MANIFEST)
        _sync_folder(self.folder)


@contextmanager
def edit(folder: Path) -> Iterator[Draft]:
    """Change a store, or create it. Nothing takes effect unless the block ends normally."""
    try:
        with _locked(folder):
            draft = Draft(folder, read_manifest(folder) if exists(folder) else empty_manifest())
            _sweep(folder)
            try:
                for part in SCRATCH, TABLES:
                    (folder / part).mkdir(exist_ok=True)
                yield draft
                draft._commit()
            finally:
                _sweep(folder)
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        raise StoreError(
            f"There is no room to write {folder}: {os.strerror(error.errno or 0)}. The store is as"
            " it was. Free some space, or use a --store on another disk."
        ) from None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Be the only writer of a folder that is ours. A first write that fails leaves no trace."""
    from filelock import FileLock, Timeout

    is_new = not folder.exists()
    if exists(folder):
        read_manifest(folder)
    elif not is_new and not (
        folder.is_dir() and (not _entries(folder) or LOCK in _entries(folder))
    ):
        raise foreign(folder)
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise StoreError(
            f"Another process is writing to {folder}."
            " Wait for it to finish, or use another --store."
        ) from None
    try:
        # A first write that was killed leaves its scratch folder. Without that, these are results.
        if not exists(folder) and not (folder / SCRATCH).exists() and _table_files(folder):
            raise damaged(folder, f"it has tables, but {MANIFEST} is gone")
        yield
    finally:
        if not exists(folder):
            with suppress(OSError):
                (folder / TABLES).rmdir()
            if _entries(folder) == {LOCK}:
                with suppress(OSError):
                    (folder / LOCK).unlink()
                    if is_new:
                        folder.rmdir()
        lock.release()


def _entries(folder: Path) -> set[str]:
    return {entry.name for entry in folder.iterdir()} - {".DS_Store", "lost+found"}


def _table_files(folder: Path) -> set[str]:
    files = (f"{TABLES}/{file.name}" for file in (folder / TABLES).glob("*"))
    return set(filter(TABLE_FILE.fullmatch, files))


def _sweep(folder: Path) -> None:
    """Delete what the manifest does not list, such as the files of an interrupted write."""
    listed = set(read_manifest(folder)["tables"].values()) if exists(folder) else set()
    for file in _table_files(folder) - listed:
        with suppress(PermissionError):  # Windows, while a reader has it; the next write tries
            (folder / file).unlink()
    shutil.rmtree(folder / SCRATCH, ignore_errors=True)


def exists(folder: Path) -> bool:
    return (folder / MANIFEST).exists()


def _writer(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    text = [f.name for f in schema if not pa.types.is_primitive(f.type)]
    return pq.ParquetWriter(
        path,
        schema,
        compression="zstd",
        use_dictionary=text,
        column_encoding={
            f.name: "DELTA_BINARY_PACKED" for f in schema if pa.types.is_integer(f.type)
        },
        write_statistics=False,
        write_page_checksum=True,
    )


def _row_group_bounds(file: pq.ParquetFile) -> list[int]:
    sizes = (file.metadata.row_group(g).num_rows for g in range(file.num_row_groups))
    return [0, *accumulate(sizes)]


def _digest(content: pa.Buffer) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _map(path: Path) -> pa.Buffer:
    with pa.memory_map(str(path)) as file:
        return file.read_buffer()


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
