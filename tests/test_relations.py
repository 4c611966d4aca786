"""Each relation and special case, on a typed-in parse in UD and in spaCy's English labels."""

import pytest

from wordkin import Thesaurus
from wordkin.graph.counts import load_counts

from helpers import conllu

# name: (UD, spaCy, the features that both must give)
CASES = {
    "subject and object": (
        "dog/NOUN/2/nsubj chase/VERB/0/root cat/NOUN/2/obj",
        "dog/NOUN/2/nsubj chase/VERB/0/ROOT cat/NOUN/2/dobj",
        "dog subject:chase, cat object:chase",
    ),
    "the subject of a copula has no verb": (
        "dog/NOUN/3/nsubj be/AUX/3/cop pet/NOUN/0/root",
        "dog/NOUN/2/nsubj be/AUX/0/ROOT pet/NOUN/2/attr",
        "",
    ),
    "passive": (
        "cat/NOUN/3/nsubj:pass be/AUX/3/aux:pass chase/VERB/0/root by/ADP/5/case"
        " dog/NOUN/3/obl:agent",
        "cat/NOUN/3/nsubjpass be/AUX/3/auxpass chase/VERB/0/ROOT by/ADP/3/agent dog/NOUN/4/pobj",
        "cat object:chase, dog subject:chase",
    ),
    "adverbial": (
        "sleep/VERB/0/root in/ADP/3/case bed/NOUN/1/obl",
        "sleep/VERB/0/ROOT in/ADP/1/prep bed/NOUN/2/pobj",
        "bed adverbial:sleep in",
    ),
    "a bare adverbial has no preposition": (
        "sleep/VERB/0/root night/NOUN/1/obl:tmod",
        "sleep/VERB/0/ROOT night/NOUN/1/npadvmod",
        "",
    ),
    "adjective": (
        "red/ADJ/2/amod car/NOUN/0/root",
        "red/ADJ/2/amod car/NOUN/0/ROOT",
        "car adjective:red",
    ),
    "postmodifier": (
        "tax/NOUN/0/root on/ADP/3/case income/NOUN/1/nmod of/ADP/5/case Rome/PROPN/3/nmod",
        "tax/NOUN/0/ROOT on/ADP/1/prep income/NOUN/2/pobj of/ADP/3/prep Rome/PROPN/4/pobj",
        "tax postmodifier:on income, income postmodifier:of rome",
    ),
    "a pronoun fills no feature": (
        "tax/NOUN/0/root on/ADP/3/case it/PRON/1/nmod and/CCONJ/5/cc that/PRON/1/conj"
        " this/PRON/1/appos",
        "tax/NOUN/0/ROOT on/ADP/1/prep it/PRON/2/pobj and/CCONJ/1/cc that/PRON/1/conj"
        " this/PRON/1/appos",
        "",
    ),
    "a possessor is no postmodifier": (
        "king/NOUN/3/nmod:poss 's/PART/1/case horse/NOUN/0/root",
        "king/NOUN/3/poss 's/PART/1/case horse/NOUN/0/ROOT",
        "",
    ),
    "an apposition goes to the modified noun": (
        "friend/NOUN/0/root doctor/NOUN/1/appos",
        "friend/NOUN/0/ROOT doctor/NOUN/1/appos",
        "friend apposition:doctor",
    ),
    "all members coordinate, and share the verb": (
        "eat/VERB/0/root fig/NOUN/1/obj pear/NOUN/2/conj plum/NOUN/2/conj",
        "eat/VERB/0/ROOT fig/NOUN/1/dobj pear/NOUN/2/conj plum/NOUN/3/conj",
        "fig object:eat, pear object:eat, plum object:eat, fig coordination:pear,"
        " fig coordination:plum, pear coordination:fig, pear coordination:plum,"
        " plum coordination:fig, plum coordination:pear",
    ),
    "members share a preposition": (
        "live/VERB/0/root in/ADP/3/case town/NOUN/1/obl city/NOUN/3/conj",
        "live/VERB/0/ROOT in/ADP/1/prep town/NOUN/2/pobj city/NOUN/3/conj",
        "town adverbial:live in, city adverbial:live in, town coordination:city,"
        " city coordination:town",
    ),
    "a member keeps its own preposition": (
        "live/VERB/0/root in/ADP/3/case it/PRON/1/obl at/ADP/5/case sea/NOUN/3/conj",
        "live/VERB/0/ROOT in/ADP/1/prep it/PRON/2/pobj at/ADP/2/conj sea/NOUN/4/pobj",
        "sea adverbial:live at",
    ),
    "a particle is part of its verb": (
        "open/VERB/0/root up/ADP/1/compound:prt shop/NOUN/1/obj",
        "open/VERB/0/ROOT up/ADP/1/prt shop/NOUN/1/dobj",
        "shop object:open up",
    ),
    "a bare indirect object is left out": (
        "give/VERB/0/root dog/NOUN/1/iobj bone/NOUN/1/obj",
        "give/VERB/0/ROOT dog/NOUN/1/dative bone/NOUN/1/dobj",
        "bone object:give",
    ),
}


def counted(tmp_path, *sentences, contexts="dep", **options):
    (tmp_path / "typed.conllu").write_text(conllu(*sentences))
    thesaurus = Thesaurus(wordnet="none")
    thesaurus.count(tmp_path / "typed.conllu", **options)
    is_filled = contexts in thesaurus.store.manifest["contexts"]
    return load_counts(thesaurus.store, contexts).to_dict() if is_filled else {}


def once_each(cells):
    return {tuple(cell.split(" ", 1)): 1 for cell in cells.split(", ") if cell}


@pytest.mark.parametrize("scheme", [0, 1], ids=["UD", "spaCy"])
@pytest.mark.parametrize("case", CASES)
def test_both_schemes_give_the_features(tmp_path, case, scheme):
    assert counted(tmp_path, CASES[case][scheme]) == once_each(CASES[case][2])


def test_a_prepositional_complement_is_its_own_relation(tmp_path):
    sentence = "wachten/VERB/0/root op/ADP/3/case trein/NOUN/1/obl:arg"
    assert counted(tmp_path, sentence) == {("trein", "complement:wachten op"): 1}


def test_a_dutch_particle_verb_is_one_feature_however_it_is_lemmatised(tmp_path):
    apart = "bel={}/VERB/0/root dokter/NOUN/1/obj op/ADP/1/compound:prt"
    sentences = [apart.format(lemma) for lemma in ("bellen", "op_bellen", "opbellen")]
    together = "opgebeld=op_bellen/VERB/0/root dokter/NOUN/1/obj"
    assert counted(tmp_path, *sentences, together) == {("dokter", "object:opbellen"): 4}


@pytest.mark.parametrize(
    ("token", "word"),
    [
        ("opleidingsploegen=opleiding_ploeg", "opleidingsploeg"),
        ("hoofdsteden=hoofd_stad", "hoofdstad"),
        ("raadsleden=raad_lid", "raadslid"),
        ("KNZB-voorzitter=KNZB_voorzitter", "knzb-voorzitter"),
        ("snake_cases=snake_case", "snake_case"),
    ],
)
def test_a_compound_gets_its_spelling_from_the_form(tmp_path, token, word):
    sentence = f"groot/ADJ/2/amod {token}/NOUN/0/root"
    assert counted(tmp_path, sentence) == {(word, "adjective:groot"): 1}


def test_a_window_skips_punctuation_and_a_stop_word_takes_a_place(tmp_path):
    first = "far/ADV/_/_ big/ADJ/_/_ the/DET/_/_ ,/PUNCT/_/_ of/ADP/_/_ dog/NOUN/_/_ bark/VERB/_/_"
    cells = counted(tmp_path, first, "loud/ADJ/_/_", contexts="window")
    assert cells == once_each("dog window:big, dog window:bark")


def test_an_own_stop_list_replaces_the_tags(tmp_path):
    sentence = "the/DET/_/_ big/ADJ/_/_ dog/NOUN/_/_"
    cells = counted(tmp_path, sentence, contexts="window", stop_list=["BIG"])
    assert cells == once_each("dog window:the")
