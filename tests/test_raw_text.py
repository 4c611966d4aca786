import importlib.util
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from wordkin import Thesaurus
from wordkin.core.errors import InputError, WordkinError
from wordkin.loaders import raw, texts
from wordkin.loaders.options import ReadOptions

from corpora import all_counts, counts, write
from helpers import need

ENGLISH, DUTCH = "en_core_web_sm", "nl_core_news_md"
TEXTS = ["The government raised the high prices.", 'Hungry dogs chase cats, he said; "truly".']


def model(name):
    need(importlib.util.find_spec(name), f"install spaCy and its model {name}")
    return name


def counted(inputs, store="store", **options):
    thesaurus = Thesaurus(store, wordnet="none")
    thesaurus.count(inputs, **options)
    return thesaurus


def passages(path, **options):
    return list(texts.read_passages(path, ReadOptions(**options)))


def kept_parses():
    return {file: file.stat().st_mtime_ns for file in Path().glob("*-parses/**/*.conllu.gz")}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeffThe government raised\r\nthe  high prices.\r\n" + TEXTS[1]),
        ("a.jsonl", "".join(json.dumps({"text": t}) + "\n\n" for t in [TEXTS[0], None, TEXTS[1]])),
        ("a.csv", f'id,Text\n1,{TEXTS[0]}\n2,"Hungry dogs\nchase cats, he said; ""truly""."\n'),
        (
            "a.csv",
            f'Export\n\ntext;id\n{TEXTS[0]};1\n;\n"Hungry dogs chase cats, he said; ""truly"".";2',
        ),
        ("a.tsv", f"id\ttext\n1\t{TEXTS[0]}\n2\t{TEXTS[1]}\n"),
    ],
)
def test_passages(name, text):
    assert passages(write(name, text)) == TEXTS


def test_a_quotation_mark_in_tab_separated_text_swallows_no_rows():
    path = write("a.tsv", 'id\ttext\n1\t"Yes, he said.\n2\tNo.\n')
    assert passages(path) == ['"Yes, he said.', "No."]


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("a.csv", "id,body\n1,Hi\n", "line 1: there is no column 'text', only: id,body"),
        ("a.csv", "id,text\n1,Hi, you\n", "line 2: .*3 cells"),
        ("a.csv", 'id,text\n1,"Hi\n', "line 2: this row cannot be read"),
        ("a.jsonl", '{"text": "Hi"}\n{"body": "Hi"}\n', "line 2: .*--text-column"),
        ("a.jsonl", '{"text": "Hi"}\n{"text\n', "line 2: the line is not JSON"),
        ("a.jsonl", "[" * 100_000, "line 1: the line is not JSON"),
    ],
    ids=range(6),
)
def test_a_bad_table_of_texts_is_named(name, text, problem):
    with pytest.raises(InputError, match=problem):
        passages(write(name, text))


def test_a_long_line_is_cut_between_sentences():
    text = " ".join([TEXTS[0]] * 1_000)
    found = passages(write("a.txt", text))
    assert " ".join(found) == text
    assert all(len(p) <= texts.PASSAGE and p.endswith("prices.") for p in found)


def test_english_from_files_a_column_and_docs_agree(wordkin):
    write("folder/a.txt", TEXTS[0])
    write("folder/more/b.txt", TEXTS[1])
    assert wordkin("count", "folder", "--spacy", model(ENGLISH)).code == 0
    found = counts(Thesaurus(), "dep")
    assert {
        ("price", "object:raise"),
        ("price", "adjective:high"),
        ("dog", "adjective:hungry"),
    } <= set(found)
    table = write("a.jsonl", "\n".join(json.dumps({"body": text}) for text in TEXTS))
    from_column = counted(table, spacy=ENGLISH, text_column="body")
    from_docs = counted(raw._pipeline(ENGLISH).pipe(TEXTS), "docs")
    assert all_counts(from_column) == all_counts(from_docs) == all_counts(Thesaurus())


def test_dutch():
    path = write("a.txt", "De minister verhoogt de hoge belasting.")
    found = counts(counted(path, spacy=model(DUTCH)), "dep")
    assert {("minister", "subject:verhogen"), ("belasting", "adjective:hoog")} <= set(found)


def test_a_missing_model_gets_its_command():
    model("spacy")
    with pytest.raises(WordkinError, match="python -m spacy download xx_absent_sm"):
        counted(write("a.txt", TEXTS[0]), spacy="xx_absent_sm")


def test_parses_outlive_a_failed_count(monkeypatch):
    good = write("a.txt", TEXTS[0])
    with pytest.raises(InputError, match="10 columns"):
        counted([good, write("b.conllu", "1\tbad\n")], spacy=model(ENGLISH))
    monkeypatch.setattr(raw, "_pipeline", None)
    assert counts(counted(good, spacy=ENGLISH), "dep")["price", "object:raise"] == 1


@pytest.mark.skipif(os.name != "posix", reason="kills a process group")
def test_parsing_goes_on_where_it_was_killed(monkeypatch):
    padding = "antidisestablishmentarianism" * 30  # fills blocks with few tokens
    text = "".join(f"The government raised the prices. It is {padding} {n}.\n" for n in range(600))
    command = [
        sys.executable,
        "-m",
        "wordkin",
        "count",
        write("a.txt", text),
        "--spacy",
        model(ENGLISH),
    ]
    environment = os.environ | {"WORDKIN_THREADS": "2"}
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        while not kept_parses() and process.poll() is None:
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)
    before = kept_parses()
    monkeypatch.setenv("WORDKIN_THREADS", "1")
    found = counts(counted("a.txt", "wordkin-store", spacy=ENGLISH), "dep")
    assert found["price", "object:raise"] == 600
    assert before
    assert before.items() < kept_parses().items()
