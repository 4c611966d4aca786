"""Make the demo's counts from the parsed State of the Union addresses, which are public domain.

python scripts/make_sample.py sotu.conllu.zst

The sample keeps the rows of the most frequent nouns, all column totals, and no running text.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from wordkin import Thesaurus
from wordkin.graph.counts import totals
from wordkin.graph.store import LOCK, Draft, Store, edit
from wordkin.operations.running import SAMPLE

NOUNS = 2_000
KEPT_WHOLE = {"context-window"}  # its rows are contexts, not targets


def copy_counts(store: Store, sample: Draft, name: str) -> None:
    words, features, cells = (
        store.table(f"counts/{name}/{table}") for table in ("words", "features", "cells")
    )
    if name not in KEPT_WHOLE:
        is_kept = np.array(pc.is_in(words["word"], totals(store, "forms")[0][:NOUNS]))
        words, cells = words.filter(is_kept), cells.filter(is_kept[cells["word"]])
        rows = (np.cumsum(is_kept, dtype=np.int32) - 1)[cells["word"]]
        cells = cells.set_column(0, "word", [rows])
    for table, content in {"words": words, "features": features, "cells": cells}.items():
        sample.put(f"counts/{name}/{table}", content)
    sizes = {"words": len(words), "cells": len(cells)}
    sample.manifest["contexts"][name] = store.manifest["contexts"][name] | sizes


def main(corpus: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        counted = Thesaurus(folder, wordnet="none")
        counted.count(corpus)
        store = counted.store
        shutil.rmtree(SAMPLE, ignore_errors=True)
        with edit(SAMPLE) as sample:
            sample.manifest["corpus"] = store.manifest["corpus"]
            sample.manifest["inputs"] = [store.manifest["inputs"][0] | {"path": corpus.name}]
            for name in store.manifest["contexts"]:
                copy_counts(store, sample, name)
    (SAMPLE / LOCK).unlink(missing_ok=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
