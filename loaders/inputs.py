"""Tell new input files from those that a store has counted already."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wordkin.core.errors import InputError
from wordkin.core.threads import ordered_map
from wordkin.loaders.files import as_path, checksum, open_bytes

# Two files that open with this much of the same text hold the same sentences.
OPENING_BYTES = 1 << 20

Input = dict[str, Any]


def describe(path: Path) -> Input:
    """The manifest's record of a file."""
    with open_bytes(path) as (stream, _):
        opening = hashlib.sha256(stream.read(OPENING_BYTES)).hexdigest()[:32]
    size = path.stat().st_size
    return {
        "path": str(path.resolve()),
        "bytes": size,
        "sha256": checksum(path),
        "opening": opening,
    }


def sort_out(
    files: Sequence[Path], counted: Sequence[Input]
) -> tuple[dict[Path, Input], list[Input]]:
    """The files to count, and for each of the others the record of the file that it repeats."""
    by_opening = {record["opening"]: record for record in counted}
    paths = {record["path"] for record in counted}
    new, repeats = {}, []
    for file, record in zip(files, ordered_map(describe, files), strict=True):
        twin = by_opening.setdefault(record["opening"], record)
        if twin is not record and _is_same_text(record, twin):
            repeats.append(twin)
        elif record["path"] in paths:
            problem = "it has changed since it was counted. Count everything anew with --replace."
            raise InputError.at(file, None, problem)
        elif twin is not record:
            problem = f"it begins with the same text as {twin['path']}, which would count twice."
            raise InputError.at(
                file, None, f"{problem} Leave one out, or start anew with --replace."
            )
        else:
            new[file] = record
    return new, repeats


def _is_same_text(record: Input, twin: Input) -> bool:
    """Also under another compression, as long as the earlier file is there to compare."""
    if record["sha256"] == twin["sha256"]:
        return True
    earlier, text = as_path(twin["path"]), _text_digest(as_path(record["path"]))
    if text.startswith(twin["opening"]):  # the opening is all there is
        return True
    return (
        earlier.is_file() and checksum(earlier) == twin["sha256"] and _text_digest(earlier) == text
    )


def _text_digest(path: Path) -> str:
    with open_bytes(path) as (stream, _):
        return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
