"""The model `best`: neighbours by every kind of context, put in order by a few further clues."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from wordkin.core.errors import WordkinError
from wordkin.core.jobs import Job
from wordkin.models.blend_vectors import side_by_side, weigh_by_relation
from wordkin.models.build import TooLittleData, choose_targets, with_relations
from wordkin.models.clues import CLUES, Clue, Profiles, rerank
from wordkin.models.nearest import nearest
from wordkin.models.recipes import Recipe
from wordkin.models.source import Built, Source

TABLES = ("dep", "more-dep", "adjacent", "window")
SHORTLIST = 100


def build_blend(
    source: Source, recipe: Recipe, job: Job, clues: Mapping[str, Clue] = CLUES
) -> Built:
    if recipe.rounds or recipe.combine or recipe.clusters:
        raise WordkinError(
            "A blend takes no --rounds, --combine or --clusters. Try them on the model dep."
        )
    if not source.has("forms"):
        raise TooLittleData("it needs the counts of a corpus. For a table, give --contexts NAME.")
    words, frequencies = choose_targets(source, recipe, "forms")
    tables = [source.counts(name, words) for name in TABLES if source.has(name)]
    if not tables:
        raise TooLittleData("no target has a context: each stands alone in its sentence.")
    counts = with_relations(side_by_side(tables), recipe.relations)
    del tables
    kept = np.flatnonzero(counts.word_totals >= recipe.min_row)
    if len(kept) < 2:
        raise TooLittleData(f"fewer than two targets reach --min-row {recipe.min_row}.")
    if len(kept) < len(words):
        counts, frequencies = counts.take_words(kept), frequencies[kept]

    vectors = weigh_by_relation(counts, recipe)
    shortlists = nearest(vectors.weights, max(recipe.k, SHORTLIST), recipe.measure, job)
    if not shortlists.score.any():
        raise TooLittleData("no two words share a feature within its limits. Count more text.")
    profiles = Profiles.of(source.counts("forms", counts.words), shortlists)
    found = rerank(shortlists, profiles, clues, recipe.k, job)
    return Built(counts.words, frequencies, counts.word_totals, found, vectors)
