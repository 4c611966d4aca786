"""The dependency labels that Wordkin tells apart, and what each scheme calls them."""

from enum import IntEnum, auto


class Label(IntEnum):
    OTHER = 0
    SUBJECT = auto()
    OBJECT = auto()
    ADJECTIVE = auto()
    APPOSITION = auto()
    CONJUNCT = auto()
    PARTICLE = auto()
    AGENT = auto()  # of a passive: the noun in UD, and its preposition in spaCy
    COMPOUND = auto()
    DETERMINER = auto()
    CLAUSE = auto()  # that modifies a noun
    # In UD a preposition hangs under its noun.
    CASE = auto()
    OBLIQUE = auto()
    OBLIQUE_ARGUMENT = auto()
    NOUN_MODIFIER = auto()
    # In spaCy's English a noun hangs under its preposition.
    PREPOSITION = auto()
    PREPOSITION_OBJECT = auto()


# The two schemes agree on the names that they share, so one table serves a file in either.
LABELS = {
    "nsubj": Label.SUBJECT,
    "obj": Label.OBJECT,
    "dobj": Label.OBJECT,
    "nsubj:pass": Label.OBJECT,
    "nsubjpass": Label.OBJECT,
    "amod": Label.ADJECTIVE,
    "appos": Label.APPOSITION,
    "conj": Label.CONJUNCT,
    "compound:prt": Label.PARTICLE,
    "prt": Label.PARTICLE,
    "obl:agent": Label.AGENT,
    "agent": Label.AGENT,
    "case": Label.CASE,
    "obl": Label.OBLIQUE,
    "obl:arg": Label.OBLIQUE_ARGUMENT,
    "nmod": Label.NOUN_MODIFIER,
    "compound": Label.COMPOUND,
    "nmod:poss": Label.OTHER,
    "det": Label.DETERMINER,
    "acl": Label.CLAUSE,
    "relcl": Label.CLAUSE,
    "prep": Label.PREPOSITION,
    "pobj": Label.PREPOSITION_OBJECT,
}


def label_of(name: str) -> Label:
    """A subtype that the table lacks, such as `obl:tmod`, counts as its main type."""
    name = name.strip().lower()
    return LABELS.get(name, LABELS.get(name.partition(":")[0], Label.OTHER))
