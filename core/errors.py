"""The exceptions that a user's mistake can raise. Each message gives the cause and the fix."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Mapping
from typing import TypeVar

T = TypeVar("T")


class WordkinError(Exception):
    """A mistake that the user can mend."""


class InputError(WordkinError):
    """A file cannot be read as what it should be."""

    @classmethod
    def at(cls, path: object, line: int | None, problem: str) -> InputError:
        return cls(f"{path}, line {line}: {problem}" if line else f"{path}: {problem}")


class StoreError(WordkinError):
    """A store is missing, busy, damaged or too new."""


class NotFoundError(WordkinError, LookupError):
    """A word, model or other name is unknown."""


def choose(options: Mapping[str, T], name: str, kind: str) -> T:
    """Return `options[name]`, or say which names there are."""
    if name not in options:
        known = f"Choose from: {', '.join(options)}." if options else "There are none yet."
        raise NotFoundError(f"Unknown {kind} {name!r}. {known}")
    return options[name]


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that lists near spellings, to append to a message. Empty if there are none."""
    near = difflib.get_close_matches(word, list(known), n=5, cutoff=0.7)
    return f" Near spellings: {', '.join(near)}." if near else ""
