"""Whether an effect is stronger in one model than in another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from wordkin.analysis.effects import effect_sizes
from wordkin.analysis.groups import in_main_classes
from wordkin.analysis.odds import OUTCOMES, cells_of, class_odds, fit_logit, outcomes_of
from wordkin.analysis.pairs import Row, each_model, known, nearest, values_of
from wordkin.analysis.resampling import NO_VARIATION, Z, holm, resampled_sums, varies, z_to_p
from wordkin.core.arrays import Array
from wordkin.graph.taxonomy import RELATIONS

NUMERIC = ("log_frequency", "specificity")
NUMBERS = ["estimate", "other_estimate", "intervals_overlap", "difference", "low", "high", "p"]

Key = tuple[str, str]  # the factor, and what it acts on


@dataclass(frozen=True)
class Effect:
    estimate: float
    low: float
    high: float
    replicates: Array


def effect_differences(pairs: pd.DataFrame, reference: str | None = None) -> pd.DataFrame:
    """Compare each effect between every two models.

    An effect `on` Wu-Palmer is an r of table 1, and one on a relation is a change in log odds.
    `intervals_overlap` is Heylen's test. The bootstrap over targets is sharper, because it draws
    the same targets for both models. `p_holm` corrects for the number of couples of models.
    """
    classed = in_main_classes(nearest(pairs), reference)
    sizes, odds = effect_sizes(pairs, reference), class_odds(pairs, reference)
    targets = pd.Index(known(classed)["target"].unique())
    effects = {
        model: dict(
            _effects(known(own), targets, sizes[sizes.model == model], odds[odds.model == model])
        )
        for model, own in each_model(classed)
    }
    classes = classed["semantic_class"].cat.categories[1:]
    keys = [(factor, "wu_palmer") for factor in (*NUMERIC, "semantic_class")]
    keys += [(f, r) for f in (*NUMERIC, *map(_class_factor, classes)) for r in RELATIONS]
    couples, rows = list(combinations(effects, 2)), []
    for key in keys:
        tests = [_compare({name: effects[name].get(key) for name in two}) for two in couples]
        corrected = holm(np.array([test.get("p", np.nan) for test in tests]))
        for (model, other), test, p in zip(couples, tests, corrected, strict=True):
            labels = {"factor": key[0], "on": key[1], "model": model, "other": other}
            rows.append({**labels, **test, "p_holm": p})
    columns = ["factor", "on", "model", "other", *NUMBERS, "p_holm", "problem"]
    return pd.DataFrame(rows, columns=columns).astype({"intervals_overlap": "boolean"})


def _class_factor(name: str) -> str:
    return f"class {name}"


def _compare(two: dict[str, Effect | None]) -> Row:
    first, second = two.values()
    if first is None or second is None:
        return {"problem": f"no estimate for {' or '.join(n for n, e in two.items() if not e)}"}
    gap, gaps = first.estimate - second.estimate, first.replicates - second.replicates
    gaps = gaps[np.isfinite(gaps)]
    row = {"estimate": first.estimate, "other_estimate": second.estimate, "difference": gap}
    row["intervals_overlap"] = first.low <= second.high and second.low <= first.high
    if not varies(gaps):
        return {**row, "problem": NO_VARIATION}
    error = gaps.std(ddof=1)
    return {**row, "low": gap - Z * error, "high": gap + Z * error, "p": z_to_p(gap / error)}


def _effects(
    own: pd.DataFrame, targets: pd.Index, sizes: pd.DataFrame, odds: pd.DataFrame
) -> Iterator[tuple[Key, Effect]]:
    """One model's effects that can be estimated, each in every resample of all `targets`."""
    y, outcomes, cells = values_of(own, "wu_palmer"), outcomes_of(own), cells_of(own)
    classes = own["semantic_class"].cat.categories
    members = own["semantic_class"].cat.codes.to_numpy()[:, None] == np.arange(len(classes))
    terms = {
        "cells": cells,
        "class sums": members * y[:, None],
        "squares": (members.any(axis=1) * y * y)[:, None],
    }
    fits = {factor: fit_logit(values_of(own, factor), outcomes) for factor in NUMERIC}
    for factor, fit in fits.items():
        x = values_of(own, factor)
        moments = np.column_stack([np.ones_like(x), x, y, x * x, y * y, x * y])
        terms[factor] = np.where(np.isnan(x)[:, None], 0, moments)
        terms |= {f"{factor} {name}": pull[:, None] for name, pull in fit.influences.items()}
    sums = _resample(terms, targets.get_indexer(own["target"]), len(targets))
    counts = sums["cells"].reshape(len(sums["cells"]), len(classes), len(OUTCOMES))

    for size in sizes[sizes.problem.isna()].itertuples():
        with np.errstate(all="ignore"):  # a resample without variation is dropped in `_compare`
            if size.factor in NUMERIC:
                replicates = _r(*sums[size.factor].T)
            else:
                replicates = _anova_r(counts.sum(axis=2), sums["class sums"], sums["squares"][:, 0])
        yield (size.factor, "wu_palmer"), Effect(size.r, size.low, size.high, replicates)
    for factor, fit in fits.items():
        for name, (slope, error) in fit.slopes.items():
            yield (factor, name), _wald(slope, error, slope + sums[f"{factor} {name}"][:, 0])
    logs = np.log(counts.clip(0.5))  # a resample may empty a small cell
    for row in odds[odds.problem.isna()].itertuples():
        c, o = classes.get_loc(row.semantic_class), OUTCOMES.index(row.relation)
        replicates = logs[:, c, o] - logs[:, c, 0] - logs[:, 0, o] + logs[:, 0, 0]
        key = _class_factor(row.semantic_class), row.relation
        yield key, _wald(row.coefficient, row.se, replicates)


def _resample(terms: dict[str, Array], rows: Array, size: int) -> dict[str, Array]:
    ends = np.cumsum([term.shape[1] for term in terms.values()])
    columns = np.zeros((size, ends[-1]))
    columns[rows] = np.hstack(list(terms.values()))
    return dict(zip(terms, np.hsplit(resampled_sums(columns), ends[:-1]), strict=True))


def _wald(estimate: float, error: float, replicates: Array) -> Effect:
    return Effect(estimate, estimate - Z * error, estimate + Z * error, replicates)


def _r(n: Array, x: Array, y: Array, xx: Array, yy: Array, xy: Array) -> Array:
    return (n * xy - x * y) / np.sqrt((n * xx - x * x) * (n * yy - y * y))


def _anova_r(sizes: Array, sums: Array, squares: Array) -> Array:
    of_mean = sums.sum(axis=1) ** 2 / sizes.sum(axis=1)
    return np.sqrt(((sums**2 / sizes.clip(1)).sum(axis=1) - of_mean) / (squares - of_mean))
