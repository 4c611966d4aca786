"""Read raw text as passages: from a text file, or from a column of CSV or JSON Lines."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from wordkin.core.errors import InputError
from wordkin.loaders.files import kind_of, limited_lines, open_text
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.pieces import MAX_SENTENCE_BYTES
from wordkin.loaders.tables import split_line

TABLE_KINDS = (".csv", ".tsv")
JSON_KINDS = (".jsonl", ".ndjson")
DEFAULT_COLUMN = "text"
PASSAGE = 10_000  # characters; a parser's memory grows with the length of a text
HEADER_LINES = 20
SENTENCE_END = re.compile(r"""[.!?。]["'”’)]*$""")


def read_passages(path: Path, options: ReadOptions) -> Iterator[str]:
    """Texts that no sentence runs across, each with single spaces between its words."""
    kind, column = kind_of(path), options.text_column or DEFAULT_COLUMN
    with open_text(path, options.encoding) as file:
        lines = limited_lines(file, path, MAX_SENTENCE_BYTES)
        if kind in TABLE_KINDS + JSON_KINDS:
            texts = (_cells if kind in TABLE_KINDS else _fields)(lines, path, column)
            lines = (line for text in texts for line in [*text.splitlines(), ""])
        for paragraph in _paragraphs(lines):
            yield from _shortened(paragraph)


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Join wrapped lines, up to an empty one or one that ends a sentence."""
    held: list[str] = []
    size = 0
    for line in chain(lines, [""]):
        if line := " ".join(line.replace("\0", " ").split()):
            held.append(line)
            size += len(line)
        if held and (not line or size > PASSAGE or SENTENCE_END.search(line[-5:])):
            yield " ".join(held)
            held, size = [], 0


def _shortened(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > PASSAGE:
        limit = start + PASSAGE
        end = text.rfind(". ", start, limit) + 2
        end = end if end > start + 1 else text.rfind(" ", start, limit) + 1 or limit
        yield text[start:end].strip()
        start = end
    yield text[start:]


def _cells(lines: Iterator[str], path: Path, column: str) -> Iterator[str]:
    """The header is the first line that names the column, and shows what the separator is."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_SENTENCE_BYTES))
    above = []
    for line in islice(lines, HEADER_LINES):
        above.append(line.strip()[:200])
        headers = {
            s: [c.strip().lower() for c in next(csv.reader([line], delimiter=s))] for s in ",;\t|"
        }
        if fitting := [s for s in headers if column.lower() in headers[s]]:
            separator = max(fitting, key=lambda s: len(headers[s]))
            break
    else:
        raise _no_column(path, 1, column, next(filter(None, above), "nothing"))
    if len(headers[separator]) == 1:
        separator = "\t" if kind_of(path) == ".tsv" else ","
    place, width = headers[separator].index(column.lower()), len(headers[separator])
    # Tab-separated text is seldom quoted, so there a lone quotation mark must not join lines.
    is_tabbed = separator == "\t"
    source = csv.reader(lines, delimiter=separator, strict=True)
    rows = (split_line(line, separator) for line in lines) if is_tabbed else source
    number = 0
    try:
        for number, row in enumerate(rows, 1):  # noqa: B007
            row = [cell.strip() for cell in ([separator.join(row)] if width == 1 else row)]
            if any(row[width:]) or (any(row) and len(row) < (width if is_tabbed else place + 1)):
                raise csv.Error(f"it has {len(row)} cells, and the header has {width}")
            yield from row[place : place + 1]
    except csv.Error as error:
        problem = f"this row cannot be read: {error}. In CSV, quote text that holds a separator."
        raise InputError.at(path, len(above) + max(number, source.line_num), problem) from None


def _fields(lines: Iterator[str], path: Path, column: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            raise InputError.at(path, number, f"the line is not JSON ({error}).") from None
        if not isinstance(record, dict):
            raise InputError.at(path, number, "each line must hold one JSON object.")
        if column not in record:
            raise _no_column(path, number, column, ", ".join(record)[:200])
        if not isinstance(text := record[column] or "", str):
            raise InputError.at(path, number, f"the value of {column!r} is not text.")
        yield text.encode(errors="replace").decode()  # JSON can spell half a surrogate pair


def _no_column(path: Path, line: int, column: str, found: str) -> InputError:
    problem = f"there is no column {column!r}, only: {found}. Name the text's with --text-column."
    return InputError.at(path, line, problem)
