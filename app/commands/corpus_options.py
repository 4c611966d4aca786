"""The options that `run` and `count` share. They pass by name to `Thesaurus.count`."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Option

from wordkin.commands.shared import EncodingOption


def _options(
    *,
    pos: Annotated[
        str | None,
        Option(
            metavar="noun|propn|verb|adj|any", help="The targets. [default: noun; untagged, any]"
        ),
    ] = None,
    window: Annotated[
        int | None, Option(help="Words on each side of a target. [default: 3]")
    ] = None,
    stop_list: Annotated[
        Path | None,
        Option(metavar="FILE", help="Stop words, one to a line. [default: by their tags]"),
    ] = None,
    phrases: Annotated[
        Path | None, Option(metavar="FILE", help="Terms to count as one word, one to a line.")
    ] = None,
    examples: Annotated[
        bool | None,
        Option("--examples/--no-examples", help="Keep example sentences. [default: keep them]"),
    ] = None,
    spacy: Annotated[
        str | None, Option(metavar="MODEL", help="Parse raw text with this spaCy model.")
    ] = None,
    text_column: Annotated[
        str | None,
        Option(metavar="NAME", help="The raw text's column in CSV or JSON Lines. [default: text]"),
    ] = None,
    parses: Annotated[
        Path | None, Option(metavar="DIR", help="Where parses are kept. [default: STORE-parses]")
    ] = None,
    columns: Annotated[
        str | None, Option(metavar="A,B", help="A vertical file's columns, such as word,tag,lemma.")
    ] = None,
    input_format: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="conllu, vertical, alpino, tokenised, plain or raw. [default: as each file looks]",
        ),
    ] = None,
    encoding: EncodingOption = "utf-8",
    skip_bad: Annotated[
        bool, Option("--skip-bad", help="Skip malformed sentences, and count them.")
    ] = False,
    replace: Annotated[bool, Option("--replace", help="Empty the store first.")] = False,
    memory: Annotated[
        int, Option(metavar="MB", min=0, help="Counts to hold before they go to disk.")
    ] = 1_500,
) -> None:
    """Only the signature matters."""


def takes_corpus_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer these options in place of the command's `**options`."""
    *own, _ = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [*own, *inspect.signature(_options).parameters.values()]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command
