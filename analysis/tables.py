"""Result frames as text for people, and as CSV and LaTeX."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pandas as pd

from wordkin.analysis.evidence import number
from wordkin.analysis.resampling import TOO_FEW
from wordkin.core.spreadsheets import defuse
from wordkin.graph.taxonomy import RELATIONS

SHARES = ("coverage", "related", "related_low", "related_high", "chance_related", *RELATIONS)
P_VALUES = ("p", "p_holm", "LR_p")
STYLES = {
    **dict.fromkeys(SHARES, ".1%"),
    **dict.fromkeys(["t", "F", "LR", "specificity"], ".1f"),
    "odds_change": "+.0%",
    "difference": "+.3f",
    "slope": "+.3f",
}
NAMES = {
    "wu_palmer": "Wu-Palmer",
    "inverse_path": "inverse path",
    "log_frequency": "ln frequency",
    "semantic_class": "class",
    "specificity": "depth",
    "cohyponym": "co-hyponym",
    "chance_wu_palmer": "chance Wu-Palmer",
    "p_holm": "p (Holm)",
    "LR_p": "p of LR",
}
# Columns whose values are our own terms. Any other text is the user's, and stays as it is.
TERMS = ("measure", "factor", "on", "relation")
LATEX = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        **{character: f"{{{character}}}" for character in "[]*"},  # not options of the last \\
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "≤": r"$\le$",
        "≥": r"$\ge$",
        "×": r"$\times$",
        "\n": "; ",
    }
)


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """The table as rounded text with plain headings, and each interval in one cell."""
    columns: dict[str, list[str]] = {}
    for name in table.columns:
        if name == "problem" and table[name].isna().all():
            continue
        if name == "low" or name.endswith("_low"):
            style = STYLES.get(name.removesuffix("_low"), ".3f")
            style = STYLES["odds_change"] if "odds_change" in table else style
            bounds = zip(table[name], table[name.removesuffix("low") + "high"], strict=True)
            columns[name] = [_interval(low, high, style) for low, high in bounds]
        elif name != "high" and not name.endswith("_high"):
            columns[name] = [_cell(name, value) for value in table[name].tolist()]
    return pd.DataFrame(columns, dtype=object).rename(columns=_heading)


def _heading(name: str) -> str:
    is_interval = name == "low" or name.endswith("_low")
    return "95% interval" if is_interval else NAMES.get(name, name.replace("_", " "))


def _interval(low: float, high: float, style: str) -> str:
    return "" if pd.isna(low) else f"[{number(low, style)}, {number(high, style)}]"


def _cell(name: str, value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, str):
        return NAMES.get(value, value) if name in TERMS else value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if name in P_VALUES and value < 0.001:
        return "< 0.001"
    return number(value, STYLES.get(name, ".3f"))


def numeric_columns(text: pd.DataFrame) -> list[bool]:
    """Which columns of a `readable` table to align on the right."""
    cells = ("".join(column).replace(TOO_FEW, "") for _, column in text.items())
    return [any(map(str.isdigit, c)) and not any(map(str.isalpha, c)) for c in cells]


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """At full precision, with text that a spreadsheet will not run."""
    texts = table.select_dtypes(exclude=["number", "bool"]).astype(object)
    safe = texts.map(lambda value: defuse(value) if isinstance(value, str) else value)
    table.assign(**safe).to_csv(path, index=False, lineterminator="\n")


def write_latex(text: pd.DataFrame, title: str, path: Path) -> None:
    """A `readable` table as a `longtable`, which may run over several pages."""
    widths = [max(map(len, column), default=0) for _, column in text.items()]
    kinds = [
        "r" if is_numeric else r"p{0.25\linewidth}" if width > 40 else "l"
        for is_numeric, width in zip(numeric_columns(text), widths, strict=True)
    ]
    head, *body = (
        " & ".join(cell.translate(LATEX) for cell in row) + r" \\"
        for row in [text.columns, *text.to_numpy()]
    )
    lines = [
        r"% Needs \usepackage{booktabs,longtable}",
        rf"\begin{{longtable}}{{{''.join(kinds)}}}",
        rf"\caption{{{title.translate(LATEX)}}} \\",
        *(r"\toprule", head, r"\midrule", r"\endhead", *body, r"\bottomrule"),
        r"\end{longtable}",
    ]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
