"""`export`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from wordkin.commands.shared import ModelOption, StoreOption, WordnetOption, thesaurus

commands = typer.Typer()


@commands.command()
def export(
    to: Annotated[Path, Option(metavar="FILE", help="Where to write.", readable=False)],
    model: ModelOption = None,
    kind: Annotated[str | None, Option(help="What to write. [default: by the extension]")] = None,
    k: Annotated[int | None, Option("-k", help="At most this many neighbours to a word.")] = None,
    min_score: Annotated[float | None, Option(help="The least score of a pair.")] = None,
    min_frequency: Annotated[int | None, Option(help="The least frequency of both words.")] = None,
    precision: Annotated[
        float | None,
        Option(
            help="Set those three so that the wordnet relates this share of the pairs."
            " [default: 0.5 for solr and skos, if no limit is given]"
        ),
    ] = None,
    language: Annotated[str | None, Option(help="skos: the labels' language, e.g. en.")] = None,
    base: Annotated[
        str | None, Option(metavar="IRI", help="skos: the start of each concept's IRI.")
    ] = None,
    dimensions: Annotated[int | None, Option(help="word2vec: how many. [default: 300]")] = None,
    dense: Annotated[
        bool, Option("--dense", help="Graphs: add the contexts of a model over 10% filled.")
    ] = False,
    store: StoreOption = None,
    wordnet: WordnetOption = None,
) -> None:
    """Write a model for another program.

    \b
    tsv, csv, jsonl, parquet                 word, rank, neighbour, score
    solr (.txt)                              synonyms for Solr and Elasticsearch
    skos (.ttl)                              a concept scheme
    word2vec (.vec), word2vec-binary (.bin)  vectors that gensim loads
    matrix (.npz)                            the weights, for SciPy
    graphml, neo4j-csv (a folder)            the property graph
    """
    thesaurus(store, wordnet).export(
        to,
        model=model,
        kind=kind,
        k=k,
        min_score=min_score,
        min_frequency=min_frequency,
        precision=precision,
        language=language,
        base=base,
        dimensions=dimensions,
        dense=dense,
    )
