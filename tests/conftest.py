import compileall
import gc
import os
import shutil
import signal
import sys
from functools import cache

import pytest

from tests.every_game import orchard_registered
from tests.helpers import ROOT, record
from thorganby_cli.cli import app
from thorganby_cli.games import GAMES

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# Without these, Chromium calls its makers when it starts.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def pytest_sessionstart():
    # Under PYTHONDONTWRITEBYTECODE, each run would compile the tests again, and each process the package.
    sys.dont_write_bytecode = False
    compileall.compile_dir(ROOT / "thorganby_cli", quiet=2)
    gc.set_threshold(50_000)  # as the program does
    # A background job ignores Ctrl-C, and so would each process that a test starts and then interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    gc.freeze()  # or every full collection would search all the modules and tests again


@pytest.fixture(scope="session", autouse=True)
def _quick_commands():
    """Commands run in this process skip syncing, and share their parsers.

    Those run as processes of their own, such as in the tests of safe writing, do it all.
    """
    built = cache(lambda wanted, games, build=app.build: build(wanted))  # a test may add a game
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: None)
        patch.setattr(app, "build", lambda wanted=None: built(wanted, tuple(GAMES)))
        yield


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    """The working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def saved(empty_folder):
    """Saves lines as a record in an empty working folder, and gives its short path."""

    def save(*lines, name="game.jsonl"):
        path = empty_folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(record(*lines))
        return name

    return save


@pytest.fixture
def orchard():
    """The program has a third game, for this test only."""
    with orchard_registered():
        yield


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        required = os.environ.get("THORGANBY_REQUIRE_BROWSER")
        give_up = pytest.fail if required else pytest.skip
        give_up(f"the pages were not tested in a browser: none of {', '.join(BROWSERS)} is on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)
