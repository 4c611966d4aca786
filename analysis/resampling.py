"""Bootstrap intervals and paired tests. The unit is the target, whose pairs are not independent."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy import special

from wordkin.analysis.pairs import Row, each_model, known, values_of
from wordkin.core.arrays import Array

RESAMPLES = 1000
MIN_PAIRS = 10
ALPHA = 0.05
Z = float(special.ndtri(1 - ALPHA / 2))
TOO_FEW = "too few pairs"
NO_VARIATION = "no variation"
PAIRED_COLUMNS = ["n", "mean", "other_mean", "difference", "low", "high", "p", "problem"]


@lru_cache(maxsize=4)
def _draws(size: int) -> Array:
    """How often each target is drawn in each resample; the same on every run."""
    random = np.random.default_rng(0)
    draws = np.empty((RESAMPLES, size), np.uint8)
    for row in draws:
        row[:] = np.bincount(random.integers(size or 1, size=size), minlength=size)
    return draws


def resampled_sums(columns: Array) -> Array:
    """The sum of each column in each resample of the rows.

    A statistic that is a function of sums thus takes one matrix product to bootstrap. Arrays of
    one length get the same resamples, which pairs their statistics.
    """
    return np.vstack(
        [block.astype(float) @ columns for block in np.split(_draws(len(columns)), 40)]
    )


def percentiles(replicates: Array) -> Array:
    """The bounds of the middle 95% of each column."""
    return np.quantile(replicates, [ALPHA / 2, 1 - ALPHA / 2], axis=0)


def mean_intervals(sums: Array, counts: Array) -> Array:
    """The low and high bound for each column's mean, from each target's sums and its one count."""
    totals, sizes = np.hsplit(resampled_sums(np.hstack([sums, counts])), [sums.shape[1]])
    bounds = percentiles(totals / sizes.clip(1))
    return np.where(np.count_nonzero(counts, axis=0) >= MIN_PAIRS, bounds, np.nan)


def bootstrap_interval(values: Array) -> tuple[float, float]:
    """The 95% percentile interval of the mean of one value per target, missing values aside."""
    column = np.asarray(values, float)
    column = column[~np.isnan(column), None]
    low, high = mean_intervals(column, np.ones_like(column))[:, 0]
    return float(low), float(high)


def paired_test(first: Array, second: Array) -> Row:
    """The paired t-test of two models' values for the same targets, where neither is missing.

    The keys are `PAIRED_COLUMNS`. The difference is first minus second. Its 95% interval is the
    test's own, so that the two always agree, and no verdict hangs on a random draw.
    """
    ours, theirs = complete(np.asarray(first, float), np.asarray(second, float))
    gaps, n = ours - theirs, len(ours)
    row: Row = {**dict.fromkeys(PAIRED_COLUMNS, np.nan), "n": n}
    if n < MIN_PAIRS:
        return {**row, "problem": TOO_FEW}
    row |= {"mean": ours.mean(), "other_mean": theirs.mean(), "difference": gaps.mean()}
    if not varies(gaps):
        return {**row, "problem": NO_VARIATION}
    test = t_test(gaps.mean(), gaps.std(ddof=1) / np.sqrt(n), n - 1)
    return {**row, "low": test["low"], "high": test["high"], "p": test["p"], "problem": None}


def paired_tests(
    pairs: pd.DataFrame,
    measures: Sequence[str] = ("wu_palmer", "related"),
    couples: Sequence[tuple[str, str]] | None = None,
) -> pd.DataFrame:
    """Compare every two models, or these couples, on the targets that both cover.

    A target with several pairs counts with their mean. `p_holm` corrects for the number of
    couples, within each measure.
    """
    names = [name for name, _ in each_model(pairs)]
    couples = list(combinations(names, 2)) if couples is None else couples
    scored = known(pairs)
    rows = []
    for measure in measures if couples else []:
        values = scored[["target", "model"]].assign(value=values_of(scored, measure))
        wide = values.groupby(["target", "model"], observed=True)["value"].mean().unstack()
        columns = wide.reindex(columns=list({name for couple in couples for name in couple}))
        tests = [paired_test(columns[model], columns[other]) for model, other in couples]
        corrected = holm(np.array([test["p"] for test in tests]))
        for (model, other), test, p in zip(couples, tests, corrected, strict=True):
            rows.append({"measure": measure, "model": model, "other": other, **test, "p_holm": p})
    columns = ["measure", "model", "other", *PAIRED_COLUMNS[:-1], "p_holm", "problem"]
    return pd.DataFrame(rows, columns=columns)


def paired_tests_at(
    pairs: pd.DataFrame, couples: Sequence[tuple[str, str]], ks: Sequence[int] = (1,)
) -> pd.DataFrame:
    """`paired_tests` over the first k neighbours, by `test_set` if there is that column.

    A couple is tested on the sets of its second model, the baseline. Holm's correction spans all
    the tests of a measure.
    """
    tables = []
    for baseline in dict.fromkeys(other for _, other in couples):
        its_couples = [couple for couple in couples if couple[1] == baseline]
        parts: list[tuple[Row, pd.DataFrame]] = [({}, pairs)]
        if "test_set" in pairs:
            sets = pairs[pairs["model"] == baseline].groupby("test_set", observed=False)["target"]
            parts = [({"test_set": s}, pairs[pairs["target"].isin(words)]) for s, words in sets]
        for (label, part), k in product(parts, ks):
            tests = paired_tests(part[part["rank"] <= k], couples=its_couples)
            tables.append(tests.assign(**label, k=k)[[*label, "k", *tests.columns]])
    if not tables:
        labels = [*(["test_set"] if "test_set" in pairs else []), "k"]
        return pd.DataFrame(columns=[*labels, *paired_tests(pairs, couples=[]).columns])
    table = pd.concat(tables, ignore_index=True)
    return table.assign(p_holm=table.groupby("measure")["p"].transform(holm))


def holm(p: Array) -> Array:
    """Holm's step-down correction. A missing p stays missing, and does not count as a test."""
    # statsmodels' `multipletests` runs the garbage collector on each call, which is slow.
    p = np.array(p, float)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    p[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return p


def t_test(difference: float, error: float, df: float) -> Row:
    t, margin = difference / error, error * special.stdtrit(df, 1 - ALPHA / 2)
    interval = {"low": difference - margin, "high": difference + margin}
    return {"difference": difference, **interval, "t": t, "p": 2 * special.stdtr(df, -abs(t))}


def z_to_p(z: float) -> float:
    return float(2 * special.ndtr(-abs(z)))


def varies(values: Array) -> bool:
    """Whether the values differ by more than rounding."""
    return len(values) > 1 and bool(np.ptp(values) > 1e-9)


def complete(x: Array, y: Array) -> tuple[Array, Array]:
    """The entries of both where neither is missing."""
    keep = ~np.isnan(x + y)
    return x[keep], y[keep]
