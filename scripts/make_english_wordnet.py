"""Make the shipped noun hierarchy from Princeton WordNet 3.0, as Debian's `wordnet-base` has it.

python scripts/make_english_wordnet.py /usr/share/wordnet
"""

import sys
from pathlib import Path

import pyarrow.parquet as pq

from wordkin.graph.taxonomy import ENGLISH, TABLES, Taxonomy
from wordkin.loaders.wordnets import read_wordnet


def main(folder: Path) -> None:
    wordnet = read_wordnet(folder)
    for synset in wordnet.synsets:
        synset.gloss = None
    taxonomy = Taxonomy.of(wordnet)
    for name in TABLES:
        pq.write_table(
            getattr(taxonomy, name),
            ENGLISH / f"{name}.parquet",
            compression="zstd",
            compression_level=19,
            use_dictionary=["lexfile"],
        )
    # The database opens with its licence, on numbered lines that start with a space.
    lines = (folder / "data.noun").read_text().splitlines()
    licence = [line.strip().partition(" ")[2] for line in lines if line.startswith(" ")]
    (ENGLISH / "LICENSE").write_text("\n".join(licence) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
