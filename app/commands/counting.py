"""`demo`, `run` and `count`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from wordkin.commands.corpus_options import takes_corpus_options
from wordkin.commands.output import Format, show
from wordkin.commands.shared import (
    FormatOption,
    ModelsOption,
    SchedulerOption,
    StoreOption,
    TargetsOption,
    WordnetOption,
    listed,
    number_or_path,
    thesaurus,
)

if TYPE_CHECKING:
    from wordkin.thesaurus import Thesaurus

commands = typer.Typer()

Inputs = Annotated[list[str], Argument(help="Files, URLs, folders or globs, plain or compressed.")]


@commands.command()
def demo(store: StoreOption = None, format: FormatOption = Format.TABLE) -> None:
    """Do the whole job on the shipped sample."""
    sample = thesaurus(store)
    show(sample.demo(), format)
    _suggest(sample, store, "duty", "tax")


@commands.command()
@takes_corpus_options
def run(
    corpus: Inputs,
    models: ModelsOption = None,
    targets: TargetsOption = None,
    add: Annotated[bool, Option("--add", help="Add to the corpus that is in the store.")] = False,
    scheduler: SchedulerOption = None,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
    format: FormatOption = Format.TABLE,
    **options: Any,
) -> None:
    """Count a corpus, build the standard models, evaluate them and write the report."""
    built = thesaurus(store, wordnet, scheduler, options["encoding"])
    evaluation = built.run(
        corpus, models=listed(models), targets=number_or_path(targets), add=add, **options
    )
    if evaluation is not None:
        show(evaluation, format)
    if built.models:
        for pair in built.model().neighbours().slice(0, 1).to_pylist():
            _suggest(built, store, pair["word"], pair["neighbour"])


@commands.command()
@takes_corpus_options
def count(
    inputs: Inputs,
    contexts: Annotated[
        str | None,
        Option(metavar="NAME", help="The inputs are word/feature/count tables; keep them as NAME."),
    ] = None,
    scheduler: SchedulerOption = None,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
    **options: Any,
) -> None:
    """Add a corpus's contexts, or a table of counts, to the store."""
    counted = thesaurus(store, wordnet, scheduler, options["encoding"])
    counted.count(inputs, contexts=contexts, **options)


def _suggest(built: Thesaurus, store: Path | None, word: str, other: str) -> None:
    place = ["--store", str(store)] if store else []
    steps = ["neighbours", word], ["explain", word, other], ["senses", word], ["query"], ["serve"]
    lines = [f"  wordkin {shlex.join([*step, *place])}" for step in steps]
    built.progress.note("\n".join(["", "Try next:", *lines]))
