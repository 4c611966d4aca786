"""Stop `count`, `build` and `run` at random moments, and check the store that is left.

The tests do a few. For more: `python tests/crashes.py 100`.
"""

import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from wordkin.graph.store import Store, exists

from helpers import topical_corpus

WORDKIN = [sys.executable, "-m", "wordkin"]


def state(folder):
    """What a store holds, once every table has been read. None if there is no store."""
    if not exists(folder):
        return None
    store = Store.open(folder)
    for table in store.manifest["tables"]:
        store.table(table)
    return store.manifest


def strays(folder):
    listed = {folder / file for file in state(folder)["tables"].values()}
    return {*folder.glob("tables/*"), *folder.glob("scratch")} - listed


class Scenario:
    """A command, the store that it starts from, and what it makes if it is left alone."""

    def __init__(self, folder, arguments, start=None):
        self.store, self.start = folder / "store", start
        self.command = [*WORDKIN, *map(str, arguments), "--store", self.store]
        self.old = state(start) if start else None
        process = self._begin_writing()
        began = time.monotonic()
        _, said = process.communicate()
        assert process.returncode == 0, said
        self.seconds, self.new = time.monotonic() - began, state(self.store)
        assert self.new != self.old

    def _begin_writing(self):
        shutil.rmtree(self.store, ignore_errors=True)
        if self.start:
            shutil.copytree(self.start, self.store)
        process = subprocess.Popen(
            self.command,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            # A shell's background job ignores Ctrl-C, and its children would too.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while process.poll() is None and not (self.store / "scratch").exists():
            time.sleep(0.001)
        return process

    def stop_at(self, fraction, how=signal.SIGKILL):
        """Send a signal part of the way, check the store, and check that a rerun finishes."""
        process = self._begin_writing()
        time.sleep(fraction * self.seconds)
        process.send_signal(how)
        _, said = process.communicate()
        left = state(self.store)
        assert left in (self.old, self.new)
        if how == signal.SIGINT and left == self.old:
            assert "Traceback" not in said, said
        is_midway = any(self.store.glob("scratch/*")) or (left and strays(self.store))
        subprocess.run(self.command, check=True, capture_output=True)
        assert state(self.store) == self.new
        assert not strays(self.store)
        if process.returncode == 0:
            return "finished first"
        return ("old" if left == self.old else "new") + (", with debris" if is_midway else "")


def scenario(name, folder, sentences=1_000):
    first, second, start = folder / "a.conllu", folder / "b.conllu", folder / "start"
    for seed, file in enumerate([first, second]):
        file.write_text(topical_corpus(sentences, seed))
    if name == "run":
        return Scenario(folder, ["run", first, "--models", "dep,bow1", "--wordnet", "none"])
    subprocess.run([*WORDKIN, "count", first, "--store", start], check=True, capture_output=True)
    arguments = {
        "count": ["count", second],
        "build": ["build", "dep"],
        "run and report": ["run", second, "--add", "--models", "dep"],
    }
    return Scenario(folder, arguments[name], start)


def main(kills):
    rng, outcomes = random.Random(0), Counter()
    for name, share in {"count": 0.35, "build": 0.35, "run": 0.25, "run and report": 0.05}.items():
        with tempfile.TemporaryDirectory() as folder:
            chosen, landed = scenario(name, Path(folder)), 0
            while landed < round(share * kills):
                outcome = chosen.stop_at(rng.random())
                landed += outcome != "finished first"
                outcomes[name, outcome] += 1
                sys.stdout.write(f"{name}: {outcome}\n")
                sys.stdout.flush()
    sys.stdout.writelines(f"{count:4} {n}: {o}\n" for (n, o), count in sorted(outcomes.items()))


if __name__ == "__main__":
    main(int(sys.argv[1]))
