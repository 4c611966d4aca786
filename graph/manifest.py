"""The manifest, which says what a store holds. It is checked whenever it is read."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from wordkin.core.errors import StoreError

FORMAT = 1
MANIFEST = "manifest.json"
# A table's file is named for its content. No other path is ever opened or deleted.
TABLE_FILE = re.compile(r"tables/[a-z0-9-]*-[0-9a-f]{16}\.parquet")

# For each part that holds entries: its type, and what each entry must have.
ENTRIES: dict[str, tuple[type, dict[str, Any]]] = {
    "inputs": (list, {"path": str, "sha256": str, "contexts": str | None}),
    "contexts": (dict, {"words": int, "features": int, "cells": int}),
    "models": (
        dict,
        {
            "recipe": dict,
            "targets": int,
            "features": int,
            "cells": int,
            "traversable": bool,
            "sources": dict,
        },
    ),
}


def empty_manifest() -> dict[str, Any]:
    return {
        "wordkin_format": FORMAT,
        "corpus": None,
        "inputs": [],
        "contexts": {},
        "models": {},
        "taxonomy": None,
        "tables": {},
    }


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise StoreError(
            f"There is no store at {folder}. Make one with `wordkin run CORPUS` or `wordkin demo`,"
            " or name yours with --store."
        ) from None
    except (ValueError, RecursionError) as error:
        raise damaged(folder, f"{MANIFEST} is not JSON ({error})") from None
    if not _has(manifest, {"wordkin_format": int}):
        raise foreign(folder)
    if manifest["wordkin_format"] > FORMAT:
        raise StoreError(
            f"The store at {folder} has format {manifest['wordkin_format']}, and this Wordkin reads"
            f" up to format {FORMAT}. Upgrade Wordkin."
        )
    if part := _unsound_part(manifest):
        raise damaged(folder, f"{MANIFEST} has no valid {part!r}")
    for name, file in manifest["tables"].items():
        if not isinstance(file, str) or not TABLE_FILE.fullmatch(file):
            raise damaged(folder, f"table {name!r} is said to be {file!r}, not a file of the store")
    return manifest


def _unsound_part(manifest: dict[str, Any]) -> str | None:
    for part, (kind, fields) in ENTRIES.items():
        if not _has(manifest, {part: kind}):
            return part
        entries = manifest[part].values() if kind is dict else manifest[part]
        if not all(_has(entry, fields) for entry in entries):
            return part
    for part, fields in ("corpus", {"pos": str}), ("taxonomy", {"name": str | None}):
        if part not in manifest or not (manifest[part] is None or _has(manifest[part], fields)):
            return part
    return None if _has(manifest, {"tables": dict}) else "tables"


def _has(entry: object, fields: dict[str, Any]) -> bool:
    return isinstance(entry, dict) and all(
        key in entry and isinstance(entry[key], kind) for key, kind in fields.items()
    )


def damaged(folder: Path, problem: str) -> StoreError:
    return StoreError(
        f"The store at {folder} is damaged: {problem}. Restore it from a copy, or build a new one."
    )


def foreign(folder: Path) -> StoreError:
    return StoreError(
        f"{folder} exists and is not a Wordkin store, so it was left alone. Use another --store."
    )
