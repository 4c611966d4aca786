"""Read a lexicon that is installed with the `wn` package.

`wn` finds the lexicon. Its rows come straight from wn's database, because the API makes several
queries for each synset. A test holds the two equal.
"""

from __future__ import annotations

import sqlite3
from contextlib import closing

from wordkin.core.errors import InputError, WordkinError
from wordkin.loaders.lexicons import PARTS_OF_SPEECH, Synset, Wordnet
from wordkin.loaders.lmf import DOWN, NO_EXTENSIONS, UP, ili_of, lexfile_of

OURS = """
    s.lexicon_rowid = (SELECT rowid FROM lexicons WHERE id = :id AND version = :version)
    AND (s.pos IS NULL OR instr(:letters, s.pos))"""
SYNSETS = f"""
    SELECT s.id, f.name, i.id,
        (SELECT definition FROM definitions WHERE synset_rowid = s.rowid ORDER BY rowid)
    FROM synsets s
    LEFT JOIN lexfiles f ON f.rowid = s.lexfile_rowid LEFT JOIN ilis i ON i.rowid = s.ili_rowid
    WHERE {OURS}"""
SENSES = f"""
    SELECT f.form, s.id FROM synsets s
    JOIN senses e ON e.synset_rowid = s.rowid AND e.lexicon_rowid = s.lexicon_rowid
    JOIN forms f ON f.entry_rowid = e.entry_rowid AND f.rank = 0
    WHERE {OURS} ORDER BY e.synset_rank, e.rowid"""
LINKS = f"""
    SELECT s.id, k.type, t.id FROM synsets s
    JOIN synset_relations r ON r.source_rowid = s.rowid AND r.lexicon_rowid = s.lexicon_rowid
    JOIN relation_types k ON k.rowid = r.type_rowid JOIN synsets t ON t.rowid = r.target_rowid
    WHERE {OURS}"""


def read_installed(specifier: str, pos: str) -> list[Wordnet]:
    """The lexicon `id` or `id:version`, followed by the installed ones that it requires."""
    try:
        import wn
    except ImportError:
        raise WordkinError("This needs the wn package. Install it with `pip install wn`.") from None

    try:
        found = wn.lexicons(lexicon=specifier) if specifier else []
        if len(found) != 1:
            known = ", ".join(each.specifier() for each in found or wn.lexicons()) or "none"
            problem = (
                f"name one lexicon of those that wn has: {known}."
                " `python -m wn download ID` installs another."
            )
            raise InputError.at(f"wn:{specifier}", None, problem)
        if found[0].extends():
            raise InputError.at(f"wn:{specifier}", None, f"{NO_EXTENSIONS}.")
        required = [each for each in found[0].requires().values() if each]
        file = wn.config.database_path.resolve()  # type: ignore[attr-defined]
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as database:
            lexicons = [_read(database, each.id, each.version, pos) for each in found + required]
        lexicons[0].requires = list(found[0].requires())
    except (wn.Error, sqlite3.Error) as error:
        problem = f"wn's database cannot be read ({error}). Give the lexicon's XML file instead."
        raise InputError.at(f"wn:{specifier}", None, problem) from None
    return lexicons


def _read(database: sqlite3.Connection, id: str, version: str, pos: str) -> Wordnet:
    lexicon = {"id": id, "version": version, "letters": PARTS_OF_SPEECH[pos][1]}
    senses = database.execute(SENSES, lexicon).fetchall()
    labels = {synset: lemma for lemma, synset in reversed(senses)}
    synsets = [
        Synset(synset, labels.get(synset, synset), lexfile_of(lexfile), gloss, ili_of(ili))
        for synset, lexfile, ili, gloss in database.execute(SYNSETS, lexicon)
    ]
    links = [
        (source, target) if kind in UP else (target, source)
        for source, kind, target in database.execute(LINKS, lexicon)
        if kind in UP or kind in DOWN
    ]
    return Wordnet(f"{id}:{version}", synsets, links, senses)
