"""Read WN-LMF, and the older dialect of LMF in which Open Dutch WordNet is released."""

from __future__ import annotations

import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from wordkin.core.errors import InputError
from wordkin.loaders.files import kind_of, open_bytes
from wordkin.loaders.lexicons import PARTS_OF_SPEECH, Synset, Wordnet
from wordkin.loaders.xml_events import xml_steps

UP = frozenset({"hypernym", "instance_hypernym", "has_hyperonym"})
DOWN = frozenset({"hyponym", "instance_hyponym", "has_hyponym"})
LETTERS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
MAX_GLOSS = 2_000
NO_EXTENSIONS = "a lexicon extension cannot be read on its own. Use the lexicon that it extends"

Attributes = dict[str, str]


def read_lmf(path: Path, pos: str) -> list[Wordnet]:
    """Each lexicon in an XML file, or in the XML files of a folder or a tar archive."""
    lexicons: list[Wordnet] = []
    if path.is_dir():
        return [each for file in lmf_files(path) for each in read_lmf(file, pos)]
    with open_bytes(path) as (stream, _):
        try:
            members = _members(path, stream) if kind_of(path) == ".tar" else [(str(path), stream)]
            for name, member in members:
                reader = _Reader(PARTS_OF_SPEECH[pos][1])
                for _ in xml_steps(member, name, reader.start, reader.text):
                    pass
                lexicons += [lexicon.finished() for lexicon in reader.lexicons]
        except tarfile.TarError as error:
            raise InputError.at(path, None, f"not a whole tar archive ({error}).") from None
    if not lexicons:
        raise InputError.at(path, None, "this is not WN-LMF: it has no Lexicon element.")
    return lexicons


def lmf_files(folder: Path) -> list[Path]:
    """The XML files of an unpacked package, or of a collection of them."""
    files = [*folder.glob("*"), *folder.glob("*/*")]
    return sorted(file for file in files if _is_xml(file) and file.is_file())


def _is_xml(path: Path) -> bool:
    return kind_of(path) == ".xml" and not path.name.startswith(".")


def _members(path: Path, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            is_wanted = member.isfile() and _is_xml(Path(member.name))
            if is_wanted and (content := archive.extractfile(member)):
                yield f"{path}: {member.name}", content


def ili_of(text: str | None) -> str | None:
    """`in` stands for a concept that is proposed for the index, and so links to nothing."""
    return None if text in ("", "in") else text


def lexfile_of(text: str | None) -> str | None:
    """`animal` for `noun.animal`."""
    return (text or "").rpartition(".")[2] or None


class _Lexicon:
    def __init__(self, name: str) -> None:
        self.wordnet = Wordnet(name)
        self.senses: list[tuple[str, str, bool]] = []  # lemma, synset, has our part of speech
        self.lemmas: dict[str, str] = {}  # by the ids of senses and entries
        self.heads: dict[str, str] = {}  # each synset's first member

    def finished(self) -> Wordnet:
        """A sense of our part of speech stays even if its synset is missing, to be counted."""
        ours = {synset.id for synset in self.wordnet.synsets}
        self.wordnet.senses = [(lemma, s) for lemma, s, fits in self.senses if fits or s in ours]
        first = {synset: lemma for lemma, synset in reversed(self.wordnet.senses)}
        for synset in self.wordnet.synsets:
            head = self.lemmas.get(self.heads[synset.id])
            synset.label = head or first.get(synset.id) or synset.id
            synset.gloss = " ".join((synset.gloss or "").split()) or None
        return self.wordnet


class _Reader:
    def __init__(self, letters: str) -> None:
        self.letters = set(letters)
        self.lexicons: list[_Lexicon] = []
        self.lemma, self.entry, self.entry_pos = "", "", ""
        self.synset: Synset | None = None  # the open one, if it has our part of speech
        self.is_defining = False
        self.handlers = {
            "Requires": self._requires,
            "LexicalEntry": self._entry,
            "Lemma": self._lemma,
            "MultiwordExpression": self._lemma,
            "Sense": self._sense,
            "Synset": self._synset,
            "Definition": self._definition,
            "SynsetRelation": self._relation,
        }

    def start(self, tag: str, attributes: Attributes) -> None:
        if (handle := self.handlers.get(tag)) and self.lexicons:
            handle(self.lexicons[-1], attributes)
        elif tag == "Lexicon":
            name = ":".join(attributes[key] for key in ("id", "version") if attributes.get(key))
            self.lexicons.append(_Lexicon(name or attributes.get("label") or "lexicon"))
        elif tag == "LexiconExtension":
            raise ValueError(NO_EXTENSIONS)

    def text(self, tag: str, piece: str) -> None:
        if tag == "Definition" and self.synset and self.is_defining:
            self.synset.gloss = ((self.synset.gloss or "") + piece)[:MAX_GLOSS]

    def _requires(self, lexicon: _Lexicon, attributes: Attributes) -> None:
        name = attributes.get("ref") or attributes.get("id")  # renamed in WN-LMF 1.4
        lexicon.wordnet.requires.append(f"{name}:{attributes.get('version')}")

    def _entry(self, lexicon: _Lexicon, attributes: Attributes) -> None:
        self.lemma, self.entry, self.synset = "", attributes.get("id", ""), None
        self.entry_pos = attributes.get("partOfSpeech", "")

    def _lemma(self, lexicon: _Lexicon, attributes: Attributes) -> None:
        self.lemma = attributes.get("writtenForm", "").strip()
        self.entry_pos = attributes.get("partOfSpeech", self.entry_pos)

    def _sense(self, lexicon: _Lexicon, attributes: Attributes) -> None:
        fits = LETTERS.get(self.entry_pos, self.entry_pos) in self.letters
        lexicon.senses.append((self.lemma, attributes.get("synset", ""), fits))
        if fits and self.entry:
            lexicon.lemmas[self.entry] = lexicon.lemmas[attributes.get("id") or self.entry] = (
                self.lemma
            )

    def _synset(self, lexicon: _Lexicon, attributes: Attributes) -> None:
        if not (id := attributes.get("id")):
            raise ValueError("a Synset has no id")
        suffix = id[-1] if id[-2:-1] == "-" and id[-1].isalpha() else ""
        pos, self.synset = attributes.get("partOfSpeech", suffix), None
        if not pos or LETTERS.get(pos, pos) in self.letters:
            subject = attributes.get("dc:subject", "")  # where WN-LMF 1.0 has the lexfile
            is_lexfile = subject.startswith(("noun.", "verb.", "adj."))
            lexfile = lexfile_of(attributes.get("lexfile", subject if is_lexfile else None))
            self.synset = Synset(id, id, lexfile, None, ili_of(attributes.get("ili")))
            lexicon.wordnet.synsets.append(self.synset)
            lexicon.heads[id] = attributes.get("members", "").partition(" ")[0]

    def _definition(self, lexicon: _Lexicon, attributes: Attributes) -> None:
        self.is_defining = self.synset is not None and not self.synset.gloss
        self.text("Definition", attributes.get("gloss", ""))

    def _relation(self, lexicon: _Lexicon, attributes: Attributes) -> None:
        kind, target = attributes.get("relType", "").lower(), attributes.get("target", "")
        if self.synset and kind in UP:
            lexicon.wordnet.hypernyms.append((self.synset.id, target))
        elif self.synset and kind in DOWN:
            lexicon.wordnet.hypernyms.append((target, self.synset.id))
