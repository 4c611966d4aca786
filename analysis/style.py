"""The look that all figures share, and how they are saved."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

# Okabe and Ito's palette, which stays distinct under each kind of colour blindness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "*")
INK, MUTED, RULE = "#1c2430", "#5b6573", "#dde1e6"
WIDTH = 7.2  # inches: two columns of a paper

SETTINGS: Any = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 8,
    "text.color": INK,
    "text.parse_math": False,  # a word such as `$x$` is no formula
    "text.usetex": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.titlesize": 8.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=PALETTE),
    "grid.color": RULE,
    "grid.linewidth": 0.5,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "ytick.labelcolor": INK,
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "legend.frameon": False,
    "savefig.dpi": 200,
    "svg.fonttype": "none",  # text stays text, to search and to edit
    "svg.hashsalt": "wordkin",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}
# Without a date, the same numbers give the same file.
METADATA: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextmanager
def styled() -> Iterator[None]:
    """Draw within this block, on a `Figure()` rather than through pyplot. Also a decorator."""
    with mpl.rc_context(SETTINGS):
        yield


def series_style(number: int) -> dict[str, Any]:
    """A colour and a marker for the nth line, so that colour is never the only cue."""
    return {"color": PALETTE[number % len(PALETTE)], "marker": MARKERS[number % len(MARKERS)]}


def save_figure(figure: Figure, stem: Path, formats: Sequence[str] = ("svg", "pdf")) -> list[Path]:
    """Write `stem.svg` and `stem.pdf`, or other formats, and return their paths."""
    paths = [stem.with_name(f"{stem.name}.{kind}") for kind in formats]
    with styled(), warnings.catch_warnings():
        # An SVG viewer finds its own font for scripts that the bundled one lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        for path, kind in zip(paths, formats, strict=True):
            figure.savefig(path, metadata=METADATA.get(kind))
    return paths
