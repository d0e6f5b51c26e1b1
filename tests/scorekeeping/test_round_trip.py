"""`export --shorthand` piped into `log` gives the same game back, and is short."""

import json
from collections import Counter

import pytest
from msgspec.structs import replace

from tests.forms import form
from tests.helpers import RECORDS, numbered, record, run
from tests.random_games import random_record
from tests.scorekeeping.scorebook import SETTLED, Book, without_stamps
from thorganby_cli.games import GAMES
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.entries import Request, enter
from thorganby_cli.shorthand.formatting import entry_for

EACH_FORM = 4
"""How many lines of each form are tried."""


def records(*patterns):
    paths = sorted(path for pattern in patterns for path in RECORDS.glob(f"{pattern}.jsonl"))
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.relative_to(RECORDS).as_posix())


def round_trip(data, folder):
    shorthand = run("export", "-", "--shorthand", stdin=data).stdout
    logged = run("log", folder / "copy.jsonl", stdin=shorthand)
    assert logged.status == 0, logged.stderr
    again = run("export", folder / "copy.jsonl").stdout
    assert without_stamps(again) == without_stamps(run("export", "-", stdin=data).stdout)
    return shorthand.splitlines()[1:]


@records("*/*", "*/legal/untidy-03", "*/legal/variant-0[19]", "*/illegal/out-of-turn")
def test_a_record_comes_back_without_json(path, tmp_path):
    """An illegal one comes back up to its error."""
    assert not [entry for entry in round_trip(path.read_bytes(), tmp_path) if entry.startswith("{")]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(3))
def test_the_opening_of_a_random_game_comes_back(game, seed, tmp_path):
    round_trip(b"".join(random_record(game, seed).splitlines(keepends=True)[:50]), tmp_path)


@pytest.mark.parametrize("game", GAMES)
def test_every_form_of_line_in_the_records_and_in_random_games_comes_back_without_json(game):
    stored = [path.read_bytes() for path in sorted((RECORDS / game).rglob("*.jsonl"))]
    tried = Counter()
    for data in [*stored, *(random_record(game, seed) for seed in range(8))]:
        export = run("export", "-", stdin=data)
        whole = Replay(export.stdout.encode()).referee
        referee = whole.fresh()
        for (number, line), fields in zip(numbered(whole.played), export.objects[1:], strict=True):
            tried[kind := form(fields)] += 1
            if tried[kind] > EACH_FORM:
                referee.play(number, line)
                continue
            entry = entry_for(referee.position, line)
            assert not entry.startswith("{")
            assert enter(referee, Request(entry), number) == [replace(line, time=None, meta=None)], entry
    assert len(tried) > 50


@records("*/legal/plain-0[12]")
def test_the_entries_take_at_most_a_sixth_of_their_json(path):
    full, short = (run("export", path, *flag).stdout.partition("\n")[2] for flag in ([], ["--shorthand"]))
    assert len(short) * 6 <= len(full)


@pytest.mark.parametrize(
    "text", ["", " x ", 'a "b" # c', "[open", "two\nlines", "\x1b[2J", "!x : y", "é\u202e"]
)
def test_awkward_text_and_names_come_back(text, tmp_path):
    players = ["Mary Ann", "#1", "stop", "Ærø"]
    header = {"type": "game", "format": 2, "game": "thorganby", "edition": "0.1-a", "players": players}
    sheds = [
        {"building": "farm", "at": "D5", "name": f"n{text}".replace(":", "")},
        {"building": "farm", "at": "E5"},
    ]
    lines = [
        {"type": "note", "text": text},
        {"type": "settle", "player": "#1", "buildings": sheds, "note": text},
    ]
    lines += [
        {"type": "adjust", "player": name, "change": {"logs": 1}, "why": f"{text}?", "note": text}
        for name in players
    ]
    assert len(round_trip(record(header, *lines, {"type": "stop", "why": text}), tmp_path)) == 7


def test_the_header_of_a_record_just_started_may_be_piped_in_again(tmp_path):
    book = Book(tmp_path)
    header = json.dumps({**book.lines()[0], "date": "another day"})
    book.add(header, *SETTLED)
    assert len(book.lines()) == 3
    assert "second header" in run("log", book.path, stdin=header).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_pipe_stops_at_the_first_refusal_however_it_was_saved(tmp_path, encoding):
    book = Book(tmp_path)
    done = run("log", book.path, stdin="a lo d4 fa d5\r\n\r\na hd4\r\nb lo d4 fa d5".encode(encoding))
    assert (done.status, len(book.lines())) == (1, 2)
    assert "Stopped at line 3" in done.stderr
