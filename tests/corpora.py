"""What the tests of the corpus readers share."""

from pathlib import Path

from wordkin.graph.counts import load_counts
from wordkin.loaders.corpus import read_batches
from wordkin.loaders.options import ReadOptions
from wordkin.loaders.tags import Tag


def write(name, text):
    path = Path(name).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def sentences(path, **options):
    """A file's sentences, as lists of (form, lemma, tag, head) with heads from 1."""
    found = []
    for batch in read_batches([path], ReadOptions(**options)):
        forms, lemmas = batch.forms.to_pylist(), batch.vocabulary.to_pylist()
        columns = batch.form, batch.word, batch.tag, batch.head, batch.sentence
        current = start = None
        for at, (form, word, tag, head, sentence) in enumerate(zip(*columns, strict=True)):
            if sentence != current:
                current, start = sentence, at
                found.append([])
            number = 0 if head < 0 else int(head) - start + 1
            found[-1].append((forms[form], lemmas[word], Tag(tag).name, number))
    return found


def forms(path, **options):
    return [[token[0] for token in sentence] for sentence in sentences(path, **options)]


def counts(thesaurus, name):
    return load_counts(thesaurus.store, name).to_dict()


def all_counts(thesaurus):
    """Equal digests mean equal tables."""
    assert thesaurus.store.manifest["contexts"]
    return thesaurus.store.fingerprint("counts/")


def as_vertical(conllu):
    """With the columns word,tag,lemma,id,head,deprel."""
    lines = ["<doc n=3>"]
    for block in conllu.strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n")]
        tokens = ["\t".join(r[c] for c in (1, 3, 2, 0, 6, 7)) for r in rows if r[0].isdecimal()]
        lines += ["<s>", *tokens, "</s>"]
    return "\n".join(lines) + "\n</doc>\n"
