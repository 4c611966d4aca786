"""Wu-Palmer over all senses of word pairs, beside NLTK."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.harness import Result, Setting, agree, timed
from benchmarks.nltk_wordnet import nltk_wordnet
from wordkin.graph.taxonomy import Taxonomy

NLTK_PAIRS = 2_000


def with_nltk(wordnet: Any, pairs: Any) -> list[float]:
    def senses(word: str) -> list[Any]:
        return [lemma.synset() for lemma in wordnet.lemmas(word.replace(" ", "_"), "n")]

    return [max(s.wup_similarity(t) for s in senses(a) for t in senses(b)) for a, b in pairs]


def run(setting: Setting) -> Iterator[Result]:
    english, wordnet = Taxonomy.english(), nltk_wordnet(setting.scratch)
    pairs = setting.thesaurus.model("dep").neighbours().to_pandas()
    pairs = pairs[english.relate(pairs.word, pairs.neighbour).relation.notna()]
    for name, some in {
        "all pairs of `dep`": pairs,
        "the same, shuffled": pairs.sample(frac=1, random_state=0),
        "its nearest pairs": pairs[pairs["rank"] == 1],
    }.items():
        ours, related = timed(lambda some=some: english.relate(some.word, some.neighbour), 5)
        sample = related.sample(NLTK_PAIRS, random_state=0)
        theirs, scores = timed(lambda s=sample: with_nltk(wordnet, s.iloc[:, :2].to_numpy()), 2)
        # NLTK picks the shared hypernym in another way, and so differs on one near pair in ten.
        same = np.isclose(sample.wu_palmer, scores).mean()
        agree(same > 0.85, "Wu-Palmer")
        remark = f"{len(some):,} pairs, {len(some) / ours / 1e6:.1f}M/s; {same:.0%} equal NLTK's"
        peer, theirs = f"NLTK, scaled from {NLTK_PAIRS:,}", theirs * len(some) / NLTK_PAIRS
        yield Result(f"Wu-Palmer, {name}", ours, peer, theirs, remark)
