"""How fast each kind of wordnet is read, on a tenth of Princeton's nouns and on all of them."""

from __future__ import annotations

import gzip
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from benchmarks.harness import Result, Setting, agree, timed
from wordkin.graph.taxonomy import FIRST_NOUN_ILI, Taxonomy

GLOSS = "a definition of about the length that they have in the real wordnet, give or take"


def run(setting: Setting) -> Iterator[Result]:
    import wn

    english = Taxonomy.english()
    for size, repeats in (len(english.synsets) // 10, 2), (len(english.synsets), 1):
        folder = setting.scratch / f"wordnets-{size}"
        folder.mkdir(parents=True, exist_ok=True)
        sample = Sample(english, size)
        lmf = sample.write_lmf(folder / "sample.xml")
        (packed := folder / "sample.xml.gz").write_bytes(gzip.compress(lmf.read_bytes(), 1))
        wn.config.data_directory = folder
        load_seconds, _ = timed(lambda lmf=lmf: wn.lmf.load(lmf, progress_handler=None))
        add_seconds, _ = timed(lambda lmf=lmf: wn.add(lmf, progress_handler=None))
        sources = {
            "WordNet database": sample.write_database(folder / "dict"),
            "WN-LMF": lmf,
            "WN-LMF, gzipped": packed,
            "WN-LMF through the ILI": sample.write_lmf(folder / "words.xml", has_links=False),
            "lexicon installed with wn": "wn:sample",
            "OMW table": sample.write_omw(folder / "sample.tab"),
            "child/parent table": sample.write_links(folder / "links.tsv"),
        }
        for kind, source in sources.items():
            seconds, taxonomy = timed(lambda source=source: Taxonomy.read(source), repeats)
            depths = taxonomy.depth if len(taxonomy.depth) == size else taxonomy.depth[sample.rows]
            agree(np.array_equal(depths, english.depth[sample.rows]), f"the depths of {kind}")
            peer = ("wn.add", add_seconds) if kind == "WN-LMF" else ("", None)
            rate = f"{size / seconds:,.0f} synsets/s"
            rate += f"; wn's parsing alone takes {load_seconds:.1f} s" if peer[0] else ""
            yield Result(f"Read {kind}, {size:,} synsets", seconds, *peer, remark=rate)


class Sample:
    """The synsets nearest to the root, which make a whole hierarchy, in each format."""

    def __init__(self, taxonomy: Taxonomy, size: int) -> None:
        self.rows: list[int] = sorted(np.argsort(taxonomy.depth, kind="stable")[:size].tolist())
        self.ids: list[str] = taxonomy.synsets["id"].to_pylist()
        self.parents = {row: taxonomy.parents_of(row).tolist() for row in self.rows}
        self.children, self.lemmas = defaultdict(list), defaultdict(list)
        for row, parents in self.parents.items():
            for parent in parents:
                self.children[parent].append(row)
        for lemma, row in zip(*taxonomy.senses.to_pydict().values(), strict=True):
            self.lemmas[row].append(lemma)

    def write_lmf(self, path: Path, has_links: bool = True) -> Path:
        senses = defaultdict(list)
        for row in self.rows:
            for lemma in self.lemmas[row]:
                senses[lemma].append(row)
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">',
            '<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">',
            '<Lexicon id="sample" label="Sample" language="en" email="" license="" version="1">',
        ]
        for number, (lemma, rows) in enumerate(senses.items()):
            lines.append(f'<LexicalEntry id="w{number}">')
            lines.append(f'<Lemma writtenForm={quoteattr(lemma)} partOfSpeech="n"/>')
            lines += [f'<Sense id="w{number}-{row}" synset="s-{self.ids[row]}"/>' for row in rows]
            lines.append("</LexicalEntry>")
        for row in self.rows:
            ili = FIRST_NOUN_ILI + row
            lines.append(f'<Synset id="s-{self.ids[row]}" ili="i{ili}" partOfSpeech="n">')
            lines.append(f"<Definition>{escape(GLOSS)}</Definition>")
            lines += [
                f'<SynsetRelation relType="{kind}" target="s-{self.ids[other]}"/>'
                for kind, others in (("hypernym", self.parents), ("hyponym", self.children))
                for other in others[row]
                if has_links
            ]
            lines.append("</Synset>")
        return _written(path, [*lines, "</Lexicon>", "</LexicalResource>"])

    def write_database(self, folder: Path) -> Path:
        lines = []
        for row in self.rows:
            words = [f"{lemma.replace(' ', '_')} 0" for lemma in self.lemmas[row]]
            pointers = [f"@ {self.ids[parent][:8]} n 0000" for parent in self.parents[row]]
            pointers += [f"~ {self.ids[child][:8]} n 0000" for child in self.children[row]]
            head = f"{self.ids[row][:8]} 03 n {len(words):02x}"
            lines.append(" ".join([head, *words, f"{len(pointers):03}", *pointers, "|", GLOSS]))
        folder.mkdir(exist_ok=True)
        return _written(folder / "data.noun", lines).parent

    def write_omw(self, path: Path) -> Path:
        rows = [f"{self.ids[r]}\teng:lemma\t{lemma}" for r in self.rows for lemma in self.lemmas[r]]
        return _written(path, rows)

    def write_links(self, path: Path) -> Path:
        rows = [f"{self.ids[r]}\t{self.ids[p]}" for r in self.rows for p in self.parents[r]]
        return _written(path, ["child\tparent", *rows])


def _written(path: Path, lines: list[str]) -> Path:
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path
