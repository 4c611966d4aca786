"""Why two words are neighbours, and what sets them apart."""

from __future__ import annotations

from wordkin.explorer.entry import nearest
from wordkin.explorer.frames import Row, records
from wordkin.explorer.lexicon import Lexicon
from wordkin.graph.models import Model
from wordkin.thesaurus import Thesaurus

APART = 10


def pair(thesaurus: Thesaurus, lexicon: Lexicon, model: Model, word: str, other: str) -> Row:
    standings = {
        each: next((row for row in nearest(each, word) if row["neighbour"] == other), None)
        for each in lexicon.models_with(word)
        if other in each.positions
    }
    shared, apart = [], []
    if model.has_weights:
        shared = records(thesaurus.explain(word, other, model=model.name))
        features = {row["feature"] for row in shared}
        apart = [(each, _strongest(model, each, features)) for each in (word, other)]
    taxonomy = thesaurus.taxonomy_or_none(lexicon.store)
    return {
        "word": word,
        "other": other,
        "model": model,
        "standings": standings,
        "shared": shared,
        "apart": apart,
        "mutual": shared_neighbours(model, word, other),
        "taxonomy": taxonomy,
        "link": _link(thesaurus, word, other) if taxonomy else None,
    }


def shared_neighbours(model: Model, word: str, other: str) -> list[Row]:
    """The words in both lists, those near the top of both first."""
    ranks = {row["neighbour"]: row["rank"] for row in nearest(model, other)}
    both = [
        {"neighbour": row["neighbour"], "rank": row["rank"], "other_rank": ranks[row["neighbour"]]}
        for row in nearest(model, word)
        if row["neighbour"] in ranks
    ]
    return sorted(both, key=lambda row: row["rank"] + row["other_rank"])


def _strongest(model: Model, word: str, without: set[str]) -> list[Row]:
    """Contexts that were seen once have high weights by chance, so they only fill up the list."""
    rows = (row for row in model.weights(word).to_pylist() if row["feature"] not in without)
    chosen = sorted(rows, key=lambda row: (row["count"] < 2, -row["weight"]))[:APART]
    return sorted(chosen, key=lambda row: -row["weight"])


def _link(thesaurus: Thesaurus, word: str, other: str) -> Row | None:
    """The lowest shared hypernym, the two ways down from it, and the measures."""
    if not (path := records(thesaurus.hypernym_path(word, other))):
        return None
    (top,) = (synset for synset in path if synset["step"] == "shared")
    return {
        **records(thesaurus.relate(word, other))[0],
        "top": top,
        "left": [synset for synset in reversed(path) if synset["step"] == "up"],
        "right": [synset for synset in path if synset["step"] == "down"],
    }
