"""The words of all models in one state of the store: to find and to complete."""

from __future__ import annotations

import difflib
from functools import cached_property
from itertools import islice

from wordkin.core.words import normalise
from wordkin.graph.models import Model
from wordkin.graph.store import Store
from wordkin.models.recipes import RECIPES


class Lexicon:
    def __init__(self, store: Store) -> None:
        self.store = store

    @cached_property
    def models(self) -> list[Model]:
        """The default model, then the user's own, then the other standard ones."""
        names = self.store.manifest["models"]
        default = Model.of(self.store).name if names else None
        ordered = sorted(names, key=lambda name: (name != default, name in RECIPES))
        return [Model.of(self.store, name) for name in ordered]

    @cached_property
    def frequencies(self) -> dict[str, int]:
        """Every word, most frequent first. One that the corpus lacks has 0."""
        found: dict[str, int] = {}
        for model in self.models:
            counts = model.targets["frequency"].fill_null(0).to_pylist()
            for word, count in zip(model.words, counts, strict=True):
                if not found.get(word):
                    found[word] = count
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    @cached_property
    def words(self) -> list[str]:
        return list(self.frequencies)

    @property
    def pos(self) -> str:
        return (self.store.manifest["corpus"] or {}).get("pos", "noun")

    @property
    def has_parse(self) -> bool:
        return "dep" in self.store.manifest["contexts"]

    def models_with(self, word: str) -> list[Model]:
        return [model for model in self.models if word in model.positions]

    def model_for(self, name: str | None, *words: str) -> Model:
        """The model of that name, or else the first that has all of these words."""
        fitting = (m for m in self.models if all(word in m.positions for word in words))
        return Model.of(self.store, name or next((model.name for model in fitting), None))

    def lookup(self, word: str) -> str | None:
        """The word of any model that the user means, perhaps by an inflected form."""
        if (spelling := normalise(word.strip())) in self.frequencies:
            return spelling
        return next(filter(None, (model.lookup(word) for model in self.models)), None)

    def complete(self, prefix: str, k: int) -> list[str]:
        """The most frequent words that start so, after the word itself."""
        prefix = normalise(prefix.lstrip())
        exact = [prefix] if prefix in self.frequencies else []
        longer = (word for word in self.words if word.startswith(prefix) and word != prefix)
        return exact + list(islice(longer, k - len(exact)))

    def suggest(self, word: str, k: int = 8) -> list[str]:
        """What the user may have meant by a word that no model has."""
        near = difflib.get_close_matches(normalise(word), self.words, n=k, cutoff=0.7)
        return list(dict.fromkeys(near + self.complete(word, k)))[:k]
