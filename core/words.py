"""The one spelling under which a word is counted, stored and looked up."""

import unicodedata


def normalise(word: str) -> str:
    """Lower case, in NFC."""
    return unicodedata.normalize("NFC", word.lower())


def wordnet_key(word: str) -> str:
    """To a wordnet, a space and `_` are the same."""
    return normalise(word).replace("_", " ")
