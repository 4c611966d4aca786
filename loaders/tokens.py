"""Token batches: what every corpus reader yields, and all that counting sees.

Text is handled once for each distinct token, and everything else is an array of integers.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordkin.core.arrays import Array, offsets, owners
from wordkin.core.words import normalise
from wordkin.loaders.counts import TEXT, joined
from wordkin.loaders.files import PADDING
from wordkin.loaders.labels import label_of
from wordkin.loaders.tags import AUXILIARIES, Tag, tag_of

NO_HEAD = -1

# A token as text: form, lemma, coarse tag, specific tag, head (from 1; 0 for none) and label.
Row = tuple[str, str, str, str, int, str]


@dataclass(frozen=True)
class Tokens:
    """Whole sentences as a reader finds them, with an entry for each token.

    A missing lemma, tag or label is `_`.
    """

    kinds: pa.Array  # form, lemma, coarse tag and specific tag, joined by tabs
    labels: pa.Array
    head: Array
    sentence: Array
    remarks: Counter[str] = field(default_factory=Counter)

    def __len__(self) -> int:
        return len(self.head)

    @staticmethod
    def of(sentences: Sequence[Sequence[Row]]) -> Tokens:
        rows = [row for sentence in sentences for row in sentence]
        starts = offsets(np.array([len(sentence) for sentence in sentences], np.int64))
        sentence, head = owners(starts), np.array([row[4] for row in rows], np.int64)
        return Tokens(
            pa.array(["\t".join(row[:4]) for row in rows], TEXT),
            pa.array([row[5] for row in rows], TEXT),
            np.where(head > 0, starts[sentence] + head - 1, NO_HEAD).astype(np.int32),
            sentence,
        )


@dataclass(frozen=True)
class TokenBatch:
    """Whole sentences. Each array has one entry for each token."""

    vocabulary: pa.Array  # the distinct lemmas, normalised
    word: Array  # position in `vocabulary`
    forms: pa.Array  # as the corpus writes them
    form: Array  # position in `forms`
    tag: Array
    label: Array
    head: Array  # position of the token's head in the batch, or NO_HEAD
    sentence: Array  # a number that rises from each sentence to the next
    remarks: Counter[str] = field(default_factory=Counter)  # what was mended or skipped

    def __len__(self) -> int:
        return len(self.word)

    @cached_property
    def is_word(self) -> Array:
        """Whether each token has a letter."""
        return _matches(self.vocabulary, r"\pL")[self.word]

    def tagged(self, *tags: int) -> Array:
        return np.isin(np.arange(len(Tag)), tags).take(self.tag)


def make_batch(parts: Sequence[Tokens]) -> TokenBatch:
    """One batch of all the parts, so that a small file does not cost a batch of its own."""
    kinds = _encoded([part.kinds for part in parts])
    heads, sentences, tokens_before, sentences_before = [], [], 0, 0
    for part in parts:
        heads.append(part.head + np.int32(tokens_before) * (part.head != NO_HEAD))
        sentences.append(part.sentence + np.int32(sentences_before))
        tokens_before += len(part)
        sentences_before += int(part.sentence[-1]) + 1 if len(part) else 0

    fields = pc.split_pattern(kinds.dictionary.cast(TEXT), "\t")
    forms, lemmas = (pc.ascii_trim(pc.list_element(fields, n), PADDING) for n in (0, 1))
    tag_pairs = joined(pc.list_element(fields, 2), "\t", pc.list_element(fields, 3))
    tags = _coded(tag_pairs.dictionary_encode(), lambda pair: tag_of(*pair.split("\t")))
    untagged = np.flatnonzero(tags == Tag.UNKNOWN)
    tags[untagged[~_matches(forms.take(untagged), r"[\pL\pN]")]] = Tag.PUNCT

    is_missing = pc.and_(pc.is_in(lemmas, pa.array(["_", ""], TEXT)), pc.not_equal(forms, "_"))
    lemmas = normalised(pc.if_else(is_missing, forms, lemmas))
    is_auxiliary = pc.and_(
        pc.is_in(lemmas, pa.array(AUXILIARIES, TEXT)),
        pc.invert(pc.match_substring(tag_pairs, "VERB")),
    )
    tags[np.array(is_auxiliary, bool) & (tags == Tag.VERB)] = Tag.AUX
    words = _with_compounds_respelled(lemmas, forms, tags).dictionary_encode()
    kind = np.array(kinds.indices)
    missing = np.count_nonzero(np.array(is_missing, bool).take(kind))
    remarks = Counter({"tokens have no lemma, so their form stands in": int(missing)})
    return TokenBatch(
        vocabulary=words.dictionary,
        word=np.array(words.indices).take(kind),
        forms=forms,
        form=kind,
        tag=tags.take(kind),
        label=_coded(_encoded([part.labels for part in parts]), label_of),
        head=np.concatenate(heads),
        sentence=np.concatenate(sentences),
        remarks=sum((part.remarks for part in parts), +remarks),
    )


def _encoded(columns: list[pa.Array]) -> pa.DictionaryArray:
    return (columns[0] if len(columns) == 1 else pa.concat_arrays(columns)).dictionary_encode()


def normalised(words: pa.Array) -> pa.Array:
    """`normalise` for a column. Arrow's own rules differ from Python's beyond ASCII."""
    is_other = pc.invert(pc.string_is_ascii(words))
    others = pa.array([normalise(word) for word in words.filter(is_other).to_pylist()], words.type)
    return pc.replace_with_mask(pc.ascii_lower(words), is_other, others)


def _coded(column: pa.DictionaryArray, code: Callable[[str], int]) -> Array:
    names = column.dictionary.cast(TEXT).to_pylist()
    return np.array([code(name) for name in names], np.uint8).take(np.asarray(column.indices))


def _matches(texts: pa.Array, pattern: str) -> Array:
    return np.array(pc.match_substring_regex(texts, pattern), bool)


def _with_compounds_respelled(lemmas: pa.Array, forms: pa.Array, tags: Array) -> pa.Array:
    is_split = np.array(pc.match_substring(lemmas, "_"), bool)
    parts = lemmas.filter(is_split).to_pylist(), forms.filter(is_split).to_pylist(), tags[is_split]
    spellings = [respell(*token) for token in zip(*parts, strict=True)]
    return pc.replace_with_mask(lemmas, is_split, pa.array(spellings, TEXT))


def respell(lemma: str, form: str, tag: int) -> str:
    """Spell a lemma that marks its parts with `_` as the language does.

    Only the last part inflects, so the form has the rest, with any linking sound or hyphen.

    >>> respell("opleiding_ploeg", "opleidingsploegen", Tag.NOUN)
    'opleidingsploeg'
    """
    *leading, last = lemma.split("_")
    if "_" in form or not last:
        return lemma
    if tag != Tag.VERB:
        form = normalise(form)
        # A leading part can lose letters, as in school_gemeenschap or aarde_appel.
        earliest = max(1, sum(map(len, leading)) - len(leading))
        for length in range(min(len(last), len(form), 20), 0, -1):
            if (start := form.find(last[:length], earliest)) > 0:
                return form[:start] + last
    return lemma.replace("_", "")
