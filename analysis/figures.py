"""The report's figures. Each takes tables of a study, and shows the n behind every mark.

Margins are set in inches, because a layout engine would draw each figure once more.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter

from wordkin.analysis.evidence import where
from wordkin.analysis.pairs import each_model
from wordkin.analysis.resampling import MIN_PAIRS, TOO_FEW
from wordkin.analysis.style import INK, MUTED, PALETTE, WIDTH, series_style, styled

RELATION_COLOURS = {
    "synonym": "#0072B2",
    "hyponym": "#56B4E9",
    "hypernym": "#009E73",
    "cohyponym": "#E69F00",
}
LEGEND, TITLE, AXIS = 0.3, 0.25, 0.45  # inches above and below the panels
LETTER = 0.068  # inches


@styled()
def overall_figure(overall: pd.DataFrame) -> Figure:
    """Heylen's figure 1, beside each model's Wu-Palmer and its chance level."""
    figure, (shares, scores) = _panels(2, 2, overall["model"], row_height=0.26, gap=0.7)
    _stacked_shares(shares, overall.assign(n=overall["pairs"]), _share_limit(overall, "pairs"))
    shares.set(title="Related nearest neighbours", xlabel="share of scored pairs")
    shown = overall.where(overall["pairs"] >= MIN_PAIRS)
    y, chance = np.arange(len(shown)), shown["chance_wu_palmer"]
    scores.hlines(y, chance, shown["wu_palmer"], color=MUTED, linewidth=0.5, linestyle=":")
    scores.plot(chance, y, "o", color=MUTED, markerfacecolor="white")
    _intervals(scores, y, shown["wu_palmer"], shown["wu_palmer_low"], shown["wu_palmer_high"], INK)
    scores.set(title="Wu-Palmer", xlabel="mean, with 95% interval")
    marks = [
        Line2D([], [], color=INK, marker="o", linestyle="", label="model"),
        Line2D([], [], color=MUTED, marker="o", mfc="white", linestyle="", label="chance"),
    ]
    _legend(figure, [*_relation_keys(), *marks])
    return figure


@styled()
def shares_figure(table: pd.DataFrame, group: str, label: str) -> Figure:
    """Heylen's figures 2 to 4: a panel for each model, with a bar for each group of targets."""
    models = list(each_model(table))
    figure, panels = _panels(len(models), 3, models[0][1][group], row_height=0.15, ylabel=label)
    for panel, (model, rows) in zip(panels, models, strict=True):
        _stacked_shares(panel, rows, _share_limit(table, "n"))
        panel.set_title(model, y=1)
    for panel in panels[-3:]:
        panel.set_xlabel("share of scored pairs")
    _legend(figure, _relation_keys())
    return figure


@styled()
def effects_figure(
    frequency: pd.DataFrame, specificity: pd.DataFrame, anova: pd.DataFrame
) -> Figure:
    """Table 1 with its intervals, by both measures. Their gap under depth is Wu-Palmer's bias."""
    scored = where(specificity, measure="wu_palmer")
    labels = [f"{row.model} (n = {row.n:,})" for row in scored.itertuples()]
    figure, panels = _panels(3, 3, labels, row_height=0.28, gap=0.25, right=0.15)
    parts = [
        ("Frequency", "r with ln frequency", frequency),
        ("Specificity", "r with depth", specificity),
        ("Semantic class", "R of the ANOVA", anova.rename(columns={"R": "r"})),
    ]
    measures = [("wu_palmer", "Wu-Palmer", -0.14), ("inverse_path", "inverse path", 0.14)]
    for panel, (title, xlabel, table) in zip(panels, parts, strict=True):
        panel.axvline(0, color=MUTED, linewidth=0.6)
        for number, (measure, _, shift) in enumerate(measures):
            rows = where(table, measure=measure)
            y = np.arange(len(rows)) + shift
            _intervals(panel, y, rows["r"], rows["low"], rows["high"], **series_style(number))
        panel.set(title=title, xlabel=xlabel)
    keys = [Line2D([], [], label=m[1], **series_style(n)) for n, m in enumerate(measures)]
    _legend(figure, keys)
    return figure


@styled()
def test_sets_figure(scores: pd.DataFrame) -> Figure:
    """The thesis's tables 8.1 and 8.3: Wu-Palmer against k, in a panel for each test set."""
    sets = list(scores.groupby("test_set", sort=False))
    models = list(scores["model"].unique())
    legend_height = 0.18 * -(-len(models) // 5) + 0.1
    height = 2.7 + legend_height
    figure = Figure((WIDTH, height))
    margins = {"left": 0.08, "right": 0.985, "bottom": AXIS / height, "top": 2.3 / height}
    panels = figure.subplots(1, len(sets), sharey=True, squeeze=False, gridspec_kw=margins)[0]
    ks = sorted(scores["k"].unique())
    styles = [
        {**series_style(n), "linestyle": "-" if n < len(PALETTE) else "--", "markersize": 3}
        for n in range(len(models))
    ]
    for panel, (name, table) in zip(panels, sets, strict=True):
        for model, style in zip(models, styles, strict=True):
            rows = where(table, model=model)
            panel.plot(rows["k"], rows["wu_palmer"].where(rows["pairs"] >= MIN_PAIRS), **style)
        sizes = "–".join(dict.fromkeys(f"{n:,}" for n in table["targets"].agg(["min", "max"])))
        panel.set(xlim=(0.85, ks[-1] * 1.2), xscale="log", xlabel="neighbours judged (k)")
        panel.set_title(f"{name} (n = {sizes})", y=1)
        panel.set_xticks(ks, map(str, ks))
        panel.xaxis.set_minor_locator(NullLocator())
        panel.grid(axis="y")
    panels[0].set_ylabel("mean Wu-Palmer")
    keys = [Line2D([], [], label=m, **style) for m, style in zip(models, styles, strict=True)]
    _legend(figure, keys, columns=5)
    return figure


def _panels(
    count: int,
    columns: int,
    labels: Sequence[str],
    row_height: float,
    gap: float = 0.5,
    right: float = 0.5,
    ylabel: str = "",
) -> tuple[Figure, list[Axes]]:
    """A grid of panels that have the same labelled rows, top down."""
    columns = min(columns, count)
    lines = -(-count // columns)
    left = min(2.5, LETTER * max(map(len, labels)) + (0.4 if ylabel else 0.2))
    width = (WIDTH - left - right - gap * (columns - 1)) / columns
    height = row_height * max(len(labels), 2)
    step = TITLE + height + 0.25
    total = LEGEND + lines * step + AXIS - 0.25
    figure, panels = Figure((WIDTH, total)), []
    for number in range(count):
        line, column = divmod(number, columns)
        x, y = left + column * (width + gap), total - LEGEND - line * step - TITLE - height
        panel = figure.add_axes((x / WIDTH, y / total, width / WIDTH, height / total))
        panel.set_ylim(len(labels) - 0.5, -0.5)
        if column == 0:
            panel.set_yticks(range(len(labels)), labels)
            panel.set_ylabel(ylabel)
        else:
            panel.set_yticks([])
        panel.tick_params(axis="y", length=0)
        panel.spines["left"].set_visible(False)
        panel.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        panel.grid(axis="x")
        panels.append(panel)
    return figure, panels


def _stacked_shares(panel: Axes, rows: pd.DataFrame, limit: float) -> None:
    boxes, colours = [], []
    beside: dict[str, Any] = {"transform": panel.get_yaxis_transform(), "size": 6.5, "color": MUTED}
    for y, row in enumerate(rows.to_dict("records")):
        panel.text(1.02, y, f"{row['n']:,}", va="center", **beside)
        if row["n"] < MIN_PAIRS:
            panel.text(0.02, y, TOO_FEW, va="center", **beside)
            continue
        left = 0.0
        for relation, colour in RELATION_COLOURS.items():
            right = left + row[relation]
            boxes.append([(left, y - 0.38), (right, y - 0.38), (right, y + 0.38), (left, y + 0.38)])
            colours.append(colour)
            left = right
    panel.add_collection(PolyCollection(boxes, facecolors=colours, edgecolors="white", lw=0.4))
    panel.text(1.02, -0.6, "n", va="bottom", **beside)
    panel.set_xlim(0, limit)
    panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _share_limit(table: pd.DataFrame, size: str) -> float:
    highest = np.max(table["related"][table[size] >= MIN_PAIRS].to_numpy(float), initial=0.05)
    return min(1.0, 1.03 * float(highest))


def _intervals(
    panel: Axes,
    y: Sequence[float] | np.ndarray,
    value: pd.Series,
    low: pd.Series,
    high: pd.Series,
    color: str,
    marker: str = "o",
) -> None:
    panel.hlines(y, low.to_numpy(float), high.to_numpy(float), color=color)
    panel.plot(value.to_numpy(float), y, marker, color=color)


def _relation_keys() -> list[Patch]:
    return [
        Patch(color=colour, label=relation.replace("coh", "co-h"))
        for relation, colour in RELATION_COLOURS.items()
    ]


def _legend(figure: Figure, keys: Sequence[Patch | Line2D], columns: int = 6) -> None:
    labels = [str(key.get_label()) for key in keys]
    figure.legend(keys, labels, loc="upper center", ncols=columns, handlelength=1.6)
