"""The statistical functions, on R's values and on simulated pairs."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.multitest import multipletests
from threadpoolctl import threadpool_limits

from wordkin.analysis import odds
from wordkin.analysis.differences import effect_differences, odds_differences
from wordkin.analysis.effects import anova, class_contrasts, correlation, effect_sizes, joint_model
from wordkin.analysis.evidence import Estimate, judge_absence, judge_direction
from wordkin.analysis.groups import class_profiles, depth_levels, frequency_bands, main_classes
from wordkin.analysis.odds import OUTCOMES, class_odds, fit_logit, outcomes_of, relation_odds
from wordkin.analysis.ratings import rating_correlation
from wordkin.analysis.resampling import bootstrap_interval, holm, paired_test, paired_tests
from wordkin.core.errors import WordkinError

from helpers import expected

ANALYSES = (
    correlation,
    anova,
    class_contrasts,
    joint_model,
    effect_sizes,
    relation_odds,
    class_odds,
    effect_differences,
    odds_differences,
    paired_tests,
)


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    with threadpool_limits(1, "blas"):  # more would only wait for each other on these matrices
        yield


@pytest.fixture(scope="module")
def real():
    return expected("scored-pairs.tsv")


def simulated(seed, n=600, slope=0.0, bonus=0.0, log_odds=0.0, model="m"):
    """Wu-Palmer gains `slope` per ln frequency and `bonus` in class act; synonyms `log_odds`."""
    targets, random = np.random.default_rng(n), np.random.default_rng([seed, *model.encode()])
    x = targets.uniform(2, 8, n)
    classes = targets.choice(["artifact", "act", "state"], n)
    weights = np.tile([1, 0.3, 0.3, 0.3, 0.3], (n, 1))
    weights[:, 1] *= np.exp(log_odds * (x - 5))
    bounds = np.cumsum(weights / weights.sum(axis=1, keepdims=True), axis=1)
    noise = random.beta(3, 4, n)
    return pd.DataFrame(
        {
            "model": model,
            "target": [f"w{i}" for i in range(n)],
            "frequency": np.exp(x),
            "specificity": targets.integers(3, 12, n),
            "semantic_class": classes,
            "wu_palmer": noise + slope * (x - 5) + bonus * (classes == "act"),
            "relation": np.array(OUTCOMES)[(random.random((n, 1)) > bounds).sum(axis=1)],
        }
    )


def test_every_value_from_r_is_reproduced_to_four_digits(real):
    ours = {}
    for factor in "log_frequency", "specificity":
        row = correlation(real, factor).iloc[0]
        values = {"r": row.r, "t": row.t, "ci_low": row.low, "ci_high": row.high}
        ours |= {("correlation", factor, name): value for name, value in values.items()}
    row = anova(real).iloc[0]
    ours |= {("anova", "semantic_class", name): row[name] for name in ("F", "df1", "df2", "R")}
    logits = {factor: relation_odds(real, factor) for factor in ("log_frequency", "specificity")}
    classes = class_odds(real, "object").rename(columns={"semantic_class": "factor"})
    for factor, table in {**logits, "semantic_class": classes}.items():
        ours["multinomial", factor, "LR"] = table.LR[0]
        for row in table.itertuples():
            term = f"{row.factor} {row.relation}"
            ours["multinomial", term, "coefficient"] = row.coefficient
            ours["multinomial", term, "se"] = row.se
    theirs = expected("statistics.tsv").set_index(["test", "term", "statistic"]).value.to_dict()
    assert ours == pytest.approx(theirs, rel=5e-5)


def test_contrasts_and_the_joint_model_match_formula_fits(real):
    fit = ols("wu_palmer ~ C(semantic_class, Treatment('object'))", real).fit()
    contrasts = class_contrasts(real, reference="object").sort_values("semantic_class")
    assert contrasts.difference.tolist() == pytest.approx(fit.params.tolist()[1:])
    assert contrasts.p.tolist() == pytest.approx(fit.pvalues.tolist()[1:])
    assert contrasts[["low", "high"]].to_numpy() == pytest.approx(fit.conf_int().to_numpy()[1:])

    fit = ols("wu_palmer ~ semantic_class + np.log(frequency) + specificity", real).fit()
    joint = joint_model(real).set_index("factor")
    order = ["semantic_class", "log_frequency", "specificity"]
    assert joint.F[order].tolist() == pytest.approx(anova_lm(fit, typ=2).F.tolist()[:3])
    assert joint.slope["specificity"] == pytest.approx(fit.params["specificity"])


def test_planted_effects_are_recovered():
    pairs = simulated(1, n=20_000, slope=0.03, bonus=0.05, log_odds=0.4)
    joint = joint_model(pairs).set_index("factor")
    assert joint.slope[["log_frequency", "specificity"]].tolist() == pytest.approx(
        [0.03, 0], abs=0.002
    )
    contrasts = class_contrasts(pairs).set_index("semantic_class").difference
    assert contrasts[["act", "state"]].tolist() == pytest.approx([0.05, 0], abs=0.008)
    logit = relation_odds(pairs)
    assert logit.coefficient.tolist() == pytest.approx([0.4, 0, 0, 0], abs=0.04)
    assert logit.odds_change[0] == pytest.approx(np.exp(logit.coefficient[0]) - 1)


def test_a_planted_difference_between_models_is_found_and_no_other():
    strong = simulated(1, 4000, slope=0.04, log_odds=0.5, model="a")
    pairs = pd.concat([strong, simulated(1, 4000, model="b")])
    table = pd.concat([effect_differences(pairs), odds_differences(pairs)])
    found = table[table.p < 0.001]
    assert list(zip(found.factor, found.on, strict=True)) == [
        ("log_frequency", "wu_palmer"),
        ("log_frequency", "synonym"),
    ]
    assert (found.difference > 0).all() and not found.intervals_overlap.any()


def null_p_values(runs):
    """Each test's p on independent samples that have no effect."""
    samples = [simulated(0, model=f"m{run}") for run in range(runs)]
    pairs = pd.concat(samples)
    logit, classes = relation_odds(pairs), class_odds(pairs)
    p = {
        "correlation": (correlation(pairs), "p"),
        "anova": (anova(pairs), "p"),
        "contrast": (class_contrasts(pairs), "p"),
        "joint": (joint_model(pairs), "p"),
        "logit LR": (logit, "LR_p"),
        "logit Wald": (logit, "p"),
        "class LR": (classes, "LR_p"),
        "class Wald": (classes, "p"),
    }
    p = {name: list(table.groupby("model")[column].first()) for name, (table, column) in p.items()}
    couples = {(f"m{run}", f"m{run + 1}") for run in range(0, runs, 2)}
    comparisons = {"paired": paired_tests, "r": effect_differences, "log odds": odds_differences}
    for name, compare in comparisons.items():
        table = pd.concat(compare(pd.concat(samples[s : s + 10])) for s in range(0, runs, 10))
        first = table.groupby(["model", "other"]).p.first()
        p[f"difference, {name}"] = [first[couple] for couple in couples]
    return p


def test_without_an_effect_about_one_test_in_twenty_rejects():
    rejected = {name: np.array(p) < 0.05 for name, p in null_p_values(100).items()}
    assert 0.03 < np.concatenate(list(rejected.values())).mean() < 0.07
    for name, marks in rejected.items():
        assert marks.sum() <= stats.binom.ppf(0.999, len(marks), 0.05), name


def test_a_sparse_tables_p_is_simulated_and_keeps_its_level():
    random = np.random.default_rng(0)
    tables = random.multinomial(60, [0.88, 0.03, 0.03, 0.03, 0.03], size=(100, 8))
    p = np.array([odds._independence(table)["LR_p"] for table in tables])
    assert stats.kstest(p, "uniform").pvalue > 0.01


def test_the_interval_of_R_covers_the_planted_value():
    truth = np.sqrt(0.1**2 * 2 / 9 / (0.1**2 * 2 / 9 + stats.beta.var(3, 4)))
    table = anova(pd.concat(simulated(seed, bonus=0.1, model=f"m{seed}") for seed in range(100)))
    assert 0.89 <= ((table.low < truth) & (truth < table.high)).mean() <= 0.99


def test_a_pairs_influence_predicts_a_refit_without_it():
    pairs = simulated(0, 2000, log_odds=0.3)
    x, outcomes = np.log(pairs.frequency.to_numpy()), outcomes_of(pairs)
    whole, rest = fit_logit(x, outcomes), fit_logit(x[20:], outcomes[20:])
    for relation, (slope, _) in whole.slopes.items():
        change = slope - rest.slopes[relation][0]
        assert whole.influences[relation][:20].sum() == pytest.approx(change, rel=0.1, abs=1e-4)


def test_bootstrap_intervals_match_the_textbook_one():
    values = np.random.default_rng(0).normal(0.5, 0.2, 2000)
    margin = 1.96 * stats.sem(values)
    textbook = values.mean() - margin, values.mean() + margin
    assert bootstrap_interval(values) == pytest.approx(textbook, abs=margin / 6)
    assert np.isnan(bootstrap_interval(values[:3])).all()


def test_paired_tests_use_only_the_targets_that_both_cover():
    one, other = simulated(0, model="a"), simulated(0, model="b")
    one.loc[:99, "wu_palmer"] = np.nan
    row = paired_tests(pd.concat([one, other[:500]]), ["wu_palmer"]).iloc[0]
    a, b = one.wu_palmer[100:500], other.wu_palmer[100:500]
    assert (row.n, row.difference) == (400, pytest.approx((a - b).mean()))
    assert row.p == pytest.approx(stats.ttest_rel(a, b).pvalue)
    assert (row.low, row.high) == pytest.approx(stats.ttest_rel(a, b).confidence_interval())
    assert paired_test(one.wu_palmer[:500], other.wu_palmer[:500])["p"] == pytest.approx(row.p)


def test_holm_matches_statsmodels_and_passes_over_missing_values():
    p = np.random.default_rng(0).random(12) ** 4
    corrected = holm(np.insert(p, 3, np.nan))
    assert np.isnan(corrected[3])
    assert np.delete(corrected, 3) == pytest.approx(multipletests(p, method="holm")[1])


def test_an_empty_cell_is_named_and_spoils_only_its_own_row():
    pairs = simulated(0)
    table = class_odds(pairs[(pairs.semantic_class != "act") | (pairs.relation != "hyponym")])
    spoilt = table[table.problem.notna()]
    assert spoilt.problem.tolist() == ["empty cell: act × hyponym"]
    assert spoilt[["coefficient", "se", "low", "high", "p"]].isna().all(axis=None)
    assert table.se.count() == 7 and table.se.max() < 1


def test_separation_is_named_and_the_other_relations_are_still_fitted():
    pairs = simulated(0)
    pairs.loc[pairs.relation == "synonym", "frequency"] = 1e6
    table = relation_odds(pairs[pairs.relation != "hypernym"]).set_index("relation")
    assert table.problem["synonym"].startswith("separation")
    assert table.problem["hypernym"] == "empty cell: no hypernym"
    assert table.coefficient.dropna().index.tolist() == ["hyponym", "cohyponym"]


def test_no_convergence_is_named(monkeypatch):
    monkeypatch.setattr(odds, "MAX_STEPS", 1)
    table = relation_odds(simulated(0, log_odds=1))
    assert set(table.problem) == {"no convergence"} and table.coefficient.isna().all()


@pytest.mark.parametrize("analysis", ANALYSES)
def test_too_few_pairs_give_no_number_and_leave_other_models_alone(analysis):
    pairs = pd.concat(
        [simulated(0, model="a"), simulated(0, model="b"), simulated(0, 4, model="c")]
    )
    table = analysis(pairs)
    is_small = (table.filter(["model", "other"]) == "c").any(axis=1)
    assert table[is_small].problem.notna().all() and table[is_small].p.isna().all()
    assert table[~is_small].problem.isna().all() and table[~is_small].p.notna().all()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(
    n=st.sampled_from([0, 1, 12, 40]),
    flat=st.sets(
        st.sampled_from(["frequency", "specificity", "semantic_class", "wu_palmer", "relation"])
    ),
    missing=st.sampled_from([None, "frequency", "semantic_class", "wu_palmer"]),
)
def test_degenerate_pairs_give_a_number_or_a_problem_never_both(n, flat, missing):
    pairs = pd.concat([simulated(0, 40, model=name)[:n] for name in "ab"])
    pairs = pairs.assign(**{name: pairs[name].iloc[0] for name in flat if n})
    pairs = pairs.assign(**{missing: np.nan} if missing else {})
    for analysis in ANALYSES:
        table = analysis(pairs)
        assert (table.p.isna() == table.problem.notna()).all(), analysis
    for grouping in frequency_bands, depth_levels, class_profiles:
        assert grouping(pairs).n.sum() <= 2 * n


def test_groups_hold_each_pair_once(real):
    bands = frequency_bands(real)
    assert len(bands) == 5 and bands.n.sum() == depth_levels(real).n.sum() == len(real)
    chosen = frequency_bands(real, [100, 1000]).set_index("band")
    middle = real[real.frequency.between(100, 999)]
    assert chosen.n["100–999"] == len(middle)
    assert chosen.synonym["100–999"] == pytest.approx((middle.relation == "synonym").mean())
    depths = class_profiles(real).set_index("semantic_class").specificity.to_dict()
    assert depths == pytest.approx(real.groupby("semantic_class").specificity.mean().to_dict())


def test_the_reference_class_is_the_most_concrete_or_else_the_largest():
    def classes(names, reference=None):
        return main_classes(pd.DataFrame({"semantic_class": names, "wu_palmer": 1}), reference)

    assert classes(["food", "food", "cognition", "act"]) == ["act", "cognition", "food"]
    assert classes(["body", "food", "food"]) == ["food", "body"]
    assert classes([*"abcdefghijk" * 2, "z"], "z") == [*"zabcdefghi"]
    with pytest.raises(WordkinError, match="Choose from: food"):
        classes(["food"], "fod")


@pytest.mark.parametrize(
    ("intervals", "as_positive", "as_absent"),
    [
        ([(0.01, 0.05), (0.02, 0.09)], "holds", "holds"),
        ([(0.2, 0.3), (-0.01, 0.05)], "inconclusive", "does not hold"),
        ([(0.05, 0.3), (-0.05, -0.01)], "does not hold", "inconclusive"),
        ([(0.01, 0.05), (np.nan, np.nan)], "inconclusive", "inconclusive"),
        ([], "inconclusive", "inconclusive"),
    ],
)
def test_verdicts_follow_the_intervals(intervals, as_positive, as_absent):
    estimates = [Estimate("", (low + high) / 2, low, high) for low, high in intervals]
    assert judge_direction(estimates, 1) == as_positive
    assert judge_absence(estimates, 0.1) == as_absent


def test_spearman_by_arithmetic():
    row = rating_correlation(np.arange(11), [1, 0, *range(2, 10), np.nan])
    assert row["spearman"] == pytest.approx(1 - 6 * 2 / (10 * 99))
    assert (row["pairs"], row["left_out"]) == (10, 1)
