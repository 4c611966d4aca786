"""Compiled loops. Importing numba is slow, so it waits until a loop first runs."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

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
                import numba

                self._dispatcher = numba.njit(cache=True, nogil=True, error_model="numpy")(
                    self.python
                )
        return self._dispatcher

    @property
    def _numba_type_(self) -> Any:
        """Lets one kernel call another."""
        return self.compiled._numba_type_


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    return Kernel(function)
