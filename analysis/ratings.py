"""How well a model's scores agree with people's ratings of similarity."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from wordkin.analysis.effects import complete
from wordkin.analysis.pairs import Row
from wordkin.analysis.resampling import MIN_PAIRS, NO_VARIATION, TOO_FEW, Z, varies
from wordkin.core.arrays import Array
from wordkin.core.errors import InputError
from wordkin.core.words import normalise
from wordkin.graph.models import Model
from wordkin.loaders.tables import read_rows
from wordkin.models.measures import MEASURES

WORDS = (
    ("word1", "word 1", "# word 1", "word_1", "w1", "word", "target"),
    ("word2", "word 2", "word_2", "w2", "other", "neighbour", "neighbor"),
)
RATING = ("rating", "simlex999", "similarity", "sim", "score", "human (mean)", "mean")
TAGS = {"n": "noun", "v": "verb", "a": "adj"}
COLUMNS = ["model", "pairs", "left_out", "coverage", "spearman", "low", "high", "p"]


def read_ratings(
    path: Path, column: str | None = None, encoding: str = "utf-8", pos: str = "noun"
) -> pd.DataFrame:
    """A frame of `word other rating`. A POS column, as in SimLex-999, selects the rows of `pos`."""
    rows = list(read_rows(path, [*WORDS, (column.lower(),) if column else RATING], encoding))
    if rows and rows[0][0] == 1:  # no heading was recognised
        if column:
            raise InputError.at(path, None, f"no row has the headings word1, word2 and {column}.")
        rows = rows[math.isnan(_number(rows[0][1][2])) :]
    tags = {}
    with suppress(InputError):
        tags = {n: cells[2].lower() for n, cells in read_rows(path, [*WORDS, ("pos",)], encoding)}
    ratings = []
    for line, (word, other, text) in rows:
        if not math.isfinite(rating := _number(text)):
            raise InputError.at(
                path,
                line,
                f"{text!r} is no rating. Give rows of word, word and number, or head the words"
                " word1 and word2 and name the ratings with --ratings-column.",
            )
        if pos.lower().startswith(TAGS.get(tags.get(line, ""), "")):
            ratings.append((normalise(word), normalise(other), rating))
    if not ratings:
        raise InputError.at(path, None, f"it has no rows of {pos}, {pos} and rating.")
    return pd.DataFrame(ratings, columns=["word", "other", "rating"])


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def rating_correlation(ratings: Array, scores: Array) -> Row:
    """Spearman's ρ over the pairs that have a score, with Bonett and Wright's 95% interval."""
    x, y = complete(np.asarray(ratings, float), np.asarray(scores, float))
    row = {"pairs": len(x), "left_out": len(ratings) - len(x), "coverage": len(x) / len(ratings)}
    if len(x) < MIN_PAIRS:
        return {**row, "problem": TOO_FEW}
    if not varies(x) or not varies(y):
        return {**row, "problem": NO_VARIATION}
    rho, p = stats.spearmanr(x, y)
    margin = Z * np.sqrt((1 + rho**2 / 2) / (len(x) - 3))
    with np.errstate(divide="ignore"):
        low, high = np.tanh(np.arctanh(rho) + np.array([-margin, margin]))
    return {**row, "spearman": rho, "low": low, "high": high, "p": p}


def evaluate_ratings(models: list[Model], ratings: pd.DataFrame) -> pd.DataFrame:
    """Each model's ρ over the rated pairs whose words are both among its targets.

    `scores` is `exact`, or `lists` for a model that has only its neighbour lists. There, all pairs
    that are in neither word's list tie for the lowest score.
    """
    rows = []
    for model in models:
        first, second = (_positions(model, ratings[side]) for side in ("word", "other"))
        is_covered, is_exact = (first >= 0) & (second >= 0), model.entry["traversable"]
        scores = np.full(len(ratings), np.nan)
        similarity = _from_weights if is_exact else _from_lists
        scores[is_covered] = similarity(model, first[is_covered], second[is_covered])
        row = rating_correlation(ratings["rating"].to_numpy(), scores)
        rows.append({"model": model.name, "scores": "exact" if is_exact else "lists", **row})
    return pd.DataFrame(rows, columns=[*COLUMNS, "scores", "problem"])


def _positions(model: Model, words: pd.Series) -> Array:
    find = model.positions.get
    return np.array([find(word, find(word.replace("_", " "), -1)) for word in words])


def _from_weights(model: Model, first: Array, second: Array) -> list[float]:
    measure = MEASURES[model.recipe.measure]

    @cache
    def vector(position: int) -> tuple[pd.Index, Array]:
        table = model.weights(model.words[position])
        return pd.Index(table["feature"].to_pandas()), np.array(table["weight"])

    def similarity(one: int, other: int) -> float:
        (features, a), (other_features, b) = vector(one), vector(other)
        places = other_features.get_indexer(features)
        shared = np.flatnonzero(places >= 0)
        return float(measure.shares(a, b, shared, places[shared]).sum()) if len(shared) else 0

    return [similarity(*pair) for pair in zip(first.tolist(), second.tolist(), strict=True)]


def _from_lists(model: Model, first: Array, second: Array) -> list[float]:
    target, _, neighbour, score = model.pairs()
    is_rated = np.isin(target, [first, second]) & np.isin(neighbour, [first, second])
    pairs = zip(target[is_rated].tolist(), neighbour[is_rated].tolist(), strict=True)
    listed, floor = (
        dict(zip(pairs, score[is_rated].tolist(), strict=True)),
        score.min(initial=0) - 1,
    )
    return [
        max(listed.get((a, b), floor), listed.get((b, a), floor))
        for a, b in zip(first.tolist(), second.tolist(), strict=True)
    ]
