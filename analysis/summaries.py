"""Coverage, mean scores and the share of each relation."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wordkin.analysis.pairs import Row, each_model, known, per_model, values_of
from wordkin.analysis.resampling import mean_intervals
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
        {"model": model, **_summary(own, overlap, intervals)} for model, own in each_model(pairs)
    )


def summarise_at(
    pairs: pd.DataFrame, ks: Sequence[int], *, overlap: bool = False, intervals: bool = False
) -> pd.DataFrame:
    """`summarise` over each target's first k neighbours, by `test_set` if there is that column."""
    rows = []
    for model, own in each_model(pairs):
        for label, part in _test_sets(own):
            for k in ks:
                summary = _summary(part[part["rank"] <= k], overlap, intervals)
                rows.append({"model": model, **label, "k": k, **summary})
    return pd.DataFrame(rows)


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


def _summary(pairs: pd.DataFrame, overlap: bool, intervals: bool) -> Row:
    scored = known(pairs)
    owner, covered = pd.factorize(scored["target"])
    row: Row = {
        "pairs": len(scored),
        "left_out": int(pairs["neighbour"].count()) - len(scored),
        "coverage": len(covered) / pairs["target"].nunique() if len(pairs) else np.nan,
    }
    bounds = {}
    if intervals:
        sums = [np.bincount(owner, values_of(scored, name)) for name in WITH_INTERVALS]
        counts = [np.bincount(owner)] * len(sums)
        found = mean_intervals(np.column_stack(sums), np.column_stack(counts))
        bounds = dict(zip(WITH_INTERVALS, found.T, strict=True))
    for name in MEANS:
        row[name] = _mean(scored, f"is_{name}" if overlap and name in RELATIONS else name)
        if name in bounds:
            row[f"{name}_low"], row[f"{name}_high"] = bounds[name]
    return row


def _mean(pairs: pd.DataFrame, name: str) -> float:
    return float(values_of(pairs, name).mean()) if len(pairs) else np.nan


def shares_by(pairs: pd.DataFrame, name: str, groups: pd.Categorical) -> pd.DataFrame:
    """The means and shares of nearest neighbours, in groups that are given row by row."""
    means = [*(extra for extra in ("specificity", "inverse_path") if extra in pairs), *MEANS]

    def rows(own: pd.DataFrame) -> list[Row]:
        values = pd.DataFrame({mean: values_of(own, mean) for mean in means})
        grouped = values.groupby(own[name].array, observed=False)
        table = grouped.mean().assign(n=grouped.size())
        return table.rename_axis(name).reset_index().to_dict("records")

    return per_model(pairs.assign(**{name: groups}), rows, [name, "n", *means])
