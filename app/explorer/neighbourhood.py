"""The words and links of a neighbourhood's picture."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from wordkin.explorer.entry import senses_of
from wordkin.explorer.frames import Row
from wordkin.explorer.lexicon import Lexicon
from wordkin.graph.models import Model
from wordkin.graph.senses import has_current_senses
from wordkin.graph.taxonomy import Taxonomy
from wordkin.thesaurus import Thesaurus

Colour = Literal["class", "sense"]
AROUND_CENTRE = 16
AROUND_SENSE = 7
AROUND_OTHERS = 6  # new words for each one that is opened
CROSS_LINKS = 4  # two words that are shown anyway are linked up to this rank


def neighbourhood(
    thesaurus: Thesaurus,
    lexicon: Lexicon,
    model: Model,
    word: str,
    opened: Sequence[str] = (),
    colour: Colour = "class",
) -> Row:
    """A word's neighbours, and in turn those of each opened word that is in the picture by then."""
    parents: dict[str, str | None] = {word: None}
    senses: dict[str, str | None] = {}
    links: dict[tuple[str, str], float | None] = {}

    def attach(source: str, target: str, score: float | None) -> None:
        parents.setdefault(target, source)
        senses.setdefault(target, senses.get(source))
        if (target, source) not in links:
            links[source, target] = score

    scores = dict(_nearest(model, word, AROUND_CENTRE))
    for sense in senses_of(thesaurus, word) if colour == "sense" else ():
        members = [member for member in sense["neighbours"] if member in model.positions]
        for member in members[:AROUND_SENSE]:
            senses.setdefault(member, f"{sense['sense']}. {sense['label']}")
    # The whole word's neighbours mostly belong to its main sense, and would drown the others.
    for target in list(senses) or scores:
        attach(word, target, scores.get(target))
    for source in opened:
        near = _nearest(model, source, AROUND_CENTRE) if source in parents else []
        for target, score in [row for row in near if row[0] not in parents][:AROUND_OTHERS]:
            attach(source, target, score)
    for source in parents:
        for target, score in _nearest(model, source, CROSS_LINKS):
            if target in parents and (target, source) not in links:
                links[source, target] = score
    taxonomy = thesaurus.taxonomy_or_none(lexicon.store)
    groups = (
        senses
        if colour == "sense"
        else lexicon.store.cached("classes", lambda: _classes(taxonomy, lexicon))
    )
    nodes = [
        {
            "word": each,
            "parent": parent,
            "frequency": lexicon.frequencies[each],
            "group": None if parent is None else groups.get(each),
        }
        for each, parent in parents.items()
    ]
    return {
        "model": model.name,
        "nodes": nodes,
        "links": [{"source": a, "target": b, "score": score} for (a, b), score in links.items()],
    }


def _nearest(model: Model, word: str, k: int) -> list[tuple[str, float]]:
    """From lists that are kept in memory, because a picture asks for those of all its words."""
    key = "near pairs", model.name
    targets, _, neighbours, scores = model.store.cached(key, lambda: model.pairs(AROUND_CENTRE))
    start, stop = np.searchsorted(targets, model.positions[word] + np.arange(2))
    rows = range(start, min(stop, start + k))
    return [(model.words[neighbours[row]], float(scores[row])) for row in rows]


def _classes(taxonomy: Taxonomy | None, lexicon: Lexicon) -> dict[str, str | None]:
    """Each word's class: that of its main sense in the corpus, if senses are saved.

    Otherwise all its synsets vote, as in the analyses, although that makes `tree` a person.
    """
    if taxonomy is None:
        return {}
    classes = dict(zip(lexicon.words, taxonomy.semantic_classes(lexicon.words), strict=True))
    if has_current_senses(lexicon.store):
        main = lexicon.store.table("senses/senses").filter(pc.field("sense") == 1)
        synsets = taxonomy.synsets.take(pc.index_in(main["synset"], taxonomy.synsets["id"]))
        for word, synset in zip(main["word"].to_pylist(), synsets.to_pylist(), strict=True):
            if synset["lexfile"]:
                # `Tops` holds the synsets that the other files are named after.
                classes[word] = synset["label" if synset["lexfile"] == "Tops" else "lexfile"]
    return classes
