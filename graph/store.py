"""The store: a folder of Parquet tables, and a JSON manifest that lists them.

A table's file never changes once it is written. A writer adds new files and then replaces the
manifest in one rename, so a store is always in its old state or its new one. A reader maps all
files when it opens the store, and so keeps its view whatever a writer does next.
"""

from __future__ import annotations

import copy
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

FORMAT = 1
MANIFEST = "manifest.json"
LOCK = "wordkin.lock"
TABLES = "tables"
SCRATCH = "scratch"
ROW_GROUP = 1 << 16

T = TypeVar("T")


class Store:
    """One state of a store, read-only."""

    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self.folder = folder
        self.manifest = manifest
        self._files = {name: _map(folder / file) for name, file in manifest["tables"].items()}
        self._cache: dict[object, Any] = {}

    @staticmethod
    def open(folder: Path) -> Store:
        while True:
            manifest = _read_manifest(folder)
            try:
                return Store(folder, manifest)
            except FileNotFoundError as error:
                # A writer may have finished between our reading the manifest and its tables.
                if _read_manifest(folder) == manifest:
                    raise _damaged(folder, f"a table is missing ({error})") from None

    def latest(self) -> Store:
        """This state, or the current one if a writer has finished since."""
        return self if _read_manifest(self.folder) == self.manifest else Store.open(self.folder)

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
        return name in self._files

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
        try:
            source = self._files[name]
            metadata = self.cached(("metadata", name), lambda: pq.read_metadata(source))
            yield pq.ParquetFile(source, metadata=metadata, page_checksum_verification=True)
        except (pa.ArrowException, OSError, KeyError, UnicodeDecodeError) as error:
            raise _damaged(self.folder, f"table {name} cannot be read ({error})") from None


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
            digest = hashlib.file_digest(written, "sha256").hexdigest()[:16]
            os.fsync(written.fileno())
        file = f"{TABLES}/{slug}-{digest}.parquet"
        partial.replace(self.folder / file)
        self.manifest["tables"][name] = file
        self._files[name] = _map(self.folder / file)
        self._cache.clear()

    def remove(self, prefix: str) -> None:
        """Forget every table whose name starts with `prefix`."""
        for name in [name for name in self._files if name.startswith(prefix)]:
            del self._files[name], self.manifest["tables"][name]
        self._cache.clear()

    def clear(self) -> None:
        self.remove("")
        self.manifest = _empty_manifest()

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
    from filelock import FileLock, Timeout

    is_new = _claim(folder)
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise StoreError(
            f"Another process is writing to {folder}. Wait for it to finish, or use another --store."
        ) from None
    try:
        before = Store.open(folder).manifest if exists(folder) else _empty_manifest()
        for part in TABLES, SCRATCH:
            (folder / part).mkdir(exist_ok=True)
        draft = Draft(folder, copy.deepcopy(before))
        try:
            yield draft
            draft._commit()
        finally:
            _sweep(folder)
            if is_new and not exists(folder):
                shutil.rmtree(folder, ignore_errors=True)
    finally:
        lock.release()


def exists(folder: Path) -> bool:
    return (folder / MANIFEST).exists()


def _empty_manifest() -> dict[str, Any]:
    return {
        "wordkin_format": FORMAT,
        "corpus": None,
        "inputs": [],
        "contexts": {},
        "models": {},
        "taxonomy": None,
        "tables": {},
    }


def _claim(folder: Path) -> bool:
    """Make sure that the folder is ours to write in, and say whether it had to be made."""
    if not folder.exists():
        folder.mkdir(parents=True, exist_ok=True)
        return True
    if exists(folder):
        _read_manifest(folder)
    elif not folder.is_dir() or (any(folder.iterdir()) and not (folder / LOCK).exists()):
        raise _foreign(folder)
    return False


def _read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise StoreError(
            f"There is no store at {folder}. Make one with `wordkin run CORPUS` or `wordkin demo`,"
            " or name yours with --store."
        ) from None
    except ValueError as error:
        raise _damaged(folder, f"{MANIFEST} is not JSON ({error})") from None
    if not isinstance(manifest, dict) or not isinstance(manifest.get("wordkin_format"), int):
        raise _foreign(folder)
    if manifest["wordkin_format"] > FORMAT:
        raise StoreError(
            f"The store at {folder} has format {manifest['wordkin_format']}, and this Wordkin reads"
            f" up to format {FORMAT}. Upgrade Wordkin."
        )
    if missing := _empty_manifest().keys() - manifest.keys():
        raise _damaged(folder, f"{MANIFEST} lacks {', '.join(sorted(missing))}")
    return manifest


def _sweep(folder: Path) -> None:
    """Delete what the manifest does not list, such as the files of an interrupted write."""
    listed = set(_read_manifest(folder)["tables"].values()) if exists(folder) else set()
    shutil.rmtree(folder / SCRATCH, ignore_errors=True)
    for file in (folder / TABLES).glob("*-" + "[0-9a-f]" * 16 + ".parquet"):
        if f"{TABLES}/{file.name}" not in listed:
            with suppress(PermissionError):  # Windows, while a reader has it; the next write tries
                file.unlink()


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


def _damaged(folder: Path, problem: str) -> StoreError:
    return StoreError(
        f"The store at {folder} is damaged: {problem}. Restore it from a copy, or build a new one."
    )


def _foreign(folder: Path) -> StoreError:
    return StoreError(
        f"{folder} exists and is not a Wordkin store, so it was left alone. Use another --store."
    )
