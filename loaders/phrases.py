"""Make each listed term, such as *interest rate*, a single token."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordkin.core.arrays import Array, offsets, owners, ranges
from wordkin.loaders.counts import TEXT, positions_in
from wordkin.loaders.options import CountOptions
from wordkin.loaders.tags import Tag
from wordkin.loaders.tokens import NO_HEAD, TokenBatch, normalised


class Trie(NamedTuple):
    """State 0 is the start. Step n, whose key is its state and word, leads to state n + 1."""

    words: pa.Array
    keys: pa.Array
    phrase: Array  # for each state, the phrase that ends there, or -1


@lru_cache(1)
def _trie(phrases: tuple[str, ...]) -> Trie:
    words: dict[str, int] = {}
    steps: dict[int, int] = {}
    ends = {}
    for number, phrase in enumerate(phrases):
        state = 0
        for word in phrase.split():
            key = state << 32 | words.setdefault(word, len(words))
            state = steps.setdefault(key, len(steps) + 1)
        ends[state] = number
    phrase_at = np.array([ends.get(state, -1) for state in range(len(steps) + 1)])
    return Trie(pa.array(list(words), TEXT), pa.array(list(steps), pa.int64()), phrase_at)


def join_phrases(batch: TokenBatch, options: CountOptions) -> TokenBatch:
    """A phrase takes the place, tag and links of its head word; a name counts as a noun."""
    start, length, phrase = _find(batch, _trie(options.phrases))
    if not len(start):
        return batch
    members, bounds = ranges(start, length), offsets(length)
    owner, parent = owners(bounds), batch.head[members]
    looks_out = (parent < start[owner]) | (parent >= (start + length)[owner])
    # Without a parse every word looks out, and the last noun is the likeliest head.
    merit = 2 * looks_out + batch.tagged(Tag.NOUN, Tag.PROPN)[members]
    head_word = members[np.lexsort((merit, owner))[bounds[1:] - 1]]

    kept = np.ones(len(batch), bool)
    kept[members], kept[head_word] = False, True
    place = np.cumsum(kept, dtype=np.int32) - 1
    place[members] = place[head_word][owner]
    head = np.append(place, np.int32(NO_HEAD))[batch.head]
    head[head == place] = NO_HEAD

    names = pa.array(options.phrases, TEXT).take(phrase)
    encoded = pa.concat_arrays([batch.vocabulary, names]).dictionary_encode()
    word, form, tag = batch.word.copy(), batch.form.copy(), batch.tag.copy()
    word[head_word] = np.asarray(encoded.indices)[len(batch.vocabulary) :]
    parts = pa.LargeListArray.from_arrays(bounds, batch.forms.take(batch.form[members]))
    spellings = pc.binary_join(parts, pa.scalar(" ", TEXT)).dictionary_encode()
    form[head_word] = len(batch.forms) + np.asarray(spellings.indices)
    if options.pos == "noun":
        tag[head_word[tag[head_word] == Tag.PROPN]] = Tag.NOUN
    return replace(
        batch,
        vocabulary=encoded.dictionary,
        word=word[kept],
        forms=pa.concat_arrays([batch.forms, spellings.dictionary]),
        form=form[kept],
        tag=tag[kept],
        label=batch.label[kept],
        head=head[kept],
        sentence=batch.sentence[kept],
    )


def _find(batch: TokenBatch, trie: Trie) -> tuple[Array, Array, Array]:
    """Start, length and number of the leftmost, longest phrases. A word may be lemma or form."""
    by_lemma = positions_in(batch.vocabulary, trie.words)[batch.word]
    by_form = positions_in(normalised(batch.forms), trie.words)[batch.form]
    by_form[by_form == by_lemma] = -1
    sentence = np.append(batch.sentence, -1)
    start = np.flatnonzero((by_lemma >= 0) | (by_form >= 0))
    state, length = np.zeros(len(start), np.int64), 0
    found = [np.empty((3, 0), np.int64)]
    while len(start):
        keys = [state << 32 | words[start + length] for words in (by_lemma, by_form)]
        state = np.array(pc.index_in(np.concatenate(keys), trie.keys).fill_null(-1), np.int64) + 1
        start, state, length = np.tile(start, 2)[state > 0], state[state > 0], length + 1
        ends = np.flatnonzero(trie.phrase[state] >= 0)
        found.append(np.stack([start[ends], np.full(len(ends), length), trie.phrase[state[ends]]]))
        goes_on = sentence[start + length] == sentence[start]
        start, state = start[goes_on], state[goes_on]
    start, lengths, phrase = np.concatenate(found, axis=1)
    chosen, free = [], 0
    for match in np.lexsort((phrase, -lengths, start)).tolist():
        if start[match] >= free:
            chosen.append(match)
            free = start[match] + lengths[match]
    return start[chosen], lengths[chosen], phrase[chosen]
