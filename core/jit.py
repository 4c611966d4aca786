"""Compiled loops. Importing numba is slow, so it waits until a loop first runs."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

COMPILING = logging.getLogger("wordkin.compiling")
_LOCK = threading.Lock()


class Kernel(Generic[P, R]):
    """A function that numba compiles, caches on disk and runs without the GIL."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.python = function
        self._dispatcher: Any = None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.compiled(*args, **kwargs)

    @property
    def compiled(self) -> Any:
        with _LOCK:
            if self._dispatcher is None:
                self._dispatcher = _jit(self.python)
        return self._dispatcher

    @property
    def _numba_type_(self) -> Any:
        """Lets one kernel call another."""
        return self.compiled._numba_type_


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    return Kernel(function)


def _jit(function: Callable[..., Any]) -> Any:
    import numba

    _announce_compiling()
    jit = partial(numba.njit, function, nogil=True, error_model="numpy")
    try:  # numba caches beside the source, or else in the user's cache folder
        return jit(cache=True)
    except RuntimeError:  # it may write to neither
        return jit()


@cache
def _announce_compiling() -> None:
    from numba.core import event

    class Announcer(event.Listener):
        def on_start(self, event: object) -> None:
            COMPILING.info(
                "Compiling the inner loops. This takes a few seconds, on first use only."
            )

        def on_end(self, event: object) -> None:
            pass

    event.register("numba:compile", Announcer())
