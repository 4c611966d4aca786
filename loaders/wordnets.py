"""Read a wordnet from what the user names: files or folders of any kind, or a `wn` lexicon."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import reduce
from pathlib import Path

from wordkin.core.errors import InputError, choose
from wordkin.core.words import wordnet_key
from wordkin.loaders.files import PathLike, kind_of, limited_lines, open_text
from wordkin.loaders.lexicons import PARTS_OF_SPEECH, Synset, Wordnet
from wordkin.loaders.lmf import lmf_files, read_lmf
from wordkin.loaders.tables import read_rows, split_line
from wordkin.loaders.wn_database import read_installed

__all__ = ["PARTS_OF_SPEECH", "Synset", "Wordnet", "read_wordnet"]

INSTALLED = "wn:"
LMF_KINDS = (".xml", ".lmf", ".tar")
PRINCETON_ID = re.compile(r"[0-9]{8}-[nvasr]")
LINK_HEADERS = (
    ("child", "hyponym", "narrower", "term", "subclass"),
    ("parent", "hypernym", "broader", "broader term", "category", "superclass"),
)

# The database gives a lexicographer file by number; the list is in lexnames(5WN).
LEXFILES = (  # noqa: SIM905
    "all pert all Tops act animal artifact attribute body cognition communication event feeling"
    " food group location motive object person phenomenon plant possession process quantity"
    " relation shape state substance time body change cognition communication competition"
    " consumption contact creation emotion motion perception possession social stative weather ppl"
).split()


def read_wordnet(source: PathLike, pos: str = "noun", encoding: str = "utf-8") -> Wordnet:
    """Read one part of speech. In `WORDS,OTHER` the second wordnet lends its hierarchy."""
    choose(PARTS_OF_SPEECH, pos, "part of speech")
    names = [str(source)] if Path(source).expanduser().exists() else str(source).split(",")
    (wordnet, *required), *others = (_read(name.strip(), pos, encoding) for name in names)
    return reduce(Wordnet.hung_on, [other[0] for other in others] or required, wordnet)


def _read(name: str, pos: str, encoding: str) -> list[Wordnet]:
    """A wordnet, followed by those that it requires and that come with it."""
    if name.startswith(INSTALLED):
        return read_installed(name.removeprefix(INSTALLED), pos)
    path, wanted = Path(name).expanduser(), ""
    if not path.exists() and "#" in name:
        file, _, wanted = name.rpartition("#")
        path = Path(file).expanduser()
    if not name or not path.exists():
        raise InputError.at(repr(name), None, "no such wordnet file or folder.")
    if path.is_dir() and (_data_file(path, pos) or not lmf_files(path)):
        return [read_database(path, pos, encoding)]
    if path.is_dir() or kind_of(path) in LMF_KINDS:
        return _chosen(path, read_lmf(path, pos), wanted)
    if kind_of(path) not in READERS:
        kinds = ", ".join([*LMF_KINDS, *READERS])
        raise InputError.at(path, None, f"a wordnet is a folder, or a file that ends in {kinds}.")
    return [READERS[kind_of(path)](path, pos, encoding)]


def _chosen(path: Path, lexicons: list[Wordnet], wanted: str) -> list[Wordnet]:
    """The lexicon that is named, or else the only one that no other builds on."""
    required = {name for lexicon in lexicons for name in lexicon.requires}
    if wanted:
        fitting = [each for each in lexicons if wanted in (each.name, each.name.partition(":")[0])]
    else:
        fitting = [each for each in lexicons if each.name not in required]
    if len(fitting) != 1:
        names = ", ".join(each.name for each in lexicons)
        raise InputError.at(path, None, f"name one of its lexicons, as {path.name}#ID: {names}.")
    return fitting + [each for each in lexicons if each.name in fitting[0].requires]


def _data_file(folder: Path, pos: str) -> Path | None:
    files = (place / f"data.{PARTS_OF_SPEECH[pos][0]}" for place in (folder, folder / "dict"))
    return next((file for file in files if file.exists()), None)


def read_database(folder: Path, pos: str, encoding: str) -> Wordnet:
    """Read `data.noun` or its like, in the format of wndb(5WN)."""
    part, letters = PARTS_OF_SPEECH[pos]
    if (path := _data_file(folder, pos)) is None:
        raise InputError.at(folder, None, f"not a wordnet: it has no data.{part} and no XML file.")
    wordnet = Wordnet(folder.resolve().name)
    with open_text(path, encoding) as lines:
        for number, line in enumerate(limited_lines(lines, path), 1):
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
    wordnet, labels = Wordnet(path.name, on_princeton=True), dict[str, str]()
    with open_text(path, encoding) as lines:
        for number, line in enumerate(limited_lines(lines, path), 1):
            if line.startswith("#") or not line.strip():
                continue
            fields = split_line(line, "\t")
            if len(fields) < 3:
                raise InputError.at(path, number, "expected a synset, a type and a lemma, by tabs.")
            synset, kind, lemma = fields[0].lower(), fields[1].lower(), fields[2]
            if kind.rpartition(":")[2] != "lemma":
                continue
            if not PRINCETON_ID.fullmatch(synset):
                wordnet.senses.append((lemma, ""))  # to be skipped and counted
            elif synset[-1] in letters:
                synset = synset[:-1] + letters[0]
                wordnet.senses.append((lemma, synset))
                labels.setdefault(synset, lemma or synset)
    wordnet.synsets = [Synset(synset, label) for synset, label in labels.items()]
    return wordnet


def read_link_table(path: Path, pos: str, encoding: str) -> Wordnet:
    """Read rows of `child` and `parent`. Each name is a word, and a synset of its own."""
    wordnet, labels = Wordnet(path.name, is_typed=True), dict[str, str]()
    for _, names in read_rows(path, LINK_HEADERS, encoding, optional=1):
        child, parent = ids = [wordnet_key(name) for name in names]
        labels |= {id: name for id, name in zip(ids, names, strict=True) if id and id not in labels}
        if parent:
            wordnet.hypernyms.append((child, parent))
    if not wordnet.hypernyms:
        raise InputError.at(path, None, "it has no links. Expected two columns: child and parent.")
    wordnet.synsets = [Synset(id, label) for id, label in labels.items()]
    wordnet.senses = [(id, id) for id in labels]
    return wordnet


READERS: dict[str, Callable[[Path, str, str], Wordnet]] = {
    ".tab": read_omw_table,
    ".tsv": read_link_table,
    ".csv": read_link_table,
    ".txt": read_link_table,
}
