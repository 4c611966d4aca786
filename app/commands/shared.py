"""The options that commands share, and the way from them to a `Thesaurus`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wordkin.commands.output import Format, TerminalProgress

if TYPE_CHECKING:
    from wordkin.thesaurus import Thesaurus

StoreOption = Annotated[
    Path | None,
    Option("--store", metavar="DIR", help="The store. [default: $WORDKIN_STORE, ./wordkin-store]"),
]
WordnetOption = Annotated[
    str | None,
    Option(
        "--wordnet",
        metavar="PATH",
        help="A file or folder, wn:ID, `english` or `none`. [default: the store's, or English]",
    ),
]
FormatOption = Annotated[Format, Option("--format", help="How to print the result.")]
ModelOption = Annotated[
    str | None, Option("--model", metavar="NAME", help="The model. [default: best, or else dep]")
]
ModelsOption = Annotated[
    str | None, Option("--models", "--model", metavar="A,B", help="The models. [default: all]")
]
BackendOption = Annotated[
    str | None, Option("--backend", metavar="embedded|networkx|neo4j", help="Where to compute.")
]
EncodingOption = Annotated[str, Option("--encoding", help="The encoding of the input files.")]


TargetsOption = Annotated[
    str | None,
    Option("--targets", metavar="N|FILE", help="The N most frequent words (0 for all), or a list."),
]
SchedulerOption = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")
]


def thesaurus(
    store: Path | None,
    wordnet: str | None = None,
    scheduler: str | None = None,
    encoding: str = "utf-8",
) -> Thesaurus:
    from wordkin.thesaurus import Thesaurus

    return Thesaurus(
        store,
        wordnet=wordnet,
        wordnet_encoding=encoding,
        scheduler=scheduler,
        progress=TerminalProgress(),
    )


def listed(text: str | None) -> list[str] | None:
    """The items of a comma-separated option."""
    return None if text is None else [item.strip() for item in text.split(",") if item.strip()]


def number_or_path(text: str | None) -> int | str | None:
    return int(text) if text and text.removeprefix("-").isdecimal() else text
