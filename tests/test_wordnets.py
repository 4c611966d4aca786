import gzip
import lzma
import tarfile
from contextlib import suppress
from pathlib import Path

import pytest
import wn
from hypothesis import given
from hypothesis import strategies as st

from wordkin import Thesaurus
from wordkin.core.errors import InputError
from wordkin.graph.hierarchy import MAX_DEPTH
from wordkin.graph.taxonomy import Taxonomy

from helpers import need

# Entries of the Interlingual Index, as it is published.
ILI = {
    "entity": 35545,
    "dog": 46360,
    "jump": 71250,
    "autumn sneezeweed": 100167,
    "9/11": 117659,
}


def written(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def links(text, name="links.tsv"):
    return written(name, "".join(link.replace(">", "\t") + "\n" for link in text.split()))


def measures(taxonomy, word, other):
    row = taxonomy.relate([word], [other]).iloc[0]
    return pytest.approx(row.wu_palmer), row.relation


def lexicon(id, *synsets, requires=""):
    """A synset is `(id, ili, lemmas, relations)`, and its id ends in its part of speech."""
    entries, bodies = "", ""
    for name, ili, lemmas, relations in synsets:
        for n, lemma in enumerate(lemmas.split()):
            entries += (
                f'<LexicalEntry id="{id}-w{n}-{name}"><Lemma writtenForm="{lemma}"'
                f' partOfSpeech="{name[-1]}"/><Sense id="{id}-s{n}-{name}" synset="{id}-{name}"/>'
                "</LexicalEntry>\n"
            )
        bodies += (
            f'<Synset id="{id}-{name}" ili="{ili}" partOfSpeech="{name[-1]}" lexfile="noun.x">'
        )
        bodies += f"<Definition>about {name} &amp; more</Definition>"
        for kind, target in (relation.split(":") for relation in relations.split()):
            bodies += f'<SynsetRelation relType="{kind}" target="{id}-{target}"/>'
        bodies += "</Synset>\n"
    requires = requires and f'<Requires id="{requires}" version="1"/>'
    head = f'<Lexicon id="{id}" label="{id}" language="{id}" email="" license="" version="1">'
    return f"{head}{requires}\n{entries}{bodies}</Lexicon>\n"


def lmf(*lexicons):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">\n'
        f"<LexicalResource>\n{''.join(lexicons)}</LexicalResource>\n"
    )


ENGLISH = lexicon(
    "en",
    ("1-n", "i1", "thing", "hyponym:2-n"),
    ("2-n", "i2", "animal", ""),
    ("3-n", "i3", "dog hound", "hypernym:2-n"),
    ("4-n", "i4", "cat", "hypernym:2-n mero_part:3-n"),
    ("5-n", "in", "Lassie", "instance_hypernym:3-n"),
    ("6-v", "i6", "move", ""),
    ("7-v", "i7", "run dog", "hypernym:6-v"),
)
DUTCH = lexicon(
    "nl",
    ("3-n", "i3", "hond", ""),
    ("4-n", "i4", "kat poes", ""),
    ("8-n", "in", "keeshond", "hypernym:3-n"),
    ("7-v", "i7", "rennen", ""),
    requires="en",
)


def assert_is_dutch(taxonomy):
    assert taxonomy.lemmas == ["hond", "kat", "keeshond", "poes"]
    assert measures(taxonomy, "hond", "poes") == (4 / 6, "cohyponym")
    assert measures(taxonomy, "hond", "keeshond") == (6 / 7, "hyponym")


def test_a_shortcut_to_the_root_does_not_lower_a_score():
    taxonomy = Taxonomy.read(links("b>r c>b d>c p>d p>r x>p y>p"))
    assert measures(taxonomy, "x", "x") == (1, "synonym")
    assert measures(taxonomy, "x", "y") == measures(taxonomy, "y", "x") == (10 / 12, "cohyponym")


@pytest.mark.parametrize("text", ["a>b b>a c>a", "c>a b>a a>b"])
def test_a_cycle_is_broken_the_same_way_and_the_link_is_named(notes, text):
    taxonomy = Taxonomy.read(links(text), progress=notes)
    assert "dropping b > a." in notes.text
    assert taxonomy.specificity("abc").tolist() == [2, 1, 3]


def test_words_under_two_roots_are_unrelated(notes):
    assert measures(Taxonomy.read(links("a>r b>s"), progress=notes), "a", "b") == (0, "none")
    assert "2 roots, which nothing relates: 'r', 's'" in notes.text


def test_a_table_as_a_spreadsheet_saves_it():
    text = "\ufeffOur terms;\r\n;\r\nParent;Child\r\nNULL;ad hoc\r\nnull;'=1e5\r\n"
    taxonomy = Taxonomy.read(written("terms.csv", text))
    assert measures(taxonomy, "ad_hoc", "=1e5") == (2 / 4, "cohyponym")
    assert measures(taxonomy, "ad hoc", "null") == (2 / 3, "hypernym")


def test_a_root_may_have_a_row_of_its_own():
    assert Taxonomy.read(links("r> a>r b>r")).specificity("rab").tolist() == [1, 2, 2]


def test_the_limit_on_depth():
    chain = [f"w{depth + 1}>w{depth}" for depth in range(1, 20_000)]
    assert Taxonomy.read(links(" ".join(chain[: MAX_DEPTH - 1]))).depth.max() == MAX_DEPTH
    for too_long in chain[:MAX_DEPTH], chain:
        with pytest.raises(InputError, match=f"deeper than the limit of {MAX_DEPTH}"):
            Taxonomy.read(links(" ".join(too_long)))


DATABASE = """\
  1 The licence.
00000001 03 n 01 entity 0 001 ~ 00000002 n 0000 | all there is
00000002 15 n 02 city 0 Urban_Center 0 002 @ 00000001 n 0000 %p 00000003 n 0000 | a | b
00000003 15 n 01 Ghent 0 001 @i 00000002 n 0000 | in Flanders
"""


def test_a_database_folder_and_its_instance_links():
    written("dict/data.noun", DATABASE)
    taxonomy = Taxonomy.read(".")
    assert measures(taxonomy, "ghent", "urban center") == (4 / 5, "hypernym")
    city = {
        "id": "00000002-n",
        "label": "city",
        "lexfile": "location",
        "gloss": "a | b",
        "depth": 2,
    }
    assert taxonomy.synsets.to_pylist()[1] == city


def test_the_shipped_wordnet_is_the_real_databases():
    need(Path("/usr/share/wordnet/data.noun").exists(), "install Debian's wordnet-base")
    read, shipped = Taxonomy.read("/usr/share/wordnet"), Taxonomy.english()
    assert len(read.synsets) == 82_115
    assert (read.senses, read.hypernyms) == (shipped.senses, shipped.hypernyms)


def test_an_omw_table_hangs_on_princeton_and_has_no_english_words(notes):
    rows = [
        "# Title\tnld",
        "02084071-n\tnld:lemma\thond",
        "02084071-n\tnld:def\t0\teen huisdier",
        "02114100-n\tnld:lemma\twolf",
        "01926311-v\tnld:lemma\trennen",
        "\tnld:lemma\tgezelligheid",
        "\tnld:lemma\tuitwaaien",
    ]
    taxonomy = Taxonomy.read(written("nl.tab", "\n".join(rows)), progress=notes)
    assert taxonomy.lemmas == ["hond", "wolf"]  # so senses without a synset are no synonyms
    assert "skipped 2 senses" in notes.text
    assert measures(taxonomy, "hond", "wolf") == (26 / 28, "cohyponym")


def test_an_omw_table_on_another_database():
    written("dict/data.noun", DATABASE)
    written("nl.tab", "00000002-n\tlemma\tstad\n00000003-n\tlemma\tGent\n")
    assert measures(Taxonomy.read("nl.tab,dict"), "stad", "gent") == (4 / 5, "hyponym")
    with pytest.raises(InputError, match="only 0 of its 2 synsets link to Princeton"):
        Taxonomy.read("nl.tab")


def test_the_real_dutch_wordnet(data):
    taxonomy = Taxonomy.read(data / "wordnet-nl" / "wn-data-nld.tab")
    assert measures(taxonomy, "wezen", "entiteit") == (1, "synonym")
    assert not taxonomy.knows(["entity"])


@pytest.mark.parametrize(
    ("name", "pack"),
    [("en.xml", bytes), ("en.XML.gz", gzip.compress), ("en.xml.xz", lzma.compress)],
)
def test_wn_lmf(notes, name, pack):
    taxonomy = Taxonomy.read(written(name, pack(lmf(ENGLISH).encode())), progress=notes)
    assert (taxonomy.name, notes.text) == ("en:1", "")
    assert taxonomy.lemmas == ["animal", "cat", "dog", "hound", "lassie", "thing"]
    assert measures(taxonomy, "hound", "cat") == (4 / 6, "cohyponym")
    assert measures(taxonomy, "lassie", "dog") == (6 / 7, "hypernym")
    dog = {"id": "en-3-n", "label": "dog", "lexfile": "x", "gloss": "about 3-n & more", "depth": 3}
    assert taxonomy.synsets.to_pylist()[2] == dog
    assert measures(Taxonomy.read(name, "verb"), "dog", "move") == (2 / 3, "hypernym")


@pytest.mark.parametrize(
    "source", ["omw/nl.xml,omw/en.xml", "both.xml", "both.xml#nl", "omw", "omw.tar.xz#nl:1"]
)
def test_the_hierarchy_comes_through_the_ili(source):
    written("omw/nl.xml", lmf(DUTCH))
    written("omw/en.xml", lmf(ENGLISH))
    written("both.xml", lmf(ENGLISH, DUTCH))
    with tarfile.open("omw.tar.xz", "w:xz") as archive:
        archive.add("omw")
    assert_is_dutch(Thesaurus(wordnet=source).taxonomy())
    assert Taxonomy.read(source, "verb").specificity(["rennen"]) == [2]


def test_a_lexicon_without_a_hierarchy_takes_the_shipped_one(notes):
    synsets = [(f"{n}-n", f"i{ili}", f"w{n}", "") for n, ili in enumerate(ILI.values())]
    taxonomy = Taxonomy.read(written("xx.xml", lmf(lexicon("xx", *synsets))), progress=notes)
    assert "hierarchy from Princeton WordNet 3.0" in notes.text
    assert len(taxonomy.lemmas) == len(ILI)
    for number, word in enumerate(ILI):
        assert taxonomy.senses_of(f"w{number}")[0] in Taxonomy.english().senses_of(word)


def test_the_dialect_of_open_dutch_wordnet(notes):
    text = """<?xml version="1.0" encoding="ISO-8859-1"?>
    <LexicalResource><Lexicon label="ODWN" language="nl">
    <LexicalEntry id="a" partOfSpeech="noun"><Lemma writtenForm="café"/><Sense synset="o-1-n"/>
      <Sense id="a2"/></LexicalEntry>
    <LexicalEntry id="b"><MultiwordExpression writtenForm="horeca zaak"/><Sense synset="e-2-n"/>
    </LexicalEntry>
    <LexicalEntry id="c" partOfSpeech="verb"><Lemma writtenForm="eten"/><Sense synset="e-3-v"/>
    </LexicalEntry>
    <Synset id="o-1-n"><Definition gloss="kroeg"/><Definition gloss="pub"/>
      <SynsetRelations><SynsetRelation relType="has_hyperonym" target="e-2-n"/></SynsetRelations>
    </Synset><Synset id="e-2-n" ili="i50000"/><Synset id="e-3-v"/>
    </Lexicon></LexicalResource>"""
    taxonomy = Taxonomy.read(written("odwn.xml", text.encode("latin-1")), progress=notes)
    assert measures(taxonomy, "café", "horeca zaak") == (2 / 3, "hypernym")
    assert taxonomy.synsets["gloss"].to_pylist() == [None, "kroeg"]
    assert notes.text == "ODWN: skipped 1 senses without a known synset.\n"


def test_lexicons_installed_with_wn(tmp_path, monkeypatch):
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    for name, content in ("en.xml", ENGLISH), ("nl.xml", DUTCH):
        wn.add(written(name, lmf(content)), progress_handler=None)
    installed, from_file = Taxonomy.read("wn:en:1"), Taxonomy.read("en.xml")
    for table in "synsets", "hypernyms", "senses":
        assert getattr(installed, table) == getattr(from_file, table)
    assert {s.id for s in wn.synsets(pos="n", lexicon="en")} == {
        *installed.synsets["id"].to_pylist()
    }
    assert_is_dutch(Taxonomy.read("wn:nl"))
    with pytest.raises(InputError, match="that wn has: en:1, nl:1"):
        Taxonomy.read("wn:de")


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{BOMB}]><a>&e12;</a>', "declares the entity"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY e SYSTEM "a.xml">]><a>&e;</a>', "declares the entity"),
        ("a.xml", "<a>" * 100_000, "nest deeper"),
        ("a.xml.gz", gzip.compress(b'<a b="' + b"x" * 30_000_000, 1), "a tag is longer"),
        ("a.xml", lmf(ENGLISH)[:-30], r"a\.xml, line \d+: this is not well-formed"),
        ("a.xml.gz", gzip.compress(lmf(ENGLISH).encode())[:-30], "cut off"),
        ("a.xml", '<?xml version="1.0" encoding="nope"?><a/>', "unknown encoding"),
        ("a.xml", "<html/>", "not WN-LMF"),
        ("a.xml", lmf("<LexiconExtension/>"), "extension"),
        ("a.xml", lmf(ENGLISH, lexicon("de")), "a.xml#ID: en:1, de:1"),
        ("a.xml", lmf(DUTCH), "FILE,OTHER"),
        ("a.tar", "no archive", "tar archive"),
        ("a.tab", "02084071-n hond\n", "line 1: expected a synset"),
        ("a.tsv", "dog\ncat\n", "no links"),
        ("a.tab", "", "no words"),
        ("a.tsv", b"caf\xe9\tbar\n", "--encoding"),
        ("a.pdf", "", "a wordnet is a folder, or"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_is_refused(name, content, message):
    with pytest.raises(InputError, match=message):
        Taxonomy.read(written(name, content))


def test_a_document_type_is_not_fetched():
    written("trap.dtd", '<!ENTITY e "this would be refused">')
    text = (
        f'<!DOCTYPE LexicalResource SYSTEM "trap.dtd"><LexicalResource>{ENGLISH}</LexicalResource>'
    )
    assert Taxonomy.read(written("en.xml", text)).knows(["dog"])


@given(st.sampled_from([("en.xml", lmf(ENGLISH)), ("d/data.noun", DATABASE)]), st.data())
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, sample, data):
    name, text = sample
    start = data.draw(st.integers(0, len(text)))
    damaged = text[:start] + data.draw(st.text(max_size=4)) + text[start + 3 :]
    path = written(tmp_path_factory.mktemp("damaged") / name, damaged)
    with suppress(InputError):
        assert Taxonomy.read(path if path.suffix == ".xml" else path.parent).depth.min() == 1


def test_a_store_is_judged_by_another_taxonomy_without_a_change(thesaurus):
    before = thesaurus.store.manifest
    other = Thesaurus(thesaurus.folder, wordnet=links("tax>money dog>money"))
    assert other.relate("tax", "dog").relation[0] == "cohyponym"
    assert thesaurus.relate("tax", "dog").relation[0] == "none"
    assert thesaurus.store.manifest == before
