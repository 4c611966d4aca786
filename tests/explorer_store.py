"""A small store with something for every view of the explorer."""

import random

from wordkin import Thesaurus
from wordkin.graph.store import edit
from wordkin.graph.taxonomy import Taxonomy
from wordkin.loaders.lexicons import Synset, Wordnet

from helpers import TOPICS, conllu, topical_corpus

AWKWARD = ["<img src=x onerror=alert(1)>", "=cmd", "o'x\"", "r&d#1", "../a", "null", "1e5", "$x"]
# `jaguar` has two senses, the wordnet lacks `wug`, and the queries' examples ask for `bank`.
GUESTS = {
    "animal": ["jaguar"],
    "vehicle": ["jaguar"],
    "fruit": ["wug"],
    "money": ["bank", *AWKWARD],
}
THEIRS = "word neighbour score\ndog cat 0.9\ncat horse 0.8\nhorse cow 0.7\ncow horse 0.7\n"


def explorer_store(folder):
    (folder / "corpus.conllu").write_text(topical_corpus() + "".join(_more_sentences()))
    (folder / "theirs.tsv").write_text(THEIRS.replace(" ", "\t"))
    thesaurus = Thesaurus(folder / "store")
    thesaurus.count(folder / "corpus.conllu")
    for model in "dep", "bow1", "second", "adj+senses":
        thesaurus.build(model)
    thesaurus.import_model(folder / "theirs.tsv", name="theirs")
    taxonomy = _english_above(thesaurus.model().words)
    with edit(thesaurus.folder) as draft:
        taxonomy.save(draft)
    thesaurus.save_senses()
    return thesaurus


def _more_sentences():
    """The guests, and enough different adjectives for a sense to stand on."""
    rng = random.Random(0)
    for topic, (nouns, verbs, _) in TOPICS.items():
        for noun in nouns.split() + GUESTS[topic]:
            for number in range(40):
                verb, adjective = rng.choice(verbs.split()), f"{topic}{number}ish"
                typed = f"we/PRON/2/nsubj {verb}/VERB/0/root {adjective}/ADJ/4/amod X/NOUN/2/obj"
                yield conllu(typed).replace("X", noun)


def _english_above(words):
    """The part of the shipped wordnet that these words need, which loads into a graph at once."""
    english = Taxonomy.english()
    rows = sorted(set(english.ancestors(words)[1][:, 0].tolist()))
    kept = english.synsets.select(["id", "label", "lexfile"]).take(rows).to_pylist()
    synsets = {row: Synset(**fields) for row, fields in zip(rows, kept, strict=True)}
    links = [(synsets[r].id, synsets[p].id) for r in rows for p in english.parents_of(r).tolist()]
    senses = zip(*english.senses.to_pydict().values(), strict=True)
    members = [(lemma, synsets[row].id) for lemma, row in senses if row in synsets]
    return Taxonomy.of(Wordnet(english.name, list(synsets.values()), links, members))
