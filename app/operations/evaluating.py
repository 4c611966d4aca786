"""Judging models against a wordnet, or against people's ratings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wordkin.core.errors import WordkinError
from wordkin.graph.models import Model
from wordkin.operations.base import PathLike
from wordkin.operations.querying import Querying

if TYPE_CHECKING:
    import pandas as pd

    from wordkin.analysis.pairs import RankRange
    from wordkin.analysis.study import Study
    from wordkin.graph.taxonomy import Taxonomy

Names = str | Sequence[str] | None


class Evaluating(Querying):
    def scored_pairs(
        self, models: Names = None, *, k: int = 1, class_depth: int | None = None
    ) -> pd.DataFrame:
        """Each target's first k neighbours with the wordnet's verdict, for all or some models.

        This is the frame that the functions of `wordkin.analysis` take.
        """
        import pandas as pd

        from wordkin.analysis.pairs import describe_targets

        chosen, taxonomy = self._models_to_judge(models), self.taxonomy()
        frames = [self._pairs_of(model, taxonomy, _reachable([k], model)[0]) for model in chosen]
        return describe_targets(pd.concat(frames, ignore_index=True), taxonomy, class_depth)

    def evaluate(
        self,
        models: Names = None,
        *,
        k: int | Sequence[int] = 1,
        test_sets: bool = False,
        ranks: Sequence[RankRange] | None = None,
        overlap: bool = False,
        chance: bool = False,
        intervals: bool = False,
        against: str | None = None,
        ratings: PathLike | None = None,
        ratings_column: str | None = None,
        encoding: str = "utf-8",
        backend: str | None = None,
    ) -> pd.DataFrame:
        """For each model: coverage, mean Wu-Palmer and the share of each relation.

        - `k`: judge the first k neighbours; several values give a row each
        - `test_sets`: a row each for HF, MF and LF, or for the sets that `ranks` delimits
        - `overlap`: test each relation on its own, so that a pair may have several
        - `chance`: add a row for each model's neighbours shuffled among its targets
        - `intervals`: add 95% bootstrap intervals
        - `against`: instead, paired tests of each model against this one
        - `ratings`: instead, Spearman's ρ with a file of word, word and human rating
        - `backend`: have a graph back end score the pairs
        """
        import pandas as pd

        from wordkin.analysis.pairs import shuffle
        from wordkin.analysis.summaries import summarise_at

        ks = [k] if isinstance(k, int) else sorted(set(k))
        by_set = test_sets or ranks is not None
        chosen = self._models_to_judge(models)
        summary_options = {"overlap": overlap, "chance": chance, "intervals": intervals}
        if ratings is not None:
            others = {"k": ks != [1], "test-sets": by_set, "against": against, "backend": backend}
            _refuse_with("ratings", summary_options | others)
            return self._against_ratings(chosen, Path(ratings), ratings_column, encoding)
        if ratings_column is not None:
            raise WordkinError("--ratings-column names a column of --ratings FILE, so give both.")
        if backend is not None:
            _refuse_with("backend", {"overlap": overlap})
        if against is not None:
            _refuse_with("against", summary_options)
            return self._against_model(chosen, against, ks, by_set, ranks, backend)

        taxonomy, tables = self.taxonomy(), []
        for model in chosen:
            depth = _reachable(ks, model)[-1]
            pairs = self._pairs_of(model, taxonomy, depth, ranks, by_set, backend)
            pairs = pairs if by_set else pairs.drop(columns="test_set")
            variants = [pairs]
            if chance:
                variants.append(shuffle(pairs, taxonomy).assign(model=f"{model.name} (chance)"))
            tables += [summarise_at(v, ks, overlap=overlap, intervals=intervals) for v in variants]
        table = pd.concat(tables, ignore_index=True)
        return table.drop(columns="k") if ks == [1] else table

    def analyse(
        self,
        models: Names = None,
        *,
        bands: Sequence[int] | None = None,
        reference_class: str | None = None,
        class_depth: int | None = None,
        ranks: Sequence[RankRange] | None = None,
    ) -> Study:
        """The analyses of both papers: a mapping from names to frames, each made when first read.

        `bands` are the frequencies at which a new band starts. `class_depth` takes the semantic
        classes from that depth of the hierarchy. `ranks` delimits the test sets.
        """
        import pandas as pd

        from wordkin.analysis.pairs import describe_targets
        from wordkin.analysis.study import KS, Study

        chosen, taxonomy = self._models_to_judge(models), self.taxonomy()
        nearest = pd.concat(
            [self._pairs_of(m, taxonomy, 1, ranks) for m in chosen], ignore_index=True
        )
        by_name = {model.name: model for model in chosen}

        def test_set_pairs(name: str) -> pd.DataFrame:
            return self._pairs_of(by_name[name], taxonomy, KS[-1], ranks, by_set=True)

        pairs = describe_targets(nearest, taxonomy, class_depth)
        return Study(pairs, taxonomy, test_set_pairs, bands, reference_class)

    def report(
        self,
        models: Names = None,
        *,
        bands: Sequence[int] | None = None,
        reference_class: str | None = None,
        class_depth: int | None = None,
        ranks: Sequence[RankRange] | None = None,
    ) -> Path:
        """Write `analyse` as one web page, `report/report.html` in the store, and return its path.

        Beside it go the figures as SVG and PDF, and the tables as CSV and LaTeX.
        """
        from wordkin.analysis.provenance import Provenance
        from wordkin.analysis.report import write_report

        store = self.store
        study = self.analyse(
            models,
            bands=bands,
            reference_class=reference_class,
            class_depth=class_depth,
            ranks=ranks,
        )
        options = {
            "models": study.models if models else None,
            "wordnet": Path(self.wordnet).name if self.wordnet else None,
            "bands": bands,
            "reference-class": reference_class,
            "class-depth": class_depth,
            "ranks": [f"{first}-{last}" for first, last in ranks or []],
        }
        with self.progress.task("Writing the report"):
            provenance = Provenance(store.manifest, study.models, options)
            return write_report(study, provenance, self.folder / "report")

    def _models_to_judge(self, models: Names) -> list[Model]:
        store = self.store
        names = [models] if isinstance(models, str) else models or store.manifest["models"]
        # With no models at all, asking for the default one explains what to do.
        return [self.model(name, store) for name in dict.fromkeys(names or [""])]

    def _pairs_of(
        self,
        model: Model,
        taxonomy: Taxonomy,
        k: int,
        ranks: Sequence[RankRange] | None = None,
        by_set: bool = False,
        backend: str | None = None,
    ) -> pd.DataFrame:
        """A model's scored pairs up to rank k; with `by_set`, only those of its test sets."""
        import numpy as np

        from wordkin.analysis.pairs import assign_test_sets, list_pairs, score

        sets = assign_test_sets(model.words, taxonomy, np.array(model.targets["count"]), ranks)
        target, rank, neighbour, _ = model.pairs(k)
        if by_set:  # to save spelling out pairs that are then dropped
            is_needed = sets.notna().to_numpy()[target]
            target, rank, neighbour = target[is_needed], rank[is_needed], neighbour[is_needed]
        frequencies = np.array(model.targets["frequency"])
        pairs = list_pairs(model.words, frequencies, target, rank, neighbour, model=model.name)
        pairs["test_set"] = sets.array.repeat(np.bincount(target, minlength=len(sets)).clip(1))
        if by_set:
            pairs = pairs[pairs["test_set"].notna()]
        if backend is None:
            return score(pairs, taxonomy)
        scores = self.scored_pairs_on(backend, model.name, k).drop(columns="neighbour")
        return pairs.merge(scores, "left", ["target", "rank"])

    def _against_model(
        self,
        models: list[Model],
        baseline: str,
        ks: list[int],
        by_set: bool,
        ranks: Sequence[RankRange] | None,
        backend: str | None,
    ) -> pd.DataFrame:
        import pandas as pd

        from wordkin.analysis.resampling import paired_tests_at

        others = [model for model in models if model.name != baseline]
        chosen, taxonomy = [self.model(baseline, models[0].store), *others], self.taxonomy()
        if not others:
            raise WordkinError(f"There is no other model to test against {baseline}.")
        pairs = pd.concat(
            self._pairs_of(model, taxonomy, _reachable(ks, model)[-1], ranks, backend=backend)
            for model in chosen
        )
        couples = [(model.name, baseline) for model in others]
        table = paired_tests_at(pairs if by_set else pairs.drop(columns="test_set"), couples, ks)
        return table.drop(columns="k") if ks == [1] else table

    def _against_ratings(
        self, models: list[Model], path: Path, column: str | None, encoding: str
    ) -> pd.DataFrame:
        from wordkin.analysis.ratings import evaluate_ratings, read_ratings

        corpus = models[0].store.manifest["corpus"] or {}
        ratings = read_ratings(path.expanduser(), column, encoding, corpus.get("pos", "noun"))
        return evaluate_ratings(models, ratings)


def _reachable(ks: list[int], model: Model) -> list[int]:
    """Refuse a k that would silently be judged on fewer neighbours."""
    if not ks or ks[0] < 1:
        raise WordkinError("k must be 1 or more.")
    # An imported list may be shorter than the k that was asked for.
    is_imported = "imported" in model.entry
    lengths = (
        model.targets["neighbours"].to_pylist() if is_imported else [model.entry["recipe"]["k"]]
    )
    longest = max([1, *lengths])
    if ks[-1] > longest:
        raise WordkinError(
            f"Model {model.name} has at most {longest} neighbours for a word, so it cannot be"
            f" judged at k = {ks[-1]}. Lower -k, choose other --models, or build it with more."
        )
    return ks


def _refuse_with(option: str, others: Mapping[str, object]) -> None:
    if clash := next((name for name, is_given in others.items() if is_given), None):
        dashes = "-" if clash == "k" else "--"
        raise WordkinError(
            f"{dashes}{clash} does not apply with --{option}. Leave one of them out."
        )
