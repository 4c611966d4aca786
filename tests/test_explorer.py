"""The explorer's pages and JSON API, without a browser."""

import csv
import html
import io
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from explorer_store import AWKWARD, explorer_store
from fastapi.testclient import TestClient

from wordkin import Thesaurus
from wordkin.cypher.library import library
from wordkin.explorer.server import create_app

from helpers import TOPICS, topical_corpus

VEHICLES = set(TOPICS["vehicle"][0].split())


def client_of(thesaurus, timeout=600, **options):
    app = create_app(thesaurus, timeout=timeout, **options)
    return TestClient(app, base_url="http://localhost:8000")


def text_of(response, status=200):
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", "", response.text)).split())
    assert response.status_code == status, text
    return text


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return explorer_store(tmp_path_factory.mktemp("explorer"))


@pytest.fixture(scope="module")
def client(source):
    with client_of(source) as client:
        yield client


@pytest.fixture
def copy(source, tmp_path):
    return Thesaurus(shutil.copytree(source.folder, tmp_path / "store"))


def test_neighbours_are_those_of_the_library_with_their_relations(client, source):
    rows = client.get("/api/neighbours?word=Cars&k=5").json()
    expected = source.neighbours("car", k=5)
    assert [row["neighbour"] for row in rows] == list(expected.neighbour)
    assert [row["score"] for row in rows] == pytest.approx(list(expected.score))
    relations = {row["neighbour"]: (row["relation"], row["wu_palmer"]) for row in rows}
    assert relations["automobile"] == ("synonym", 1)
    assert relations["truck"][0] == "cohyponym"


def test_a_search_is_expanded_term_by_term(client):
    the, cars = client.get("/api/expand", params={"text": "the Cars?", "k": 3}).json()
    assert the == {"term": "the", "word": None, "neighbours": []}
    assert cars["word"] == "car"
    assert len(cars["neighbours"]) == 3
    assert {row["neighbour"] for row in cars["neighbours"]} < VEHICLES
    least = cars["neighbours"][1]["score"]
    (cut,) = client.get("/api/expand", params={"text": "car", "min_score": least}).json()
    assert cut["neighbours"] == cars["neighbours"][:2]


def test_completion_puts_the_word_itself_first_and_then_the_frequent_ones(client):
    rows = client.get("/api/complete?prefix=TA").json()
    assert {row["word"] for row in rows} == {"tax", "taxi", "tariff"}
    assert [row["frequency"] for row in rows] == sorted(
        (r["frequency"] for r in rows), reverse=True
    )
    assert [row["word"] for row in client.get("/api/complete?prefix=tax").json()] == ["tax", "taxi"]


def test_the_contributions_add_up_to_the_score(client):
    (first,) = client.get("/api/neighbours?word=dog&model=dep&k=1").json()
    rows = client.get(f"/api/explain?word=dog&other={first['neighbour']}&model=dep&k=99").json()
    assert sum(row["contribution"] for row in rows) == pytest.approx(first["score"], abs=1e-5)
    features = {
        row["feature"] for row in client.get("/api/contexts?word=dog&model=dep&k=99").json()
    }
    assert "object:feed" in {row["feature"] for row in rows} <= features


def test_a_words_page_has_every_part(client):
    response = client.get("/word?word=cars")
    text = text_of(response)
    assert "also written cars" in text
    assert re.search(r"dep grammatical contexts.*automobile syn.*bow1 nearby words", text)
    assert re.search(r"object of [^/]*drive", text)
    assert re.search(r"<blockquote[^>]*>we \w+ the \w+ <mark>cars?</mark>", response.text)
    assert re.search(r"Senses in this corpus [^%]*\d+%", text)
    assert "car, auto, automobile" in text
    assert "motor vehicle › self-propelled vehicle" in text


def test_models_can_be_chosen_and_may_lack_the_word(client):
    text = text_of(client.get("/word?word=car&model=theirs"))
    assert "theirs imported This model lacks the word" in text
    assert "nearby words" not in text


def test_a_pairs_page_gives_the_wu_palmer_sum(client):
    # In WordNet 3.0 both are directly below `canine`, which has depth 13.
    text = text_of(client.get("/pair?word=dog&other=wolf&model=dep&k=99"))
    assert "canine lowest shared hypernym, depth 13" in text
    assert f"Wu-Palmer = 2 × 131 + 1 + 2 × 13 = {26 / 28:.3f}" in text
    assert "wolf is a co-hyponym of dog" in text
    shared, rest = text.split("What sets them apart")
    assert "object of feed" in shared
    assert "object of feed" not in rest
    assert "horse" in rest.split("Shared neighbours")[1]


def test_a_pair_of_an_imported_model_has_no_contexts(client):
    text = text_of(client.get("/pair?word=dog&other=cat&model=theirs"))
    assert "cat is neighbour 1 of dog, with a score of 0.900" in text
    assert "has no contexts" in text


def test_opening_a_word_adds_its_neighbours_to_the_picture(client):
    def picture(*opened):
        asked = {"word": "dog", "model": "theirs", "open": opened}
        return client.get("/api/neighbourhood", params=asked).json()

    assert [node["word"] for node in picture()["nodes"]] == ["dog", "cat"]
    assert picture("tax") == picture()  # it is not in the picture
    nodes = [(n["word"], n["parent"], n["group"]) for n in picture("cat", "horse")["nodes"]]
    assert nodes[1:] == [
        ("cat", "dog", "animal"),
        ("horse", "cat", "animal"),
        ("cow", "horse", "animal"),
    ]


def test_the_picture_is_coloured_by_sense(client):
    senses = client.get("/api/senses?word=jaguar").json()
    nodes = client.get("/api/neighbourhood?word=jaguar&colour=sense").json()["nodes"]
    groups = {node["word"]: node["group"] for node in nodes}
    assert len(senses) == 2
    assert groups["car"] == groups["truck"] != groups["dog"] == groups["cat"]


def test_senses_that_are_not_saved_are_found_on_request(corpus, tmp_path):
    source = Thesaurus(tmp_path / "store")
    source.count(corpus)
    source.build("dep")
    client = client_of(source)
    assert "None are saved" in text_of(client.get("/word?word=car"))
    assert re.search(
        r"Senses in this corpus [^%]*\d+%", text_of(client.get("/word?word=car&senses=1"))
    )


def test_a_missing_word_is_placed_by_its_neighbours(client):
    assert "The wordnet lacks this word" in text_of(client.get("/word?word=wug"))
    text = text_of(client.get("/gaps?word=wug&model=dep"))
    assert re.search(r"votes wug [\d,]+ like [\w, ]+ (edible fruit|citrus|fruit tree)", text)
    assert "apple" not in re.findall(r"<h3>.*?<bdi>(.*?)</bdi>", client.get("/gaps").text)


@pytest.mark.parametrize("word", AWKWARD)
def test_an_awkward_word_stays_text(client, word):
    assert client.get("/api/neighbours", params={"word": word}).json()[0]["word"] == word
    for path in "/word", "/pair", "/map", "/gaps":
        response = client.get(path, params={"word": word, "other": "apple"})
        assert word in text_of(response)
        assert "<img src=x" not in response.text


def test_a_query_gives_typed_rows(client):
    query = "MATCH (w:Word {lemma: $word}) RETURN w.lemma AS word, $k + 1 AS next, null AS nothing"
    answer = client.get("/api/query", params={"query": query, "$word": "null", "$k": 2}).json()
    assert answer == {
        "columns": ["word", "next", "nothing"],
        "rows": [["null", 3, None]],
        "is_cut": False,
        "notes": [],
    }


def test_a_download_is_safe_in_a_spreadsheet(client):
    query = "UNWIND ['=cmd', 'café, au lait'] AS word RETURN word, -1 AS n"
    response = client.get("/api/query.csv", params={"query": query})
    assert response.content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert rows == [["word", "n"], ["'=cmd", "-1"], ["café, au lait", "-1"]]


@pytest.mark.parametrize("name", library())
def test_every_example_runs_as_it_is_offered(client, name):
    assert "Download as" in text_of(client.get("/console", params={"query": name}))


def test_the_console_asks_for_a_parameter(client):
    response = client.get("/console", params={"query": "RETURN $x AS x"})
    assert "Give a value for $x" in text_of(response)
    assert 'name="$x"' in response.text


def test_a_query_is_limited_in_rows_and_time(source):
    client = client_of(source, max_rows=3, timeout=0.5)

    def ask(query, path="/api/query"):
        return client.get(path, params={"query": query})

    assert ask("UNWIND range(1, 3) AS n RETURN n").json()["is_cut"] is False
    answer = ask("UNWIND range(1, 4) AS n RETURN n").json()
    assert (answer["rows"], answer["is_cut"]) == ([[1], [2], [3]], True)
    download = ask("UNWIND range(1, 4) AS n RETURN n", "/api/query.csv")
    assert "first-3-rows" in download.headers["content-disposition"]
    slow = """MATCH (a:Synset), (b:Synset), (c:Synset), (d:Synset)
        WHERE a.label + b.label + c.label + d.label = 'x' RETURN count(*)"""
    assert "stopped after 0.5 s" in ask(slow).json()["error"]


def test_a_query_only_reads(client, tmp_path):
    for query in "MATCH (w:Word) DETACH DELETE w", f"COPY (RETURN 1) TO '{tmp_path}/out.csv'":
        assert "may only read" in text_of(client.get("/console", params={"query": query}), 400)
    assert not (tmp_path / "out.csv").exists()
    assert client.post("/api/query").status_code == 405


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/word?word=automobil", 404, "Did you mean automobile?"),
        ("/word?word=car&model=nope", 404, "Unknown model 'nope'"),
        ("/word?word=car&k=0", 400, "k: Input should be greater than or equal to 1"),
        ("/word?word=" + "a" * 201, 400, "at most 200 characters"),
        ("/pair?word=car", 400, "other: Field required"),
        ("/pair?word=car&other=van&model=theirs", 404, "not among the 4 targets"),
        ("/api/neighbours?word=zzz", 404, """{"error":"'zzz' is not among"""),
        ("/api/contexts?word=dog&model=theirs", 404, "no contexts"),
        ("/api/expand?text=" + "a+" * 65, 400, "65 terms"),
        ("/console?query=RETURN+(", 400, "The query failed"),
        ("/nowhere", 404, "Not Found"),
    ],
)
def test_a_mistake_gets_a_message(client, path, status, message):
    assert message in text_of(client.get(path), status)


@pytest.mark.parametrize(
    ("hosts", "headers", "status"),
    [
        ([], {"host": "127.0.0.1:9"}, 200),
        ([], {"host": "[::1]:9"}, 200),
        ([], {"host": "other.example"}, 400),
        ([], {"host": "localhost.other.example"}, 400),
        ([], {"host": "localhost:1@other.example"}, 400),
        ([], {"host": "192.0.2.1"}, 400),
        (["0.0.0.0"], {"host": "192.0.2.1"}, 200),
        (["0.0.0.0"], {"host": "other.example"}, 400),
        (["Words.example"], {"host": "words.example", "origin": "https://words.example"}, 200),
        ([], {"origin": "http://localhost:8000"}, 200),
        ([], {"origin": "http://localhost:8001"}, 403),
        ([], {"origin": "null"}, 403),
        ([], {"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"}, 403),
        ([], {"sec-fetch-site": "same-site", "sec-fetch-dest": "document"}, 403),
    ],
)
def test_only_our_own_pages_and_programs_are_answered(source, hosts, headers, status):
    response = client_of(source, hosts=hosts).get("/api/models", headers=headers)
    assert response.status_code == status
    assert ("bow1" in response.text) == (status == 200)
    assert "default-src 'none'" in response.headers["content-security-policy"]


def test_a_link_from_another_site_shows_a_query_without_running_it(client):
    link = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    assert "automobile" in text_of(client.get("/word?word=car", headers=link))
    text = text_of(client.get("/console?query=RETURN+6*7", headers=link))
    assert "has not been run" in text
    assert "42" not in text


def test_the_report_and_only_the_report_is_served(copy):
    client = client_of(copy)
    assert "wordkin report" in text_of(client.get("/report"))
    (copy.folder / "report/tables").mkdir(parents=True)
    (copy.folder / "report/report.html").write_text("<h1>Findings</h1>")
    (copy.folder / "report/tables/overall.csv").write_text("model")
    assert 'src="/report/report.html"' in client.get("/report").text
    assert text_of(client.get("/report/report.html")) == "Findings"
    assert text_of(client.get("/report/tables/overall.csv")) == "model"
    assert client.get("/report/..%2Fmanifest.json").status_code == 404


def test_every_page_works_without_a_parse_or_a_wordnet(tmp_path):
    corpus = Path(tmp_path, "tagged.conllu")
    corpus.write_text(re.sub(r"\t\d+\t\w+\t_\t_$", "\t_\t_\t_\t_", topical_corpus(600), flags=re.M))
    source = Thesaurus(tmp_path / "store", wordnet="none")
    source.count(corpus)
    client = client_of(source)
    assert "no models yet" in text_of(client.get("/"))
    assert "No entry" in text_of(client.get("/word?word=car"), 404)
    source.build("bow1")
    assert re.search(r"Typical contexts.* near .*drive", text_of(client.get("/word?word=car")))
    assert "near drive" in text_of(client.get("/pair?word=car&other=automobile"))
    assert "around car" in text_of(client.get("/map?word=car"))
    assert "Download as" in text_of(client.get("/console?query=neighbours"))
    assert "--wordnet" in text_of(client.get("/gaps"), 404)
    for colour in "class", "sense":
        nodes = client.get(f"/api/neighbourhood?word=car&colour={colour}").json()["nodes"]
        assert {node["word"] for node in nodes} >= {"car", "automobile"}
        assert {node["group"] for node in nodes} == {None}


def test_readers_see_the_old_model_or_the_new_during_a_rebuild(copy):
    with client_of(copy) as client, ThreadPoolExecutor(4) as pool:

        def read():
            seen = []
            while not seen or seen[-1] != 2:
                assert client.get("/word?word=car").status_code == 200
                seen.append(len(client.get("/api/neighbours?word=car&model=dep&k=4").json()))
                assert not (writer.done() and writer.exception())
            return seen

        writer = pool.submit(Thesaurus(copy.folder).build, "dep", k=2)
        for reader in [pool.submit(read) for _ in range(3)]:
            assert set(reader.result(timeout=120)) <= {4, 2}


def test_browsing_leaves_the_store_as_it_was(copy):
    def state():
        files = [copy.folder / "manifest.json", *(copy.folder / "tables").iterdir()]
        return {file.name: file.read_bytes() for file in files}

    before, client = state(), client_of(copy)
    for path in "/", "/word?word=wug&senses=1", "/gaps", "/console?query=hubs":
        assert client.get(path).status_code == 200
    assert state() == before


def test_a_query_that_the_engine_cannot_interrupt_is_ended(source):
    # One call of a function, which takes minutes and little memory.
    stuck = "RETURN levenshtein(repeat('ab', 200000), repeat('cd', 200000))"
    with client_of(source, timeout=1) as client:
        assert "stopped" in client.get("/api/query", params={"query": stuck}).json()["error"]
        assert not client.app.state.console.workers._all
        assert client.get("/api/query?query=RETURN+1").json()["rows"] == [[1]]


def test_a_workers_watch_fires_while_native_code_holds_the_interpreter():
    script = """from wordkin.explorer import worker
worker.GRACE = 0
worker.Watch(0.1, worker.sys.stderr).start()
sum(range(10**13))"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=100)
    assert (ended.returncode, ended.stderr[:7]) == (1, b"Timeout")
