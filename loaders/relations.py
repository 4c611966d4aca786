"""The eight dependency relations of Heylen et al. (2008), and the further ones of `best`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wordkin.core.arrays import Array, ranges
from wordkin.loaders.counts import joined
from wordkin.loaders.labels import Label
from wordkin.loaders.parse import NONE, Parse
from wordkin.loaders.tags import Tag

# Members of a longer list are paired with this many on each side, to keep the work linear.
MAX_COORDINATION = 100


class Links(NamedTuple):
    """Tokens, and for each the one or more tokens whose lemmas fill its feature."""

    tokens: Array
    fillers: tuple[Array, ...]


Relation = Callable[[Parse], Links]


def _under_verb(parse: Parse, *roles: Label) -> Array:
    tokens = np.concatenate([parse.in_role(role) for role in roles])
    return tokens[parse.is_verb[parse.governor[tokens]]]


def _argument(*roles: Label) -> Relation:
    def links(parse: Parse) -> Links:
        nouns = _under_verb(parse, *roles)
        return Links(nouns, (parse.governor[nouns],))

    return links


def _phrase_of_verb(role: Label) -> Relation:
    def links(parse: Parse) -> Links:
        nouns = _under_verb(parse, role)
        nouns = nouns[parse.preposition[nouns] != NONE]
        return Links(nouns, (parse.governor[nouns], parse.preposition[nouns]))

    return links


def _dependent(label: Label) -> Relation:
    def links(parse: Parse) -> Links:
        dependents = parse.labelled(label)
        dependents = dependents[parse.is_word[dependents]]
        return Links(parse.head[dependents], (dependents,))

    return links


def _postmodifier(parse: Parse) -> Links:
    nouns = parse.in_role(Label.NOUN_MODIFIER)
    nouns = nouns[parse.is_noun[nouns] & (parse.preposition[nouns] != NONE)]
    return Links(parse.governor[nouns], (parse.preposition[nouns], nouns))


def _apposition(parse: Parse) -> Links:
    nouns = parse.labelled(Label.APPOSITION)
    nouns = nouns[parse.is_noun[nouns]]
    return Links(parse.head[nouns], (nouns,))


def _coordination(parse: Parse) -> Links:
    members = np.union1d(parse.conjuncts, parse.first[parse.conjuncts])
    members = members[parse.is_noun[members]]
    members = members[np.argsort(parse.first[members], kind="stable")]
    group, place = parse.first[members], np.arange(len(members))
    later = np.minimum(np.searchsorted(group, group, "right") - place - 1, MAX_COORDINATION)
    left, right = np.repeat(members, later), members[ranges(place + 1, later)]
    return Links(np.concatenate([left, right]), (np.concatenate([right, left]),))


# In the paper's order, so that a relation can also be named by its number.
RELATIONS: dict[str, Relation] = {
    "subject": _argument(Label.SUBJECT, Label.AGENT),
    "object": _argument(Label.OBJECT),
    "complement": _phrase_of_verb(Label.OBLIQUE_ARGUMENT),
    "adverbial": _phrase_of_verb(Label.OBLIQUE),
    "adjective": _dependent(Label.ADJECTIVE),
    "postmodifier": _postmodifier,
    "apposition": _apposition,
    "coordination": _coordination,
}


def _inverse(relation: Relation) -> Relation:
    """The same link from its other end: `tax` has `of income`, so `income` has `tax of`."""

    def links(parse: Parse) -> Links:
        heads, (*between, dependents) = relation(parse)
        kept = parse.is_word[heads]
        return Links(dependents[kept], tuple(part[kept] for part in (heads, *between)))

    return links


def _preposition(parse: Parse) -> Links:
    nouns = np.flatnonzero(parse.preposition != NONE)
    return Links(nouns, (parse.preposition[nouns],))


def _takes_preposition(parse: Parse) -> Links:
    nouns, prepositions = _preposition(parse)
    return Links(parse.governor[nouns], prepositions)


MORE_RELATIONS: dict[str, Relation] = {
    "postmodifies": _inverse(_postmodifier),
    "preposition": _preposition,
    "takes-preposition": _takes_preposition,
    "compound-head": _inverse(_dependent(Label.COMPOUND)),
    "determiner": _dependent(Label.DETERMINER),
    "clause": _dependent(Label.CLAUSE),
}


class Observations(NamedTuple):
    """Tokens, and for each the position of its feature in `features`."""

    tokens: Array
    features: pa.Array
    columns: Array


def observe(
    parse: Parse, is_target: Array, pos: str, relations: Mapping[str, Relation] = RELATIONS
) -> Observations:
    """Find features such as `object:pay` and `postmodifier:of income`."""
    vocabulary, word = parse.lexicon
    is_target = np.append(is_target, False)
    tokens, columns, names, known = [], [], [], 0
    for name, relation in relations.items():
        links = relation(parse)
        if pos in ("verb", "adj"):
            links = _seen_from_filler(parse, links)
        kept = np.flatnonzero(is_target[links.tokens])
        fillers = [word[filler[kept]] for filler in links.fillers]
        column, example = _distinct(fillers, len(vocabulary))
        parts = [p for filler in fillers for p in (" ", vocabulary.take(filler[example]))]
        names.append(joined(f"{name}:", *parts[1:]))
        tokens.append(links.tokens[kept])
        columns.append(column + known)
        known += len(example)
    return Observations(np.concatenate(tokens), pa.concat_arrays(names), np.concatenate(columns))


def _seen_from_filler(parse: Parse, links: Links) -> Links:
    """For verbs and adjectives the noun is the feature: `pay` has `object:tax`."""
    kept = parse.words_tagged(Tag.NOUN, Tag.PROPN)[links.tokens]
    first, *rest = (filler[kept] for filler in links.fillers)
    return Links(first, (*rest, links.tokens[kept]))


def _distinct(columns: list[Array], size: int) -> tuple[Array, Array]:
    """Number the distinct rows of some columns of words, and give one position for each."""
    number = np.zeros(len(columns[0]), np.int32)
    for column in columns:
        encoded = pa.array(number.astype(np.int64) * size + column).dictionary_encode()
        number = np.asarray(encoded.indices)
    example = np.empty(len(encoded.dictionary), np.int64)
    example[number] = np.arange(len(number))
    return number, example
