"""The taxonomy's measures, against the expected values and a slow twin on networkx."""

from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordkin.graph.taxonomy import RELATIONS, Taxonomy
from wordkin.loaders.wordnets import Synset, Wordnet

from helpers import expected


def taxonomy(links, senses, lexfiles=None):
    ids = sorted({synset for link in links for synset in link} | {s for _, s in senses})
    synsets = [Synset(id, id, (lexfiles or {}).get(id)) for id in ids]
    return Taxonomy.of(Wordnet("toy", synsets, list(links), list(senses)))


def test_the_expected_word_pairs_come_out():
    pairs, english = expected("word-pairs.tsv"), Taxonomy.english()
    ours = english.relate(pairs.target, pairs.neighbour)
    for measure in "wu_palmer", "inverse_path":
        assert ours[measure].to_numpy() == pytest.approx(pairs[measure].to_numpy(), abs=1e-5)
    assert ours.relation.tolist() == pairs.relation.tolist()
    assert english.specificity(pairs.target).tolist() == pairs.specificity.tolist()


def obvious(graph, senses, others):
    def depth(node):
        return 1 + max((depth(parent) for parent in graph[node]), default=0)

    wu_palmer, inverse_path, holds = 0, 0, set()
    for a, b in product(senses, others):
        up, down = (nx.shortest_path_length(graph, sense) for sense in (a, b))
        for h in up.keys() & down:
            wu_palmer = max(wu_palmer, 2 * depth(h) / (up[h] + down[h] + 2 * depth(h)))
            inverse_path = max(inverse_path, 1 / (1 + up[h] + down[h]))
        tests = a == b, a in graph[b], b in graph[a], a != b and set(graph[a]) & set(graph[b])
        holds |= {relation for relation, test in zip(RELATIONS, tests, strict=True) if test}
    return wu_palmer, inverse_path, holds


nodes = st.sampled_from("abcdefghij")


@given(
    st.sets(st.tuples(nodes, nodes).filter(lambda link: link[0] > link[1]), max_size=18),
    st.lists(st.sets(nodes, min_size=1, max_size=3), min_size=2, max_size=10),
)
def test_measures_on_random_hierarchies(links, senses):
    words = [f"w{number}" for number in range(len(senses))]
    graph = nx.DiGraph(links)
    graph.add_nodes_from("abcdefghij")
    members = [(word, synset) for word, own in zip(words, senses, strict=True) for synset in own]
    pairs = np.array(list(product(range(len(words)), repeat=2)))
    found = taxonomy(links, members).compare(words, *pairs.T)
    for at, (a, b) in enumerate(pairs):
        wu_palmer, inverse_path, holds = obvious(graph, senses[a], senses[b])
        assert found.wu_palmer[at] == pytest.approx(wu_palmer)
        assert found.inverse_path[at] == pytest.approx(inverse_path)
        assert {r for bit, r in enumerate(RELATIONS) if found.relations[at] >> bit & 1} == holds


def test_senses_vote_for_a_class_and_a_tie_goes_to_the_larger():
    links = ["ar", "br", "ca", "da", "eb", "fb", "gb"]
    senses = [
        ("most", "c"),
        ("most", "d"),
        ("most", "e"),
        ("tied", "c"),
        ("tied", "e"),
        ("top", "r"),
    ]
    words = ["most", "tied", "top", "absent"]
    assert taxonomy(links, senses).semantic_classes(words) == ["a", "b", None, None]


def test_lexicographer_files_are_the_default_classes():
    english = Taxonomy.english()
    assert english.semantic_classes(["hammer", "idea"]) == ["artifact", "cognition"]
    assert english.semantic_classes(["hammer", "idea"], 2) == ["physical entity", "abstraction"]


def test_a_space_and_an_underscore_are_the_same():
    assert Taxonomy.english().knows(
        ["Interest_Rate", "interest rate", "interestrate"]
    ).tolist() == [
        True,
        True,
        False,
    ]
