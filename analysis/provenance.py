"""What a report was made from, without the paths of the machine that made it."""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import PureWindowsPath
from typing import Any

import pandas as pd

from wordkin.models.recipes import RECIPES, Recipe

SOFTWARE = ("wordkin", "numpy", "scipy", "statsmodels", "pandas")
LONGEST_LIST = 12


@dataclass(frozen=True)
class Provenance:
    manifest: dict[str, Any]
    models: list[str]
    options: dict[str, Any]  # those of `wordkin report`, or None where left at the default

    @property
    def tokens(self) -> int:
        return sum(entry.get("tokens") or 0 for entry in self.manifest["inputs"])

    @property
    def software(self) -> str:
        return ", ".join(f"{name} {version(name)}" for name in SOFTWARE)

    @property
    def counting(self) -> str:
        return _described(self.manifest["corpus"] or {})

    def inputs(self) -> pd.DataFrame:
        rows = [
            (_text(entry["path"]), entry.get("tokens"), entry.get("sha256"))
            for entry in self.manifest["inputs"]
        ]
        return pd.DataFrame(rows, columns=["file", "tokens", "SHA-256"]).astype({"tokens": "Int64"})

    def recipes(self) -> pd.DataFrame:
        entries = ((name, self.manifest["models"][name]) for name in self.models)
        rows = [
            (name, e["targets"], e["features"], _described(e["recipe"] | e.get("imported", {})))
            for name, e in entries
        ]
        frame = pd.DataFrame(rows, columns=["model", "targets", "features", "recipe"])
        return frame.astype({"features": "Int64"})

    def commands(self) -> list[str]:
        """What makes the same report from a store with the same counts and wordnet."""
        return [*map(self._build, self.models), _command(["report"], self.options)]

    def _build(self, name: str) -> str:
        recipe = self.manifest["models"][name]["recipe"]
        standard = RECIPES[name].to_json() if name in RECIPES else {}
        if standard == recipe:
            return _command(["build", name], {})
        if origin := self.manifest["models"][name].get("imported"):
            return _command(["import", origin["file"]], {"name": name, "k": recipe["k"]})
        standard = standard or Recipe("").to_json()
        changed = {key: value for key, value in recipe.items() if value != standard.get(key)}
        if changed.pop("words", None):
            changed["targets"] = "WORD-LIST"
        return _command(["build", name], {key.replace("_", "-"): v for key, v in changed.items()})


def _command(words: list[str], options: dict[str, Any]) -> str:
    for name, value in options.items():
        if value is not None and value != []:
            text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            words = [*words, f"{'-' if len(name) == 1 else '--'}{name}", text]
    return shlex.join(["wordkin", *words])


def _described(fields: dict[str, Any]) -> str:
    given = {key: value for key, value in fields.items() if value not in (None, [], "")}
    return ", ".join(f"{key.replace('_', ' ')} {_text(value)}" for key, value in given.items())


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return f"({_described(value)})"
    if isinstance(value, list):
        is_long = len(value) > LONGEST_LIST
        return f"({len(value):,} listed)" if is_long else f"({', '.join(map(_text, value))})"
    return PureWindowsPath(str(value)).name  # this flavour splits at both kinds of slash
