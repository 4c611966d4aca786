"""The parts of speech that Wordkin tells apart, and what each tag set calls them."""

from enum import IntEnum

# Universal part-of-speech tags. UNKNOWN is a word in a corpus without tags.
Tag = IntEnum(
    "Tag",
    "UNKNOWN NOUN PROPN VERB ADJ ADV INTJ X ADP AUX CCONJ DET NUM PART PRON SCONJ SYM PUNCT",
    start=0,
)

STOP_TAGS = (Tag.ADP, Tag.AUX, Tag.CCONJ, Tag.DET, Tag.NUM, Tag.PART, Tag.PRON, Tag.SCONJ, Tag.SYM)

# The tags of the targets for each `--pos`; `any` takes every word that is no stop word.
TARGET_TAGS = {"noun": Tag.NOUN, "propn": Tag.PROPN, "verb": Tag.VERB, "adj": Tag.ADJ, "any": None}

TAGS = {tag.name: tag for tag in Tag} | {"CONJ": Tag.CCONJ, "SPACE": Tag.PUNCT}


def tag_of(universal: str, specific: str) -> Tag:
    """The tag of a token, from its universal and its language-specific tag."""
    return TAGS.get(universal.upper(), Tag.UNKNOWN)
