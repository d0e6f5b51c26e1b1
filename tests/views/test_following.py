"""`report --follow`, with the passing of time replaced by edits to the record."""

import signal
from pathlib import Path

import pytest

from tests.helpers import run
from tests.openings import ROUND_ONE, TOWN_OPENING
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
    assert all("Bo place: at B2" in page for page in (good, wrong, missing))
    assert "Line 3 has an error (occupied). This is the last good table." in wrong
    assert "The record cannot be read." in missing
    assert "Bo place: at F5" in undone
    assert 'role="alert"' not in good + undone
    assert "no longer following" in stopped
    assert (made.status, made.stderr.splitlines()[-1]) == (130, "The page is up to date again.")


def test_a_plan_is_not_on_the_page_until_it_is_revealed(followed):
    _, (secret, revealed, _) = followed(ROUND_ONE[:5], ROUND_ONE[:6])
    assert "<i>Plan:</i> made" in secret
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
