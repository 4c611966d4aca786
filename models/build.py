"""Follow a recipe: targets, counts, weights, neighbours."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordkin.core.arrays import Array
from wordkin.core.errors import WordkinError, choose
from wordkin.core.jobs import LOCAL, Job
from wordkin.loaders.counts import TEXT, Counts, positions_in
from wordkin.loaders.relations import RELATIONS
from wordkin.models.nearest import nearest
from wordkin.models.recipes import Recipe
from wordkin.models.second_window import second_window_counts
from wordkin.models.source import Built, Source
from wordkin.models.tagging import cluster_words, tagged
from wordkin.models.third_order import NEIGHBOURS, ensemble, merged, neighbour_counts
from wordkin.models.vectors import weigh

ENSEMBLE_DEPTH = 100  # neighbours for which each member of an ensemble votes


class TooLittleData(WordkinError):
    """The counts cannot support a model. `run` skips it and builds the others."""


# Contexts that are computed from the stored ones: the table they start from, and the way.
DERIVED: dict[str, tuple[str, Callable[[Source, Recipe, pa.Array], Counts]]] = {
    "second-window": ("window", second_window_counts),
}


def build(source: Source, recipe: Recipe, job: Job = LOCAL) -> Built:
    if recipe.contexts == "blend":
        from wordkin.models.blend import build_blend

        return build_blend(source, recipe, job)
    base, derive = DERIVED.get(recipe.contexts, (recipe.contexts, None))
    words, frequencies = choose_targets(source, recipe, base)

    def counts_of(rows: pa.Array) -> Counts:
        counts = derive(source, recipe, rows) if derive else source.counts(base, rows)
        return with_relations(counts, recipe.relations)

    if recipe.clusters:
        # All words are clustered, so that a feature's senses do not depend on the targets.
        counts = counts_of(words if derive else source.frequencies(base)[0])
        clusters = cluster_words(counts, recipe.clusters, _part(job, 0.5))
        rows = positions_in(words, counts.words)
        counts, clusters = tagged(counts, clusters).take_words(rows), clusters[rows]
        job = _part(job, 0.5)
    else:
        counts = counts_of(words)
    kept = np.flatnonzero(counts.word_totals >= recipe.min_row)
    if len(kept) < 2:
        raise TooLittleData(
            f"it needs two targets or more, and {len(kept)} reach --min-row {recipe.min_row}."
            " Lower that, or count more text."
        )
    if len(kept) < len(words):
        counts = counts.take_words(kept)
    follow = _third_order if recipe.rounds else build_from_counts
    built = follow(counts, frequencies[kept], recipe, job)
    if recipe.clusters:
        table = pa.table({"word": built.words.cast(pa.string()), "cluster": clusters[kept]})
        return replace(built, tables={"clusters": table.filter(clusters[kept] > 0)})
    return built


def _third_order(counts: Counts, frequencies: Array, recipe: Recipe, job: Job) -> Built:
    """Find the neighbours as usual, and then feed them back in for each round."""
    job = _part(job, 1 / (recipe.rounds + 1))
    is_ensemble = recipe.combine == "ensemble"
    depth = max(recipe.k, ENSEMBLE_DEPTH) if is_ensemble else NEIGHBOURS
    built = second = build_from_counts(counts, frequencies, replace(recipe, k=depth), job)
    for left in reversed(range(recipe.rounds)):
        table = neighbour_counts(counts.words, built.nearest)
        if recipe.combine == "merge":
            table = merged(counts, table, recipe.features, recipe.min_cell)
        k = depth if left or is_ensemble else recipe.k
        built = build_from_counts(
            table, frequencies, replace(recipe, features=0, min_cell=1, k=k), job
        )
    if is_ensemble:
        found = ensemble([second.nearest, built.nearest], min(recipe.k, len(counts.words)))
        return replace(second, nearest=found, traversable=False)
    return replace(built, row_totals=counts.word_totals)


def _part(job: Job, share: float) -> Job:
    """The job, for a step that is this share of the whole."""
    return replace(job, advance=lambda amount: job.advance(amount * share))


def build_from_counts(
    counts: Counts, frequencies: Array, recipe: Recipe, job: Job = LOCAL
) -> Built:
    vectors = weigh(counts, recipe.weight, recipe.features, recipe.min_cell)
    found = nearest(vectors.weights, recipe.k, recipe.measure, job)
    if not found.score.any():
        raise TooLittleData(
            f"no two words share a feature within its limits (--min-cell {recipe.min_cell},"
            f" --min-row {recipe.min_row}). Lower them, or count more text."
        )
    return Built(counts.words, frequencies, counts.word_totals, found, vectors, traversable=True)


def choose_targets(source: Source, recipe: Recipe, contexts: str) -> tuple[pa.Array, Array]:
    """The recipe's targets and their frequencies, most frequent first."""
    if contexts == "dep" and source.has("forms") and not source.has("dep"):
        raise TooLittleData("the corpus has no dependency parse with UD or spaCy English labels.")
    if contexts == "window" and source.has("forms") and not source.has("window"):
        raise TooLittleData("no word has a content word within its window.")
    words, frequencies = source.frequencies(contexts)
    if recipe.words:
        kept = np.flatnonzero(pc.is_in(words, pa.array(recipe.words, TEXT)))
    else:
        kept = np.arange(min(recipe.targets or len(words), len(words)))
    if len(kept) < 2:
        raise TooLittleData(f"it needs two targets or more, and has {len(kept)}.")
    return words.take(kept), frequencies[kept]


def with_relations(counts: Counts, relations: tuple[str, ...]) -> Counts:
    """Keep the relations that are given by name, or by their number in Heylen's list."""
    if not relations:
        return counts
    numbered = {str(number): name for number, name in enumerate(RELATIONS, 1)}
    known = {name: name for name in (*RELATIONS, *pc.unique(counts.relations).to_pylist())}
    return counts.only([choose(known, numbered.get(r, r), "relation") for r in relations])
