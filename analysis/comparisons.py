"""A comparison is declared: these models, against those, under each of some settings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

from wordkin.core.errors import WordkinError, choose

Settings = dict[str, Any]
MAX_RUNS = 500
GROUPINGS = ("test-set", "frequency", "none")


@dataclass(frozen=True)
class Comparison:
    question: str
    models: Sequence[str]
    against: Sequence[str]  # if there is none, a model meets itself without the settings
    vary: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    task: str = "neighbours"
    by: str = "test-set"
    k: int = 1  # score the first k neighbours

    def __post_init__(self) -> None:
        choose(dict.fromkeys(GROUPINGS), self.by, "grouping")
        if not self.models:
            raise WordkinError("Name a comparison, or give --models.")
        if self.k < 1:
            raise WordkinError(f"-k must be 1 or more, not {self.k}.")
        for name, values in self.vary.items():
            if not values:
                raise WordkinError(f"--vary {name} has no values. Write --vary {name}=A,B.")
        if (runs := len(self.models) * prod(map(len, self.vary.values()))) > MAX_RUNS:
            raise WordkinError(f"That is {runs:,} models, and the limit is {MAX_RUNS}. Vary less.")

    @property
    def grid(self) -> list[Settings]:
        return [dict(zip(self.vary, each, strict=True)) for each in product(*self.vary.values())]


_THIRD = ("third", "second+third", "ensemble")
_METHODS = ("neighbours", "clusters", "committees")
_BASELINES = ("one-sense", "random")

COMPARISONS: dict[str, Comparison] = {
    "third-order": Comparison("Does third order help, alone or combined?", _THIRD, ["second"]),
    "iteration": Comparison(
        "Do more rounds of third order help?", _THIRD, ["second"], {"rounds": [1, 2, 3]}
    ),
    "frequency": Comparison(
        "At which frequencies does third order help?", _THIRD, ["second"], by="frequency"
    ),
    "data-curve": Comparison(
        "Does third order help more with less text?",
        _THIRD,
        ["second"],
        {"corpus": [1, 0.5, 0.25, 0.125]},
    ),
    "cut-off": Comparison(
        "Does the gain from third order depend on the cell cut-off?",
        _THIRD,
        ["second"],
        {"min_cell": [1, 2, 3]},
    ),
    "candidates": Comparison(
        "Does the gain from third order depend on the number of candidates?",
        ["second+third"],
        ["second"],
        {"min_row": [100, 30, 10, 2]},
        by="frequency",
    ),
    "adjectives": Comparison("Do senses of adjectives help?", ["adj+senses"], ["adj"]),
    "sweep": Comparison(
        "Which settings suit the senses of adjectives?",
        ["adj+senses"],
        [],
        {
            "weight": ["ttest", "pmi"],
            "measure": ["cosine", "dice"],
            "min_cell": [1, 2],
            "clusters": [0, 5, 10, 20],
        },
    ),
    "senses": Comparison(
        "Do induced senses match the wordnet's?", _METHODS, _BASELINES, task="senses", by="none"
    ),
    "pseudo-words": Comparison(
        "Are two merged nouns told apart?", _METHODS, _BASELINES, task="pseudo-words", by="none"
    ),
}
