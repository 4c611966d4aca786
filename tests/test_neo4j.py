"""The contract, and `push`, on a real Neo4j server.

The server comes from Maven. To use a running one instead, which the tests will EMPTY, set
WORDKIN_TEST_NEO4J_URI and WORDKIN_TEST_NEO4J_PASSWORD.
"""

import os
import shutil
import socket
from collections import Counter
from contextlib import contextmanager

import neo4j
import pytest

pytest.register_assert_rewrite("contract")

import neo4j_server  # noqa: E402
from contract import Contract, CypherContract, rows, store_of, taxonomy_of, toy_store  # noqa: E402

from wordkin import Progress, Thesaurus, WordkinError  # noqa: E402
from wordkin.cypher.library import library  # noqa: E402

from helpers import need  # noqa: E402


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if uri := os.environ.get("WORDKIN_TEST_NEO4J_URI"):
        password = os.environ["WORDKIN_TEST_NEO4J_PASSWORD"]
        yield {"NEO4J_URI": uri, "NEO4J_USERNAME": "neo4j", "NEO4J_PASSWORD": password}
        return
    need(shutil.which("java") and shutil.which("mvn"), "Neo4j needs Java 17 and Maven")
    quick_start = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    with neo4j_server.running(tmp_path_factory.mktemp("neo4j"), options=quick_start) as settings:
        yield settings


@pytest.fixture(autouse=True)
def environment(server, away_from_the_users_things, monkeypatch):
    monkeypatch.delenv("NEO4J_DATABASE", raising=False)
    for name, value in server.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="module")
def cypher(server):
    """Run any Cypher, as a user of the server could."""
    auth = server["NEO4J_USERNAME"], server["NEO4J_PASSWORD"]
    with neo4j.GraphDatabase.driver(server["NEO4J_URI"], auth=auth) as driver:

        def run(text, **parameters):
            with driver.session() as session:
                return session.run(text, parameters).values()

        run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")
        yield run


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return toy_store(tmp_path_factory.mktemp("toy"))


class Interrupting(Progress):
    """Does something, by default Ctrl-C, after some batches of the step with a given label."""

    def __init__(self, label, batches, action=None):
        self.label, self.batches, self.action = label, batches, action

    @contextmanager
    def task(self, label, total=None):
        def advance(amount):
            self.batches -= label == self.label
            if self.batches == 0:
                self.batches = -1
                if not self.action:
                    raise KeyboardInterrupt
                self.action()

        yield advance


def frozen(kind, properties):
    return kind, frozenset((k, v) for k, v in properties.items() if k not in ("kind", "wordkin"))


def graph_of(thesaurus, models=None, **options):
    graph = thesaurus.to_networkx(models or thesaurus.models, **options)
    nodes = {node: frozen(data["kind"], data) for node, data in graph.nodes(data=True)}
    edges = [(nodes[a], frozen(e["kind"], e), nodes[b]) for a, b, e in graph.edges(data=True)]
    return Counter(nodes.values()), Counter(edges)


def graph_on(cypher):
    found = cypher("MATCH (n) WHERE NOT n:WordkinPush RETURN elementId(n), labels(n)[0], n{.*}")
    nodes = {id: frozen(label, properties) for id, label, properties in found}
    found = cypher("MATCH (a)-[r]->(b) RETURN elementId(a), type(r), r{.*}, elementId(b)")
    edges = [(nodes[a], frozen(type, properties), nodes[b]) for a, type, properties, b in found]
    return Counter(nodes.values()), Counter(edges)


class TestPush:
    @pytest.fixture
    def mine(self, toy, tmp_path, cypher, monkeypatch):
        """A store to change, and an empty server that takes it in many batches."""
        monkeypatch.setattr("wordkin.graph.push.BATCH", 100)
        cypher("MATCH (n) DETACH DELETE n")
        thesaurus = Thesaurus(shutil.copytree(toy.folder, tmp_path / "wordkin-store"))
        for model in "third", "jaccard", "lin", "second", "odd":
            thesaurus.drop(model)
        return thesaurus

    def test_it_gives_the_exact_graph_and_a_second_push_changes_nothing(self, mine, cypher):
        assert set(mine.push().action) == {"loaded"}
        assert graph_on(cypher) == graph_of(mine)
        assert len(cypher("SHOW CONSTRAINTS WHERE name STARTS WITH 'wordkin_'")) == 7
        everything = "MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN elementId(n), n{.*}, elementId(r)"
        before = cypher(everything)
        assert set(mine.push().action) == {"unchanged"}
        assert cypher(everything) == before

    def test_it_can_be_limited_and_then_says_what_it_lacks(self, mine, cypher, wordkin):
        assert wordkin("push", "--models", "dep", "--ranks", 2).code == 0
        assert graph_on(cypher) == graph_of(mine, ["dep"], ranks=2)
        with pytest.raises(WordkinError, match="push` with --ranks 10"):
            mine.affinity("tax", 3, backend="neo4j")
        with pytest.raises(WordkinError, match="does not hold model bow1"):
            mine.affinity("tax", model="bow1", backend="neo4j")
        mine.push(["bow1"], ranks=2)
        assert graph_on(cypher) == graph_of(mine, ["dep", "bow1"], ranks=2)

    def test_it_follows_changes_to_the_store(self, mine, cypher):
        mine.push()
        mine.build("dep", targets=10, features=12)
        mine.drop("adj+senses")
        with pytest.raises(WordkinError, match="model dep differs"):
            mine.affinity("tax", backend="neo4j")
        done = dict(rows(mine.push()[["part", "action"]]))
        assert [done[f"model {name}"] for name in ("dep", "bow1", "adj+senses")] == [
            *("loaded", "unchanged", "removed")
        ]
        assert graph_on(cypher) == graph_of(mine)

    def test_another_wordnet_is_not_ignored(self, mine):
        mine.push(["dep"])
        with pytest.raises(WordkinError, match="taxonomy differs"):
            Thesaurus(wordnet="english").relate_on("neo4j", ["dog"], ["cat"])

    @pytest.mark.parametrize(("part", "batches"), [("taxonomy", 2), ("model dep", 4)])
    def test_an_interrupted_push_is_hidden_and_then_finished(self, mine, cypher, part, batches):
        with pytest.raises(KeyboardInterrupt):
            Thesaurus(progress=Interrupting(f"Pushing {part}", batches)).push()
        for text in "hubs", "MATCH (n:Word) RETURN count(*)":
            with pytest.raises(WordkinError, match="half loaded"):
                mine.query(text, backend="neo4j")
        if part == "model dep":  # pasted into Neo4j Browser
            assert cypher("MATCH ()-[n:NEIGHBOUR]->() RETURN count(*) > 0") == [[True]]
            assert cypher(library()["hubs"].text, **library()["hubs"].examples) == []
        mine.push()
        assert graph_on(cypher) == graph_of(mine)

    def test_of_two_pushes_at_once_the_later_one_finishes(self, mine, cypher):
        with pytest.raises(WordkinError, match="taken over"):
            Thesaurus(progress=Interrupting("Pushing model dep", 4, mine.push)).push()
        assert graph_on(cypher) == graph_of(mine)

    def test_other_peoples_nodes_are_neither_changed_nor_read(self, mine, cypher, tmp_path):
        cypher(
            "CREATE (w:Word {lemma: 'tax', own: 1})-[:NEIGHBOUR {model: 'dep', rank: 1}]->"
            "(:Word {lemma: 'zzz', own: 2}), (w)-[:IN_MODEL]->(:Model {name: 'dep', own: 3}),"
            " (w)-[:SENSE]->(:Synset {id: 'a', depth: 1, own: 4})"
        )
        mine.push()
        for name, given in ("neighbours", {"word": "tax"}), ("depth", {"word": "tax"}):
            assert rows(mine.query(name, given, backend="neo4j")) == rows(mine.query(name, given))
        cypher("MATCH (a {own: 2}), (b:Word {lemma: 'plum'}) CREATE (a)-[:NOTE]->(b)")
        theirs = "MATCH (n) WHERE n.own > 0 RETURN n{.*}, COUNT { (n)--() } ORDER BY n.own"
        before = cypher(theirs)
        assert [degree for _, degree in before] == [3, 2, 1, 1]
        store_of(tmp_path / "other", taxonomy_of([("a", "b")])).push(replace=True)
        assert cypher(theirs) == before

    def test_two_stores_are_not_mixed(self, mine, cypher, tmp_path, wordkin):
        mine.push()
        other = store_of(tmp_path / "other", taxonomy_of([("a", "b")]))
        assert "--replace" in wordkin("push", "--store", other.folder).err
        assert graph_on(cypher) == graph_of(mine)
        moved = Thesaurus(shutil.move(mine.folder, tmp_path / "moved"))
        assert set(moved.push().action) == {"unchanged"}
        other.push(replace=True)
        assert graph_on(cypher) == graph_of(other)

    def test_an_empty_server_says_so(self, mine):
        with pytest.raises(WordkinError, match="no Wordkin graph yet"):
            mine.query("RETURN 1", backend="neo4j")

    @pytest.mark.parametrize("command", [["push"], ["query", "hubs", "--backend", "neo4j"]])
    @pytest.mark.parametrize(
        ("variable", "value", "message"),
        [
            ("NEO4J_PASSWORD", "s3cret-but-wrong", "refused the login"),
            ("NEO4J_URI", "bolt://neo4j:s3cret@127.0.0.1", "Put those in"),
            ("NEO4J_URI", "127.0.0.1", "not a Neo4j address"),
            ("NEO4J_URI", "bolt://127.0.0.1:{port}", "does not answer"),
            ("NEO4J_URI", "neo4j://127.0.0.1:{port}", "does not answer"),
        ],
    )
    def test_a_failure_is_one_line_without_the_password(
        self, mine, server, wordkin, monkeypatch, command, variable, value, message
    ):
        with socket.socket() as stopped:  # ours, and not listening
            stopped.bind(("127.0.0.1", 0))
            monkeypatch.setenv(variable, value.format(port=stopped.getsockname()[1]))
            result = wordkin(*command)
        assert (result.code, result.out, result.err.count("\n")) == (1, "", 0)
        assert message in result.err
        assert "s3cret" not in result.err
        assert server["NEO4J_PASSWORD"] not in result.err


# The test that loads WordNet is the last of all, so that nothing waits for it to be deleted.
class TestContract(Contract, CypherContract):
    @pytest.fixture
    def backend(self):
        return "neo4j"

    @pytest.fixture
    def load(self):
        def push(thesaurus):
            thesaurus.push(replace=True)
            return thesaurus

        return push
