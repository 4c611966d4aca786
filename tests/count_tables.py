"""Stores made from typed-in counts, and counts in which senses are planted."""

from pathlib import Path

import numpy as np

from wordkin import Thesaurus
from wordkin.graph.store import edit


def counted(table, name="table", **options):
    """A store in the current folder, from {word: {feature: count}}."""
    rows = [f"{w}\t{f}\t{count}\n" for w, row in table.items() for f, count in row.items()]
    Path("counts.tsv").write_text("word\tfeature\tcount\n" + "".join(rows))
    thesaurus = Thesaurus(**options)
    thesaurus.count("counts.tsv", contexts=name)
    return thesaurus


def with_dep(table, name="table", **options):
    """The same, with the counts standing in for those of a parsed corpus."""
    thesaurus = counted(table, name, **options)
    with edit(thesaurus.folder) as draft:
        for part in "cells", "words", "features":
            draft.put(f"counts/dep/{part}", draft.table(f"counts/{name}/{part}"))
        draft.manifest["contexts"]["dep"] = draft.manifest["contexts"][name]
    return thesaurus


KINDS = {
    "factory": "factory mill refinery foundry brewery cannery sawmill smelter distillery",
    "flora": "shrub weed tree herb vine fern moss cactus bush",
    "bird": "heron stork egret ibis flamingo spoonbill bustard plover sandpiper",
    "machine": "hoist winch derrick elevator forklift bulldozer windlass jack pulley",
    "fruit": "apple pear lemon melon plum peach cherry grape mango",
}
AMBIGUOUS = {"plant": {"factory": 6, "flora": 3}, "crane": {"bird": 5, "machine": 4}}


def planted_senses():
    """Each kind of noun has 80 contexts of its own. Plant and crane have those of two kinds."""
    random = np.random.default_rng(0)
    mixes = {word: {kind: 3} for kind, words in KINDS.items() for word in words.split()}
    return {
        word: {
            f"{('adjective', 'object')[number % 2]}:{kind}{number}": 1 + random.poisson(rate - 1)
            for kind, rate in mix.items()
            for number in random.choice(80, 60, replace=False)
        }
        for word, mix in (mixes | AMBIGUOUS).items()
    }
