"""The parts of speech that Wordkin tells apart, and what each tag set calls them."""

import re
from enum import IntEnum
from functools import lru_cache

# Universal part-of-speech tags. UNKNOWN is a word in a corpus without tags.
Tag = IntEnum(
    "Tag",
    "UNKNOWN NOUN PROPN VERB ADJ ADV INTJ X ADP AUX CCONJ DET NUM PART PRON SCONJ SYM PUNCT",
    start=0,
)

STOP_TAGS = (Tag.ADP, Tag.AUX, Tag.CCONJ, Tag.DET, Tag.NUM, Tag.PART, Tag.PRON, Tag.SCONJ, Tag.SYM)

# The tags of the targets for each `--pos`; `any` takes every word that is no stop word.
TARGET_TAGS = {"noun": Tag.NOUN, "propn": Tag.PROPN, "verb": Tag.VERB, "adj": Tag.ADJ, "any": None}

UNIVERSAL = {tag.name: tag for tag in Tag} | {"SPACE": Tag.PUNCT}

# With TreeTagger's and Sketch Engine's additions.
PENN = {
    Tag.NOUN: "NNS?Z?",
    Tag.PROPN: "NN?PS?Z?",
    Tag.VERB: "V[BHV][DGNPZ]?",
    Tag.ADJ: "JJ[RS]?|AFX",
    Tag.ADV: "RB[RS]?|WRB",
    Tag.INTJ: "UH",
    Tag.X: "FW|LS|ADD|GW|XX",
    Tag.ADP: "IN|TO|RP",
    Tag.AUX: "MD",
    Tag.CCONJ: "CC",
    Tag.DET: "[PW]?DT",
    Tag.NUM: "CDZ?",
    Tag.PART: "POS",
    Tag.PRON: r"(PRP|PP|WP)[$Z]?|EX",
    Tag.SCONJ: "IN/THAT",
    Tag.SYM: "[$#]",
    Tag.PUNCT: r"""[.,:()"]|``|''|-[LR][RSC]B-|HYPH|NFP|SENT""",
}

# With the older Dutch tags of CoNLL-X, and Alpino's. Only a tag's first word has to match.
CGN = {
    Tag.PROPN: r"N\W.*EIGEN|SPEC\W+DEELEIGEN|NAME",
    Tag.NOUN: "N",
    Tag.VERB: "WW|V",
    Tag.ADJ: "ADJ",
    Tag.ADV: "BW",
    Tag.INTJ: "TSW|INT|TAG",
    Tag.X: "SPEC|MISC|MWU|FIXED",
    Tag.ADP: "VZ|PREP",
    Tag.SCONJ: r"VG\W+ONDER|COMP|COMPARATIVE",
    Tag.CCONJ: "VG|CONJ",
    Tag.DET: "LID|ART",
    Tag.NUM: "TW",
    Tag.PRON: "VNW",
    Tag.PUNCT: "LET|PUNC",
}

PATTERNS = [
    *((re.compile(f"(?:{pattern})$"), tag) for tag, pattern in PENN.items()),
    *((re.compile(rf"(?:{pattern})\b"), tag) for tag, pattern in CGN.items()),
]

# Only the universal tags set auxiliaries apart. Under the others, the lemma has to tell.
AUXILIARIES = ("be", "zijn", "worden", "zullen", "kunnen", "moeten", "mogen")


@lru_cache(1 << 12)
def tag_of(coarse: str, specific: str = "_") -> Tag:
    """The tag of a token, from the two tags that CoNLL gives it."""
    coarse, specific = coarse.strip().upper()[:100], specific.strip().upper()[:100]
    for name in coarse, specific:
        if name in UNIVERSAL:
            return UNIVERSAL[name]
    for name in specific, coarse:
        for pattern, tag in PATTERNS:
            if pattern.match(name):
                return tag
    return Tag.UNKNOWN
