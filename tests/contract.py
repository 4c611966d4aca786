"""What every back end must answer. test_backends.py and test_neo4j.py run it on all three."""

import itertools
import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

from wordkin import Thesaurus, WordkinError
from wordkin.cypher.library import library
from wordkin.graph.senses import save_senses
from wordkin.graph.store import edit
from wordkin.graph.taxonomy import Taxonomy
from wordkin.loaders.wordnets import Synset, Wordnet

from helpers import expected, topical_corpus

ODD = ["null", "nan", "na", "true", "1e5", "=a", "<b>", "o'clock", "$x", 'a"b', "a\\b", "[a]"]
ODD += ["{a: 1}", "ice_cream", "één", "a,b"]
# `a>b` means that b is a's hypernym. There are two roots, and `x` has two paths to one of them.
LINKS = (
    "b>r c>b d>c p>d p>r x>p y>p a>s fruit>b apple>fruit pear>fruit lemon>citrus orange>citrus"
    " citrus>fruit car>vehicle truck>vehicle taxi>car vehicle>c tax>s levy>tax dog>s"
)
MORE_SENSES = [("automobile", "car"), ("lemon", "car"), ("ice cream", "fruit"), ("null", "x")]
MORE_SENSES += [(word, "y") for word in ODD[1:-3]]


def taxonomy_of(links, senses=()):
    """Every synset holds the word that is its id."""
    ids = sorted({id for link in links for id in link})
    synsets = [Synset(id, id, f"file{len(id) % 2}") for id in ids]
    return Taxonomy.of(Wordnet("toy", synsets, list(links), [*zip(ids, ids, strict=True), *senses]))


def store_of(folder, taxonomy):
    with edit(folder) as draft:
        taxonomy.save(draft)
    return Thesaurus(folder)


def toy_store(folder):
    """Real models of a small corpus, one of odd words, a toy wordnet and some typed-in senses."""
    (folder / "toy.conllu").write_text(topical_corpus(500))
    rng = random.Random(0)
    cells = [(w, f, rng.randint(1, 9)) for w in ODD for f in rng.sample(ODD, 5)]
    odd = pd.DataFrame(cells, columns=["word", "feature", "count"])
    odd.to_csv(folder / "odd.csv", index=False)
    thesaurus = Thesaurus(folder / "store")
    thesaurus.count(folder / "toy.conllu")
    thesaurus.count(folder / "odd.csv", contexts="odd")
    for model in "dep", "bow1", "second", "third":
        thesaurus.build(model)
    thesaurus.build("adj+senses", clusters=4)
    thesaurus.build("dep", name="odd", contexts="odd")
    for measure in "jaccard", "lin":
        thesaurus.build("dep", name=measure, measure=measure)
    lemon = {"word": ["lemon"] * 2, "sense": [1, 2]}
    tables = {
        "senses": {"share": [0.75, 0.25], "label": ["fruit", "dud"], "synset": ["lemon", None]},
        "contexts": {"feature": ["a:sour", "a:rusty"], "count": [3, 1], "weight": [1.5, 2.0]},
        "neighbours": {"rank": [1, 1], "neighbour": ["orange", "jalopy"], "score": [0.5, 0.25]},
    }
    with edit(thesaurus.folder) as draft:
        taxonomy_of([link.split(">") for link in LINKS.split()], MORE_SENSES).save(draft)
        save_senses(draft, [pa.table(lemon | columns) for columns in tables.values()])
    return thesaurus


def stored(thesaurus, model, table="neighbours"):
    return thesaurus.store.table(f"models/{model}/{table}").to_pandas()


def lists(thesaurus, model, k):
    near = stored(thesaurus, model).query("rank <= @k")
    return {word: list(rows.neighbour) for word, rows in near.groupby("word")}


def rows(frame):
    return [tuple(row) for row in frame.astype(object).where(frame.notna(), None).to_numpy()]


def assert_same_scores(found, wanted):
    """The same neighbours with the same scores, best first. Ties may fall either way."""
    scores = [dict(zip(frame.neighbour, frame.score, strict=True)) for frame in (found, wanted)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-5)
    assert (np.diff(found.score) < 1e-9).all()


class Contract:
    """Needs the fixtures `backend`, `toy`, and `load`, which readies a store on that back end."""

    @pytest.fixture
    def ask(self, toy, backend, load):
        load(toy)
        return lambda name, **params: toy.query(name, params, backend=backend)

    @pytest.mark.parametrize("name", library())
    def test_every_query_gives_the_frame_that_networkx_gives(self, toy, ask, name):
        query = library()[name]
        examples = {"word": "lemon", "other": "pear", "far": 2}
        given = {key: examples.get(key, value) for key, value in query.examples.items()}
        found = ask(name, **given)
        assert len(found) > 0
        assert list(found) == list(query.columns)
        assert_frame_equal(found, toy.query(name, given, backend="networkx"))

    def test_an_empty_result_keeps_its_types(self, ask):
        empty = ask("lowest_shared_hypernym", word="a", other="b")
        assert empty.empty
        assert empty.dtypes.equals(ask("lowest_shared_hypernym", word="x", other="y").dtypes)

    def test_neighbours_and_first_order_are_the_stored_ones(self, toy, ask):
        wanted = stored(toy, "dep").query("word == 'tax' and rank <= 3")
        assert rows(ask("neighbours", word="Taxs", k=3)) == rows(wanted)
        weights = stored(toy, "dep", "weights").query("word == 'tax'").drop(columns="word")
        best = weights.sort_values(["weight", "feature"], ascending=[False, True]).head(4)
        assert rows(ask("first_order", word="tax", limit=4)) == rows(best)

    @pytest.mark.parametrize("model", ["dep", "second", "jaccard", "lin", "third", "odd"])
    def test_second_order_is_the_kernels(self, toy, ask, backend, model):
        for word, wanted in list(stored(toy, model).groupby("word"))[:16]:
            found = toy.affinity(word, 2, model=model, k=100, backend=backend)
            assert_same_scores(found, wanted)
            assert rows(found[["word", "rank"]]) == rows(wanted[["word", "rank"]])

    def test_weighted_third_order_is_model_third(self, toy, ask, backend):
        for word, wanted in stored(toy, "third").groupby("word"):
            assert_same_scores(toy.affinity(word, 3, weighted=True, k=99, backend=backend), wanted)

    def test_third_order_lists_the_shared_neighbours(self, toy, ask, backend):
        near = lists(toy, "dep", 3)
        shared = {other: sorted({*near["tax"]} & {*near[other]}) for other in near.keys() - {"tax"}}
        found = toy.affinity("tax", 3, depth=3, k=99, backend=backend)
        assert {row.neighbour: (row.score, row.shared) for row in found.itertuples()} == {
            other: (len(both) / 3, both) for other, both in shared.items() if both
        }

    def test_shared_features_add_up_to_the_cosine(self, toy, ask):
        best = stored(toy, "dep").iloc[0]
        shared = ask("shared_features", word=best.word, other=best.neighbour, limit=99)
        assert shared.cosine.sum() == pytest.approx(best.score, abs=1e-5)

    def test_mutual_neighbours_hubs_and_disagreements(self, toy, ask):
        near, other = lists(toy, "dep", 2), lists(toy, "bow1", 2)
        for word in "tax", "dog", "plum":
            mutual = [v for v in near[word] if word in near[v]]
            assert list(ask("mutual_neighbours", word=word, k=2).neighbour) == mutual
        counts = pd.Series(itertools.chain(*near.values())).value_counts()
        assert dict(rows(ask("hubs", k=2, limit=99)[["word", "lists"]])) == counts.to_dict()
        found = ask("disagreements", k=2, limit=99)
        assert set(rows(found.drop(columns="frequency"))) == {
            (w, len({*near[w]} & {*other[w]}), near[w][0], other[w][0]) for w in near.keys() & other
        }
        assert found.shared.is_monotonic_increasing

    def test_broken_transitivity(self, toy, ask):
        near, far = lists(toy, "odd", 3), lists(toy, "odd", 4)
        wanted = {
            (a, b, c)
            for b in near
            for a, c in itertools.combinations(near[b], 2)
            if a not in far[c] and c not in far[a]
        }
        found = ask("broken_transitivity", model="odd", far=4, limit=999)
        assert wanted
        assert {row[:3] for row in rows(found)} == wanted

    def test_paths_worked_by_hand(self, ask):
        assert rows(ask("wu_palmer", word="x", other="x")) == [(1.0,)]
        assert rows(ask("lowest_shared_hypernym", word="y", other="x")) == [
            ("p", "p", 5, 1, 1, 10 / 12)
        ]
        assert rows(ask("inverse_path", word="x", other="b")) == [(1 / 4,)]
        assert rows(ask("wu_palmer", word="a", other="b")) == [(0.0,)]
        assert rows(ask("depth", word="lemon")) == [("car", "car", 5), ("lemon", "lemon", 5)]
        assert list(ask("hypernym_paths", word="x").path) == [list("xpr"), list("xpdcbr")]
        assert rows(ask("semantic_class", word="lemon", depth=2)) == [("b", "b", 2)]
        assert rows(ask("lexicographer_class", word="lemon")) == [("file1", 2)]

    def test_relations_take_one_step(self, ask):
        wanted = {"automobile": "synonym", "taxi": "hyponym", "vehicle": "hypernym"}
        wanted |= {"truck": "cohyponym", "c": "none", "dog": "none"}
        assert {w: ask("relation", word="car", other=w).relation[0] for w in wanted} == wanted

    def test_neighbours_point_to_a_synset_for_a_word_that_the_wordnet_lacks(self, toy, ask):
        best = ask("extension", word="melon", k=5).iloc[0]
        scores = stored(toy, "dep").query("word == 'melon'").set_index("neighbour").score
        assert best.synset in ("fruit", "citrus")
        assert best.voters in (["apple", "pear"], ["lemon", "orange"])
        assert best.score == pytest.approx(scores[best.voters].sum())

    @pytest.mark.parametrize("model", ["dep", "odd"])
    def test_a_models_pairs_score_as_in_the_kernel(self, toy, ask, backend, model):
        pairs = stored(toy, model).query("rank <= 3")
        wanted = toy.taxonomy().relate(pairs.word, pairs.neighbour)
        assert_frame_equal(toy.scored_pairs_on(backend, model, 3).drop(columns="rank"), wanted)
        known = wanted.dropna()
        shares = [(known.relation == r).mean() for r in ("synonym", "hyponym", "hypernym")]
        assert rows(ask("model_quality", model=model, k=3))[0][:6] == pytest.approx(
            (len(known), len(wanted) - len(known), known.wu_palmer.mean(), *shares)
        )

    def test_evaluate_gives_the_same_table(self, toy, ask, backend):
        assert_frame_equal(toy.evaluate(["dep"], backend=backend), toy.evaluate(["dep"]))

    def test_odd_words_stay_words(self, toy, ask, backend):
        for word in ODD:
            assert ask("neighbours", word=word, model="odd", k=1).word[0] == word
        others = ["Ice_Cream", "unheard", "", *ODD[3:]]
        assert_frame_equal(toy.relate_on(backend, ODD, others), toy.taxonomy().relate(ODD, others))
        assert toy.relate_on(backend, [], []).empty

    def test_senses_and_clusters(self, toy, ask):
        assert rows(ask("senses", word="lemon")) == [
            (1, 0.75, "fruit", "lemon", "lemon"),
            (2, 0.25, "dud", None, None),
        ]
        assert rows(ask("sense_contexts", word="lemon"))[1] == (2, "a:rusty", 1, 2.0)
        assert rows(ask("sense_neighbours", word="lemon"))[1] == (2, 1, "jalopy", 0.25)
        cluster = stored(toy, "adj+senses", "clusters").set_index("word").cluster
        assert dict(rows(ask("clusters")[["cluster", "words"]])) == cluster.value_counts().to_dict()
        members = ask("cluster_members", word="tax").member
        assert set(members) == set(cluster.index[cluster == cluster["tax"]])

    @pytest.mark.parametrize(
        ("name", "params", "message"),
        [
            ("neighbours", {"word": "tarif"}, "Near spellings: tariff"),
            ("neighbours", {"word": "tax", "model": "dap"}, "Choose from: dep"),
            ("wu_palmer", {"word": "x", "other": "melon"}, "'melon' is not in toy"),
            ("senses", {"word": "tax"}, "no induced senses"),
            ("clusters", {"model": "dep"}, "no clusters"),
        ],
    )
    def test_mistakes_are_named(self, ask, name, params, message):
        with pytest.raises(WordkinError, match=message):
            ask(name, **params)

    @pytest.mark.parametrize("seed", range(3))
    def test_random_hierarchies_with_several_parents_and_roots(self, tmp_path, backend, load, seed):
        rng = random.Random(seed)
        links = [
            (f"s{child}", f"s{parent}")
            for child in range(3, 40)
            for parent in rng.sample(range(max(child - 12, 0), child), rng.choice([0, 1, 1, 1, 2]))
        ]
        ids = sorted({id for link in links for id in link})
        senses = [(f"w{n}", id) for n in range(20) for id in rng.sample(ids, rng.randint(1, 3))]
        taxonomy = taxonomy_of(links, senses)
        thesaurus = load(store_of(tmp_path / "store", taxonomy))
        words = [f"w{n}" for n in range(20)]
        pairs = list(zip(*itertools.product([*words, *ids[:10]], repeat=2), strict=True))
        wanted = taxonomy.relate(*pairs)
        assert wanted.relation.nunique() == 5
        assert_frame_equal(thesaurus.relate_on(backend, *pairs), wanted)

        def ask(name, **params):
            return thesaurus.query(name, params, backend=backend)

        for pair in wanted.sample(15, random_state=seed).itertuples():
            for measure in "wu_palmer", "inverse_path", "relation":
                found = ask(measure, word=pair.target, other=pair.neighbour)
                assert rows(found) == [(getattr(pair, measure),)]
        graph = nx.DiGraph(links)
        roots = [id for id in ids if not graph.out_degree(id)]
        for word in words[:8]:
            assert ask("depth", word=word).depth[0] == taxonomy.specificity([word])[0]
            starts = [id for lemma, id in senses if lemma == word]
            paths = [path for id in starts for path in nx.all_simple_paths(graph, id, roots)]
            assert sorted(ask("hypernym_paths", word=word).path) == sorted(paths)
            classes = ask("semantic_class", word=word).query("votes == votes.max()").label
            assert taxonomy.semantic_classes([word], 2)[0] in (list(classes) or [None])

    @pytest.mark.parametrize("depth", [30, 31])
    def test_a_wordnet_deeper_than_cyphers_paths_is_refused(self, tmp_path, backend, load, depth):
        chain = taxonomy_of([(f"s{n + 1}", f"s{n}") for n in range(1, depth)])
        thesaurus = load(store_of(tmp_path / "store", chain))
        if depth == 30 or backend == "networkx":
            assert thesaurus.relate_on(backend, ["s1"], [f"s{depth}"]).inverse_path[0] == 1 / depth
            ends = thesaurus.query(
                "wu_palmer", {"word": "s1", "other": f"s{depth}"}, backend=backend
            )
            assert ends.wu_palmer[0] == pytest.approx(2 / (depth - 1 + 2))
        else:
            with pytest.raises(WordkinError, match="31 synsets deep"):
                thesaurus.relate_on(backend, ["s1"], ["s31"])

    def test_wordnet_and_500_repeats_with_changing_parameters(self, tmp_path, backend, load):
        thesaurus = load(store_of(tmp_path / "store", Taxonomy.english()))
        wanted = expected("word-pairs.tsv")
        targets, neighbours = wanted.iloc[:, 0], wanted.iloc[:, 1]
        found = thesaurus.relate_on(backend, targets, neighbours)
        assert_frame_equal(found, Taxonomy.english().relate(targets, neighbours))
        np.testing.assert_allclose(found.wu_palmer, wanted.wu_palmer, atol=1e-5)
        repeats = [
            thesaurus.query("wu_palmer", {"word": a, "other": b}, backend=backend).wu_palmer[0]
            for a, b in zip(targets[:500], neighbours[:500], strict=True)
        ]
        np.testing.assert_allclose(repeats, wanted.wu_palmer[:500], atol=1e-5)


ENDLESS = "MATCH (a:Word), (b:Word), (c:Word), (d:Word), (e:Word), (f:Word), (g:Word)"
ENDLESS += (
    " WHERE a.lemma + b.lemma + c.lemma + d.lemma = e.lemma + f.lemma + g.lemma RETURN count(*)"
)


class CypherContract:
    """What both Cypher engines must do with a user's own text."""

    @pytest.fixture
    def run(self, toy, backend, load):
        load(toy)
        return lambda text, params=None, **more: toy.query(text, params, backend=backend, **more)

    def test_a_library_file_runs_as_it_is(self, run):
        pair = {"word": "x", "other": "y"}
        assert rows(run(library()["wu_palmer"].text, pair)) == [(10 / 12,)]

    def test_values_have_the_same_types(self, run):
        found = run(
            "MATCH (w:Word)-[n:NEIGHBOUR {model: 'dep', rank: 1}]->(v) WHERE w.lemma IN $words"
            " RETURN w.lemma AS word, sum(n.rank) AS ranks, max(n.score) > 0 AS near,"
            " collect(n.model) AS models, avg(n.rank) AS mean ORDER BY word",
            {"words": ["tax", "dog"], "unused": 1},
        )
        assert rows(found) == [("dog", 1, True, ["dep"], 1.0), ("tax", 1, True, ["dep"], 1.0)]
        assert [dtype.kind for dtype in found.dtypes] == ["O", "i", "b", "O", "f"]

    def test_nodes_edges_and_paths_are_plain_values(self, run):
        found = run("MATCH p = (w:Word {lemma: 'a'})-[r:SENSE]->(s) RETURN w, r, p")
        word, edge = {"kind": "Word", "lemma": "a"}, {"kind": "SENSE"}
        synset = {"kind": "Synset", "id": "a", "label": "a", "depth": 2, "lexfile": "file1"}
        assert rows(found) == [(word, edge, [word, edge, synset])]

    def test_the_graph_is_that_of_networkx(self, toy, run):
        graph = toy.to_networkx(toy.models)
        for label in "Word", "Synset", "Feature", "Model", "InducedSense", "Cluster":
            wanted = sum(kind == label for _, kind in graph.nodes("kind"))
            assert rows(run(f"MATCH (n:{label}) RETURN count(*)")) == [(wanted,)]
        assert rows(run("MATCH ()-[r]->() RETURN count(*)")) == [(graph.number_of_edges(),)]

    def test_filters_hold_between_the_hops_of_random_walks(self, toy, run):
        """Ladybug 0.21 and 0.22 get a third of these wrong."""
        rng, edges = random.Random(0), rows(stored(toy, "dep"))
        for _ in range(25):
            walks = [(word,) for word in toy.model("dep").words]
            pattern, filters = "(w0:Word)-[:IN_MODEL]->(:Model {name: 'dep'}) MATCH (w0)", []
            for hop in range(1, rng.randint(2, 4)):
                k, avoided = rng.randint(1, 3), rng.choice(edges)[0]
                pattern += f"-[e{hop}:NEIGHBOUR {{model: 'dep'}}]->(w{hop}:Word)"
                filters += [f"e{hop}.rank <= {k}", f"w{hop}.lemma <> '{avoided}'"]
                steps = [(a, b) for a, rank, b, _ in edges if rank <= k and b != avoided]
                walks = [(*walk, b) for walk in walks for a, b in steps if a == walk[-1]]
            found = run(
                f"MATCH {pattern} WHERE {' AND '.join(filters)} RETURN w0.lemma, w{hop}.lemma"
            )
            # Neo4j never takes an edge twice in one pattern, and Ladybug does.
            assert {*rows(found)} <= {(walk[0], walk[-1]) for walk in walks}
            assert {*rows(found)} >= {(w[0], w[-1]) for w in walks if len(set(w)) == len(w)}

    def test_odd_words_travel_as_parameters(self, run):
        for word in ODD:
            assert rows(run("MATCH (w:Word {lemma: $w}) RETURN w.lemma", {"w": word})) == [(word,)]

    def test_it_neither_writes_nor_touches_files(self, run, tmp_path):
        file = tmp_path / "mine.csv"
        file.write_text("a,b\n")
        before = rows(run("MATCH (n) RETURN count(*)"))
        for text in (
            "MATCH (n:Word) DETACH DELETE n",
            "RETURN 1; CREATE (:Word {lemma: 'new'})",
            f"LOAD FROM '{file}' RETURN *",
            f"WITH 1 AS n LOAD CSV FROM '{file.as_uri()}' AS row RETURN row",
            f"COPY (RETURN 1) TO '{file}'",
        ):
            with pytest.raises(WordkinError, match=r"only read|several statements"):
                run(text)
        assert rows(run("MATCH (n) RETURN count(*)")) == before
        assert file.read_text() == "a,b\n"

    def test_the_engine_refuses_to_write_even_without_the_guard(self, run, monkeypatch):
        monkeypatch.setattr("wordkin.graph.questions.read_only", str)
        with pytest.raises(WordkinError, match=r"(?i)read"):
            run("CREATE (:Word {lemma: 'new'})")

    def test_errors_and_limits(self, run):
        with pytest.raises(WordkinError, match="The query failed"):
            run("MATCH (n RETURN n")
        with pytest.raises(WordkinError, match="--param word=VALUE"):
            run("RETURN $word")
        assert len(run("MATCH (w:Word) RETURN w.lemma", max_rows=7)) == 7

    def test_a_query_is_stopped_at_its_time_limit(self, run):
        before = set(threading.enumerate())
        with pytest.raises(WordkinError, match=r"stopped after 0\.3 s"):
            run(ENDLESS, timeout=0.3)
        assert_no_work_is_left(before)
        assert rows(run("RETURN 1")) == [(1,)]

    def test_ctrl_c_stops_a_query(self, run):
        run("RETURN 1")
        before = set(threading.enumerate())
        signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
        threading.Timer(0.5, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            run(ENDLESS, timeout=30)
        assert_no_work_is_left(before)

    def test_threads_each_get_their_own_answer(self, run):
        with ThreadPoolExecutor(4) as pool:
            found = pool.map(lambda n: run("RETURN $n AS n", {"n": n}).n[0], range(300, 360))
            assert list(found) == list(range(300, 360))


def assert_no_work_is_left(threads_before):
    for thread in set(threading.enumerate()) - threads_before:
        thread.join(20)
        assert not thread.is_alive()
