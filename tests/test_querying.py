"""The commands on the graph, the embedded graph's cache, and the files for other tools."""

import csv
import json
import shutil

import networkx as nx
import pytest
from contract import ODD, rows, toy_store

from wordkin import Thesaurus, WordkinError
from wordkin.graph.backend import Limits
from wordkin.graph.embedded import Embedded
from wordkin.graph.interchange import write_graphml, write_neo4j_csv
from wordkin.graph.parts import Contents, Scope

NEAREST = "MATCH (:Word {lemma:'tax'})-[n:NEIGHBOUR {model:'dep', rank:1}]->(v) RETURN v.lemma"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return toy_store(tmp_path_factory.mktemp("toy"))


@pytest.fixture
def toy(original, tmp_path):
    return Thesaurus(shutil.copytree(original.folder, tmp_path / "wordkin-store"))


def test_the_commands(toy, wordkin):
    nearest = toy.neighbours("tax", model="dep").neighbour[0]
    assert wordkin("query", NEAREST, "--format", "tsv").out == f"v.lemma\n{nearest}\n"
    result = wordkin("affinity", "Tax", "--order", 2, "-k", 1, "--format", "json")
    assert json.loads(result.out)[0]["neighbour"] == nearest
    result = wordkin("query", "neighbours", "-p", "word=1e5", "-p", "model=odd", "--format", "json")
    assert json.loads(result.out)[0]["word"] == "1e5"
    assert "third_order  word=WORD [model=dep]" in wordkin("query").out
    assert "HYPERNYM*1..30" in wordkin("query", "wu_palmer", "--show").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["query", "hub"], "Choose from:"),
        (["query", "hubs", "--param", "k"], "KEY=VALUE"),
        (["query", "hubs", "--backend", "redis"], "Choose from: embedded"),
        (["query", "hubs", "--backend", "networkx", "--timeout", "1e-9"], "stopped after"),
        (["query", "RETURN 1", "--backend", "networkx"], "not Cypher"),
        (["query", "RETURN 1", "--store", "nowhere"], "no store"),
        (["query", "depth", "-p", "word=x", "--wordnet", "none"], "needs a wordnet"),
        (["affinity", "tax", "--order", "4"], "1, 2 or 3"),
        (["affinity", "tax", "--weighted"], "--order 3"),
        (["push"], "Set NEO4J_PASSWORD"),
    ],
)
def test_mistakes(toy, wordkin, arguments, message):
    result = wordkin(*arguments)
    assert result.code == 1
    assert message in result.err


def test_a_question_that_needs_more_than_the_graph_holds_says_so(toy, monkeypatch):
    deep = "MATCH ()-[n:NEIGHBOUR {model: 'odd'}]->() WHERE n.rank <= 5 RETURN max(n.rank)"
    with pytest.raises(WordkinError, match=r"top 2 neighbours.*--ranks 5"):
        toy.query(deep, ranks=2)
    assert rows(toy.query(deep)) == [(5,)]
    assert len(toy.query("neighbours", {"word": "null", "model": "odd", "k": 5}, ranks=2)) == 5

    monkeypatch.setattr("wordkin.graph.parts.FEW_CELLS", 0)
    with pytest.raises(WordkinError, match=r"10% filled.*--dense"):
        toy.affinity("null", 1, model="odd")
    assert len(toy.affinity("null", 1, model="odd", dense=True)) > 0


def test_a_blend_has_only_the_third_order(thesaurus):
    with pytest.raises(WordkinError, match="third order"):
        thesaurus.affinity("tax", 2, model="best")
    assert len(thesaurus.affinity("tax", 3, model="best", k=2)) == 2


def test_the_graph_follows_the_store_and_leaves_open_readers_alone(toy):
    count = "MATCH ()-[:IN_MODEL]->(:Model {name: 'dep'}) RETURN count(*)"
    reader = Embedded(Contents(toy.store, toy.taxonomy(), Scope()))
    (old,) = toy.folder.glob("cache/*.lbug")
    toy.build("dep", targets=10)
    assert rows(toy.query(count)) == [(10,)]
    assert not old.exists()
    assert reader.execute(count, {}, Limits())[1] == [[24]]


def test_the_cache_is_reused_and_a_damaged_one_is_rebuilt(toy):
    wanted = rows(Thesaurus().query(NEAREST))
    (file,) = toy.folder.glob("cache/*.lbug")
    made = file.stat().st_mtime_ns
    assert rows(Thesaurus().query(NEAREST)) == wanted
    assert file.stat().st_mtime_ns == made
    file.unlink()
    file.write_bytes(b"not a graph" * 1_000)
    assert rows(Thesaurus().query(NEAREST)) == wanted


def test_another_wordnet_is_honoured(toy):
    pair = {"word": "dog", "other": "puppy"}
    assert rows(Thesaurus(wordnet="english").query("relation", pair)) == [("hyponym",)]
    with pytest.raises(WordkinError, match="'puppy' is not in toy"):
        toy.query("relation", pair)


def test_networkx_holds_only_the_models_asked_for(toy):
    graph = toy.to_networkx("dep", ranks=1)
    edges = [(a[1], b[1]) for a, b, key in graph.edges(keys=True) if key[0] == "NEIGHBOUR"]
    wanted = toy.model("dep").neighbours().to_pandas().query("rank == 1")
    assert sorted(edges) == sorted(rows(wanted[["word", "neighbour"]]))


def test_graphml_reads_back_as_the_graph(toy, tmp_path):
    write_graphml(toy.store, tmp_path / "toy.graphml")
    read = nx.read_graphml(tmp_path / "toy.graphml", force_multigraph=True)
    graph = nx.relabel_nodes(toy.to_networkx(toy.models), ":".join)

    def filled(data):
        return sorted((key, value) for key, value in data.items() if value != "")

    assert {n: filled(d) for n, d in read.nodes(True)} == {
        n: filled(d) for n, d in graph.nodes(True)
    }
    edges = [sorted((a, b, filled(d)) for a, b, d in g.edges(data=True)) for g in (read, graph)]
    assert edges[0] == edges[1]


def test_the_importers_files_hold_the_graph(toy, tmp_path):
    write_neo4j_csv(toy.store, tmp_path / "out")
    read = {
        path.stem: list(csv.DictReader(path.read_text("utf-8").splitlines()))
        for path in (tmp_path / "out").glob("*.csv")
    }
    graph = toy.to_networkx(toy.models)
    assert sum(map(len, read.values())) == len(graph) + graph.number_of_edges()
    assert {row["lemma:ID(Word)"] for row in read["Word"]} >= set(ODD)
    assert list(read["SENSE"][0]) == [":START_ID(Word)", ":END_ID(Synset)"]
    assert "--relationships=SENSE=SENSE.csv" in (tmp_path / "out" / "import.args").read_text()
