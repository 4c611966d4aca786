"""`import`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from wordkin.commands.shared import EncodingOption, StoreOption, number_or_path, thesaurus

commands = typer.Typer()


@commands.command("import")
def import_model(
    file: Annotated[
        Path, Argument(help="word2vec, GloVe or fastText vectors, or a table of neighbours.")
    ],
    name: Annotated[str, Option(help="Keep the model under this name.")],
    kind: Annotated[
        str | None,
        Option(
            metavar="text|binary|fasttext|neighbours",
            help="What the file is. [default: by its extension]",
        ),
    ] = None,
    targets: Annotated[
        str | None,
        Option(
            metavar="N|FILE",
            help="The N most frequent words (0 for all), or a list. [default: the default model's]",
        ),
    ] = None,
    k: Annotated[int, Option("-k", help="Neighbours for each word.")] = 100,
    encoding: EncodingOption = "utf-8",
    store: StoreOption = None,
) -> None:
    """Keep someone else's vectors or neighbour lists as a model, over the store's targets."""
    thesaurus(store).import_model(
        file, name=name, kind=kind, targets=number_or_path(targets), k=k, encoding=encoding
    )
