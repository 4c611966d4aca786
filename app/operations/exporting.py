"""Hand a model to other programs."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from wordkin.core.errors import WordkinError, choose
from wordkin.graph.models import Model
from wordkin.operations.base import Base, PathLike

LIMITS = ("k", "min_score", "min_frequency", "precision")
# Each kind of export: its extension, the options that it takes, and the method that writes it.
KINDS = {
    "tsv": (".tsv", LIMITS, "_export_lists"),
    "csv": (".csv", LIMITS, "_export_lists"),
    "jsonl": (".jsonl", LIMITS, "_export_lists"),
    "parquet": (".parquet", LIMITS, "_export_lists"),
    "solr": (".txt", LIMITS, "_export_lists"),
    "skos": (".ttl", (*LIMITS, "language", "base"), "_export_lists"),
    "word2vec": (".vec", ("dimensions",), "_export_vectors"),
    "word2vec-binary": (".bin", ("dimensions",), "_export_vectors"),
    "matrix": (".npz", (), "_export_matrix"),
    "graphml": (".graphml", ("k", "dense"), "_export_graph"),
    "neo4j-csv": (None, ("k", "dense"), "_export_graph"),
}
THESAURI = ("solr", "skos")  # these have no scores, so they hold only the best pairs
DEFAULT_PRECISION = 0.5
THESAURUS_RANKS = 10


class Exporting(Base):
    def export(
        self, to: PathLike, *, model: str | None = None, kind: str | None = None, **options: Any
    ) -> Path:
        """Write a model to a file, whole or not at all. `kind` follows from the extension.

        - `tsv`, `csv`, `jsonl`, `parquet`: `word rank neighbour score`
        - `solr` (.txt): synonyms for Solr and Elasticsearch; `skos` (.ttl), with `language`, `base`
        - `word2vec` (.vec), `word2vec-binary` (.bin): vectors, with `dimensions`
        - `matrix` (.npz): the weights, for `scipy.sparse.load_npz`
        - `graphml`, and `neo4j-csv` (a folder): the property graph, with `k` and `dense`

        Neighbours are limited by `k`, `min_score` and `min_frequency`; `precision` sets those so
        that the wordnet relates that share of the pairs. `solr` and `skos` default to 0.5.
        """
        from wordkin.graph.atomic import replacing

        path = Path(to).expanduser()
        kind = kind or _kind_of(path)
        _, allowed, method = choose(KINDS, kind, "kind of export")
        options = {key: v for key, v in options.items() if v is not None and v is not False}
        if unfit := sorted(options.keys() - set(allowed)):
            raise WordkinError(f"--{unfit[0].replace('_', '-')} does not apply to {kind}.")
        if options.get("k", 1) < 1:
            raise WordkinError(f"-k must be 1 or more, not {options['k']}.")
        chosen = self.model(model)
        self._refuse_to_overwrite(path, chosen)
        with replacing(path) as partial, self.progress.task(f"Exporting {chosen.name}"):
            what = getattr(self, method)(chosen, kind, partial, **options)
        self.progress.note(f"Wrote {path} ({kind}): {what}")
        return path

    def _refuse_to_overwrite(self, path: Path, model: Model) -> None:
        if path.resolve().is_relative_to(self.folder.resolve()):
            raise WordkinError(f"{path} is inside the store. Export to a place outside it.")
        if any(record["path"] == str(path.resolve()) for record in model.store.manifest["inputs"]):
            raise WordkinError(f"{path} is one of the store's inputs. Export to another file.")

    def _export_lists(
        self,
        model: Model,
        kind: str,
        path: Path,
        precision: float | None = None,
        language: str | None = None,
        base: str | None = None,
        **given: Any,
    ) -> str:
        from wordkin.analysis.export_lists import WRITERS, Labelling
        from wordkin.analysis.selection import Limits, Pairs, estimate_precision, limits_for

        if kind in THESAURI:
            precision = DEFAULT_PRECISION if precision is None and not given else precision
            given = {"k": THESAURUS_RANKS} | given
        if precision is not None and not 0 < precision < 1:
            raise WordkinError(f"--precision is a share between 0 and 1, not {precision:g}.")
        is_judged = kind in THESAURI or precision is not None
        limits, taxonomy = (
            Limits(**given),
            self.taxonomy_or_none(model.store) if is_judged else None,
        )
        if precision is not None:
            if taxonomy is None:
                raise WordkinError(
                    "Setting a threshold by its precision needs a wordnet. Name one with --wordnet,"
                    " or set -k, --min-score and --min-frequency yourself."
                )
            limits = limits_for(model, taxonomy, precision, limits)
        pairs = Pairs.of(model, limits)
        remark = f"{len(pairs.rank):,} pairs of model {model.name}"
        remark += "." if limits == Limits() else f", within {limits}."
        if taxonomy:
            remark += "\n" + estimate_precision(pairs, taxonomy, held_out=precision is not None)
        WRITERS[kind](pairs, path, Labelling(remark, language, base))
        return remark

    def _export_vectors(
        self, model: Model, kind: str, path: Path, dimensions: int | None = None
    ) -> str:
        from wordkin.analysis.export_vectors import dense_vectors, write_word2vec

        vectors, remark = dense_vectors(model, dimensions)
        written = write_word2vec(model.words, vectors, path, is_binary=kind != "word2vec")
        return f"vectors for {written:,} of {len(model.words):,} targets. {remark}"

    def _export_matrix(self, model: Model, kind: str, path: Path) -> str:
        from wordkin.analysis.export_vectors import write_matrix

        write_matrix(model, path)
        return f"{model.entry['targets']:,} words by {model.entry['features']:,} features."

    def _export_graph(
        self, model: Model, kind: str, path: Path, k: int | None = None, dense: bool = False
    ) -> str:
        from wordkin.graph.interchange import write_graphml, write_neo4j_csv
        from wordkin.graph.parts import DEFAULT_RANKS

        write = write_graphml if kind == "graphml" else write_neo4j_csv
        write(model.store, path, [model.name], k or DEFAULT_RANKS, dense)
        return f"the graph of model {model.name}, to rank {k or DEFAULT_RANKS}."


def _kind_of(path: Path) -> str:
    kinds = {extension: kind for kind, (extension, _, _) in KINDS.items() if extension}
    if path.suffix.lower() not in kinds:
        raise WordkinError(
            f"The name {path.name!r} does not tell what to write. End it in {', '.join(kinds)};"
            f" or give --kind: {', '.join(KINDS)}."
        )
    return kinds[path.suffix.lower()]
