"""Look things up: neighbours, the reasons for them, taxonomy measures and the store's contents."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from wordkin.core.errors import NotFoundError, WordkinError, did_you_mean
from wordkin.core.words import wordnet_key
from wordkin.operations.base import PathLike
from wordkin.operations.querying import Querying

if TYPE_CHECKING:
    import pandas as pd


class Lookup(Querying):
    def neighbours(self, word: str, *, model: str | None = None, k: int = 10) -> pd.DataFrame:
        """A word's k nearest neighbours: `word rank neighbour score`."""
        return self._neighbours(word, model, k).to_pandas()

    def _neighbours(self, word: str, model: str | None, k: int) -> pa.Table:
        if k < 1:
            raise WordkinError(f"-k must be 1 or more, not {k}.")
        chosen = self.model(model)
        found = chosen.neighbours(target := chosen.find(word))
        if wordnet_key(target) != wordnet_key(word):
            self.progress.note(f"The corpus has {word!r} under the lemma {target!r}.")
        if not len(found):
            self.progress.note(f"{word!r} shares no feature with another word in {chosen.name}.")
        elif k > len(found) == chosen.entry["recipe"].get("k"):
            self.progress.note(
                f"{chosen.name} keeps {len(found)} neighbours. `build -k` raises that."
            )
        return found.slice(0, k)

    def contexts(self, word: str, *, model: str | None = None) -> pd.DataFrame:
        """A word's features, strongest first: `word feature count weight`."""
        return self.model(model).weights(word).sort_by([("weight", "descending")]).to_pandas()

    def explain(self, word: str, other: str, *, model: str | None = None) -> pd.DataFrame:
        """The features that two words share, with the part of their score that each gives.

        The columns are `feature count other_count weight other_weight contribution`. For a blend
        the contributions add up to the similarity of the contexts, not to the blended score.
        """
        from wordkin.models.measures import MEASURES

        chosen = self.model(model)
        own, others = (chosen.weights(w).drop_columns("word").to_pandas() for w in (word, other))
        shared = own.reset_index().merge(
            others.reset_index().add_prefix("other_"), left_on="feature", right_on="other_feature"
        )
        shared["contribution"] = MEASURES[chosen.entry["recipe"]["measure"]].shares(
            *(frame.weight.to_numpy() for frame in (own, others)),
            *(shared[column].to_numpy(int) for column in ("index", "other_index")),
        )
        columns = ["feature", "count", "other_count", "weight", "other_weight", "contribution"]
        ranked = shared.sort_values(["contribution", "feature"], ascending=[False, True])
        return ranked[columns].reset_index(drop=True)

    def examples(self, word: str, features: Iterable[str] | None = None) -> pd.DataFrame:
        """The sentences that the store keeps of a word's contexts: `word feature sentence`."""
        from wordkin.graph.examples import examples

        return examples(self.store, self.model().find(word), features).to_pandas()

    def hypernym_path(self, word: str, other: str) -> pd.DataFrame:
        """The synsets from a word up to the hypernym behind Wu-Palmer, and down to the other.

        The columns are `id label depth step`, where a step is `up`, `shared` or `down`. The frame
        is empty if the words have no shared hypernym, or the wordnet lacks one.
        """
        taxonomy = self.taxonomy()
        (lowest,) = taxonomy.compare([word, other], np.array([0]), np.array([1])).lowest.tolist()
        up, down = ([] if lowest < 0 else taxonomy.path_up(w, lowest) for w in (word, other))
        rows = np.array(up + down[-2::-1], int)
        steps = ["up"] * (len(up) - 1) + ["shared"] * bool(up) + ["down"] * (len(down) - 1)
        path = taxonomy.synsets.select(["id", "label", "depth"]).take(rows)
        return path.append_column("step", pa.array(steps, pa.string())).to_pandas()

    def relate(
        self,
        word: str | None = None,
        other: str | None = None,
        *,
        pairs: PathLike | pd.DataFrame | Iterable[tuple[str, str]] | None = None,
        backend: str | None = None,
        encoding: str = "utf-8",
    ) -> pd.DataFrame:
        """How the wordnet relates two words, or each of many pairs. This needs no store.

        The columns are `target neighbour wu_palmer inverse_path relation`. `pairs` is a file or
        a frame with the words in its first two columns, or a list of pairs. Where the wordnet
        lacks a word of such a pair, the measures are missing.
        """
        import pandas as pd

        from wordkin.loaders.tables import read_pairs

        if word is not None and other is not None and pairs is None:
            self._relate_one(word, other)  # refuses a word that the wordnet lacks
            pairs = [(word, other)]
        elif pairs is None or word is not None:
            raise WordkinError("Give two words, or --pairs FILE.")
        rows = read_pairs(Path(pairs), encoding) if isinstance(pairs, str | os.PathLike) else pairs
        frame = pd.DataFrame(rows).reset_index(drop=True)
        frame = frame if len(frame) else pd.DataFrame(columns=[0, 1])
        columns = [frame.iloc[:, column].fillna("").astype("str") for column in (0, 1)]
        related = self.relate_on(backend, *columns) if backend else self.taxonomy().relate(*columns)
        if unknown := int(related.relation.isna().sum()):
            self.progress.note(
                f"The wordnet lacks a word in {unknown:,} of {len(related):,} pairs."
            )
        return related

    def _relate_one(self, word: str, other: str) -> dict[str, list[object]]:
        """`relate` without pandas, which takes longer to import than this takes to answer."""
        from wordkin.graph.taxonomy import LABELS

        taxonomy = self.taxonomy()
        for each in word, other:
            if not len(taxonomy.senses_of(each)):
                near = did_you_mean(wordnet_key(each), taxonomy.lemmas)
                raise NotFoundError(f"{each!r} is not in {taxonomy.name}.{near}")
        found = taxonomy.compare([word, other], np.array([0]), np.array([1]))
        return {
            "target": [word],
            "neighbour": [other],
            "wu_palmer": found.wu_palmer.tolist(),
            "inverse_path": found.inverse_path.tolist(),
            "relation": [LABELS[found.labels[0]]],
        }

    def info(self) -> pd.DataFrame:
        """What the store holds, a row for each thing: `kind name details`."""
        import pandas as pd

        from wordkin.graph.contents import contents

        return pd.DataFrame(contents(self.store), columns=["kind", "name", "details"])
