"""The claims of Heylen et al. (2008) and van der Plas (2008), each tested on a study."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, pairwise
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wordkin.analysis.evidence import (
    INCONCLUSIVE,
    Estimate,
    between,
    judge_absence,
    judge_direction,
    where,
)
from wordkin.analysis.groups import on_cline
from wordkin.analysis.pairs import TEST_SETS
from wordkin.analysis.resampling import TOO_FEW, paired_tests
from wordkin.analysis.summaries import summarise_at
from wordkin.graph.taxonomy import RELATIONS

if TYPE_CHECKING:
    from wordkin.analysis.study import Study

HEYLEN_MODELS = ("dep", "bow1", "bow2")
NEGLIGIBLE = 0.1  # for an r, and for a change in odds
SHARE, ODDS, R = "+.1%", "+.0%", "+.2f"

Gather = Callable[["Study"], list[Estimate]]
positive, negative = partial(judge_direction, sign=1), partial(judge_direction, sign=-1)
negligible = partial(judge_absence, margin=NEGLIGIBLE)


class UntestableError(Exception):
    """The study lacks what a claim is about."""


@dataclass(frozen=True)
class Claim:
    source: str
    text: str
    paper: str  # its figures, which are for Dutch and EuroWordNet
    gather: Gather
    judge: Callable[[Sequence[Estimate]], str]


def check_claims(study: Study) -> pd.DataFrame:
    """Each claim with the paper's figures, the evidence here, and a verdict by 95% intervals."""
    rows = []
    for claim in CLAIMS:
        try:
            estimates = claim.gather(study)
            verdict, evidence = claim.judge(estimates), "\n".join(map(str, estimates))
        except UntestableError as lack:
            verdict, evidence = INCONCLUSIVE, f"Not tested: it needs {lack}."
        rows.append((claim.source, claim.text, verdict, evidence, claim.paper))
    return pd.DataFrame(rows, columns=["source", "claim", "verdict", "evidence", "paper"])


def _need(study: Study, *models: str) -> None:
    if missing := [model for model in models if model not in study.models]:
        raise UntestableError(f"the model{'s' * (len(missing) > 1)} {', '.join(missing)}")


def _need_test_sets(study: Study) -> None:
    if tuple(study.pairs["test_set"].cat.categories) != TEST_SETS:
        raise UntestableError("three test sets")


def _subjects(study: Study) -> list[str]:
    """What a claim about all of Heylen's models is tested on: those, or else whatever there is."""
    return [model for model in HEYLEN_MODELS if model in study.models] or study.models


def _beats(model: str, *others: str) -> Gather:
    def gather(study: Study) -> list[Estimate]:
        _need(study, model, *others)
        measures = ("wu_palmer", ", Wu-Palmer", "+.3f"), ("related", ", related", SHARE)
        return [
            between(where(study["paired"], measure=measure), model, other, label, style)
            for measure, label, style in measures
            for other in others
        ]

    return gather


def _correlations(table: str, measure: str) -> Gather:
    return lambda study: [
        Estimate.of(f"{model}, r", where(study[table], model=model, measure=measure), "r", R)
        for model in _subjects(study)
    ]


def _odds(table: str, relations: Sequence[str]) -> Gather:
    return lambda study: [
        Estimate.of(f"{m}, {r}", where(study[table], model=m, relation=r), "odds_change", ODDS)
        for m in _subjects(study)
        for r in relations
    ]


def _effect_gaps(factor: str, couples: Sequence[tuple[str, str]]) -> Gather:
    def gather(study: Study) -> list[Estimate]:
        _need(study, *HEYLEN_MODELS)
        table = where(study["effect_differences"], factor=factor)
        return [between(table, model, other, style=R) for model, other in couples]

    return gather


def _middle_synonyms(study: Study) -> list[Estimate]:
    _need(study, "dep", "bow1")
    _need_test_sets(study)
    middle = where(study.pairs, model="dep", test_set="MF")["target"]
    table = paired_tests(
        study.pairs[study.pairs.target.isin(middle)], ["synonym"], [("bow1", "dep")]
    )
    return [between(table, "bow1", "dep", ", MF", SHARE)]


def _class_effects(study: Study) -> list[Estimate]:
    table = where(study["class_anova"], measure="wu_palmer")
    return [Estimate.of(f"{m}, R", where(table, model=m), "R", ".2f") for m in _subjects(study)]


def _cline_ends(study: Study) -> tuple[str, str]:
    concrete, *_, abstract = on_cline(study.classes)
    if concrete is None or abstract is None:
        raise UntestableError("artifact and cognition among the ten largest classes")
    return concrete, abstract


def _best_rival_of_concrete(study: Study) -> list[Estimate]:
    """For each model, the contrast that speaks most against the concrete class being on top."""
    concrete = on_cline(study.classes)[0]
    if concrete is None:
        raise UntestableError("artifact among the ten largest classes")
    table, estimates = where(study.against(concrete, "class_contrasts"), measure="wu_palmer"), []
    for model in _subjects(study):
        rows = where(table, model=model)
        rows = rows[rows["low"] > 0] if (rows["low"] > 0).any() else rows
        rows = rows.sort_values("high", ascending=False, na_position="first")
        rival = next(iter(rows["semantic_class"]), "others")
        estimates.append(Estimate.of(f"{model}, {rival} − {concrete}", rows, "difference"))
    return estimates


def _abstract_odds(relation: str) -> Gather:
    def gather(study: Study) -> list[Estimate]:
        concrete, abstract = _cline_ends(study)
        table = where(
            study.against(concrete, "class_odds"), semantic_class=abstract, relation=relation
        )
        return [
            Estimate.of(
                f"{m}, {abstract} vs {concrete}", where(table, model=m), "odds_change", ODDS
            )
            for m in _subjects(study)
        ]

    return gather


def _abstract_inverse_path(study: Study) -> list[Estimate]:
    concrete, abstract = _cline_ends(study)
    table = where(
        study.against(concrete, "class_contrasts"), measure="inverse_path", semantic_class=abstract
    )
    return [
        Estimate.of(f"{m}, {abstract} − {concrete}", where(table, model=m), "difference")
        for m in _subjects(study)
    ]


def _falling_test_sets(study: Study) -> list[Estimate]:
    _need_test_sets(study)
    model = next((m for m in ("second", "dep") if m in study.models), study.models[0])
    sets = summarise_at(where(study.pairs, model=model), [1], intervals=True).set_index("test_set")
    margins = (sets["wu_palmer_high"] - sets["wu_palmer_low"]) / 2
    estimates = []
    for upper, lower in pairwise(TEST_SETS):
        gap = sets["wu_palmer"][upper] - sets["wu_palmer"][lower]
        margin = np.hypot(margins[upper], margins[lower])  # the sets are independent
        label, problem = f"{model}, {upper} − {lower}", TOO_FEW if np.isnan(margin) else None
        estimates.append(Estimate(label, gap, gap - margin, gap + margin, problem=problem))
    return estimates


def _gains(
    models: Sequence[str], baseline: str, sets: Sequence[str], measure: str = "wu_palmer"
) -> Gather:
    def gather(study: Study) -> list[Estimate]:
        _need(study, baseline, *models)
        _need_test_sets(study)
        table = where(study["test_set_gains"], measure=measure)
        style = SHARE if measure == "related" else "+.3f"
        return [
            between(where(table, test_set=name), model, baseline, f", {name}", style)
            for model in models
            for name in sets
        ]

    return gather


THIRD_ORDER = ("third", "second+third")
CLAIMS = (
    Claim("Heylen 3", "The dependency model beats both window models.",
          "Wu-Palmer 0.62, against 0.52 and 0.31", _beats("dep", "bow1", "bow2"), positive),
    Claim("Heylen 3", "The first-order window model beats the second-order one.",
          "Wu-Palmer 0.52 against 0.31; related 40% against 16%", _beats("bow1", "bow2"), positive),
    Claim("Heylen 3.1", "Wu-Palmer rises with frequency.",
          "r = 0.10, 0.18 and 0.22", _correlations("frequency", "wu_palmer"), positive),
    Claim("Heylen 3.1", "Frequent words get more synonyms, hyponyms and co-hyponyms.",
          "odds per unit of ln frequency, for dep: +22%, +90% and +26%",
          _odds("frequency_odds", ["synonym", "hyponym", "cohyponym"]), positive),
    Claim("Heylen 3.1", "Frequency matters less to dep than to the window models.",
          "r = 0.10, against 0.18 and 0.22",
          _effect_gaps("log_frequency", [("dep", "bow1"), ("dep", "bow2")]), negative),
    Claim("Heylen 3.1", "At middle frequencies bow1 finds more synonyms than dep.",
          "15% and 15.5%, against 14% and 14.7%", _middle_synonyms, positive),
    Claim("Heylen 3.2", "Wu-Palmer rises with the target's depth.",
          "r = 0.24, 0.19 and 0.22", _correlations("specificity", "wu_palmer"), positive),
    Claim("Heylen 3.2", "By inverse path, depth has no effect.",
          "r = −0.03, −0.01 and −0.01", _correlations("specificity", "inverse_path"), negligible),
    Claim("Heylen 3.2", "Depth hardly changes the odds of any relation.",
          "very small effects, on the border of significance",
          _odds("specificity_odds", RELATIONS), negligible),
    Claim("Heylen 3.3", "Wu-Palmer differs between semantic classes.",
          "R = 0.25, 0.18 and 0.23", _class_effects, positive),
    Claim("Heylen 3.3", "Concrete objects score higher by Wu-Palmer than every other class.",
          "objects score 25% higher than thoughts", _best_rival_of_concrete, negative),
    Claim("Heylen 3.3", "Abstract nouns get more synonyms than concrete ones.",
          "odds for thoughts against objects, for dep: +104%", _abstract_odds("synonym"), positive),
    Claim("Heylen 3.3", "Abstract nouns get fewer co-hyponyms than concrete ones.",
          "odds for thoughts against objects, for dep: −70%",
          _abstract_odds("cohyponym"), negative),
    Claim("Heylen 3.3", "By inverse path, abstract nouns score higher than concrete ones.",
          "thoughts above objects; no figures given", _abstract_inverse_path, positive),
    Claim("Heylen 3.3", "Class matters about equally to the three models.",
          "R = 0.25, 0.18 and 0.23",
          _effect_gaps("semantic_class", list(combinations(HEYLEN_MODELS, 2))), negligible),
    Claim("van der Plas 8.2", "Scores fall from high to middle to low frequency.",
          "0.735, 0.644 and 0.484", _falling_test_sets, positive),
    Claim("van der Plas 8.2", "Third order raises Wu-Palmer for low-frequency words.",
          "from 0.484 to 0.551, and to 0.563 combined",
          _gains(THIRD_ORDER, "second", ["LF"]), positive),
    Claim("van der Plas 8.2", "Third order finds more related words for low-frequency words.",
          "synonyms from 5.9% to 7.3%, and to 8.7% combined",
          _gains(THIRD_ORDER, "second", ["LF"], "related"), positive),
    Claim("van der Plas 8.2", "Second and third order combined help middle-frequency words.",
          "from 0.644 to 0.651", _gains(["second+third"], "second", ["MF"]), positive),
    Claim("van der Plas 8.2", "Third order lowers Wu-Palmer for high-frequency words.",
          "from 0.735 to 0.704, and to 0.721 combined",
          _gains(THIRD_ORDER, "second", ["HF"]), negative),
    Claim("van der Plas 8.3", "Adjective senses help middle- and low-frequency words.",
          "from 0.563 to 0.590, and from 0.426 to 0.439",
          _gains(["adj+senses"], "adj", ["MF", "LF"]), positive),
    Claim("van der Plas 8.3", "Adjective senses hurt high-frequency words.",
          "from 0.732 to 0.705", _gains(["adj+senses"], "adj", ["HF"]), negative),
)  # fmt: skip
