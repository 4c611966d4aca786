"""Weights, cut-offs and Heylen's models, against independent values."""

from math import log, log2, sqrt

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from wordkin import Thesaurus
from wordkin.graph.counts import load_counts
from wordkin.loaders.counts import Counts
from wordkin.models import second_window
from wordkin.models.measures import MEASURES
from wordkin.models.vectors import weigh

from helpers import EXPECTED, expected

SMALL = Counts.from_columns("aabb", "fgfh", [2, 1, 2, 2])


def cells(counts, *arguments, **options):
    vectors = weigh(counts, *arguments, **options)
    labels = {"index": counts.words.to_pylist(), "columns": vectors.features.to_pylist()}
    return pd.DataFrame(vectors.weights.toarray(), **labels)


@pytest.mark.parametrize(
    ("weight", "value"),
    [
        ("count", 2),
        ("pmi", log(2 * 7 / (3 * 4))),
        ("lmi", 2 * log(2 * 7 / (3 * 4))),
        ("ttest", (2 / 7 - 3 * 4 / 49) / sqrt(3 * 4 / 49)),
        ("logdice", 14 + log2(2 * 2 / (3 + 4))),
        ("smoothed-pmi", log(2 / 3 / (4**0.75 / (4**0.75 + 1 + 2**0.75)))),
        ("loglikelihood", chi2_contingency([[2, 1], [2, 2]], False, "log-likelihood").statistic),
    ],
)
def test_weights_take_their_totals_before_the_cut(weight, value):
    assert cells(SMALL, weight, min_cell=2).loc["a", "f"] == pytest.approx(value)


@pytest.mark.parametrize("weight", ["pmi", "ttest", "lmi", "loglikelihood"])
def test_a_count_below_expectation_weighs_nothing(weight):
    assert cells(SMALL, weight).loc["b", "f"] == 0


def test_the_features_with_the_largest_totals_stay_and_ties_go_by_spelling():
    counts = Counts.from_columns("aaaa", "zyxw", [5, 3, 3, 1])
    assert sorted(cells(counts, "count", features=2)) == ["x", "z"]


@pytest.mark.parametrize(
    "recipe", [("pmi", "cosine", 1), ("pmi", "dice", 2), ("ttest", "cosine", 1)]
)
def test_the_expected_neighbours_come_out(recipe):
    options = dict(zip(("weight", "measure", "min_cell"), recipe, strict=True))
    thesaurus = Thesaurus(wordnet="none")
    thesaurus.count(EXPECTED / "counts.tsv", contexts="given")
    thesaurus.build("mine", contexts="given", **options)
    ours = thesaurus.model("mine").neighbours().to_pandas()
    theirs = expected("neighbours.tsv").merge(pd.DataFrame([options]))
    theirs = theirs[theirs.score > 0]  # the file pads its lists with words that share nothing
    assert len(theirs) >= 890
    for keys in ["word", "rank"], ["word", "neighbour"]:
        both = theirs.merge(ours, on=keys, how="left")
        assert both.score_y.to_numpy() == pytest.approx(both.score_x.to_numpy(), abs=1e-5)


@pytest.mark.parametrize("dense_share", [0, 0.1, 2])
def test_bow2_is_the_pmi_of_the_whole_product(thesaurus, monkeypatch, dense_share):
    monkeypatch.setattr(second_window, "DENSE_SHARE", dense_share)
    first, second = (
        pd.Series(load_counts(thesaurus.store, name).to_dict()).unstack(fill_value=0)
        for name in ("window", "context-window")
    )
    product = first @ second.rename("window:{}".format).loc[first.columns]
    pmi = product * product.sum().sum() / np.outer(product.sum(axis=1), product.sum())
    kept = product.sum().nlargest(30).index

    thesaurus.build("bow2", targets=12, features=30)
    ours = thesaurus.model("bow2").weights().to_pandas().set_index(["word", "feature"])
    wanted = pmi.loc[thesaurus.model("bow2").words, kept][product >= 5].stack()
    assert ours.weight.to_dict() == pytest.approx(np.log(wanted[wanted > 1]).to_dict(), rel=1e-5)
    assert ours["count"].to_dict() == product.stack()[ours.index].to_dict()


def test_chosen_relations_set_the_totals(thesaurus):
    counts = pd.Series(load_counts(thesaurus.store, "dep").to_dict()).unstack(fill_value=0)
    counts = counts.filter(like="adjective:")
    thesaurus.build("dep", relations=[5])
    ours = thesaurus.contexts("pear", model="dep").set_index("feature").weight
    pmi = counts.loc["pear"] * counts.sum().sum() / counts.loc["pear"].sum() / counts.sum()
    assert ours.to_dict() == pytest.approx(np.log(pmi[pmi > 1]).to_dict())


@pytest.mark.parametrize("measure", MEASURES)
def test_explain_adds_up_to_the_score(thesaurus, measure):
    thesaurus.build("dep", measure=measure)
    near = thesaurus.neighbours("apple", model="dep").iloc[0]
    shared = thesaurus.explain("apple", near.neighbour, model="dep")
    assert shared.contribution.sum() == pytest.approx(near.score, rel=1e-5)


def test_many_words_with_one_feature_and_huge_totals(tmp_path):
    rows = [f"w{number:05}\tshared\t{2**20}" for number in range(50_000)]
    (tmp_path / "wide.tsv").write_text("\n".join(rows))
    thesaurus = Thesaurus(wordnet="none")
    thesaurus.count(tmp_path / "wide.tsv", contexts="wide")
    thesaurus.build("wide", weight="count", targets=0, k=2)
    assert thesaurus.store.manifest["contexts"]["wide"]["total"] == 50_000 * 2**20
    assert thesaurus.neighbours("w49999", k=2).neighbour.tolist() == ["w00000", "w00001"]


def test_english_scores_as_the_reference_does(data):
    thesaurus = Thesaurus()
    thesaurus.count(data / "en")
    for model, reference in {"dep": 0.677, "bow1": 0.540, "bow2": 0.595}.items():
        thesaurus.build(model, targets=5_000, k=1)
        pairs = thesaurus.model(model).neighbours().select(["word", "neighbour"]).to_pandas()
        assert thesaurus.relate(pairs=pairs).wu_palmer.mean() == pytest.approx(reference, abs=0.02)
