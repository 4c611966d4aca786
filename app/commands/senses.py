"""`senses`."""

from __future__ import annotations

import shutil
import textwrap
from typing import Annotated, Any

import typer
from typer import Argument, Option

from wordkin.commands.output import Format, printable, show
from wordkin.commands.shared import FormatOption, StoreOption, WordnetOption, listed, thesaurus
from wordkin.core.errors import WordkinError

commands = typer.Typer()


@commands.command()
def senses(
    word: Annotated[
        str | None, Argument(help="A noun, or a feature such as adjective:soft.")
    ] = None,
    coarser: Annotated[
        int, Option("--coarser", count=True, show_default=False, help="Fewer senses; up to thrice.")
    ] = 0,
    finer: Annotated[
        int, Option("--finer", count=True, show_default=False, help="More senses; up to thrice.")
    ] = 0,
    method: Annotated[
        str | None, Option(help="neighbours (the default), clusters or committees.")
    ] = None,
    relations: Annotated[
        str | None, Option(metavar="A,B", help="Only these relations, by name or number.")
    ] = None,
    contexts: Annotated[str | None, Option(help="dep, window, or the name of a table.")] = None,
    save: Annotated[
        bool, Option("--save", help="Find all words' senses, for quick look-up and the graph.")
    ] = False,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show a word's senses, each with its contexts, neighbours, share and closest synset."""
    source = thesaurus(store, wordnet)
    if save:
        if word or coarser or finer or method or relations or contexts:
            raise WordkinError("--save keeps the default senses of all words. Give it alone.")
        source.save_senses()
        return
    if word is None:
        raise WordkinError("Give a word, or --save to keep the senses of all words.")
    found = source._senses(word, finer - coarser, method, listed(relations), contexts)
    if format is not Format.TABLE:
        show(found, format)
        return
    print(printable("\n\n".join(map(_paragraph, found.to_pylist()))))


def _paragraph(sense: dict[str, Any]) -> str:
    fields = {
        "neighbours": ", ".join(sense["neighbours"]),
        "contexts": ", ".join(sense["contexts"]),
        "synset": sense["synset"] and "{synset_label}, {synset}, fit {fit:.2f}".format(**sense),
        "example": sense["example"],
    }
    width = max(40, min(shutil.get_terminal_size().columns, 100))
    lines = [
        textwrap.fill(text, width, initial_indent=f"  {name:<12}", subsequent_indent=" " * 14)
        for name, text in fields.items()
        if text
    ]
    return "\n".join(["{word} {sense} ({share:.0%}): {label}".format(**sense), *lines])
