"""Commands that work on the graph: `affinity`, `query` and `push`."""

from __future__ import annotations

from typing import Annotated, Any

import typer
from typer import Argument, Option

from wordkin.commands.output import Format, show
from wordkin.commands.shared import (
    BackendOption,
    FormatOption,
    ModelsOption,
    StoreOption,
    WordnetOption,
    listed,
    thesaurus,
)
from wordkin.core.errors import WordkinError

commands = typer.Typer()

TimeoutOption = Annotated[
    float, Option("--timeout", metavar="SECONDS", help="Stop after this long; 0 for never.")
]
RanksOption = Annotated[
    int, Option("--ranks", metavar="N", help="How many neighbours of each word the graph holds.")
]
DenseOption = Annotated[
    bool, Option("--dense", help="Also hold the feature edges of models over 10% filled.")
]


@commands.command()
def affinity(
    word: Annotated[str, Argument(metavar="WORD")],
    order: Annotated[
        int,
        Option(metavar="1|2|3", help="1: contexts. 2: shared contexts. 3: shared neighbours."),
    ] = 2,
    model: Annotated[str | None, Option(metavar="NAME", help="The model. [default: dep]")] = None,
    k: Annotated[int, Option("-k", help="How many to show.")] = 10,
    depth: Annotated[
        int | None, Option(help="Order 3: how many neighbours to compare. [default: 10]")
    ] = None,
    weighted: Annotated[
        bool, Option("--weighted", help="Order 3 as van der Plas weights it, on model second.")
    ] = False,
    backend: BackendOption = None,
    timeout: TimeoutOption = 60,
    dense: DenseOption = False,
    store: StoreOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Compute a word's first-, second- or third-order affinities by traversing the graph."""
    frame = thesaurus(store).affinity(
        word,
        order,
        model=model,
        k=k,
        depth=depth,
        weighted=weighted,
        backend=backend,
        timeout=timeout,
        dense=dense,
    )
    show(frame, format)


@commands.command()
def query(
    text: Annotated[
        str | None, Argument(metavar="[CYPHER|NAME]", help="Without one, list the named queries.")
    ] = None,
    param: Annotated[
        list[str] | None, Option("--param", "-p", metavar="KEY=VALUE", help="A value for $KEY.")
    ] = None,
    list_all: Annotated[bool, Option("--list", help="List the named queries.")] = False,
    show_text: Annotated[
        bool, Option("--show", help="Print a named query's Cypher instead of running it.")
    ] = False,
    backend: BackendOption = None,
    timeout: TimeoutOption = 60,
    ranks: RanksOption = 20,
    dense: DenseOption = False,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Run a named query, or Cypher that only reads."""
    from wordkin.cypher.library import named, parameter_value

    if text is None or list_all:
        return _list_queries(format)
    found = named(text)
    if show_text:
        if found is None:
            raise WordkinError("--show needs the name of a query. `wordkin query` lists them.")
        return print(found.text, end="")
    values: dict[str, Any] = dict(map(_key_and_value, param or []))
    if found is None:  # a named query knows its parameters' types
        values = {key: parameter_value(value) for key, value in values.items()}
    options: dict[str, Any] = {"timeout": timeout, "ranks": ranks, "dense": dense}
    return show(thesaurus(store, wordnet).query(text, values, backend=backend, **options), format)


@commands.command()
def push(
    models: ModelsOption = None,
    ranks: RanksOption = 20,
    dense: DenseOption = False,
    replace: Annotated[
        bool, Option("--replace", help="Delete what was pushed before, even from another store.")
    ] = False,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Load the graph into Neo4j, at NEO4J_URI with NEO4J_USERNAME and NEO4J_PASSWORD."""
    done = thesaurus(store, wordnet).push(listed(models), ranks=ranks, dense=dense, replace=replace)
    show(done, format)


def _list_queries(format: Format) -> None:
    import textwrap

    from wordkin.cypher.library import library

    if format is not Format.TABLE:
        return show(thesaurus(None).queries().drop(columns="text"), format)
    for found in library().values():
        usage = (
            f"{name}={name.upper()}" if name in found.required else f"[{name}={value}]"
            for name, value in found.examples.items()
        )
        print(f"{found.name}  {' '.join(usage)}")
        print(textwrap.indent(textwrap.fill(found.description, 94), "    "))
    return print("\nRun one with `wordkin query NAME --param KEY=VALUE`, or read it with --show.")


def _key_and_value(setting: str) -> tuple[str, str]:
    key, sign, value = setting.partition("=")
    if not key or not sign:
        raise WordkinError(f"--param takes KEY=VALUE, as in word=tax, not {setting!r}.")
    return key.removeprefix("$"), value
