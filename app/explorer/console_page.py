"""The route of the Cypher console."""

from __future__ import annotations

import re

from fastapi import APIRouter, Request, Response

from wordkin.core.errors import WordkinError
from wordkin.cypher.library import Query, library
from wordkin.explorer.console import as_typed, example_for, parameter_names
from wordkin.explorer.guard import is_from_elsewhere
from wordkin.explorer.lexicon import Lexicon
from wordkin.explorer.parameters import Turn, Typed, Words
from wordkin.explorer.rendering import page

router = APIRouter()

OPENING_COMMENT = re.compile(r"\A(//.*\n)+")  # the heading and the fields say the same
FIRST_QUERY = """MATCH (w:Word)-[n:NEIGHBOUR]->(v:Word)
WHERE n.rank = 1 AND w.frequency >= 100
RETURN w.lemma AS word, v.lemma AS neighbour, n.model AS model, n.score AS score
ORDER BY score DESC
LIMIT 20"""


@router.get("/console")
def console_page(
    request: Request, lexicon: Words, console: Turn, typed: Typed, query: str = ""
) -> Response:
    example, fields, result, problem, status = None, {}, None, None, 200
    try:
        example = example_for(query)
        defaults = _defaults(example, lexicon) if example else {}
        fields = {name: typed.get(name, defaults.get(name, "")) for name in parameter_names(query)}
        if untried := [name for name in fields if name not in typed | defaults]:
            problem = f"Give a value for ${untried[0]} above, and run the query again."
        elif query.strip() and is_from_elsewhere(request.headers):
            problem = "This query came from another site, so it has not been run."
        elif query.strip():
            result = console.run(query, fields)
    except WordkinError as error:
        problem, status = str(error), 400
    return page(
        "console",
        status,
        lexicon=lexicon,
        console=console,
        library=library().values(),
        example=example,
        text=OPENING_COMMENT.sub("", example.text) if example else query or FIRST_QUERY,
        fields=fields,
        again={"query": example.name if example else query}
        | {f"${name}": value for name, value in fields.items()},
        result=result,
        problem=problem,
    )


def _defaults(example: Query, lexicon: Lexicon) -> dict[str, str]:
    """The query's own examples, or in their place a model and words that this store has."""
    values = {name: as_typed(value) for name, value in example.examples.items()}
    models = lexicon.store.manifest["models"]
    if not models:
        return values
    for name, stand_in in ("model", lexicon.models[0]), ("other_model", lexicon.models[-1]):
        if name in values and values[name] not in models:
            values[name] = stand_in.name
    model = lexicon.model_for(values.get("model"))
    for name, word in zip(("word", "other"), model.words, strict=False):
        if values.get(name) and values[name] not in model.positions:
            values[name] = word
    return values
