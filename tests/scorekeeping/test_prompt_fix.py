"""`.fix`: the list of entries, and corrections of a whole entry."""

import pytest

from tests.helpers import posix, run
from tests.random_games import random_game
from tests.scorekeeping.scorebook import THREE_ROUNDS, Book
from thorganby_cli.cli.prompt.commands import COMMANDS, help_text, read_command
from thorganby_cli.cli.prompt.correcting import entry_row
from thorganby_cli.cli.prompt.picker import narrowed
from thorganby_cli.corrections import operations
from thorganby_cli.corrections.edits import Options
from thorganby_cli.corrections.listing import made_entries
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.games import GAMES
from thorganby_cli.record.reader import as_json
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.exporting import CanonicalRecord


def entries_of(book):
    return made_entries(Replay(book.path.read_bytes()))


def types(book):
    return [line["type"] for line in book.lines()]


def test_there_is_one_row_for_each_entry(book):
    _, *made = entries_of(book)
    assert len(made) == len(THREE_ROUNDS)
    cart = made[THREE_ROUNDS.index("b c n13 +")]
    assert (cart.round, cart.player, len(cart.leading), len(cart.numbers)) == (2, "Bo", 1, 2)


@pytest.mark.parametrize(
    ("typed", "entries"),
    [
        ("r2 b", ["b lo n13", "b n13/1", "b c n13 +"]),
        ("CART", ["b c n13 +", "b c h"]),
        ("ann mi", ["a mill he5"]),
        ("14", ["b c n13 +"]),
        ("r7", []),
    ],
)
def test_typing_narrows_the_list(book, typed, entries):
    rows = [entry_row(each, []) for each in entries_of(book)[1:]]
    assert [THREE_ROUNDS[index] for index in narrowed(rows, typed)] == entries


@pytest.mark.parametrize("game", GAMES)
def test_an_entry_that_is_changed_to_its_own_shorthand_stays_the_same(tmp_path, game):
    played, original, path = random_game(game, 1), tmp_path / "original.jsonl", tmp_path / "typed.jsonl"
    original.write_text("\n".join(as_json(each.line) for each in played.history[:50]))
    assert run("log", path, stdin=run("export", original, "--shorthand").stdout).status == 0
    data = path.read_bytes()

    def lines(data):
        return [each.line for each in CanonicalRecord(data, "-").lines]

    for entry in made_entries(Replay(data), secrets=True)[1:]:
        same = operations.correct(data, "-", entry.replaced_by(entry.as_typed()), Options("a test"))
        assert lines(same.data) == lines(data)


@posix
@pytest.mark.parametrize("action", ["strike", "change"])
def test_an_entry_of_two_lines_takes_one_correction_and_one_undo(book, open_prompt, action):
    before, terminal = book.lines(), open_prompt("log", book.path)
    terminal.fixes("loads", action)
    if action == "change":
        terminal.answers("b c n13 +1l", "\x15b c m13")
    terminal.answers("none):", "")
    if action == "strike":  # the cart that never left cannot come home
        terminal.answers("m/n:", "m")
        terminal.answers("Which entry:", "")
        terminal.answers("Action:", "strike")
    terminal.answers("y/m/n:", "")
    terminal.sees("Written.")
    assert (types(book).count("cart"), types(book).count("load")) == (0 if action == "strike" else 2, 0)
    terminal.enters(".undo", ".quit")
    assert terminal.status() == 0
    assert book.lines() == before


@posix
def test_a_forgotten_move_goes_before_the_end_of_the_round_that_a_tile_wrote(tmp_path, open_prompt):
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS[:9])
    terminal = open_prompt("log", book.path)
    terminal.enters("a mill he5")
    terminal.fixes("", "put")
    terminal.answers("before it:", "b c n13")
    terminal.agrees()
    terminal.sees("Written.")
    assert types(book)[-4:] == ["produce", "cart", "end-round", "build"]


@posix
def test_a_long_list_opens_on_the_error_which_can_be_allowed(tmp_path, open_prompt):
    book = Book(tmp_path, "little-town")
    book.add("a b5", *(f"note: remark {number}" for number in range(40)))
    book.path.write_text(book.path.read_text().replace('"player":"Ann"', '"player":"Bo"'))
    terminal = open_prompt("log", book.path)
    terminal.enters(".fix")
    terminal.sees("newest first", "> 2 r1 error: Bo places a worker on B5", "21 more above", scrolled=0)
    terminal.answers("Which entry:", "")
    terminal.answers("Action:", "allow")
    terminal.agrees()
    assert terminal.status("\x04") == 0
    assert book.lines()[1]["allow"] == ["out-of-turn"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (".insert r2 b", ".fix"),
        (".void 3", ".fix"),
        (".lines", ".fix"),
        (".revert", ".undo"),
        (".ok", ".allow"),
    ],
)
def test_a_command_that_is_gone_says_what_replaces_it(old, new):
    with pytest.raises(CannotRun, match=new):
        read_command(old, None)


def test_the_short_help_is_short_and_the_long_one_has_every_command(book):
    referee = Replay(book.path.read_bytes()).referee
    assert len(help_text(referee, False, 80)) <= 10
    shown = {line.split()[0] for line in help_text(referee, True, 80)}
    assert shown >= {f".{command.name}" for command in COMMANDS}
