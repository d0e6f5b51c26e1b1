"""Nothing that the prompt prints gives a plan away before the round's last plan is in."""

import pytest

from tests.scorekeeping.scorebook import THREE_ROUNDS, Book
from thorganby_cli.cli.prompt import correcting, open_record, suggestions
from thorganby_cli.cli.prompt.completion import past_entries
from thorganby_cli.corrections.listing import made_entries
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.entries import Request

HIDDEN = "Ann's plan, not yet revealed"


@pytest.fixture
def book(tmp_path):
    """In round 2, Bo has built on N13, and Ann has planned to go there."""
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS[:8])
    return book


def at_the_prompt(book):
    return correcting.CorrectionDialogue(str(book.path), book.path.read_bytes())


def listed(book):
    return [each.sentence for each in made_entries(Replay(book.path.read_bytes()))]


def test_the_entries_show_only_the_plans_that_are_revealed(book):
    assert listed(book)[-1] == HIDDEN
    assert "Ann sends 2 to the logging-shed Ann:D4" in listed(book)  # round 1
    book.add("b -")
    assert listed(book)[-2] == "Ann sends 1 to the logging-shed common:N13"


def test_a_plan_after_an_error_is_not_listed(book):
    number = book.number(type="build")
    lines = book.path.read_text().splitlines(keepends=True)
    book.path.write_text("".join([*lines[:number], "{oops\n", *lines[number:]]))
    latest = made_entries(Replay(book.path.read_bytes()))[-1]
    assert "N13" not in (latest.sentence + latest.as_typed()).upper()


def test_a_plan_is_not_offered_for_editing_nor_shown_when_it_is_replaced(book, capsys, monkeypatch):
    offered, answers = [], iter(["a hd5", "", "y"])
    monkeypatch.setattr(correcting, "ask", lambda _, default="": offered.append(default) or next(answers))
    monkeypatch.setattr(correcting, "pick_row", lambda *_: 0)
    at_the_prompt(book).fix([])
    assert book.lines()[-1]["send"] == [{"to": "Ann:D5", "settlers": 2}]
    shown = capsys.readouterr().out + book.run("fix", "--revert").stdout
    assert shown.count(HIDDEN) == 5  # the entry picked, and the old and new line of each correction
    assert "N13" not in shown + "".join(offered).upper()


@pytest.mark.parametrize("more", [[], ["--allow-later"]])
def test_a_correction_that_breaks_a_plan_does_not_say_how(book, more):
    line = book.number(type="build")
    done = book.run("fix", "--line", line, "--with", "b lo n14", "--why", "wrong hex", *more)
    later = done.stdout.partition("Score")[2]
    assert "not yet revealed" in later
    assert "N13" not in later


def test_a_plan_added_from_elsewhere_is_only_named(book, capsys):
    now = book.path.read_bytes()
    open_record.reconcile(str(book.path), b"".join(now.splitlines(keepends=True)[:-1]), now)
    assert HIDDEN in capsys.readouterr().out


def test_a_search_does_not_quote_a_plan(book, capsys):
    plan = book.number(type="plan", send=[{"to": "common:N13", "settlers": 1}])
    mends = suggestions.suggest(str(book.path), book.path.read_bytes(), Request("a hd5"))
    assert plan in [change.line for mend in mends for change in mend.changes]
    assert "N13" not in capsys.readouterr().out


def test_the_history_has_the_latest_entries_up_to_the_first_such_plan(book):
    book.add(*(f"note: {number}" for number in range(50)))
    assert past_entries(str(book.path))[-2:] == [".", "l n13"]
    book.add("b -")
    history = past_entries(str(book.path))
    assert (len(history), history[0], history[-1]) == (40, "note: 11", "b -")
