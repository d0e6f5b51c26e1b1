"""The prompt, through a real terminal."""

import pytest

from tests.helpers import RECORDS, posix, run
from tests.scorekeeping.scorebook import SETTLED, THREE_ROUNDS, Book, without_stamps

pytestmark = posix


def test_someone_who_has_read_nothing_is_led_through_a_first_round(tmp_path, open_prompt):
    terminal = open_prompt("log", tmp_path / "game.jsonl")
    terminal.answers("little-town):", "thor")
    terminal.answers("0.1-a):", "0.1-a")
    terminal.answers("between:", "")
    terminal.sees("This needs an answer")
    terminal.answers("between:", "Ann")
    terminal.sees("names 1 player")
    terminal.answers("thor", "")
    terminal.answers("0.1-a", "")
    terminal.answers("Ann", ", Bo")
    for example in (
        "a settle logging-shed d4 farm d5",
        "b lo d4 fa d5",
        "a logging-shed he4",
        "a hd4",
        "b -",
    ):
        terminal.sees(example if example.startswith("a") else "Bo")
        terminal.enters(example)
    terminal.sees(". (end the round)")
    terminal.enters(".")
    terminal.sees("Ann's logs +2 = 4", "Round 2: Bo to place a tile", "Ann 3 2 6/12 4 2")
    assert terminal.status("\x04") == 0


def test_completion_knows_the_position_and_history_knows_the_record(tmp_path, open_prompt):
    book = Book(tmp_path)
    book.add(*SETTLED)
    terminal = open_prompt("log", book.path)
    terminal.sees("r1 tile Ann>")
    terminal.child.send("\x1b[A")
    terminal.sees("> b l d4 l e4 f d5")
    terminal.child.send("\x15a m")
    terminal.sees("mountain (terrain on offer)", "mill (building on offer)")
    terminal.child.send("ill ")
    terminal.sees("he5 (field in Ann's home)")
    terminal.child.send("\t")
    terminal.answers("a mill he5", "")
    terminal.sees("Ann places the mill on home E5")


def test_neither_the_history_nor_the_state_tells_an_unrevealed_plan(tmp_path, open_prompt):
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS[:3])
    terminal = open_prompt("log", book.path)
    terminal.enters("a hd4", ".state")
    terminal.sees("plan: made", "are secret, and hidden")
    terminal.wait(lambda: "r1 plan Bo>" in terminal.rows())
    terminal.child.send("\x1b[A\x1b[A")
    terminal.sees("r1 plan Bo> fo m13 n13 m14 n14")


def test_the_ways_on_after_a_refusal(tmp_path, open_prompt):
    book = Book(tmp_path, "little-town")
    terminal = open_prompt("log", book.path)
    terminal.enters("a b5", "b f5", "a gold g6")
    terminal.sees("Not entered: Ann cannot", "[1] a g g6 coins")
    terminal.enters(
        "score", "1", "a b2", "allow", "b = 3fi", ".adjust a recount", "b what", ".park", ".board"
    )
    terminal.sees("Market")
    terminal.enters(".score", ".moves", "?", ".help all", ".quit")
    assert terminal.status() == 0
    build, place, adjust, _, note = book.lines()[3:]
    assert (build["substitute"], place["allow"]) == ({"stone": 1}, ["out-of-turn"])
    assert (adjust["change"], adjust["why"]) == ({"fish": 1}, "a recount")
    assert (note["parked"], note["text"][:6]) == (True, "b what")


def test_an_entry_is_picked_by_round_and_player_and_later_lines_follow_it(tmp_path, open_prompt):
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS)
    terminal = open_prompt("log", book.path)
    terminal.enters(".fix r2 b")
    terminal.sees("9 r2 Bo places the logging-shed on common N13")
    terminal.answers("Which entry: r2 b", "\x1b[B\x1b[B")
    terminal.answers("Action:", "")
    terminal.answers("b l n13", "\x7f4")
    terminal.answers("none):", "wrong hex")
    terminal.answers("Y/n:", "")
    terminal.answers("y/m/n:", "y")
    terminal.enters(".undo", ".redo", ".quit")
    assert terminal.status() == 0
    assert book.number(type="build", at="N14") < book.number(type="cart", to="N14")
    assert book.verdict()["ok"]
    terminal = open_prompt("log", book.path)
    terminal.enters(".fix")
    terminal.sees("Bo moves the cart to N14, loads")  # still one entry, though it was written again


def test_slips_in_a_correction_cost_nothing(tmp_path, open_prompt):
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS, "a = 4lo")
    terminal = open_prompt("log", book.path)
    terminal.enters(".fix 99")
    terminal.sees("Nothing matches")
    terminal.child.send("\r\x03")
    terminal.sees("Given up")
    terminal.enters(".undo r3")
    terminal.sees("say how many steps")
    terminal.fixes("5", "change")
    terminal.answers("a hd4", "\x15a hd5")
    terminal.answers("none):", "")
    terminal.answers("a/m/n:", "lo n14")  # the next move, typed too soon
    terminal.sees("still open")
    terminal.answers("a/m/n:", "m")
    terminal.sees(f"> {len(book.stored())} r4 error:")
    terminal.answers("Which entry:", "\x03")
    terminal.answers("a/m/n:", "m")
    terminal.answers("Which entry:", "5")
    terminal.answers("Action:", "change")
    terminal.answers("a hd4", "\x15a -")
    terminal.answers("a/m/n:", "a")
    terminal.sees("Written.")
    assert book.holds("Ann") == {"logs": 2, "grain": 4}  # the start, and the Farm in round 3
    assert book.lines()[-1]["allow"] == ["mismatch"]


@pytest.mark.parametrize("end", ["Ctrl-C", "closed terminal", "killed"])
def test_nothing_accepted_is_lost_and_it_goes_on_from_there(tmp_path, open_prompt, end):
    book = Book(tmp_path)
    terminal = open_prompt("log", book.path)
    terminal.enters(*SETTLED)
    terminal.sees("r1 tile Ann>")
    if end == "Ctrl-C":
        assert terminal.status("\x03") == 130
    elif end == "closed terminal":
        terminal.child.close()
    else:
        terminal.child.kill(9)
    assert len(book.lines()) == 3
    open_prompt("log", book.path).sees("r1 tile Ann>")


def test_an_editor_can_work_beside_it(tmp_path, open_prompt):
    book = Book(tmp_path)
    terminal = open_prompt("log", book.path)
    terminal.sees("setup Ann,Bo>")
    book.add(SETTLED[0])
    with book.path.open("a") as file:
        file.write('{"type":"cut off')
    terminal.enters(SETTLED[1])
    terminal.answers("y/N:", "n")
    terminal.sees("error[bad-json]", ".fix opens on")
    terminal.fixes("", "change")
    terminal.answers('{"type":"cut off', "\x15")
    terminal.fixes("", "strike")
    terminal.agrees()
    terminal.enters(SETTLED[1])
    terminal.sees("r1 tile Ann>")


def test_a_whole_game_at_the_prompt(tmp_path, open_prompt):
    original, copy = RECORDS / "little-town/legal/plain-01.jsonl", tmp_path / "copy.jsonl"
    header, *entries = run("export", original, "--shorthand").stdout.splitlines()
    run("log", copy, stdin=header)
    terminal = open_prompt("log", copy)
    for entry in [*entries, ".quit"]:
        terminal.wait(lambda: terminal.is_after(">") or terminal.is_after("):"))
        if not terminal.is_after(">"):  # the record has its own last goals
            terminal.answers(":", "\x03")
        terminal.enters(entry)
    assert terminal.status() == 0
    assert without_stamps(run("export", copy).stdout) == without_stamps(run("export", original).stdout)


def test_a_move_from_another_terminal_is_shown_before_an_unnamed_turn_is_written(tmp_path, open_prompt):
    book = Book(tmp_path, "little-town")
    terminal = open_prompt("log", book.path)
    terminal.sees("workers Ann>")
    book.add("b5")
    terminal.enters("d4")
    terminal.sees("changed by something other", "Added: 2 Ann places a worker on B5", "Bo to play")
    terminal.answers("y/N:", "")
    terminal.sees("workers Bo>")
    assert [line["at"] for line in book.lines()[1:]] == ["B5"]


@pytest.mark.parametrize("older", ["copy", "nothing"])
def test_entries_that_an_older_copy_lost_can_be_restored(tmp_path, open_prompt, older):
    book = Book(tmp_path, "little-town")
    copy = book.path.read_bytes()
    terminal = open_prompt("log", book.path)
    terminal.enters("b5")
    terminal.sees("workers Bo>")
    if older == "copy":
        book.path.write_bytes(copy + b'{"type":"note","text":"from the phone"}\n')
    else:
        book.path.unlink()
    terminal.enters("f5")
    terminal.sees("Lost:", "Ann places a worker on B5")
    terminal.answers("y/N:" if older == "copy" else "Y/n:", "y")
    terminal.sees("Go on with")
    terminal.answers(":", "y")
    terminal.sees("Bo places a worker on F5")
    assert [(line["player"], line["at"]) for line in book.lines()[1:]] == [("Ann", "B5"), ("Bo", "F5")]
    assert ("from the phone" in book.path.read_text()) == (older == "copy")


@pytest.mark.parametrize(
    ("answer", "starter", "rules"),
    [("b", "Bo", {"start_player": "passes"}), ("a", "Ann", {"start_player": "stays"})],
)
def test_the_prompt_asks_once_who_starts_round_two(tmp_path, open_prompt, answer, starter, rules):
    path = tmp_path / "rules.toml"
    path.write_text('game = "little-town"\nsetup.2 = { workers = 1, coins = 0 }')
    book = Book(tmp_path, "little-town", "--rules", path)
    terminal = open_prompt("log", book.path)
    terminal.enters("b5", "c5", "d4")
    terminal.answers("(Ann or Bo):", answer)
    terminal.enters("e4", "d4", ".quit")
    assert terminal.status() == 0
    header, *lines = book.lines()
    assert header["rules"] == {"setup": {"2": {"workers": 1, "coins": 0}}, **rules}
    assert [line["player"] for line in lines if line.get("at") == "D4"] == [starter, "Ann"]
