import gzip
import pickle
from pathlib import Path

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from wordkin.core.errors import InputError, WordkinError
from wordkin.loaders.fasttext import read_fasttext_model
from wordkin.loaders.neighbour_lists import read_neighbour_lists
from wordkin.loaders.word_vectors import read_binary_vectors, read_text_vectors

from helpers import TOPICS

NOUNS = [noun for nouns, _, _ in TOPICS.values() for noun in nouns.split()]


def written(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


@pytest.fixture
def vectors():
    words = ["the", "eat", *NOUNS[1:], "zebra"]
    made = KeyedVectors(12)
    made.add_vectors(words, np.random.default_rng(0).normal(0.5, 1, (len(words), 12)))
    return made


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("v.txt", {}),
        ("v.vec.gz", {}),
        ("glove.txt", {"write_header": False}),
        ("v.bin", {"binary": True}),
        ("v.bin.bz2", {"binary": True}),
    ],
)
def test_neighbours_are_gensims_among_the_targets(thesaurus, notes, vectors, file, options):
    vectors.save_word2vec_format(file, **options)
    thesaurus.import_model(file, name="theirs", k=5)
    assert "23 of the 24 targets" in notes.text
    limited = vectors.vectors_for_all(NOUNS[1:])
    for noun in NOUNS[1:]:
        words, scores = zip(*limited.most_similar(noun, topn=5), strict=True)
        found = thesaurus.neighbours(noun, model="theirs", k=5)
        assert tuple(found.neighbour) == words
        assert found.score.tolist() == pytest.approx(scores, abs=1e-5)


@pytest.mark.parametrize("shortest", [1, 3])
def test_a_fasttext_model_gives_gensims_vectors_also_for_unseen_words(shortest):
    sentences = [["café", "tax", "taxes", "levy", "naïef"]] * 5
    model = FastText(sentences, vector_size=8, min_count=1, bucket=500, min_n=shortest, workers=1)
    save_facebook_model(model, "model.bin")
    words = ["tax", "café", "taxi", "één"]
    assert read_fasttext_model(Path("model.bin"), words) == pytest.approx(model.wv[words], abs=1e-6)
    cut = written("cut.bin", Path("model.bin").read_bytes()[:5_000])
    with pytest.raises(InputError, match=r"cut\.bin.*cut off"):
        read_fasttext_model(cut, words)


def test_the_very_spelling_wins_and_words_stay_text():
    text = (
        "Tax 1 1\nTAX 2 2\ntax 3 3\nLevy 4 4\nLEVY 5 5\nnull 6 6\n1e5 7 7\nad_hoc 8 8\n. . . 9 9\n"
    )
    found = read_text_vectors(written("v.txt", text), ["tax", "levy", "null", "1e5", "ad hoc", "x"])
    assert found[:, 0].tolist() == [3, 4, 6, 7, 8, 0]


def test_word2vecs_own_binary_has_line_ends_and_cut_characters():
    rows = [b"caf\xc3", b"tax"]
    data = b"2 2\n" + b"".join(w + b" " + np.float32([1, 2]).tobytes() + b"\n" for w in rows)
    assert read_binary_vectors(written("v.bin", data), ["tax"]).tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("v.txt", "3 2\ntax 1 2\nfee 1 3\n", "promises 3 vectors"),
        ("v.txt", "tax 1 2\nfee 1\n", "line 2: expected a word and 2 numbers"),
        ("v.txt", "tax 1 2\nfee 1 2 3\n", "line 2: expected a word and 2 numbers"),
        ("v.txt", "tax 1 2\nfee 1 x\n", "line 2"),
        ("v.txt", "tax 1 2\nfee 1 nan\n", "'fee' is not finite"),
        ("v.txt", "", "expected vectors"),
        ("v.txt", "2 999999999\n", "expected vectors of 1 to"),
        ("v.txt", "huis 1 2\nkat 1 3\n", "0 of the store's targets"),
        ("v.txt", b"caf\xe9 1 2\n", "--encoding"),
        ("v.txt.gz", gzip.compress(b"tax 1 2\n" * 99)[:-9], "cut off"),
        ("v.bin", b"2 2\ntax \0\0\0\0\0\0\0\0fee \0", "after 1 of 2 vectors"),
        ("v.model", pickle.dumps([1]), "pickle"),
        ("n.tsv", "tax\tfee\tlevy\tduty\n", "one pair to a row"),
        ("n.tsv", "word\trank\tneighbour\tscore\ntax\t1\tfee\tn/a\n", "line 2: the score 'n/a'"),
        ("n.tsv", "tax\t1\tfee\tn/a\n", "one pair to a row"),
        ("n.tsv", "tax\tfee\t0.5\ntax\tlevy\thigh\n", "line 2: the score 'high'"),
        ("n.tsv", "tax\tfee\t0.5\ntax\tlevy\t1,234\n", "line 2: the score '1,234'"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(thesaurus, file, content, message):
    before = thesaurus.store.manifest
    with pytest.raises(InputError, match=message):
        thesaurus.import_model(written(file, content), name="theirs")
    assert thesaurus.store.manifest == before


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("word\trank\tneighbour\tscore\nc\t2\ta\t0.25\nc\t1\tb\t0.5\n", [0.5, 0.25]),
        ("c\t2\ta\t0.25\nc\t1\tb\t0.5\n", [0.5, 0.25]),
        ("Lists\n\nScore;Neighbor;Word\n0,25;a;c\n0,5;b;c\n", [0.5, 0.25]),
        ("c,c,1\nc,x,0.9\nc,a,0.25\nc,B,0.5\nc,b,0.3\nC,a,0.8\na,b,-1\n", [0.5, 0.25]),
        ("c\t7\ta\nc\t3\tb\n", [1, 1 / 2]),
        ("c b\nc a\n", [1, 1 / 2]),
    ],
)
def test_layouts_of_neighbour_lists(text, scores):
    index, score = read_neighbour_lists(written("n.tsv", text), ["a", "b", "c"], 3)
    assert index.tolist() == [[-1] * 3, [-1] * 3, [1, 0, -1]]
    assert score[2].tolist() == [*scores, 0]


def test_an_import_is_an_ordinary_model(thesaurus, wordkin):
    written("n.tsv", "car\tautomobile\t0.9\ncar\tzebra\t0.95\ndog\tpuppy\t0.8\n")
    assert wordkin("import", "n.tsv", "--name", "theirs").code == 0
    assert "automobile" in wordkin("neighbours", "car", "--model", "theirs").out
    assert "theirs" in wordkin("evaluate").out
    assert "theirs" in wordkin("info").out
    assert "no contexts" in wordkin("explain", "car", "dog", "--model", "theirs").err


def test_an_import_cannot_be_rebuilt(thesaurus, wordkin):
    thesaurus.import_model(written("n.tsv", "car\tbus\n"), name="theirs")
    assert "wordkin import n.tsv --name theirs" in wordkin("build", "theirs").err


def test_targets_follow_the_default_model_unless_given(thesaurus, vectors):
    vectors.save_word2vec_format("v.txt")
    thesaurus.build(thesaurus.model().name, targets=["tax", "fee", "levy"])
    thesaurus.import_model("v.txt", name="theirs")
    assert thesaurus.model("theirs").words == thesaurus.model().words
    thesaurus.import_model("v.txt", name="theirs", targets=0)
    assert sorted(thesaurus.model("theirs").words) == sorted(NOUNS[1:])


def test_a_built_model_is_not_overwritten(thesaurus):
    thesaurus.build("dep", name="mine")
    with pytest.raises(WordkinError, match="another --name"):
        thesaurus.import_model(written("n.tsv", "car\tbus\n"), name="mine")
