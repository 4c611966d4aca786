"""The model `best`: its contexts, its formulas beside a slow twin, and its options."""

import random
from collections import Counter, defaultdict
from math import exp, log, sqrt

import pandas as pd
import pytest

from wordkin import Thesaurus
from wordkin.core.errors import WordkinError
from wordkin.graph.counts import load_counts
from wordkin.models import blend_vectors, clues

from helpers import TOPICS, conllu

# name: (UD, spaCy, the features that both must give)
CASES = {
    "a phrase of a noun": (
        "tax/NOUN/0/root on/ADP/3/case income/NOUN/1/nmod",
        "tax/NOUN/0/ROOT on/ADP/1/prep income/NOUN/2/pobj",
        "income postmodifies:tax on, income preposition:on, tax takes-preposition:on",
    ),
    "a phrase of a verb": (
        "sleep/VERB/0/root in/ADP/3/case bed/NOUN/1/obl",
        "sleep/VERB/0/ROOT in/ADP/1/prep bed/NOUN/2/pobj",
        "bed preposition:in",
    ),
    "compound and determiner": (
        "a/DET/3/det tax/NOUN/3/compound rate/NOUN/0/root",
        "a/DET/3/det tax/NOUN/3/compound rate/NOUN/0/ROOT",
        "tax compound-head:rate, rate determiner:a",
    ),
    "clause": (
        "dog/NOUN/0/root that/PRON/3/nsubj bark/VERB/1/acl:relcl",
        "dog/NOUN/0/ROOT that/PRON/3/nsubj bark/VERB/1/relcl",
        "dog clause:bark",
    ),
}


def counted(tmp_path, text, **options):
    (path := tmp_path / "typed.conllu").write_text(text)
    thesaurus = Thesaurus(tmp_path / "typed")
    thesaurus.count(path, **options)
    return thesaurus


def cells(thesaurus, table):
    return load_counts(thesaurus.store, table).to_dict()


def once_each(text):
    return {tuple(cell.split(" ", 1)): 1 for cell in text.split(", ")}


def lists(thesaurus, model="best"):
    return thesaurus.store.table(f"models/{model}/neighbours").to_pandas()


@pytest.mark.parametrize("scheme", [0, 1], ids=["ud", "spacy"])
@pytest.mark.parametrize("case", CASES)
def test_further_relations(tmp_path, case, scheme):
    thesaurus = counted(tmp_path, conllu(CASES[case][scheme]))
    assert cells(thesaurus, "more-dep") == once_each(CASES[case][2])


def test_adjacent_words_stay_within_their_sentence(tmp_path):
    text = conllu("the/DET/_/_ dog/NOUN/_/_", "cat/NOUN/_/_ !/PUNCT/_/_", "cow/NOUN/_/_")
    expected = once_each("dog previous-word:the, cat next-word:!")
    assert cells(counted(tmp_path, text), "adjacent") == expected


def slow_vectors(thesaurus, limit):
    tables = "dep", "more-dep", "adjacent", "window"
    counts = {cell: c for table in tables for cell, c in cells(thesaurus, table).items()}
    r, k, n = Counter(), Counter(), Counter()
    for (word, feature), c in counts.items():
        relation = feature.split(":")[0]
        r[word, relation] += c
        k[feature] += c
        n[relation] += c
    vectors = defaultdict(dict)
    for (word, feature), c in counts.items():
        relation = feature.split(":")[0]
        pmi = log(c * n[relation] / (r[word, relation] * k[feature]))
        if pmi > 0 and k[feature] > 1:
            emphasis = blend_vectors.EMPHASIS.get(relation, 1)
            vectors[word][feature] = sqrt(emphasis * pmi * log(1 + c))
    return {word: dict(Counter(row).most_common(limit)) for word, row in vectors.items()}


def cosine(a, b):
    dot = sum(a[key] * b[key] for key in a.keys() & b.keys())
    return dot / sqrt(sum(x * x for x in a.values()) * sum(x * x for x in b.values()))


def slow_scores(vectors, forms):
    near = {a: {b: cosine(vectors[a], vectors[b]) for b in vectors if b != a} for a in vectors}
    crowding = {a: sum(sorted(near[a].values())[-10:]) / 10 for a in near}
    uses = {a: sum(c for (word, _), c in forms.items() if word == a) for a in near}
    bare = {a: forms.get((a, a), 0) / uses[a] for a in near}
    letters = {a: {f"<{a}>"[i : i + 3]: 1 for i in range(len(a))} for a in near}

    def score(a, b):
        points = near[a][b] / sqrt(crowding[a] * crowding[b])
        points += 0.75 * cosine(letters[a], letters[b])
        points -= 1.2 * (1 - sqrt(bare[a] * bare[b]) - sqrt((1 - bare[a]) * (1 - bare[b])))
        points += (0.11 if uses[b] > uses[a] else 0.03) * log(uses[b] / uses[a])
        return 1 / (1 + exp(-3 * (points - 1)))

    return {(a, b): score(a, b) for a in near for b in near[a] if near[a][b] > 0}


def random_corpus(seed):
    rng = random.Random(seed)
    nouns = [stem + end for stem in ("ban", "cat", "x", "é") for end in ("", "er", "ana", "nery")]

    def noun():
        (word,) = rng.choices(nouns, range(1, 17))
        return f"{word}{rng.choice(['', 's', 's' * (len(word) % 2)])}={word}/NOUN"

    return conllu(
        *(
            f"{rng.choice('abcdefgh')}/VERB/0/root {rng.choice('ijklmn')}/ADJ/3/amod {noun()}/1/obj"
            f" {rng.choice(['of', 'in', 'on'])}/ADP/5/case {noun()}/3/nmod"
            for _ in range(300)
        )
    )


@pytest.mark.parametrize("seed", range(3))
def test_scores_match_the_slow_twin(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(blend_vectors, "BLOCK_ROWS", 5)
    monkeypatch.setattr(clues, "BLOCK_PAIRS", 50)
    thesaurus = counted(tmp_path, random_corpus(seed))
    thesaurus.build("best")
    found = lists(thesaurus)
    expected = slow_scores(slow_vectors(thesaurus, None), cells(thesaurus, "forms"))
    assert found.set_index(["word", "neighbour"]).score.to_dict() == pytest.approx(expected, 1e-4)
    assert found.groupby("word").score.is_monotonic_decreasing.all()


def test_a_word_keeps_only_its_strongest_features(tmp_path, monkeypatch):
    monkeypatch.setattr(blend_vectors, "FEATURES_PER_WORD", 7)
    thesaurus = counted(tmp_path, random_corpus(0))
    thesaurus.build("best")
    for word, row in slow_vectors(thesaurus, 7).items():
        assert list(thesaurus.contexts(word).weight) == pytest.approx(list(row.values()))


def test_explain_shares_out_the_cosine_of_the_contexts(thesaurus):
    vectors, reasons = slow_vectors(thesaurus, None), thesaurus.explain("tax", "levy", model="best")
    assert reasons.contribution.sum() == pytest.approx(
        cosine(vectors["tax"], vectors["levy"]), 1e-5
    )
    assert {"object:pay", "adjective:unfair"} <= set(reasons.feature)


@pytest.mark.parametrize(
    ("blanked", "pos", "kind"),
    [
        ((), "noun", 0),
        ((), "verb", 1),
        ((), "adj", 2),
        ((6, 7), "noun", 0),
        ((3, 6, 7), "any", 0),
    ],
    ids=["nouns", "verbs", "adjectives", "no parse", "no tags"],
)
def test_planted_topics_come_back(corpus, tmp_path, blanked, pos, kind):
    rows = (line.split("\t") for line in corpus.read_text().splitlines())
    lines = ("\t".join("_" if i in blanked else x for i, x in enumerate(row)) for row in rows)
    thesaurus = counted(tmp_path, "\n".join(lines), pos=pos)
    thesaurus.build("best")
    nearest = lists(thesaurus).query("rank == 1").set_index("word").neighbour
    for topic in TOPICS.values():
        words = topic[kind].split()
        assert set(nearest[words]) <= set(words)


def test_neither_the_wordnet_nor_the_threads_change_it(thesaurus, corpus, tmp_path, monkeypatch):
    (wordnet := tmp_path / "odd.tab").write_text(
        "02084071-n\tlemma\tapple\n02084071-n\tlemma\ttax\n"
    )
    monkeypatch.setenv("WORDKIN_THREADS", "3")
    other = Thesaurus(tmp_path / "other", wordnet=wordnet)
    other.count(corpus)
    other.build("best")
    assert other.relate("apple", "tax").relation[0] == "synonym"
    pd.testing.assert_frame_equal(lists(other), lists(thesaurus), check_exact=True)


def test_a_shorter_list_is_the_start_of_the_longer(thesaurus):
    thesaurus.build("best", name="short", k=2)
    expected = lists(thesaurus).query("rank <= 2").reset_index(drop=True)
    pd.testing.assert_frame_equal(lists(thesaurus, "short"), expected)


def test_the_limits_are_honoured(thesaurus):
    def table(name, **changes):
        thesaurus.build("best", name="changed", **changes)
        return thesaurus.store.table(f"models/changed/{name}").to_pandas()

    assert len(table("targets", targets=7)) == 7
    assert set(table("targets", targets=["tax", "fee", "dog"]).word) == {"tax", "fee", "dog"}
    totals = table("targets").set_index("word")["count"]
    middle = int(totals.median())
    assert list(table("targets", min_row=middle).word) == list(totals.index[totals >= middle])
    assert table("weights", min_cell=20)["count"].min() == 20
    assert 0 < table("weights", features=12).feature.nunique() <= 12
    relations = table("weights", relations=["2", "window"]).feature.str.split(":").str[0]
    assert set(relations) == {"object", "window"}


@pytest.mark.parametrize("change", [{"weight": "ttest"}, {"measure": "dice"}, {"measure": "apsyn"}])
def test_weight_and_measure_are_honoured(thesaurus, change):
    thesaurus.build("best", name="changed", **change)
    assert list(lists(thesaurus, "changed").score) != list(lists(thesaurus).score)
    assert thesaurus.neighbours("tax", model="changed").neighbour[0] in TOPICS["money"][0].split()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rounds": 1}, "takes no --rounds"),
        ({"clusters": 2}, "--clusters"),
        ({"min_row": 10**9}, "--min-row"),
        ({"min_cell": 10**9}, "no two words share a feature"),
        ({"relations": "objekt"}, "objekt"),
    ],
)
def test_what_cannot_be_honoured_is_refused(thesaurus, change, message):
    with pytest.raises(WordkinError, match=message):
        thesaurus.build("best", **change)


def test_words_without_any_context_are_refused(tmp_path):
    thesaurus = counted(tmp_path, conllu("dog/NOUN/0/root", "cat/NOUN/0/root"))
    with pytest.raises(WordkinError, match="no target has a context"):
        thesaurus.build("best")


def test_it_beats_heylens_models_on_a_million_tokens(data, tmp_path):
    thesaurus = Thesaurus(tmp_path / "brown")
    thesaurus.count(data / "en" / "brown.conllu.zst")
    for model in "dep", "bow1", "best":
        thesaurus.build(model, targets=2_000)
    table = thesaurus.evaluate().set_index("model")[["wu_palmer", "related", "synonym"]]
    assert (table.loc["best"] > 1.1 * table.drop("best").max()).all()
