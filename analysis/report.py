"""A study as one web page that needs nothing else, with its figures and tables beside it."""

from __future__ import annotations

import base64
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from wordkin.analysis import figures, papers
from wordkin.analysis.evidence import where
from wordkin.analysis.provenance import Provenance
from wordkin.analysis.resampling import ALPHA, MIN_PAIRS, RESAMPLES, TOO_FEW
from wordkin.analysis.study import Study
from wordkin.analysis.style import save_figure
from wordkin.analysis.tables import numeric_columns, readable, write_csv, write_latex

PAGE = "report.html"
FIGURES = ("overall", "effects", "frequency", "specificity", "classes", "test_sets")


@dataclass(frozen=True)
class Table:
    """Text cells, as the page's template takes them."""

    head: list[str]
    rows: list[list[str]]
    is_numeric: list[bool]

    @staticmethod
    def of(text: pd.DataFrame) -> Table:
        return Table(list(text.columns), text.to_numpy().tolist(), numeric_columns(text))


def write_report(study: Study, provenance: Provenance, folder: Path) -> Path:
    """Write `report.html`, `figures/` and `tables/` in a folder, and return the page's path.

    Everything is made aside and then renamed into place, the page last, so a failure leaves the
    last report as it was.
    """
    folder.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".unfinished-") as name:
        draft = Path(name)
        for part in "figures", "tables":
            (draft / part).mkdir()
            (folder / part).mkdir(exist_ok=True)
        with _rare_collections():
            page = _render(study, provenance, draft)
        (draft / PAGE).write_text(page, encoding="utf-8")
        for figure in FIGURES:  # one that cannot be drawn now must not linger from the last run
            for kind in "svg", "pdf":
                if not (draft / "figures" / f"{figure}.{kind}").exists():
                    (folder / "figures" / f"{figure}.{kind}").unlink(missing_ok=True)
        for file in [*draft.glob("*/*"), draft / PAGE]:
            file.replace(folder / file.relative_to(draft))
    return folder / PAGE


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Drawing makes so many small objects that collecting them takes an eighth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _render(study: Study, provenance: Provenance, folder: Path) -> str:
    images, tables = {}, {}
    for name, figure in _figures(study):
        svg, _ = save_figure(figure, folder / "figures" / name)
        images[name] = base64.b64encode(svg.read_bytes()).decode()
    for name, frame in study.items():
        text = readable(frame)
        write_csv(frame, folder / "tables" / f"{name}.csv")
        write_latex(text, study.title(name), folder / "tables" / f"{name}.tex")
        tables[name] = Table.of(text)
    digests = {
        "overall": _overall(study),
        "effects": _table_1(study),
        "effect_differences": _differences(study),
        "test_set_scores": _scores_by_k(study),
        "inputs": readable(provenance.inputs()),
        "recipes": readable(provenance.recipes()),
        **papers.TABLES,
    }
    environment = Environment(
        loader=PackageLoader("wordkin.analysis"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(PAGE).render(
        study=study,
        provenance=provenance,
        images=images,
        tables=tables,
        digests={name: Table.of(text) for name, text in digests.items()},
        problems=_problems(study),
        resamples=RESAMPLES,
    )


def _figures(study: Study) -> Iterator[tuple[str, Figure]]:
    if not study["overall"]["pairs"].any():
        return
    yield "overall", figures.overall_figure(study["overall"])
    effects = study["frequency"], study["specificity"], study["class_anova"]
    yield "effects", figures.effects_figure(*effects)
    for name, table, group, label in (
        ("frequency", "frequency_bands", "band", "frequency"),
        ("specificity", "specificity_levels", "depth", "depth"),
        ("classes", "class_profiles", "semantic_class", "class"),
    ):
        if len(study[table]):
            yield name, figures.shares_figure(study[table], group, label)
    yield "test_sets", figures.test_sets_figure(study["test_set_scores"])


def _overall(study: Study) -> pd.DataFrame:
    """Each model's row with its chance row beneath it."""
    table = study["overall"]
    own = table.drop(columns=table.filter(regex="^chance_|^related_").columns)
    chance = table.filter(regex="^chance_").rename(columns=lambda c: c.removeprefix("chance_"))
    counts = dict.fromkeys(["pairs", "left_out"], "Int64")
    both = pd.concat([own.astype(counts), chance.assign(model="↳ chance")])
    return readable(both.sort_index(kind="stable"))


def _table_1(study: Study) -> pd.DataFrame:
    text = readable(study["effects"])
    cells = (text["r"] + " " + text["95% interval"]).str.strip()
    cells = cells.where(cells != "", study["effects"]["problem"])
    return _wide(text.assign(cell=cells), ["model"], "factor")


def _scores_by_k(study: Study) -> pd.DataFrame:
    """The layout of the thesis's tables 8.1 and 8.3."""
    scores = study["test_set_scores"]
    scores = scores.iloc[pd.factorize(scores["test_set"])[0].argsort(kind="stable")]
    text = readable(scores)
    means = text["Wu-Palmer"].where(scores["pairs"].to_numpy() >= MIN_PAIRS, TOO_FEW)
    spans = (text["max frequency"] + "–" + text["min frequency"]).str.strip("–")
    text = text.assign(frequency=spans, k="k = " + text["k"], cell=means)
    return _wide(text, ["test set", "model", "targets", "frequency"], "k")


def _wide(text: pd.DataFrame, labels: list[str], across: str) -> pd.DataFrame:
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for record in text.to_dict("records"):
        label = {name: record[name] for name in labels}
        rows.setdefault(tuple(label.values()), label)[record[across]] = record["cell"]
    return pd.DataFrame(rows.values(), dtype=object).fillna("")


def _differences(study: Study) -> pd.DataFrame:
    """For each of table 1's effects and each model: the models in which it is clearly weaker."""
    table = study["effect_differences"]
    clear = table[table["p_holm"] < ALPHA]
    is_first = clear["difference"] > 0
    clear = clear.assign(
        higher=clear["model"].where(is_first, clear["other"]),
        lower=clear["other"].where(is_first, clear["model"]),
    )
    rows = [
        (effect.model, effect.factor, ", ".join(lower["lower"]) or "–")
        for effect in study["effects"].itertuples()
        for lower in [where(clear, higher=effect.model, factor=effect.factor)]
    ]
    text = readable(pd.DataFrame(rows, columns=["model", "factor", "cell"]))
    return _wide(text.assign(factor=text["factor"] + ": above"), ["model"], "factor")


def _problems(study: Study) -> dict[str, int]:
    """How many rows of each table name a problem instead of a result."""
    return {
        name: int(frame["problem"].count()) for name, frame in study.items() if "problem" in frame
    }
