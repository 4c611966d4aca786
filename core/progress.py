"""How long jobs report without printing."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[float], None]


class Progress:
    """Receives notes and progress. This one logs the notes; subclass it to show more."""

    def note(self, text: str) -> None:
        """Something that the user should know, such as input that was skipped."""
        logging.getLogger("wordkin").warning(text)

    @contextmanager
    def task(self, label: str, total: float | None = None) -> Iterator[Advance]:
        """Span a step, and yield a function to call with each amount done."""
        yield ignore


def ignore(amount: float) -> None:
    """The `Advance` for callers that show no progress."""


QUIET = Progress()
