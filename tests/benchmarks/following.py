"""How soon a followed page shows a move, late in a game of four players."""

import shutil
import subprocess
import time
from statistics import median

from tests.benchmarks.processes import PROGRAM
from tests.helpers import run
from tests.views.conftest import BROWSERS, QUIET
from thorganby_cli.record.writer import locked_record

_MOVES = 20
_SHOWN = "document.querySelector('main').textContent"


def followed_page(game, folder):
    if not (browser := next(filter(None, map(shutil.which, BROWSERS)), None)):
        return
    from playwright.sync_api import sync_playwright

    run("simulate", "--game", game, "--players", "4", "--games", "1", "--jobs", "1", "--out", folder / "bots")
    lines = next((folder / "bots").iterdir()).read_bytes().splitlines(keepends=True)
    path, target, delays = folder / "game.jsonl", folder / "table.html", []
    path.write_bytes(b"".join(lines[:-_MOVES]))
    command = [PROGRAM, "report", path, "-o", target, "--follow"]
    with sync_playwright() as playwright, subprocess.Popen(command, stdout=subprocess.PIPE) as follower:
        try:
            follower.stdout.readline()  # the first page is written
            page = playwright.chromium.launch(executable_path=browser, args=QUIET).new_page()
            page.goto(target.as_uri())
            for line in lines[-_MOVES:]:
                before, start = page.evaluate(_SHOWN), time.monotonic()
                with locked_record(str(path)) as record:
                    record.write(record.data + line)
                while page.evaluate(_SHOWN) == before:
                    assert time.monotonic() < start + 30, "the page did not change"
                    time.sleep(0.05)
                delays.append(time.monotonic() - start)
        finally:
            follower.terminate()
    yield "seconds from a move to the followed page, median", median(delays), "", None
    yield "the same, slowest", max(delays), "at most", 2
