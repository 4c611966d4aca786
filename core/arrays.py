"""Small array idioms that several layers share."""

from __future__ import annotations

from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]


def offsets(lengths: Array) -> Array:
    """Where each of a series of runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def owners(starts: Array) -> Array:
    """For each item in a series of runs, the number of its run."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def ranges(starts: Array, lengths: Array) -> Array:
    """The ranges `start .. start + length`, end to end."""
    placed = offsets(lengths)
    return np.arange(placed[-1]) + np.repeat(starts - placed[:-1], lengths)
