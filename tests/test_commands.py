"""The main job and the look-ups, as a user types them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from wordkin import Thesaurus
from wordkin.models.recipes import RECIPES

from helpers import TOPICS, conllu, topical_corpus


def test_run_builds_evaluates_and_reports(wordkin, corpus):
    result = wordkin("run", corpus, "--format", "json")
    assert result.code == 0, result.err
    assert {row["model"] for row in json.loads(result.out)} >= set(RECIPES)
    assert Path("wordkin-store/report/report.html").exists()


@pytest.mark.parametrize("model", ["dep", "bow1", "bow2", "best"])
def test_planted_topics_come_back(wordkin, thesaurus, model):
    lines = wordkin("neighbours", "Pears", "--model", model, "-k", 5, "--format", "tsv").out
    header, *rows = (line.split("\t") for line in lines.splitlines())
    assert header == ["word", "rank", "neighbour", "score"]
    assert {"pear"} | {row[2] for row in rows} == set(TOPICS["fruit"][0].split())


def test_relate_needs_no_store(wordkin):
    (row,) = json.loads(wordkin("relate", "dog", "puppy", "--format", "json").out)
    scores = {"wu_palmer": 2 * 14 / (1 + 2 * 14), "inverse_path": 1 / 2, "relation": "hyponym"}
    assert row == {"target": "dog", "neighbour": "puppy", **scores}


def test_relate_keeps_a_pair_that_the_wordnet_lacks(wordkin):
    Path("pairs.tsv").write_text("car\tautomobile\nnull\txyzzy\n")
    result = wordkin("relate", "--pairs", "pairs.tsv", "--format", "tsv")
    assert result.out.splitlines()[1:] == [
        "car\tautomobile\t1.0\t1.0\tsynonym",
        "null\txyzzy\t\t\t",
    ]
    assert "1 of 2 pairs" in result.err


def test_explain_shows_contexts_and_the_path(wordkin, thesaurus):
    shown = wordkin("explain", "dog", "puppy", "--model", "dep").out
    assert "object:feed" in shown
    assert "dog ↓ puppy" in shown


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("neighbours aple", "Near spellings: apple"),
        ("neighbours apple --model deep", "Choose from: dep, bow1, bow2"),
        ("neighbours apple --store nowhere", "There is no store at nowhere"),
        ("neighbours apple -k 0", "-k must be 1 or more"),
        ("relate dog", "Give two words"),
        ("relate dog pupppy", "Near spellings: puppy"),
        ("build deep", "Unknown model 'deep'"),
        ("build dep --weight tfidf", "Choose from: pmi"),
        ("build dep --relations sujet", "Choose from: subject"),
        ("build mine --contexts nothing", "Unknown contexts 'nothing'"),
        ("build dep --name ../up", "cannot be a name"),
        ("build dep --min-cell 99999", "no two words share a feature"),
        ("drop deep", "Unknown model 'deep'"),
        ("run missing.conllu", "no such file"),
        ("demo", "holds your own data"),
    ],
)
def test_a_mistake_gets_one_message_and_changes_nothing(wordkin, thesaurus, command, message):
    before = thesaurus.store.fingerprint()
    result = wordkin(*command.split())
    assert (result.code, result.out) == (1, "")
    assert message in result.err
    assert thesaurus.store.fingerprint() == before


def test_added_text_makes_models_stale_until_they_are_rebuilt(wordkin, thesaurus):
    wordkin("build", "dep", "--name", "mine", "--measure", "lin")
    Path("more.conllu").write_text(topical_corpus(50, seed=1))
    assert "--add" in wordkin("run", "more.conllu").err
    wordkin("count", "more.conllu")
    assert "out of date" in wordkin("neighbours", "apple", "--model", "mine").err
    assert "OUT OF DATE" in wordkin("info").out
    wordkin("build", "mine")
    assert wordkin("neighbours", "apple", "--model", "mine").err == ""
    assert thesaurus.model("mine").recipe.measure == "lin"


def test_drop_removes_the_model_and_its_files(wordkin, thesaurus):
    wordkin("drop", "bow1")
    assert "bow1" not in thesaurus.models
    assert not list(thesaurus.folder.glob("tables/models-bow1*"))


def test_another_language_is_not_judged_by_the_english_wordnet(wordkin):
    nouns = ["fiets", "trein", "vliegtuig", "bus"]
    sentences = [f"{a}/ADJ/2/amod {n}/NOUN/0/root" for n in nouns for a in ("snel", n[::-1])]
    Path("nl.conllu").write_text(conllu(*sentences, "ver/ADJ/2/amod ster/NOUN/0/root"))
    result = wordkin("run", "nl.conllu", "--models", "dep")
    assert (result.code, result.out) == (0, "")
    assert "--wordnet" in result.err
    assert Thesaurus().taxonomy_or_none() is None


@pytest.mark.parametrize("command", ["neighbours apple", "relate dog cat", "--help"])
def test_quick_commands_leave_the_slow_libraries_alone(thesaurus, command):
    call = [sys.executable, "-X", "importtime", "-m", "wordkin", *command.split()]
    log = subprocess.run(call, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"pandas", "numba", "scipy", "matplotlib"}


def test_the_demo_runs_and_gives_way_to_a_real_corpus(wordkin, corpus):
    result = wordkin("demo", "--format", "json")
    assert {row["model"] for row in json.loads(result.out)} >= set(RECIPES)
    assert "taxation" in Thesaurus().neighbours("tax").neighbour.tolist()
    wordkin("count", corpus)
    assert [record["path"] for record in Thesaurus().store.manifest["inputs"]] == [str(corpus)]
