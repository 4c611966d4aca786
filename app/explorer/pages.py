"""The routes that give web pages."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import FileResponse, RedirectResponse

from wordkin.core.errors import NotFoundError
from wordkin.explorer.entry import NEIGHBOURS, entry, nearest
from wordkin.explorer.gaps import gap, missing_words
from wordkin.explorer.lexicon import Lexicon
from wordkin.explorer.neighbourhood import Colour
from wordkin.explorer.pair import pair
from wordkin.explorer.parameters import Count, Several, Source, Turn, Word, Words
from wordkin.explorer.rendering import page, url

router = APIRouter()

SAMPLES = 12
GAPS = 15
REPORT = "report.html"
# The report has inline styles and images, and no scripts.
REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
)


@router.get("/")
def home(thesaurus: Source, lexicon: Words) -> Response:
    # Evenly spaced among the frequent words, and not picked for their looks.
    frequent = lexicon.models[0].words[:600] if lexicon.models else []
    words = frequent[:: max(len(frequent) // SAMPLES, 1)][:SAMPLES]
    return page(
        "home",
        lexicon=lexicon,
        name=thesaurus.folder.resolve().name,
        tokens=sum(record.get("tokens") or 0 for record in lexicon.store.manifest["inputs"]),
        taxonomy=thesaurus.taxonomy_or_none(lexicon.store),
        samples={word: nearest(lexicon.models[0], word, 4) for word in sorted(words)},
    )


@router.get("/word")
def word_page(
    thesaurus: Source,
    lexicon: Words,
    word: Word = "",
    model: Several = None,
    k: Count = NEIGHBOURS,
    senses: bool = False,
) -> Response:
    if not word.strip():
        return RedirectResponse("/")
    if (lemma := lexicon.lookup(word)) is None:
        return _unknown(lexicon, word)
    found = entry(thesaurus, lexicon, lemma, model, k, senses)
    return page("word", lexicon=lexicon, chosen=model, k=k, **found)


@router.get("/pair")
def pair_page(
    thesaurus: Source,
    lexicon: Words,
    word: Word,
    other: Word,
    model: str | None = None,
    k: Count = 15,
) -> Response:
    words = []
    for asked in word, other:
        if (lemma := lexicon.lookup(asked)) is None:
            return _unknown(lexicon, asked)
        words.append(lemma)
    chosen = lexicon.model_for(model, *words)
    found = pair(thesaurus, lexicon, chosen, *map(chosen.find, words))
    return page("pair", lexicon=lexicon, k=k, **found)


@router.get("/map")
def map_page(
    thesaurus: Source,
    lexicon: Words,
    word: Word,
    model: str | None = None,
    colour: Colour = "class",
) -> Response:
    if (lemma := lexicon.lookup(word)) is None:
        return _unknown(lexicon, word)
    chosen = lexicon.model_for(model, lemma)
    has_wordnet = thesaurus.taxonomy_or_none(lexicon.store) is not None
    return page(
        "map",
        lexicon=lexicon,
        word=chosen.find(lemma),
        model=chosen,
        colours={"class": "class" if has_wordnet else "nothing", "sense": "sense"},
        colour=colour,
    )


@router.get("/gaps")
def gaps_page(
    thesaurus: Source,
    lexicon: Words,
    console: Turn,
    model: str | None = None,
    word: Word = "",
    start: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    if (taxonomy := thesaurus.taxonomy_or_none(lexicon.store)) is None:
        raise NotFoundError(
            "This list needs a wordnet for the language of the corpus, and none is in use."
            " Start the explorer with --wordnet PATH."
        )
    chosen = lexicon.model_for(model, word)
    missing = missing_words(chosen, taxonomy)
    if word in missing:
        start = missing.index(word)
    gaps = [gap(console, chosen, taxonomy, each) for each in missing[start : start + GAPS]]
    values = {"start": start, "step": GAPS, "total": len(missing), "gaps": gaps}
    return page("gaps", lexicon=lexicon, model=chosen, taxonomy=taxonomy, **values)


@router.get("/report")
def report_page(thesaurus: Source) -> Response:
    is_written = (_report_folder(thesaurus.folder) / REPORT).is_file()
    return page("report", source=url(f"/report/{REPORT}") if is_written else None)


@router.get("/report/{name:path}")
def report_file(thesaurus: Source, name: str) -> Response:
    folder = _report_folder(thesaurus.folder)
    files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*.*")}
    if name not in files or not files[name].resolve().is_relative_to(folder):
        raise HTTPException(404, "The report has no such file")
    headers = {"Content-Security-Policy": REPORT_POLICY}
    return FileResponse(
        files[name], headers=headers, filename=None if name == REPORT else files[name].name
    )


def _report_folder(store: Path) -> Path:
    return store.resolve() / "report"


def _unknown(lexicon: Lexicon, word: str) -> Response:
    return page("unknown", 404, lexicon=lexicon, asked=word, suggestions=lexicon.suggest(word))
