"""Read wordnets: a WordNet database folder, or an Open Multilingual Wordnet table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from wordkin.core.errors import InputError, choose
from wordkin.loaders.files import kind_of, open_text

# The file of each part of speech in a database folder, and its letters in synset ids.
PARTS_OF_SPEECH = {
    "noun": ("noun", "n"),
    "propn": ("noun", "n"),
    "any": ("noun", "n"),
    "verb": ("verb", "v"),
    "adj": ("adj", "as"),
}

# The database gives a lexicographer file by number; the list is in lexnames(5WN).
LEXFILES = (  # noqa: SIM905
    "all pert all Tops act animal artifact attribute body cognition communication event feeling"
    " food group location motive object person phenomenon plant possession process quantity"
    " relation shape state substance time body change cognition communication competition"
    " consumption contact creation emotion motion perception possession social stative weather ppl"
).split()


@dataclass
class Synset:
    id: str
    label: str
    lexfile: str | None = None
    gloss: str | None = None


@dataclass
class Wordnet:
    """A wordnet as its file gives it, not yet checked."""

    name: str
    synsets: list[Synset] = field(default_factory=list)
    hypernyms: list[tuple[str, str]] = field(default_factory=list)  # (child id, parent id)
    senses: list[tuple[str, str]] = field(default_factory=list)  # (lemma, synset id)
    on_princeton: bool = False  # the senses hang on the hierarchy of Princeton WordNet 3.0


def read_wordnet(path: Path, pos: str = "noun", encoding: str = "utf-8") -> Wordnet:
    """Read the synsets of one part of speech."""
    choose(PARTS_OF_SPEECH, pos, "part of speech")
    if not path.exists():
        raise InputError.at(path, None, "no such wordnet file or folder.")
    reader = read_database if path.is_dir() else choose(READERS, kind_of(path), "wordnet format")
    return reader(path, pos, encoding)


def read_database(folder: Path, pos: str, encoding: str) -> Wordnet:
    """Read `data.noun` or its like, in the format of wndb(5WN)."""
    part, letters = PARTS_OF_SPEECH[pos]
    path = next((p for p in (folder, folder / "dict") if (p / f"data.{part}").exists()), None)
    if path is None:
        raise InputError.at(folder, None, f"not a WordNet database: it has no data.{part}.")
    path /= f"data.{part}"
    wordnet = Wordnet(folder.resolve().name)
    with open_text(path, encoding) as lines:
        for number, line in enumerate(lines, 1):
            if line[0].isspace():  # the licence
                continue
            try:
                _add_synset(wordnet, line, letters[0])
            except (ValueError, IndexError):
                raise InputError.at(path, number, "this is not a WordNet synset.") from None
    return wordnet


def _add_synset(wordnet: Wordnet, line: str, letter: str) -> None:
    record, _, gloss = line.partition("|")
    offset, lexfile, _, word_count, *rest = record.split()
    end = 2 * int(word_count, 16)
    lemmas = [word.partition("(")[0].replace("_", " ") for word in rest[:end:2]]
    synset = f"{offset}-{letter}"
    wordnet.synsets.append(Synset(synset, lemmas[0], LEXFILES[int(lexfile)], gloss.strip() or None))
    wordnet.senses += [(lemma, synset) for lemma in lemmas]
    for pointer in range(end + 1, end + 1 + 4 * int(rest[end]), 4):
        if rest[pointer] in ("@", "@i"):
            wordnet.hypernyms.append((synset, f"{rest[pointer + 1]}-{letter}"))


def read_omw_table(path: Path, pos: str, encoding: str) -> Wordnet:
    """Read rows of `offset-pos`, `language:lemma` and the lemma."""
    letters = PARTS_OF_SPEECH[pos][1]
    wordnet = Wordnet(path.name, on_princeton=True)
    with open_text(path, encoding) as lines:
        for number, line in enumerate(lines, 1):
            if line.startswith("#") or not line.strip():
                continue
            fields = [field.strip() for field in line.split("\t")]
            if len(fields) < 3:
                raise InputError.at(path, number, "expected a synset, a type and a lemma, by tabs.")
            synset, kind, lemma = fields[0].lower(), fields[1].lower(), fields[2]
            if kind.rpartition(":")[2] == "lemma" and synset[-1:] in letters:
                wordnet.senses.append((lemma, synset))
    return wordnet


READERS: dict[str, Callable[[Path, str, str], Wordnet]] = {".tab": read_omw_table}
