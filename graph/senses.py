"""Induced senses as the store keeps them, and their closest synsets.

- `senses/senses`: word, sense, share, label, synset, synset_label, fit
- `senses/contexts`: word, sense, feature, count, weight
- `senses/neighbours`: word, sense, rank, neighbour, score
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordkin.core.arrays import offsets, owners, ranges
from wordkin.graph.store import Draft, Store

if TYPE_CHECKING:
    from wordkin.graph.taxonomy import Taxonomy

PREFIX = "senses/"
TABLES = ("senses", "contexts", "neighbours")
SOURCES = ("counts/dep/", "counts/forms/", "taxonomy/")


def save_senses(draft: Draft, tables: Sequence[pa.Table]) -> None:
    for name, table in zip(TABLES, tables, strict=True):
        draft.put(PREFIX + name, table)
    draft.manifest["senses"] = {"sources": draft.fingerprint(*SOURCES)}


def remove_senses(draft: Draft) -> None:
    draft.remove(PREFIX)
    draft.manifest.pop("senses", None)


def has_current_senses(store: Store) -> bool:
    """Whether the store has senses, and its counts and wordnet are as they were then."""
    entry = store.manifest.get("senses")
    return entry is not None and entry["sources"] == store.fingerprint(*SOURCES)


def stored_senses(store: Store, word: str) -> list[pa.Table]:
    """A word's rows in each of the three tables."""
    tables = store.cached(PREFIX, lambda: [store.table(PREFIX + name) for name in TABLES])
    return [table.filter(pc.equal(table["word"], word)) for table in tables]


def lists_by_sense(senses: pa.Table, table: pa.Table, column: str) -> list[list[Any]]:
    """For each sense, its values in a column of one of the other two tables."""
    lists: dict[tuple[str, int], list[Any]] = {
        key: [] for key in zip(*senses.select(["word", "sense"]).to_pydict().values(), strict=True)
    }
    rows = table.select(["word", "sense", column]).to_pydict().values()
    for word, sense, value in zip(*rows, strict=True):
        lists[word, sense].append(value)
    return list(lists.values())


def with_synsets(
    senses: pa.Table, neighbours: pa.Table, taxonomy: Taxonomy | None, first: int | None = None
) -> pa.Table:
    """Add the synset of each sense's word that fits its neighbours best, if there is one.

    The `fit` is the mean Wu-Palmer score of the synset with the neighbours that the wordnet
    knows, or with the `first` few of those. Ties go to the word's earlier synset.
    """
    ids: list[str | None] = [None] * len(senses)
    labels, fits = list(ids), np.full(len(senses), np.nan)
    if taxonomy is not None:
        known = neighbours.filter(
            pa.array(taxonomy.knows(neighbours["neighbour"].to_pylist()), "bool")
        )
        witnesses = [own[:first] for own in lists_by_sense(senses, known, "neighbour")]
        all_ids, names = (taxonomy.synsets[column].to_pylist() for column in ("id", "label"))
        for sense, (synset, fit) in _closest(
            taxonomy, senses["word"].to_pylist(), witnesses
        ).items():
            above = "".join(f" ({names[parent]})" for parent in taxonomy.parents_of(synset)[:1])
            ids[sense], labels[sense], fits[sense] = all_ids[synset], names[synset] + above, fit
    senses = senses.append_column("synset", pa.array(ids, pa.string()))
    senses = senses.append_column("synset_label", pa.array(labels, pa.string()))
    return senses.append_column("fit", pa.array(fits, mask=np.isnan(fits)))


def _closest(
    taxonomy: Taxonomy, words: list[str], witnesses: list[list[str]]
) -> dict[int, tuple[int, float]]:
    from wordkin.graph.taxonomy import Taxonomy

    candidates = [
        (sense, synset)
        for sense, word in enumerate(words)
        for synset in (taxonomy.senses_of(word).tolist() if witnesses[sense] else [])
    ]
    if not candidates:
        return {}
    # The measures take words, so each synset gets a word of its own that no corpus has.
    synsets = sorted({synset for _, synset in candidates})
    stand_ins = pa.table({"lemma": [f"\t{synset}" for synset in synsets], "synset": synsets})
    senses = pa.concat_tables([taxonomy.senses, stand_ins.cast(taxonomy.senses.schema)])
    extended = Taxonomy(taxonomy.name, taxonomy.synsets, taxonomy.hypernyms, senses)
    heard = pa.array([word for own in witnesses for word in own]).dictionary_encode()
    starts = offsets(np.array([len(own) for own in witnesses]))
    sense, synset = np.array(candidates).T
    sizes = np.diff(starts)[sense]
    scores = extended.compare(
        stand_ins["lemma"].to_pylist() + heard.dictionary.to_pylist(),
        np.repeat(np.searchsorted(synsets, synset), sizes),
        len(synsets) + np.array(heard.indices)[ranges(starts[sense], sizes)],
    ).wu_palmer
    fits = np.bincount(owners(offsets(sizes)), scores) / sizes
    order = np.lexsort((-fits, sense))
    best = order[np.unique(sense[order], return_index=True)[1]]
    return {int(sense[at]): (int(synset[at]), fits[at]) for at in best}
