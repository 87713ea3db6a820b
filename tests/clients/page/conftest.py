"""Drives the page in real Chromium. `MARCHANT` names the binary, and `CHROMIUM` the browser if it is not on PATH."""

import os
import shutil
import subprocess

import pytest
from driver import MARCHANT, Visitor, marchant
from playwright.sync_api import expect, sync_playwright

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
STUDY = """
limit = "depth=1"
pairs = 1
[[questions]]
title = "Does <i id=slanted>width</i> matter?"
base = "mab-cmgs"
against = "march"
vary = { "select.keep" = [2, 5] }
"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    marchant("compare", "mab-cmgs", "march", "--depth", "1", "--pairs", "2", "--out", folder / "duel")
    small_board = ["--variant", "los-alamos", "--out", folder / "small-board"]
    marchant("compare", "maniac", "random", "--depth", "1", "--pairs", "1", *small_board)
    (folder / "width.toml").write_text(STUDY)
    marchant("study", folder / "width.toml", "--out", folder / "width")
    return folder


@pytest.fixture(scope="session")
def address(runs):
    with subprocess.Popen([MARCHANT, "serve", "--port", "0", "--runs", runs], stdout=subprocess.PIPE, text=True) as own:
        yield next(word for word in own.stdout.readline().split() if word.startswith("http"))
        own.kill()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def visit(browser, address):
    """Opens the page as someone who has never been there. A script's error fails the test."""
    contexts, errors = [], []

    def open_page(fragment="", **device):
        contexts.append(browser.new_context(**{"viewport": {"width": 1400, "height": 900}, **device}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{address}#{fragment}")
        expect(page.locator("#status")).not_to_be_empty()
        return Visitor(page)

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
