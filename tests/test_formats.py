import gzip
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordkin import Thesaurus
from wordkin.core.errors import InputError, WordkinError
from wordkin.loaders.files import open_text

from corpora import all_counts, as_vertical, counts, forms, sentences, write
from helpers import conllu

COLUMNS = "word,tag,lemma,id,head,deprel"


def counted(inputs, store="store", **options):
    thesaurus = Thesaurus(store, wordnet="none")
    thesaurus.count(inputs, **options)
    return thesaurus


def test_vertical_and_conllu_give_the_same_counts(corpus):
    vertical = write("a.vrt", as_vertical(corpus.read_text()))
    assert all_counts(counted(vertical, "v", columns=COLUMNS)) == all_counts(counted(corpus))


@pytest.mark.parametrize("name", ["en_ewt-ud-dev", "nl_alpino-ud-dev"])
def test_so_do_real_treebanks(data, name):
    treebank = data / "ud" / f"{name}.conllu.gz"
    with open_text(treebank) as text:
        vertical = write("a.vrt", as_vertical(text.read()))
    assert all_counts(counted(vertical, "v", columns=COLUMNS)) == all_counts(counted(treebank))


def test_vertical_reads_the_same_however_it_is_cut(corpus):
    path = write("a.vrt", as_vertical(corpus.read_text()[:9000].rpartition("\n\n")[0]))
    found = sentences(path, columns=tuple(COLUMNS.split(",")), piece_bytes=300)
    assert found == sentences(corpus)[: len(found)]
    assert len(found) > 30


def test_a_sentence_bounds_a_window_and_glue_does_not():
    text = "<doc n=3>\n<s>\ncat\tNN\tcat\n<g/>\ndogs\tNNS\tdog\n</s>\n<s id=2>\nfox\tNN\tfox\n"
    found = counts(counted(write("a.vert", text)), "window")
    assert found == {("cat", "window:dog"): 1, ("dog", "window:cat"): 1}


@pytest.mark.parametrize(
    "text",
    [
        "<s>\ncats\tNNS\tcat\n</s>\n",
        "<s>\r\ncats\tcat\tNNS\r\n</s>\r\n",
        "<s> \ncats\tNNS\tcat \n</s> \n",
        "<s>\ncats\tNNS\tcat-n\n</s>\n",
        "<sentence>\ncats\tN(soort,mv,basis)\tcat\n</sentence>",
        "<!-- #vrt positional-attributes: ref word msd lemma pos -->\n1\tcats\tpl\tcat\tNN\n",
    ],
)
@pytest.mark.parametrize("name", ["a.vrt", "a.txt"])
def test_the_usual_columns_need_no_names(name, text):
    assert sentences(write(name, text)) == [[("cats", "cat", "NOUN", 0)]]


def test_unclear_columns_are_asked_for():
    with pytest.raises(InputError, match="--columns"):
        sentences(write("a.vrt", "cats\tx\ty\tz\n"))
    with pytest.raises(WordkinError, match="need `word`"):
        sentences(write("a.vrt", "cats\tx\n"), columns=("lemma", "tag"))


def test_tokens_that_look_like_markup_stay_tokens():
    words = ["<", "<b>", "ad hoc", '"', "#zomer", ">"]
    assert forms(write("a.vrt", "".join(f"{w}\tNN\t{w}\n" for w in words))) == [words]


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        ("b\tNN", "6 columns"),
        ("b\tNN\tb\t2\t3\tdep", "outside its sentence"),
        ("b\tNN\tb\t2\tx\tdep", "not a number"),
        ("b\tNN\tb\t5\t1\tdep", "does not follow"),
    ],
)
def test_a_bad_vertical_line_is_named_or_skipped(bad, problem):
    good = "<s>\nc\tNN\tc\t1\t2\tdep\nd\tNN\td\t2\t0\troot\n</s>\n"
    path = write("a.vrt", f"<s>\na\tNN\ta\t1\t0\troot\n{bad}\n</s>\n{good}")
    columns = tuple(COLUMNS.split(","))
    with pytest.raises(InputError, match=f"a.vrt, line 3: .*{problem}"):
        sentences(path, columns=columns)
    kept = sentences(path, columns=columns, skip_bad=True)
    assert kept == [[("c", "c", "NOUN", 2), ("d", "d", "NOUN", 0)]]


@given(st.text("ab é.\t\n"), st.integers(1, 200))
def test_tokenised_text_is_lines_of_words(text, size):
    found = forms(write("a.txt", text), format="tokenised", piece_bytes=size)
    assert found == [line.split() for line in text.split("\n") if line.split()]


def test_tokenised_text_needs_no_options(corpus, wordkin):
    lines = [" ".join(sentence) for sentence in forms(corpus)]
    result = wordkin(
        "run", write("a.txt", "\n".join(lines)), "--models", "dep,bow1", "--wordnet", "none"
    )
    assert result.code == 0, result.err
    assert "all content words are targets" in result.err
    assert "no heads" in result.err
    assert Thesaurus().models == ["bow1"]
    fruit = "apple pear orange lemon melon plum".split()  # noqa: SIM905
    assert Thesaurus().neighbours("apple", model="bow1").neighbour[0].removesuffix("s") in fruit


def test_without_tags_short_frequent_words_are_stop_words(notes):
    rare = [f"noun{n}" for n in range(300)]
    text = "".join(f"the {noun} of government war .\n" for noun in rare)
    thesaurus = Thesaurus(progress=notes, wordnet="none")
    thesaurus.count(write("a.txt", text))
    assert "stop words: of the." in notes.text
    assert {word for word, _ in counts(thesaurus, "forms")} == {*rare, "government", "war"}


def test_numbered_sentences_are_not_conllu():
    path = write("a.txt", "1\tthe cat sat on mat 3 all day\n2\tthe dog sat on the mat too\n")
    assert [len(sentence) for sentence in forms(path)] == [9, 8]


def test_nouns_cannot_be_found_without_tags():
    with pytest.raises(InputError, match="--pos any"):
        counted(write("a.txt", "cats sleep\n"), pos="noun")


def test_punctuation_comes_off_text_that_is_not_tokenised():
    path = write("a.txt", 'He said: "cats, dogs (and e-mail)."\nIt\'s 3.5 times.\n')
    assert forms(path) == [
        ["He", "said", ":", '"', "cats", ",", "dogs", "(", "and", "e-mail", ')."'],
        ["It's", "3.5", "times", "."],
    ]
    assert forms(path, format="tokenised")[1] == ["It's", "3.5", "times."]


def test_a_tagged_corpus_without_heads_gives_window_models(corpus, wordkin):
    text = "".join(
        "".join(f"{t[0]}\t{t[2]}\t{t[1]}\n" for t in s) + "\n" for s in sentences(corpus)
    )
    result = wordkin("run", write("a.vrt", text), "--models", "dep,bow1", "--wordnet", "none")
    assert (result.code, Thesaurus().models) == (0, ["bow1"])
    assert "no heads" in result.err


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("a.csv", "id,text\n1,Cats sleep.\n", "--spacy MODEL"),
        ("a.tsv", "cat\tpurr\t3\n", "--contexts NAME"),
        ("a.docx", b"PK\x03\x04\0\0", "not text"),
        ("a.xml", "<TEI><p>Cats sleep all day.</p></TEI>", "no corpus format"),
    ],
)
def test_other_files_are_not_taken_for_text(name, text, advice):
    with pytest.raises(InputError, match=advice):
        counted(write(name, text))


def alpino(tree):
    """XML for a tree typed as `(rel:cat#index ...)`, `rel:pos:root` and `rel#index`."""
    xml, begin = '<?xml version="1.0" encoding="ISO-8859-1"?>\n<alpino_ds>', 0
    for item in tree.replace(")", " ) ").split():
        name, _, index = item.lstrip("(").partition("#")
        rel, *rest = name.split(":")
        common = f'\n<node rel="{rel}"' + (f' index="{index}"' if index else "")
        if item == ")":
            xml += "</node>"
        elif item[0] == "(":
            xml += f'{common} cat="{rest[0]}">'
        elif rest:
            xml += f'{common} begin="{begin}" pos="{rest[0]}" root="{rest[1]}" word="{rest[1]}"/>'
            begin += 1
        else:
            xml += f"{common}/>"
    return (xml + "</alpino_ds>").encode("latin-1")


ALPINO = {
    "(top:smain su:noun:kat hd:verb:eet (obj1:np mod:adj:vers hd:noun:paté))": {
        "kat subject:eet", "paté object:eet", "paté adjective:vers"},
    "(top:smain su:noun:hij hd:verb:wacht (pc:pp hd:prep:op obj1:noun:bus)"
    " (ld:pp hd:prep:bij obj1:noun:halte))": {
        "bus complement:wacht op", "halte adverbial:wacht bij"},
    "(top:np hd:noun:dak (mod:pp hd:prep:van obj1:noun:huis) (mod:pp hd:prep:met obj1:noun:dat)"
    " app:noun:Jan)": {"dak postmodifier:van huis", "dak apposition:jan"},
    "(top:smain (su:conj cnj:noun:kat crd:vg:en cnj:noun:hond) hd:verb:slaap)": {
        "kat subject:slaap", "hond subject:slaap",
        "kat coordination:hond", "hond coordination:kat"},
    "(top:smain su:noun:kat#1 hd:verb:heb (vc:ppart su#1 obj1:noun:vis hd:verb:eet))": {
        "kat subject:eet", "vis object:eet"},
    "(top:smain su:noun:vis#1 hd:verb:word (vc:ppart obj1#1"
    " (mod:pp hd:prep:door obj1:noun:kat) hd:verb:eet))": {"kat subject:eet", "vis object:eet"},
    "(top:smain su:noun:man hd:verb:bel obj1:noun:arts obj2:noun:kind svp:part:op)": {
        "man subject:opbel", "arts object:opbel"},
    "(top:np hd:noun:heer (app:mwu mwp:noun:van mwp:noun:Dijk))": {"heer apposition:dijk"},
    "(top:ssub su:noun:man hd:verb:bel_op)": {"man subject:opbel"},
}  # fmt: skip


@pytest.mark.parametrize("tree", ALPINO)
def test_alpino_relations(tree):
    assert {
        " ".join(cell) for cell in counts(counted(write("1.xml", alpino(tree))), "dep")
    } == ALPINO[tree]


def test_alpino_prefers_lemmas_and_cgn_tags():
    node = 'begin="0" word="Huisjes" root="huis_DIM" lemma="huis" pos="x" postag="N(soort,mv,dim)"'
    path = write("1.xml", f"<alpino_ds><node {node}/></alpino_ds>")
    assert sentences(path) == [[("Huisjes", "huis", "NOUN", 0)]]


def test_the_alpino_treebank(data):
    treebank = data / "nl" / "alpino-treebank.xml.gz"
    thesaurus = counted(treebank)
    words = gzip.decompress(treebank.read_bytes()).count(b' word="')
    assert thesaurus.store.manifest["inputs"][0]["tokens"] == words
    found = counts(thesaurus, "dep")
    assert found["verzekeringsmaatschappij", "subject:verheel"] == 1
    assert found["premieverhoging", "adjective:tussentijds"] == 1
    assert len({feature.partition(":")[0] for _, feature in found}) == 8


def test_broken_xml_is_named_with_its_line():
    with pytest.raises(InputError, match=r"1\.xml, line 4: "):
        sentences(write("1.xml", alpino("(top:np hd:noun:kat)")[:-9]))


def test_xml_reads_no_other_file():
    secret = write("secret.dtd", '<!ENTITY e "leaked">')
    node = '<alpino_ds><node begin="0" word="a&e;"/></alpino_ds>'
    assert forms(write("1.xml", f'<!DOCTYPE alpino_ds SYSTEM "{secret}">{node}')) == [["a"]]
    with pytest.raises(InputError, match="entit"):
        forms(write("2.xml", f'<!DOCTYPE alpino_ds [<!ENTITY e SYSTEM "{secret}">]>{node}'))


def endless(start, repeated):
    """A gigabyte, as a small file."""
    return gzip.compress(start) + gzip.compress(repeated * ((1 << 20) // len(repeated))) * 1000


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
PAST_THE_LIMITS = {
    "line.conllu.gz": (endless(b"1\t", b"a"), "limit of 32 MB"),
    "line.txt.gz": (endless(b"", b"a "), "limit of 32 MB"),
    "sentence.vrt.gz": (endless(b"", b"a\tNN\n"), "limit of 32 MB"),
    "long.txt": ("a " * 100_001, "limit of 100,000 tokens"),
    "long.vrt": ("a\tNN\n" * 100_001, "limit of 100,000 tokens"),
    "long.conllu": (conllu("a/NOUN/0/root " * 100_001), "limit of 100,000 tokens"),
    "deep.xml.gz": (endless(b"<alpino_ds>", b"<node>"), "limit of "),
    "wide.xml.gz": (endless(b"<alpino_ds><node>", b"<node/>"), "limit of 100,000 nodes"),
    "tag.xml.gz": (endless(b'<alpino_ds><node word="', b"a"), "limit of "),
    "laughs.xml": (
        f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><alpino_ds>&e12;</alpino_ds>',
        "entit",
    ),
    "line.tsv.gz": (endless(b"", b"a"), "limit of 1,000,000 characters"),
}
REFUSE_ALL = """
import re, sys
from wordkin import Thesaurus
from wordkin.core.errors import InputError
for name in sys.argv[1:]:
    try:
        Thesaurus().count(name, contexts="table" if ".tsv" in name else None)
    except InputError as error:
        print(error)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_input_past_a_limit_is_refused_in_little_memory():
    for name, (content, _) in PAST_THE_LIMITS.items():
        write(name, content)
    command = [sys.executable, "-c", REFUSE_ALL, *PAST_THE_LIMITS]
    *errors, peak = subprocess.check_output(command, text=True).splitlines()
    for error, (name, (_, problem)) in zip(errors, PAST_THE_LIMITS.items(), strict=True):
        assert error.startswith(f"{name}, line ")
        assert problem in error
    assert int(peak) < 700_000


SAMPLES = {
    "a.conllu": conllu("cats=cat/NOUN/2/nsubj sleep/VERB/0/root", "é/NOUN/0/root").encode(),
    "a.vrt": b"<s>\ncats\tNNS\tcat\n<g/>\nsleep\tVB\tsleep\n</s>\n",
    "a.txt": b"Cats sleep, dogs don't.\nthe end .\n",
    "a.xml": alpino(list(ALPINO)[5]),
}


@pytest.mark.parametrize("name", SAMPLES)
@given(at=st.floats(0, 1), cut=st.integers(0, 9), junk=st.binary(max_size=3))
def test_a_damaged_file_is_read_or_refused(name, at, cut, junk):
    sample = SAMPLES[name]
    at = int(at * len(sample))
    path = write(name, sample[:at] + junk + sample[at + cut :])
    try:
        assert all(0 <= token[3] <= len(s) for s in sentences(path) for token in s)
    except InputError as error:
        assert name in str(error)
