"""`wordkin serve` as a process, and its pages in Chromium."""

import itertools
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import urlopen

import pytest
from explorer_store import AWKWARD, explorer_store
from playwright.sync_api import expect, sync_playwright

from helpers import need

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
QUIET += ["--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=30_000)


@contextmanager
def serving(store):
    command = [sys.executable, "-m", "wordkin", "serve", "--port", "0", "--store", store]
    command += ["--timeout", "600"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process, process.stdout.readline().strip() or pytest.fail(process.stderr.read())
        finally:
            process.kill()


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    thesaurus = explorer_store(tmp_path_factory.mktemp("browser"))
    thesaurus.report("dep")
    return thesaurus.folder


@pytest.fixture(scope="module")
def address(store):
    with serving(store) as (_, address):
        yield address


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("WORDKIN_TEST_BROWSER") or shutil.which("chromium")
    need(chromium, "install chromium, or name a browser in WORDKIN_TEST_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser, address):
    """A tab that fails its test on a script error, a breach of policy or a request elsewhere."""
    faults = []
    with browser.new_context(base_url=address, reduced_motion="reduce") as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda r: r.url.startswith((address, "data:")) or faults.append(r.url))
        yield page
    assert not faults


def test_from_the_search_to_a_pair_by_keyboard(page):
    page.goto("/report")
    page.keyboard.press("/")
    page.keyboard.type("tax")
    expect(page.get_by_role("option")).to_have_text([re.compile(r"^tax\d"), re.compile(r"^taxi\d")])
    for key in "ArrowDown", "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("taxi")
    page.get_by_role("link", name="why car?").first.press("Enter")
    expect(page.locator("h1")).to_have_text("taxi and car")
    expect(page.locator("#path")).to_contain_text("car is a hypernym of taxi")


def test_the_map_expands_and_its_url_brings_it_back(page):
    words = page.locator(".node text")
    page.goto("/map?word=dog&model=theirs")
    page.get_by_role("button", name="cat").click()
    expect(words).to_have_text(["dog", "cat", "horse"])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(words).to_have_text(["dog", "cat", "horse", "cow"])
    expect(page.locator(".legend")).to_have_text("animal")
    expect(page.get_by_role("link", name="Why near cat?")).to_be_visible()
    page.reload()
    expect(words).to_have_count(4)
    page.get_by_role("button", name="cat").click()
    expect(words).to_have_count(2)
    page.go_back()
    expect(words).to_have_count(4)


def test_labels_on_a_narrow_map_are_inside_it_and_apart(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto("/map?word=jaguar&colour=sense")
    page.wait_for_selector("svg[aria-busy=false]")
    boxes = [text.bounding_box() for text in page.locator(".node text").all()]
    assert len(boxes) > 10
    assert all(0 <= box["x"] <= 340 - box["width"] for box in boxes)
    for a, b in itertools.permutations(boxes, 2):
        assert not (a["x"] <= b["x"] < a["x"] + a["width"] and abs(a["y"] - b["y"]) < 15)
    expect(page.locator(".legend li")).to_have_count(2)


def test_markup_in_a_word_stays_text(page):
    word = AWKWARD[0]
    page.goto("/")
    page.keyboard.type(word[:3])
    page.get_by_role("option", name=word).click()
    expect(page.locator("h1")).to_have_text(word)
    page.get_by_role("link", name="Map of neighbours").click()
    expect(page.locator(".centre text")).to_have_text(word)
    expect(page.locator("main img")).to_have_count(0)


def test_an_example_is_changed_run_and_downloaded(page):
    page.goto("/console")
    page.get_by_role("link", name="neighbours", exact=True).click()
    page.get_by_label("$word").fill("Cars")
    page.get_by_label("$k").fill("2")
    page.keyboard.press("Control+Enter")
    expect(page.locator("tbody td:first-child")).to_have_text(["car", "car"])
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert [line.split(",")[:2] for line in lines] == [["word", "rank"], ["car", "1"], ["car", "2"]]


def test_the_report_keeps_its_styles_and_figures(page):
    page.goto("/report")
    report = page.frame_locator("iframe")
    expect(report.locator("body")).not_to_have_css("max-width", "none")
    expect(report.locator("img").first).not_to_have_js_property("naturalWidth", 0)


def test_no_view_is_wider_than_a_narrow_window(page):
    page.set_viewport_size({"width": 320, "height": 700})
    views = ["", "word?word=car", "pair?word=car&other=van", "map?word=car", "gaps", "report"]
    for view in [*views, "console?query=neighbours"]:
        page.goto(f"/{view}")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, view


def test_a_page_of_another_origin_cannot_query(browser, address, tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as other, browser.new_page() as page:
        threading.Thread(target=other.serve_forever).start()
        try:
            page.goto(f"http://127.0.0.1:{other.server_port}/")
        finally:
            other.shutdown()
        target = f"{address}api/models"
        read = "url => fetch(url).then(answer => answer.text(), () => 'refused')"
        assert page.evaluate(read, target) == "refused"
        with page.expect_response(target) as answer:
            page.evaluate("url => { location = url }", target)
        assert answer.value.status == 403


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C as a signal")
def test_it_listens_on_loopback_and_stops_quietly(store):
    with serving(store) as (process, address):
        assert address.startswith("http://127.0.0.1:")
        with urlopen(f"{address}api/query?query=RETURN+6*7") as answer:  # this starts a worker
            assert b"[[42]]" in answer.read()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
        assert "Traceback" not in process.stderr.read()


def test_a_port_in_use_is_explained(wordkin, store):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = wordkin("serve", "--store", store, "--port", taken.getsockname()[1])
    assert result.code == 1
    assert "Choose another --port" in result.err


def test_a_missing_store_or_extra_is_explained(wordkin, monkeypatch):
    assert "There is no store" in wordkin("serve", "--port", 0).err
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install ".[explorer]"' in wordkin("serve").err
