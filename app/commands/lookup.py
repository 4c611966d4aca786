"""`neighbours`, `explain`, `relate` and `info`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from wordkin.commands.output import Format, printable, show
from wordkin.commands.shared import (
    BackendOption,
    EncodingOption,
    FormatOption,
    ModelOption,
    StoreOption,
    WordnetOption,
    thesaurus,
)

if TYPE_CHECKING:
    from wordkin.thesaurus import Thesaurus

commands = typer.Typer()


@commands.command()
def neighbours(
    word: str,
    model: ModelOption = None,
    k: Annotated[int, Option("-k", help="How many.")] = 10,
    store: StoreOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show a word's nearest neighbours."""
    show(thesaurus(store)._neighbours(word, model, k), format)


@commands.command()
def explain(
    word: str,
    other: str,
    model: ModelOption = None,
    k: Annotated[int, Option("-k", min=0, help="How many contexts; 0 for all.")] = 15,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show the shared contexts behind a score, and the path through the wordnet."""
    source = thesaurus(store, wordnet)
    chosen = source.model(model)
    word, other = chosen.find(word), chosen.find(other)
    shared = source.explain(word, other, model=model)
    near = {row["neighbour"]: row for row in chosen.neighbours(word).to_pylist()}.get(other)
    place = (
        "neighbour {rank} of {word}, at {score:.3f}".format(**near)
        if near
        else f"not among the neighbours of {word}"
    )
    title = f"In {chosen.name}, {other} is {place}. They share {len(shared):,} contexts.\n"
    show(shared.head(k) if k else shared, format, title)
    if format is Format.TABLE:
        _print_examples(source, word, other, shared.feature.tolist())
        _print_path(source, word, other)


def _print_examples(source: Thesaurus, word: str, other: str, features: list[str]) -> None:
    """A sentence for each word, in the strongest shared context that has one."""
    from wordkin.graph.examples import examples

    rank = {feature: place for place, feature in enumerate(features)}
    kept = (examples(source.store, each, features).to_pylist() for each in (word, other))
    rows = [min(own, key=lambda row: rank[row["feature"]]) for own in kept if own]
    if rows:
        print("\nIn the corpus:")
    for row in rows:
        print(printable("  {word}, {feature}: {sentence}".format(**row)))


def _print_path(source: Thesaurus, word: str, other: str) -> None:
    if (taxonomy := source.taxonomy_or_none()) is None:
        return
    path = source.hypernym_path(word, other)
    if path.empty:
        print(printable(f"\n{taxonomy.name} does not link them."))
        return
    arrows = ["", *(" ↓ " if step == "down" else " ↑ " for step in path.step[1:])]
    trail = "".join(arrow + label for arrow, label in zip(arrows, path.label, strict=True))
    pair = source.relate(word, other).iloc[0]
    summary = f"relation {pair.relation}, Wu-Palmer {pair.wu_palmer:.3f}"
    print(printable(f"\nIn {taxonomy.name}: {summary}\n  {trail}"))


@commands.command()
def relate(
    word: Annotated[str | None, Argument()] = None,
    other: Annotated[str | None, Argument()] = None,
    pairs: Annotated[
        Path | None, Option(metavar="FILE", help="A table with the words in its first columns.")
    ] = None,
    backend: BackendOption = None,
    encoding: EncodingOption = "utf-8",
    store: StoreOption = None,
    wordnet: WordnetOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show how the wordnet relates two words, or each pair in a file. This needs no store."""
    source = thesaurus(store, wordnet, encoding=encoding)
    if word and other and not (pairs or backend):
        show(source._relate_one(word, other), format)
    else:
        show(source.relate(word, other, pairs=pairs, backend=backend, encoding=encoding), format)


@commands.command()
def info(store: StoreOption = None, format: FormatOption = Format.TABLE) -> None:
    """Show what the store holds."""
    show(thesaurus(store).info(), format)
