"""Start, reuse and end the processes of `worker.py`."""

from __future__ import annotations

import json
import subprocess
import sys
import time
from contextlib import suppress
from typing import Any

from wordkin.core.errors import NotFoundError, StoreError
from wordkin.cypher.guard import QueryError
from wordkin.thesaurus import Thesaurus

ERRORS = {kind.__name__: kind for kind in (NotFoundError, StoreError)}


class Workers:
    def __init__(self, thesaurus: Thesaurus) -> None:
        # -P keeps the user's own files out of the worker's imports.
        self._command = [sys.executable, "-P", "-m", "wordkin.explorer.worker"]
        source = thesaurus.folder, thesaurus.wordnet_encoding, thesaurus.wordnet
        self._command += [str(part) for part in source if part]
        self._all: list[subprocess.Popen[str]] = []
        self._idle: list[subprocess.Popen[str]] = []

    def query(self, *, timeout: float, **arguments: Any) -> dict[str, Any]:
        """The `columns`, `rows` and `notes` of `Thesaurus.query`."""
        worker, started, line = self._take(), time.monotonic(), ""
        assert worker.stdin and worker.stdout
        with suppress(BrokenPipeError):
            worker.stdin.write(json.dumps({"timeout": timeout, **arguments}) + "\n")
            worker.stdin.flush()
            line = worker.stdout.readline()
        if not line.endswith("\n"):
            self._end(worker)
            raise QueryError(
                f"The query was stopped: it took over {timeout:g} s, or too much memory. Narrow it."
            )
        answer = json.loads(line)
        if "error" in answer and time.monotonic() - started >= timeout:
            self._end(worker)  # its engine may still be at work
        else:
            self._idle.append(worker)
        if "error" in answer:
            raise ERRORS.get(answer["kind"], QueryError)(answer["error"])
        return answer

    def close(self) -> None:
        for worker in list(self._all):
            self._end(worker)

    def _take(self) -> subprocess.Popen[str]:
        with suppress(IndexError):
            return self._idle.pop()
        pipe = subprocess.PIPE
        self._all.append(
            worker := subprocess.Popen(self._command, stdin=pipe, stdout=pipe, text=True)
        )
        return worker

    def _end(self, worker: subprocess.Popen[str]) -> None:
        with suppress(ValueError, BrokenPipeError), worker:  # it may have ended already
            worker.kill()
            self._all.remove(worker)
