"""The manual's commands and the examples run on the demo's store, and its links lead somewhere."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from wordkin import Thesaurus

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# Blocks marked `console` or `py` need files or servers that the reader brings.
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    thesaurus = Thesaurus(tmp_path_factory.mktemp("demo") / "store")
    thesaurus.demo()
    thesaurus.load_graph()
    return thesaurus.folder


@pytest.fixture
def in_demo(demo):
    shutil.copytree(demo, "wordkin-store")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_the_blocks_of_a_page_run(page, in_demo, wordkin):
    names = {}
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for command in re.split(r"^wordkin ", code.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
            result = wordkin(*shlex.split(command, comments=True))
            assert result.code == 0, f"wordkin {command}\n{result.err}"


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda s: s.name)
def test_an_example_runs(script, in_demo, capsys):
    runpy.run_path(str(script))
    assert len(capsys.readouterr().out.splitlines()) >= 5


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
