"""Nothing that the prompt prints gives a plan away before the round's last plan is in."""

import pytest

from tests.scorekeeping.scorebook import THREE_ROUNDS, Book
from thorganby_cli.cli.prompt import correcting, open_record, suggestions
from thorganby_cli.cli.prompt.completion import past_entries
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


def test_lines_show_only_the_plans_that_are_revealed(book, capsys):
    at_the_prompt(book).show(["a"])
    shown = capsys.readouterr().out
    assert HIDDEN in shown
    assert "Ann plan: to Ann:D4" in shown  # round 1
    assert "N13, settlers" not in shown
    book.add("b -")
    at_the_prompt(book).show(["a"])
    assert "N13, settlers 1" in capsys.readouterr().out


def test_a_plan_is_not_offered_for_editing_nor_shown_when_it_is_replaced(book, capsys, monkeypatch):
    offered, answers = [], iter(["a hd5", "", "y"])
    monkeypatch.setattr(correcting, "ask", lambda _, default="": offered.append(default) or next(answers))
    at_the_prompt(book).correct("fix", ["r2", "a"])
    assert book.lines()[-1]["send"] == [{"to": "Ann:D5", "settlers": 2}]
    shown = capsys.readouterr().out + book.run("fix", "--revert").stdout
    assert shown.count(HIDDEN) == 5  # the list, and the old and new line of each correction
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
