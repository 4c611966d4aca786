"""NLTK's reader on a WordNet 3.0 database: `WNSEARCHDIR`, or that of Debian's `wordnet-base`."""

import os
import shutil
import warnings
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader import WordNetCorpusReader

from wordkin.loaders.wordnets import LEXFILES


class Reader(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """This is version 3.0, so it needs no mapping to NLTK's own copy."""


def nltk_wordnet(scratch: Path) -> Any:
    folder = scratch / "nltk" / "wordnet"
    shutil.copytree(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"), folder, dirs_exist_ok=True)
    # Debian leaves out this list, and NLTK reads only what lies on its own path.
    names = (f"{number:02}\t{name}\t0\n" for number, name in enumerate(LEXFILES))
    (folder / "lexnames").write_text("".join(names))
    nltk.data.path.append(str(folder.parent))
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(folder), None)
