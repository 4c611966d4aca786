"""Write a file or a folder for the user, so that it appears whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from wordkin.core.errors import WordkinError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if the block ends normally."""
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # a pipe or a device cannot be replaced
        return
    path = path.resolve()
    if path.is_dir() and any(path.iterdir()):
        raise WordkinError(f"{path} is a folder with files in it. Remove it, or name another.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".wordkin-", dir=path.parent) as scratch:
        partial = Path(scratch) / path.name
        yield partial
        if partial.is_dir() and path.is_dir():
            path.rmdir()
        elif partial.is_file():
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
            if path.is_file():
                shutil.copymode(path, partial)
        partial.replace(path)
