"""The JSON API. docs/explorer.md describes it."""

from __future__ import annotations

import re
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query, Response

from wordkin.core.errors import WordkinError
from wordkin.explorer.entry import mark_relations, nearest
from wordkin.explorer.frames import Row, records
from wordkin.explorer.neighbourhood import Colour, neighbourhood
from wordkin.explorer.parameters import Count, Several, Source, Turn, Typed, Word, Words
from wordkin.explorer.wording import describe
from wordkin.graph.models import Model

router = APIRouter(prefix="/api")

MAX_TERMS = 64
TERM = re.compile(r"[^\s,;:!?()\[\]{}\"“”]+")
Score = Annotated[float | None, Query(allow_inf_nan=False)]


@router.get("/models")
def models(lexicon: Words) -> list[Row]:
    return [
        {
            "name": model.name,
            "description": describe(model),
            "words": len(model.words),
            "has_contexts": model.has_weights,
            "is_stale": model.is_stale,
        }
        for model in lexicon.models
    ]


@router.get("/complete")
def complete(lexicon: Words, prefix: Word, k: Count = 10) -> list[Row]:
    words = lexicon.complete(prefix, k)
    return [{"word": word, "frequency": lexicon.frequencies[word]} for word in words]


@router.get("/neighbours")
def neighbours(
    thesaurus: Source, lexicon: Words, word: Word, model: str | None = None, k: Count = 10
) -> list[Row]:
    chosen = Model.of(lexicon.store, model)
    word = chosen.find(word)
    rows = [{"word": word, **row} for row in nearest(chosen, word, k)]
    mark_relations(thesaurus.taxonomy_or_none(lexicon.store), word, rows)
    return rows


@router.get("/expand")
def expand(
    lexicon: Words,
    text: Annotated[str, Query(max_length=2_000)],
    model: str | None = None,
    k: Count = 5,
    min_score: Score = None,
) -> list[Row]:
    """Each term of a search with its neighbours. An unknown term is no error, and gets none."""
    chosen = Model.of(lexicon.store, model)
    terms = [term for piece in TERM.findall(text) if (term := piece.strip(".'‘’"))]
    if len(terms) > MAX_TERMS:
        raise WordkinError(f"The text has {len(terms)} terms, and may have {MAX_TERMS}.")
    expanded = []
    for term in terms:
        word = chosen.lookup(term)
        rows = nearest(chosen, word, k) if word else []
        kept = [row for row in rows if min_score is None or row["score"] >= min_score]
        expanded.append({"term": term, "word": word, "neighbours": kept})
    return expanded


@router.get("/contexts")
def contexts(thesaurus: Source, word: Word, model: str | None = None, k: Count = 50) -> list[Row]:
    return records(thesaurus.contexts(word, model=model).head(k))


@router.get("/explain")
def explain(
    thesaurus: Source, word: Word, other: Word, model: str | None = None, k: Count = 50
) -> list[Row]:
    return records(thesaurus.explain(word, other, model=model).head(k))


@router.get("/senses")
def senses(thesaurus: Source, word: Word) -> list[Row]:
    return records(thesaurus.senses(word))


@router.get("/neighbourhood")
def picture(
    thesaurus: Source,
    lexicon: Words,
    word: Word,
    model: str | None = None,
    open: Several = None,
    colour: Colour = "class",
) -> Row:
    chosen = Model.of(lexicon.store, model)
    return neighbourhood(thesaurus, lexicon, chosen, chosen.find(word), open or (), colour)


@router.get("/query")
def query(console: Turn, query: str, fields: Typed) -> Row:
    return asdict(console.run(query, fields))


@router.get("/query.csv")
def query_as_csv(console: Turn, query: str, fields: Typed) -> Response:
    result = console.run(query, fields)
    name = f"first-{len(result.rows)}-rows" if result.is_cut else "result"
    headers = {"Content-Disposition": f'attachment; filename="wordkin-{name}.csv"'}
    return Response(result.csv(), headers=headers, media_type="text/csv")
