"""The main results in plain sentences. Every word that judges follows from a number."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from wordkin.analysis.evidence import FAILS, HOLDS, Estimate, between, number, where
from wordkin.analysis.resampling import ALPHA, MIN_PAIRS

if TYPE_CHECKING:
    from wordkin.analysis.study import Study

FACTORS = {"log_frequency": "frequency", "specificity": "depth", "semantic_class": "class"}
TRENDS = {1: "rises with {}", -1: "falls with {}", 0: "shows no clear trend with {}"}


def findings(study: Study) -> pd.DataFrame:
    """A few sentences on each topic. Where one model must stand for all, it is the leader."""
    overall = study["overall"]
    ranked = _best_first(overall[overall["pairs"] >= MIN_PAIRS], study["paired"])
    topics = {}
    if ranked.empty:
        topics["Coverage"] = [
            f"There are too few pairs to analyse: {study.taxonomy.name} can score at most"
            f" {overall['pairs'].max()} for any model."
        ]
    else:
        leader = ranked["model"].iloc[0]
        topics = {
            "Quality": list(_quality(study, ranked)),
            "Chance": list(_chance(ranked)),
            "Frequency": list(_frequency(study, leader)),
            "Specificity": list(_specificity(study)),
            "Semantic class": list(_classes(study, leader)),
            "Together": list(_joint(study, leader)),
            "The papers": list(_papers(study)),
        }
    rows = [(topic, " ".join(sentences)) for topic, sentences in topics.items() if sentences]
    return pd.DataFrame(rows, columns=["topic", "finding"])


def _best_first(overall: pd.DataFrame, paired: pd.DataFrame) -> pd.DataFrame:
    """Rank by the mean paired lead: a plain mean flatters a model that covers only easy words."""
    tests = where(paired, measure="wu_palmer").astype({"difference": float})
    leads = pd.concat(
        [tests.set_index("model")["difference"], -tests.set_index("other")["difference"]]
    )
    lead = overall["model"].map(leads.groupby(level=0).mean())
    return overall.assign(lead=lead).sort_values(["lead", "wu_palmer"], ascending=False)


def _quality(study: Study, ranked: pd.DataFrame) -> Iterator[str]:
    best = ranked.iloc[0]
    claim = "has" if pd.isna(best["lead"]) else "is strongest in paired comparisons, with"
    yield (
        f"The model ‘{best['model']}’ {claim} a mean Wu-Palmer of {best['wu_palmer']:.3f} over the"
        f" {best['coverage']:.0%} of its targets that the wordnet can judge. Its nearest neighbour"
        f" is a related word for {best['related']:.1%} of them, and a synonym for"
        f" {best['synonym']:.1%}."
    )
    if len(ranked) > 1:
        runner_up = ranked["model"].iloc[1]
        tests = where(study["paired"], measure="wu_palmer")
        couple = [best["model"], runner_up]
        test = tests[tests["model"].isin(couple) & tests["other"].isin(couple)].iloc[0]
        gap = between(tests, best["model"], runner_up)
        if not gap.problem:
            outcome = "significant" if test["p_holm"] < ALPHA else "not significant"
            yield (
                f"On the {test['n']:,} targets that both cover, it"
                f" {'leads' if gap.value > 0 else 'trails'} ‘{runner_up}’ by {abs(gap.value):.3f},"
                f" which is {outcome} ({_p(test['p_holm'])})."
            )
    if higher := list(ranked["model"][ranked["wu_palmer"] > best["wu_palmer"]]):
        yield f"The plain mean is higher for {_named(higher)}, but over other targets."


def _chance(ranked: pd.DataFrame) -> Iterator[str]:
    yield (
        f"Shuffled among the targets, the same neighbours still score"
        f" {_range(ranked['chance_wu_palmer'], '.2f')}, so only the part above that is earned."
    )
    if len(ranked) > 1:
        gains = (ranked["wu_palmer"] - ranked["chance_wu_palmer"]).set_axis(ranked["model"])
        yield (
            f"That part is largest for ‘{gains.idxmax()}’ ({number(gains.max(), '+.3f')}) and"
            f" smallest for ‘{gains.idxmin()}’ ({number(gains.min(), '+.3f')})."
        )


def _frequency(study: Study, leader: str) -> Iterator[str]:
    yield from _trends(study, "frequency", "wu_palmer", "Wu-Palmer", "frequency")
    bands = where(study["frequency_bands"], model=leader)
    bands = bands[bands["n"] >= MIN_PAIRS]
    if len(bands) > 1:
        rare, common = bands.iloc[0], bands.iloc[-1]
        yield (
            f"The model ‘{leader}’ finds a related word for {rare['related']:.0%} of the targets"
            f" with frequency {rare['band']}, and for {common['related']:.0%} of those with"
            f" {common['band']}."
        )


def _specificity(study: Study) -> Iterator[str]:
    yield from _trends(study, "specificity", "wu_palmer", "Wu-Palmer", "the target's depth")
    subject = "Inverse path, which has no bonus for depth,"
    yield from _trends(study, "specificity", "inverse_path", subject, "it")


def _trends(study: Study, table: str, measure: str, subject: str, factor: str) -> Iterator[str]:
    rows = where(study[table], measure=measure)
    estimates = [Estimate.of(model, where(rows, model=model), "r") for model in study.models]
    clauses: list[str] = []
    for sign, trend in TRENDS.items():
        if alike := [e for e in estimates if e.sign == sign and not e.problem]:
            values = _range(pd.Series([e.value for e in alike]), ".2f")
            models = _models(study, [e.label for e in alike])
            clauses.append(f"{trend.format('it' if clauses else factor)} {models}(r = {values})")
    if clauses:
        yield f"{subject} {', and '.join(clauses)}."


def _classes(study: Study, leader: str) -> Iterator[str]:
    tests = where(study["class_anova"], measure="wu_palmer").dropna(subset="p")
    clear = tests[tests["p"] < ALPHA]
    if len(clear):
        models = _models(study, list(clear["model"]))
        yield f"Wu-Palmer differs between classes {models}(R = {_range(clear['R'], '.2f')})."
    elif len(tests):
        yield "Wu-Palmer does not differ significantly between classes."
    profiles = where(study["class_profiles"], model=leader).set_index("semantic_class")
    profiles = profiles[profiles["n"] >= MIN_PAIRS]
    if leader in set(clear["model"]) and len(profiles) > 1:
        scores, synonyms = profiles["wu_palmer"], profiles["synonym"]
        yield (
            f"The model ‘{leader}’ scores highest on {scores.idxmax()} ({scores.max():.2f}) and"
            f" lowest on {scores.idxmin()} ({scores.min():.2f}); its share of synonyms peaks in"
            f" {synonyms.idxmax()} ({synonyms.max():.0%})."
        )


def _joint(study: Study, leader: str) -> Iterator[str]:
    rows = where(study["joint"], model=leader, measure="wu_palmer").dropna(subset="p")
    parts = [
        f"{row.partial_R:.2f} for {FACTORS[row.factor]}"
        + ("" if row.p < ALPHA else " (not significant)")
        for row in rows.sort_values("partial_R", ascending=False).itertuples()
    ]
    if len(parts) > 1:
        yield f"With the other factors held fixed, the partial R in ‘{leader}’ is {_list(parts)}."


def _papers(study: Study) -> Iterator[str]:
    verdicts = study["claims"]["verdict"]
    held, failed = (int((verdicts == verdict).sum()) for verdict in (HOLDS, FAILS))
    untested = int(study["claims"]["evidence"].str.startswith("Not tested").sum())
    yield (
        f"Of the {len(verdicts)} claims of the two papers, this corpus bears out {held},"
        f" contradicts {failed} and leaves {len(verdicts) - held - failed} open"
        + (
            f", {untested} of them for want of the models or classes concerned."
            if untested
            else "."
        )
    )


def _models(study: Study, names: Sequence[str]) -> str:
    if len(study.models) == 1:
        return ""
    return "in every model " if len(names) == len(study.models) else f"in {_named(names)} "


def _named(models: Sequence[str]) -> str:
    """In quotation marks, since `best` and `second` read as plain words."""
    return _list([f"‘{model}’" for model in models])


def _list(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _range(values: pd.Series, style: str) -> str:
    return " to ".join(dict.fromkeys(number(x, style) for x in (values.min(), values.max())))


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
