"""Parse raw text with spaCy, and keep the parses as CoNLL-U.

Text is parsed in blocks. A block's file is named after its text and the model, and appears only
when it is whole, so a run that was interrupted or repeated parses just the blocks that are missing.
"""

from __future__ import annotations

import gzip
import hashlib
import importlib.util
import os
import threading
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from wordkin.core.errors import InputError, WordkinError
from wordkin.core.progress import Advance, ignore
from wordkin.core.threads import thread_count
from wordkin.loaders.conllu import read_conllu
from wordkin.loaders.files import checksum
from wordkin.loaders.objects import as_conllu, sentences_of
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.pieces import Piece
from wordkin.loaders.texts import read_passages
from wordkin.loaders.tokens import Tokens

BLOCK_CHARACTERS = 100_000
UNUSED = ["ner", "entity_ruler", "entity_linker", "textcat"]

_PARSING = threading.Lock()  # a pipeline is not safe to share between threads


class Block(NamedTuple):
    passages: list[str]
    model: str
    kept_at: Path


def read_raw(path: Path, options: ReadOptions) -> Iterator[Piece]:
    for block in _blocks(path, options):
        if not block.kept_at.exists():
            _parse(block)
        for piece in read_conllu(block.kept_at, replace(options, encoding="utf-8")):
            yield piece._replace(stored=0)
    yield Piece(lambda: Tokens.of([]), 0, path.stat().st_size)


def parse_ahead(files: Sequence[Path], options: ReadOptions, advance: Advance = ignore) -> None:
    """Parse on all cores what `read_raw` would parse on one. Progress is in characters."""
    from joblib import Parallel, delayed

    missing = _missing(files, options)
    first = list(islice(missing, 100))
    is_worth_processes = sum(map(_size, first)) > 2 * BLOCK_CHARACTERS or len(first) == 100
    jobs = thread_count() if is_worth_processes else 1
    parallel = Parallel(jobs, return_as="generator_unordered")
    for size in parallel(delayed(_parse)(block) for block in chain(first, missing)):
        advance(size)


def left_to_parse(files: Sequence[Path], options: ReadOptions) -> int:
    """The characters that have no kept parse. This also finds any fault before the long part."""
    return sum(map(_size, _missing(files, options)))


def _missing(files: Iterable[Path], options: ReadOptions) -> Iterator[Block]:
    return (b for file in files for b in _blocks(file, options) if not b.kept_at.exists())


def _size(block: Block) -> int:
    return sum(map(len, block.passages))


def _blocks(path: Path, options: ReadOptions) -> Iterator[Block]:
    if not (model := options.spacy):
        problem = "raw text needs a parser. Name one, as in --spacy en_core_web_sm."
        raise InputError.at(path, None, problem)
    folder = options.parses / model_version(model)
    passages = read_passages(path, options)
    while True:
        held, size = [], 0
        while size < BLOCK_CHARACTERS and (passage := next(passages, None)) is not None:
            held.append(passage)
            size += len(passage)
        if not held:
            return
        name = hashlib.sha256("\n".join(held).encode()).hexdigest()[:32]
        yield Block(held, model, folder / name[:2] / f"{name}.conllu.gz")


def _parse(block: Block) -> int:
    with _PARSING:
        docs = list(_pipeline(block.model).pipe(block.passages, batch_size=32))
    text = "".join(as_conllu(sentence) for doc in docs for sentence in sentences_of(doc))
    block.kept_at.parent.mkdir(parents=True, exist_ok=True)
    partial = block.kept_at.with_name(f".{uuid.uuid4().hex}")
    with partial.open("wb") as file:
        file.write(gzip.compress(text.encode(), mtime=0))
        file.flush()
        os.fsync(file.fileno())
    partial.replace(block.kept_at)
    return _size(block)


@cache
def _pipeline(model: str) -> Any:
    import spacy

    try:
        return spacy.load(model, exclude=UNUSED)
    except (OSError, ValueError, TypeError, AttributeError) as error:  # or a package is no model
        raise WordkinError(f"The spaCy model {model} cannot be loaded: {error}") from None


@cache
def model_version(model: str) -> str:
    """A name for an installed model or a model's folder, which changes when the model does."""
    if not all(map(importlib.util.find_spec, ["spacy", "joblib"])):
        raise WordkinError('Parsing raw text needs spaCy. In a clone: pip install ".[text]"')
    with suppress(PackageNotFoundError, ValueError):
        return f"{model}-{version(model)}"
    if not Path(model, "meta.json").is_file():
        raise WordkinError(
            f"The spaCy model {model} is not installed. Install it with:"
            f" python -m spacy download {model}"
        )
    files = sorted(file for file in Path(model).rglob("*") if file.is_file())
    digest = hashlib.sha256("".join(map(checksum, files)).encode()).hexdigest()[:12]
    return f"{Path(model).resolve().name}-{digest}"
