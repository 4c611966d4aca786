"""What all of `Thesaurus`'s operations share: the store, the progress sink and the taxonomy."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from wordkin.core.errors import NotFoundError, WordkinError
from wordkin.core.jobs import Job
from wordkin.core.progress import QUIET, Advance, Progress
from wordkin.core.words import normalise
from wordkin.graph.models import Model
from wordkin.graph.store import Draft, Store, exists

if TYPE_CHECKING:
    from wordkin.graph.taxonomy import Taxonomy

PathLike = str | os.PathLike[str]
DEFAULT_STORE = "wordkin-store"
SAMPLE_FOR_WORDNET = 1_000


def checked_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w+.-]{0,63}", name):
        raise WordkinError(
            f"{name!r} cannot be a name. Use up to 64 letters, digits, _ + - and dots."
        )
    return name


class Base:
    def __init__(
        self,
        store: PathLike | None = None,
        *,
        wordnet: PathLike | None = None,
        wordnet_encoding: str = "utf-8",
        scheduler: str | None = None,
        progress: Progress = QUIET,
    ) -> None:
        self.folder = Path(store or os.environ.get("WORDKIN_STORE") or DEFAULT_STORE).expanduser()
        self.wordnet = wordnet
        self.wordnet_encoding = wordnet_encoding
        self.scheduler = scheduler
        self.progress = progress
        self._state: Store | None = None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.folder)!r})"

    @property
    def store(self) -> Store:
        """The store as it is now. Take it once for an operation, to see one state throughout."""
        self._state = self._state.latest() if self._state else Store.open(self.folder)
        return self._state

    @property
    def models(self) -> list[str]:
        """The names of the models in the store."""
        return list(self.store.manifest["models"])

    def model(self, name: str | None = None, store: Store | None = None) -> Model:
        """A model's tables; by default those of `best`, or else `dep`."""
        model = Model.of(store or self.store, name)
        if model.is_stale:
            self.progress.note(
                f"Model {model.name} is out of date: what it was built from has changed."
                f" Renew it with `wordkin build {model.name}`."
            )
        return model

    def taxonomy(self) -> Taxonomy:
        """The wordnet to judge by: the one given, or the store's, or without a store English."""
        taxonomy = self.taxonomy_or_none()
        if taxonomy is None:
            raise NotFoundError(
                "This needs a wordnet, and none is in use. Name one for the language of the corpus"
                " with --wordnet PATH, or `--wordnet english` for the shipped one."
            )
        return taxonomy

    def taxonomy_or_none(self, store: Store | None = None) -> Taxonomy | None:
        from wordkin.graph.taxonomy import Taxonomy

        if self.wordnet is not None:
            return self._given_taxonomy
        if store is None and not exists(self.folder):
            return Taxonomy.english()
        return Taxonomy.stored(store or self.store)

    @cached_property
    def _given_taxonomy(self) -> Taxonomy | None:
        corpus = self.store.manifest["corpus"] if exists(self.folder) else None
        return self._read_taxonomy(corpus["pos"] if corpus else "noun")

    def _read_taxonomy(self, pos: str) -> Taxonomy | None:
        from wordkin.graph.taxonomy import Taxonomy

        if self.wordnet is None or self.wordnet == "none":
            return None
        if self.wordnet == "english":
            return Taxonomy.english()
        return Taxonomy.read(os.fspath(self.wordnet), pos, self.wordnet_encoding, self.progress)

    def _job(self, advance: Advance) -> Job:
        from wordkin.core.cluster import ClusterJob

        return ClusterJob(advance, self.scheduler) if self.scheduler else Job(advance)

    def _settle_taxonomy(self, draft: Draft) -> None:
        """Keep the wordnet that was given. Failing any, take the English one if it fits."""
        from wordkin.graph.counts import totals
        from wordkin.graph.taxonomy import Taxonomy

        contexts, current = draft.manifest["contexts"], draft.manifest["taxonomy"]
        pos = (draft.manifest["corpus"] or {}).get("pos", "noun")
        if self.wordnet is not None:
            taxonomy = self._read_taxonomy(pos)
        elif current is not None or not contexts:
            return
        else:
            words, _ = totals(draft, "forms" if "forms" in contexts else next(iter(contexts)))
            taxonomy = Taxonomy.english()
            share = taxonomy.knows(words[:SAMPLE_FOR_WORDNET].to_pylist()).mean()
            if share < 0.5 or pos in ("verb", "adj"):
                self.progress.note(
                    f"The shipped English nouns do not fit: they cover {share:.0%} of the"
                    " most frequent targets. To evaluate, name another with --wordnet."
                )
                return
        draft.remove("taxonomy/")
        draft.manifest["taxonomy"] = {"name": None}  # the user chose to have none
        if taxonomy:
            taxonomy.save(draft)

    @staticmethod
    def _words(words: PathLike | Iterable[str], encoding: str = "utf-8") -> tuple[str, ...]:
        """A list of words that is given as such, or as a file."""
        from wordkin.loaders.tables import read_word_list

        if isinstance(words, str | os.PathLike):
            return read_word_list(Path(words), encoding)
        return tuple(sorted({normalise(word) for word in words}))
