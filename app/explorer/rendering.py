"""Fill the templates. Every value is escaped, and every link is made by `url`."""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import urlencode

from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from wordkin.explorer.wording import describe, heading, split_feature


def url(path: str, /, **parameters: Any) -> str:
    """Words go in the query string, because a browser would rewrite `..` or `a/b` in a path.

    >>> url("/word", word="r&d", model=["dep", "adj+senses"], k=None)
    '/word?word=r%26d&model=dep&model=adj%2Bsenses'
    """
    query = urlencode({k: v for k, v in parameters.items() if v is not None}, doseq=True)
    return f"{path}?{query}" if query else path


def cut_at(sentence: str, forms: list[str]) -> list[str]:
    """A sentence in parts, of which every second one is a form of the headword.

    >>> cut_at("Taxes on taxis.", ["tax", "taxes"])
    ['', 'Taxes', ' on taxis.']
    """
    spellings = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
    return re.split(rf"(?<!\w)({spellings})(?!\w)", sentence, flags=re.IGNORECASE)


def cell(value: Any) -> str:
    """A value in a query's result, as it is shown.

    >>> cell(["tax", 0.123456, None, {"kind": "Word"}])
    'tax, 0.1235, , {kind: Word}'
    """
    if isinstance(value, list):
        return ", ".join(map(cell, value))
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {cell(item)}" for key, item in value.items()) + "}"
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 5e-4 else f"{value:.4f}"
    return "" if value is None else str(value)


TEMPLATES = Environment(
    loader=PackageLoader("wordkin.explorer"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals |= {f.__name__: f for f in (url, cut_at, describe, heading, split_feature)}
TEMPLATES.filters |= {"cell": cell, "thousands": "{:,.0f}".format, "score": "{:.3f}".format}


def page(view: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(TEMPLATES.get_template(f"{view}.html").render(view=view, **values), status)
