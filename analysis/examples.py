"""Neighbours to read beside the numbers."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from wordkin.analysis.pairs import Row, per_model
from wordkin.graph.taxonomy import NO_RELATION

COLUMNS = ["target", "neighbour", "frequency", "wu_palmer", "relation"]


def examples(pairs: pd.DataFrame, count: int = 6) -> pd.DataFrame:
    """Good and bad nearest neighbours, evenly spaced from frequent to rare targets.

    A good one has a relation. A bad one has none, and is in the lowest quarter by Wu-Palmer.
    """

    def rows(own: pd.DataFrame) -> Iterator[Row]:
        own = own.sort_values("frequency", ascending=False, kind="stable")
        is_related = own["relation"] != NO_RELATION
        is_far = own["wu_palmer"] <= own["wu_palmer"].quantile(0.25)
        for kind, chosen in ("good", own[is_related]), ("bad", own[is_far & ~is_related]):
            places = np.linspace(0, len(chosen) - 1, min(count, len(chosen))).astype(int)
            yield from chosen.iloc[places][COLUMNS].assign(kind=kind).to_dict("records")

    return per_model(pairs, rows, ["kind", *COLUMNS])
