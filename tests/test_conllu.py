import bz2
import gzip
import lzma

import conllu as reference
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordkin import Thesaurus
from wordkin.core.errors import InputError
from wordkin.loaders.files import open_text
from wordkin.loaders.tags import tag_of

from corpora import counts, forms, sentences, write
from helpers import conllu

GOOD = conllu("cats=cat/NOUN/2/nsubj sleep/VERB/0/root")


def row(number, form, head=0, lemma=None, tags="NOUN\t_", label="dep"):
    return f"{number}\t{form}\t{lemma or form}\t{tags}\t_\t{head}\t{label}\t_\t_\n"


def by_reference(text):
    return [
        [(t["form"], t["upos"], t["head"] or 0) for t in sentence if isinstance(t["id"], int)]
        for sentence in reference.parse(text)
    ]


def by_wordkin(path, **options):
    return [[(form, tag, head) for form, _, tag, head in s] for s in sentences(path, **options)]


def test_gold_files_read_as_the_conllu_package_reads_them(data):
    files = [*(data / "ud").iterdir(), *(data / "conllu-valid").iterdir()]
    assert len(files) > 10
    for file in files:
        with open_text(file) as text:
            expected = by_reference(text.read().replace("\tCONJ\t", "\tCCONJ\t"))
        assert by_wordkin(file, piece_bytes=50_000) == expected, file


def test_gold_dutch_compounds_are_spelled_as_words(data):
    nouns = {
        token[:2]
        for file in (data / "ud").glob("nl_*")
        for sentence in sentences(file)
        for token in sentence
        if token[2] == "NOUN"
    }
    assert "opleidingsploeg" in {lemma for _, lemma in nouns}
    assert not [lemma for form, lemma in nouns if "_" in lemma and "_" not in form]


@st.composite
def corpora(draw):
    text = ""
    for words in draw(st.lists(st.lists(st.text('aé#<"1-', min_size=1), min_size=1), min_size=1)):
        text += draw(st.sampled_from(["", "# text = 1\n"]))
        for number, word in enumerate(words, 1):
            head = draw(st.integers(0, len(words)))
            text += row(number, word, 0 if head == number else head)
            text += draw(st.sampled_from(["", row(f"{number}.1", "gap", "_")]))
        text += "\n"
    return text


@given(corpora(), st.integers(1, 500))
def test_any_corpus_reads_as_the_reference_does_however_it_is_cut(text, size):
    assert by_wordkin(write("a.conllu", text), piece_bytes=size) == by_reference(text)


def test_ranges_and_empty_nodes_are_no_tokens_and_shift_no_head():
    text = row("1-2", "du", "_") + row(1, "de", 3) + row(2, "le", 3) + row("2.1", "x", "_")
    found = by_wordkin(write("a.conllu", text + row(3, "chat")))
    assert found == [[("de", "NOUN", 3), ("le", "NOUN", 3), ("chat", "NOUN", 0)]]


def test_a_form_stands_in_for_a_missing_lemma(notes):
    thesaurus = Thesaurus(progress=notes)
    thesaurus.count(write("a.conllu", row(1, "Kat", lemma="_") + row(2, "kat", lemma="_")))
    assert counts(thesaurus, "forms") == {("kat", "kat"): 2}
    assert "2 tokens have no lemma" in notes.text


def test_odd_tokens_are_kept_as_they_are():
    words = ["ad hoc", '"', "#zomer", "<", "null", "nan", "NA", "true", "1e5", "=sum", "<b>"]
    path = write("a.conllu", "".join(row(n, word) for n, word in enumerate(words, 1)))
    assert forms(path) == [words]
    thesaurus = Thesaurus()
    thesaurus.count(path)
    kept = {word.lower() for word in words} - {'"', "<"}
    assert {word for word, _ in counts(thesaurus, "forms")} == kept


def test_an_unended_sentence_and_an_empty_file_are_read():
    thesaurus = Thesaurus()
    thesaurus.count([write("a.conllu", ""), write("b.conllu", GOOD.rstrip())])
    assert counts(thesaurus, "dep") == {("cat", "subject:sleep"): 1}


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.conllu.gz", gzip.compress),
        ("a.conllu.bz2", bz2.compress),
        ("a.CONLLU.xz", lzma.compress),
        ("a.conllu.zst", lambda data: pa.compress(data, "zstd", asbytes=True)),
        ("a.conllu", lambda data: data.replace(b"\n", b"\r\n")),
        ("a.conllu", lambda data: data.replace(b"1\tcats", b"\xef\xbb\xbf1\tcats")),
        ("a.conllu", lambda data: b"# old Mac\r" + data.replace(b"\n", b"\r")),
        ("a.txt", bytes),
        ("a.tsv", bytes),
        ("a", bytes),
    ],
)
def test_however_it_is_saved_or_named(name, saved):
    assert sentences(write(name, saved(GOOD.encode() * 2))) == 2 * [
        [("cats", "cat", "NOUN", 2), ("sleep", "sleep", "VERB", 0)]
    ]


def test_conllu_with_spaces_for_tabs_is_not_read_as_text():
    with pytest.raises(InputError, match=r"line 1: .*separated by tabs"):
        sentences(write("a.txt", GOOD.replace("\t", " ")))


BAD = {
    "10 columns": row(1, "a") + "2\tshort\n",
    "outside its sentence": row(1, "a") + row(2, "b", 3),
    "head is not a number": row(1, "a") + row(2, "b", "x"),
    "does not follow": row(1, "a") + row(3, "b"),
}


@pytest.mark.parametrize("problem", BAD)
def test_a_bad_line_is_named_and_the_store_stays_as_it_was(problem, thesaurus, wordkin):
    def files():
        return {
            f: f.read_bytes()
            for f in thesaurus.folder.rglob("*")
            if f.suffix != ".lock" and f.is_file()
        }

    before = files()
    write("bad.conllu", GOOD + BAD[problem] + "\n" + GOOD)
    result = wordkin("count", write("good.conllu", GOOD), "bad.conllu")
    assert result.code == 1
    assert "bad.conllu, line 5: " in result.err
    assert problem in result.err
    assert files() == before


@pytest.mark.parametrize("size", [20, 100, 1000])
def test_line_numbers_do_not_depend_on_the_pieces(size):
    with pytest.raises(InputError, match="line 152:"):
        sentences(write("a.conllu", GOOD * 50 + BAD["10 columns"]), piece_bytes=size)


def test_bad_sentences_can_be_skipped_and_are_counted(notes):
    thesaurus = Thesaurus(progress=notes)
    thesaurus.count(write("a.conllu", "\n".join([GOOD, *BAD.values(), GOOD])), skip_bad=True)
    assert counts(thesaurus, "forms") == {("cat", "cats"): 2}
    assert "4 bad sentences were skipped" in notes.text


@pytest.mark.parametrize("name", ["a.conllu.gz", "a.conllu.zst"])
def test_a_cut_off_file_is_refused(name, corpus):
    whole = pa.compress(
        corpus.read_bytes(), "gzip" if name.endswith("gz") else "zstd", asbytes=True
    )
    thesaurus = Thesaurus()
    with pytest.raises(InputError, match=rf"{name}, line \d{{4,}}: .*cut off"):
        thesaurus.count(write(name, whole[:-100]))
    assert not thesaurus.folder.exists()


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("a.conllu", row(1, "café")), ("a.vrt", "<s>\ncafé\tNN\n</s>\n"), ("a.txt", "café\n")],
)
def test_another_encoding_must_be_named(name, text, encoding):
    path = write(name, text.encode(encoding))
    with pytest.raises(InputError, match=f"{name}.*--encoding"):
        sentences(path)
    assert forms(path, encoding=encoding) == [["café"]]


def test_an_unknown_encoding_is_a_mistake():
    with pytest.raises(InputError, match="Unknown --encoding"):
        Thesaurus().count(write("a.conllu", GOOD), encoding="ansi-ish")


def test_conll_x_with_penn_tags():
    text = row(1, "cats", 2, "cat", "N\tNNS", "nsubj") + row(2, "purr", 0, None, "V\tVBP", "ROOT")
    thesaurus = Thesaurus()
    thesaurus.count(write("a.conll", text))
    assert counts(thesaurus, "dep") == {("cat", "subject:purr"): 1}


@pytest.mark.parametrize(
    ("tag", "names"),
    {
        "NOUN": ["NN", "NNS", "N(soort,ev,basis,zijd,stan)", "N|soort|mv", "noun", "N"],
        "PROPN": ["NNP", "NNPS", "NP", "N(eigen,ev,basis,zijd,stan)", "SPEC(deeleigen)", "name"],
        "VERB": ["VB", "VBZ", "VVG", "WW(pv,tgw,ev)", "V"],
        "ADJ": ["JJ", "JJS", "ADJ(prenom,basis,zonder)", "Adj"],
        "ADP": ["IN", "VZ(init)", "Prep"],
        "PRON": ["PRP$", "WP", "VNW(pers,pron,nomin,vol,1,ev)"],
        "SCONJ": ["VG(onder)", "IN/that"],
        "CCONJ": ["CC", "VG(neven)"],
        "PUNCT": [",", "-LRB-", "SENT", "LET()", "``"],
        "UNKNOWN": ["_", "NOUNISH", "ZZ9"],
    }.items(),
)
def test_penn_and_cgn_tags(tag, names):
    assert {tag_of(name).name for name in names} == {tag}


def test_be_is_an_auxiliary_unless_universal_tags_say_otherwise():
    text = row(1, "is", 0, "be", "_\tVBZ") + row(2, "is", 0, "be", "VERB\tVBZ")
    assert [token[2] for token in sentences(write("a.conllu", text))[0]] == ["AUX", "VERB"]
