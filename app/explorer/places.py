"""Where a word stands in the taxonomy."""

from __future__ import annotations

import pyarrow.compute as pc

from wordkin.core.words import wordnet_key
from wordkin.explorer.frames import Row
from wordkin.graph.taxonomy import Taxonomy


def places(taxonomy: Taxonomy, word: str) -> list[Row]:
    """Each of the word's synsets, with its synonyms, the labels above it and those just below."""
    rows = taxonomy.senses_of(word)
    synsets = taxonomy.synsets.take(rows).to_pylist()
    labels, senses, links = taxonomy.synsets["label"], taxonomy.senses, taxonomy.hypernyms
    for row, synset in zip(rows.tolist(), synsets, strict=True):
        members = senses["lemma"].filter(pc.equal(senses["synset"], row)).to_pylist()
        children = links["child"].filter(pc.equal(links["parent"], row)).to_pylist()
        synset["synonyms"] = [member for member in members if member != wordnet_key(word)]
        synset["above"] = labels_above(taxonomy, row)
        synset["below"] = list(dict.fromkeys(labels[child].as_py() for child in children))
    return synsets


def labels_above(taxonomy: Taxonomy, synset: int) -> list[str]:
    """The longest path to a root, which is the one that gives a synset its depth."""
    labels = []
    while len(parents := taxonomy.parents_of(synset)):
        synset = int(parents[taxonomy.depth[parents].argmax()])
        labels.append(taxonomy.synsets["label"][synset].as_py())
    return labels
