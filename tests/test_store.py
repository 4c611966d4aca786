import json
import os
import random
import resource
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pyarrow as pa
import pytest
from crashes import WORDKIN, scenario, state, strays
from hypothesis import given
from hypothesis import strategies as st

from wordkin.core.errors import StoreError
from wordkin.graph.store import Store, edit

FOLDER = Path("store")


def write(number, folder=FOLDER):
    with edit(folder) as draft:
        for name in "ab":
            draft.put(name, pa.table({"number": [number] * 100, "word": [name] * 100}))


def numbers(store):
    return [store.table(name)["number"][0].as_py() for name in "ab"]


def files(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def change_manifest(folder, **changes):
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | changes))


@pytest.mark.parametrize(
    ("command", "how"),
    [("count", signal.SIGKILL), ("build", signal.SIGINT), ("run", signal.SIGKILL)],
)
def test_a_command_that_is_stopped_leaves_the_old_store_or_the_new(tmp_path, command, how):
    chosen, rng = scenario(command, tmp_path, sentences=300), random.Random(command)
    chosen.stop_at(rng.uniform(0, 0.7), how)


CRASH = """
import os, signal, sys
from pathlib import Path
import pyarrow as pa
from wordkin.graph.store import edit
import filelock

tables = {name: pa.table({"number": [2] * 100, "word": [name] * 100}) for name in "ab"}

def write():
    with edit(Path("store")) as draft:
        for name in "ab":
            draft.put(name, tables[name])

def die_at_a_step(event, arguments):
    global steps
    if event in ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir"):
        steps -= 1
        if steps == 0:
            os.kill(os.getpid(), signal.SIGKILL)

for line in sys.stdin:
    if os.fork() == 0:
        steps = int(line)
        sys.addaudithook(die_at_a_step)
        write()
        os._exit(0)
    print(os.wait()[1], flush=True)
"""


@pytest.mark.parametrize("old", [None, [1, 1]])
def test_a_kill_before_each_step_on_the_file_system(old):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    seen = []
    with subprocess.Popen([WORDKIN[0], "-c", CRASH], **pipes) as crasher:
        for step in count(1):
            shutil.rmtree(FOLDER, ignore_errors=True)
            if old:
                write(1)
            print(step, file=crasher.stdin, flush=True)
            if (status := int(crasher.stdout.readline())) == 0:
                break
            assert status == signal.SIGKILL
            seen.append(state(FOLDER) and numbers(Store.open(FOLDER)))
            write(3)
            assert numbers(Store.open(FOLDER)) == [3, 3]
            assert not strays(FOLDER)
    turn = seen.index([2, 2])
    assert turn > 5
    assert seen == [old] * turn + [[2, 2]] * (len(seen) - turn)


def test_a_full_disk(thesaurus):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000, 1_000))

    before, command = files(thesaurus.folder), [*WORDKIN, "build", "dep", "--weight", "ttest"]
    failed = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True)
    assert failed.returncode == 1
    assert failed.stderr.startswith("Error: There is no room to write wordkin-store")
    assert files(thesaurus.folder) == before


@pytest.mark.parametrize("is_there", [False, True])
def test_a_first_write_that_fails_leaves_no_trace(is_there):
    if is_there:
        FOLDER.mkdir()
    with pytest.raises(KeyboardInterrupt), edit(FOLDER) as draft:
        draft.put("a", pa.table({"number": [1]}))
        raise KeyboardInterrupt
    assert files(".") == ({FOLDER: False} if is_there else {})


def test_a_first_write_that_fails_spares_what_was_put_beside_it():
    with pytest.raises(KeyboardInterrupt), edit(FOLDER):
        (FOLDER / "notes.txt").write_text("mine")
        raise KeyboardInterrupt
    write(1)
    assert (FOLDER / "notes.txt").read_text() == "mine"


def test_a_reader_keeps_its_view():
    write(1)
    reader = Store.open(FOLDER)
    with edit(FOLDER) as draft:
        draft.put("a", pa.table({"number": [2]}))
        assert numbers(Store.open(FOLDER)) == [1, 1]
    assert numbers(reader) == [1, 1]
    assert numbers(reader.latest()) == [2, 1]


def test_readers_never_see_half_a_write():
    write(0)
    seen = set()
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: [write(number % 3) for number in range(60)])
        while not writing.done():
            seen.add(tuple(numbers(Store.open(FOLDER))))
    writing.result()
    assert seen == {(0, 0), (1, 1), (2, 2)}


def test_a_second_writer_is_told_and_disturbs_nothing(thesaurus):
    with edit(thesaurus.folder) as draft:
        draft.put("a", pa.table({"number": [1]}))
        second = subprocess.run([*WORDKIN, "drop", "dep"], capture_output=True, text=True)
        with pytest.raises(StoreError, match="Another process is writing"):
            thesaurus.drop("dep")
    assert "Another process is writing to wordkin-store" in second.stderr
    assert {"a", "models/dep/targets"} <= state(thesaurus.folder)["tables"].keys()


@pytest.mark.parametrize(
    "file", ["store", "store/a.txt", "store/.git/a", "store/scratch/a", "store/manifest.json"]
)
def test_a_foreign_folder_is_left_alone(file):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text('{"name": "a web app"}')
    before = files(".")
    with pytest.raises(StoreError, match="not a Wordkin store"):
        write(1)
    assert files(".") == before


def test_tables_whose_manifest_is_gone_are_not_swept_away():
    write(1)
    (FOLDER / "manifest.json").unlink()
    before = files(".")
    with pytest.raises(StoreError, match=r"manifest\.json is gone"):
        write(2)
    assert files(".") == before


@given(st.data())
def test_any_changed_or_lost_byte_of_a_table_is_noticed_and_a_rewrite_mends_it(
    tmp_path_factory, data
):
    write(1, folder := tmp_path_factory.mktemp("damaged"))
    file = folder / Store.open(folder).manifest["tables"]["a"]
    sound = file.read_bytes()
    at = data.draw(st.integers(0, len(sound) - 1))
    file.write_bytes(
        sound[:at] + data.draw(st.sampled_from([b"", bytes([sound[at] ^ 1]) + sound[at + 1 :]]))
    )
    with pytest.raises(StoreError, match="damaged: table a"):
        Store.open(folder).rows("a", 0, 1)
    write(1, folder)
    assert numbers(Store.open(folder)) == [1, 1]


def test_a_missing_table_is_named_and_the_store_can_be_replaced(thesaurus, wordkin, corpus):
    file = thesaurus.store.manifest["tables"]["models/dep/neighbours"]
    (thesaurus.folder / file).unlink()
    assert f"damaged: {file} is missing" in wordkin("info").err
    assert wordkin("count", corpus, "--replace").code == 0
    assert wordkin("info").code == 0


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"wordkin_format": 2, "tables": None}, "has format 2.*Upgrade Wordkin"),
        ({"tables": []}, "damaged.*'tables'"),
        ({"tables": {"a": 5}}, "not a file of the store"),
        ({"tables": {"a": "../outside-0123456789abcdef.parquet"}}, "not a file of the store"),
        ({"tables": {"a": "tables/../../outside-0123456789abcdef.parquet"}}, "not a file of"),
        ({"tables": {"a": f"{os.sep}tables/a-0123456789abcdef.parquet"}}, "not a file of"),
        ({"models": {"dep": {}}}, "damaged.*'models'"),
        ({"inputs": [1]}, "damaged.*'inputs'"),
        ({"contexts": None}, "damaged.*'contexts'"),
        ({"taxonomy": "english"}, "damaged.*'taxonomy'"),
    ],
)
def test_an_unsound_manifest_is_named_and_nothing_is_touched(changes, message):
    write(1)
    Path("outside-0123456789abcdef.parquet").write_text("mine")
    change_manifest(FOLDER, **changes)
    before = files(".")
    for use in lambda: Store.open(FOLDER), lambda: write(2):
        with pytest.raises(StoreError, match=message):
            use()
    assert files(".") == before


@pytest.mark.parametrize(
    "content", [b"", b'{"wordkin_format": 1, "ta', b"\xff\0", b"[" * 100_000], ids=len
)
def test_a_manifest_that_is_not_json(content):
    write(1)
    (FOLDER / "manifest.json").write_bytes(content)
    with pytest.raises(StoreError, match=r"damaged: manifest\.json is not JSON"):
        Store.open(FOLDER)
