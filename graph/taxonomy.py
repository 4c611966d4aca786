"""A wordnet's hierarchy, and the measures that are defined on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wordkin.core.arrays import Array, offsets
from wordkin.core.errors import InputError
from wordkin.core.progress import QUIET, Progress
from wordkin.core.words import wordnet_key
from wordkin.graph import paths
from wordkin.graph.hierarchy import checked_tables
from wordkin.graph.store import Draft, Store
from wordkin.loaders.lexicons import PARTS_OF_SPEECH, Synset, Wordnet

if TYPE_CHECKING:
    import pandas as pd

ENGLISH = Path(__file__).parent / "english"
ENGLISH_NAME = "Princeton WordNet 3.0"
# The Interlingual Index numbers Princeton's nouns in the order of their ids, from i35545 (entity).
FIRST_NOUN_ILI = 35_545
TABLES = ("synsets", "hypernyms", "senses")
RELATIONS = ("synonym", "hyponym", "hypernym", "cohyponym")
NO_RELATION = "none"
LABELS = (*RELATIONS, NO_RELATION)
# A set of relation bits is labelled by its lowest bit.
LABEL_OF_BITS = np.array([4] + [(bits & -bits).bit_length() - 1 for bits in range(1, 16)], np.int8)
# Below this many words, interpreting the loops is quicker than loading the compiler.
FEW_WORDS = 64


@dataclass(frozen=True)
class Comparison:
    """Measures for a series of word pairs. They mean nothing where `known` is false."""

    known: Array
    wu_palmer: Array
    inverse_path: Array
    relations: Array  # bit i is set if RELATIONS[i] holds
    lowest: Array  # the row of the shared hypernym that gives Wu-Palmer, or -1

    @property
    def labels(self) -> Array:
        """Each pair's one relation, as a position in `LABELS`."""
        return LABEL_OF_BITS[self.relations]


class Taxonomy:
    """Synsets, their hypernym links and the words in them.

    `hypernyms` (child, parent) and `senses` (lemma, synset) refer to rows of `synsets`
    (id, label, lexfile, gloss, depth), and each is sorted by its first column.
    """

    def __init__(self, name: str, synsets: pa.Table, hypernyms: pa.Table, senses: pa.Table) -> None:
        self.name = name
        self.synsets, self.hypernyms, self.senses = synsets, hypernyms, senses
        self.depth = _integers(synsets["depth"])
        self._parents = _integers(hypernyms["parent"])
        children = _integers(hypernyms["child"])
        self._parent_starts = offsets(np.bincount(children, minlength=len(synsets)))
        self._members = _integers(senses["synset"])
        lemmas = senses["lemma"].combine_chunks().dictionary_encode()
        self._lemmas = lemmas.dictionary
        # One empty entry at the end stands for every unknown word.
        self._unknown = len(self._lemmas)
        self._sense_starts = offsets(
            np.bincount(_integers(lemmas.indices), minlength=self._unknown + 1)
        )

    @staticmethod
    @cache
    def english() -> Taxonomy:
        """The nouns of Princeton WordNet 3.0, which ship with Wordkin."""
        tables = (pq.ParquetFile(ENGLISH / f"{table}.parquet").read() for table in TABLES)
        return Taxonomy(ENGLISH_NAME, *tables)

    @staticmethod
    def stored(store: Store) -> Taxonomy | None:
        """The store's current taxonomy, if it has one."""
        if not (entry := store.manifest["taxonomy"]) or not entry["name"]:
            return None
        tables = (store.table(f"taxonomy/{table}") for table in TABLES)
        return store.cached("taxonomy", lambda: Taxonomy(entry["name"], *tables))

    def save(self, draft: Draft) -> None:
        for table in TABLES:
            draft.put(f"taxonomy/{table}", getattr(self, table))
        draft.manifest["taxonomy"] = {"name": self.name, "synsets": len(self.synsets)}

    @staticmethod
    def read(
        source: str | Path, pos: str = "noun", encoding: str = "utf-8", progress: Progress = QUIET
    ) -> Taxonomy:
        """Read what `--wordnet` names. Nouns without a hierarchy get the shipped one."""
        from wordkin.loaders.wordnets import read_wordnet

        wordnet = read_wordnet(source, pos, encoding)
        if wordnet.needs_hierarchy and wordnet.synsets:
            if PARTS_OF_SPEECH[pos][0] == "noun":
                if not wordnet.on_princeton:
                    progress.note(f"{wordnet.name} takes its hierarchy from {ENGLISH_NAME}.")
                wordnet = wordnet.hung_on(_princeton_hierarchy())
            elif pos != "adj":  # adjectives have none anywhere
                problem = (
                    "it has no hierarchy, and only that of nouns ships."
                    " Name the wordnet that has it after a comma: --wordnet FILE,OTHER."
                )
                raise InputError.at(source, None, problem)
        return Taxonomy.of(wordnet, progress)

    @staticmethod
    def of(wordnet: Wordnet, progress: Progress = QUIET) -> Taxonomy:
        return Taxonomy(wordnet.name, **checked_tables(wordnet, progress))

    @cached_property
    def lemmas(self) -> list[str]:
        return self._lemmas.to_pylist()

    @cached_property
    def _entries(self) -> dict[str, int]:
        return dict(zip(self.lemmas, range(self._unknown), strict=True))

    def _find(self, words: Iterable[str]) -> Array:
        entry, unknown = self._entries.get, self._unknown
        return np.array([entry(w) or entry(wordnet_key(w), unknown) for w in words], np.int64)

    def knows(self, words: Iterable[str]) -> Array:
        return self._find(words) != self._unknown

    def senses_of(self, word: str) -> Array:
        """The rows of the word's synsets."""
        (entry,) = self._find([word])
        return self._members[self._sense_starts[entry] : self._sense_starts[entry + 1]]

    def parents_of(self, synset: int) -> Array:
        return self._parents[self._parent_starts[synset] : self._parent_starts[synset + 1]]

    def ancestors(self, words: Sequence[str]) -> tuple[Array, Array]:
        """Where each word's ancestors start, and their rows, as `paths.climb` gives them."""
        climb = paths.climb.python if len(words) < FEW_WORDS else paths.climb
        return climb(
            self._find(words), self._sense_starts, self._members, self._parent_starts, self._parents
        )

    def compare(self, words: Sequence[str], targets: Array, neighbours: Array) -> Comparison:
        """Measure pairs that are given as positions in `words`, over all senses of both words.

        Wu-Palmer is the maximum of 2·depth(h) / (d₁ + d₂ + 2·depth(h)) over shared ancestors h,
        and inverse path that of 1 / (1 + d₁ + d₂), where d is the shortest way up to h.
        """
        starts, ancestors = self.ancestors(words)
        is_known = np.diff(starts) > 0
        pairs = np.array(targets, np.int32), np.array(neighbours, np.int32)
        compare = paths.compare.python if len(targets) < FEW_WORDS else paths.compare
        measures = compare(*pairs, starts, ancestors, self.depth)
        return Comparison(is_known[targets] & is_known[neighbours], *measures)

    def relate(self, targets: Any, neighbours: Any) -> pd.DataFrame:
        """A frame of `target neighbour wu_palmer inverse_path relation` for two columns of words.

        The relation says what the neighbour is to the target. A pair with a word that the
        wordnet lacks has missing values.

        >>> Taxonomy.english().relate(["dog"], ["puppy"]).relation[0]
        'hyponym'
        """
        import pandas as pd

        frame = pd.DataFrame({"target": targets, "neighbour": neighbours}, dtype="str")
        codes, words = pd.factorize(pd.concat([frame.target, frame.neighbour]))
        result = self.compare(words.tolist(), *np.split(codes, 2))
        labels = pa.array(LABELS).take(pa.array(result.labels, mask=~result.known))
        return frame.reset_index(drop=True).assign(
            wu_palmer=np.where(result.known, result.wu_palmer, np.nan),
            inverse_path=np.where(result.known, result.inverse_path, np.nan),
            relation=labels.to_pandas(),
        )

    def specificity(self, words: Iterable[str]) -> Array:
        """The least depth among each word's senses, or 0 if the wordnet lacks the word."""
        least = np.minimum.reduceat(self.depth[self._members], self._sense_starts[:-2])
        return np.append(least, 0)[self._find(words)]

    @property
    def has_lexfiles(self) -> bool:
        return self.synsets["lexfile"].null_count < len(self.synsets)

    def semantic_classes(self, words: Iterable[str], depth: int | None = None) -> list[str | None]:
        """Each word's class: a lexicographer file, or the label of an ancestor at `depth`.

        Without lexicographer files the depth is 2, Heylen's "highest ancestor but one". Each
        sense votes once for each class it is under, and ties go to the class with more synsets.
        """
        classes = self._classes_of_synsets(depth or (None if self.has_lexfiles else 2))
        size = Counter(name for names in classes for name in names)

        def elect(word: str) -> str | None:
            votes = Counter(name for s in self.senses_of(word).tolist() for name in classes[s])
            return min(votes, key=lambda name: (-votes[name], -size[name], name), default=None)

        return [elect(word) for word in words]

    def _classes_of_synsets(self, depth: int | None) -> list[frozenset[str]]:
        if depth is None:
            files = self.synsets["lexfile"].to_pylist()
            sets = {file: frozenset([file] if file else []) for file in set(files)}
            return [sets[file] for file in files]
        classes = [frozenset[str]()] * len(self.depth)
        tops = self.synsets.select(["id", "label"]).take(np.flatnonzero(self.depth == depth))
        namesakes = Counter(tops["label"].to_pylist())
        for row, top in zip(np.flatnonzero(self.depth == depth), tops.to_pylist(), strict=True):
            is_unique = namesakes[top["label"]] == 1
            classes[row] = frozenset([top["label"] + ("" if is_unique else f" ({top['id']})")])
        for row in np.argsort(self.depth)[np.count_nonzero(self.depth <= depth) :].tolist():
            classes[row] = frozenset().union(*(classes[p] for p in self.parents_of(row).tolist()))
        return classes

    def path_up(self, word: str, ancestor: int) -> list[int]:
        """The synsets on a shortest path from one of the word's senses up to an ancestor."""
        trails = {sense: [sense] for sense in self.senses_of(word).tolist()}
        queue = list(trails)
        for synset in queue:
            for parent in self.parents_of(synset).tolist():
                if parent not in trails:
                    trails[parent] = [*trails[synset], parent]
                    queue.append(parent)
        return trails[ancestor]


def _princeton_hierarchy() -> Wordnet:
    english = Taxonomy.english()
    rows = zip(
        *english.synsets.select(["id", "label", "lexfile"]).to_pydict().values(), strict=True
    )
    synsets = [
        Synset(id, label, lexfile, ili=f"i{ili}")
        for ili, (id, label, lexfile) in enumerate(rows, FIRST_NOUN_ILI)
    ]
    links = zip(*english.hypernyms.to_pydict().values(), strict=True)
    return Wordnet(ENGLISH_NAME, synsets, [(synsets[a].id, synsets[b].id) for a, b in links])


def _integers(column: pa.ChunkedArray | pa.Array) -> Array:
    """Arrow's other ways to NumPy import pandas."""
    chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
    return np.concatenate([np.empty(0, np.int32), *map(np.from_dlpack, chunks)], dtype=np.int32)
