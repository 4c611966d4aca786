"""What a store holds, in words."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wordkin.graph.models import Model
from wordkin.graph.store import Store


def contents(store: Store) -> Iterator[tuple[str, str, str]]:
    """Each thing's kind, name and details."""
    manifest = store.manifest
    size = sum((store.folder / file).stat().st_size for file in manifest["tables"].values())
    yield "store", str(store.folder), f"format {manifest['wordkin_format']}, {size / 1e6:,.1f} MB"
    if manifest["corpus"]:
        tokens = sum(record.get("tokens", 0) for record in manifest["inputs"])
        name = "sample" if manifest.get("is_demo") else ""
        yield "corpus", name, f"{tokens:,} tokens, {_settings(manifest['corpus'])}"
    for record in manifest["inputs"]:
        what = (
            f"counts of {record['contexts']}"
            if record["contexts"]
            else f"{record['tokens']:,} tokens"
        )
        yield "input", Path(record["path"]).name, f"{what}, sha256 {record['sha256'][:12]}"
    for name, sizes in manifest["contexts"].items():
        yield (
            "contexts",
            name,
            ", ".join(f"{sizes[key]:,} {key}" for key in ("words", "features", "cells")),
        )
    for name, entry in manifest["models"].items():
        state = "OUT OF DATE: " if Model(store, name).is_stale else ""
        recipe = _settings(entry["recipe"], without=("targets", "words", "features"))
        yield (
            "model",
            name,
            f"{state}{entry['targets']:,} targets, {entry['features']:,} features, {recipe}",
        )
    if store.has("examples"):
        yield (
            "examples",
            "",
            "the store holds sentences from the corpus; --no-examples leaves them out",
        )
    if (taxonomy := manifest["taxonomy"]) and taxonomy["name"]:
        yield "wordnet", taxonomy["name"], f"{taxonomy['synsets']:,} synsets"


def _settings(settings: dict[str, Any], without: tuple[str, ...] = ()) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, list):
            return "+".join(map(str, value)) if len(value) <= 8 else f"({len(value):,} items)"
        return str(value)

    return ", ".join(f"{k} {shown(v)}" for k, v in settings.items() if v and k not in without)
