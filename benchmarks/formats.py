"""How fast each corpus format is read, on a small input and on one ten times as large."""

from __future__ import annotations

import csv
import importlib.util
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import quoteattr

from benchmarks.harness import Result, Setting, agree, timed
from wordkin.loaders.corpus import read_batches
from wordkin.loaders.count_table import read_count_table
from wordkin.loaders.files import open_text
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.raw import parse_ahead

MODEL = "en_core_web_sm"
COLUMNS = ("word", "lemma", "tag", "head", "label")

Sentence = list[list[str]]  # the ten columns of each token


def conllu(sentence: Sentence) -> str:
    return "".join("\t".join(token) + "\n" for token in sentence) + "\n"


def vertical(sentence: Sentence) -> str:
    lines = ("\t".join(token[1:4] + token[6:8]) + "\n" for token in sentence)
    return f"<s>\n{''.join(lines)}</s>\n"


def tokenised(sentence: Sentence) -> str:
    return " ".join(token[1].replace(" ", "_") for token in sentence) + "\n"


def alpino(sentence: Sentence) -> str:
    """A phrase for each word that has dependents, which is about as many as Alpino makes."""

    def node(token: list[str], rel: str) -> str:
        texts = f"word={quoteattr(token[1])} root={quoteattr(token[2])} pos={quoteattr(token[3])}"
        if inner := "".join(node(other, "mod") for other in sentence if other[6] == token[0]):
            head = f'<node rel="hd" begin="{token[0]}" {texts}/>\n'
            return f'<node rel="{rel}" cat="np">\n{head}{inner}</node>\n'
        return f'<node rel="{rel}" begin="{token[0]}" {texts}/>\n'

    roots = "".join(node(token, "--") for token in sentence if token[6] == "0")
    return f'<alpino_ds><node rel="top" cat="top">{roots}</node></alpino_ds>\n'


# For each format: its file, how to write a sentence, and the sentences in its small input.
FORMATS: dict[str, tuple[str, Callable[[Sentence], str], int]] = {
    "CoNLL-U": ("a.conllu", conllu, 10_000),
    "vertical text": ("a.vrt", vertical, 10_000),
    "tokenised text": ("a.txt", tokenised, 10_000),
    "Alpino XML": ("a.xml", alpino, 1_000),
}


def sample(setting: Setting, size: int) -> list[Sentence]:
    with open_text(setting.corpus[0]) as file:
        blocks = file.read(1 << 24).split("\n\n")[:-1]
    rows = ([line.split("\t") for line in block.split("\n")] for block in blocks[:size])
    return list(islice(cycle([row for row in s if row[0].isdecimal()] for s in rows), size))


def read(path: Path, options: ReadOptions) -> int:
    if options.spacy:
        parse_ahead([path], options)
    return sum(map(len, read_batches([path], options)))


def result(name: str, seconds: float, size: int, unit: str = "tokens") -> Result:
    return Result(
        f"read {name}, {size:,} {unit}", seconds, remark=f"{size / seconds:,.0f} {unit}/s"
    )


def run(setting: Setting) -> Iterator[Result]:
    with TemporaryDirectory(dir=setting.scratch) as folder:
        sentences = sample(setting, 100_000)
        for name, (file, spell, small) in FORMATS.items():
            path = Path(folder, file)
            options = ReadOptions(columns=COLUMNS if spell is vertical else ())
            for size in small, 10 * small:
                text = "".join(map(spell, sentences[:size]))
                path.write_text(f"<alpino>{text}</alpino>" if spell is alpino else text, "utf-8")
                seconds, tokens = timed(partial(read, path, options), 2)
                agree(tokens == sum(map(len, sentences[:size])), f"the tokens in {name}")
                yield result(name, seconds, tokens)
        yield from count_tables(sentences, Path(folder, "a.tsv"))
        if importlib.util.find_spec(MODEL):
            yield from raw_text(sentences, Path(folder, "a.txt"))


def count_tables(sentences: list[Sentence], path: Path) -> Iterator[Result]:
    for size in 50_000, 500_000:
        rows = ((token[2], token[7], 1) for sentence in sentences for token in sentence)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, "excel-tab").writerows(islice(rows, size))
        seconds, total = timed(lambda: sum(c.word_totals.sum() for c in read_count_table(path)))
        agree(total == size, "the total of the counts")
        yield result("a count table", seconds, size, "rows")


def raw_text(sentences: list[Sentence], path: Path) -> Iterator[Result]:
    """The times include loading the model."""
    for size in 500, 5_000:
        path.write_text("".join(map(tokenised, sentences[:size])), "utf-8")
        options = ReadOptions(spacy=MODEL, parses=path.with_name(f"parses-{size}"))
        for name in f"raw text with {MODEL}", "raw text whose parses are kept":
            yield result(name, *timed(partial(read, path, options)))
