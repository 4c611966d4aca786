"""Coverage, mean scores and the share of each relation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from wordkin.analysis.pairs import Row, each_model, per_model, values_of
from wordkin.analysis.resampling import mean_intervals
from wordkin.core.arrays import Array
from wordkin.graph.taxonomy import RELATIONS

MEANS = ("wu_palmer", "related", *RELATIONS)
WITH_INTERVALS = ("wu_palmer", "related")


def summarise(
    pairs: pd.DataFrame, *, overlap: bool = False, intervals: bool = False
) -> pd.DataFrame:
    """For each model: its coverage, mean Wu-Palmer, and the share of each relation.

    `coverage` is the share of targets with a scored pair, and `left_out` counts the pairs that the
    wordnet lacks. With `overlap`, each relation is tested on its own, so that a pair may have
    several. `intervals` adds 95% bootstrap intervals.
    """
    return pd.DataFrame(
        {"model": model, **summary}
        for model, own in each_model(pairs)
        for summary in _summaries(own, [np.inf], overlap, intervals)
    )


def summarise_at(
    pairs: pd.DataFrame, ks: Sequence[int], *, overlap: bool = False, intervals: bool = False
) -> pd.DataFrame:
    """`summarise` over each target's first k neighbours, by `test_set` if there is that column."""
    rows = []
    for model, own in each_model(pairs):
        for label, part in _test_sets(own):
            for k, summary in zip(ks, _summaries(part, ks, overlap, intervals), strict=True):
                rows.append({"model": model, **label, "k": k, **summary})
    table = pd.DataFrame(rows)
    spans = table.filter(like="_frequency")  # whole numbers, though an empty set has none
    return table.assign(**spans.convert_dtypes())


def _test_sets(pairs: pd.DataFrame) -> list[tuple[Row, pd.DataFrame]]:
    if "test_set" not in pairs:
        return [({}, pairs)]
    return [
        (
            {
                "test_set": name,
                "targets": part["target"].nunique(),
                "max_frequency": part["frequency"].max(),
                "min_frequency": part["frequency"].min(),
            },
            part,
        )
        for name, part in pairs.groupby("test_set", observed=False)
    ]


def _summaries(
    pairs: pd.DataFrame, ks: Sequence[float], overlap: bool, intervals: bool
) -> Iterator[Row]:
    owner, targets = pd.factorize(pairs["target"])
    ranks = pairs["rank"].to_numpy() if "rank" in pairs else np.ones(len(pairs))
    is_listed, is_scored = (pairs[name].notna().to_numpy() for name in ("neighbour", "wu_palmer"))
    values = {
        name: values_of(pairs, f"is_{name}" if overlap and name in RELATIONS else name)
        for name in MEANS
    }
    for k in ks:
        used = np.flatnonzero(is_scored & (ranks <= k))
        counts = np.bincount(owner[used], minlength=len(targets))
        row: Row = {
            "pairs": len(used),
            "left_out": np.count_nonzero(is_listed & (ranks <= k)) - len(used),
            "coverage": _mean(counts > 0),
        }
        bounds = {}
        if intervals:
            sums = [np.bincount(owner[used], values[n][used], len(counts)) for n in WITH_INTERVALS]
            found = mean_intervals(np.column_stack(sums), counts[:, None])
            bounds = dict(zip(WITH_INTERVALS, found.T, strict=True))
        for name in MEANS:
            row[name] = _mean(values[name][used])
            if name in bounds:
                row[f"{name}_low"], row[f"{name}_high"] = bounds[name]
        yield row


def _mean(values: Array) -> float:
    return float(values.mean()) if len(values) else np.nan


def shares_by(pairs: pd.DataFrame, name: str, groups: pd.Categorical) -> pd.DataFrame:
    """The means and shares of nearest neighbours, in groups that are given row by row."""
    means = [*(extra for extra in ("specificity", "inverse_path") if extra in pairs), *MEANS]

    def rows(own: pd.DataFrame) -> list[Row]:
        values = pd.DataFrame({mean: values_of(own, mean) for mean in means})
        grouped = values.groupby(own[name].array, observed=False)
        table = grouped.mean().assign(n=grouped.size())
        return table.rename_axis(name).reset_index().to_dict("records")

    return per_model(pairs.assign(**{name: groups}), rows, [name, "n", *means])
