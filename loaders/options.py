"""How to read a corpus, and what to count in it."""

from __future__ import annotations

from dataclasses import dataclass

from wordkin.core.errors import WordkinError, choose
from wordkin.loaders.tags import TARGET_TAGS

MAX_WINDOW = 50


@dataclass(frozen=True)
class CountOptions:
    """What to count. These are fixed for a store, so that its counts can be added up."""

    pos: str = "noun"
    window: int = 3
    stop_list: tuple[str, ...] | None = None  # by default, the closed-class tags decide

    def __post_init__(self) -> None:
        choose(TARGET_TAGS, self.pos, "part of speech")
        if not 1 <= self.window <= MAX_WINDOW:
            raise WordkinError(f"--window must be from 1 to {MAX_WINDOW}, not {self.window}.")


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = "utf-8"
    skip_bad: bool = False  # skip and count bad sentences, instead of refusing the file
