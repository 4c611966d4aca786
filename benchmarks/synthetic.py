"""A corpus of any size whose vocabulary and word pairs keep growing, as those of real text do.

It keeps the parses of a real corpus, and redraws half of the content words: mostly from the real
words with the same tag, and sometimes from an unbounded Zipf distribution of new ones.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordkin.core.arrays import Array
from wordkin.loaders.counts import TEXT, joined
from wordkin.loaders.files import open_text

REDRAWN = 0.5
NEW = 0.04
ZIPF_EXPONENT = 1.7
ZIPF_SHIFT = 50_000  # the new words continue the ranks of the real ones
CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")


class Generator:
    def __init__(self, corpus: Sequence[Path]) -> None:
        lines = []
        for file in corpus:
            with open_text(file) as text:
                lines.append(pa.array([line for line in text if line[0].isdigit()], TEXT))
        fields = pc.split_pattern(pa.concat_arrays(lines), "\t", max_splits=4)
        ids, forms, lemmas, self.tags, rest = (pc.list_element(fields, n) for n in range(5))
        self.starts = np.flatnonzero(pc.equal(ids, "1"))
        self.before = joined(pc.if_else(pc.equal(ids, "1"), "\n", ""), ids, "\t")
        self.words = joined(forms, "\t", lemmas)
        self.after = joined("\t", self.tags, "\t", rest)
        self.by_tag = [np.flatnonzero(pc.equal(self.tags, tag)) for tag in CONTENT_TAGS]

    def write(self, path: Path, tokens: int, seed: int) -> None:
        """Write whole sentences, up to about `tokens` and at most the size of the real corpus."""
        rng = np.random.default_rng(seed)
        source, is_new = np.arange(len(self.words)), np.zeros(len(self.words), bool)
        for places in self.by_tag:
            redrawn = places[rng.random(len(places)) < REDRAWN]
            source[redrawn] = rng.choice(places, len(redrawn))
            is_new[redrawn] = rng.random(len(redrawn)) < NEW
        words = pc.replace_with_mask(self.words.take(source), is_new, self._new_words(is_new, rng))
        end = self.starts[min(np.searchsorted(self.starts, tokens), len(self.starts) - 1)]
        lines = joined(self.before[:end], words[:end], self.after[:end])
        with pa.output_stream(path, compression="zstd") as file:
            file.write(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()])

    def _new_words(self, is_new: Array, rng: np.random.Generator) -> pa.Array:
        ranks = (ZIPF_SHIFT * (1 + rng.pareto(ZIPF_EXPONENT - 1, is_new.sum()))).astype(np.int64)
        word = joined("w", pa.array(ranks))
        return joined(word, "\t", word)
