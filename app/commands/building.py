"""`build` and `drop`."""

from __future__ import annotations

from typing import Annotated

import typer
from typer import Argument, Option

from wordkin.commands.shared import (
    SchedulerOption,
    StoreOption,
    TargetsOption,
    WordnetOption,
    listed,
    number_or_path,
    thesaurus,
)

commands = typer.Typer()


@commands.command()
def build(
    model: Annotated[str, Argument(help="A standard model, one in the store, or a new name.")],
    name: Annotated[str | None, Option(help="Keep the result under this name.")] = None,
    contexts: Annotated[str | None, Option(help="dep, window, or any that `info` lists.")] = None,
    relations: Annotated[
        str | None, Option(metavar="A,B", help="Only these relations, by name or number.")
    ] = None,
    weight: Annotated[
        str | None, Option(help="pmi, ttest, count, lmi, logdice, loglikelihood or smoothed-pmi.")
    ] = None,
    measure: Annotated[str | None, Option(help="cosine, dice, jaccard, lin or apsyn.")] = None,
    targets: TargetsOption = None,
    features: Annotated[int | None, Option(help="The most frequent features; 0 for all.")] = None,
    min_cell: Annotated[
        int | None, Option(help="The least count of a word with a feature.")
    ] = None,
    min_row: Annotated[int | None, Option(help="The least total count of a target.")] = None,
    k: Annotated[int | None, Option("-k", help="Neighbours for each word. [default: 100]")] = None,
    rounds: Annotated[
        int | None, Option(help="Feed the neighbours back in this often; 1 is third order.")
    ] = None,
    combine: Annotated[
        str | None, Option(metavar="merge|ensemble", help="Join third order to second order.")
    ] = None,
    clusters: Annotated[
        int | None, Option(help="Split each feature by this many clusters of the words.")
    ] = None,
    scheduler: SchedulerOption = None,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
) -> None:
    """Build a model from the store's counts. Options change parts of its recipe."""
    thesaurus(store, wordnet, scheduler).build(
        model,
        name=name,
        contexts=contexts,
        relations=listed(relations),
        weight=weight,
        measure=measure,
        targets=number_or_path(targets),
        features=features,
        min_cell=min_cell,
        min_row=min_row,
        k=k,
        rounds=rounds,
        combine=combine,
        clusters=clusters,
    )


@commands.command()
def drop(model: str, store: StoreOption = None) -> None:
    """Delete a model. Its counts stay."""
    thesaurus(store).drop(model)
