"""Find input files, and open them whatever their compression."""

from __future__ import annotations

import bz2
import glob
import gzip
import hashlib
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from wordkin.core.errors import InputError

PathLike = str | os.PathLike[str]

DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda raw: io.BufferedReader(pa.CompressedInputStream(raw, "zstd")),
}


def kind_of(path: Path) -> str:
    """The file's extension, looking past that of its compression: `.conllu` for `a.CONLLU.gz`."""
    name = Path(path.name.lower())
    return Path(name.stem).suffix if name.suffix in DECOMPRESSORS else name.suffix


def expand(inputs: Iterable[PathLike], kinds: Iterable[str]) -> list[Path]:
    """The files that paths, folders and globs name. A folder gives its files of these kinds."""
    kinds = sorted(kinds)
    files: list[Path] = []
    for given in inputs:
        path = Path(given).expanduser()
        # Path.glob takes no absolute patterns.
        matches = [path] if path.exists() else sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207
        if not matches:
            raise InputError.at(given, None, "no such file or folder.")
        for match in map(Path, matches):
            found = _files_in(match, kinds) if match.is_dir() else [match]
            if not found:
                raise InputError.at(match, None, f"this folder has no {', '.join(kinds)} files.")
            files += found
    return list(dict.fromkeys(files))


def _files_in(folder: Path, kinds: list[str]) -> list[Path]:
    return sorted(
        file
        for file in folder.rglob("*")
        if kind_of(file) in kinds
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )


@contextmanager
def open_bytes(path: Path) -> Iterator[tuple[IO[bytes], Callable[[], int]]]:
    """Yield the decompressed stream, and a function that gives the position in the file on disk."""
    try:
        with path.open("rb") as raw:
            decompress = DECOMPRESSORS.get(path.suffix.lower())
            yield decompress(raw) if decompress else raw, raw.tell
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or f"it is cut off or damaged ({error})"
        raise InputError.at(path, None, f"cannot be read: {reason}.") from None


@contextmanager
def open_text(path: Path, encoding: str = "utf-8") -> Iterator[IO[str]]:
    """Open a file as text, without its byte order mark, and with any line end read as `\\n`."""
    with open_bytes(path) as (stream, _):
        try:
            yield io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf-8" else encoding)
        except UnicodeError:
            raise wrong_encoding(path, None, encoding) from None


def wrong_encoding(path: Path, line: int | None, encoding: str) -> InputError:
    return InputError.at(
        path, line, f"the text is not {encoding}. Name its encoding with --encoding, e.g. latin-1."
    )


def checksum(path: Path) -> str:
    """The SHA-256 of the file as it is on disk."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
