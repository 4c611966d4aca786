"""What all of `Thesaurus`'s operations share: the store, the progress sink and the taxonomy."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from wordkin.core.errors import NotFoundError
from wordkin.core.progress import QUIET, Progress
from wordkin.graph.models import Model
from wordkin.graph.store import Store, exists

if TYPE_CHECKING:
    from wordkin.graph.taxonomy import Taxonomy

PathLike = str | os.PathLike[str]
DEFAULT_STORE = "wordkin-store"


class Base:
    def __init__(
        self,
        store: PathLike | None = None,
        *,
        wordnet: PathLike | None = None,
        progress: Progress = QUIET,
    ) -> None:
        self.folder = Path(store or os.environ.get("WORDKIN_STORE") or DEFAULT_STORE).expanduser()
        self.wordnet = wordnet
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

        if self.wordnet in (None, "none"):
            return None
        if self.wordnet == "english":
            return Taxonomy.english()
        return Taxonomy.read(Path(str(self.wordnet)).expanduser(), pos, progress=self.progress)
