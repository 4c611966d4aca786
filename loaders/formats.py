"""The corpus formats, and how a file's format is told."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from wordkin.core.errors import InputError, choose
from wordkin.loaders.alpino import read_alpino
from wordkin.loaders.conllu import read_conllu
from wordkin.loaders.files import kind_of, opening, wrong_encoding
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.pieces import Piece
from wordkin.loaders.raw import read_raw
from wordkin.loaders.texts import JSON_KINDS, TABLE_KINDS
from wordkin.loaders.tokenised import is_tokenised, read_plain, read_tokenised
from wordkin.loaders.vertical import MARKUP, read_vertical

FORMATS: dict[str, Callable[[Path, ReadOptions], Iterator[Piece]]] = {
    "conllu": read_conllu,
    "vertical": read_vertical,
    "alpino": read_alpino,
    "tokenised": read_tokenised,
    "plain": read_plain,
    "raw": read_raw,
}

CONLL_KINDS = (".conllu", ".conll", ".conllx")
VERTICAL_KINDS = (".vert", ".vrt", ".wpl")
TEXT_KINDS = (".txt", ".text", ".tok")

# A sentence's first token: ten columns, or about as many with a head in the seventh.
CONLL_ROW = re.compile(
    r"^1((\t[^\t\n]*){9}|([ \t]+\S+){4}[ \t]+(_|\S+=\S+)[ \t]+(\d+|_)\b.*)$", re.MULTILINE
)
CONLL_COMMENT = re.compile(r"^# ?(sent_id|newdoc|global\.columns)\b", re.MULTILINE)


def read(path: Path, options: ReadOptions) -> Iterator[Piece]:
    return choose(FORMATS, format_of(path, options), "input format")(path, options)


def kinds_in_folders(options: ReadOptions) -> list[tuple[str, ...]]:
    """The extensions that a folder is searched for, in groups, the most wanted first."""
    if options.spacy:
        tables = TABLE_KINDS + JSON_KINDS
        return (
            [tables, TEXT_KINDS] if options.text_column else [TEXT_KINDS + JSON_KINDS, TABLE_KINDS]
        )
    own = {"conllu": CONLL_KINDS, "vertical": VERTICAL_KINDS, "alpino": (".xml",)}
    if options.format:
        return [own.get(options.format, TEXT_KINDS), TEXT_KINDS][: 1 + (options.format in own)]
    return [CONLL_KINDS + VERTICAL_KINDS, (".xml",), TEXT_KINDS]


def format_of(path: Path, options: ReadOptions) -> str:
    """What the file is named as; or, where its name leaves that open, what its first lines are."""
    kind = kind_of(path)
    if options.format:
        return options.format
    if options.columns or kind in VERTICAL_KINDS:
        return "vertical"
    if kind in CONLL_KINDS:
        return "conllu"
    sample = opening(path, options.encoding)
    if "\0" in sample:
        if sample.startswith("\ufffd\ufffd"):
            raise wrong_encoding(path, None, options.encoding)
        raise InputError.at(
            path, None, "this is not text. Unpack or convert it, or name its --encoding."
        )
    if CONLL_ROW.search(sample) and not (options.text_column and kind in TABLE_KINDS):
        return "conllu"
    if CONLL_COMMENT.search(sample):
        return "conllu"
    if "<alpino" in sample and sample.lstrip().startswith("<"):
        return "alpino"
    return _format_of_text(path, sample, options)


def _format_of_text(path: Path, sample: str, options: ReadOptions) -> str:
    kind = kind_of(path)
    lines = [line for line in map(str.strip, sample.split("\n")) if line]
    tokens = [line for line in lines if not re.match(MARKUP, line)]
    is_marked_up = len(tokens) < len(lines)
    has_columns = 2 * sum("\t" in line for line in tokens) > len(tokens)
    has_one_word = 2 * sum(" " not in line for line in tokens) > len(tokens)
    if kind in TABLE_KINDS + JSON_KINDS and (options.spacy or not (has_columns and is_marked_up)):
        if options.spacy:
            return "raw"
        raise InputError.at(
            path,
            None,
            "say what this table holds: --spacy MODEL for a column of raw text, --contexts NAME"
            " for counts, or --columns for a token to a line.",
        )
    if has_one_word and (is_marked_up or has_columns):
        return "vertical"
    if kind in (".xml", ".html", ".htm", ".json", ".pdf", ".rtf"):
        problem = "this is no corpus format that Wordkin reads. Convert it, or give --input-format."
        raise InputError.at(path, None, problem)
    if options.spacy:
        return "raw"
    if has_one_word and len(tokens) > 20:
        return "vertical"
    return "tokenised" if is_tokenised(sample) else "plain"
