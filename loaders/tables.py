"""Read the tables and word lists that users make, as they really save them."""

from __future__ import annotations

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from wordkin.core.errors import InputError
from wordkin.core.spreadsheets import restore
from wordkin.core.words import normalise
from wordkin.loaders.files import open_text

SEPARATORS = "\t;,| "
PREVIEW_LINES = 50


def read_rows(
    path: Path, headers: Sequence[Sequence[str]], encoding: str = "utf-8"
) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line number and its cells, one for each entry of `headers`.

    An entry lists the lower-case names that its column may have. Whatever stands above a row
    with such names is skipped. Without that row, the first columns are taken, in order.
    """
    with open_text(path, encoding) as file:
        preview = list(islice(file, PREVIEW_LINES))
        separator = max(SEPARATORS, key=lambda s: _rows_that_fit(preview, s, len(headers)))
        first, columns = _find_header([_split(line, separator) for line in preview], headers)
        for number, line in enumerate(chain(preview[first:], file), first + 1):
            cells = _split(line, separator)
            if not any(cells):
                continue
            if len(cells) <= max(columns) or not all(cells[column] for column in columns):
                wanted = ", ".join(names[0] for names in headers)
                raise InputError.at(path, number, f"expected a value for each of: {wanted}.")
            yield number, [restore(cells[column]) for column in columns]


def _split(line: str, separator: str) -> list[str]:
    cells = line.split(None if separator == " " else separator)
    if '"' in line:
        try:
            cells = next(csv.reader([line], delimiter=separator, strict=True))
        except csv.Error:
            pass  # a lone quotation mark is a token like any other
    return [cell.strip() for cell in cells]


def _rows_that_fit(lines: list[str], separator: str, width: int) -> tuple[bool, int]:
    filled = [line for line in lines if line.strip()]
    fitting = sum(len(_split(line, separator)) >= width for line in filled)
    return 2 * fitting > len(filled), -SEPARATORS.index(separator)


def _find_header(rows: list[list[str]], headers: Sequence[Sequence[str]]) -> tuple[int, list[int]]:
    for number, cells in enumerate(rows, 1):
        found = [[c for c, cell in enumerate(cells) if cell.lower() in names] for names in headers]
        if all(found) and len({places[0] for places in found}) == len(headers):
            return number, [places[0] for places in found]
    return 0, list(range(len(headers)))


def read_pairs(path: Path, encoding: str = "utf-8") -> list[list[str]]:
    headers = [("target", "word1", "word", "a"), ("neighbour", "neighbor", "word2", "other", "b")]
    return [cells for _, cells in read_rows(path, headers, encoding)]


def read_word_list(path: Path, encoding: str = "utf-8") -> tuple[str, ...]:
    """One word to a line."""
    with open_text(path, encoding) as lines:
        return tuple(sorted({normalise(line.strip()) for line in lines} - {""}))
