"""Every release opens the stores of earlier ones. See scripts/make_fixture_store.py."""

import shutil
from math import hypot, log
from pathlib import Path

import pytest

from wordkin import Thesaurus

from helpers import conllu

STORES = Path(__file__).parent / "stores"


@pytest.fixture
def old(notes):
    return Thesaurus(shutil.copytree(STORES / "format-1", "old"), progress=notes)


def dog_and_horse():
    """Of 20 rounds of 5 observations a noun has 4. Feed has 3, train and ride 2, and wild 6."""
    feed, own, wild = (log(c * 20 / (4 * k)) for c, k in ((1, 3), (1, 2), (2, 6)))
    return (feed**2 + wild**2) / hypot(feed, own, wild) ** 2


def test_format_1_can_be_read(old, notes):
    assert old.models == ["dep", "best", "theirs"]
    found = old.neighbours("dogs", model="dep")
    assert found.neighbour.tolist() == ["cat", "horse"]
    assert found.score.tolist() == pytest.approx([1, dog_and_horse()])
    assert old.explain("dog", "horse", model="dep").contribution.sum() == pytest.approx(
        dog_and_horse()
    )
    assert old.neighbours("dog").neighbour[0] == "cat"
    assert old.neighbours("dog", model="theirs").score[0] == pytest.approx(24 / 25)
    assert old.relate("dog", "cat").wu_palmer[0] == pytest.approx(6 / 8)
    assert "feed wild dogs" in old.examples("dog").to_string()
    assert {"corpus", "input", "contexts", "model", "wordnet"} <= set(old.info().kind)
    assert "out of date" not in notes.text


def test_format_1_can_be_added_to_and_built_from(old):
    Path("more.conllu").write_text(conllu("park/VERB/0/root van/NOUN/1/obj"))
    old.count("more.conllu")
    for model in "dep", "best":
        assert old.model(model).is_stale
        old.build(model)
        assert old.neighbours("van", model=model).neighbour[0] == "car"
