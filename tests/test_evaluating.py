"""`evaluate`, `analyse` and `report`, from Python and from the command line."""

import base64
import html
import io
import json
import re
import shlex
from itertools import combinations, islice
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cosine

from wordkin import Thesaurus, WordkinError
from wordkin.analysis import report
from wordkin.analysis.pairs import assign_test_sets, score_pairs, shuffle
from wordkin.analysis.study import TABLES, Study
from wordkin.analysis.summaries import summarise, summarise_at
from wordkin.graph.store import edit
from wordkin.graph.taxonomy import Taxonomy
from wordkin.loaders.wordnets import Synset, Wordnet

from helpers import TOPICS, expected

WORDS = ["car", "automobile", "dog", "puppy", "qwzx", "tax"]
LISTS = {"car": "automobile dog", "automobile": "qwzx car", "dog": "puppy", "qwzx": "dog"}


def scored(lists=LISTS, words=WORDS):
    rows = [
        (words.index(target), rank, words.index(neighbour))
        for target, neighbours in lists.items()
        for rank, neighbour in enumerate(neighbours.split(), 1)
    ]
    return score_pairs(words, np.ones(len(words)), *np.array(rows).T, Taxonomy.english())


def test_unknown_pairs_are_left_out_and_lonely_targets_count_against_coverage():
    first, two = summarise_at(scored(), [1, 2]).to_dict("records")
    assert (first["pairs"], first["left_out"], first["coverage"]) == (2, 2, 2 / 6)
    assert (first["synonym"], first["hyponym"], first["related"]) == (1 / 2, 1 / 2, 1)
    assert (two["pairs"], two["left_out"], two["coverage"], two["synonym"]) == (4, 2, 3 / 6, 2 / 4)


def test_scores_match_the_independent_values():
    theirs = expected("scored-pairs.tsv")
    words = list(dict.fromkeys([*theirs.target, *theirs.neighbour]))
    ours = scored(dict(zip(theirs.target, theirs.neighbour, strict=True)), words)[: len(theirs)]
    assert ours.wu_palmer.tolist() == pytest.approx(theirs.wu_palmer.tolist(), abs=1e-5)
    assert ours.relation.tolist() == theirs.relation.tolist()


def test_with_overlap_a_pair_may_have_several_relations():
    # One sense of "price" is a synonym of "cost", and another has "cost" as its hypernym.
    pairs = scored({"price": "cost"}, ["price", "cost"])
    assert summarise(pairs).loc[0, ["synonym", "hypernym"]].tolist() == [1, 0]
    assert summarise(pairs, overlap=True).loc[0, ["synonym", "hypernym"]].tolist() == [1, 1]


def test_test_sets_skip_unknown_and_rare_words_and_never_overlap():
    taxonomy = Taxonomy.english()
    words = ["qwzx", *taxonomy.lemmas[:5001]]
    sets = assign_test_sets(words, taxonomy, np.array([99, 9] + [10] * 5000))
    places = {name: np.flatnonzero(sets == name)[[0, -1]].tolist() for name in ("HF", "MF", "LF")}
    assert places == {"HF": [2, 1001], "MF": [2002, 3001], "LF": [4002, 5001]}
    assert assign_test_sets(words[:9], taxonomy).value_counts().tolist() == [2, 2, 2]
    chosen = assign_test_sets(words[:5], taxonomy, ranks=[(1, 1), (3, 4)]).dropna()
    assert chosen.to_dict() == {words[1]: "1-1", words[3]: "3-4", words[4]: "3-4"}


def test_chance_shows_up_a_model_that_always_answers_the_same():
    theirs = expected("scored-pairs.tsv")[:1500]
    words = list(dict.fromkeys([*theirs.target, *theirs.neighbour, "head"]))
    honest = scored(dict(zip(theirs.target, theirs.neighbour, strict=True)), words)
    lazy = scored({word: "head" for word in theirs.target if word != "head"}, words)
    gains = [
        pairs.wu_palmer.mean() - shuffle(pairs, Taxonomy.english()).wu_palmer.mean()
        for pairs in (honest, lazy)
    ]
    assert gains[0] > 0.2 and gains[1] == pytest.approx(0)


def test_evaluate_averages_what_relate_says_of_the_stored_neighbours(thesaurus):
    lists = thesaurus.model("dep").neighbours().to_pandas().query("rank <= 3")
    related = Taxonomy.english().relate(lists.word, lists.neighbour)
    row = thesaurus.evaluate("dep", k=3).iloc[0]
    assert (row.pairs, row.wu_palmer) == (len(lists), pytest.approx(related.wu_palmer.mean()))
    assert row.cohyponym == pytest.approx((related.relation == "cohyponym").mean())


@pytest.mark.parametrize("backend", ["networkx", "embedded"])
def test_a_back_end_gives_the_same_evaluation(thesaurus, backend):
    options = {"k": [1, 3], "test_sets": True}
    on_graph = thesaurus.evaluate("dep", backend=backend, **options)
    pd.testing.assert_frame_equal(on_graph, thesaurus.evaluate("dep", **options))


def test_options_add_rows_and_columns(thesaurus, wordkin):
    options = "--models dep -k 1,5 --test-sets --chance --intervals --format json"
    rows = pd.DataFrame(json.loads(wordkin("evaluate", *options.split()).out))
    assert rows.model.tolist() == ["dep"] * 6 + ["dep (chance)"] * 6
    assert rows.test_set.tolist()[:6] == ["HF", "HF", "MF", "MF", "LF", "LF"]
    assert rows.min_frequency[0] >= rows.max_frequency[2] and "wu_palmer_low" in rows
    assert rows.wu_palmer[:6].mean() > rows.wu_palmer[6:].mean()


def test_against_gives_paired_tests(thesaurus):
    table = thesaurus.evaluate(["bow1", "bow2"], against="dep").query("measure == 'wu_palmer'")
    means = thesaurus.evaluate().set_index("model").wu_palmer
    assert table.difference.tolist() == pytest.approx(list(means[["bow1", "bow2"]] - means["dep"]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evaluate -k 0", "1 or more"),
        ("evaluate -k 101", "at most 100 neighbours"),
        ("evaluate -k one", "whole numbers"),
        ("evaluate --models nope", "Choose from: dep"),
        ("evaluate --ranks 5-9,1-6", "not overlap"),
        ("evaluate --ranks 5", "rank ranges"),
        ("evaluate --wordnet none", "needs a wordnet"),
        ("evaluate --against dep --chance", "--chance does not apply"),
        ("evaluate --against dep --models dep", "no other model"),
        ("evaluate --ratings missing.tsv", "missing.tsv"),
        ("analyse nope", "Unknown table"),
        ("analyse --bands 9,3", "ascending"),
        ("report --reference-class nope", "Unknown semantic class"),
        ("report --class-depth 0", "1 or more"),
    ],
)
def test_mistakes_get_a_message(thesaurus, wordkin, arguments, message):
    result = wordkin(*arguments.split())
    assert result.code == 1 and message in result.err and not result.out


def rated():
    topics = {word: topic for topic, (words, *_) in TOPICS.items() for word in words.split()}
    return [(a, b, 9.5 if topics[a] == topics[b] else 1.5) for a, b in combinations(topics, 2)]


@pytest.mark.parametrize(
    ("head", "row", "column"),
    [
        ("", "{}\t{}\t{}", None),
        ("first,second,judgement\n", "{},{},{}", None),
        ("word1\tword2\tPOS\tSimLex999\napple\tcar\tV\t10\n", "{}\t{}\tN\t{}", None),
        ("# A title\n# Word 1\tWord 2\tHuman (mean)\n", "{}\t{}\t{}", None),
        ("\ufeffword1;word2;score;Mine\r\n", "{};{};0;{}", "Mine"),
    ],
)
def test_ratings_as_people_save_them(thesaurus, tmp_path, head, row, column):
    rows = [*rated(), ("Apple", "qwzx", 3)]
    path = tmp_path / "ratings.txt"
    path.write_text(head + "\n".join(row.format(*cells) for cells in rows), encoding="utf-8")
    result = thesaurus.evaluate("dep", ratings=path, ratings_column=column).iloc[0]
    lists = thesaurus.model("dep").neighbours().to_pandas().set_index(["word", "neighbour"]).score
    scores = pd.DataFrame([(rating, lists.get((a, b), 0)) for a, b, rating in rated()])
    assert result.spearman == pytest.approx(scores.corr("spearman")[0][1])
    assert (result.pairs, result.left_out, result.scores) == (len(rows) - 1, 1, "exact")


def test_a_bad_rating_is_refused_with_its_line(thesaurus, tmp_path):
    (path := tmp_path / "ratings.tsv").write_text("dog\tcat\t3\ndog\tcow\tnan\n")
    with pytest.raises(WordkinError, match="line 2: 'nan' is no rating"):
        thesaurus.evaluate(ratings=path)
    with pytest.raises(WordkinError, match="headings word1, word2 and mine"):
        thesaurus.evaluate(ratings=path, ratings_column="mine")


def test_an_imported_model_is_judged_like_any_other(thesaurus, tmp_path):
    lists, ratings = tmp_path / "lists.tsv", tmp_path / "ratings.tsv"
    table = thesaurus.model("dep").neighbours().to_pandas().query("rank <= 5")
    table.to_csv(lists, sep="\t", index=False)
    pd.DataFrame(rated()).to_csv(ratings, sep="\t", index=False, header=False)
    thesaurus.import_model(lists, name="theirs")
    assert thesaurus.evaluate(["dep", "theirs"], k=5).wu_palmer.nunique() == 1
    with pytest.raises(WordkinError, match="at most 5 neighbours"):
        thesaurus.evaluate("theirs", k=10)
    result = thesaurus.evaluate("theirs", ratings=ratings).iloc[0]
    assert result.scores == "lists" and result.spearman > 0.9
    page = thesaurus.report("theirs").read_text(encoding="utf-8")
    assert "wordkin import lists.tsv --name theirs" in page


def test_imported_vectors_meet_ratings_by_their_cosine(thesaurus, tmp_path):
    words = thesaurus.model("dep").words
    vectors = dict(zip(words, np.random.default_rng(0).normal(size=(len(words), 5)), strict=True))
    pd.DataFrame(vectors).T[::-1].to_csv(tmp_path / "vectors.txt", sep=" ", header=False)
    rows = [(a, b, -cosine(vectors[a], vectors[b])) for a, b, _ in rated()]
    pd.DataFrame(rows).to_csv(tmp_path / "ratings.csv", index=False, header=False)
    thesaurus.import_model(tmp_path / "vectors.txt", name="theirs", k=1)
    result = thesaurus.evaluate("theirs", ratings=tmp_path / "ratings.csv").iloc[0]
    assert (result.scores, result.spearman) == ("exact", pytest.approx(1))


def test_analyse_prints_findings_and_any_table_in_any_format(thesaurus, wordkin):
    best = thesaurus.evaluate(["dep", "bow1"]).wu_palmer.max()
    assert f"{best:.3f}" in wordkin("analyse", "--models", "dep,bow1").out.split("claims")[0]
    one = wordkin("analyse", "frequency", "--models", "dep", "--format", "tsv").out
    assert pd.read_csv(io.StringIO(one), sep="\t").measure.tolist() == ["wu_palmer", "inverse_path"]
    rows = json.loads(wordkin("analyse", "--models", "dep,bow1", "--format", "json").out)
    assert {row["table"] for row in rows} == set(TABLES) - {"test_set_gains"}


def test_claims_follow_a_planted_ranking():
    taxonomy, real = Taxonomy.english(), expected("scored-pairs.tsv")
    real = real.assign(rank=1, inverse_path=real.wu_palmer)
    real["test_set"] = real.target.map(assign_test_sets(real.target.tolist(), taxonomy))
    noise = shuffle(real, taxonomy)
    is_rare = real.test_set == "LF"
    mixed = pd.concat([real[is_rare], noise[noise.test_set != "LF"]])
    models = {"dep": real, "bow1": noise, "bow2": mixed, "adj": mixed, "adj+senses": real}
    pairs = pd.concat(frame.assign(model=name) for name, frame in models.items())
    claims = Study(pairs, taxonomy, None)["claims"].set_index("claim")
    assert claims.verdict["The dependency model beats both window models."] == "holds"
    assert claims.verdict.filter(like="first-order window").item() == "does not hold"
    assert claims.verdict["Adjective senses hurt high-frequency words."] == "does not hold"
    assert claims.verdict.filter(like="senses help").item() == "inconclusive"
    assert "needs the models second" in claims.evidence.filter(like="Third order raises").item()


def test_a_model_does_not_lead_by_covering_only_easy_words():
    real = expected("scored-pairs.tsv").assign(rank=1, inverse_path=0.5, test_set=None)
    real = real.astype({"test_set": "category"})
    easy = real[:500].assign(wu_palmer=real.wu_palmer * 0.95, model="easy")
    study = Study(pd.concat([easy, real.assign(model="all")]), Taxonomy.english(), None)
    text = study["findings"].finding[0]
    assert (
        text.startswith("The model ‘all’ is strongest")
        and "plain mean is higher for ‘easy’" in text
    )


def test_the_report_stands_alone_and_has_its_files(thesaurus, corpus):
    path = thesaurus.report()
    page = path.read_text(encoding="utf-8")
    assert path == thesaurus.folder / "report" / "report.html"
    assert all(source.startswith("data:") for source in re.findall(r'src="([^"]*)', page))
    assert "<script" not in page and "http:" not in page and "https:" not in page
    assert corpus.name in page and str(corpus.parent) not in page
    assert not re.search(r">\s*(nan|None|&lt;NA&gt;)\s*<", page)
    for link in re.findall(r'<a href="([^"]*)', page):
        assert f'id="{link[1:]}"' in page if link[0] == "#" else (path.parent / link).stat().st_size
    assert len(list(path.parent.glob("figures/*"))) == 2 * len(report.FIGURES)
    saved = pd.read_csv(path.parent / "tables" / "overall.csv")
    assert saved.wu_palmer.tolist() == pytest.approx(thesaurus.evaluate().wu_palmer.tolist())


def test_the_reports_commands_rebuild_a_changed_model(thesaurus, wordkin):
    thesaurus.build("second", name="mine", weight="lmi", min_cell=3, relations=["object"], k=7)
    recipe = thesaurus.model("mine").recipe
    page = thesaurus.report("mine", ranks=[(1, 12), (900, 999)]).read_text(encoding="utf-8")
    build, again = html.unescape(re.search("<pre>(.*)</pre>", page, re.S)[1]).splitlines()
    assert again == "wordkin report --models mine --ranks 1-12,900-999"
    thesaurus.drop("mine")
    assert wordkin(*shlex.split(build)[1:]).code == 0
    assert thesaurus.model("mine").recipe == recipe


def test_a_failed_report_leaves_the_last_one_and_a_rerun_gives_the_same(thesaurus, monkeypatch):
    all_figures = report._figures

    def files():
        folder = thesaurus.folder / "report"
        return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}

    monkeypatch.setattr(report, "_figures", lambda study: islice(all_figures(study), 1))
    thesaurus.report("dep")
    before = files()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(report, "write_latex", lambda *_: 1 / 0)
        thesaurus.report("bow1")
    assert files() == before
    thesaurus.report("dep")
    assert files() == before


def store_of(tmp_path, words, links):
    """A model in which words 0 and 1, 2 and 3 and so on are alike, and a taxonomy of links."""
    rows = [f"{w}\tf{n // 2}\t{40 + n}\n{w}\tg{n // 4}\t20\n" for n, w in enumerate(words)]
    (counts := tmp_path / "counts.tsv").write_text("".join(rows), encoding="utf-8")
    thesaurus = Thesaurus(tmp_path / "store")
    thesaurus.count(counts, contexts="mine")
    thesaurus.build("mine")
    names = sorted({name for link in links for name in link})
    synsets, senses = [Synset(name, name, None) for name in names], [(n, n) for n in names]
    with edit(thesaurus.folder) as draft:
        Taxonomy.of(Wordnet("mine", synsets, links, senses)).save(draft)
    return thesaurus


def test_words_stay_text_in_the_page_the_figures_and_the_tables(tmp_path):
    words = [f"=<b>a&{n}" for n in range(24)]
    classes = ["$x^$ <i>", "=n%"]
    links = [(word, classes[n // 12]) for n, word in enumerate(words)]
    path = store_of(tmp_path, words, links + [(name, "top") for name in classes]).report()
    page = path.read_text(encoding="utf-8")
    assert "=&lt;b&gt;a&amp;" in page and "<b>a" not in page and "<i>" not in page
    svg = (path.parent / "figures" / "classes.svg").read_bytes()
    assert classes[0] in ElementTree.fromstring(svg).itertext()
    assert base64.b64encode(svg).decode() in page
    tables = path.parent / "tables"
    assert pd.read_csv(tables / "examples.csv").target.str.startswith("'=").all()
    latex = (tables / "class_profiles.tex").read_text(encoding="utf-8")
    assert r"\$x\textasciicircum{}\$ \textless{}i\textgreater{}" in latex and r"=n\%" in latex


@pytest.mark.parametrize("known", [0, 2])
def test_a_wordnet_that_knows_next_to_nothing_still_gives_a_report(tmp_path, known):
    words = list("abcdefgh")
    thesaurus = store_of(tmp_path, words, [(word, "top") for word in ["zz", *words[:known]]])
    assert "too few pairs to analyse" in thesaurus.report().read_text(encoding="utf-8")
    assert set(thesaurus.analyse()["claims"].verdict) == {"inconclusive"}
