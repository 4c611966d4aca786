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
from wordkin.graph.senses import has_current_senses, stored_senses
from wordkin.graph.store import Store
from wordkin.graph.taxonomy import LABELS, Taxonomy
from wordkin.models.build import TooLittleData
from wordkin.thesaurus import Thesaurus

SIDE_BY_SIDE = 4  # models that are shown until the user chooses
NEIGHBOURS = 12


def entry(
    thesaurus: Thesaurus,
    lexicon: Lexicon,
    word: str,
    models: list[str] | None = None,
    k: int = NEIGHBOURS,
    find_senses: bool = False,
) -> Row:
    store, having = lexicon.store, lexicon.models_with(word)
    shown = [Model.of(store, name) for name in dict.fromkeys(models or ())] or having[:SIDE_BY_SIDE]
    lists = {model: nearest(model, word, k) for model in shown}
    taxonomy = thesaurus.taxonomy_or_none(store)
    mark_relations(taxonomy, word, [row for rows in lists.values() for row in rows])
    find_senses = find_senses or has_saved_senses(thesaurus, store, word)
    sketched = next((m for m in (*shown, *having) if m.has_weights and word in m.positions), None)
    return {
        "word": word,
        "forms": forms_of(store, word),
        "lists": lists,
        "sketched": sketched,
        "sketch": sketch(sketched, word) if sketched else [],
        "senses": senses_of(thesaurus, word) if find_senses else None,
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


def has_saved_senses(thesaurus: Thesaurus, store: Store, word: str) -> bool:
    """Senses that are not saved take seconds to find, so a page finds them only on request."""
    are_usable = thesaurus.wordnet is None and has_current_senses(store)
    return are_usable and len(stored_senses(store, word)[0]) > 0


def senses_of(thesaurus: Thesaurus, word: str) -> list[Row]:
    """The word's senses; none if it is too rare, or the corpus has no parse."""
    try:
        return records(thesaurus.senses(word))
    except (NotFoundError, TooLittleData):
        return []
