"""How soon a served move shows on the other pages, early and late in a game of four players."""

import json
import shutil
import sys
import time
from statistics import median

from playwright.sync_api import sync_playwright

from tests.conftest import BROWSERS, QUIET
from tests.helpers import run
from tests.serving.hosting import LAPTOP, opened, serving
from tests.serving.visitor import Visitor

_MOVES = 8


def served_pages(game, folder):
    if not (path := next(filter(None, map(shutil.which, BROWSERS)), None)):
        print(f"{game}: the served pages are not measured, since Chromium is not on PATH", file=sys.stderr)
        return
    run("simulate", "--game", game, "--players", "4", "--games", "1", "--jobs", "1", "--out", folder / "bots")
    lines = next((folder / "bots").iterdir()).read_bytes().splitlines(keepends=True)
    moves = [n for n, line in enumerate(lines) if b'"type":"plan"' in line or b'"type":"place"' in line]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        first, last = (
            _timed(browser, folder / "records", lines, some) for some in (moves[:_MOVES], moves[-_MOVES:])
        )
    yield (
        "seconds until a served move shows on four other pages, median",
        median(first[1] + last[1]),
        "at most",
        0.5,
    )
    yield "a served move in the last round / in the first", median(last[0]) / median(first[0]), "at most", 2


def _timed(browser, folder, lines, numbers):
    """For each move: the seconds until its own player has the new page, and until the others have."""
    folder.mkdir(exist_ok=True)
    (path := folder / "game.jsonl").write_bytes(b"".join(lines[: numbers[0]]))
    own, others = [], []
    with serving(path) as links:
        pages = {name: opened(browser, link) for name, link in links["players"].items()}
        pages["the table"] = opened(browser, links["table"], LAPTOP)
        for number in numbers:
            path.write_bytes(b"".join(lines[:number]))
            line = json.loads(lines[number])
            player = Visitor(links["players"][line["player"]])
            _wait_for(pages.values(), player.shown["version"])
            start = time.monotonic()
            if player.send({"act": "move", "line": line}):
                continue  # it had to wait for another player
            own.append(time.monotonic() - start)
            _wait_for(
                [page for name, page in pages.items() if name != line["player"]], player.shown["version"]
            )
            others.append(time.monotonic() - start)
        for page in pages.values():
            page.context.close()
    return own, others


def _wait_for(pages, version):
    for page in pages:
        while page.evaluate("version") != version:
            time.sleep(0.005)
