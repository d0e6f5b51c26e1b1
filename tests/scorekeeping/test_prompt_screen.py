"""The prompt's screen at 80 by 24, through a real terminal."""

from tests.helpers import posix
from tests.scorekeeping.scorebook import SETTLED, THREE_ROUNDS, Book

pytestmark = posix


def test_a_plan_is_replaced_and_the_next_tile_ends_the_round(tmp_path, open_prompt):
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS[:7])
    terminal = open_prompt("log", book.path)
    terminal.enters("a hd4", "a n13/1")
    terminal.sees("Ann already has a plan", "[1] replace Ann's plan", scrolled=0)
    terminal.enters("1", "b n13")
    # Bo is active, so his 2 settlers fill the Shed, which makes 2 logs, before Ann's arrives.
    terminal.sees("Bo takes 2 logs on N13.", "Ann takes nothing; loses 1 settler at N13.", scrolled=0)
    terminal.enters("a mill hd4")
    terminal.sees("Not entered", "r2 produce Bo>", scrolled=0)
    assert book.lines()[-1]["type"] == "plan"  # a refused tile ends no round
    terminal.enters("a mill he5")
    terminal.sees("r3 plan Ann,Bo>", "N13 2logs", scrolled=0)
    assert [line["type"] for line in book.lines()[-3:]] == ["produce", "end-round", "build"]
    terminal.enters("undo 1", "state")
    terminal.sees("Tiles left", "r2 produce Bo>", "Enter shows the table", scrolled=0)


def test_a_tile_does_not_end_a_round_in_which_a_discard_is_owed(tmp_path, open_prompt):
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS[:5], "produce", "a adj +7lo : a test")  # Ann has 13 goods in 12 spaces
    before, terminal = book.path.read_bytes(), open_prompt("log", book.path)
    terminal.enters("b lo n13")
    terminal.sees("Ann has 13 goods in 12 spaces", "[1] a discard 1logs", scrolled=0)
    assert book.path.read_bytes() == before


def test_secret_plans_are_saved_at_once_and_shown_only_at_the_end(tmp_path, open_prompt):
    book = Book(tmp_path)
    book.add(*SETTLED, "a fo m13 n13 m14 n14")
    terminal = open_prompt("log", book.path)
    terminal.enters(".secret")
    terminal.answers("Ann's plan>", "leave")
    terminal.sees("only a plan", "Ctrl-U clears it", "Ann's plan> *****")
    terminal.answers("*****", "\x15hd5/1")
    terminal.sees("Bo's plan>")
    terminal.child.kill(9)
    assert book.lines()[-1]["send"] == [{"to": "Ann:D5", "settlers": 1}]

    again = open_prompt("log", book.path)
    again.sees("r1 plan Bo>")
    again.child.send("\x1b[A")
    again.sees("> fo m13")  # the history ends before Ann's plan
    again.child.send("\x15undo\r")
    again.sees("Ann's plan")
    again.enters("redo", "secret")
    again.sees("Bo's plan>")
    for each in (terminal, again):
        shown = "".join(each.scrollback + each.rows())
        assert "hd5" not in shown
        assert "Ann:D5" not in shown
    again.answers("Bo's plan>", "he4")
    again.sees(
        "Ann sends 1 to the farm Ann:D5",
        "Ann takes nothing; has 1 idle at home D5.",
        "Bo takes 2 logs at home.",
    )


def test_slips_at_the_table_get_ways_on_that_help(tmp_path, open_prompt):
    terminal = open_prompt("log", tmp_path / "game.jsonl")
    terminal.answers("little-town):", "th")
    terminal.answers("0.1-a):", "x")
    terminal.answers("0.1-a): x", "\x150.1-a")  # the game is not asked for again
    terminal.answers("between:", "Mark, Maria")
    terminal.enters("ma lo d4 fa d5")
    terminal.sees("[1] mark lo d4 fa d5", "[2] mari lo d4 fa d5", scrolled=0)
    terminal.enters("2", "mark lo d4 fa d5", "fo m13 n13 m14 n14", "secret")
    terminal.answers("Mark's plan>", "mari hd4")
    terminal.sees("it is Mark's turn to type a plan", scrolled=0)
    terminal.answers("*", "\x15undo")
    terminal.sees("press Ctrl-C first", scrolled=0)
    terminal.answers("*", "\x15hd4")
    terminal.answers("Maria's plan>", "-")
    terminal.enters("mark hd5")
    terminal.sees("[1] replace Mark's plan of round 1 [2] park it", scrolled=0)
    terminal.enters("1")
    terminal.sees('Replaced with "mark hd5".', "Mark takes 2 grain at home.", scrolled=0)
