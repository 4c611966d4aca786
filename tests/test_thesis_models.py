"""Third order, repeated bisection and sense-tagged features."""

from itertools import product
from math import log

import numpy as np
import pytest
from count_tables import counted
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from wordkin.loaders.counts import Counts
from wordkin.models.clustering import criterion, repeated_bisection, similarity_graph
from wordkin.models.selection import Nearest
from wordkin.models.tagging import tagged
from wordkin.models.third_order import ensemble

from helpers import TOPICS

LIMITS = {"contexts": "table", "min_row": 0}


def scores(thesaurus, word, model):
    found = thesaurus.neighbours(word, model=model, k=100)
    return dict(zip(found.neighbour, found.score, strict=True))


def slow_neighbours(table, is_kept=lambda feature, count: True):
    """PMI and Dice† over {word: {feature: count}}, with the totals taken before the cut."""
    total = sum(sum(row.values()) for row in table.values())

    def pmi(word, feature):
        column = sum(row.get(feature, 0) for row in table.values())
        return max(0, log(table[word][feature] * total / (sum(table[word].values()) * column)))

    rows = {w: {f: pmi(w, f) for f, c in table[w].items() if is_kept(f, c)} for w in table}

    def dice(a, b):
        shared = sum(min(a[f], b[f]) for f in a.keys() & b.keys())
        return shared and 2 * shared / (sum(a.values()) + sum(b.values()))

    return {w: {v: s for v in rows if v != w and (s := dice(rows[w], rows[v]))} for w in rows}


def fed_back(thesaurus, model):
    table = {}
    for word in thesaurus.model(model).words:
        ranked = [word, *scores(thesaurus, word, model)][:10]
        table[word] = {f"neighbour:{w}": (10 - rank) ** 3 for rank, w in enumerate(ranked)}
    return table


def test_pear_and_orange_meet_through_watermelon():
    thesaurus = counted(
        {
            "watermelon": {"sweet": 4, "juicy": 4},
            "orange": {"juicy": 4},
            "pear": {"sweet": 3},
            "car": {"fast": 20},
        }
    )
    thesaurus.build("second", **LIMITS)
    thesaurus.build("third", **LIMITS)
    assert list(scores(thesaurus, "watermelon", "second")) == ["pear", "orange"]
    assert list(scores(thesaurus, "pear", "second")) == ["watermelon"]

    # Pear and orange have themselves and watermelon; watermelon has itself, pear and orange.
    fruit, melon = 1000 + 729, 1000 + 729 + 512
    total = 2 * fruit + melon + 1000
    shared = log(729 * total / (fruit * (1000 + 2 * 729)))
    pear, orange = (log(1000 * total / (fruit * (1000 + count))) for count in (729, 512))
    assert scores(thesaurus, "pear", "third")["orange"] == pytest.approx(
        2 * shared / (2 * shared + pear + orange)
    )


@pytest.fixture
def table():
    random = np.random.default_rng(1)
    return {
        f"w{word}": {f"f{f}": int(random.integers(1, 9)) for f in random.choice(40, 9)}
        for word in range(30)
    }


@pytest.mark.parametrize(("model", "rounds"), list(product(["third", "second+third"], [1, 2])))
def test_each_round_equals_its_definition(table, model, rounds):
    thesaurus = counted(table)
    before = {"model": model, "rounds": 1} if rounds == 2 else {"model": "second"}
    thesaurus.build(name="before", **before, **LIMITS)
    thesaurus.build(model, rounds=rounds, **LIMITS)
    counts = fed_back(thesaurus, "before")
    if model == "second+third":
        counts = {word: counts[word] | table[word] for word in table}
    wanted = slow_neighbours(counts, lambda f, c: c >= 2 or f.startswith("neighbour:"))
    for word in table:
        assert scores(thesaurus, word, model) == pytest.approx(wanted[word], abs=1e-5)


def test_an_ensemble_ranks_by_mean_reciprocal_rank():
    def lists(*rows):
        return Nearest(np.array(rows, np.int32), np.ones((4, 2), np.float32))

    first = lists([1, 2], [3, -1], [-1, -1], [-1, -1])
    second = lists([2, 3], [0, -1], [-1, -1], [-1, -1])
    found = ensemble([first, second], 2)
    assert found.index[:3].tolist() == [[2, 1], [0, 3], [-1, -1]]
    assert found.score[0].tolist() == [(1 / 2 + 1) / 2, 1 / 2]


def test_the_ensemble_joins_second_and_third(table):
    thesaurus = counted(table)
    for model in "second", "third":
        thesaurus.build(model, **LIMITS)
    thesaurus.build("third", name="both", combine="ensemble", **LIMITS)
    votes = {}
    for model in "second", "third":
        for rank, word in enumerate(scores(thesaurus, "w0", model), 1):
            votes[word] = votes.get(word, 0) + 0.5 / rank
    assert scores(thesaurus, "w0", "both") == pytest.approx(votes)


def planted(sizes, seed, inside=0.4, outside=0.04):
    random = np.random.default_rng(seed)
    truth = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    chance = np.where(truth[:, None] == truth, inside, outside)
    edges = np.triu(
        (random.random(chance.shape) < chance) * random.uniform(0.5, 1, chance.shape), 1
    )
    return csr_array((edges + edges.T).astype(np.float32)), truth


@pytest.mark.parametrize("seed", range(3))
def test_planted_clusters_come_back_largest_first(seed):
    graph, truth = planted([90, 80, 70, 60, 50], seed)
    assert (repeated_bisection(graph, 5) == truth).mean() > 0.98


def test_threads_do_not_change_the_clusters(monkeypatch):
    graph, _ = planted([200], 0, inside=0.05)
    found = []
    for threads in "1", "4":
        monkeypatch.setenv("WORDKIN_THREADS", threads)
        found.append(repeated_bisection(graph, 7).tolist())
    assert found[0] == found[1] != repeated_bisection(graph, 7, seed=1).tolist()


@given(st.integers(0, 1000))
def test_no_single_move_improves_a_bisection(seed):
    graph, _ = planted([14], seed)
    dense = graph.toarray().astype(float)

    def slow(sides):
        return sum(dense[sides == side][:, sides == side].sum() ** 0.5 for side in (0, 1))

    sides = repeated_bisection(graph, 2, seed)
    assert criterion(graph, sides) == pytest.approx(slow(sides))
    moves = [sides ^ (np.arange(14) == node) for node in range(14)]
    assert all(slow(moved) <= slow(sides) + 1e-6 for moved in moves if np.ptp(moved))


def test_more_clusters_than_nodes_and_no_edges():
    assert sorted(repeated_bisection(csr_array((3, 3), dtype=np.float32), 10)) == [0, 1, 2]
    assert len(repeated_bisection(csr_array((0, 0), dtype=np.float32), 10)) == 0


def test_an_edge_stands_if_either_word_lists_the_other():
    found = Nearest(np.array([[1], [0], [1]], np.int32), np.array([[4], [4], [2]], np.float32))
    assert similarity_graph(found).toarray().tolist() == [[0, 4, 0], [4, 0, 2], [0, 2, 0]]


def test_features_are_tagged_and_unseen_counts_go_to_sense_0():
    counts = Counts.from_columns(
        ["person", "cheese", "brie", "glow", "glow"],
        [*["adjective:soft"] * 4, "plain"],
        [10, 3, 2, 1, 1],
    )
    counts.feature_totals[0] += 5
    split = tagged(counts, np.array([1, 2, 2, 0]))
    assert split.to_dict() == {
        ("person", "adjective:1~soft"): 10,
        ("cheese", "adjective:2~soft"): 3,
        ("brie", "adjective:2~soft"): 2,
        ("glow", "adjective:0~soft"): 1,
        ("glow", "0~plain"): 1,
    }
    assert split.feature_totals.tolist() == [1 + 5, 10, 3 + 2, 1]


def test_nouns_of_a_topic_share_a_cluster_whatever_the_targets(thesaurus):
    def clusters(**changes):
        thesaurus.build("adj+senses", clusters=4, **changes)
        table = thesaurus.store.table("models/adj+senses/clusters")
        return dict(zip(*table.to_pydict().values(), strict=True))

    found = clusters()
    by_topic = [{found[noun] for noun in nouns.split()} for nouns, _, _ in TOPICS.values()]
    assert sorted(map(list, by_topic)) == [[1], [2], [3], [4]]
    assert clusters(targets=12).items() < found.items()
    features = thesaurus.contexts("pear", model="adj+senses").feature
    assert f"adjective:{found['pear']}~juicy" in set(features)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("second --combine merge", "--rounds 1"),
        ("third --combine mix", "merge, ensemble"),
        ("third --rounds 1000", "from 0 to 20"),
        ("adj --clusters -1", "from 0 to"),
        ("best --rounds 1", "A blend"),
        ("adj+senses --min-row 99999", "--min-row 99999"),
    ],
)
def test_a_wrong_recipe_is_refused(thesaurus, wordkin, arguments, message):
    result = wordkin("build", *arguments.split())
    assert result.code == 1
    assert message in result.err
