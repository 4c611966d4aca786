"""Van der Plas's five models, repeated bisection beside spectral clustering, and senses."""

from __future__ import annotations

import shutil
import warnings
from collections.abc import Iterator

from benchmarks.harness import Result, Setting, timed
from wordkin import Thesaurus
from wordkin.graph.save import StoredCounts
from wordkin.models.clustering import criterion, repeated_bisection
from wordkin.models.tagging import word_graph

MODELS = ("second", "third", "second+third", "adj", "adj+senses")
CLUSTERS = 10


def run(setting: Setting) -> Iterator[Result]:
    from sklearn.cluster import spectral_clustering

    copy = shutil.copytree(setting.thesaurus.folder, setting.scratch / "thesis", dirs_exist_ok=True)
    thesaurus = Thesaurus(copy)

    def build_all() -> None:
        for model in MODELS:
            thesaurus.build(model)

    yield Result("Build the thesis's five models", timed(build_all)[0])
    yield Result("Find and save the senses of all nouns", timed(thesaurus.save_senses)[0])
    yield Result("Look up a noun's senses", timed(lambda: thesaurus.senses("plant"), 20)[0])

    source = StoredCounts(thesaurus.store)
    _, graph = word_graph(source.counts("dep", source.frequencies("dep")[0]).only(["adjective"]))
    seconds, ours = timed(lambda: repeated_bisection(graph, CLUSTERS), 3)
    for solver in "arpack", "lobpcg":
        with warnings.catch_warnings(action="ignore"):  # a few nouns have no neighbour
            peer_seconds, theirs = timed(
                lambda solver=solver: spectral_clustering(  # type: ignore[misc]
                    graph.astype(float), n_clusters=CLUSTERS, eigen_solver=solver, random_state=0
                )
            )
        yield Result(
            f"Cut {graph.shape[0]:,} nouns into {CLUSTERS} clusters",
            seconds,
            f"scikit-learn spectral ({solver})",
            peer_seconds,
            f"criterion {criterion(graph, ours):.1f}, against {criterion(graph, theirs):.1f}",
        )
