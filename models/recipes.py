"""A model is a recipe. These are the standard ones."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from typing import Any

from wordkin.core.errors import WordkinError, choose
from wordkin.models.measures import MEASURES
from wordkin.models.weights import WEIGHTS

MAX_K = 10_000
MAX_ROUNDS = 20
MAX_CLUSTERS = 1_000
COMBINATIONS = ("merge", "ensemble")


@dataclass(frozen=True)
class Recipe:
    contexts: str  # a table of counts in the store, or one that is derived from such tables
    relations: tuple[str, ...] = ()  # the relations to keep; all, if none are given
    weight: str = "pmi"
    measure: str = "cosine"
    targets: int = 10_000  # the most frequent words; 0 takes all
    words: tuple[str, ...] = ()  # the targets, if they are listed instead
    features: int = 0  # the features with the largest totals; 0 takes all
    min_cell: int = 1
    min_row: int = 0
    k: int = 100
    rounds: int = 0  # how often the neighbours are fed back in as features; 1 is third order
    combine: str = ""  # how third order joins second order; it stands alone by default
    clusters: int = 0  # split each feature by this many clusters of the words

    def __post_init__(self) -> None:
        choose(WEIGHTS, self.weight, "weight")
        choose(MEASURES, self.measure, "measure")
        for name in "targets", "features", "min_cell", "min_row":
            if getattr(self, name) < 0:
                raise WordkinError(f"--{name.replace('_', '-')} cannot be negative.")
        if not 1 <= self.k <= MAX_K:
            raise WordkinError(f"-k must be from 1 to {MAX_K:,}, not {self.k}.")
        for name, most in ("rounds", MAX_ROUNDS), ("clusters", MAX_CLUSTERS):
            if not 0 <= (value := getattr(self, name)) <= most:
                raise WordkinError(f"--{name} must be from 0 to {most:,}, not {value}.")
        if self.combine:
            choose(dict.fromkeys(COMBINATIONS), self.combine, "way to combine")
            if not self.rounds:
                raise WordkinError("--combine joins third order to second. Give --rounds 1 too.")
        if self.contexts == "blend" and (self.rounds or self.clusters):
            raise WordkinError("A blend takes no --rounds or --clusters. Start from `second`.")

    def to_json(self) -> dict[str, Any]:
        return {key: list(v) if isinstance(v, tuple) else v for key, v in asdict(self).items()}

    @staticmethod
    def from_json(fields: dict[str, Any]) -> Recipe:
        frozen: dict[str, Any] = {
            key: tuple(v) if isinstance(v, list) else v for key, v in fields.items()
        }
        return Recipe(**frozen)


_SECOND = Recipe("dep", measure="dice", targets=0, min_cell=2, min_row=10)
_ADJ = Recipe("dep", relations=("adjective",), weight="ttest", targets=0, min_row=10)

# In the order in which `run` builds them.
RECIPES: dict[str, Recipe] = {
    # Heylen et al. (2008), section 2
    "dep": Recipe("dep", features=4_000),
    "bow1": Recipe("window", features=4_000, min_cell=5),
    "bow2": Recipe("second-window", features=4_000, min_cell=5),
    # Van der Plas (2008), sections 8.2 and 8.3
    "second": _SECOND,
    "third": replace(_SECOND, rounds=1),
    "second+third": replace(_SECOND, rounds=1, combine="merge"),
    "adj": _ADJ,
    "adj+senses": replace(_ADJ, clusters=10),
    "best": Recipe("blend"),
}
