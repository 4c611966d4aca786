"""The `wordkin` command."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from wordkin.commands import (
    building,
    comparing,
    counting,
    evaluating,
    exporting,
    importing,
    lookup,
    querying,
    senses,
    serving,
)
from wordkin.commands.output import announce_compiling
from wordkin.core.errors import WordkinError

GROUPS = (
    counting,
    building,
    importing,
    lookup,
    senses,
    querying,
    evaluating,
    comparing,
    exporting,
    serving,
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"wordkin {version('wordkin')}")
        raise typer.Exit


def wordkin(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Build a thesaurus from a corpus, query it as a graph, and measure how good it is.

    Start with `wordkin demo`, or with `wordkin run CORPUS`.
    """


def _application(wanted: str | None) -> typer.Typer:
    """Setting a command up takes time, so if one is named, the others are left out."""
    app = typer.Typer(
        callback=wordkin,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    commands = [command for group in GROUPS for command in group.commands.registered_commands]
    named = [c for c in commands if c.callback and (c.name or c.callback.__name__) == wanted]
    app.registered_commands = named or commands
    return app


def main(arguments: list[str] | None = None) -> None:
    gc.set_threshold(200_000)  # importing and plotting make many objects, and little garbage
    atexit.register(gc.freeze)  # and there is no point in collecting it on the way out
    announce_compiling()
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        _application(next(iter(arguments), None))(arguments, prog_name="wordkin")
    except WordkinError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"Error: {place}{os.strerror(error.errno) if error.errno else error}.")
