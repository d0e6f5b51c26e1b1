"""A scorekeeper who watches the table: refusals, secret plans, and the end of the game."""

import pytest

from tests.helpers import posix, run
from tests.scorekeeping.scorebook import SETTLED, Book

pytestmark = posix


def turns(book):
    return [(line["player"], line["at"]) for line in book.lines() if line["type"] in ("place", "build")]


@pytest.mark.parametrize(
    ("keys", "turn"),
    [
        (["a d4"], ("Ann", "D4")),
        (["1"], ("Ann", "G6")),
        (["", "d4"], ("Ann", "D4")),
        (["\x1b[A\x1b[A\x1b[A\x1b[A coins"], ("Ann", "G6")),
    ],
    ids=["named", "a choice", "dismissed", "edited"],
)
def test_a_refusal_rings_and_holds_back_unnamed_turns(tmp_path, open_prompt, keys, turn):
    book = Book(tmp_path, "little-town")
    book.add("b5", "f5")
    terminal = open_prompt("log", book.path)
    terminal.sees("workers Ann>")
    assert terminal.bells == 0
    terminal.enters("gold g6", "places a worker on d4", "b = 3c", "e4")
    terminal.sees('"e4" names no player', "Name the player", "[1]", scrolled=0)
    assert (terminal.bells, len(turns(book))) == (3, 2)
    terminal.enters(*keys, "b2", ".quit")
    assert terminal.status() == 0
    assert turns(book)[2:] == [turn, ("Bo", "B2")]


def test_a_move_that_comes_after_its_round_can_be_added_to_it(tmp_path, open_prompt):
    book = Book(tmp_path)
    book.add(*SETTLED, "a fo m13 n13 m14 n14", "a hd4", "b hd5", ".")
    terminal = open_prompt("log", book.path)
    terminal.enters("b c m13")
    terminal.sees("[1] add it to round 1")
    terminal.enters("1", ".quit")
    assert terminal.status() == 0
    assert [line["type"] for line in book.lines()[-3:]] == ["produce", "cart", "end-round"]


def test_allowing_is_never_the_first_choice(tmp_path, open_prompt):
    book = Book(tmp_path, "little-town")
    terminal = open_prompt("log", book.path)
    terminal.enters("b b5")
    terminal.sees("[1] edit it", "[2] allow it", scrolled=0)
    terminal.enters("1")
    terminal.answers("> b b5", "\x01\x04a")
    assert terminal.status("\x04") == 0
    assert book.lines()[1:] == [{"type": "place", "player": "Ann", "at": "B5"}]


def test_a_player_retypes_a_plan_unseen_behind_a_mask_of_one_length(tmp_path, open_prompt):
    book = Book(tmp_path)
    book.add(*SETTLED, "a fo m13 n13 m14 n14", "a hd4")
    terminal = open_prompt("log", book.path)
    terminal.enters(".secret ann")
    for slip in ("x", "hd4/1 hd5/1 hd9/1"):
        terminal.answers(">" if slip == "x" else "*", f"\x15{slip}")
        terminal.wait(lambda: "Ann's plan> ******" in terminal.rows())
    terminal.answers("*", "\x15hd5/1")
    terminal.sees("Saved, and still hidden")
    assert [line["send"] for line in book.lines() if line["type"] == "plan"] == [
        [{"to": "Ann:D5", "settlers": 1}]
    ]
    shown = "".join(terminal.scrollback + terminal.rows())
    assert "hd5" not in shown
    assert "Ann:D5" not in shown


def test_four_late_plans_are_revealed_on_one_screen(tmp_path, open_prompt):
    options = ["--game", "thorganby", "--players", "4", "--games", "1", "--out", tmp_path / "games"]
    assert run("simulate", *options).status == 0
    (path,) = (tmp_path / "games").glob("*.jsonl")
    lines = path.read_text().splitlines(keepends=True)
    last = max(number for number, line in enumerate(lines) if '"type":"plan"' in line)
    path.write_text("".join(lines[: last + 1]))
    name, plan = run("export", path, "--shorthand").stdout.splitlines()[-1].split(maxsplit=1)
    path.write_text("".join(lines[:last]))
    terminal = open_prompt("log", path)
    terminal.enters(".secret")
    terminal.answers("'s plan>", plan)
    terminal.sees("Enter shows the table", scrolled=0)
    shown = " ".join(terminal.rows())
    assert (shown.count(" sends "), shown.count(" takes ")) == (4, 4), name


@pytest.mark.parametrize(("timing", "last"), [("ever", ["b5", "f5", "."]), ("when-declared", ["b5", "f5"])])
def test_undeclared_goals_are_asked_for_while_they_can_score(tmp_path, open_prompt, timing, last):
    rules = tmp_path / "rules.toml"
    rules.write_text(
        f'game = "little-town"\nrounds = 1\ngoal_timing = "{timing}"\nsetup.2 = {{ workers = 1, coins = 0 }}'
    )
    book = Book(tmp_path, "little-town", "--rules", rules)
    terminal = open_prompt("log", book.path)
    terminal.enters(*last)
    terminal.sees("Ann holds 5 undeclared goals")
    terminal.answers("):", "nonsense, no coins")
    terminal.sees("Not entered", "Ann declares no-coins")
    while not terminal.is_after(">"):
        terminal.wait(lambda: terminal.is_after("):") or terminal.is_after(">"))
        if terminal.is_after("):"):
            terminal.answers("):", "")
    assert terminal.status("\x04") == 0
    assert book.lines()[-1] == {"type": "goal", "player": "Ann", "goal": "no-coins"}
