"""Pick the k best of a row of scores, without sorting it.

A candidate is one integer key: the bits of its score, which order as positive floats do, above
its inverted position. So the larger key is the better score, or on a tie the earlier word.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wordkin.core.arrays import Array
from wordkin.core.jit import kernel

LAST = 0xFFFFFFFF
STRIPES = 16


@dataclass(frozen=True)
class Nearest:
    """Each row's best rows and their scores, best first, padded with -1 and 0."""

    index: Array
    score: Array

    @staticmethod
    def from_keys(keys: Array) -> Nearest:
        ranked = np.sort(keys, axis=1)[:, ::-1]
        # The padding key 0 inverts to the index -1.
        return Nearest(~ranked.astype(np.int32), (ranked >> 32).astype(np.int32).view(np.float32))


@kernel
def _bar(values: Array, low: int, k: int, slack: int) -> int:
    """A value from `low` up that k to k + slack of the values reach, as far as ties allow."""
    high, floor, above = 0, values.dtype.type(low), np.int32(0)
    for i in range(len(values)):
        high = max(high, values[i])
        above = np.int32(above + (values[i] >= floor))
    if above <= k + slack:
        return low
    while low < high:
        middle = values.dtype.type(high - (high - low) // 2)
        reaching = np.int32(0)
        for i in range(len(values)):
            reaching = np.int32(reaching + (values[i] >= middle))
        if reaching < k:
            high = middle - 1
        else:
            low = middle
            if reaching <= k + slack:
                break
    return low


@kernel
def keep_best(candidates: Array, found: int, best: Array) -> None:
    """Leave in `best`, in any order, the largest of its keys and the first `found` candidates."""
    if not found:
        return
    for i in range(len(best)):
        candidates[found] = best[i]
        found += best[i] > 0
    bar = _bar(candidates[:found], 1, len(best), 0)
    kept = 0
    for i in range(found):
        candidates[kept] = candidates[i]
        kept += candidates[i] >= bar
    for i in range(kept):
        best[i] = candidates[i]


@kernel
def select(bits: Array, first: int, peaks: Array, candidates: Array, best: Array) -> None:
    """Merge the best positive scores into `best`, whose keys all have positions before `first`.

    Fold the row into lanes, and take each lane's peak. A score that k peaks reach is one that
    k scores reach, so only the few lanes above it need a second look.
    """
    lanes = min(len(bits), max(len(bits) // STRIPES + 1, 3 * len(best)))
    for lane in range(lanes):
        peaks[lane] = bits[lane]
    for start in range(lanes, len(bits), lanes):
        stripe = bits[start : start + lanes]
        for lane in range(len(stripe)):
            peaks[lane] = max(peaks[lane], stripe[lane])
    bar = _bar(peaks[:lanes], (best.min() >> 32) + 1, len(best), len(best) // 4)
    open_lanes = 0
    for lane in range(lanes):
        is_open = peaks[lane] >= bar
        peaks[np.uint64(open_lanes)] = lane
        open_lanes += is_open
    found, tie = 0, bar
    for start in range(0, len(bits), lanes):
        bar = tie + (found >= len(best))  # a later tie can no longer win
        while open_lanes and start + peaks[open_lanes - 1] >= len(bits):
            open_lanes -= 1
        for lane in range(open_lanes):
            at = start + peaks[lane]
            score = bits[np.uint64(at)]
            candidates[np.uint64(found)] = (np.int64(score) << 32) | (LAST - first - at)
            found += score >= bar
    keep_best(candidates, found, best)


@kernel
def _select_rows(bits: Array, first: int, best: Array) -> None:
    peaks = np.empty(bits.shape[1], np.int32)
    candidates = np.empty(bits.shape[1] + best.shape[1] + 1, np.int64)
    for row in range(len(bits)):
        select(bits[row], first, peaks, candidates, best[row])


def best_keys(scores: Array, k: int, first: int = 0) -> Array:
    """The keys of each row's k best positive scores, in a block whose first column is `first`."""
    keys = np.zeros((len(scores), k), np.int64)
    _select_rows(np.ascontiguousarray(scores, np.float32).view(np.int32), first, keys)
    return keys
