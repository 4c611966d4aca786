"""Read the tables and word lists that users make, as they really save them."""

from __future__ import annotations

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from wordkin.core.errors import InputError
from wordkin.core.spreadsheets import restore
from wordkin.core.words import normalise
from wordkin.loaders.files import PADDING, kind_of, limited_lines, open_text

SEPARATORS = "\t;,| "
PREVIEW_LINES = 50
TITLE_LINES = 5
FENCE = "```"  # around a table that was pasted from Markdown
WORD_HEADERS = ("word", "words", "lemma", "target", "term", "phrase", "stopword", "stop word")


def read_rows(
    path: Path, headers: Sequence[Sequence[str]], encoding: str = "utf-8", optional: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line number and its cells, one for each entry of `headers`.

    An entry lists the lower-case names that its column may have. Whatever stands above a row
    with such names is skipped. Without that row, the first columns are taken, in order. The last
    `optional` cells may be empty.
    """
    needed = len(headers) - optional
    with open_text(path, encoding) as file:
        lines = limited_lines(file, path)
        preview = list(islice(lines, PREVIEW_LINES))
        separator = max(SEPARATORS, key=lambda s: _rows_that_fit(preview, s, headers))
        rows = [split_line(line, separator) for line in preview]
        first, columns = _find_header(rows, headers) or (0, list(range(len(headers))))
        header = rows[first - 1] if first else None
        for number, line in enumerate(chain(preview[first:], lines), first + 1):
            cells = split_line(line, separator)
            # A header repeats where files were joined.
            if not any(cells) or cells == header or line.startswith(FENCE):
                continue
            values = [cells[c] if c < len(cells) else "" for c in columns]
            if "'" in line:
                values = [restore(value) for value in values]
            if not all(values[:needed]):
                wanted = ", ".join(names[0] for names in headers[:needed])
                raise InputError.at(path, number, f"expected a value for each of: {wanted}.")
            if header and any(cells[len(header) :]):
                problem = (
                    f"the row has more cells than the header. Quote any {separator!r} in a value."
                )
                raise InputError.at(path, number, problem)
            yield number, values


def split_line(line: str, separator: str) -> list[str]:
    cells = line.split(None if separator == " " else separator)
    if '"' in line:
        with suppress(csv.Error):  # a lone quotation mark is a token like any other
            cells = next(
                csv.reader([line], delimiter=separator, strict=True, skipinitialspace=True)
            )
    return [cell.strip().strip(PADDING) for cell in cells]


def _rows_that_fit(
    lines: list[str], separator: str, headers: Sequence[Sequence[str]]
) -> tuple[bool, bool, int]:
    """The best separator shows a header, or else cuts most rows into enough cells."""
    rows = [split_line(line, separator) for line in lines if line.strip() and line[:3] != FENCE]
    fitting = sum(len(cells) >= len(headers) for cells in rows)
    has_header = separator != " " and _find_header(rows, headers) is not None
    return has_header, 2 * fitting > len(rows), -SEPARATORS.index(separator)


def _find_header(
    rows: list[list[str]], headers: Sequence[Sequence[str]]
) -> tuple[int, list[int]] | None:
    for number, cells in enumerate(rows, 1):
        found = [[c for c, cell in enumerate(cells) if cell.lower() in names] for names in headers]
        if all(found) and len({places[0] for places in found}) == len(headers):
            return number, [places[0] for places in found]
    return None


def read_pairs(path: Path, encoding: str = "utf-8") -> list[list[str]]:
    headers = [("target", "word1", "word", "a"), ("neighbour", "neighbor", "word2", "other", "b")]
    return [cells for _, cells in read_rows(path, headers, encoding)]


def read_word_list(path: Path, encoding: str = "utf-8") -> tuple[str, ...]:
    """One word or term to a line, or a column of a table. Lines that start with `# ` are notes."""
    with open_text(path, encoding) as file:
        lines = [line for line in limited_lines(file, path) if line.strip()]
    lines = [line for line in lines if not line.startswith(("# ", "sep=", FENCE))]
    separator = next((s for s in "\t;," if 2 * sum(s in line for line in lines) > len(lines)), None)
    rows = [split_line(line, separator or "\t") for line in lines]
    # In a bare list, `word` and `term` are words like any other.
    is_table = separator or kind_of(path) in (".csv", ".tsv")
    header = _find_header(rows[:TITLE_LINES], [WORD_HEADERS]) if is_table else None
    first, (column,) = header or (0, [0])
    if first > 1 and any(
        len(cells[0].split()) == 1 and cells[0][-1] != ":" for cells in rows[: first - 1]
    ):
        first, column = 0, 0  # what stands above is words, and no title
    if len(rows) == 1 and len(rows[0]) > 2:
        raise InputError.at(path, None, "this list is all on one line. Put one word on each line.")
    words = (" ".join(cells[column].split()) for cells in rows[first:] if column < len(cells))
    return tuple(sorted({normalise(restore(word)) for word in words} - {""}))
