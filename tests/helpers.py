"""Typed-in parses, a small synthetic corpus, and a way to call the command line."""

import os
import random
from pathlib import Path

import pandas as pd
import pytest

EXPECTED = Path(__file__).parent / "expected"


def need(is_there, why):
    """Skip a test whose outside tool or data is missing. In CI that is a failure."""
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


def expected(name):
    return pd.read_csv(EXPECTED / name, sep="\t", keep_default_na=False, quoting=3)


def conllu(*sentences):
    """CoNLL-U for sentences of `lemma/TAG/head/label` tokens. `form=lemma` sets the form apart."""
    lines = []
    for sentence in sentences:
        for number, token in enumerate(sentence.split(), 1):
            word, tag, head, label = token.rsplit("/", 3)
            form, _, lemma = word.rpartition("=") if word[1:].count("=") else ("", "", word)
            fields = [number, form or lemma, lemma, tag, "_", "_", head, label, "_", "_"]
            lines.append("\t".join(map(str, fields)))
        lines.append("")
    return "\n".join(lines) + "\n"


# Nouns of a topic share its verbs and adjectives, so their nearest neighbours lie within it.
TOPICS = {
    "fruit": ("apple pear orange lemon melon plum", "eat peel pick squeeze", "ripe juicy sweet"),
    "vehicle": ("car automobile truck bus van taxi", "drive park repair rent", "fast rusty red"),
    "animal": ("dog cat horse cow wolf puppy", "feed train tame stroke", "wild hungry furry"),
    "money": ("tax levy fee duty tariff fine", "pay raise impose collect", "high annual unfair"),
}


def topical_corpus(sentences=3_000, seed=0):
    rng = random.Random(seed)
    typed = []
    for _ in range(sentences):
        nouns, verbs, adjectives = (words.split() for words in rng.choice(list(TOPICS.values())))
        noun, other = rng.choices(nouns, weights=range(len(nouns) + 2, 2, -1), k=2)
        sentence = (
            f"we/PRON/2/nsubj {rng.choice(verbs)}/VERB/0/root the/DET/5/det"
            f" {rng.choice(adjectives)}/ADJ/5/amod {noun}{rng.choice(['', 's'])}={noun}/NOUN/2/obj"
        )
        if other != noun and rng.random() < 0.2:
            sentence += f" and/CCONJ/7/cc {other}/NOUN/5/conj"
        typed.append(sentence + " ./PUNCT/2/punct")
    return conllu(*typed)
