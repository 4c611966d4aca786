"""Quick commands as whole processes, beside gensim loading vectors and answering once."""

import os
import sys
from collections.abc import Iterator
from unittest.mock import patch

import numpy as np
from gensim.models import KeyedVectors

from benchmarks.harness import WORDKIN, Result, Setting, process

ASK_GENSIM = (
    "import sys; from gensim.models import KeyedVectors;"
    " print(KeyedVectors.load(sys.argv[1]).most_similar(sys.argv[2]))"
)


def median_seconds(*command: object) -> float:
    return float(np.median([process(*command)[0] for _ in range(9)]))


def run(setting: Setting) -> Iterator[Result]:
    store, words = setting.thesaurus.folder, setting.thesaurus.model().words
    vectors, file = KeyedVectors(100), setting.scratch / "vectors.kv"
    vectors.add_vectors(words, np.random.default_rng(0).random((len(words), 100)))
    vectors.save(str(file))
    theirs = median_seconds(sys.executable, "-c", ASK_GENSIM, file, words[0])
    for command in ["neighbours", words[0], "--store", store], ["relate", "dog", "cat"], ["--help"]:
        ours = median_seconds(WORDKIN, *command)
        yield Result(f"`wordkin {command[0]}`", ours, "gensim, one answer", theirs)

    demo = WORDKIN, "demo", "--store", setting.scratch / "demo"
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(setting.scratch / f"numba-{os.getpid()}")):
        yield Result("`wordkin demo`, first run, compiling", process(*demo)[0])
        yield Result("`wordkin demo`, later runs", process(*demo)[0])
