"""A process that answers queries: a line of JSON in, and a line of JSON out.

The engine cannot interrupt everything (`RETURN range(1, 1000000000)`, for one), so queries run
here, where running out of time or memory ends this process and not the explorer.
"""

from __future__ import annotations

import faulthandler
import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from wordkin.core.errors import WordkinError
from wordkin.core.progress import Advance, Progress, ignore
from wordkin.explorer.frames import rows_of
from wordkin.thesaurus import Thesaurus

GRACE = 5.0  # seconds past the limit, in which the engine may still stop by itself
MAX_BYTES = 20_000_000


class Watch(Progress):
    """Collects a query's notes, and ends the process if it takes too long."""

    def __init__(self, seconds: float, nowhere: TextIO) -> None:
        self.seconds, self.nowhere = seconds, nowhere
        self.notes: list[str] = []

    def start(self) -> None:
        # Unlike a Python timer, this one fires while native code holds the interpreter's lock.
        faulthandler.dump_traceback_later(self.seconds + GRACE, exit=True, file=self.nowhere)

    def stop(self) -> None:
        faulthandler.cancel_dump_traceback_later()

    def note(self, text: str) -> None:
        self.notes.append(text)

    @contextmanager
    def task(self, label: str, total: float | None = None) -> Iterator[Advance]:
        """Loading the graph is not the query's time."""
        self.stop()
        yield ignore
        self.start()


def answer(thesaurus: Thesaurus, request: dict[str, Any], watch: Watch) -> str:
    thesaurus.progress = watch
    try:
        thesaurus.taxonomy_or_none(thesaurus.store)  # nor is reading the wordnet
        watch.start()
        frame = thesaurus.query(**request)
        rows = rows_of(frame)
        line = json.dumps({"columns": list(frame.columns), "rows": rows, "notes": watch.notes})
        if len(line) > MAX_BYTES:
            raise WordkinError(f"The result is over {MAX_BYTES / 1e6:g} MB. Narrow the query.")
        return line
    except WordkinError as error:
        return json.dumps({"error": str(error), "kind": type(error).__name__})
    except UnicodeDecodeError:
        return json.dumps({"error": "The result holds bytes. Cast them to STRING.", "kind": ""})
    finally:
        watch.stop()


def main(store: str, encoding: str, wordnet: str | None = None) -> None:
    import wordkin.graph.embedded
    import wordkin.graph.questions  # noqa: F401 - before any clock starts

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the explorer ends us, or closes our input
    thesaurus = Thesaurus(store, wordnet=wordnet, wordnet_encoding=encoding)
    with Path(os.devnull).open("w") as nowhere:
        for request in map(json.loads, sys.stdin):
            sys.stdout.write(answer(thesaurus, request, Watch(request["timeout"], nowhere)) + "\n")
            sys.stdout.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
