"""`serve`."""

from __future__ import annotations

import ipaddress
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

import typer
from typer import Option

from wordkin.commands.shared import EncodingOption, StoreOption, WordnetOption, thesaurus
from wordkin.core.errors import WordkinError

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Answer to this host name too. Repeatable.")
    ] = None,
    timeout: Annotated[float, Option(min=0.01, max=3600, help="Seconds for a query.")] = 10,
    max_rows: Annotated[int, Option(min=1, help="The most rows that a query gives.")] = 10_000,
    browser: Annotated[
        bool | None,
        Option("--browser/--no-browser", help="Open a browser. [default: if run in a terminal]"),
    ] = None,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Explore the store in a web browser, or call it as a JSON API."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise WordkinError(
            "The explorer needs FastAPI and uvicorn. In Wordkin's folder, run:"
            ' pip install ".[explorer]"'
        )
    import webbrowser

    from wordkin.explorer import server

    source = thesaurus(store, wordnet, encoding=encoding)
    with server.listen(host, port) as listener, suppress(KeyboardInterrupt):
        bound, address = listener.getsockname()[0], server.address_of(listener)
        hosts = [host, bound, *(allow_host or ())]
        app = server.create_app(source, hosts=hosts, timeout=timeout, max_rows=max_rows)
        if not ipaddress.ip_address(bound).is_loopback:
            source.progress.note(
                "There is no password: whoever can reach this machine can read the store,"
                " with its example sentences."
            )
        print(address, flush=True)
        source.progress.note("The explorer is running. Press Ctrl-C to stop it.")
        if sys.stdout.isatty() if browser is None else browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.server_for(app).run([listener])
