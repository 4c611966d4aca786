"""Whether an effect is stronger in one model than in another."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product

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
Resample = Callable[[dict[str, Array]], dict[str, Array]]


@dataclass(frozen=True)
class Effect:
    estimate: float
    low: float
    high: float
    replicates: Array


def effect_differences(pairs: pd.DataFrame, reference: str | None = None) -> pd.DataFrame:
    """Compare each r and R of table 1 between every two models.

    `intervals_overlap` is Heylen's test. The bootstrap over targets is sharper, because it draws
    the same targets for both models. `p_holm` corrects for the number of couples of models.
    """
    keys = [(factor, "wu_palmer") for factor in (*NUMERIC, "semantic_class")]
    classed = in_main_classes(pairs, reference)
    return _differences(classed, effect_sizes(pairs, reference), _size_effects, keys)


def odds_differences(pairs: pd.DataFrame, reference: str | None = None) -> pd.DataFrame:
    """As `effect_differences`, for the logits' coefficients: the changes in log odds."""
    classed = in_main_classes(pairs, reference)
    classes = map(_class_factor, classed["semantic_class"].cat.categories[1:])
    keys = list(product([*NUMERIC, *classes], RELATIONS))
    return _differences(classed, class_odds(pairs, reference), _odds_effects, keys)


def _differences(
    pairs: pd.DataFrame,
    estimates: pd.DataFrame,
    find: Callable[[pd.DataFrame, pd.DataFrame, Resample], Iterator[tuple[Key, Effect]]],
    keys: list[Key],
) -> pd.DataFrame:
    pairs, estimates = nearest(pairs), estimates[estimates["problem"].isna()]
    targets, effects = pd.Index(pairs["target"].unique()), {}
    for model, own in each_model(pairs):
        scored = known(own)
        resample = partial(_resample, targets.get_indexer(scored["target"]), len(targets))
        effects[model] = dict(find(scored, estimates[estimates["model"] == model], resample))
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


def _size_effects(
    own: pd.DataFrame, sizes: pd.DataFrame, resample: Resample
) -> Iterator[tuple[Key, Effect]]:
    y, classes = values_of(own, "wu_palmer"), own["semantic_class"].cat
    members = classes.codes.to_numpy()[:, None] == np.arange(len(classes.categories))
    terms = {"sizes": members, "sums": members * y[:, None], "squares": members * y[:, None] ** 2}
    for factor in NUMERIC:
        x = values_of(own, factor)
        moments = np.column_stack([np.ones_like(x), x, y, x * x, y * y, x * y])
        terms[factor] = np.where(np.isnan(x)[:, None], 0, moments)
    sums = resample(terms)
    with np.errstate(all="ignore"):  # a resample without variation is dropped in `_compare`
        replicates = {factor: _r(*sums[factor].T) for factor in NUMERIC}
        replicates["semantic_class"] = _anova_r(sums["sizes"], sums["sums"], sums["squares"])
    for row in sizes.itertuples():
        yield (row.factor, "wu_palmer"), Effect(row.r, row.low, row.high, replicates[row.factor])


def _odds_effects(
    own: pd.DataFrame, odds: pd.DataFrame, resample: Resample
) -> Iterator[tuple[Key, Effect]]:
    fits = {factor: fit_logit(values_of(own, factor), outcomes_of(own)) for factor in NUMERIC}
    terms = {"cells": cells_of(own)}
    for factor, fit in fits.items():
        terms |= {f"{factor} {name}": pull[:, None] for name, pull in fit.influences.items()}
    sums = resample(terms)
    for factor, fit in fits.items():
        for name, (slope, error) in fit.slopes.items():
            yield (factor, name), _wald(slope, error, slope + sums[f"{factor} {name}"][:, 0])
    classes = own["semantic_class"].cat.categories
    counts = sums["cells"].reshape(len(sums["cells"]), len(classes), len(OUTCOMES))
    logs = np.log(counts.clip(0.5))  # a resample may empty a small cell
    for row in odds.itertuples():
        c, o = classes.get_loc(row.semantic_class), OUTCOMES.index(row.relation)
        replicates = logs[:, c, o] - logs[:, c, 0] - logs[:, 0, o] + logs[:, 0, 0]
        key = _class_factor(row.semantic_class), row.relation
        yield key, _wald(row.coefficient, row.se, replicates)


def _resample(rows: Array, size: int, terms: dict[str, Array]) -> dict[str, Array]:
    """Sum each term's columns in every resample of all targets, of which a model has `rows`."""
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
    between = (sums**2 / sizes.clip(1)).sum(axis=1) - of_mean
    return np.sqrt(between / (squares.sum(axis=1) - of_mean))
