"""What the routes take from a request, with the limits on it."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Query, Request

from wordkin.explorer.console import Console
from wordkin.explorer.lexicon import Lexicon
from wordkin.thesaurus import Thesaurus

LONGEST_WORD = 200


async def _thesaurus(request: Request) -> Thesaurus:
    return request.app.state.thesaurus


def _lexicon(request: Request) -> Lexicon:
    return request.app.state.current.lexicon()


async def _console(request: Request) -> AsyncIterator[Console]:
    """Queries queue here, without a thread, so that slow ones cannot hold up the other pages."""
    console: Console = request.app.state.console
    async with console.turns:
        yield console


async def _typed(request: Request) -> dict[str, str]:
    """A query's parameters, which come as `$name=value`."""
    return {name[1:]: value for name, value in request.query_params.items() if name[:1] == "$"}


Source = Annotated[Thesaurus, Depends(_thesaurus)]
Words = Annotated[Lexicon, Depends(_lexicon)]
Turn = Annotated[Console, Depends(_console, scope="function")]
Typed = Annotated[dict[str, str], Depends(_typed)]
Word = Annotated[str, Query(max_length=LONGEST_WORD)]
Several = Annotated[list[str] | None, Query(max_length=50)]
Count = Annotated[int, Query(ge=1, le=1_000)]
