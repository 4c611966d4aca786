"""`evaluate`, `analyse` and `report`."""

from __future__ import annotations

import sys
import textwrap
from typing import Annotated

import typer
from typer import Argument, Option

from wordkin.commands.output import Format, printable, show
from wordkin.commands.shared import (
    BackendOption,
    EncodingOption,
    FormatOption,
    ModelsOption,
    StoreOption,
    WordnetOption,
    listed,
    thesaurus,
)
from wordkin.core.errors import WordkinError

commands = typer.Typer()

# The columns that fit a terminal, where no table was asked for by name.
BRIEF = {
    "claims": ["verdict", "claim"],
    "overall": [
        "model",
        "pairs",
        "left_out",
        "wu_palmer",
        "chance_wu_palmer",
        "related",
        "synonym",
    ],
}

RanksOption = Annotated[
    str | None,
    Option(metavar="A-B,C-D", help="Test sets as ranges of frequency rank. [default: HF, MF, LF]"),
]
BandsOption = Annotated[
    str | None,
    Option(metavar="N,N", help="Frequencies at which a new band starts. [default: five bands]"),
]
ReferenceOption = Annotated[
    str | None,
    Option(metavar="NAME", help="The class to set others against. [default: artifact, or largest]"),
]
ClassDepthOption = Annotated[
    int | None,
    Option(metavar="N", help="Take classes at this depth. [default: lexicographer files, or 2]"),
]


@commands.command()
def evaluate(
    models: ModelsOption = None,
    k: Annotated[str, Option("-k", metavar="K,K", help="Judge the first k neighbours.")] = "1",
    test_sets: Annotated[
        bool, Option("--test-sets", help="By high, middle and low frequency.")
    ] = False,
    ranks: RanksOption = None,
    overlap: Annotated[
        bool, Option("--overlap", help="Test each relation on its own: a pair may have several.")
    ] = False,
    chance: Annotated[
        bool, Option("--chance", help="Add each model's score with its neighbours shuffled.")
    ] = False,
    intervals: Annotated[bool, Option("--intervals", help="Add 95% bootstrap intervals.")] = False,
    against: Annotated[
        str | None, Option(metavar="MODEL", help="Give paired tests against this model instead.")
    ] = None,
    ratings: Annotated[
        str | None,
        Option(metavar="FILE", help="Give Spearman's ρ with word, word, rating rows instead."),
    ] = None,
    ratings_column: Annotated[
        str | None,
        Option(metavar="NAME", help="The ratings' column. [default: a usual name, or the third]"),
    ] = None,
    encoding: EncodingOption = "utf-8",
    backend: BackendOption = None,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Score each model's neighbours: coverage, Wu-Palmer and the share of each relation."""
    table = thesaurus(store, wordnet).evaluate(
        listed(models),
        k=_numbers(k, "-k 1,5,10"),
        test_sets=test_sets,
        ranks=_ranges(ranks),
        overlap=overlap,
        chance=chance,
        intervals=intervals,
        against=against,
        ratings=ratings,
        ratings_column=ratings_column,
        encoding=encoding,
        backend=backend,
    )
    show(table, format)


@commands.command()
def analyse(
    tables: Annotated[
        list[str] | None,
        Argument(metavar="[TABLE]...", help="Tables by name, or `all`. [default: the main ones]"),
    ] = None,
    models: ModelsOption = None,
    bands: BandsOption = None,
    reference_class: ReferenceOption = None,
    class_depth: ClassDepthOption = None,
    ranks: RanksOption = None,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Test how frequency, specificity and semantic class bear on each model's neighbours.

    Several tables as TSV or JSON come as one, with a first column that names the table.
    """
    study = thesaurus(store, wordnet).analyse(
        listed(models),
        bands=_bands(bands),
        reference_class=reference_class,
        class_depth=class_depth,
        ranks=_ranges(ranks),
    )
    is_overview = not tables and format is Format.TABLE
    names = list(study.MAIN if is_overview else study if not tables or "all" in tables else tables)
    frames = {name: study[name] for name in names}
    if format is not Format.TABLE:
        show(study.stacked(names) if len(frames) > 1 else frames[names[0]], format)
        return
    for name, frame in frames.items():
        title = f"{study.title(name)} [{name}]"
        if name == "findings":
            print(title, *(_bullet(text) for text in frame["finding"]), sep="\n")
        elif is_overview and name in BRIEF:
            show(frame[BRIEF[name]], title=title)
        elif name == "claims":
            print(title)
            for row in frame.itertuples():
                print(f"\n{row.verdict.upper()}: {row.claim} ({row.source})")
                print(textwrap.indent(printable(row.evidence), "    "))
                print(f"    In the paper, on Dutch EuroWordNet: {row.paper}")
        else:
            show(frame.dropna(axis=1, how="all") if len(frame) else frame, title=title)
        print()
    if is_overview:
        others = ", ".join(name for name in study if name not in frames)
        print(textwrap.fill(f"More with `wordkin analyse TABLE`: {others}.", 98), file=sys.stderr)


@commands.command()
def report(
    models: ModelsOption = None,
    bands: BandsOption = None,
    reference_class: ReferenceOption = None,
    class_depth: ClassDepthOption = None,
    ranks: RanksOption = None,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
) -> None:
    """Write all analyses as one web page in the store, with its figures and tables beside it."""
    path = thesaurus(store, wordnet).report(
        listed(models),
        bands=_bands(bands),
        reference_class=reference_class,
        class_depth=class_depth,
        ranks=_ranges(ranks),
    )
    print(path)


def _bullet(text: str) -> str:
    return textwrap.fill(printable(text), 98, initial_indent="- ", subsequent_indent="  ")


def _numbers(text: str, example: str) -> list[int]:
    try:
        return [int(item) for item in text.split(",")]
    except ValueError:
        raise WordkinError(
            f"{text!r} is no list of whole numbers. Write it as {example}."
        ) from None


def _bands(text: str | None) -> list[int] | None:
    return None if text is None else _numbers(text, "--bands 20,100,500,2000")


def _ranges(text: str | None) -> list[tuple[int, int]] | None:
    if text is None:
        return None
    try:
        spans = (item.split("-") for item in text.split(","))
        return [(int(first), int(last)) for first, last in spans]
    except ValueError:
        raise WordkinError(
            f"{text!r} is no list of rank ranges. Write it as --ranks 1-1000,2001-3000,4001-5000."
        ) from None
