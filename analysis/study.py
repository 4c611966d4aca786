"""All analyses of a set of models, by name."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial

import pandas as pd
from threadpoolctl import threadpool_limits

from wordkin.analysis import effects, groups, odds
from wordkin.analysis.claims import check_claims
from wordkin.analysis.differences import effect_differences, odds_differences
from wordkin.analysis.examples import examples
from wordkin.analysis.findings import findings
from wordkin.analysis.pairs import each_model, shuffle
from wordkin.analysis.resampling import paired_tests, paired_tests_at
from wordkin.analysis.summaries import summarise, summarise_at
from wordkin.core.errors import choose
from wordkin.graph.taxonomy import Taxonomy

KS = (1, 3, 5, 10, 20, 50)
RELATION_KS = (1, 5)
# The thesis's variants, each with the baseline that it is meant to improve on.
THESIS_COUPLES = (("third", "second"), ("second+third", "second"), ("adj+senses", "adj"))


class Study(Mapping[str, pd.DataFrame]):
    """A mapping from the names in `TABLES` to frames, each computed when it is first read.

    `pairs` holds the scored nearest neighbours of all models. `test_set_pairs` gives the longer
    lists of one model's test sets.
    """

    MAIN = ("findings", "claims", "overall", "effects")

    def __init__(
        self,
        pairs: pd.DataFrame,
        taxonomy: Taxonomy,
        test_set_pairs: Callable[[str], pd.DataFrame],
        bands: Sequence[int] | None = None,
        reference: str | None = None,
    ) -> None:
        self.pairs, self.taxonomy = pairs, taxonomy
        self.bands, self.reference = bands, reference
        self.models: list[str] = [name for name, _ in each_model(pairs)]
        self.classes = groups.main_classes(pairs, reference)
        self._test_set_pairs = test_set_pairs
        self._tables = {"frequency_bands": groups.frequency_bands(pairs, bands)}  # checks `bands`

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            # The matrices are small: more threads would only wait, and vary the last digits.
            with threadpool_limits(1, "blas"):
                self._tables[name] = choose(TABLES, name, "table")[1](self)
        return self._tables[name]

    def __contains__(self, name: object) -> bool:
        return name in TABLES

    def __iter__(self) -> Iterator[str]:
        return iter(TABLES)

    def __len__(self) -> int:
        return len(TABLES)

    def __repr__(self) -> str:
        return f"<Study of {', '.join(self.models)}: {', '.join(self)}>"

    def title(self, name: str) -> str:
        return choose(TABLES, name, "table")[0]

    def stacked(self, names: Sequence[str]) -> pd.DataFrame:
        """Several tables as one, with a first column `table`."""
        frames = {name: self[name].astype(object) for name in names}
        return pd.concat(frames, names=["table"]).reset_index(0).reset_index(drop=True)

    def against(self, reference: str, name: str) -> pd.DataFrame:
        """A table as it would be with this reference class."""
        if reference == self.classes[0]:
            return self[name]
        return Study(self.pairs, self.taxonomy, self._test_set_pairs, self.bands, reference)[name]

    def overall(self) -> pd.DataFrame:
        pairs = self.pairs.drop(columns="test_set")
        table, chance = summarise(pairs, intervals=True), summarise(shuffle(pairs, self.taxonomy))
        return table.assign(chance_wu_palmer=chance["wu_palmer"], chance_related=chance["related"])

    @cached_property
    def by_test_set(self) -> pd.DataFrame:
        tables = []
        for model in self.models:
            pairs = self._test_set_pairs(model)
            ks = [k for k in KS if k == 1 or k <= pairs["rank"].max()]
            tables.append(summarise_at(pairs, ks, overlap=True, intervals=True))
        return pd.concat(tables, ignore_index=True)

    def test_set_scores(self) -> pd.DataFrame:
        return self.by_test_set.loc[:, :"wu_palmer_high"]

    def test_set_relations(self) -> pd.DataFrame:
        table = self.by_test_set[self.by_test_set["k"].isin(RELATION_KS)]
        shares = ["synonym", "hypernym", "hyponym", "cohyponym"]
        return table[["model", "test_set", "k", "pairs", "left_out", *shares]].reset_index(
            drop=True
        )

    def test_set_gains(self) -> pd.DataFrame:
        couples = [couple for couple in THESIS_COUPLES if set(couple) <= set(self.models)]
        return paired_tests_at(self.pairs, couples).drop(columns="k")


def _of_pairs(analysis: Callable[..., pd.DataFrame]) -> Callable[[Study], pd.DataFrame]:
    return lambda study: analysis(study.pairs)


def _by_class(analysis: Callable[..., pd.DataFrame]) -> Callable[[Study], pd.DataFrame]:
    return lambda study: analysis(study.pairs, reference=study.reference)


TABLES: dict[str, tuple[str, Callable[[Study], pd.DataFrame]]] = {
    "findings": ("Findings", findings),
    "claims": ("The papers' claims on this corpus", check_claims),
    "overall": ("Nearest neighbours, and what chance would score", Study.overall),
    "paired": ("Paired tests between models", _of_pairs(paired_tests)),
    "effects": (
        "Wu-Palmer's r with ln frequency and depth, and its R with class",
        _by_class(effects.effect_sizes),
    ),
    "effect_differences": ("Differences in r and R between models", _by_class(effect_differences)),
    "odds_differences": ("Differences in log odds between models", _by_class(odds_differences)),
    "joint": ("Frequency, depth and class in one linear model", _by_class(effects.joint_model)),
    "frequency": ("Correlation with ln frequency", _of_pairs(effects.correlation)),
    "frequency_bands": (
        "Scores and relations by frequency band",
        lambda study: groups.frequency_bands(study.pairs, study.bands),
    ),
    "frequency_odds": (
        "Change in each relation's odds per unit of ln frequency",
        _of_pairs(odds.relation_odds),
    ),
    "specificity": (
        "Correlation with depth",
        _of_pairs(partial(effects.correlation, factor="specificity")),
    ),
    "specificity_levels": ("Scores and relations by depth", _of_pairs(groups.depth_levels)),
    "specificity_odds": (
        "Change in each relation's odds per level of depth",
        _of_pairs(partial(odds.relation_odds, factor="specificity")),
    ),
    "class_anova": ("Analysis of variance over semantic classes", _by_class(effects.anova)),
    "class_profiles": (
        "Mean depth, scores and relations by semantic class",
        _by_class(groups.class_profiles),
    ),
    "class_contrasts": (
        "Each class's score against the reference class",
        _by_class(effects.class_contrasts),
    ),
    "class_odds": (
        "Change in each relation's odds from the reference class",
        _by_class(odds.class_odds),
    ),
    "test_set_scores": ("Wu-Palmer of the first k neighbours, by test set", Study.test_set_scores),
    "test_set_relations": (
        "Relations among the first k neighbours, each tested on its own",
        Study.test_set_relations,
    ),
    "test_set_gains": ("Third order and senses against their baselines", Study.test_set_gains),
    "examples": ("Good and bad nearest neighbours", _of_pairs(examples)),
}
