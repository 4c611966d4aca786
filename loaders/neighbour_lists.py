"""Read a table with a row for each word and neighbour, and perhaps a rank and a score."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError
from wordkin.loaders.files import opening
from wordkin.loaders.tables import FENCE, PREVIEW_LINES, SEPARATORS, read_rows, split_line
from wordkin.loaders.word_vectors import Spellings

NAMES = {
    "word": ("word", "target", "lemma", "word1", "term"),
    "rank": ("rank",),
    "neighbour": ("neighbour", "neighbor", "word2", "synonym"),
    "score": ("score", "similarity", "sim", "cosine", "weight"),
}
LAYOUTS = (
    ("word", "rank", "neighbour", "score"),
    ("word", "neighbour", "score"),
    ("word", "rank", "neighbour"),
    ("word", "neighbour"),
)
# 1,234 could be a thousand and more; any other comma is a decimal one.
DECIMAL_COMMA = re.compile(r"(?![1-9]\d{0,2},\d{3}$)-?\d+,\d+([eE][-+]?\d+)?")


def read_neighbour_lists(
    path: Path, words: Sequence[str], k: int, encoding: str = "utf-8"
) -> tuple[Array, Array]:
    """Each word's k best neighbours among `words`, and their scores, padded with -1 and 0.

    The order is that of the ranks, or else of the scores, or else of the file. Without scores, a
    neighbour scores 1 / its rank.
    """
    layout, spellings = _layout(path, encoding), Spellings(words)
    lists: dict[str, list[tuple[float, int, float]]] = defaultdict(list)
    for line, cells in read_rows(path, [NAMES[column] for column in layout], encoding):
        row = dict(zip(layout, cells, strict=True))
        numbers = {column: _number(row[column]) for column in ("rank", "score") if column in row}
        for column, number in numbers.items():
            if not math.isfinite(number):
                problem = f"the {column} {row[column]!r} is not a number such as 12 or 0.5."
                raise InputError.at(path, line, problem)
        score, neighbour = numbers.get("score", 1), spellings.find(row["neighbour"])
        if score > 0 and neighbour is not None and spellings.find(row["word"]) is not None:
            lists[row["word"]].append((numbers.get("rank", -score), neighbour, score))

    index, scores = np.full((len(words), k), -1, np.int32), np.zeros((len(words), k), np.float32)
    chosen = {p: listed for w, listed in lists.items() if (p := spellings.claim(w)) is not None}
    for position, listed in chosen.items():
        best: dict[int, float] = {}
        for _, neighbour, score in sorted(listed, key=lambda entry: entry[0]):
            if neighbour != position and len(best) < k:
                best.setdefault(neighbour, score if "score" in layout else 1 / (len(best) + 1))
        index[position, : len(best)], scores[position, : len(best)] = [*best], [*best.values()]
    return index, scores


def _layout(path: Path, encoding: str) -> tuple[str, ...]:
    """The columns that a header names, or else those that the first row has."""
    lines = [line for line in opening(path, encoding).split("\n") if line.strip()]
    lines = [line for line in lines[:PREVIEW_LINES] if not line.startswith(FENCE)]
    for line, separator in product(lines, SEPARATORS):
        cells = {cell.lower() for cell in split_line(line, separator)}
        named = tuple(column for column, names in NAMES.items() if cells.intersection(names))
        # Under spaces a title such as "word neighbour lists" would pass for a header.
        if {"word", "neighbour"} <= set(named) and (separator != " " or len(cells) == len(named)):
            return named
    rows = (split_line(line, separator) for line in lines[:1] for separator in SEPARATORS)
    first = next((row for row in rows if len(row) > 1), [])
    while first and not first[-1]:
        first.pop()
    for layout in LAYOUTS:
        if len(layout) == len(first) and all(
            math.isfinite(_number(cell))
            for column, cell in zip(layout, first, strict=True)
            if column in ("rank", "score")
        ):
            return layout
    choices = "; ".join(" ".join(layout) for layout in LAYOUTS)
    problem = f"expected one pair to a row, and these columns, by name or in order: {choices}."
    raise InputError.at(path, None, problem)


def _number(text: str) -> float:
    try:
        number = float(text.replace(",", ".") if DECIMAL_COMMA.fullmatch(text) else text)
    except ValueError:
        return math.nan
    return number if abs(number) < 1e38 else math.nan  # scores are kept in single precision
