"""Read vertical text, as CWB, Sketch Engine and nephosem have it: a token to a line."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError, WordkinError
from wordkin.loaders.conllu import BAD_HEAD, BAD_ID, FAR_HEAD, PROBLEMS
from wordkin.loaders.counts import TEXT, joined
from wordkin.loaders.files import opening
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.pieces import MAX_SENTENCE_TOKENS, SKIPPED, TOO_LONG, Chunk, Piece, cut
from wordkin.loaders.tags import tag_of
from wordkin.loaders.tokens import NO_HEAD, Tokens

# What each column may be called. A column of any other name is passed over.
NAMES = {
    "word": ("word", "form", "token"),
    "lemma": ("lemma",),
    "lempos": ("lempos",),
    "tag": ("tag", "pos", "upos", "xpos"),
    "id": ("id", "ref", "n"),
    "head": ("head", "dephead", "parent"),
    "label": ("label", "deprel", "dep", "rel"),
}
MARKUP = r"^\s*<[/!?]?[A-Za-z-][^\t]*>\s*$"
BOUNDS = "s|sentence|p|paragraph|doc|text|article|artikel|file|head|u"
BOUNDARY = rf"(?i)^\s*(</?({BOUNDS})(\s[^\t]*|/)?>)?\s*$"
BREAKS = [
    b"\n" + start + end
    for start in (b"", b"<s>", b"</s>", b"</sentence>", b"</p>", b"</doc>", b"</text>")
    for end in (b"\n", b"\r")
]


def read_vertical(path: Path, options: ReadOptions) -> Iterator[Piece]:
    columns = options.columns or _columns_of(opening(path, options.encoding), path)
    parse = partial(_parse, places=_places(columns), width=len(columns))
    return cut(path, options, BREAKS, parse, density=2)


def _places(columns: Sequence[str]) -> dict[str, int]:
    places = {
        role: place
        for place, column in reversed(list(enumerate(columns)))
        for role, names in NAMES.items()
        if column.lower() in names
    }
    if "word" not in places or ("head" in places) != ("label" in places):
        raise WordkinError(
            f"The columns {','.join(columns)} will not do. They need `word`, and may have lemma,"
            " lempos, tag, id, and head with label. Call any other column `_`."
        )
    return places


def _columns_of(sample: str, path: Path) -> Sequence[str]:
    """The columns that the file declares, or else the usual ones if its first tokens fit them."""
    if declared := re.search(r"<!-- #vrt positional-attributes: (.*?) *-->", sample):
        return declared[1].split()
    lines = [line for line in sample.split("\n") if line.strip() and not re.match(MARKUP, line)]
    rows = [line.split("\t") for line in lines[:500]]
    width = max(Counter(map(len, rows)).most_common(1), default=(1, 0))[0]
    rows = [row for row in rows if len(row) == width]
    if width == 1 and 2 * sum(len(row[0].split()) > 1 for row in rows) <= len(rows):
        return ["word"]
    if width in (2, 3):
        known = [sum(bool(tag_of(row[c])) for row in rows) for c in range(1, width)]
        if 4 * max(known) >= 3 * len(rows):
            tag = 1 + known.index(max(known))
            has_suffix = all(re.search(r".-[a-z]$", row[tag - 1 or -1]) for row in rows)
            other = "lempos" if has_suffix else "lemma"
            return ["word", *("tag" if c == tag else other for c in range(1, width))]
    problem = "it is not clear what its tab-separated columns hold"
    raise InputError.at(path, None, f"{problem}. Name them, as in --columns word,tag,lemma.")


def _parse(chunk: Chunk, options: ReadOptions, places: dict[str, int], width: int) -> Tokens:
    lines = chunk.lines()
    is_token, is_boundary = _sort_lines(lines)
    line = np.flatnonzero(is_token)
    cells = pc.split_pattern(lines.take(line), "\t", max_splits=width)
    starts, widths = np.array(cells.offsets)[:-1], np.array(cells.value_lengths())

    def column(role: str) -> pa.Array:
        if role not in places:
            return pa.repeat(pa.scalar("_", TEXT), len(starts))
        return cells.values.take(starts + np.minimum(places[role], widths - 1))

    is_first = np.diff(np.cumsum(is_boundary)[line], prepend=-1) > 0
    if "id" in places:
        is_first |= _numbers(column("id")) == 1
    sentence = np.cumsum(is_first, dtype=np.int32) - 1
    first, length = np.flatnonzero(is_first)[sentence], np.bincount(sentence)[sentence]
    number = np.arange(len(line)) - first + 1
    head = _numbers(column("head")) if "head" in places else np.zeros(len(line), np.int64)

    faults = {
        f"a token needs {width} columns, separated by tabs.": widths < width,
        f"{TOO_LONG} Mark sentences with <s> or an empty line.": number > MAX_SENTENCE_TOKENS,
        PROBLEMS[BAD_HEAD]: (head < 0) | (head == number),
        PROBLEMS[FAR_HEAD]: head > length,
    }
    if "id" in places:
        faults[PROBLEMS[BAD_ID]] = _numbers(column("id")) != number
    is_bad = np.logical_or.reduce(list(faults.values()))
    if is_bad.any() and not options.skip_bad:
        token = is_bad.argmax()
        raise chunk.refusal(int(line[token]), next(f for f in faults if faults[f][token]))

    skipped = np.unique(sentence[is_bad])
    kept = ~np.isin(sentence, skipped)
    place = np.cumsum(kept) - 1
    head = np.where(head > 0, place[first] + head - 1, NO_HEAD)[kept].astype(np.int32)
    lemma = column("lemma")
    if "lemma" not in places and "lempos" in places:
        lemma = pc.replace_substring_regex(column("lempos"), "-[a-z]$", "")
    lemma = pc.if_else(pc.equal(lemma, "<unknown>"), "_", lemma)  # as TreeTagger writes it
    kinds = joined(column("word"), "\t", lemma, "\t", column("tag"), "\t_")
    remarks = Counter({SKIPPED: len(skipped)})
    return Tokens(kinds.filter(kept), column("label").filter(kept), head, sentence[kept], remarks)


def _sort_lines(lines: pa.Array) -> tuple[Array, Array]:
    """Which lines are tokens, and which end a sentence. The rest, such as `<g/>`, do nothing."""
    trimmed = pc.ascii_ltrim_whitespace(lines)
    others = np.flatnonzero(pc.or_(pc.starts_with(trimmed, "<"), pc.equal(trimmed, "")))
    is_token, is_boundary = np.ones(len(lines), bool), np.zeros(len(lines), bool)
    is_boundary[others] = np.array(pc.match_substring_regex(lines.take(others), BOUNDARY))
    is_token[others] = ~np.array(pc.match_substring_regex(lines.take(others), MARKUP), bool)
    return is_token & ~is_boundary, is_boundary


def _numbers(column: pa.Array) -> Array:
    """0 for `_`, and -1 for anything else that is no number."""
    encoded = column.dictionary_encode()
    values = [
        int(text) if text.isdecimal() and len(text) < 9 else -(text != "_")
        for text in map(str.strip, encoded.dictionary.to_pylist())
    ]
    return np.array(values, np.int64).take(np.asarray(encoded.indices))
