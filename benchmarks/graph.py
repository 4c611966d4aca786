"""Cypher on Ladybug and on Neo4j, beside networkx and NLTK, and `push` beside plain MERGE."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import neo4j
import numpy as np

from benchmarks.harness import WORDKIN, Result, Setting, agree, process, timed
from benchmarks.nltk_wordnet import nltk_wordnet
from benchmarks.taxonomy import with_nltk
from tests import neo4j_server
from wordkin import Thesaurus
from wordkin.graph.server import Server

ENGINES = ("embedded", "neo4j")
WORDS = 40
WARM_UPS = 8  # the JVM needs some hundreds of calls to compile its hot paths
NLTK_PAIRS = 1_000
MERGED_EDGES = 100_000
MERGE = """
    UNWIND $rows AS row
    MATCH (a:Plain {lemma: row.word}), (b:Plain {lemma: row.neighbour})
    MERGE (a)-[n:PLAIN {model: 'dep'}]->(b) SET n.rank = row.rank, n.score = row.score"""


def run(setting: Setting) -> Iterator[Result]:
    with tempfile.TemporaryDirectory(dir=setting.scratch) as scratch:
        without_cache = shutil.ignore_patterns("cache")
        folder = shutil.copytree(setting.thesaurus.folder, f"{scratch}/store", ignore=without_cache)
        yield from first_queries(folder)
        thesaurus, wordnet = Thesaurus(folder), nltk_wordnet(setting.scratch)
        with (
            neo4j_server.running(Path(scratch, "neo4j"), heap="1g") as server,
            patch.dict(os.environ, server | {"NEO4J_DATABASE": ""}),
        ):
            yield pushed(thesaurus, "dep", "`push` of `dep`, senses and WordNet, to a new server")
            yield from single_questions(thesaurus, wordnet)
            yield from nearest_pairs(thesaurus, wordnet)
            name = "`push` of `bow1`, to a warm server that has the words"
            yield pushed(thesaurus, "bow1", name, merge_rate(thesaurus))


def pushed(thesaurus: Thesaurus, model: str, name: str, peer_rate: float | None = None) -> Result:
    seconds, done = timed(lambda: thesaurus.push([model]))
    edges = int(done.edges.sum())
    remark = f"{edges:,} edges, {edges / seconds:,.0f}/s, and {done.nodes.sum():,} nodes"
    if peer_rate is None:
        return Result(name, seconds, remark=remark)
    peer = f"UNWIND … MERGE, scaled from {MERGED_EDGES:,}"
    return Result(name, seconds, peer, edges / peer_rate, remark)


def first_queries(folder: str) -> Iterator[Result]:
    """Whole commands, of which each must first build a graph."""
    for name, arguments in {
        "a named query": ["neighbours", "--param", "word=tax"],
        "Cypher over all models": ["MATCH ()-[n:NEIGHBOUR]->() RETURN count(*)"],
        "the whole graph": ["MATCH ()-[r]->() RETURN count(*)"],
    }.items():
        command = [WORDKIN, "query", *arguments, "--store", folder]
        (seconds, peak), (again, _) = process(*command), process(*command)
        remark = f"peak {peak:.2f} GB; {again:.2f} s once built"
        yield Result(f"First `query`, {name}", seconds, remark=remark)


def warm_median(ask: Callable[[Any], Any], questions: list[Any]) -> tuple[float, list[Any]]:
    for question in questions * WARM_UPS:
        ask(question)
    times, answers = zip(*(timed(lambda q=q: ask(q)) for q in questions), strict=True)
    return median(times), list(answers)


def single_questions(thesaurus: Thesaurus, wordnet: Any) -> Iterator[Result]:
    """Through `Thesaurus.query`, for words spread evenly over the frequency ranks."""
    pairs = thesaurus.scored_pairs_on("embedded", "dep", 1).dropna()
    pairs = pairs[["target", "neighbour"]].to_numpy()[:: len(pairs) // WORDS].tolist()
    words = [{"word": word} for word, _ in pairs]
    for name, questions in {
        "neighbours": words,
        "wu_palmer": [{"word": word, "other": other} for word, other in pairs],
        "third_order": words,
        "second_order_cosine": words,
    }.items():
        found = {
            on: warm_median(lambda q, n=name, on=on: thesaurus.query(n, q, backend=on), questions)
            for on in ("networkx", *ENGINES)
        }
        peer, theirs = "networkx", found["networkx"][0]
        if name == "wu_palmer":
            peer, theirs = "NLTK", warm_median(lambda pair: with_nltk(wordnet, [pair]), pairs)[0]
        for engine in ENGINES:
            for ours, wanted in zip(found[engine][1], found["networkx"][1], strict=True):
                agree(np.allclose(ours.select_dtypes(float), wanted.select_dtypes(float)), name)
            yield Result(f"`{name}`, {engine}", found[engine][0], peer, theirs, "warm median")


def nearest_pairs(thesaurus: Thesaurus, wordnet: Any) -> Iterator[Result]:
    for engine in ENGINES:
        ours, scored = timed(lambda on=engine: thesaurus.scored_pairs_on(on, "dep", 1), 2)
        known = scored.dropna()
        sample = known.sample(NLTK_PAIRS, random_state=0)
        pairs = sample[["target", "neighbour"]].to_numpy()
        theirs, scores = timed(lambda pairs=pairs: with_nltk(wordnet, pairs), 2)
        agree(np.isclose(sample.wu_palmer, scores).mean() > 0.85, "Wu-Palmer")
        yield Result(
            f"Nearest pairs of `dep` scored in Cypher, {engine}",
            ours,
            f"NLTK, scaled from {NLTK_PAIRS:,}",
            theirs * len(known) / NLTK_PAIRS,
            f"{len(scored):,} pairs, of which the wordnet has {len(known):,}",
        )


def merge_rate(thesaurus: Thesaurus) -> float:
    """Edges a second, in batches of 10,000, on a warm server that has the nodes and their index."""
    model = thesaurus.model("dep")
    edges = model.neighbours().to_pandas().query("rank <= 20")[:MERGED_EDGES].to_dict("records")
    with Server.from_environment().session(neo4j.WRITE_ACCESS) as session:
        session.run("CREATE CONSTRAINT FOR (w:Plain) REQUIRE w.lemma IS UNIQUE").consume()
        session.run("UNWIND $words AS w MERGE (:Plain {lemma: w})", words=model.words).consume()
        batches = [edges[start : start + 10_000] for start in range(0, len(edges), 10_000)]
        seconds, _ = timed(lambda: [session.run(MERGE, rows=rows).consume() for rows in batches])
    return len(edges) / seconds
