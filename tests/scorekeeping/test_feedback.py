"""Notes with a player, tags and a rating, and `exclude`."""

import pytest

from tests.helpers import record, run
from tests.scorekeeping.scorebook import Book, without_stamps
from tests.short_games import playtests, town

NOTE = {"type": "note", "text": "Carts felt slow, again."}
EXCLUDE = {"type": "exclude", "why": "we misread it, twice"}
ENTRIES = {
    "b note: Carts felt slow, again.": NOTE | {"player": "Bo"},
    "b rating:3 tag:carts note: Carts felt slow, again.": NOTE
    | {"player": "Bo", "tags": ["carts"], "rating": 3},
    'tag:carts,pace tag:"long game" : Carts felt slow, again.': NOTE
    | {"tags": ["carts", "pace", "long game"]},
    "seat:1 rating:5": {"type": "note", "text": "", "player": "Ann", "rating": 5},
    "note: rating:5 is text here": {"type": "note", "text": "rating:5 is text here"},
    "exclude : we misread it, twice": EXCLUDE,
    "exclude we misread it, twice": EXCLUDE,
}


@pytest.mark.parametrize("game", ["thorganby", "little-town"])
def test_entries_are_read_and_written_back(game, tmp_path):
    book = Book(tmp_path, game)
    book.add("stop", *ENTRIES)
    assert book.lines()[2:] == list(ENTRIES.values())
    shorthand = book.run("export", "--shorthand").stdout
    assert '{"type":"note"' not in shorthand
    assert run("log", tmp_path / "copy.jsonl", stdin=shorthand).status == 0
    assert without_stamps(run("export", tmp_path / "copy.jsonl").stdout) == book.lines()


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("a rating:6", "5"),
        ("a rating:0", "1"),
        ("a rating:good", "rating"),
        ("a rating:3 rating:4", "two ratings"),
        ("a rating:3 too slow", "after note:"),
        ("exclude", "needs a reason"),
        ('{"type":"exclude","why":" "}', "is empty"),
        ('{"type":"note","text":"x","player":"Cy"}', 'no player "Cy"'),
    ],
)
def test_a_wrong_entry_says_why(entry, words, tmp_path):
    assert words in Book(tmp_path).refused(entry)


def test_a_note_follows_its_player_through_a_new_name_and_a_handover(tmp_path):
    book = Book(tmp_path)
    book.add("b rating:2", "a leave to Cy", '{"type":"note","text":"Bye","player":"ann"}')
    assert book.run("fix", "--rename", "Bo=Bob", "--why", "a slip").status == 0
    assert [line["player"] for line in book.lines() if line["type"] == "note"] == ["Bob", "Ann"]


def test_an_excluded_game_counts_in_no_figure_and_keeps_its_result():
    found = playtests([*town(), EXCLUDE], town("C2")).statistics()
    assert [(a.file, a.reason, a.detail) for a in found.set_apart] == [("1", "excluded", EXCLUDE["why"])]
    assert [group.games for group in found.groups] == [1]
    text = run("score", "-", stdin=record(*town(), EXCLUDE)).stdout
    assert "Excluded from the statistics: we misread it, twice" in text
    assert "Bo wins" in text
