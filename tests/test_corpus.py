import gzip

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordkin import Thesaurus
from wordkin.core.errors import InputError, WordkinError
from wordkin.graph.examples import PER_WORD, examples
from wordkin.loaders import examples as sampling
from wordkin.loaders.corpus import count_files, read_batches
from wordkin.loaders.options import CountOptions, ReadOptions
from wordkin.loaders.phrases import join_phrases
from wordkin.loaders.shards import Tally
from wordkin.loaders.tables import read_pairs, read_rows, read_word_list

from corpora import all_counts, counts, write
from helpers import TOPICS, conllu

CATS = conllu("cats=cat/NOUN/2/nsubj sleep/VERB/0/root")


def counted(inputs, store="store", **options):
    thesaurus = Thesaurus(store, wordnet="none")
    thesaurus.count(inputs, **options)
    return thesaurus


def in_parts(corpus, parts):
    sentences = corpus.read_text().strip().split("\n\n")
    return [write(f"parts/{n}.conllu", "\n\n".join(sentences[n::parts])) for n in range(parts)]


def test_many_small_files_count_as_one_and_share_a_batch(corpus):
    files = in_parts(corpus, 300)
    assert len(list(read_batches(files, ReadOptions()))) == 1
    whole, parts = counted(corpus, "whole"), counted("parts")
    assert parts.store.manifest["tables"] == whole.store.manifest["tables"]
    assert parts.store.manifest["inputs"][0]["tokens"] == files[0].read_text().count("\t") // 9


def test_files_are_added_without_the_old_ones_and_models_say_they_are_stale(corpus, notes):
    first, second = in_parts(corpus, 2)
    thesaurus = Thesaurus(progress=notes, wordnet="none")
    thesaurus.count(first)
    thesaurus.build("dep")
    first.unlink()
    thesaurus.count(second)
    assert all_counts(thesaurus) == all_counts(counted(corpus))
    assert len(examples(thesaurus.store, "apple")) == PER_WORD
    thesaurus.neighbours("apple", model="dep")
    assert "out of date" in notes.text


def test_nothing_is_counted_twice():
    path = write("a.conllu", CATS)
    thesaurus = counted([path, path, write("copy.conllu.gz", gzip.compress(CATS.encode()))])
    thesaurus.count(path)
    assert counts(thesaurus, "forms") == {("cat", "cats"): 1}
    with pytest.raises(InputError, match="has changed"):
        thesaurus.count(write("a.conllu", CATS * 2))


def test_a_folder_gives_its_parsed_files_and_not_its_readme(notes):
    write("ud/a.conllu", CATS)
    write("ud/README.txt", "All about cats")
    thesaurus = Thesaurus(progress=notes)
    thesaurus.count("ud")
    assert counts(thesaurus, "forms") == {("cat", "cats"): 1}
    assert "README.txt" in notes.text


@pytest.mark.parametrize("name", ["in/a.conllu.gz", "in", "in/*.gz"])
@pytest.mark.parametrize("protocol", ["memory", "file"])
def test_urls(protocol, name, tmp_path):
    import fsspec

    root = f"{protocol}://{tmp_path.as_posix()}"
    with fsspec.open(f"{root}/in/a.conllu.gz", "wb") as file:
        file.write(gzip.compress(CATS.encode()))
    thesaurus = counted(f"{root}/{name}")
    thesaurus.count(f"{root}/{name}")
    assert counts(thesaurus, "forms") == {("cat", "cats"): 1}
    with pytest.raises(InputError, match="no such file"):
        thesaurus.count(f"{root}/absent.conllu")


@pytest.mark.parametrize(
    ("pos", "expected"),
    [
        ("propn", {"ann subject:pay"}),
        ("verb", {"pay subject:ann", "pay object:tax"}),
        ("adj", {"high adjective:tax"}),
    ],
)
def test_other_parts_of_speech_as_targets(pos, expected):
    text = conllu("Ann/PROPN/2/nsubj pay/VERB/0/root high/ADJ/4/amod tax/NOUN/2/obj")
    found = counts(counted(write("a.conllu", text), pos=pos), "dep")
    assert {" ".join(cell) for cell in found} == expected


@pytest.mark.parametrize(("pos", "column"), [("verb", 1), ("adj", 2)])
def test_verbs_and_adjectives_find_their_like(pos, column, corpus, wordkin):
    words = TOPICS["fruit"][column].split()
    listed = write("targets.txt", "\n".join([*words, *TOPICS["money"][column].split()]).title())
    result = wordkin("run", corpus, "--pos", pos, "--targets", listed, "--models", "dep")
    assert result.code == 0, result.err
    assert len(Thesaurus().model("dep").words) == 2 * len(words)
    assert set(Thesaurus().neighbours(words[0], model="dep").neighbour) == set(words[1:])


def test_a_form_finds_its_lemma(thesaurus):
    assert set(thesaurus.neighbours("Apples", model="dep").word) == {"apple"}


RATES = conllu(
    "we/PRON/2/nsubj cut/VERB/0/root high/ADJ/5/amod interest/NOUN/5/compound"
    " rates=rate/NOUN/2/obj in/ADP/8/case United/PROPN/8/compound States/PROPN/2/obl",
    "interest/NOUN/0/root",
    "rate/NOUN/0/root",
)


def test_a_phrase_is_one_target(wordkin):
    phrases = write("phrases.txt", "Interest rate\nunited_states\n")
    assert wordkin("count", write("a.conllu", RATES), "--phrases", phrases).code == 0
    thesaurus = Thesaurus()
    assert set(counts(thesaurus, "dep")) == {
        ("interest rate", "object:cut"),
        ("interest rate", "adjective:high"),
        ("united states", "adverbial:cut in"),
    }
    assert counts(thesaurus, "forms")["interest rate", "interest rates"] == 1
    thesaurus.count(write("b.conllu", RATES + CATS))
    assert counts(thesaurus, "forms")["interest rate", "interest rates"] == 2
    with pytest.raises(WordkinError, match="another --phrases"):
        thesaurus.count(write("c.conllu", CATS), phrases=["black cat"])


def joined_slowly(words, phrases):
    while words:
        size = max((n for n in range(2, 5) if " ".join(words[:n]) in phrases), default=1)
        yield " ".join(words[:size])
        words = words[size:]


@given(
    st.lists(st.lists(st.sampled_from("abc"), min_size=1), min_size=1),
    st.sets(st.lists(st.sampled_from("abc"), min_size=2, max_size=4).map(" ".join), min_size=1),
)
def test_the_leftmost_longest_phrase_wins(sentences, phrases):
    path = write("a.txt", "\n".join(map(" ".join, sentences)))
    (batch,) = read_batches([path], ReadOptions(format="tokenised"))
    batch = join_phrases(batch, CountOptions(phrases=tuple(phrases)))
    expected = [word for words in sentences for word in joined_slowly(words, phrases)]
    assert batch.vocabulary.take(batch.word).to_pylist() == expected


def test_examples_show_a_words_strongest_contexts(thesaurus):
    found = examples(thesaurus.store, "apple").to_pylist()
    assert len({row["feature"] for row in found}) == len(found) == PER_WORD
    assert {f"object:{verb}" for verb in TOPICS["fruit"][1].split()} <= {
        r["feature"] for r in found
    }
    for row in found:
        assert "apple" in row["sentence"]
        assert row["feature"].partition(":")[2] in row["sentence"]
        assert row["sentence"].startswith("we ")
        assert not row["sentence"].endswith(" .")
    assert len(examples(thesaurus.store, "apple", ["object:eat", "object:drive"])) == 1
    assert len(examples(thesaurus.store, "unheard")) == 0
    assert "examples" in set(thesaurus.info().kind)


def test_no_examples_leaves_no_sentence_in_the_store(thesaurus, wordkin):
    assert wordkin("count", write("a.conllu", CATS), "--no-examples").code == 0
    thesaurus.count(write("b.conllu", RATES))
    assert len(examples(thesaurus.store, "cat")) == 0
    assert not list(thesaurus.folder.rglob("examples*"))


def test_the_sample_is_bounded_and_the_same_however_the_work_is_cut(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "BUDGET", 100)

    def sample(files, threads, size):
        monkeypatch.setenv("WORDKIN_THREADS", str(threads))
        options = Tally(tmp_path, 1 << 30), CountOptions(), ReadOptions(piece_bytes=size)
        found = count_files(files, *options, ["dep"]).examples
        assert sum(map(len, found.parts)) <= 300
        return found

    def rows(found):
        return sorted(tuple(row.values()) for row in found.sample().to_pylist())

    whole, parts = rows(sample([corpus], 1, 1 << 24)), in_parts(corpus, 3)
    assert len(whole) == 100
    assert rows(sample([corpus], 3, 20_000)) == whole
    assert rows(sample(parts[2:], 2, 50_000) + sample(parts[:2], 1, 1 << 24)) == whole


@given(st.lists(st.tuples(*[st.sampled_from(["a", "b", "é", "long"])] * 3), min_size=1))
def test_the_sample_has_each_cells_lowest_lot(rows):
    table = pa.table(list(zip(*rows, strict=True)), ["word", "feature", "sentence"])
    drawn = sampling.Examples.of_table(
        table.cast(pa.schema(dict.fromkeys(table.column_names, pa.large_string())))
    )
    lowest = {}
    for row in sorted(drawn.parts[0].to_pylist(), key=lambda row: row["lot"]):
        lowest.setdefault((row["word"], row["feature"]), row["sentence"])
    assert {(r["word"], r["feature"]): r["sentence"] for r in drawn.sample().to_pylist()} == lowest


def test_lists_of_tokens():
    thesaurus = counted(iter([["Ad hoc", "cats", "."], ["null"]]))
    assert counts(thesaurus, "window") == {
        ("ad hoc", "window:cats"): 1,
        ("cats", "window:ad hoc"): 1,
    }
    tagged = counted([[("cats", "NNS", "cat"), ("sleep", "VBP")]], "tagged")
    tagged.count([[("cats", "NNS", "cat"), ("sleep", "VBP")]])
    assert counts(tagged, "window") == {("cat", "window:sleep"): 1}
    with pytest.raises(InputError, match="A token must be"):
        counted([["cats", 3]], "other")


TABLE = {("null", "nan"): 2, ("=a", 'say:"x", y'): 3 * 2**31, ("1e5", "NA"): 1}


@pytest.mark.parametrize(
    "shaped",
    [
        lambda frame: frame,
        lambda frame: frame[["count", "feature", "word"]],
        lambda frame: frame.set_axis(["a", "b", "c"], axis=1),
        lambda frame: frame.set_index(["word", "feature"]),
        lambda frame: frame.pivot(index="word", columns="feature", values="count"),
    ],
)
def test_a_frame_of_counts(shaped):
    frame = pd.DataFrame(
        [(*cell, n) for cell, n in TABLE.items()], columns=["word", "feature", "count"]
    )
    assert counts(counted(shaped(frame), contexts="mine"), "mine") == TABLE


@pytest.mark.parametrize(
    "text",
    [
        "```\nnull,nan,2e+00\ntrue\0,NA,1\n```\n",
        "null\tnan\t2\ntrue\tNA\t1\n",
        "\ufeffWord;Feature;Count\r\nnull;nan;2\r\n;;\r\ntrue;NA;1",
        'My counts\n\ncount,word,feature\n1,"null", "nan"\n1,TRUE,NA\n1.0,null,nan\n0,x,y\n',
        "word,feature,count\nnull,nan,2\nword,feature,count\ntrue,NA,1\n",
    ],
)
def test_count_tables_as_people_save_them(text):
    found = counts(counted(write("a.csv", text), contexts="mine"), "mine")
    assert found == {("null", "nan"): 2, ("true", "NA"): 1}


@pytest.mark.parametrize(
    "row", ["a,f,1.000", "a,f,1e999", "a,f,-1", "a,f", ",f,1", "a,f,1,234", "a,f,²"]
)
def test_a_doubtful_count_is_refused_with_its_line(row):
    with pytest.raises(InputError, match=r"a\.csv, line 3: "):
        counted(write("a.csv", f"word,feature,count\nb,g,1\n{row}\n"), contexts="mine")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeffNull \r\n\r\nad  hoc\r\n"),
        ("a.txt", "# my list\nnull\nad hoc"),
        ("a.txt", "null\t12\nad hoc\t3\n"),
        ("a.csv", 'word\n"null"\n"ad hoc"\n'),
        ("a.csv", "sep=,\nMy terms\n\nterm\nnull\nad hoc\n"),
        ("a.csv", "rank;Lemma\n1;null\n2;ad hoc\n"),
    ],
)
def test_word_lists_as_people_save_them(name, text):
    assert read_word_list(write(name, text)) == ("ad hoc", "null")


def test_a_bare_list_keeps_all_its_words():
    assert read_word_list(write("a.txt", 'word\n,\n"\n#zomer\n')) == ('"', "#zomer", ",", "word")


def test_a_header_is_not_sought_among_the_words():
    assert read_word_list(write("a.csv", "cat\nterm\ndog\n")) == ("cat", "dog", "term")


def test_pairs_and_optional_cells():
    assert read_pairs(write("a.txt", "cat dog\nnan null\n")) == [["cat", "dog"], ["nan", "null"]]
    rows = read_rows(write("a.csv", "a,b\nb,\n"), [("child",), ("parent",)], optional=1)
    assert list(rows) == [(1, ["a", "b"]), (2, ["b", ""])]
