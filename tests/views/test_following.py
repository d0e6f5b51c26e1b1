"""`report --follow`, with the passing of time replaced by edits to the record."""

import re
import signal
from html import unescape
from pathlib import Path

import pytest

from tests.helpers import run
from tests.openings import ROUND_ONE, TOWN_OPENING, plan
from thorganby_cli.cli.commands.report import following

TAKEN = {"type": "place", "player": "Bo", "at": "B5"}


@pytest.fixture
def followed(saved, monkeypatch):
    """Gives the run, and the page after each version of the record and after Ctrl-C. None deletes it."""

    def follow(first, *later):
        pages, versions = [], list(later)

        def sleep(seconds):
            pages.append(Path("table.html").read_text())
            if not versions:
                raise KeyboardInterrupt
            lines = versions.pop(0)
            saved(*lines) if lines else Path("game.jsonl").unlink()

        monkeypatch.setattr(following, "sleep", sleep)
        made = run("report", saved(*first), "-o", "table.html", "--follow")
        return made, [*pages, Path("table.html").read_text()]

    return follow


def test_trouble_leaves_the_last_good_table_and_says_so(followed):
    broken = [*TOWN_OPENING[:2], TAKEN, *TOWN_OPENING[3:]]
    made, (good, wrong, missing, undone, stopped) = followed(TOWN_OPENING, broken, None, TOWN_OPENING[:3])
    assert all("Bo places a worker on B2" in page for page in (good, wrong, missing))
    assert "Line 3 has an error (occupied). This is the last good table." in wrong
    assert "The record cannot be read." in missing
    assert "Undone" in undone
    assert 'role="alert"' not in good + undone
    assert "no longer following" in stopped
    assert (made.status, made.stderr.splitlines()[-1]) == (130, "The page is up to date again.")


def announced(page):
    card = re.search(r'<div id="move".*?</div>', page, re.S)[0]
    return " ".join(unescape(re.sub("<[^>]*>", "", card)).split())


def test_an_undo_is_announced_with_what_to_give_back_until_the_next_move(followed):
    count = {"type": "expect", "player": "Ann", "holds": {"wood": 3}}
    _, (_, undone, counted, again, _) = followed(
        TOWN_OPENING[:4], TOWN_OPENING[:3], [*TOWN_OPENING[:3], count], TOWN_OPENING[:4]
    )
    assert announced(undone).startswith("Undone: Ann builds the Gold Mine")
    assert announced(undone).endswith("Ann takes 3 coins and 1 wood")
    assert 'class="new"' not in undone
    assert announced(counted) == announced(undone)
    assert announced(again).startswith("Ann builds")


def test_a_correction_of_an_earlier_line_is_announced(followed):
    # F5 gave 1 wood and 2 fish. B2, where Bo goes later, gives 1 wood, 1 stone and 1 fish.
    lines = TOWN_OPENING[:4]
    _, (_, corrected, _) = followed(lines, [*lines[:2], lines[2] | {"at": "B2"}, lines[3]])
    assert announced(corrected) == (
        "Corrected: Bo places a worker on B2 (was: Bo places a worker on F5)"
        " Bo gives back 1 fish, and takes 1 stone"
    )


def test_a_plan_that_is_undone_or_corrected_stays_secret(followed):
    other = [*ROUND_ONE[:4], plan("Ann", farm=1)]
    _, (_, undone, corrected, _) = followed(ROUND_ONE[:6], ROUND_ONE[:5], other)
    assert announced(undone).startswith("Undone: Bo's plan")
    assert announced(corrected).startswith("Corrected: Ann's plan")
    assert "D5" not in announced(undone) + announced(corrected)


def test_a_plan_is_not_on_the_page_until_it_is_revealed(followed):
    _, (secret, revealed, _) = followed(ROUND_ONE[:5], ROUND_ONE[:6])
    assert ">Plan:</i> made" in secret
    assert "Ann:D5" not in secret
    assert "2 settlers</title>" not in secret
    assert "2 settlers</title>" in revealed


@pytest.mark.parametrize(
    ("source", "target"),
    [("-", "a.html"), (".", "a.html"), ("game.jsonl", "-"), ("game.jsonl", "game.jsonl"), ("no", "a.html")],
)
def test_it_needs_a_record_and_a_page(saved, source, target):
    saved(*TOWN_OPENING)
    made = run("report", source, "-o", target, "--follow")
    assert (made.status, made.stdout) == (2, "")


def test_the_page_says_that_it_has_stopped_when_the_program_is_told_to_end(saved, monkeypatch):
    def terminated(seconds):
        signal.getsignal(signal.SIGTERM)(signal.SIGTERM, None)

    monkeypatch.setattr(following, "sleep", terminated)
    run("report", saved(*TOWN_OPENING), "-o", "table.html", "--follow")
    assert "no longer following" in Path("table.html").read_text()
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
