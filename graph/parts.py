"""What a graph holds of a store: its parts, each as tables of nodes and edges."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordkin.core.errors import WordkinError
from wordkin.core.words import wordnet_key
from wordkin.graph import schema
from wordkin.graph.models import Model
from wordkin.graph.schema import Rows, rows
from wordkin.graph.senses import has_current_senses
from wordkin.graph.store import Store
from wordkin.graph.taxonomy import Taxonomy

DEFAULT_RANKS = 20
MAX_FILL = 0.1
FEW_CELLS = 50_000  # so few edges cost nothing, however full the matrix is
WORDS, TAXONOMY, SENSES = "words", "taxonomy", "senses"
MODEL_PREFIX = "model "

Summary = dict[str, dict[str, Any]]  # for each part, its source and extent


@dataclass(frozen=True)
class Part:
    """A piece of the graph that is loaded as a whole: the words, the taxonomy, a model..."""

    source: str  # a digest of what it is made from
    extent: dict[str, Any]  # how much of that it holds
    tables: Callable[[], Iterator[Rows]]  # nodes come before the edges that need them


@dataclass(frozen=True)
class Scope:
    """How much of a store a graph is to hold."""

    models: tuple[str, ...] | None = None  # by default all
    ranks: int = DEFAULT_RANKS
    dense: bool = False  # also the features of models that are over MAX_FILL filled
    occurrences: bool = True  # the OCCURS_WITH edges, which are most of a graph
    senses: bool = True

    def __post_init__(self) -> None:
        if self.ranks < 1:
            raise WordkinError(f"--ranks must be 1 or more, not {self.ranks}.")


class Contents:
    """The graph of a store and a taxonomy, within a scope."""

    def __init__(self, store: Store, taxonomy: Taxonomy | None, scope: Scope) -> None:
        self.store, self.taxonomy, self.scope = store, taxonomy, scope
        names = store.manifest["models"] if scope.models is None else scope.models
        self.models = [Model.of(store, name) for name in dict.fromkeys(names)]

    @cached_property
    def parts(self) -> dict[str, Part]:
        wordnet = _digest_of_taxonomy(self.taxonomy) if self.taxonomy else None
        targets = self.store.fingerprint(*self._word_tables, "senses/")
        parts = {WORDS: Part(digest(wordnet, targets), {}, self._words)}
        if self.taxonomy and wordnet:
            extent = {"aliases": digest(self._aliases)}
            parts[TAXONOMY] = Part(wordnet, extent, partial(self._taxonomy, self.taxonomy))
        for model in self.models:
            parts[MODEL_PREFIX + model.name] = self._part_of(model)
        if self.scope.senses and has_current_senses(self.store):
            source = digest(wordnet, self.store.fingerprint("senses/"))
            parts[SENSES] = Part(source, {}, self._senses)
        return parts

    @cached_property
    def summary(self) -> Summary:
        return {name: {"source": part.source, **part.extent} for name, part in self.parts.items()}

    def tables(self) -> Iterator[Rows]:
        """One table for each kind of node, and then one for each kind of edge."""
        found = defaultdict(list)
        for part in self.parts.values():
            for kind, table in part.tables():
                found[kind].append(table)
        for kind in schema.KINDS:
            table = pa.concat_tables([pa.schema(kind.columns).empty_table(), *found.pop(kind, [])])
            yield _features(table["name"]) if kind is schema.FEATURE else (kind, table)

    @property
    def _word_tables(self) -> list[str]:
        return [f"models/{name}/targets" for name in self.store.manifest["models"]]

    @cached_property
    def _frequencies(self) -> dict[str, int]:
        """All models' targets, so that a word is the same node whichever models are loaded."""
        frequencies: dict[str, int] = {}
        for name in self._word_tables:
            table = self.store.table(name, ["word", "frequency"])
            for word, frequency in zip(*table.to_pydict().values(), strict=True):
                frequencies[word] = max(int(frequency or 0), frequencies.get(word, 0))
        return frequencies

    @cached_property
    def _corpus_words(self) -> list[str]:
        words = dict.fromkeys(self._frequencies)
        for name, column in ("senses/senses", "word"), ("senses/neighbours", "neighbour"):
            if self.store.has(name):
                words |= dict.fromkeys(self.store.table(name, [column])[0].unique().to_pylist())
        return list(words)

    @cached_property
    def _aliases(self) -> list[str]:
        """Words that a wordnet spells otherwise, such as `ice_cream`."""
        return sorted(word for word in self._corpus_words if word != wordnet_key(word))

    def _words(self) -> Iterator[Rows]:
        in_wordnet = self.taxonomy.lemmas if self.taxonomy else []
        lemmas = list(dict.fromkeys([*self._corpus_words, *in_wordnet]))
        frequencies = [self._frequencies.get(lemma) for lemma in lemmas]
        yield rows(schema.WORD, lemma=pa.array(lemmas), frequency=pa.array(frequencies))

    def _taxonomy(self, taxonomy: Taxonomy) -> Iterator[Rows]:
        ids, links, senses = taxonomy.synsets["id"], taxonomy.hypernyms, taxonomy.senses
        yield rows(schema.SYNSET, **_columns(taxonomy.synsets))
        yield rows(schema.HYPERNYM, source=ids.take(links[0]), target=ids.take(links[1]))
        yield rows(schema.SENSE, source=senses["lemma"], target=ids.take(senses["synset"]))
        if extra := [(word, row) for word in self._aliases for row in taxonomy.senses_of(word)]:
            words, synsets = map(pa.array, zip(*extra, strict=True))
            yield rows(schema.SENSE, source=words, target=ids.take(synsets))

    def _part_of(self, model: Model) -> Part:
        has_features = is_traversable(model) and (self.scope.dense or is_sparse(model))
        extent: dict[str, Any] = {
            "ranks": min(self.scope.ranks, deepest_rank(model)),
            "occurrences": has_features and self.scope.occurrences,
        }
        source = digest(self.store.fingerprint(model.table_name("")), model.entry["recipe"])
        return Part(source, extent, partial(self._model, model, has_features, **extent))

    def _model(
        self, model: Model, has_features: bool, ranks: int, occurrences: bool
    ) -> Iterator[Rows]:
        name, recipe = model.name, model.entry["recipe"]
        settings = {key: recipe.get(key) for key in schema.RECIPE}
        settings |= {k: ",".join(map(str, v)) for k, v in settings.items() if isinstance(v, list)}
        yield rows(schema.MODEL, name=pa.array([name]), recipe=json.dumps(recipe), **settings)
        targets = _columns(model.targets)
        yield rows(schema.IN_MODEL, source=targets["word"], target=name, **targets)
        table = model.neighbours()
        near = _columns(table.filter(pc.less_equal(table["rank"], ranks)))
        yield rows(
            schema.NEIGHBOUR, source=near["word"], target=near["neighbour"], model=name, **near
        )
        if has_features:
            yield _features(self.store.table(model.table_name("weights"), ["feature"])[0])
        if occurrences:
            cells = _columns(model.weights())
            word, feature = cells["word"], cells["feature"]
            yield rows(schema.OCCURS_WITH, source=word, target=feature, model=name, **cells)
        if self.store.has(model.table_name("clusters")):
            members = self.store.table(model.table_name("clusters"))
            members = members.filter(pc.is_in(members["word"], targets["word"]))
            numbers = members["cluster"].unique()
            yield rows(schema.CLUSTER, id=_ids(name, numbers), model=name, number=numbers)
            clusters = _ids(name, members["cluster"])
            yield rows(schema.IN_CLUSTER, source=members["word"], target=clusters, model=name)

    def _senses(self) -> Iterator[Rows]:
        def read(name: str) -> tuple[pa.ChunkedArray, dict[str, pa.ChunkedArray]]:
            table = self.store.table(name)
            return _ids(table["word"], table["sense"]), _columns(table)

        ids, senses = read("senses/senses")
        yield rows(schema.INDUCED_SENSE, id=ids, number=senses["sense"], **senses)
        yield rows(schema.USED_IN, source=senses["word"], target=ids)
        if self.taxonomy:
            synsets = senses["synset"].cast(pa.string())
            held = pc.is_in(synsets, self.taxonomy.synsets["id"])
            yield rows(schema.CLOSEST_TO, source=ids.filter(held), target=synsets.filter(held))
        if self.store.has("senses/contexts"):
            ids, contexts = read("senses/contexts")
            yield _features(contexts["feature"])
            yield rows(schema.TYPICAL_CONTEXT, source=ids, target=contexts["feature"], **contexts)
        if self.store.has("senses/neighbours"):
            ids, near = read("senses/neighbours")
            yield rows(schema.NEAR, source=ids, target=near["neighbour"], **near)


def is_traversable(model: Model) -> bool:
    """Whether the model's scores follow from its feature edges."""
    return bool(model.entry["traversable"]) and model.has_weights


def is_sparse(model: Model) -> bool:
    entry = model.entry
    return entry["cells"] < max(FEW_CELLS, MAX_FILL * entry["targets"] * entry["features"])


def deepest_rank(model: Model) -> int:
    return pc.max(model.targets["neighbours"]).as_py() or 0


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


@lru_cache(maxsize=4)
def _digest_of_taxonomy(taxonomy: Taxonomy) -> str:
    """The same for the same wordnet, whether it was stored, shipped or read from a file."""
    hashed = hashlib.sha256()
    for table in taxonomy.synsets, taxonomy.hypernyms, taxonomy.senses:
        for column in table.columns:
            if pa.types.is_integer(column.type):
                hashed.update(np.array(column, np.int32).tobytes())
            else:
                texts = column.cast(pa.string()).fill_null("").combine_chunks()
                whole = pa.ListArray.from_arrays([0, len(texts)], texts)
                hashed.update(pc.binary_join(whole, "\0")[0].as_buffer())
    return hashed.hexdigest()[:16]


def _features(names: pa.ChunkedArray) -> Rows:
    distinct = names.cast(pa.string()).unique()
    relations = pc.struct_field(pc.extract_regex(distinct, "^(?P<relation>[^:]*):"), 0)
    return rows(schema.FEATURE, name=distinct, relation=relations)


def _ids(owner: str | pa.ChunkedArray, numbers: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    text = owner if isinstance(owner, str) else owner.cast(pa.string())
    return pc.binary_join_element_wise(text, numbers.cast(pa.string()), "#")


def _columns(table: pa.Table) -> dict[str, pa.ChunkedArray]:
    return dict(zip(table.column_names, table.columns, strict=True))
