"""Induced senses: finding, describing, keeping and showing them."""

import json

import numpy as np
import pyarrow as pa
import pytest
from count_tables import KINDS, counted, planted_senses, with_dep
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from wordkin import Thesaurus
from wordkin.core.errors import NotFoundError, WordkinError
from wordkin.graph.save import StoredCounts
from wordkin.graph.senses import with_synsets
from wordkin.graph.store import edit
from wordkin.graph.taxonomy import Taxonomy
from wordkin.loaders.counts import Counts
from wordkin.models import local_senses, space
from wordkin.models.committees import find_committees
from wordkin.models.senses import SenseRecipe
from wordkin.models.space import Space

from helpers import conllu


@pytest.fixture
def planted(notes):
    return with_dep(planted_senses(), progress=notes)


def test_the_velvet_bank_and_the_regional_bank():
    soft, local = (
        ["adjective:velvet", "adjective:leather"],
        ["adjective:regional", "adjective:local"],
    )
    table = {noun: dict.fromkeys(soft, 10) for noun in ("sofa", "jacket", "shoe")}
    table |= {noun: dict.fromkeys(local, 10) for noun in ("festival", "politics", "council")}
    table |= {"bank": dict.fromkeys(soft, 8) | dict.fromkeys(local, 12)}
    table |= {"idea": {"adjective:good": 200}}  # so that the others are above chance
    thesaurus = counted(table)
    options = {"method": "clusters", "grain": -3, "contexts": "table"}
    senses = thesaurus.senses("bank", **options)
    assert senses.share.tolist() == [24 / 40, 16 / 40]
    assert [set(own) for own in senses.contexts] == [set(local), set(soft)]
    assert set(senses.neighbours[0]) == {"festival", "politics", "council"}
    assert set(senses.neighbours[1]) == {"sofa", "jacket", "shoe"}
    assert len(thesaurus.senses("sofa", **options)) == 1


@pytest.mark.parametrize(
    ("method", "grain"), [("neighbours", 0), ("committees", 0), ("clusters", -2)]
)
def test_planted_senses_come_back(planted, method, grain):
    senses = planted.senses("plant", method=method, grain=grain)
    assert senses.share.tolist() == pytest.approx([6 / 9, 3 / 9], abs=0.05)
    for kind, (_, sense) in zip(["factory", "flora"], senses.iterrows(), strict=True):
        assert all(kind in context for context in sense.contexts)
        assert set(sense.neighbours) == set(KINDS[kind].split())
    assert senses.synset_label.tolist() == ["plant (building complex)", "plant (organism)"]


def test_words_with_one_meaning_get_one_sense(planted):
    planted.save_senses()
    words = planted.store.table("senses/senses").to_pandas().word.value_counts()
    assert len(words) == 47
    assert words[words > 1].to_dict() == {"plant": 2, "crane": 2}


def test_coarser_finer_and_one_relation(planted):
    assert len(planted.senses("plant", grain=-3)) == 1
    senses = planted.senses("plant", relations="adjective", grain=1)
    assert len(senses) == 2
    assert all(context.startswith("adjective:") for own in senses.contexts for context in own)


def test_an_adjective_is_split_by_its_nouns():
    turned = {}
    for word, row in planted_senses().items():
        for feature, count in row.items():
            turned.setdefault(feature.split(":")[1], {})[f"adjective:{word}"] = count
    thesaurus = with_dep(turned)
    senses = thesaurus.senses("adjective:crane")
    assert [set(own) for own in senses.neighbours] == [
        set(KINDS[kind].split()) for kind in ("bird", "machine")
    ]
    assert senses.contexts[0][0].startswith("bird")
    assert senses.synset.isna().all()
    assert thesaurus.senses("crane").equals(senses)


def test_saved_senses_equal_computed_ones_and_need_no_counts(planted, monkeypatch):
    computed = planted.senses("Crane")
    planted.save_senses()
    monkeypatch.delattr(SenseRecipe, "counts")
    assert planted.senses("Crane").equals(computed)


def test_senses_of_older_counts_are_not_served(planted, notes):
    planted.save_senses()
    table = planted_senses()
    with_dep(table | {"plant": table["mill"]}, "newer")
    assert len(planted.senses("plant")) == 1
    assert "out of date" in notes.text


def test_a_word_beyond_the_saved_ones_is_computed(planted, monkeypatch):
    monkeypatch.setattr(space, "MAX_WORDS", 40)
    planted.save_senses()
    saved = set(planted.store.table("senses/senses")["word"].to_pylist())
    word = min(set(planted_senses()) - saved)
    assert planted.senses(word).word.tolist() == [word]


def test_threads_do_not_change_the_senses(planted, monkeypatch):
    monkeypatch.setattr(space, "BLOCK_ROWS", 8)
    files = []
    for threads in "1", "3":
        monkeypatch.setenv("WORDKIN_THREADS", threads)
        planted.save_senses()
        files.append(planted.store.fingerprint("senses/"))
    assert files[0] == files[1]


def test_each_committee_is_of_one_kind(planted):
    own = Space(SenseRecipe().counts(StoredCounts(planted.store)))
    kind_of = {word: kind for kind, words in KINDS.items() for word in words.split()}
    kinds = [
        sorted({kind_of[w] for w in own.words.take(members).to_pylist() if w in kind_of})
        for members in find_committees(own)
    ]
    assert sorted(kinds) == [[kind] for kind in sorted(KINDS)]


@given(st.integers(0, 1000))
def test_the_kernels_equal_dense_arithmetic(seed):
    random = np.random.default_rng(seed)
    cells = random.integers(10, 40, (9, 12)) * (random.random((9, 12)) < 0.5)
    cells[:, 0] += 10
    names = pa.array(list("abcdefghijkl"))
    own = Space(Counts.whole(names[:9], names, csr_array(cells)))
    dense = own.unit.toarray()
    assert own.similarities(own.unit) == pytest.approx(dense @ dense.T, abs=1e-6)

    groups, place = random.random((2, 3)), np.zeros(dense.shape[1], np.int32)
    found = local_senses._profiles(own, 0, np.array([3, 5, -1], np.int32), groups, place)
    wanted = groups[:, :2] @ dense[[3, 5]] / groups.sum(axis=1, keepdims=True)
    assert found == pytest.approx(wanted[:, own.unit.indices[own.cells(0)]], abs=1e-6)
    assert not place.any()


def test_the_fit_is_that_of_one_synset():
    taxonomy = Taxonomy.english()
    senses = pa.table({"word": ["bank", "bank", "wheat", "zzz"], "sense": [1, 2, 1, 1]})
    neighbours = pa.table(
        {
            "word": ["bank", "bank", "bank", "zzz"],
            "sense": [1, 1, 2, 1],
            "neighbour": ["zzz", "riverbank", "credit union", "dog"],
        }
    )
    found = with_synsets(senses, neighbours, taxonomy).to_pydict()
    assert found["synset"] == ["09213565-n", "08420278-n", None, None]
    wanted = taxonomy.relate(["bank"] * 2, ["riverbank", "credit union"]).wu_palmer
    assert found["fit"][:2] == pytest.approx(wanted.tolist())


@pytest.mark.parametrize(
    "parse", ["dog/NOUN/2/nsubj bark/VERB/0/root", "dog/NOUN/_/_ bark/VERB/_/_"]
)
def test_a_tiny_or_unparsed_corpus_gets_a_note(tmp_path, notes, parse):
    (tmp_path / "tiny.conllu").write_text(conllu(parse))
    thesaurus = Thesaurus(progress=notes)
    thesaurus.count("tiny.conllu")
    with edit(thesaurus.folder) as draft:
        thesaurus._save_senses(draft)
    assert "Senses need" in notes.text
    assert not thesaurus.store.has("senses/senses")
    with pytest.raises(WordkinError, match="Senses need"):
        thesaurus.save_senses()


@pytest.mark.parametrize("method", ["neighbours", "clusters", "committees"])
def test_words_that_share_nothing_have_one_sense(method):
    thesaurus = with_dep({"a": {"object:x": 10}, "b": {"object:y": 10}, "c": {"object:z": 1}})
    senses = thesaurus.senses("a", method=method)
    assert (senses.share.tolist(), senses.neighbours.tolist()) == ([1], [[]])
    with pytest.raises(NotFoundError, match="1 of the 10 contexts"):
        thesaurus.senses("c", method=method)


def test_the_command_shows_an_entry(thesaurus, wordkin):
    assert wordkin("senses", "--save").code == 0
    entry = wordkin("senses", "pears").out
    assert entry.startswith("pear 1 (100%): ")
    assert "pear (edible fruit)" in entry
    (sense,) = json.loads(wordkin("senses", "pear", "--finer", "--format", "json").out)
    assert set(sense["neighbours"][:5]) == {"apple", "orange", "lemon", "melon", "plum"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give a word"),
        ("pear --save", "alone"),
        ("peer", "Near spellings: pear"),
        ("pear --method magic", "neighbours, clusters, committees"),
        ("pear --relations colour", "Unknown relation"),
        ("pear --contexts none", "Unknown contexts"),
        ("pear --finer --finer --finer --finer", "at most 3"),
    ],
)
def test_mistakes_are_named(thesaurus, wordkin, arguments, message):
    result = wordkin("senses", *arguments.split())
    assert result.code == 1
    assert message in result.err
