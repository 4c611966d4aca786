"""How a target's frequency, depth and class bear on the score of its nearest neighbour.

Each function takes scored pairs, and gives rows for each model. Where a test cannot be made, its
numbers are missing and `problem` says why.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

from wordkin.analysis.groups import in_main_classes
from wordkin.analysis.pairs import SCORES, Row, per_model, values_of
from wordkin.analysis.resampling import (
    ALPHA,
    MIN_PAIRS,
    NO_VARIATION,
    TOO_FEW,
    complete,
    holm,
    t_test,
    varies,
)
from wordkin.core.arrays import Array

MIN_GROUP = 5


def correlation(
    pairs: pd.DataFrame, factor: str = "log_frequency", measures: Sequence[str] = SCORES
) -> pd.DataFrame:
    """Pearson's r of each measure with `log_frequency` or `specificity`, as R's `cor.test`."""

    def rows(own: pd.DataFrame) -> Iterator[Row]:
        for measure in _present(own, measures):
            x, y = complete(values_of(own, factor), values_of(own, measure))
            yield {"factor": factor, "measure": measure, "n": len(x), **_pearson(x, y)}

    columns = ["factor", "measure", "n", "r", "low", "high", "t", "p", "problem"]
    return per_model(pairs, rows, columns)


def _pearson(x: Array, y: Array) -> Row:
    if len(x) < MIN_PAIRS:
        return {"problem": TOO_FEW}
    if not varies(x) or not varies(y):
        return {"problem": NO_VARIATION}
    result = stats.pearsonr(x, y)
    r, (low, high) = result.statistic, result.confidence_interval(1 - ALPHA)
    t = r * np.sqrt((len(x) - 2) / max(1 - r * r, np.finfo(float).eps))
    return {"r": r, "low": low, "high": high, "t": t, "p": result.pvalue}


def anova(
    pairs: pd.DataFrame, measures: Sequence[str] = SCORES, reference: str | None = None
) -> pd.DataFrame:
    """One-way ANOVA over the ten largest classes. R is the root of the explained variance.

    The interval of R inverts the noncentral F distribution.
    """

    def rows(own: pd.DataFrame) -> Iterator[Row]:
        for measure in _present(own, measures):
            sizes, means, within = _by_class(own, measure)
            yield {"measure": measure, "n": sizes.sum(), **_one_way(sizes, means, within)}

    columns = ["measure", "n", "R", "low", "high", "F", "df1", "df2", "p", "problem"]
    table = per_model(in_main_classes(pairs, reference), rows, columns)
    return table.astype({"df1": "Int64", "df2": "Int64"})


def _one_way(sizes: Array, means: Array, within: float) -> Row:
    n, groups = int(sizes.sum()), np.count_nonzero(sizes)
    if n - groups < MIN_PAIRS:
        return {"problem": TOO_FEW}
    if groups < 2:
        return {"problem": "only one class"}
    if within < 1e-12:
        return {"problem": NO_VARIATION}
    between = sizes @ (means - sizes @ means / n) ** 2
    df1, df2 = groups - 1, n - groups
    f = between / df1 / (within / df2)

    def bound(level: float) -> float:
        def excess(shift: float) -> float:
            return float(np.nan_to_num(special.ncfdtr(df1, df2, shift, f))) - level

        shift = optimize.brentq(excess, 0, 4 * f * df1 + 100) if excess(0) > 0 else 0
        return float(np.sqrt(shift / (shift + n)))

    return {
        "R": np.sqrt(between / (between + within)),
        "low": bound(1 - ALPHA / 2),
        "high": bound(ALPHA / 2),
        "F": f,
        "df1": df1,
        "df2": df2,
        "p": special.fdtrc(df1, df2, f),
    }


def class_contrasts(
    pairs: pd.DataFrame, measures: Sequence[str] = SCORES, reference: str | None = None
) -> pd.DataFrame:
    """Each class's mean minus that of the reference class, with the ANOVA's pooled variance.

    `p_holm` corrects for the number of classes.
    """

    def rows(own: pd.DataFrame) -> Iterator[Row]:
        names = own["semantic_class"].cat.categories
        for measure in _present(own, measures):
            sizes, means, within = _by_class(own, measure)
            tests = [_contrast(sizes, means, within, c, names) for c in range(1, len(names))]
            corrected = holm(np.array([test.get("p", np.nan) for test in tests]))
            for name, n, test, p in zip(names[1:], sizes[1:], tests, corrected, strict=True):
                labels = {"measure": measure, "semantic_class": name, "reference": names[0]}
                yield {**labels, "n": n, **test, "p_holm": p}

    labels = ["measure", "semantic_class", "reference", "n"]
    numbers = ["difference", "low", "high", "t", "p", "p_holm", "problem"]
    return per_model(in_main_classes(pairs, reference), rows, labels + numbers)


def _contrast(sizes: Array, means: Array, within: float, c: int, names: pd.Index) -> Row:
    if small := [names[i] for i in (0, c) if sizes[i] < MIN_GROUP]:
        return {"problem": f"{TOO_FEW} in {' and '.join(small)}"}
    if within < 1e-12:
        return {"problem": NO_VARIATION}
    df = sizes.sum() - np.count_nonzero(sizes)
    return t_test(means[c] - means[0], np.sqrt(within / df * (1 / sizes[0] + 1 / sizes[c])), df)


def _by_class(own: pd.DataFrame, measure: str) -> tuple[Array, Array, float]:
    """Each class's size and mean, and the sum of squares within the classes."""
    classes = own["semantic_class"].cat
    is_classed = classes.codes.to_numpy() >= 0
    codes, values = classes.codes.to_numpy()[is_classed], values_of(own, measure)[is_classed]
    sizes = np.bincount(codes, minlength=len(classes.categories))
    means = np.bincount(codes, values, len(sizes)) / sizes.clip(1)
    return sizes, means, float(np.sum((values - means[codes]) ** 2))


def joint_model(
    pairs: pd.DataFrame, measures: Sequence[str] = SCORES, reference: str | None = None
) -> pd.DataFrame:
    """One linear model of ln frequency, depth and class: what each adds to the other two.

    `slope` is the change in the measure per unit. `partial_R` is the root of the share that a
    factor explains of the variance that the others leave, and F tests it.
    """

    def rows(own: pd.DataFrame) -> Iterator[Row]:
        own = own[own["semantic_class"].notna() & ~np.isnan(values_of(own, "log_frequency"))]
        classes = own["semantic_class"].cat.remove_unused_categories()
        blocks = {name: values_of(own, name)[:, None] for name in ("log_frequency", "specificity")}
        blocks["semantic_class"] = pd.get_dummies(classes).to_numpy(float)[:, 1:]
        for measure in _present(own, measures):
            tests = _partial_tests(blocks, values_of(own, measure))
            for factor in blocks:
                yield {"measure": measure, "factor": factor, "n": len(own), **tests[factor]}

    columns = ["measure", "factor", "n", "slope", "low", "high", "partial_R", "F", "p", "problem"]
    return per_model(in_main_classes(pairs, reference), rows, columns)


def _partial_tests(blocks: dict[str, Array], y: Array) -> dict[str, Row]:
    from statsmodels.regression.linear_model import OLS

    if len(y) < MIN_PAIRS + sum(block.shape[1] for block in blocks.values()):
        return {name: {"problem": TOO_FEW} for name in blocks}
    tests: dict[str, Row] = {name: {"problem": NO_VARIATION} for name in blocks}
    usable = {name: block for name, block in blocks.items() if varies(block.ravel())}
    design = np.column_stack([np.ones(len(y)), *usable.values()])
    if np.linalg.matrix_rank(design) < design.shape[1]:
        return {name: {"problem": "the factors are collinear"} for name in blocks}
    fit = OLS(y, design).fit()
    if fit.ssr < 1e-12:
        return tests
    start = 1
    for name, block in usable.items():
        width = block.shape[1]
        test = fit.f_test(np.eye(design.shape[1])[start : start + width])
        f = float(test.fvalue)
        partial = np.sqrt(f * width / (f * width + fit.df_resid))
        tests[name] = {"partial_R": partial, "F": f, "p": float(test.pvalue)}
        if name != "semantic_class":
            low, high = fit.conf_int(ALPHA)[start]
            tests[name] |= {"slope": fit.params[start], "low": low, "high": high}
        start += width
    return tests


def effect_sizes(pairs: pd.DataFrame, reference: str | None = None) -> pd.DataFrame:
    """Heylen's table 1: Wu-Palmer's r with ln frequency and with depth, and its R with class."""
    measure = ["wu_palmer"]
    tables = [correlation(pairs, factor, measure) for factor in ("log_frequency", "specificity")]
    classes = anova(pairs, measure, reference).rename(columns={"R": "r"})
    table = pd.concat([*tables, classes.assign(factor="semantic_class")])
    table = table.sort_index(kind="stable").reset_index(drop=True)
    return table[["model", "factor", "n", "r", "low", "high", "p", "problem"]]


def _present(pairs: pd.DataFrame, measures: Sequence[str]) -> list[str]:
    """A user's own frame may hold only one of the two scores."""
    return [measure for measure in measures if measure in pairs or measure not in SCORES]
