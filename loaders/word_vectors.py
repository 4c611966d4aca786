"""Read some words' vectors from a word2vec, GloVe or fastText text file, or word2vec binary."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError
from wordkin.core.words import wordnet_key
from wordkin.loaders.files import limited_lines, open_bytes, open_text

MAX_DIMENSIONS = 20_000
MAX_WORD_BYTES = 4_096
HEADER = re.compile(r"\s*([0-9]{1,12})\s+([0-9]{1,12})\s*")
OTHER_KIND = "If it is another kind of file, name that with --kind."


class Spellings:
    """Match a file's words to ours. The very spelling wins, or else the first that is alike."""

    def __init__(self, words: Sequence[str]) -> None:
        self.exact = {word: position for position, word in enumerate(words)}
        self.alike = {wordnet_key(word): position for word, position in self.exact.items()}
        self._held: dict[int, str] = {}

    def claim(self, word: str) -> int | None:
        """Our word's position, unless the file has given a spelling of it that is as good."""
        position = self.find(word)
        if position is None:
            return None
        held = self._held.get(position)
        if held is None or (word.islower() and not held.islower()) or self._is_ours(word, held):
            self._held[position] = word
            return position
        return None

    def find(self, word: str) -> int | None:
        return self.exact.get(word, self.alike.get(wordnet_key(word)))

    def _is_ours(self, word: str, held: str) -> bool:
        return word in self.exact and held not in self.exact


def read_text_vectors(path: Path, words: Sequence[str], encoding: str = "utf-8") -> Array:
    """A row for each of `words`, of zeros where the file lacks it. The header line is optional."""
    spellings = Spellings(words)
    with open_text(path, encoding) as file:
        lines = _filled_lines(path, file)
        number, first = next(lines, (0, ""))
        if header := HEADER.fullmatch(first):
            promised, width = map(int, header.groups())
        else:
            promised, width = None, len(_numbers_at_end(first))
            lines = chain([(number, first)], lines)
        vectors, seen = zeros(path, len(words), width), 0
        for number, line in lines:
            seen += 1
            word, numbers = _word_and_numbers(line, width)
            is_sound = numbers is not None and (
                " " not in word or spellings.find(word) is not None or not _numbers_at_end(word)
            )
            if not is_sound:
                problem = f"expected a word and {width} numbers. {OTHER_KIND}"
                raise InputError.at(path, number, problem)
            if (position := spellings.claim(word)) is not None:
                vectors[position] = _parsed(path, number, numbers or "")
    if promised not in (None, seen):
        problem = f"its first line promises {promised:,} vectors, and it has {seen:,}."
        raise InputError.at(path, None, problem)
    return vectors


def _filled_lines(path: Path, file: IO[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(limited_lines(file, path), 1):
        # Only spaces and tabs part fields: fastText has words that are a no-break space.
        line = line.replace("\t", " ").strip(" \n")
        if line:
            yield number, re.sub(" +", " ", line) if "  " in line else line


def _word_and_numbers(line: str, width: int) -> tuple[str, str | None]:
    """A word may hold spaces, as some of GloVe's do."""
    *word, numbers = line.split(" ", max(0, line.count(" ") - width + 1))
    return " ".join(word), numbers if word else None


def _numbers_at_end(line: str) -> list[str]:
    """The run of numbers after the first field, which is a word whatever it looks like."""
    numbers = []
    for field in line.split(" ")[:0:-1]:
        if not re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", field):
            break
        numbers.append(field)
    return numbers


def _parsed(path: Path, line: int, numbers: str) -> Array:
    try:
        with np.errstate(over="ignore"):
            return np.array(numbers.split(" "), np.float32)
    except ValueError as error:
        raise InputError.at(path, line, f"{str(error)[:80]}. {OTHER_KIND}") from None


def read_binary_vectors(path: Path, words: Sequence[str], encoding: str = "utf-8") -> Array:
    """As `read_text_vectors`, from word2vec's binary format."""
    spellings = Spellings(words)
    with open_bytes(path) as (stream, _):
        header = HEADER.fullmatch(stream.readline(64).decode("latin-1"))
        if not header:
            raise InputError.at(path, None, f"it has no word2vec header. {OTHER_KIND}")
        promised, width = map(int, header.groups())
        vectors = zeros(path, len(words), width)
        longest, buffer, at = MAX_WORD_BYTES + 4 * width, b"", 0
        for seen in range(promised):
            if len(buffer) - at <= longest:
                buffer, at = buffer[at:] + stream.read(1 << 20), 0
            space = buffer.find(b" ", at, at + MAX_WORD_BYTES)
            if space < 0 or space + 4 * width >= len(buffer):
                problem = f"it is cut off or damaged after {seen:,} of {promised:,} vectors."
                raise InputError.at(path, None, f"{problem} {OTHER_KIND}")
            # word2vec cuts long words in the middle of a character.
            word = buffer[at:space].lstrip(b"\n").decode(encoding, "replace")
            if (position := spellings.claim(word)) is not None:
                vectors[position] = np.frombuffer(buffer, "<f4", width, space + 1)
            at = space + 1 + 4 * width
        if (buffer[at:] + stream.read(64)).strip():
            raise InputError.at(path, None, f"it goes on after its last vector. {OTHER_KIND}")
    return vectors


def zeros(path: Path, rows: int, width: int) -> Array:
    if not 1 <= width <= MAX_DIMENSIONS:
        problem = f"expected vectors of 1 to {MAX_DIMENSIONS:,} numbers, and found {width:,}."
        raise InputError.at(path, None, f"{problem} {OTHER_KIND}")
    return np.zeros((rows, width), np.float32)
