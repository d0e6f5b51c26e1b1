"""Slips in shorthand that larger buildings invite."""

from tests.scorekeeping.scorebook import SETTLED, Book
from thorganby_cli.games.thorganby.moves.tiles import BuildMove


def test_a_second_hex_for_a_small_starting_building(tmp_path):
    assert "the logging-shed needs one hex" in Book(tmp_path).run("add", "a lo d4 e4 fa d5").stderr


def test_a_cart_on_the_wrong_hex_of_a_building_is_told_where_the_goods_are(tmp_path):
    book = Book(tmp_path, "thorganby", "--set", "buildings.sawmill.size=2")
    book.add(*SETTLED, "a fo m13 n13 m14 n14", "a -", "b -", ".", "b saw n13 m13", "a m13", "b -")
    assert "Ann has 2 planks on N13" in book.run("add", "a c m13 +").stderr


def test_the_examples_after_a_refusal_do_not_judge_every_place(tmp_path, monkeypatch):
    book = Book(tmp_path, "thorganby", "--set", "buildings.sawmill.size=2")
    book.add(*SETTLED, "a fo m13 n13 m14 n14", "a -", "b -", ".")
    judged, faults = [], BuildMove.faults
    monkeypatch.setattr(BuildMove, "faults", lambda move, state: judged.append(move) or faults(move, state))
    assert " on common " in book.run("add", "b xyz").stderr
    assert {move.placement.in_words for move in judged if move.tile == "sawmill"} == {"M13 N13"}
