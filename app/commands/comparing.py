"""`compare`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from wordkin.commands.output import Format, show
from wordkin.commands.shared import (
    FormatOption,
    SchedulerOption,
    StoreOption,
    WordnetOption,
    listed,
    thesaurus,
)

commands = typer.Typer()


@commands.command()
def compare(
    name: Annotated[str | None, Argument(help="A comparison. Leave it out for the list.")] = None,
    models: Annotated[
        str | None, Option("--models", "--model", metavar="A,B", help="The models to try.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="A,B", help="Their baselines. [default: each one unvaried]")
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(metavar="SETTING=A,B", help="A part of the recipe, or `corpus`. Repeat for a grid."),
    ] = None,
    by: Annotated[
        str | None, Option(metavar="test-set|frequency|none", help="How to group the words.")
    ] = None,
    k: Annotated[int | None, Option("-k", help="Score the first k neighbours.")] = None,
    figure: Annotated[
        Path | None, Option(metavar="FILE", help="An .svg, .pdf or .png. [default: in the store]")
    ] = None,
    scheduler: SchedulerOption = None,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Compare models or settings, as a table with paired intervals and a figure."""
    source = thesaurus(store, wordnet, scheduler)
    if not (name or models or against or vary):
        show(source.comparisons(), format)
        return
    varied: dict[str, list[str]] = {}
    for setting, _, values in (each.partition("=") for each in vary or []):
        varied.setdefault(setting, []).extend(listed(values) or [])
    table = source.compare(
        name, models=listed(models), against=listed(against), vary=varied, by=by, k=k, figure=figure
    )
    show(table, format)
