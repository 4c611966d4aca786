"""Find input files, and open them whatever their compression."""

from __future__ import annotations

import bz2
import codecs
import glob
import gzip
import hashlib
import io
import lzma
import os
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

import pyarrow as pa

from wordkin.core.errors import InputError

PathLike = str | os.PathLike[str]

DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda raw: io.BufferedReader(pa.CompressedInputStream(raw, "zstd")),
}
DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error)
MAX_LINE = 1_000_000
PADDING = " \0"  # what exports leave around a value


def kind_of(path: Path) -> str:
    """The file's extension, looking past that of its compression: `.conllu` for `a.CONLLU.gz`."""
    name = Path(path.name.lower())
    return Path(name.stem).suffix if name.suffix in DECOMPRESSORS else name.suffix


def as_path(name: PathLike) -> Path:
    """A local path, or one that reads through fsspec for a URL such as `s3://bucket/corpus`."""
    if "://" not in str(name):
        return Path(name).expanduser()
    try:
        from upath import UPath

        path = UPath(name)
        path.fs  # noqa: B018 (this imports the protocol's package, which may be missing)
    except ImportError as error:
        problem = f"reading this URL needs Wordkin's [cluster] extra, or more ({error})."
        raise InputError.at(name, None, problem) from None
    except ValueError as error:
        raise InputError.at(name, None, f"this URL cannot be read ({error}).") from None
    return Path(path.path) if path.protocol == "file" else cast(Path, path)


def expand(
    inputs: Iterable[PathLike], *kinds: Collection[str], left_out: list[Path] | None = None
) -> list[Path]:
    """The files that paths, URLs, folders and globs name.

    A folder gives its files of the first of `kinds` that it has, since a parsed corpus often
    stands beside its raw text and a README. Those of the later kinds are added to `left_out`.
    """
    files: list[Path] = []
    for given in inputs:
        matches = _matches(as_path(given))
        if not matches:
            raise InputError.at(given, None, "no such file or folder.")
        for match in matches:
            groups = _files_in(match, kinds) if match.is_dir() else [[match]]
            if not groups:
                names = ", ".join(name for group in kinds for name in group)
                raise InputError.at(match, None, f"this folder has no {names} files.")
            files += groups[0]
            if left_out is not None:
                left_out += chain(*groups[1:])
    return list(dict.fromkeys(files))


def _matches(path: Path) -> list[Path]:
    if path.exists():
        return [path]
    if "://" in str(path):
        root, *pattern = path.parts
        return sorted(as_path(f"{path.protocol}://{root}").glob("/".join(pattern)))  # type: ignore[attr-defined]
    # Path.glob takes no absolute patterns.
    return sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207


def _files_in(folder: Path, kinds: Iterable[Collection[str]]) -> list[list[Path]]:
    files = {
        file: kind_of(file)
        for file in sorted(folder.rglob("*"), key=str)
        if file.is_file() and not any(p.startswith(".") for p in file.relative_to(folder).parts)
    }
    groups = ([file for file, kind in files.items() if kind in group] for group in kinds)
    return [group for group in groups if group]


@contextmanager
def open_bytes(path: Path) -> Iterator[tuple[IO[bytes], Callable[[], int]]]:
    """Yield the decompressed stream, and a function that gives the position in the file on disk."""
    try:
        with path.open("rb") as raw:
            yield _decompressed(raw, path), raw.tell
    except DAMAGE as error:
        if reason := getattr(error, "strerror", None):
            raise InputError.at(path, None, f"cannot be read: {reason}.") from None
        problem = f"cannot be read: it is cut off or damaged ({error})."
        raise InputError.at(path, _line_of_damage(path), problem) from None


def _decompressed(raw: IO[bytes], path: Path) -> IO[bytes]:
    decompress = DECOMPRESSORS.get(path.suffix.lower())
    return decompress(raw) if decompress else raw


def _line_of_damage(path: Path) -> int:
    """Read again in small steps, because a large read that fails gives nothing back."""
    line = 1
    with suppress(*DAMAGE), path.open("rb") as raw:
        stream = _decompressed(raw, path)
        while text := stream.readline(1 << 16):
            line += text.endswith(b"\n")
    return line


def checked_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(
            f"Unknown --encoding {encoding!r}. Try latin-1, cp1252 or utf-16."
        ) from None
    return "utf-8" if codecs.lookup(encoding).name.startswith("utf-8") else encoding


def limited_lines(file: IO[str], path: Path, limit: int = MAX_LINE) -> Iterator[str]:
    """The lines of a file, none of which may have more than `limit` characters."""
    for number, line in enumerate(iter(partial(file.readline, limit + 1), ""), 1):
        if len(line) > limit and not line.endswith("\n"):
            problem = f"the line is longer than the limit of {limit:,} characters."
            raise InputError.at(path, number, problem)
        yield line


@contextmanager
def open_text(path: Path, encoding: str = "utf-8") -> Iterator[IO[str]]:
    """Open a file as text, without its byte order mark, and with any line end read as `\\n`."""
    encoding = checked_encoding(encoding)
    with open_bytes(path) as (stream, _):
        try:
            yield io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf-8" else encoding)
        except UnicodeError:
            raise wrong_encoding(path, None, encoding) from None


def opening(path: Path, encoding: str = "utf-8", size: int = 1 << 14) -> str:
    """The first lines of a file, to tell its format by. Its reader will report any bad bytes."""
    with open_text(path, encoding) as file:
        file.reconfigure(errors="replace")  # type: ignore[attr-defined]
        return file.read(size) + file.readline(size)


def wrong_encoding(path: Path, line: int | None, encoding: str) -> InputError:
    return InputError.at(
        path, line, f"the text is not {encoding}. Name its encoding with --encoding, e.g. latin-1."
    )


def checksum(path: Path) -> str:
    """The SHA-256 of the file as it is on disk."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
