"""Make the small store that later releases must still open.

python scripts/make_fixture_store.py

Run it once for each new format. The fixture of a released format is never made again.
"""

import shutil
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from wordkin import Thesaurus
from wordkin.graph.manifest import FORMAT
from wordkin.graph.store import LOCK, edit

FIXTURE = Path(__file__).parent.parent / "tests" / "stores" / f"format-{FORMAT}"
# Each noun is the object of each of its verbs, under each of its adjectives.
NOUNS = {
    "dog": ("feed train", "wild"),
    "cat": ("feed train", "wild"),
    "horse": ("feed ride", "wild"),
    "car": ("drive park", "fast"),
    "bus": ("drive ride", "fast"),
}
LINKS = "dog,pet cat,pet pet,animal horse,animal car,vehicle bus,vehicle animal,thing vehicle,thing"


def sentences() -> str:
    return "".join(
        f"1\t{verb}\t{verb}\tVERB\t_\t_\t0\troot\t_\t_\n"
        f"2\t{adjective}\t{adjective}\tADJ\t_\t_\t3\tamod\t_\t_\n"
        f"3\t{noun}s\t{noun}\tNOUN\t_\t_\t1\tobj\t_\t_\n\n"
        for noun, (verbs, adjectives) in NOUNS.items()
        for verb, adjective in product(verbs.split(), adjectives.split())
    )


def main() -> None:
    if FIXTURE.exists():
        raise SystemExit(f"{FIXTURE} exists, and is the record of its format.")
    with TemporaryDirectory() as scratch:
        corpus, terms, vectors = (Path(scratch, n) for n in ("a.conllu", "terms.csv", "v.vec"))
        corpus.write_text(sentences() * 5)
        terms.write_text(LINKS.replace(" ", "\n"))
        vectors.write_text("dog 3 4\ncat 4 3\n")
        thesaurus = Thesaurus(Path(scratch, "store"), wordnet=terms)
        thesaurus.count(corpus)
        thesaurus.build("dep")
        thesaurus.build("best")
        thesaurus.import_model(vectors, name="theirs")
        with edit(thesaurus.folder) as draft:
            draft.manifest["inputs"][0]["path"] = corpus.name
        shutil.copytree(thesaurus.folder, FIXTURE, ignore=shutil.ignore_patterns(LOCK))


if __name__ == "__main__":
    main()
