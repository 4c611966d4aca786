"""The guard, the library and what is read from a query's text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordkin import WordkinError
from wordkin.cypher.guard import parameters_in, read_only
from wordkin.cypher.library import MAX_HOPS, library, parameter_value
from wordkin.cypher.needs import needs_of


@pytest.mark.parametrize(
    "text",
    [
        "create (:Word)",
        "MATCH (n) /* a note */ sEt n.lemma = 'x'",
        "MATCH (n) // a note\rDELETE n",
        "MATCH (n) WITH 1 AS a MERGE (m:Word)",
        "RETURN 1; RETURN 2",
        "WITH 1 AS a LOAD FROM 'words.csv' RETURN *",
        "LOAD CSV FROM 'file:///words.csv' AS row RETURN row",
        "COPY (RETURN 1) TO 'words.csv'",
        "EXPORT DATABASE 'copy'",
        "PROFILE ATTACH 'other' AS other (dbtype lbug)",
        "INSTALL json",
        "CALL threads = 1",
        "CALL read_csv_serial('words.csv') RETURN *",
        "RETURN apoc.text.join(['a'], '')",
        "RETURN `apoc.text.join`(['a'], '')",
        r"RETURN '\u0027'",
        "RETURN 'open",
        "// nothing",
        "RETURN " + "(" * 50 + "1" + ")" * 50,
        "RETURN " + "1 + " * 6_000 + "1",
    ],
    ids=lambda text: text[:30],
)
def test_all_but_reading_is_refused(text):
    with pytest.raises(WordkinError):
        read_only(text)


@pytest.mark.parametrize(
    "text",
    [
        "MATCH (w:Word {lemma: 'set'}) RETURN w.copy AS `load`, {create: $delete}",
        "RETURN 'a;b // c', \"it's\", 'o\\'clock', 1.5e-3",
        "CALL { RETURN 1 AS n } RETURN n",
        "CALL show_tables() RETURN *",
    ],
)
def test_reading_passes_unchanged(text):
    assert read_only(text) == text


@given(st.text("ab ;'\"`/*\n$\\"))
def test_text_in_quotes_stays_text(word):
    text = "RETURN 'DELETE " + word.replace("\\", "\\\\").replace("'", "\\'") + "'"
    assert read_only(text) == text
    assert parameters_in(text) == []


@pytest.mark.parametrize("query", library().values(), ids=library())
def test_a_query_describes_itself(query):
    assert query.description.endswith(".")
    assert set(parameters_in(query.statement)) == set(query.examples)
    assert query.statement.count("HYPERNYM") == sum(
        query.statement.count(f"HYPERNYM*{hops}]")
        for hops in ("0..1", f"0..{MAX_HOPS}", f"1..{MAX_HOPS}")
    )


def test_parameters_take_their_examples_types():
    query = library()["neighbours"]
    assert query.bind({"word": "1e5", "k": "3"}) == {"word": "1e5", "model": "dep", "k": 3}
    for wrong in {}, {"word": "a", "k": "0"}, {"word": "a", "k": 1.5}, {"word": "a", "kay": 1}:
        with pytest.raises(WordkinError):
            query.bind(wrong)
    texts = ["3", "0.5", '["a"]', '"3"', "null", "true", "1e5", "[a]"]
    assert list(map(parameter_value, texts)) == [3, 0.5, ["a"], "3", "null", "true", "1e5", "[a]"]


def test_needs_are_read_from_the_text():
    text = "MATCH (a)-[n:NEIGHBOUR {model: 'dep'}]->(b) WHERE n.rank < $k RETURN b"
    needs = needs_of(text, {"k": 30})
    assert (needs.models, needs.ranks, needs.any_edge) == (("dep",), 29, False)
    for edge in "--", "-[r]->", "-[*1..2]-", "-[:occurs_with]->", "-[:SENSE|OCCURS_WITH]->":
        assert needs_of(f"MATCH (a){edge}(b) RETURN b", {}).any_edge
