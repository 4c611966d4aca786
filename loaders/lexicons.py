"""A wordnet as its source gives it, and how one takes its hierarchy from another."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from wordkin.core.errors import InputError

# The file of each part of speech in a database folder, and its letters in synset ids.
PARTS_OF_SPEECH = {
    "noun": ("noun", "n"),
    "propn": ("noun", "n"),
    "any": ("noun", "n"),
    "verb": ("verb", "v"),
    "adj": ("adj", "as"),
}


@dataclass(slots=True)
class Synset:
    id: str
    label: str
    lexfile: str | None = None
    gloss: str | None = None
    ili: str | None = None  # the concept's id in the Interlingual Index


@dataclass
class Wordnet:
    """One part of speech of a wordnet, not yet checked."""

    name: str
    synsets: list[Synset] = field(default_factory=list)
    hypernyms: list[tuple[str, str]] = field(default_factory=list)  # (child id, parent id)
    senses: list[tuple[str, str]] = field(default_factory=list)  # (lemma, synset id)
    on_princeton: bool = False  # the ids are those of Princeton WordNet 3.0
    is_typed: bool = False  # names serve as ids, so a misspelt parent makes a new root
    requires: list[str] = field(default_factory=list)  # the lexicons that it says it builds on

    @property
    def needs_hierarchy(self) -> bool:
        """Whether it points into another wordnet, and leaves most links to that one."""
        is_sparse = 2 * len({child for child, _ in self.hypernyms}) < len(self.synsets)
        has_ili = any(synset.ili for synset in self.synsets)
        return self.on_princeton or (has_ili and (is_sparse or bool(self.requires)))

    def hung_on(self, lender: Wordnet) -> Wordnet:
        """These words in the lender's hierarchy, with any synsets and links of our own added.

        Synsets are the same if their ILI is. The lender's words stay out, but for labels of the
        synsets that we have no word for.
        """
        theirs = {s.id if self.on_princeton else s.ili: s.id for s in lender.synsets}
        keys = {s.id: s.id if self.on_princeton else s.ili for s in self.synsets}
        same = {id: theirs[key] for id, key in keys.items() if key and key in theirs}
        if 2 * len(same) < max(1, sum(map(bool, keys.values()))):
            link = "the ids of Princeton WordNet 3.0" if self.on_princeton else "the ILI"
            problem = (
                f"only {len(same):,} of its {len(keys):,} synsets link to {lender.name} by {link}."
                " Name the wordnet that has its hierarchy after a comma: --wordnet FILE,OTHER."
            )
            raise InputError.at(self.name, None, problem)

        synsets = {synset.id: synset for synset in lender.synsets}
        renamed = {id: f"{self.name}/{id}" for id in keys if id in synsets} | same
        for own in self.synsets:
            id = renamed.get(own.id, own.id)
            if own.id in same:
                lent = synsets[id]
                label = lent.label if own.label == own.id else own.label
                synsets[id] = Synset(id, label, lent.lexfile, own.gloss or lent.gloss, lent.ili)
            elif not self.on_princeton:
                synsets[id] = replace(own, id=id)
        links = [(renamed.get(a, a), renamed.get(b, b)) for a, b in self.hypernyms]
        senses = [(lemma, renamed.get(synset, synset)) for lemma, synset in self.senses]
        return Wordnet(self.name, list(synsets.values()), lender.hypernyms + links, senses)
