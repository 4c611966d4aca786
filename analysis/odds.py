"""Multinomial logits: the odds of each relation, against no relation."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import special, stats

from wordkin.analysis.effects import MIN_GROUP
from wordkin.analysis.groups import in_main_classes
from wordkin.analysis.pairs import Row, per_model, values_of
from wordkin.analysis.resampling import MIN_PAIRS, NO_VARIATION, TOO_FEW, Z, varies, z_to_p
from wordkin.core.arrays import Array
from wordkin.graph.taxonomy import NO_RELATION, RELATIONS

OUTCOMES = (NO_RELATION, *RELATIONS)
NUMBERS = ["coefficient", "se", "odds_change", "low", "high", "p", "LR", "LR_df", "LR_p", "problem"]
MAX_STEPS = 35
SIMULATED_TABLES = 4999


@dataclass
class Logit:
    """A fit on one numeric factor. Each relation has either a slope or a problem."""

    problems: dict[str, str]
    slopes: dict[str, tuple[float, float]] = field(default_factory=dict)  # with standard errors
    test: Row = field(default_factory=dict)
    # How far each pair moves a slope, to first order: what a bootstrap needs, without refitting.
    influences: dict[str, Array] = field(default_factory=dict)


def relation_odds(pairs: pd.DataFrame, factor: str = "log_frequency") -> pd.DataFrame:
    """The change in each relation's odds per unit of `log_frequency` or `specificity`.

    An `odds_change` of 0.22 is +22%, and `low` and `high` are its Wald interval. `LR` tests the
    whole model. A relation that cannot be estimated is named, and left out of the fit.
    """

    def rows(own: pd.DataFrame) -> Iterator[Row]:
        x, outcomes = values_of(own, factor), outcomes_of(own)
        fit = fit_logit(x, outcomes)
        for code, relation in enumerate(RELATIONS, 1):
            row = {
                "factor": factor,
                "relation": relation,
                "n": np.sum(~np.isnan(x[outcomes == code])),
            }
            if relation in fit.slopes:
                yield {**row, **_wald(*fit.slopes[relation]), **fit.test}
            else:
                yield {**row, "problem": fit.problems[relation]}

    return per_model(pairs, rows, ["factor", "relation", "n", *NUMBERS]).astype({"LR_df": "Int64"})


def fit_logit(x: Array, outcomes: Array) -> Logit:
    """Fit outcomes, as positions in `OUTCOMES`, on a factor that may have missing values."""
    from statsmodels.discrete.discrete_model import MNLogit

    outcomes = np.where(np.isnan(x), -1, outcomes)
    problems = {
        relation: problem
        for code, relation in enumerate(RELATIONS, 1)
        if (problem := _obstacle(relation, x[outcomes == code], x[outcomes == 0]))
    }
    fitted = [relation for relation in RELATIONS if relation not in problems]
    if not fitted:
        return Logit(problems)
    is_used = np.isin(outcomes, [0, *map(OUTCOMES.index, fitted)])
    _, y, sizes = np.unique(outcomes[is_used], return_inverse=True, return_counts=True)
    model = MNLogit(y, np.column_stack([np.ones(len(y)), x[is_used] - x[is_used].mean()]))
    null = np.column_stack([np.log(sizes[1:] / sizes[0]), np.zeros(len(fitted))]).ravel()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # convergence is judged below
        try:
            result = model.fit(null, method="newton", maxiter=MAX_STEPS, disp=False)
            errors = result.bse[1] if result.mle_retvals["converged"] else [np.nan]
        except (np.linalg.LinAlgError, ValueError):
            errors = [np.nan]
    if not np.isfinite(errors).all():
        return Logit(problems | dict.fromkeys(fitted, "no convergence"))
    influences = np.zeros((len(x), len(fitted)))
    influences[is_used] = (model.score_obs(result.params.T.ravel()) @ result.cov_params())[:, 1::2]
    ratio = max(0, 2 * (result.llf - sizes @ np.log(sizes / len(y))))
    return Logit(
        problems,
        dict(zip(fitted, zip(result.params[1], errors, strict=True), strict=True)),
        {"LR": ratio, "LR_df": len(fitted), "LR_p": special.chdtrc(len(fitted), ratio)},
        dict(zip(fitted, influences.T, strict=True)),
    )


def _obstacle(relation: str, related: Array, unrelated: Array) -> str | None:
    """The estimates are finite if each relation's range overlaps that of the unrelated pairs."""
    if not len(related):
        return f"empty cell: no {relation}"
    if len(related) < MIN_GROUP or len(unrelated) < MIN_PAIRS:
        return TOO_FEW
    if not varies(np.append(related, unrelated)):
        return NO_VARIATION
    if related.min() >= unrelated.max() or related.max() <= unrelated.min():
        return f"separation: the factor alone tells {relation} from {NO_RELATION}"
    return None


def class_odds(pairs: pd.DataFrame, reference: str | None = None) -> pd.DataFrame:
    """The change in each relation's odds from the reference class to each other class.

    With a single categorical factor the multinomial logit has a closed form: log odds ratios. An
    empty cell thus spoils only the rows that need it, and those name it.
    """

    def rows(own: pd.DataFrame) -> Iterator[Row]:
        names = own["semantic_class"].cat.categories
        counts = cells_of(own).sum(axis=0).reshape(len(names), len(OUTCOMES))
        test = _independence(counts)
        for c, name in enumerate(names[1:], 1):
            for o, relation in enumerate(RELATIONS, 1):
                row = {"semantic_class": name, "reference": names[0], "relation": relation}
                yield {**row, "n": counts[c, o], **test, **_odds_ratio(counts, c, o, names)}

    columns = ["semantic_class", "reference", "relation", "n", *NUMBERS]
    return per_model(in_main_classes(pairs, reference), rows, columns).astype({"LR_df": "Int64"})


def _odds_ratio(counts: Array, c: int, o: int, names: pd.Index) -> Row:
    cells = [(c, o), (c, 0), (0, o), (0, 0)]
    if empty := [f"{names[i]} × {OUTCOMES[j]}" for i, j in cells if not counts[i, j]]:
        return {"problem": f"empty cell: {', '.join(empty)}"}
    if small := [names[i] for i in (0, c) if counts[i].sum() < MIN_PAIRS]:
        return {"problem": f"{TOO_FEW} in {' and '.join(small)}"}
    sizes = np.array([counts[cell] for cell in cells])
    return _wald(np.log(sizes) @ [1, -1, -1, 1], np.sqrt(np.sum(1 / sizes)))


def _independence(counts: Array) -> Row:
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2 or counts.sum() < MIN_PAIRS * len(counts):
        return {}
    expected = stats.contingency.expected_freq(counts)

    def ratio(tables: Array) -> Array:
        return 2 * special.xlogy(tables, tables / expected).sum(axis=(-2, -1))

    observed, df = float(ratio(counts)), (counts.shape[0] - 1) * (counts.shape[1] - 1)
    p = special.chdtrc(df, observed)
    if expected.min() < MIN_GROUP:  # χ² is a poor guide to sparse tables
        tables = stats.random_table(counts.sum(axis=1), counts.sum(axis=0), seed=0)
        as_large = np.sum(ratio(tables.rvs(SIMULATED_TABLES)) >= observed - 1e-9)
        p = (as_large + 1) / (SIMULATED_TABLES + 1)
    return {"LR": observed, "LR_df": df, "LR_p": p}


def _wald(coefficient: float, error: float) -> Row:
    change, low, high = np.expm1(coefficient + np.array([0, -Z, Z]) * error)
    row = {"coefficient": coefficient, "se": error, "p": z_to_p(coefficient / error)}
    return {**row, "odds_change": change, "low": low, "high": high}


def outcomes_of(pairs: pd.DataFrame) -> Array:
    """Each pair's relation, as a position in `OUTCOMES`."""
    return pd.Index(OUTCOMES).get_indexer(pairs["relation"])


def cells_of(pairs: pd.DataFrame) -> Array:
    """For each pair, a mark in the column of its class and outcome; the classes vary slowest."""
    classes = pairs["semantic_class"].cat
    cell = classes.codes.to_numpy(int) * len(OUTCOMES) + outcomes_of(pairs)
    return cell[:, None] == np.arange(len(classes.categories) * len(OUTCOMES))
