"""`best` beside gensim.

`run` times it against word2vec's default training. `python -m benchmarks.best CORPUS` prints the
tables of docs/best.md, and takes a quarter of an hour if it trains the peers.
"""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from gensim.models import FastText, Word2Vec
from gensim.test.utils import datapath

from benchmarks.harness import WORDKIN, Result, Setting, agree, process, timed
from wordkin import Thesaurus
from wordkin.analysis.pairs import score_pairs, shuffle
from wordkin.analysis.summaries import summarise
from wordkin.core.jobs import LOCAL
from wordkin.core.threads import thread_count
from wordkin.graph.save import StoredCounts
from wordkin.loaders.corpus import read_batches
from wordkin.loaders.files import expand
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.relations import MORE_RELATIONS, RELATIONS
from wordkin.loaders.tags import Tag
from wordkin.models.blend import TABLES, build_blend
from wordkin.models.clues import CLUES
from wordkin.models.recipes import RECIPES

TUNED = {"window": 2, "vector_size": 300, "epochs": 15, "negative": 10}
PEERS = {
    "word2vec": (Word2Vec, {}),
    "word2vec-tuned": (Word2Vec, TUNED),
    "fasttext": (FastText, {}),
    "fasttext-tuned": (FastText, TUNED | {"min_n": 5, "max_n": 6, "bucket": 500_000}),
}
ADJACENT = ("previous-word", "next-word")
# After two lines of comment, gensim's copy has 111 pairs of adjectives and then 666 of nouns.
SIMLEX_NOUNS = slice(113, 779)


def run(setting: Setting) -> Iterator[Result]:
    with tempfile.TemporaryDirectory(dir=setting.scratch) as scratch:
        store = Path(scratch) / "store"
        counting, _ = process(WORDKIN, "count", *setting.corpus, "--store", store)
        building, _ = process(WORDKIN, "build", "best", "--store", store)

        sentences = lemmas(setting.corpus)
        training, vectors = timed(lambda: train("word2vec", sentences))
        vectors.save_word2vec_format(str(file := Path(scratch) / "word2vec.bin"), binary=True)
        thesaurus = Thesaurus(store)
        thesaurus.import_model(file, name="word2vec")
        ours, theirs = thesaurus.evaluate(["best", "word2vec"]).synonym
    agree(ours > theirs, "best finds fewer synonyms than word2vec")
    yield Result(
        "from corpus files to the neighbours of `best`",
        counting + building,
        "gensim word2vec, default training alone",
        training,
        f"synonyms {ours:.1%} against {theirs:.1%}, at 10,000 targets",
    )


def lemmas(corpus: list[Path]) -> list[list[str]]:
    """The sentences as Wordkin reads them, without punctuation."""
    sentences = []
    for batch in read_batches(corpus, ReadOptions()):
        kept = ~batch.tagged(Tag.PUNCT)
        words = np.array(batch.vocabulary.to_pylist(), object)[batch.word[kept]]
        cuts = np.flatnonzero(np.diff(batch.sentence[kept])) + 1
        sentences += [sentence.tolist() for sentence in np.split(words, cuts)]
    return sentences


def train(peer: str, sentences: list[list[str]]):
    kind, settings = PEERS[peer]
    return kind(sentences, workers=thread_count(), **settings).wv


def held_out(pairs: pd.DataFrame, targets: list[str]) -> pd.DataFrame:
    """The settings were chosen on the first, third, fifth... most frequent targets."""
    return pairs[pairs.target.isin(targets[1::2])]


def figures(pairs: pd.DataFrame) -> pd.Series:
    """Wu-Palmer, related and synonyms, for each model."""
    table = summarise(pairs).set_index("model")
    return table.apply(lambda r: f"{r.wu_palmer:.3f} · {r.related:.1%} · {r.synonym:.1%}", axis=1)


def comparison(thesaurus: Thesaurus, targets: list[str]) -> pd.DataFrame:
    pairs = thesaurus.scored_pairs(k=10)
    nearest = pairs[pairs["rank"] == 1].drop(columns="test_set")
    chance = summarise(shuffle(nearest, thesaurus.taxonomy())).set_index("model").wu_palmer
    columns = {
        "all targets": figures(nearest),
        "held-out half": figures(held_out(nearest, targets)),
        "first 10": figures(pairs),
        "chance": chance.map("{:.3f}".format),
        "scored": summarise(nearest).set_index("model").pairs,
    }
    return pd.DataFrame(columns)


def by_band(thesaurus: Thesaurus, targets: list[str]) -> pd.DataFrame:
    """The lead of `best` in Wu-Palmer over the targets that both models score, and their number."""
    scores = thesaurus.scored_pairs().pivot(index="target", columns="model", values="wu_palmer")
    leads = scores.drop(columns="best").rsub(scores.best, axis=0)
    return pd.DataFrame(
        {
            f"fifth {number}": leads.reindex(band).apply(
                lambda lead: f"{lead.mean():+.3f} ({lead.count()})" if lead.count() else ""
            )
            for number, band in enumerate(np.array_split(np.array(targets, object), 5), 1)
        }
    )


def simlex(thesaurus: Thesaurus, scratch: Path) -> pd.DataFrame:
    rows = Path(datapath("simlex999.txt")).read_text().splitlines()[SIMLEX_NOUNS]
    (ratings := scratch / "simlex-nouns.tsv").write_text("\n".join(rows))
    return thesaurus.evaluate(ratings=ratings).set_index("model")[["pairs", "spearman"]].round(3)


def ablation(thesaurus: Thesaurus, targets: list[str]) -> pd.DataFrame:
    whole = replace(RECIPES["best"], targets=len(targets), k=1)
    source = StoredCounts(thesaurus.store)
    tables = (source.counts(table) for table in TABLES if source.has(table))
    present = [name for table in tables for name in table.relations.unique().to_pylist()]

    def without(*dropped: str):
        relations = tuple(name for name in present if name not in dropped)
        clues = {name: clue for name, clue in CLUES.items() if name not in dropped}
        return replace(whole, relations=relations), clues

    uncorrected = {"contexts": lambda of, pairs: pairs.similarity / of.crowding[pairs.word]}
    variants = {
        "the whole recipe": without(),
        "without the further relations": without(*MORE_RELATIONS),
        "without adjacent words": without(*ADJACENT),
        "without the window": without("window"),
        "without any relation of the parse": without(*RELATIONS, *MORE_RELATIONS),
        "without crowding": (whole, CLUES | uncorrected),
        "without spelling": without("spelling"),
        "without inflection": without("inflection"),
        "without frequency": without("frequency"),
        "by cosine alone": (whole, uncorrected),
    }
    scored = []
    for name, (recipe, clues) in variants.items():
        built = build_blend(source, recipe, LOCAL, clues)
        rows = np.flatnonzero(built.nearest.index[:, 0] >= 0)
        lists = rows, np.ones_like(rows), built.nearest.index[rows, 0]
        scored.append(
            score_pairs(targets, built.frequencies, *lists, thesaurus.taxonomy(), model=name)
        )
    pairs = pd.concat(scored, ignore_index=True)
    return pd.DataFrame(
        {"all targets": figures(pairs), "held-out half": figures(held_out(pairs, targets))}
    )


def show(table: pd.DataFrame) -> None:
    rows = [["", *table.columns], ["---"] * (table.shape[1] + 1), *table.itertuples()]
    print(*(f"| {' | '.join(map(str, row))} |" for row in rows), "", sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.best", description=__doc__)
    parser.add_argument("corpus", nargs="+", help="CoNLL-U files, or a folder of them")
    parser.add_argument("--scratch", type=Path, required=True, help="for the store and the vectors")
    parser.add_argument("--targets", type=int, default=5_000)
    parser.add_argument("--wordnet", help="for a corpus that is not English")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    arguments = parser.parse_args()
    corpus, scratch = expand(arguments.corpus, [".conllu"]), arguments.scratch

    thesaurus = Thesaurus(scratch / "comparison", wordnet=arguments.wordnet)
    thesaurus.count(corpus, replace=True)
    for model in RECIPES:
        thesaurus.build(model, targets=arguments.targets)
    for peer in arguments.peers:
        if not (file := scratch / f"{peer}.bin").exists():
            train(peer, lemmas(corpus)).save_word2vec_format(str(file), binary=True)
        thesaurus.import_model(file, name=peer)

    targets = thesaurus.model("best").targets["word"].to_pylist()
    for table in comparison, by_band, ablation:
        show(table(thesaurus, targets))
    if not arguments.wordnet:
        show(simlex(thesaurus, scratch))


if __name__ == "__main__":
    main()
