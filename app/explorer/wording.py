"""Plain words for models and relations."""

from __future__ import annotations

from wordkin.graph.models import Model

# How a group of contexts is headed, for a noun, in the order of a word sketch.
HEADINGS = {
    "adjective": "modified by",
    "object": "object of",
    "subject": "subject of",
    "coordination": "and / or",
    "compound-head": "in a compound before",
    "postmodifier": "with the phrase",
    "postmodifies": "after the noun",
    "complement": "complement of",
    "adverbial": "after the verb",
    "apposition": "in apposition to",
    "preposition": "after the preposition",
    "takes-preposition": "takes the preposition",
    "clause": "with a clause of",
    "window": "near",
    "previous-word": "right after",
    "next-word": "right before",
    "neighbour": "close to",
}
CONTEXTS = {
    "blend": "several kinds of context",
    "dep": "grammatical contexts",
    "window": "nearby words",
    "second-window": "the company of nearby words",
}


def split_feature(feature: str) -> tuple[str, str]:
    """A feature's relation and filler. Those of a count table may have no relation."""
    relation, colon, filler = feature.partition(":")
    return (relation, filler) if colon and filler else ("", feature)


def heading(relation: str, pos: str = "noun") -> str:
    # For verbs and adjectives the relations run the other way, so they keep their own names.
    known = HEADINGS.get(relation) if pos not in ("verb", "adj") else None
    return known or relation.replace("-", " ") or "occurs with"


def describe(model: Model) -> str:
    """What a model's likeness rests on."""
    recipe = model.entry["recipe"] or {}
    if not model.has_weights:
        return "imported"
    basis = CONTEXTS.get(recipe["contexts"], f"counts of {recipe['contexts']}")
    if recipe.get("relations"):
        basis = f"{', '.join(recipe['relations'])} contexts"
    if recipe.get("rounds"):
        basis = f"{basis} and shared neighbours" if recipe.get("combine") else "shared neighbours"
    return basis + (", split by sense" if recipe.get("clusters") else "")
