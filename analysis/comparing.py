"""Run a comparison: score each model word by word, and test it against its baselines."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wordkin.analysis.comparison_tasks import TASKS, Materials, Run, Task
from wordkin.analysis.comparisons import Comparison, Settings
from wordkin.analysis.pairs import Row
from wordkin.analysis.resampling import MIN_PAIRS, paired_test, percentiles, resampled_sums
from wordkin.core.arrays import Array
from wordkin.core.errors import WordkinError, choose
from wordkin.core.progress import Progress
from wordkin.models.build import TooLittleData

ALL = "all"
BAND_RATIO = 2
LEAST_BAND = 0.01  # of the words; a smaller band would show only noise
STATISTICS = ["n", "mean", "other_mean", "difference", "low", "high", "p"]


@dataclass(frozen=True)
class _Match:
    labels: Row
    run: Run
    baseline: Run


def compare(comparison: Comparison, materials: Materials, progress: Progress) -> pd.DataFrame:
    """A row for each model, setting, baseline, measure and group of words."""
    task = choose(TASKS, comparison.task, "task")(materials, comparison)
    matches = list(_matches(comparison, task))  # a mistake shows before any work is done
    runs = dict.fromkeys(run for match in matches for run in (match.run, match.baseline))
    scores: dict[Run, pd.DataFrame] = {}
    with progress.task(f"Comparing {len(runs)} models", len(runs)) as advance:
        for run in runs:
            try:
                scores[run] = task.scores(run)
            except TooLittleData as reason:
                labels = next(m.labels for m in matches if run in (m.run, m.baseline))
                progress.note(f"Left out {' '.join(map(str, labels.values()))}: {reason}")
            advance(1)
    rows = [
        match.labels | row
        for match in matches
        if match.run in scores and match.baseline in scores
        for row in _tests(scores[match.run], scores[match.baseline], task.measures, comparison.by)
    ]
    if not rows:
        raise TooLittleData("The counts are too few for any model of this comparison.")
    return pd.DataFrame(rows)


def _matches(comparison: Comparison, task: Task) -> Iterator[_Match]:
    for model in comparison.models:
        for given in comparison.grid:
            settings = _typed(given, task)
            run = task.run(model, settings)
            shown = {n: given[n] if isinstance(v, tuple) else v for n, v in settings.items()}
            for other in comparison.against or [model]:
                baseline = task.run(other, settings if comparison.against else {}, run)
                yield _Match({"model": model, **shown, "against": other}, run, baseline)


def _typed(given: Settings, task: Task) -> Settings:
    settings = {}
    for name, value in given.items():
        read = choose(task.settings, name, "setting")
        try:
            settings[name] = read(str(value))
        except ValueError:
            kind = "a whole number" if read is int else "a number"
            raise WordkinError(f"--vary {name} takes {kind}, not {value!r}.") from None
    return settings


def _tests(
    ours: pd.DataFrame, theirs: pd.DataFrame, measures: tuple[str, ...], by: str
) -> Iterator[Row]:
    """Paired tests on the baseline's words, in the baseline's groups."""
    ours, frequency = ours.reindex(theirs.index), theirs["frequency"].to_numpy()
    for measure in measures:
        first, second = ours[measure].to_numpy(float), theirs[measure].to_numpy(float)
        for group, is_member in _groups(theirs, by):
            if not is_member.any():
                continue
            test = paired_test(first[is_member], second[is_member])
            row: Row = {"score": measure, "words": group}
            if by != "none":
                row["frequency"] = int(np.median(frequency[is_member]))
            row |= {name: test[name] for name in STATISTICS}
            if by == "frequency" and group == ALL:
                row |= crossing(frequency, first - second)
            yield row


def _groups(scores: pd.DataFrame, by: str) -> Iterator[tuple[str, Array]]:
    if by == "test-set" and "test_set" in scores:
        for name in scores["test_set"].cat.categories:
            yield name, (scores["test_set"] == name).to_numpy()
    elif by == "frequency":
        frequency = scores["frequency"].to_numpy().clip(1)
        bands = np.floor(np.log2(frequency) / np.log2(BAND_RATIO)).astype(int)
        least = max(MIN_PAIRS, LEAST_BAND * len(bands))
        for band in np.flatnonzero(np.bincount(bands) >= least).tolist():
            yield f"{BAND_RATIO**band}–{BAND_RATIO ** (band + 1) - 1}", bands == band
    yield ALL, np.ones(len(scores), bool)


def crossing(frequency: Array, gain: Array) -> Row:
    """Where a straight line through the gains, over log frequency, is 0, with a 95% interval.

    `helps` says whether the gain is positive `above` or `below` that frequency. All is missing
    unless the line surely slopes, and crosses among the frequencies seen. A bound that lies
    beyond those is missing too.
    """
    names = "crossing", "crossing_low", "crossing_high"
    missing: Row = {"helps": None, **dict.fromkeys(names, np.nan)}
    is_known = ~np.isnan(gain) & (frequency > 0)
    x, y = np.log(frequency[is_known]), gain[is_known]
    if len(x) < MIN_PAIRS or not np.ptp(x):
        return missing
    columns = np.column_stack([np.ones_like(x), x, y, x * x, x * y])
    n, sx, sy, sxx, sxy = np.vstack([columns.sum(axis=0), resampled_sums(columns)]).T
    with np.errstate(divide="ignore", invalid="ignore"):
        slopes = (n * sxy - sx * sy) / (n * sxx - sx * sx)
        zeros = (sx - sy / slopes) / n
        places = np.array([zeros[0], *percentiles(zeros[1:])])
        is_seen = (x.min() <= places) & (places <= x.max())
        if not (is_seen[0] and np.prod(percentiles(slopes[1:])) > 0):
            return missing
    frequencies = np.exp(np.where(is_seen, places, np.nan)).round()
    side = "above" if slopes[0] > 0 else "below"
    return {"helps": side, **dict(zip(names, frequencies, strict=True))}
