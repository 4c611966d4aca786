"""`compare`, and the scores of senses."""

from itertools import combinations

import numpy as np
import pyarrow as pa
import pytest
from count_tables import planted_senses, with_dep
from hypothesis import given
from hypothesis import strategies as st

from wordkin import Thesaurus
from wordkin.analysis import sense_scores
from wordkin.analysis.comparing import crossing
from wordkin.analysis.comparisons import COMPARISONS
from wordkin.graph.save import StoredCounts
from wordkin.graph.taxonomy import Taxonomy
from wordkin.models.senses import SenseRecipe
from wordkin.models.space import Space
from wordkin.models.thinning import Thinned


@pytest.mark.parametrize("name", COMPARISONS)
def test_each_named_comparison_gives_a_table_and_a_figure(thesaurus, name):
    before = thesaurus.store.fingerprint()
    table = thesaurus.compare(name)
    assert set(table.model) == set(COMPARISONS[name].models)
    assert table.n.max() >= 5
    figure = thesaurus.folder / "comparisons" / f"{name}.svg"
    assert COMPARISONS[name].question in figure.read_text()
    assert thesaurus.store.fingerprint() == before


def test_the_means_are_those_of_the_models_when_built(thesaurus):
    table = thesaurus.compare(models="third", against="second", vary={"weight": "lmi", "rounds": 2})
    row = table.query("score == 'wu_palmer' and words == 'all'").iloc[0]
    # The baseline takes the weight, but not the rounds.
    thesaurus.build("third", weight="lmi", rounds=2)
    thesaurus.build("second", weight="lmi")
    means = thesaurus.evaluate().set_index("model").wu_palmer
    assert (row["mean"], row.other_mean) == pytest.approx((means["third"], means["second"]))
    assert row.low < row.difference < row.high


def test_a_sweep_meets_the_unvaried_model(thesaurus):
    table = thesaurus.compare(models="dep", vary={"weight": ["pmi", "count"]}, by="none")
    same, other = table.query("score == 'wu_palmer'").difference
    assert same == 0 != other


def test_a_setting_that_leaves_nothing_is_noted(thesaurus, notes):
    table = thesaurus.compare(models="second", vary={"min-cell": [2, 9999]})
    assert set(table.min_cell) == {2}
    assert "Left out second 9999" in notes.text


def test_a_planted_crossing_is_found():
    random = np.random.default_rng(0)
    frequency = np.exp(random.uniform(1, 9, 3000))
    noise = random.normal(0, 0.1, 3000)
    found = crossing(frequency, 0.03 * np.log(200 / frequency) + noise)
    assert found["helps"] == "below"
    assert 150 < found["crossing_low"] < 200 < found["crossing_high"] < 260
    for gain in noise, noise + 1 - 0.03 * np.log(frequency), noise * 0:
        assert np.isnan(crossing(frequency, gain)["crossing"])


def test_thinning_keeps_a_share_of_each_count(thesaurus):
    source = StoredCounts(thesaurus.store)
    whole, part = source.counts("dep"), Thinned(source, 0.25).counts("dep")
    assert part.cells.sum() / whole.cells.sum() == pytest.approx(0.25, abs=0.02)
    assert (part.cells > whole.cells).nnz == 0
    assert part.feature_totals.tolist() == part.cells.sum(axis=0).tolist()
    asked = Thinned(source, 0.25).counts("dep", pa.array(["pear", "absent"]))
    assert asked.to_dict() == {key: n for key, n in part.to_dict().items() if key[0] == "pear"}
    assert asked.word_totals[1] == 0


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 3)), min_size=2, max_size=25))
def test_the_rand_index_equals_counting_pairs(items):
    pairs = np.array([(a[0] == b[0], a[1] == b[1]) for a, b in combinations(items, 2)])
    chance = pairs.sum(axis=0).prod() / len(pairs)
    room = pairs.sum() / 2 - chance
    wanted = (pairs.all(axis=1).sum() - chance) / room if room else np.nan
    table = np.zeros((2, 4))
    np.add.at(table, tuple(np.array(items).T), 1)
    assert sense_scores.adjusted_rand(table) == pytest.approx(wanted, nan_ok=True)


def test_precision_and_recall_of_senses():
    space = Space(SenseRecipe().counts(StoredCounts(with_dep(planted_senses()).store)))
    rows = np.array([space.words.index("plant").as_py()])
    (labels,) = SenseRecipe().split(space, rows)

    def scores(own):
        row = sense_scores.against_wordnet(space, rows, [own], Taxonomy.english()).iloc[0]
        return row.precision, row.recall, row.f1

    # WordNet has four plants.
    assert scores(labels) == pytest.approx((1, 2 / 4, 2 / 3))
    assert scores(0 * labels) == pytest.approx((1, 1 / 4, 2 / 5))
    doubled = np.where((labels == 0) & (np.arange(len(labels)) % 2 == 0), 2, labels)
    assert scores(doubled) == pytest.approx((2 / 3, 2 / 4, 4 / 7))


def test_pseudo_words_of_two_kinds_are_told_apart():
    counts = SenseRecipe().counts(StoredCounts(with_dep(planted_senses()).store))
    pair = np.array([[counts.words.index(word).as_py() for word in ("apple", "heron")]])
    space = Space(sense_scores.merge_pairs(counts, pair))
    assert "heron" not in space.words.to_pylist()
    rows = np.array([space.words.index("apple").as_py()])
    labels = SenseRecipe().split(space, rows)
    ours, one, random = (
        sense_scores.against_halves(space, rows, own, counts).iloc[0]
        for own in (labels, sense_scores.one_sense(labels), sense_scores.dealt_at_random(labels))
    )
    assert (ours.rand, ours.told_apart, one.rand, one.told_apart) == (1, 1, 0, 0)
    assert random.rand < 0.1


def test_noun_senses_beat_both_baselines_on_real_text(data):
    thesaurus = Thesaurus()
    thesaurus.count(data / "en" / "sotu.conllu.zst")
    table = thesaurus.compare("pseudo-words", models="neighbours")
    assert (table.query("score == 'rand'").low > 0).tolist() == [True, True]


def test_the_command_lists_and_sweeps(thesaurus, wordkin, tmp_path):
    assert "data-curve" in wordkin("compare").out
    result = wordkin(
        *("compare", "--model", "adj", "--vary", "weight=pmi,lmi", "--vary", "corpus=1,0.5"),
        *("--figure", "a.b.png", "--format", "tsv", "--by", "frequency"),
    )
    assert result.out.startswith("model\tweight\tcorpus\tagainst\tscore\t")
    assert (tmp_path / "a.b.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fourth-order", "Choose from: third-order"),
        ("--models dep", "--against or --vary"),
        ("--against dep", "--models"),
        ("--models deb --against dep", "Unknown model"),
        ("sweep --vary colour=red", "Unknown setting"),
        ("sweep --vary weight", "no values"),
        ("sweep --vary weight=big", "Unknown weight"),
        ("sweep --vary clusters=1.5", "a whole number"),
        ("sweep --vary corpus=2", "up to 1"),
        ("sweep --by length", "Unknown grouping"),
        ("sweep --figure out.txt", ".svg"),
        ("sweep --wordnet none", "needs a wordnet"),
        ("sweep --vary min_row=" + ",".join(map(str, range(600))), "limit is 500"),
        ("senses --models random", "Unknown method"),
        ("senses -k 3", "no -k"),
    ],
)
def test_mistakes_are_named(thesaurus, wordkin, arguments, message):
    result = wordkin("compare", *arguments.split())
    assert result.code == 1
    assert message in result.err
