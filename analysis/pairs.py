"""The frame of scored pairs, from which every analysis starts.

It has a row for each target and neighbour:

- `model`, `target`, `rank`, `neighbour`, and the target's `frequency`
- `wu_palmer`, `inverse_path`, and Heylen's one `relation`; missing if the wordnet lacks a word
- `is_synonym`, `is_hyponym`, `is_hypernym`, `is_cohyponym`: each relation tested on its own
- the target's `specificity` and `semantic_class`, from `describe_targets`
- the target's `test_set`, from `assign_test_sets`

A target without neighbours keeps one row, with no neighbour, so that it counts against coverage.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from wordkin.core.arrays import Array
from wordkin.core.errors import WordkinError
from wordkin.graph.taxonomy import LABELS, NO_RELATION, RELATIONS, Taxonomy

SCORES = ("wu_palmer", "inverse_path")
TEST_SETS = ("HF", "MF", "LF")
TEST_SET_SIZE = 1000
TEST_SET_MIN_ROW = 10

Row = dict[str, Any]
RankRange = tuple[int, int]


def score_pairs(
    words: Sequence[str],
    frequencies: Array,
    target: Array,
    rank: Array,
    neighbour: Array,
    taxonomy: Taxonomy,
    *,
    model: str = "model",
) -> pd.DataFrame:
    """Score neighbour lists, in which targets and neighbours are positions in `words`.

    >>> lists = np.array([0]), np.array([1]), np.array([1])
    >>> score_pairs(["dog", "puppy"], np.array([9, 2]), *lists, Taxonomy.english()).relation[0]
    'hyponym'
    """
    return score(list_pairs(words, frequencies, target, rank, neighbour, model=model), taxonomy)


def list_pairs(
    words: Sequence[str],
    frequencies: Array,
    target: Array,
    rank: Array,
    neighbour: Array,
    *,
    model: str = "model",
) -> pd.DataFrame:
    """The pairs before they are scored, in the order of `words`."""
    target = np.asarray(target, np.int64)
    lonely = np.flatnonzero(np.bincount(target, minlength=len(words)) == 0)
    target = np.append(target, lonely)
    order = np.argsort(target, kind="stable")
    spellings = pd.array([*words, None], dtype="string[pyarrow]")
    return pd.DataFrame(
        {
            "model": model,
            "target": spellings[target[order]],
            "rank": np.append(rank, np.ones_like(lonely)).astype(np.int32)[order],
            "neighbour": spellings[
                np.append(neighbour, np.full_like(lonely, -1)).astype(int)[order]
            ],
            "frequency": np.asarray(frequencies)[target[order]],
        }
    )


def score(pairs: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """Add the wordnet's measures to any frame with a `target` and a `neighbour` column."""
    codes, words = pd.factorize(pd.concat([pairs["target"], pairs["neighbour"]]))
    targets, neighbours = np.split(codes, 2)
    is_pair = (targets >= 0) & (neighbours >= 0)
    found = taxonomy.compare(words.tolist(), targets.clip(0), neighbours.clip(0))
    is_known = found.known & is_pair
    return pairs.assign(
        wu_palmer=np.where(is_known, found.wu_palmer, np.nan),
        inverse_path=np.where(is_known, found.inverse_path, np.nan),
        relation=pd.Categorical.from_codes(np.where(is_known, found.labels, -1), LABELS),
        **{
            f"is_{relation}": is_known & (found.relations >> bit & 1 == 1)
            for bit, relation in enumerate(RELATIONS)
        },
    )


def describe_targets(
    pairs: pd.DataFrame, taxonomy: Taxonomy, class_depth: int | None = None
) -> pd.DataFrame:
    """Add each target's `specificity` and `semantic_class`, the same for all models."""
    if class_depth is not None and class_depth < 1:
        raise WordkinError(f"--class-depth must be 1 or more, not {class_depth}.")
    codes, targets = pd.factorize(pairs["target"])
    words = targets.tolist()
    depths = taxonomy.specificity(words)
    classes = pd.array(taxonomy.semantic_classes(words, class_depth), dtype="string[pyarrow]")
    return pairs.assign(
        specificity=np.where(depths > 0, depths, np.nan)[codes], semantic_class=classes[codes]
    )


def assign_test_sets(
    words: Sequence[str],
    taxonomy: Taxonomy,
    row_totals: Array | None = None,
    ranks: Sequence[RankRange] | None = None,
) -> pd.Series:
    """Each word's test set, if it is in one. `words` come most frequent first.

    HF, MF and LF are the first, middle and last 1,000 words that the wordnet knows and that have
    a row total of 10 or more, or a third each if there are too few. `ranks` sets other ranges of
    those words, counted from 1 and inclusive. Use it as `pairs.target.map(sets)`.
    """
    is_eligible = taxonomy.knows(words)
    if row_totals is not None:
        is_eligible &= np.asarray(row_totals) >= TEST_SET_MIN_ROW
    eligible = np.flatnonzero(is_eligible)
    if ranks is None:
        size = min(TEST_SET_SIZE, len(eligible) // 3)
        starts = 0, (len(eligible) - size) // 2, len(eligible) - size
        ranks = [(start + 1, start + size) for start in starts]
    else:
        _check_ranks(ranks)
    names = TEST_SETS if len(ranks) == 3 else [f"{first}-{last}" for first, last in ranks]
    codes = np.full(len(words), -1)
    for code, (first, last) in enumerate(ranks):
        codes[eligible[first - 1 : last]] = code
    return pd.Series(pd.Categorical.from_codes(codes, names), index=words, name="test_set")


def _check_ranks(ranks: Sequence[RankRange]) -> None:
    are_apart = all(before[1] < after[0] for before, after in pairwise(ranks))
    if not ranks or not are_apart or not all(1 <= first <= last for first, last in ranks):
        raise WordkinError(
            "The rank ranges must start at 1 or later, ascend and not overlap,"
            " as in --ranks 1-1000,2001-3000,4001-5000."
        )


def shuffle(pairs: pd.DataFrame, taxonomy: Taxonomy, seed: int = 0) -> pd.DataFrame:
    """What chance would score: each model's own neighbours, dealt out anew among its targets.

    Neighbours move only between scored pairs of one rank and test set, so the words that a model
    favours keep their weight. A word that is dealt to itself is dropped.
    """
    pairs = pairs.reset_index(drop=True)
    scored = known(pairs)
    keys = [key for key in ("model", "test_set", "rank") if key in pairs]
    groups = scored.groupby(keys, observed=True, dropna=False).indices if keys else {0: slice(None)}
    source = np.arange(len(pairs))
    for members in groups.values():
        rows = scored.index.to_numpy()[members]
        source[rows] = np.random.default_rng(seed).permutation(rows)
    dealt = pairs.assign(neighbour=pairs["neighbour"].array[source])
    return score(dealt[~dealt["target"].eq(dealt["neighbour"]).fillna(False)], taxonomy)


def known(pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs that the wordnet could score."""
    return pairs[pairs["wu_palmer"].notna()]


def nearest(pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs of rank 1: one to a target, so that tests may take them as independent."""
    return pairs[pairs["rank"] == 1] if "rank" in pairs else pairs


def values_of(pairs: pd.DataFrame, name: str) -> Array:
    """A column as numbers. Also `log_frequency`, and 0 or 1 for `related` or a relation."""
    if name == "log_frequency" and name not in pairs:
        frequency = values_of(pairs, "frequency")
        return np.log(np.where(frequency > 0, frequency, np.nan))
    if name == "related":
        return (pairs["relation"] != NO_RELATION).to_numpy(float)
    if name in RELATIONS:
        return (pairs["relation"] == name).to_numpy(float)
    return pairs[name].to_numpy(float, na_value=np.nan)


def each_model(pairs: pd.DataFrame) -> Iterable[tuple[Any, pd.DataFrame]]:
    """Each model's name and pairs. A frame without a `model` column is one model."""
    has_models = "model" in pairs and len(pairs) > 0
    return pairs.groupby("model", sort=False, observed=True) if has_models else [("model", pairs)]


def per_model(
    pairs: pd.DataFrame, analyse: Callable[[pd.DataFrame], Iterable[Row]], columns: Sequence[str]
) -> pd.DataFrame:
    """Gather the rows that `analyse` makes of each model's scored nearest neighbours."""
    rows = [
        {"model": model, **row}
        for model, own in each_model(nearest(pairs))
        for row in analyse(known(own))
    ]
    return pd.DataFrame(rows, columns=["model", *columns])
