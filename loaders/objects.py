"""Take a corpus from Python: spaCy docs, lists of tokens, or a pandas frame of counts.

Each is written to a file, so that it is checked, and known again, as any other input is.
"""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordkin.core.errors import InputError
from wordkin.core.spreadsheets import defuse
from wordkin.loaders.count_table import HEADERS
from wordkin.loaders.files import checksum
from wordkin.loaders.tokens import Row

if TYPE_CHECKING:
    import pandas as pd


def sentences_of(text: Any) -> Iterator[list[Row]]:
    """The sentences of a spaCy doc or span, or the one sentence in a list of tokens.

    A token in a list is a word, `(word, tag)` or `(word, tag, lemma)`.
    """
    if not hasattr(text, "vocab"):
        if isinstance(text, str | bytes) or not isinstance(text, Iterable):
            raise InputError(
                f"A sentence must be a spaCy doc or a list of tokens, not {text!r:.60}."
            )
        yield [_listed(token) for token in text]
        return
    doc = text.as_doc() if hasattr(text, "as_doc") else text
    for sentence in doc.sents if len(doc) and doc.has_annotation("SENT_START") else [doc[:]]:
        start, end = sentence.start, sentence.end
        yield [
            (
                token.text,
                token.lemma_,
                "PUNCT" if token.is_space else token.pos_,
                token.tag_,
                head - start + 1
                if start <= (head := token.head.i) < end and head != token.i
                else 0,
                token.dep_,
            )
            for token in sentence
        ]


def _listed(token: Any) -> Row:
    fields = tuple(token) if isinstance(token, tuple | list) else (token,)
    if not 1 <= len(fields) <= 3 or not all(isinstance(field, str) for field in fields):
        raise InputError(f"A token must be a word or (word, tag, lemma), not {token!r:.60}.")
    word, tag, *_ = *fields, "_"
    return word, fields[2] if len(fields) == 3 else word, tag, "_", 0, "_"


def as_conllu(sentence: Sequence[Row]) -> str:
    lines = []
    for number, (*texts, head, label) in enumerate(sentence, 1):
        form, lemma, tag, other, label = (" ".join(t.split()) or "_" for t in (*texts, label))
        lines.append(f"{number}\t{form}\t{lemma}\t{tag}\t{other}\t_\t{head}\t{label}\t_\t_\n")
    return "".join(lines) + "\n"


def write_texts(texts: Iterable[Any], folder: Path) -> Path:
    path = folder / "python.conllu"
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.writelines(as_conllu(sentence) for text in texts for sentence in sentences_of(text))
    return _named_by_content(path)


def write_frame(frame: pd.DataFrame, folder: Path) -> Path:
    """A frame has word, feature and count columns, or words as its index and a column a feature."""
    if frame.index.inferred_type in ("string", "mixed"):
        is_matrix = frame.index.nlevels == 1 and all(t.kind in "iuf" for t in frame.dtypes)
        frame = (frame.fillna(0).stack() if is_matrix else frame).reset_index()
    if frame.shape[1] < len(HEADERS):
        raise InputError("A frame of counts needs three columns: word, feature and count.")
    names = [str(column).lower() for column in frame.columns]
    places = [next((n for n, name in enumerate(names) if name in own), -1) for own in HEADERS]
    frame = frame.iloc[:, places if min(places) >= 0 else [0, 1, 2]]
    frame = frame.map(
        lambda cell: defuse(" ".join(cell.split())) if isinstance(cell, str) else cell
    )
    path = folder / "python.tsv"
    header = [own[0] for own in HEADERS]
    frame.to_csv(path, sep="\t", header=header, index=False, quoting=csv.QUOTE_NONNUMERIC)
    return _named_by_content(path)


def _named_by_content(path: Path) -> Path:
    return path.replace(path.with_stem(f"{path.stem}-{checksum(path)[:12]}"))
