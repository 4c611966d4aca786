import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from wordkin import Progress, Thesaurus
from wordkin.cli import main

from helpers import need, topical_corpus

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


class Notes(Progress):
    def __init__(self):
        self.text = ""

    def note(self, text):
        self.text += text + "\n"


@pytest.fixture(autouse=True)
def away_from_the_users_things(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in "WORDKIN_STORE", "NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD":
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora."""
    folder = os.environ.get("WORDKIN_TEST_DATA")
    need(folder, "set WORDKIN_TEST_DATA to the folder of real corpora")
    return Path(folder)


@pytest.fixture
def notes():
    """A `Progress` whose `text` collects the notes."""
    return Notes()


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "topics.conllu"
    path.write_text(topical_corpus())
    return path


@pytest.fixture(scope="session")
def built_store(corpus, tmp_path_factory):
    """The standard models of `corpus`, without a report. Tests must not change it."""
    from wordkin.models.recipes import RECIPES

    thesaurus = Thesaurus(tmp_path_factory.mktemp("built") / "store")
    thesaurus.count(corpus)
    for model in RECIPES:
        thesaurus.build(model)
    return thesaurus.folder


@pytest.fixture
def thesaurus(built_store, tmp_path, notes):
    """A copy of `built_store`, where the command line looks by default."""
    return Thesaurus(shutil.copytree(built_store, tmp_path / "wordkin-store"), progress=notes)


@pytest.fixture
def wordkin(capsys):
    """Call the command line. The result has `code`, `out` and `err`."""

    def call(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        code = stop.value.code
        if isinstance(code, str):
            code, err = 1, err + code
        return SimpleNamespace(code=code or 0, out=out, err=err)

    return call
