"""Build models from the store's counts, and drop them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from wordkin.core.errors import NotFoundError, WordkinError
from wordkin.graph.models import Model
from wordkin.graph.store import Draft, Store, edit
from wordkin.operations.base import Base, PathLike, checked_name
from wordkin.operations.importing import refuse_to_rebuild

if TYPE_CHECKING:
    from wordkin.models.recipes import Recipe

Targets = int | PathLike | Iterable[str]


class Building(Base):
    def build(self, model: str, *, name: str | None = None, **changes: Any) -> None:
        """Build a standard model, rebuild one of the store's, or make a new one over `contexts`.

        `changes` replace parts of the recipe: `contexts`, `relations`, `weight`, `measure`,
        `targets` (a number, a list of words or a file of them), `features`, `min_cell`,
        `min_row`, `k`, `rounds`, `combine` and `clusters`. The result is kept under `name`, by
        default that of `model`.
        """
        recipe = self._recipe(self.store, model, **changes)
        with edit(self.folder) as draft:
            self._build(draft, checked_name(name or model), recipe)
            self._settle_taxonomy(draft)

    def drop(self, model: str) -> None:
        """Delete a model. Its counts stay."""
        Model(self.store, model)
        with edit(self.folder) as draft:
            draft.manifest["models"].pop(model, None)
            draft.remove(f"models/{model}/")

    def _recipe(self, store: Store, model: str, **changes: Any) -> Recipe:
        """Unchanged, a model in the store keeps its recipe; else a standard one starts anew."""
        from wordkin.models.recipes import RECIPES, Recipe

        changes = {key: value for key, value in changes.items() if value is not None}
        if unknown := changes.keys() - {field.name for field in fields(Recipe)}:
            raise WordkinError(f"A recipe has no {', '.join(sorted(unknown))}.")
        if model in store.manifest["models"] and not (changes and model in RECIPES):
            refuse_to_rebuild(Model(store, model))
            recipe = Model(store, model).recipe
        elif model in RECIPES:
            recipe = RECIPES[model]
        elif "contexts" in changes or model in store.manifest["contexts"]:
            recipe = Recipe(model)
        else:
            known = ", ".join(dict.fromkeys([*RECIPES, *store.manifest["models"]]))
            raise NotFoundError(
                f"Unknown model {model!r}. Choose from: {known}; or give --contexts for a new one."
            )
        if isinstance(relations := changes.get("relations"), str):
            changes["relations"] = (relations,)
        elif relations is not None:
            changes["relations"] = tuple(map(str, relations))
        if isinstance(changes.get("targets"), int):
            changes["words"] = ()
        elif "targets" in changes:
            changes |= {"words": self._words(changes["targets"]), "targets": 0}
            if not changes["words"]:
                raise WordkinError("The list of targets is empty.")
        return replace(recipe, **changes)

    def _build(self, draft: Draft, name: str, recipe: Recipe) -> None:
        from wordkin.graph.save import StoredCounts, save_model
        from wordkin.models.build import TooLittleData, build

        source = StoredCounts(draft)
        with self.progress.task(f"Building {name}", 1) as advance:
            try:
                built = build(source, recipe, self._job(advance))
            except TooLittleData as reason:
                raise TooLittleData(f"Model {name} was not built: {reason}") from None
            save_model(draft, name, built, recipe.to_json(), source.read)
        if (missing := len(recipe.words) - len(built.words)) > 0:
            self.progress.note(
                f"{missing:,} of the listed targets are absent or too rare for {name}."
            )
