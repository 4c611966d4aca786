"""The figure of a comparison: each model's gain over its baseline, with 95% intervals."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from wordkin.analysis.comparing import ALL
from wordkin.analysis.comparisons import Comparison
from wordkin.analysis.style import MUTED, WIDTH, series_style, styled

MAX_PANELS = 4


@styled()
def draw(table: pd.DataFrame, comparison: Comparison) -> Figure:
    is_grid = len(comparison.vary) > 1  # then the names of the settings are given only once
    parts = [("" if is_grid else f"{name} ") + table[name].astype(str) for name in comparison.vary]
    heading = list(comparison.vary) if is_grid else []
    if table["model"].nunique() > 1 or not parts:
        parts, heading = [table["model"], *parts], ["model", *heading] if is_grid else []
    table = table.assign(name=[", ".join(row) for row in zip(*parts, strict=True)])
    if table["against"].nunique() > 1:
        table["name"] += " vs " + table["against"]
    figure = (_curves if comparison.by == "frequency" else _forest)(table, ", ".join(heading))
    figure.suptitle(comparison.question, x=0.01, ha="left", fontsize=9.5, fontweight="bold")
    return figure


def _gain(table: pd.DataFrame) -> str:
    """What the axis shows."""
    score, against = (table[column].unique() for column in ("score", "against"))
    what = f" in {score[0]}" if len(score) == 1 else ""
    return f"Gain{what} over {against[0] if len(against) == 1 else 'the baseline'} (95% interval)"


def _first_score(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["score"] == table["score"].iloc[0]]


def _forest(table: pd.DataFrame, heading: str) -> Figure:
    """A line for each model, and a panel for each group of words, or else for each score."""
    by_words = table["words"].nunique() > 1
    table, panel = (_first_score(table), "words") if by_words else (table, "score")
    names, titles = table["name"].unique().tolist(), table[panel].unique()[:MAX_PANELS]
    figure = Figure(figsize=(WIDTH, 1.2 + 0.19 * len(names)), layout="constrained")
    panels = figure.subplots(1, len(titles), sharey=True, sharex=by_words, squeeze=False)[0]
    for axes, title in zip(panels, titles, strict=True):
        axes.axvline(0, color=MUTED, linewidth=0.6)
        for number, (_, own) in enumerate(
            table[table[panel] == title].groupby("model", sort=False)
        ):
            places, style = own["name"].map(names.index), series_style(number)
            axes.hlines(places, own["low"], own["high"], color=style["color"])
            axes.plot(own["difference"], places, linestyle="none", **style)
        axes.set_title(title)
        axes.xaxis.set_major_locator(MaxNLocator(3))
        axes.grid(axis="y")
    panels[0].set_yticks(np.arange(len(names)), names)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    panels[0].set_ylabel(heading)
    figure.supxlabel(_gain(table), fontsize=8)
    return figure


def _curves(table: pd.DataFrame, heading: str) -> Figure:
    table = _first_score(table)
    figure = Figure(figsize=(WIDTH, 3.4), layout="constrained")
    axes = figure.subplots()
    axes.axhline(0, color=MUTED, linewidth=0.6)
    for number, (name, own) in enumerate(table.groupby("name", sort=False)):
        bands, style = own[own["words"] != ALL], series_style(number)
        helps, crossing = own[["helps", "crossing"]].iloc[-1]
        label = name if np.isnan(crossing) else f"{name} (gains {helps} {crossing:,.0f})"
        axes.plot(bands["frequency"], bands["difference"], label=label, **style)
        bounds = bands["frequency"], bands["low"], bands["high"]
        axes.fill_between(*bounds, color=style["color"], alpha=0.12, linewidth=0)
    axes.set(xlabel="Frequency of the target", ylabel=_gain(table))
    if (table["words"] != ALL).any():
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.xaxis.set_minor_formatter("")
    axes.legend(title=heading)
    return figure
