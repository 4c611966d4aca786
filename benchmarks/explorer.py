"""The explorer over loopback: a word's page, and many clients while a model is being rebuilt."""

from __future__ import annotations

import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np

from benchmarks.harness import WORDKIN, Result, Setting, agree, process

PAGES = 400
CLIENTS = 20
SECONDS = 60
VISITS = ("/word", "/word", "/word", "/pair", "/api/neighbours", "/api/neighbourhood")


@contextmanager
def serving(store: Path) -> Iterator[str]:
    """Start the explorer, and give its host and port."""
    command = [WORDKIN, "serve", "--store", store, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield urlsplit(server.stdout.readline().strip()).netloc
        finally:
            server.terminate()


def seconds_for(connection: HTTPConnection, path: str, **parameters: str) -> float:
    """The time until the last byte. Any answer but 200 ends the benchmark."""
    target, started = f"{path}?{urlencode(parameters)}", time.perf_counter()
    connection.request("GET", target)
    answer = connection.getresponse()
    answer.read()
    agree(answer.status == 200, f"{target} gave status {answer.status}")
    return time.perf_counter() - started


def browse(address: str, words: list[str], seed: int, until: float) -> list[float]:
    rng, times = random.Random(seed), []
    with closing(HTTPConnection(address)) as connection:
        while time.monotonic() < until:
            word, other = rng.sample(words, 2)
            times.append(seconds_for(connection, rng.choice(VISITS), word=word, other=other))
    return times


def run(setting: Setting) -> Iterator[Result]:
    model = setting.thesaurus.model()
    # Half are the most frequent words, which have the longest pages. None is asked for twice.
    frequent, others = model.words[1 : PAGES // 2 + 1], model.words[PAGES // 2 + 1 :]
    words = frequent + random.Random(0).sample(others, min(PAGES // 2, len(others)))
    with tempfile.TemporaryDirectory(dir=setting.scratch) as scratch:
        store = shutil.copytree(setting.thesaurus.folder, Path(scratch, "store"))
        with serving(store) as address:
            with closing(HTTPConnection(address)) as connection:
                times = [seconds_for(connection, "/word", word=word) for word in words]
            yield Result(
                "explorer: a word's page, 95th percentile",
                float(np.percentile(times, 95)),
                remark=f"{len(times)} words, median {np.median(times) * 1000:.0f} ms",
            )
            yield under_load(address, store, model.words)


def under_load(address: str, store: Path, words: list[str]) -> Result:
    until, rebuilds = time.monotonic() + SECONDS, 0
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(browse, address, words, seed, until) for seed in range(CLIENTS)]
        while time.monotonic() < until:
            # A new k each time, so that the files which the server has open are really replaced.
            process(WORDKIN, "build", "dep", "-k", 99 - rebuilds, "--store", store)
            rebuilds += time.monotonic() < until
        times = [seconds for client in clients for seconds in client.result()]
    agree(rebuilds, "no rebuild ended while the clients were asking")
    return Result(
        f"explorer: {CLIENTS} clients for {SECONDS} s, 95th percentile",
        float(np.percentile(times, 95)),
        remark=f"{len(times):,} requests and no error, during {rebuilds} rebuilds of dep",
    )
