"""Turn a wordnet as it was read into checked tables: no loose ends, no cycles, and depths."""

from __future__ import annotations

from collections import defaultdict

import numpy as np
import pyarrow as pa

from wordkin.core.arrays import Array, offsets, ranges
from wordkin.core.errors import InputError
from wordkin.core.progress import Progress
from wordkin.core.words import wordnet_key
from wordkin.loaders.lexicons import Wordnet

MAX_DEPTH = 200


def checked_tables(wordnet: Wordnet, progress: Progress) -> dict[str, pa.Table]:
    """The tables `synsets`, `hypernyms` and `senses`. The last two refer to rows of the first."""
    synsets = sorted({s.id: s for s in wordnet.synsets}.values(), key=lambda synset: synset.id)
    row = {synset.id: number for number, synset in enumerate(synsets)}

    links = [(row[a], row[b]) for a, b in wordnet.hypernyms if a in row and b in row]
    senses = [(wordnet_key(lemma), row[s]) for lemma, s in wordnet.senses if s in row and lemma]
    if skipped := len(wordnet.hypernyms) - len(links):
        progress.note(f"{wordnet.name}: skipped {skipped:,} links to synsets that it lacks.")
    if skipped := len(wordnet.senses) - len(senses):
        progress.note(f"{wordnet.name}: skipped {skipped:,} senses without a known synset.")
    if not senses:
        raise InputError.at(wordnet.name, None, "it has no words in this part of speech.")

    links = sorted(set(links))
    closing = _cycle_closers(links)
    if closing:
        named = [f"{synsets[child].id} > {synsets[parent].id}" for child, parent in sorted(closing)]
        progress.note(f"{wordnet.name}: broke hypernym cycles by dropping {_some(named)}.")
    child, parent = np.array([k for k in links if k not in closing], np.int32).reshape(-1, 2).T
    roots = np.setdiff1d(np.arange(len(synsets)), child).tolist() if wordnet.is_typed else []
    if len(roots) > 1:
        tops = _some([repr(synsets[root].label) for root in roots])
        progress.note(f"{wordnet.name} has {len(roots):,} roots, which nothing relates: {tops}.")
    lemmas, members = zip(*sorted(set(senses)), strict=True)
    text = {
        column: pa.array([getattr(synset, column) for synset in synsets], pa.string())
        for column in ("id", "label", "lexfile", "gloss")
    }
    return {
        "synsets": pa.table({**text, "depth": _depths(wordnet.name, len(synsets), child, parent)}),
        "hypernyms": pa.table({"child": child, "parent": parent}),
        "senses": pa.table({"lemma": lemmas, "synset": pa.array(members, pa.int32())}),
    }


def _some(names: list[str], most: int = 20) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def _cycle_closers(links: list[tuple[int, int]]) -> set[tuple[int, int]]:
    """The links that lead back onto the path of a depth-first walk in order of id."""
    parents = defaultdict(list)
    for child, parent in links:
        parents[child].append(parent)
    closing, done = set(), set()
    for start in list(parents):
        path = {} if start in done else {start: iter(parents[start])}
        while path:
            node, unvisited = next(reversed(path.items()))
            above = next(unvisited, None)
            if above is None:
                done.add(path.popitem()[0])
            elif above in path:
                closing.add((node, above))
            elif above not in done:
                path[above] = iter(parents[above])
    return closing


def _depths(name: str, size: int, child: Array, parent: Array) -> Array:
    """The number of nodes on each synset's longest path to a root."""
    children = child[np.argsort(parent)]
    fan_out = np.bincount(parent, minlength=size)
    starts = offsets(fan_out)
    depth = np.zeros(size, np.int32)
    waiting = np.bincount(child, minlength=size)  # parents that have no depth yet
    level = np.flatnonzero(waiting == 0)
    for reached in range(1, MAX_DEPTH + 1):
        depth[level] = reached
        below = children[ranges(starts[level], fan_out[level])]
        np.subtract.at(waiting, below, 1)
        level = np.unique(below[waiting[below] == 0])
        if not len(level):
            return depth
    raise InputError.at(name, None, f"the hierarchy is deeper than the limit of {MAX_DEPTH}.")
