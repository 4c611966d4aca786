"""Targets grouped by frequency, depth and class. The groups are the same for all models."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from wordkin.analysis.pairs import known, nearest, values_of
from wordkin.analysis.summaries import shares_by
from wordkin.core.arrays import Array
from wordkin.core.errors import WordkinError, choose

BANDS = 5
TAIL = 0.02  # the share of targets at either end that is pooled into the outer group
CLASSES = 10
# From concrete to abstract: each step as a lexicographer file, and as EuroWordNet names it.
CLINE = (
    ("artifact", "object"),
    ("location",),
    ("act", "event"),
    ("state", "situation"),
    ("cognition", "thought"),
)


def frequency_bands(pairs: pd.DataFrame, edges: Sequence[int] | None = None) -> pd.DataFrame:
    """Means and shares by frequency band (Heylen's figure 2).

    A new band starts at each of `edges`. By default five bands have the same width in ln
    frequency, but the outer two also take in the 2% of targets at their end.
    """
    frequencies = _of_targets(pairs, "frequency")
    frequencies = frequencies[frequencies > 0]
    if edges is not None and (not edges or any(a >= b for a, b in pairwise([0, *edges]))):
        raise WordkinError(
            "The bands must be ascending frequencies, as in --bands 20,100,500,2000."
        )
    starts = []
    if len(frequencies):
        lowest = int(frequencies.min())
        if edges is None:
            bulk = np.quantile(frequencies, [TAIL, 1 - TAIL])
            edges = np.geomspace(bulk[0], bulk[1], BANDS + 1)[1:-1].tolist()
        starts = [lowest, *sorted({round(edge) for edge in edges if round(edge) > lowest})]
    labels = [_span(first, after - 1) for first, after in pairwise(starts)]
    labels += [f"≥ {start:,}" for start in starts[-1:]]
    return shares_by(pairs, "band", _cut(values_of(pairs, "frequency"), starts, labels))


def depth_levels(pairs: pd.DataFrame) -> pd.DataFrame:
    """Means and shares by specificity (Heylen's figure 3). Rare extreme depths are pooled."""
    depths = _of_targets(pairs, "specificity")
    starts, labels = [], []
    if len(depths):
        first, last = np.quantile(depths, [TAIL, 1 - TAIL], method="nearest").astype(int).tolist()
        starts = [0, *range(first + 1, last + 1)]
        labels = [str(depth) for depth in range(first, last + 1)]
        if first == last:
            labels = [_span(int(depths.min()), int(depths.max()))]
        else:
            labels[0] = f"≤ {first}" if depths.min() < first else labels[0]
            labels[-1] = f"≥ {last}" if depths.max() > last else labels[-1]
    table = shares_by(pairs, "depth", _cut(values_of(pairs, "specificity"), starts, labels))
    return table.drop(columns="specificity")


def class_profiles(pairs: pd.DataFrame, reference: str | None = None) -> pd.DataFrame:
    """Mean depth, scores and shares by semantic class (Heylen's figure 4)."""
    classed = in_main_classes(pairs, reference)
    return shares_by(classed, "semantic_class", classed["semantic_class"].array)


def main_classes(pairs: pd.DataFrame, reference: str | None = None) -> list[str]:
    """The ten largest classes: the reference, then the cline, then the rest by size.

    The reference is by default the cline's first class that is there, or else the largest.
    """
    sizes = _targets(pairs)["semantic_class"].dropna().astype(str).value_counts()
    by_size = sorted(sizes.index, key=lambda name: (-sizes[name], name))
    if reference is not None:
        choose(dict.fromkeys(by_size), reference, "semantic class")
    largest = list(dict.fromkeys([*([reference] if reference else []), *by_size]))[:CLASSES]
    cline = [name for name in on_cline(largest) if name]
    return list(dict.fromkeys([*([reference] if reference else []), *cline, *largest]))


def on_cline(classes: Sequence[str]) -> list[str | None]:
    """The class at each step from concrete to abstract, where there is one."""
    return [next((name for name in step if name in classes), None) for step in CLINE]


def in_main_classes(pairs: pd.DataFrame, reference: str | None = None) -> pd.DataFrame:
    """The pairs with `semantic_class` as a categorical of `main_classes`, missing for others."""
    classes = pd.Index(main_classes(pairs, reference), dtype=object)
    codes = classes.get_indexer(pairs["semantic_class"].astype(object))
    return pairs.assign(semantic_class=pd.Categorical.from_codes(codes, classes))


def _targets(pairs: pd.DataFrame) -> pd.DataFrame:
    scored = known(nearest(pairs))
    return scored.drop_duplicates("target") if "target" in scored else scored


def _of_targets(pairs: pd.DataFrame, name: str) -> Array:
    values = values_of(_targets(pairs), name)
    return values[~np.isnan(values)]


def _cut(values: Array, starts: Sequence[int], labels: Sequence[str]) -> pd.Categorical:
    codes = np.searchsorted(starts, values, side="right") - 1
    return pd.Categorical.from_codes(np.where(np.isnan(values), -1, codes), labels)


def _span(first: int, last: int) -> str:
    return f"{first:,}" if first == last else f"{first:,}–{last:,}"
