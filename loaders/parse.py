"""One view of a dependency parse, whether its labels are UD's or those of spaCy's English."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pyarrow as pa

from wordkin.core.arrays import Array
from wordkin.loaders.counts import TEXT
from wordkin.loaders.labels import Label
from wordkin.loaders.tags import Tag
from wordkin.loaders.tokens import NO_HEAD, TokenBatch

NONE = -1

# English writes a particle after its verb. Dutch and German, whose infinitives end in -n,
# write it in front, and their lemmas often hold it already.
ENGLISH_PARTICLES = frozenset("up out off down on away back around through along".split())  # noqa: SIM905


class Parse:
    """Arrays with an entry for each token, and a last one that `NONE` and `NO_HEAD` point to.

    `role` and `governor` are the label and the head as UD would have them, and `preposition`
    is the token of a noun's preposition.
    """

    def __init__(self, batch: TokenBatch) -> None:
        self.batch = batch
        self.head = np.append(batch.head, np.int32(NO_HEAD))
        self.label = np.append(batch.label, np.uint8(Label.OTHER))
        self.label[self.head == NO_HEAD] = Label.OTHER
        self.is_word = np.append(batch.is_word, False)
        self.is_noun = self.words_tagged(Tag.NOUN, Tag.PROPN)
        self.is_verb = self.words_tagged(Tag.VERB)
        self.conjuncts = self.labelled(Label.CONJUNCT)
        self.first = self._first_conjuncts()
        self.role, self.governor = self.label.copy(), self.head.copy()
        self.preposition = np.full(len(self.head), NONE, np.int32)
        self._attach_prepositions()
        self._share_verbs()

    def labelled(self, label: Label) -> Array:
        return np.flatnonzero(self.label == np.uint8(label))

    def in_role(self, role: Label) -> Array:
        return np.flatnonzero(self.role == np.uint8(role))

    def words_tagged(self, *tags: int) -> Array:
        return np.append(self.batch.tagged(*tags), False) & self.is_word

    def _first_conjuncts(self) -> Array:
        """The first member of each token's coordination: itself, outside one."""
        first = np.arange(len(self.head), dtype=np.int32)
        first[self.conjuncts] = self.head[self.conjuncts]
        # Each round doubles the reach, so this ends for the longest chain, and for a cycle.
        for _ in range(17):
            first[self.conjuncts] = first[first[self.conjuncts]]
        return first

    def _attach_prepositions(self) -> None:
        cases = self.labelled(Label.CASE)
        cases = cases[self.words_tagged(Tag.ADP, Tag.SCONJ)[cases]]
        nouns, earliest = np.unique(self.head[cases], return_index=True)
        self.preposition[nouns] = cases[earliest]

        nouns = self.labelled(Label.PREPOSITION_OBJECT)
        nouns = nouns[self.is_word[self.head[nouns]]]
        link = self.first[self.head[nouns]]
        self.preposition[nouns], self.governor[nouns] = self.head[nouns], self.head[link]
        phrase = np.where(self.is_noun[self.head[link]], Label.NOUN_MODIFIER, Label.OBLIQUE)
        cases_of = [self.label[link] == Label.AGENT, self.label[link] == Label.PREPOSITION]
        self.role[nouns] = np.select(cases_of, [Label.AGENT, phrase], Label.OTHER)

    def _share_verbs(self) -> None:
        """Give each member of a coordination the verb of the first."""
        members = self.conjuncts[self.is_verb[self.governor[self.first[self.conjuncts]]]]
        first, own = self.first[members], self.preposition[members]
        self.role[members], self.governor[members] = self.role[first], self.governor[first]
        self.preposition[members] = np.where(own == NONE, self.preposition[first], own)

    @cached_property
    def lexicon(self) -> tuple[pa.Array, Array]:
        """The batch's `vocabulary` and `word`, with each particle made part of its verb."""
        vocabulary, word = self.batch.vocabulary, self.batch.word.copy()
        particles = self.labelled(Label.PARTICLE)
        particles = particles[self.is_verb[self.head[particles]] & self.is_word[particles]]
        verbs, earliest = np.unique(self.head[particles], return_index=True)
        keys = word[verbs].astype(np.int64) * len(vocabulary) + word[particles[earliest]]
        pairs, which = np.unique(keys, return_inverse=True)
        parts = (vocabulary.take(part).to_pylist() for part in divmod(pairs, len(vocabulary)))
        word[verbs] = len(vocabulary) + which
        return pa.concat_arrays([vocabulary, pa.array(map(_particle_verb, *parts), TEXT)]), word


def _particle_verb(verb: str, particle: str) -> str:
    if particle in ENGLISH_PARTICLES or not verb.endswith(("en", "aan", "ijn", "eln", "tun")):
        return f"{verb} {particle}"
    return verb if verb.startswith(particle) else particle + verb
