import json
import re
import shutil
import subprocess
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from gensim.models import KeyedVectors
from rdflib import RDF, SKOS, Graph, Literal, URIRef
from scipy.sparse import load_npz

from wordkin import Thesaurus
from wordkin.analysis import export_lists
from wordkin.analysis.selection import Limits, limits_for
from wordkin.core.errors import WordkinError
from wordkin.core.spreadsheets import restore
from wordkin.graph.taxonomy import Taxonomy
from wordkin.loaders.wordnets import Synset, Wordnet

from helpers import need

LUCENE = Path(__file__).parent / "lucene"
ODD = ["null", "nan", "1e5", "=sum(a)", "a,b", 'say "x"', "x=>y", "#zomer", "a\\b", "<b>", "café"]
AS_TEXT = {"keep_default_na": False, "dtype": {"word": str, "neighbour": str}}


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    """A model in which each of some awkward words has all the others as neighbours."""
    folder = tmp_path_factory.mktemp("odd")
    rows = [(word, f, n + 1) for n, word in enumerate(ODD) for f in ("shared", f"own{n}")]
    pd.DataFrame(rows).to_csv(folder / "counts.tsv", sep="\t", header=False, index=False)
    thesaurus = Thesaurus(folder / "store", wordnet="none")
    thesaurus.count(folder / "counts.tsv", contexts="odd")
    thesaurus.build("odd", weight="count")
    return thesaurus


@pytest.mark.parametrize(
    ("file", "read"),
    [
        ("n.tsv", lambda path: pd.read_csv(path, sep="\t", **AS_TEXT)),
        ("n.CSV", lambda path: pd.read_csv(path, **AS_TEXT)),
        ("n.parquet", pd.read_parquet),
        ("n.jsonl", lambda path: pd.DataFrame(map(json.loads, path.read_bytes().splitlines()))),
    ],
)
def test_tables_read_back(odd, monkeypatch, file, read):
    monkeypatch.setattr(export_lists, "BLOCK_ROWS", 7)
    frame = read(odd.export(file))
    if file.lower().endswith("sv"):
        assert "'=sum(a)" in set(frame.word)
        frame[["word", "neighbour"]] = frame[["word", "neighbour"]].map(restore)
    exported = frame.astype({"score": np.float32}).to_dict("list")
    assert exported == odd.model().neighbours().to_pydict()
    assert set(exported["word"]) == set(ODD)


@pytest.mark.parametrize("file", ["n.tsv", "n.csv"])
def test_an_export_can_be_imported(odd, file):
    copy = Thesaurus(shutil.copytree(odd.folder, "copy"))
    copy.import_model(odd.export(file), name="again")
    assert copy.model("again").neighbours() == odd.model().neighbours()


def test_limits(thesaurus, wordkin):
    model = thesaurus.model("dep")
    frequency = dict(zip(model.words, model.targets["frequency"].to_pylist(), strict=True))
    wordkin(
        *[
            "export",
            "--to",
            "n.tsv",
            "--model",
            "dep",
            "-k",
            "3",
            "--min-score",
            "0.8",
            "--min-frequency",
            "130",
        ]
    )
    wanted = [
        [row["word"], row["neighbour"]]
        for row in model.neighbours().to_pylist()
        if row["rank"] <= 3
        and row["score"] >= 0.8
        and min(frequency[row["word"]], frequency[row["neighbour"]]) >= 130
    ]
    assert 0 < len(wanted) < 3 * len(model.words)
    assert pd.read_csv("n.tsv", sep="\t")[["word", "neighbour"]].to_numpy().tolist() == wanted


def test_a_threshold_leaves_out_rare_words_and_low_scores():
    """Pairs of frequent words are right above 0.5. Rare ones score higher, and are wrong."""
    target = np.arange(0, 900, 3)
    score = np.linspace(1, 0.25, 300, dtype=np.float32)
    is_right = (score > 0.5) & (target >= 300)

    class Planted:
        name, words = "planted", tuple(f"w{n}" for n in range(900))
        targets = pa.table({"frequency": [3] * 300 + [15] * 600})

        def pairs(self, k):
            return target, np.ones(300), target + 2, score

    senses = [(word, word) for word in Planted.words]
    senses += [(f"w{n + 2}", f"w{n}") for n in target[is_right]]
    taxonomy = Taxonomy.of(Wordnet("toy", [Synset(w, w) for w in Planted.words], [], senses))
    limits = limits_for(Planted(), taxonomy, 0.99, Limits())
    assert limits == Limits(1, score[is_right].min(), 10)
    with pytest.raises(WordkinError, match=r"it reaches 0\.99\."):
        limits_for(Planted(), taxonomy, 0.999, Limits())


def test_the_stated_precision_is_the_wordnets_and_the_stated_limits_give_the_file(
    thesaurus, wordkin
):
    said = wordkin(*["export", "--to", "a.tsv", "--model", "dep", "--precision", "0.1"]).err
    limits = re.search(r"within (.*)\.\n", said)[1].split()
    said = wordkin("export", "--to", "b.txt", "--model", "dep", *limits).err
    wordkin("export", "--to", "b.tsv", "--model", "dep", *limits)
    assert Path("a.tsv").read_text() == Path("b.tsv").read_text()
    related = thesaurus.relate(pairs="a.tsv").relation != "none"
    assert f"Of the {len(related)} pairs" in said
    assert f"{related.mean():.0%} are related" in said


@pytest.fixture(scope="module")
def lucene(tmp_path_factory):
    need(shutil.which("java") and shutil.which("mvn"), "install a JDK and Maven")
    classpath = tmp_path_factory.mktemp("lucene") / "classpath"
    goal = ["dependency:build-classpath", f"-Dmdep.outputFile={classpath}"]
    subprocess.run(["mvn", "--quiet", "--batch-mode", *goal], cwd=LUCENE, check=True)

    def mappings(path):
        command = ["java", "-cp", classpath.read_text(), LUCENE / "Synonyms.java", path]
        lines = subprocess.check_output(command, encoding="utf-8").splitlines()
        return {tuple(line.split("\t")) for line in lines}

    return mappings


def test_lucene_reads_awkward_words(odd, lucene):
    assert lucene(odd.export("synonyms.txt", k=20)) == {(a, b) for a in ODD for b in ODD}


def test_a_synonym_rule_lists_the_forms(thesaurus):
    nearest = thesaurus.neighbours("dog", model="dep").neighbour[0]
    rules = thesaurus.export("synonyms.txt", model="dep", k=1).read_text().splitlines()
    assert f"dog, dogs => dog, dogs, {nearest}, {nearest}s" in rules


def test_rdflib_reads_skos(odd):
    path = odd.export("t.ttl", k=1, language="nl", base="https://example.org/t/")
    graph = Graph().parse(path)
    label = {c: str(graph.value(c, SKOS.prefLabel)) for c in graph.subjects(RDF.type, SKOS.Concept)}
    assert sorted(label.values()) == sorted(ODD)
    assert (URIRef("https://example.org/t/%3Cb%3E"), SKOS.prefLabel, Literal("<b>", "nl")) in graph
    nearest = {(word, odd.neighbours(word).neighbour[0]) for word in ODD}
    related = {(label[a], label[b]) for a, b in graph.subject_objects(SKOS.related)}
    assert related == nearest | {pair[::-1] for pair in nearest}


@pytest.mark.parametrize("file", ["v.vec", "v.bin"])
def test_gensim_reads_vectors_whose_cosines_at_full_rank_are_the_scores(thesaurus, file):
    path = thesaurus.export(file, model="dep")
    vectors = KeyedVectors.load_word2vec_format(path, binary=file == "v.bin")
    for row in thesaurus.model("dep").neighbours().to_pylist():
        cosine = vectors.similarity(row["word"], row["neighbour"])
        assert cosine == pytest.approx(row["score"], abs=1e-4)
    thesaurus.import_model(path, name="again")
    assert thesaurus.export(f"again-{file}", model="again").read_bytes() == path.read_bytes()


def test_fewer_dimensions_are_those_of_the_svd(thesaurus):
    matrix = load_npz(thesaurus.export("m.npz", model="dep")).toarray()
    u, s, _ = np.linalg.svd(matrix / np.linalg.norm(matrix, axis=1, keepdims=True))
    path = thesaurus.export("v.vec", model="dep", dimensions=4)
    found = KeyedVectors.load_word2vec_format(path).vectors
    assert found @ found.T == pytest.approx((u[:, :4] * s[:4] ** 2) @ u[:, :4].T, abs=1e-4)


def test_scipy_reads_the_matrix(odd):
    matrix, labels = load_npz(odd.export("m.npz")), np.load("m.npz", allow_pickle=False)
    frame = pd.DataFrame(matrix.toarray(), labels["words"], labels["features"])
    assert matrix.nnz == 2 * len(ODD)
    assert frame.loc[ODD, "shared"].tolist() == list(range(1, len(ODD) + 1))


def test_the_graph_as_graphml_and_as_files_for_neo4j(odd):
    graph = nx.read_graphml(odd.export("g.graphml", k=2))
    assert [kind for *_, kind in graph.edges(data="kind")].count("NEIGHBOUR") == 2 * len(ODD)
    assert (odd.export("files", kind="neo4j-csv") / "import.args").exists()
    with pytest.raises(WordkinError, match="folder with files"):
        odd.export("files", kind="neo4j-csv")


def test_an_interrupted_export_leaves_the_old_file(odd, monkeypatch):
    def interrupted(pairs):
        yield pairs
        raise KeyboardInterrupt

    Path("n.tsv").write_text("old")
    monkeypatch.setattr(export_lists, "_blocks", interrupted)
    with pytest.raises(KeyboardInterrupt):
        odd.export("n.tsv")
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("n.tsv", "old")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--to n.xlsx", "does not tell what to write"),
        ("--to n.tsv --dimensions 5", "--dimensions does not apply to tsv"),
        ("--to n.tsv -k 0", "1 or more"),
        ("--to n.tsv --precision 40", "between 0 and 1"),
        ("--to s.txt --wordnet none", "needs a wordnet"),
        ("--to t.ttl -k 1 --base a>b", "not an IRI"),
        ("--to wordkin-store/manifest.json --kind jsonl", "inside the store"),
    ],
)
def test_mistakes(thesaurus, wordkin, arguments, message):
    assert message in wordkin("export", *arguments.split()).err
    assert [file.name for file in Path().iterdir()] == ["wordkin-store"]


def test_an_input_is_not_overwritten(odd):
    with pytest.raises(WordkinError, match="one of the store's inputs"):
        odd.export(odd.folder.parent / "counts.tsv")
