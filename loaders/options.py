"""How to read a corpus, and what to count in it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wordkin.core.errors import WordkinError, choose
from wordkin.loaders.tags import TARGET_TAGS

MAX_WINDOW = 50


@dataclass(frozen=True)
class CountOptions:
    """What to count. These are fixed for a store, so that its counts can be added up."""

    pos: str = "noun"
    window: int = 3
    stop_list: tuple[str, ...] | None = None  # by default, the closed-class tags decide
    phrases: tuple[str, ...] = ()  # terms of several words that count as one
    examples: bool = True  # whether to keep example sentences

    def __post_init__(self) -> None:
        choose(TARGET_TAGS, self.pos, "part of speech")
        if not 1 <= self.window <= MAX_WINDOW:
            raise WordkinError(f"--window must be from 1 to {MAX_WINDOW}, not {self.window}.")

    @staticmethod
    def settled(stored: Mapping[str, Any] | None, given: Mapping[str, Any]) -> CountOptions:
        """A store's options, which its first count sets. Those given as None are left open."""
        kept: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in (stored or {}).items()
        }
        chosen = {key: value for key, value in given.items() if value is not None}
        if "phrases" in chosen:
            terms = (phrase.replace("_", " ").split() for phrase in chosen["phrases"])
            chosen["phrases"] = tuple(sorted({" ".join(term) for term in terms if len(term) > 1}))
        before = CountOptions(**kept)
        changed = [key for key in chosen if chosen[key] != getattr(before, key)]
        if stored and (fixed := [key for key in changed if key != "examples"]):
            raise WordkinError(
                f"The store was counted with another --{fixed[0].replace('_', '-')}, and the counts"
                " would not add up. Count everything anew with --replace, or use another --store."
            )
        return replace(before, **chosen)


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = "utf-8"
    skip_bad: bool = False  # skip and count bad sentences, instead of refusing the file
    format: str | None = None  # by default, each file's content and name decide
    columns: tuple[str, ...] = ()  # of a vertical file
    spacy: str | None = None  # the model that parses raw text
    text_column: str | None = None  # where a CSV or JSON Lines file has its raw text
    parses: Path = Path("wordkin-store-parses")  # where parsed text is kept
    piece_bytes: int = 1 << 24  # how much of a file one thread takes at a time
