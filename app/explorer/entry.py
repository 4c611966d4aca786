"""A word's page: its neighbours, sketch, senses and place in the taxonomy."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from wordkin.core.errors import NotFoundError
from wordkin.explorer.frames import Row, records
from wordkin.explorer.lexicon import Lexicon
from wordkin.explorer.places import places
from wordkin.explorer.sketch import forms_of, sketch
from wordkin.graph.models import Model
from wordkin.graph.taxonomy import LABELS, Taxonomy
from wordkin.thesaurus import Thesaurus

SIDE_BY_SIDE = 4  # models that are shown until the user chooses
NEIGHBOURS = 12


def entry(
    thesaurus: Thesaurus,
    lexicon: Lexicon,
    word: str,
    models: list[str] | None = None,
    k: int = NEIGHBOURS,
) -> Row:
    store, having = lexicon.store, lexicon.models_with(word)
    shown = [Model.of(store, name) for name in dict.fromkeys(models or ())] or having[:SIDE_BY_SIDE]
    lists = {model: nearest(model, word, k) for model in shown}
    taxonomy = thesaurus.taxonomy_or_none(store)
    mark_relations(taxonomy, word, [row for rows in lists.values() for row in rows])
    forms = forms_of(store, word)
    sketched = next((m for m in (*shown, *having) if m.has_weights and word in m.positions), None)
    return {
        "word": word,
        "forms": forms,
        "lists": lists,
        "sketched": sketched,
        "sketch": sketch(sketched, word, forms) if sketched else [],
        "senses": senses_of(thesaurus, lexicon, word),
        "taxonomy": taxonomy,
        "places": places(taxonomy, word) if taxonomy else [],
    }


def nearest(model: Model, word: str, k: int | None = None) -> list[Row]:
    """A word's neighbours in a model, which may lack it."""
    if word not in model.positions:
        return []
    return model.neighbours(word).drop_columns("word").slice(0, k).to_pylist()


def mark_relations(taxonomy: Taxonomy | None, word: str, rows: Iterable[Row]) -> None:
    """Add to each row what its neighbour is to the word; None if the wordnet cannot say."""
    rows = list(rows)
    others = list(dict.fromkeys(row["neighbour"] for row in rows))
    marks: dict[str, Row] = {}
    if taxonomy and others:
        at = np.arange(1, len(others) + 1)
        found = taxonomy.compare([word, *others], np.zeros_like(at), at)
        measured = zip(others, found.known, found.labels, found.wu_palmer.tolist(), strict=True)
        marks = {
            other: {"relation": LABELS[label], "wu_palmer": wu_palmer}
            for other, is_known, label, wu_palmer in measured
            if is_known
        }
    for row in rows:
        row |= marks.get(row["neighbour"], {"relation": None, "wu_palmer": None})


def senses_of(thesaurus: Thesaurus, lexicon: Lexicon, word: str) -> list[Row]:
    """The word's induced senses, if it has any."""
    if not lexicon.store.has("senses/senses"):
        return []
    try:
        return records(thesaurus.senses(word))
    except NotFoundError:
        return []
