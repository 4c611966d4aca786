"""`demo`, `run` and `count`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from wordkin.commands.output import Format, show
from wordkin.commands.shared import (
    EncodingOption,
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

Inputs = Annotated[list[str], Argument(help="Files, folders or globs, plain or compressed.")]
Pos = Annotated[
    str | None, Option(metavar="noun|propn|verb|adj|any", help="The targets. [default: noun]")
]
Window = Annotated[int | None, Option(help="Words on each side of a target. [default: 3]")]
StopList = Annotated[
    Path | None, Option(metavar="FILE", help="Stop words, one to a line. [default: by their tags]")
]
SkipBad = Annotated[bool, Option("--skip-bad", help="Skip malformed sentences, and count them.")]
Replace = Annotated[bool, Option("--replace", help="Empty the store first.")]
Memory = Annotated[int, Option(metavar="MB", min=0, help="Counts to hold before they go to disk.")]


@commands.command()
def demo(store: StoreOption = None, format: FormatOption = Format.TABLE) -> None:
    """Do the whole job on the shipped sample."""
    sample = thesaurus(store)
    show(sample.demo(), format)
    _suggest(sample, store, "tax", "duty")


@commands.command()
def run(
    corpus: Inputs,
    models: ModelsOption = None,
    targets: TargetsOption = None,
    pos: Pos = None,
    window: Window = None,
    stop_list: StopList = None,
    encoding: EncodingOption = "utf-8",
    skip_bad: SkipBad = False,
    add: Annotated[bool, Option("--add", help="Add to the corpus that is in the store.")] = False,
    replace: Replace = False,
    memory: Memory = 1_500,
    scheduler: SchedulerOption = None,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Count a corpus, build the standard models, evaluate them and write the report."""
    built = thesaurus(store, wordnet, scheduler)
    evaluation = built.run(
        corpus,
        models=listed(models),
        targets=number_or_path(targets),
        pos=pos,
        window=window,
        stop_list=stop_list,
        encoding=encoding,
        skip_bad=skip_bad,
        add=add,
        replace=replace,
        memory=memory,
    )
    if evaluation is not None:
        show(evaluation, format)
    if built.models:
        _suggest(
            built,
            store,
            *built.model().neighbours().take([0]).select([0, 2]).to_pylist()[0].values(),
        )


@commands.command()
def count(
    inputs: Inputs,
    contexts: Annotated[
        str | None,
        Option(metavar="NAME", help="The inputs are word/feature/count tables; keep them as NAME."),
    ] = None,
    pos: Pos = None,
    window: Window = None,
    stop_list: StopList = None,
    encoding: EncodingOption = "utf-8",
    skip_bad: SkipBad = False,
    replace: Replace = False,
    memory: Memory = 1_500,
    scheduler: SchedulerOption = None,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
) -> None:
    """Add a corpus's contexts, or a table of counts, to the store."""
    thesaurus(store, wordnet, scheduler).count(
        inputs,
        contexts=contexts,
        pos=pos,
        window=window,
        stop_list=stop_list,
        encoding=encoding,
        skip_bad=skip_bad,
        replace=replace,
        memory=memory,
    )


def _suggest(built: Thesaurus, store: Path | None, word: str, other: str) -> None:
    place = ["--store", str(store)] if store else []
    steps = ["neighbours", word], ["explain", word, other], ["senses", word], ["query"], ["serve"]
    lines = [f"  wordkin {shlex.join([*step, *place])}" for step in steps]
    built.progress.note("\n".join(["", "Try next:", *lines]))
