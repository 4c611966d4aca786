"""A real Dask scheduler and worker processes, on loopback, give the store that one machine does."""

import importlib.util
import os
import signal
import threading
import time

import pytest
from distributed import Client, LocalCluster, get_task_stream

from wordkin import InputError, Thesaurus, WordkinError
from wordkin.core import cluster
from wordkin.graph.counts import load_counts

from helpers import need, topical_corpus

MODELS = ["dep", "bow2", "third", "best"]


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as workers,
        Client(workers, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def files(tmp_path):
    for seed in range(6):
        (tmp_path / f"{seed}.conllu").write_text(topical_corpus(400, seed))
    return [f"{seed}.conllu" for seed in range(6)]


def built(store, files, scheduler=None):
    thesaurus = Thesaurus(store, wordnet="none", scheduler=scheduler)
    thesaurus.run(files, models=MODELS)
    return thesaurus.store.manifest


def test_the_store_equals_the_local_one(client, files):
    with get_task_stream(client) as stream:
        remote = built("remote", files, client.scheduler.address)
    assert remote == built("local", files)
    assert {"_count", "_merge", "_call"} <= {task["key"].split("-")[0] for task in stream.data}


def test_a_worker_killed_midway_changes_nothing(client, files):
    pids, killed, is_done = client.run(os.getpid), [], threading.Event()

    def kill_a_busy_worker():
        while not killed and not is_done.is_set():
            for worker, tasks in client.processing().items():
                if tasks and not killed:
                    os.kill(pids[worker], signal.SIGKILL)
                    killed.append(worker)
            time.sleep(0.001)

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    try:
        remote = built("remote", files, client.scheduler.address)
    finally:
        is_done.set()
        killer.join()
    assert killed
    assert remote == built("local", files)


def test_a_workers_refusal_reaches_the_user(client, tmp_path):
    (tmp_path / "bad.conllu").write_text("1\tshort\trow\n")
    with pytest.raises(InputError, match=r"bad\.conllu, line 1"):
        Thesaurus(scheduler=client.scheduler.address).count("bad.conllu")


def test_no_scheduler_gets_a_clear_message(files, monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 0.3)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as stopped:
        address = stopped.scheduler_address
        with pytest.raises(WordkinError, match="has no workers"):
            Thesaurus(scheduler=address).count(files)
    with pytest.raises(WordkinError, match="No Dask scheduler answers"):
        Thesaurus(scheduler=address).count(files)


def test_workers_parse_raw_text(client, tmp_path):
    need(importlib.util.find_spec("en_core_web_sm"), "install spaCy and its model en_core_web_sm")
    for noun in "dog", "cat":
        (tmp_path / f"{noun}.txt").write_text(f"The farmer feeds the hungry {noun}.")
    remote = Thesaurus("remote", wordnet="none", scheduler=client.scheduler.address)
    local = Thesaurus("local", wordnet="none")
    for thesaurus in remote, local:
        thesaurus.count("*.txt", spacy="en_core_web_sm")
    assert ("dog", "object:feed") in load_counts(remote.store, "dep").to_dict()
    assert remote.store.manifest == local.store.manifest
