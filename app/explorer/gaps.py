"""Words that the wordnet lacks, and where each might go."""

from __future__ import annotations

from itertools import compress

import pyarrow.compute as pc

from wordkin.explorer.console import Console
from wordkin.explorer.entry import nearest
from wordkin.explorer.frames import Row
from wordkin.explorer.places import labels_above
from wordkin.graph.models import Model
from wordkin.graph.taxonomy import Taxonomy

PLACES = 3


def missing_words(model: Model, taxonomy: Taxonomy) -> list[str]:
    """Most frequent first."""
    return list(compress(model.words, ~taxonomy.knows(model.words)))


def gap(console: Console, model: Model, taxonomy: Taxonomy, word: str) -> Row:
    """The synsets for which the word's neighbours vote."""
    result = console.run("extension", {"word": word, "model": model.name, "limit": str(PLACES)})
    places = [dict(zip(result.columns, row, strict=True)) for row in result.rows]
    for place in places:
        row = pc.index(taxonomy.synsets["id"], place["synset"]).as_py()
        place["above"] = labels_above(taxonomy, row)[:2]
    return {
        "word": word,
        "neighbours": [row["neighbour"] for row in nearest(model, word, 4)],
        "places": places,
    }
