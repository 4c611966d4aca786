"""Turn an Alpino tree into tokens with the heads and labels of Universal Dependencies."""

from __future__ import annotations

from collections.abc import Iterator

from wordkin.loaders.tags import Tag, tag_of
from wordkin.loaders.tokens import Row

# The child that heads a phrase is the one whose relation comes first here.
HEADS = {rel: n for n, rel in enumerate(["hd", "body", "nucl", "cnj", "mwp", "dp"])}
LABELS = {"su": "nsubj", "obj1": "obj", "app": "appos", "cnj": "conj"}

# As stems, which older trees have, and as infinitives.
AUXILIARIES = {"ben", "heb", "word", "zal", "kan", "moet", "mag"}
AUXILIARIES |= {"zijn", "hebben", "worden", "zullen", "kunnen", "moeten", "mogen"}

# Older trees tag pronouns and names as nouns.
PRONOUNS = frozenset(
    """ik mij me jij je jou u gij ge hij hem ie zij ze haar het 't wij we ons jullie hen hun men
    zich zichzelf mezelf mijzelf jezelf onszelf elkaar elkander die dat dit deze wie wat welk welke
    hetgeen hetwelk degene datgene diegene iets niets niks alles iemand niemand iedereen ieder
    een alle allen beide er hier daar waar ergens nergens overal""".split()  # noqa: SIM905
)

# A token has one head, so of the places where an index puts it, the firmest wins. Weak
# are those under an auxiliary or a gapped verb, and at the front of a relative clause or question.
WEAK, THROUGH_INDEX, OVERT = range(3)


class Node:
    __slots__ = ("attributes", "children", "head", "is_prepositional", "rel", "tag")

    def __init__(self, attributes: dict[str, str]) -> None:
        self.attributes = attributes
        self.rel = attributes.get("rel", "")
        self.children: list[Node] = []
        self.head: Node | None = None  # the word that stands for it
        self.tag = Tag.UNKNOWN
        self.is_prepositional = attributes.get("cat") == "pp"

    @property
    def is_word(self) -> bool:
        return "word" in self.attributes

    @property
    def is_empty(self) -> bool:
        return not self.children and not self.is_word

    @property
    def lemma(self) -> str:
        return self.attributes.get("lemma") or self.attributes.get("root") or "_"

    def child(self, rel: str) -> Node | None:
        return next((child for child in self.children if child.rel == rel), None)

    def bottom_up(self, found: list[Node]) -> list[Node]:
        for child in self.children:
            child.bottom_up(found)
        found.append(self)
        return found


def to_rows(tree: Node) -> list[Row]:
    nodes = tree.bottom_up([])
    words = sorted((node for node in nodes if node.is_word), key=_position)
    for word in words:
        word.head, word.tag = word, _tag(word)
    empties = [node for node in nodes if node.is_empty]
    phrases = [node for node in nodes if node.children and not node.is_word]
    indexed = {
        n.attributes["index"]: n for n in nodes if "index" in n.attributes and not n.is_empty
    }
    # An empty node takes its head from a phrase, and may in turn be the head of another.
    for _ in range(2 if empties else 1):
        for phrase in phrases:
            _find_head(phrase)
        for node in empties:
            if source := indexed.get(node.attributes.get("index", "")):
                node.head, node.is_prepositional = source.head, source.is_prepositional

    number = {word: place for place, word in enumerate(words, 1)}
    links: dict[Node, tuple[int, int, str]] = {}
    particles: dict[Node, str] = {}
    for phrase in phrases:
        for word, firmness, head, label in _links(phrase):
            if label == "compound:prt":
                particles.setdefault(head, word.lemma)
            elif word not in links or firmness > links[word][0]:
                links[word] = firmness, number[head], label
    return [
        (
            " ".join(word.attributes["word"].split()),
            " ".join(_lemma(word, particles.get(word, "")).split()),
            word.tag.name,
            "_",
            *links.get(word, (0, 0, "root"))[1:],
        )
        for word in words
    ]


def _position(word: Node) -> int:
    begin = word.attributes.get("begin", "")
    if not begin.isdecimal() or len(begin) > 9:
        raise ValueError("in the sentence that ends here, a word has no number as its `begin`")
    return int(begin)


def _tag(word: Node) -> Tag:
    attributes = word.attributes
    if modern := attributes.get("postag") or attributes.get("pt"):
        return tag_of(modern)
    tag = tag_of(attributes.get("pos", "_"))
    if tag == Tag.NOUN and word.lemma.lower() in PRONOUNS:
        return Tag.PRON
    return Tag.PROPN if tag == Tag.NOUN and word.lemma[0].isupper() else tag


def _lemma(word: Node, particle: str) -> str:
    """With a verb's particle in front, where a stem such as `leg_op` has it behind."""
    lemma = word.lemma.removesuffix("_DIM")
    if word.tag != Tag.VERB:
        return lemma
    if "lemma" not in word.attributes and "_" in lemma.strip("_"):
        stem, _, particle = lemma.partition("_")
        return particle + stem
    return lemma if lemma.startswith(particle) or lemma == "_" else particle + lemma


def _find_head(phrase: Node) -> None:
    """In UD content words are heads: a preposition's object, and an auxiliary's verb."""
    children = [child for child in phrase.children if child.head]
    first = min(children, key=lambda child: HEADS.get(child.rel, len(HEADS)), default=None)
    if not first or not first.head:
        return
    content = phrase.child("obj1") if phrase.attributes.get("cat") == "pp" else None
    if first.rel == "hd" and first.head.tag in (Tag.VERB, Tag.AUX):
        lemma = first.head.lemma
        content = phrase.child("vc") if lemma in AUXILIARIES else None
        content = content or (phrase.child("predc") if lemma in ("ben", "zijn") else None)
        if content:
            first.head.tag = Tag.AUX
    elif first.rel == "mwp" and (names := [c for c in children if c.tag == Tag.PROPN]):
        content = names[-1]
        for part in children:
            part.tag = Tag.PROPN if part.tag == Tag.NOUN else part.tag
    elif first.rel == "cnj":
        phrase.is_prepositional = first.is_prepositional
    phrase.head = content.head if content and content.head else first.head


def _links(phrase: Node) -> Iterator[tuple[Node, int, Node, str]]:
    """Each dependent word in a phrase, how firm its link is, its head and its label."""
    head, own = phrase.head, phrase.child("hd")
    is_weak = own is not None and (own.is_empty or own.tag == Tag.AUX)
    gap = phrase.child("obj1")
    is_passive = bool(gap and gap.is_empty and not phrase.child("su"))
    for child in phrase.children:
        if head and child.head and child.head is not head:
            firmness = THROUGH_INDEX if child.is_empty else OVERT
            if is_weak or child.rel in ("rhd", "whd"):
                firmness = WEAK
            yield child.head, firmness, head, _label(phrase, child, head, is_passive)


def _label(phrase: Node, child: Node, head: Node, is_passive: bool) -> str:
    rel, is_verbal = child.rel, head.tag in (Tag.VERB, Tag.AUX)
    if rel == "hd":
        return "case" if phrase.is_prepositional else "aux"
    if rel == "svp" and child.is_word and child.tag in (Tag.PART, Tag.ADP):
        return "compound:prt"
    if child.is_prepositional and rel in ("mod", "ld", "pc"):
        if phrase.attributes.get("cat") == "np":
            return "nmod"
        preposition = child.child("hd")
        if is_passive and preposition and preposition.lemma == "door":
            return "obl:agent"
        return "obl:arg" if rel == "pc" else "obl" if is_verbal else "dep"
    if rel == "mod" and phrase.attributes.get("cat") == "np" and child.head:
        is_participle = child.is_word and child.tag == Tag.VERB
        return "amod" if child.head.tag == Tag.ADJ or is_participle else "dep"
    return LABELS.get(rel, "dep")
