"""Write neighbour lists: as tables, as a synonym file for a search engine, and as SKOS."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wordkin.analysis.selection import Pairs
from wordkin.core.errors import WordkinError
from wordkin.core.spreadsheets import defuse
from wordkin.graph.counts import load_counts
from wordkin.graph.models import Model

COLUMNS = ("word", "rank", "neighbour", "score")
BLOCK_ROWS = 1 << 16
MIN_FORM_COUNT = 2  # a form that is seen once is often a slip of the lemmatiser


@dataclass(frozen=True)
class Labelling:
    """What a thesaurus file says besides its words."""

    remark: str = ""
    language: str | None = None
    base: str | None = None  # the start of each concept's IRI

    def __post_init__(self) -> None:
        if self.language and not re.fullmatch(r"[a-zA-Z]+(-[a-zA-Z0-9]+)*", self.language):
            raise WordkinError(f"{self.language!r} is not a language tag such as en or nl-BE.")
        if self.base and not re.fullmatch(r'[a-zA-Z][\w+.-]*:[^\x00-\x20<>"{}|^`\\]*', self.base):
            raise WordkinError(f"{self.base!r} is not an IRI such as https://example.org/terms/.")


def write_tsv(pairs: Pairs, path: Path, labelling: Labelling) -> None:
    _write_delimited(pairs, path, "\t", "utf-8")


def write_csv(pairs: Pairs, path: Path, labelling: Labelling) -> None:
    _write_delimited(pairs, path, ",", "utf-8-sig")  # without the mark, Excel garbles accents


def _write_delimited(pairs: Pairs, path: Path, separator: str, encoding: str) -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerow(COLUMNS)
        writer.writerows(_rows(pairs, defuse))


def write_json_lines(pairs: Pairs, path: Path, labelling: Labelling) -> None:
    line = '{"word": %s, "rank": %s, "neighbour": %s, "score": %s}\n'
    rows = _rows(pairs, lambda word: json.dumps(word, ensure_ascii=False))
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(line % row for row in rows)


def write_parquet(pairs: Pairs, path: Path, labelling: Labelling) -> None:
    with pq.ParquetWriter(path, pairs.where(slice(0)).table().schema) as writer:
        for block in _blocks(pairs):
            writer.write_table(block.table())


def _rows(pairs: Pairs, spell: Callable[[str], str]) -> Iterator[tuple[str, int, str, str]]:
    words = np.array([spell(word) for word in pairs.model.words], object)
    for block in _blocks(pairs):
        scores = pa.array(block.score).cast(pa.string()).to_pylist()
        columns = words[block.target], block.rank.tolist(), words[block.neighbour], scores
        yield from zip(*columns, strict=True)


def _blocks(pairs: Pairs) -> Iterator[Pairs]:
    for start in range(0, len(pairs.rank), BLOCK_ROWS):
        yield pairs.where(slice(start, start + BLOCK_ROWS))


def write_solr(pairs: Pairs, path: Path, labelling: Labelling) -> None:
    """A one-way rule for each word, as being near is neither mutual nor transitive."""
    forms = _forms(pairs.model)

    def terms(*words: str) -> str:
        spellings = (" ".join(form.split()) for word in words for form in (word, *forms[word]))
        return ", ".join(re.sub(r"[\\,=#]", r"\\\g<0>", s) for s in dict.fromkeys(spellings))

    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"# {line}\n" for line in labelling.remark.splitlines())
        for word, neighbours in pairs.lists().items():
            file.write(f"{terms(word)} => {terms(word, *neighbours)}\n")


def write_skos(pairs: Pairs, path: Path, labelling: Labelling) -> None:
    """Turtle. Neighbours are `skos:related`, as a score does not tell which word is broader."""
    base = labelling.base or f"urn:wordkin:{quote(pairs.model.name)}:"
    language = f"@{labelling.language}" if labelling.language else ""
    forms, related = _forms(pairs.model), dict[str, dict[str, None]]()
    for word, neighbours in pairs.lists().items():
        for neighbour in neighbours:  # the property is symmetric
            related.setdefault(word, {})[neighbour] = related.setdefault(neighbour, {})[word] = None

    def concept(word: str) -> str:
        return f"<{base}{quote(word, safe='')}>"

    def literal(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)  # Turtle has the escapes of JSON

    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n\n")
        file.write(f"<{base}> a skos:ConceptScheme ;\n  skos:note {literal(labelling.remark)} .\n")
        for word, others in related.items():
            statements = [
                f"{concept(word)} a skos:Concept",
                f"skos:inScheme <{base}>",
                f"skos:prefLabel {literal(word)}{language}",
                *(f"skos:hiddenLabel {literal(form)}{language}" for form in forms[word]),
                f"skos:related {', '.join(map(concept, others))}",
            ]
            file.write("\n" + " ;\n  ".join(statements) + " .\n")


def _forms(model: Model) -> dict[str, list[str]]:
    """Each target's other forms in the corpus, most frequent first."""
    forms: dict[str, list[str]] = {word: [] for word in model.words}
    if "forms" in model.store.manifest["contexts"]:
        counts = load_counts(model.store, "forms", model.targets["word"].combine_chunks())
        cells, spellings = counts.cells.tocoo(), counts.features.to_pylist()
        for at in np.argsort(-cells.data, kind="stable")[: np.sum(cells.data >= MIN_FORM_COUNT)]:
            word, form = model.words[cells.row[at]], spellings[cells.col[at]]
            if form != word and form.strip():
                forms[word].append(form)
    return forms


WRITERS: dict[str, Callable[[Pairs, Path, Labelling], None]] = {
    "tsv": write_tsv,
    "csv": write_csv,
    "jsonl": write_json_lines,
    "parquet": write_parquet,
    "solr": write_solr,
    "skos": write_skos,
}
