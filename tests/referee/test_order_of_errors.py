"""Form, then game-over, an unknown player, wrong-phase, out-of-turn, and then the rest."""

import pytest

from tests.openings import SETUP, TOWN, forest
from tests.verdicts import judged, refused

STOP = {"type": "stop"}
GAMES = {
    # An opening in which Ann is to move; a move that is wrong in itself; a move of another phase.
    "thorganby": (SETUP, forest("Ann", "M13"), {"type": "house"}),
    "little-town": ([TOWN], {"type": "place", "at": "A1"}, {"type": "feed", "pay": {"fish": 9}}),
}


@pytest.mark.parametrize("game", GAMES)
def test_each_fault_outranks_those_after_it(game):
    opening, wrong, untimely = GAMES[game]
    stranger = untimely | {"player": "Cy"}
    assert refused(*opening, wrong | {"player": "Ann"}).code in ("tile-shape", "not-grass")
    assert refused(*opening, wrong | {"player": "Bo"}).code == "out-of-turn"
    assert refused(*opening, untimely | {"player": "Bo"}).code == "wrong-phase"
    assert refused(*opening, stranger).code == "unknown-name"
    assert refused(*opening, STOP, stranger).code == "game-over"
    assert refused(*opening, STOP, stranger | {"colour": "red"}).code == "bad-line"
    assert refused(*opening, STOP, stranger | {"allow": ["game-over"]}).code == "bad-line"


def test_a_key_that_repeats_only_after_matching_is_still_a_fault_of_form():
    line = {"type": "discard", "player": "Cy", "goods": {"ingots": 1, "Metal Ingots": 1}}
    assert refused(*SETUP, STOP, line).code == "bad-json"


def test_replay_stops_at_the_first_error_and_keeps_the_warnings_before_it():
    result = judged(TOWN, {"type": "note", "text": "", "allow": ["mismatch"]}, {"type": "dance"}, "{")
    assert [(d.code, d.line) for d in result.diagnostics] == [("unused-allow", 2), ("bad-line", 3)]
    assert (result.ok, result.status) == (False, "invalid")
