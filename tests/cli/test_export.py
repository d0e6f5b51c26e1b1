"""`export` gives one spelling of every line."""

import pytest

from tests.games.little_town.town import Town
from tests.helpers import record, run
from tests.openings import HEADER, ROUND_ONE, SETUP, TOWN
from thorganby_cli import replay

HAND = ["no-coins", "six-coins", "all-fish", "use-four", "wood-three"]


def exported(*lines):
    done = run("export", "-", stdin=record(*lines))
    assert done.status == 0, done.stderr
    return done.objects


def test_the_header_and_the_shared_lines_get_ids():
    typed = [
        HEADER | {"game": "THORGANBY", "edition": "0.1 A", "rules": {"Scoring": {"House": "3"}}},
        {"type": "adjust", "player": "ann", "change": {"Metal Ingots": 1, "ore": 0}, "why": "found"},
        {"type": "expect", "player": "ANN", "holds": {"Logs": 9}, "items": {"Raw": 0}, "allow": ["Mismatch"]},
        {"type": "rules", "set": {"House": {"Cost": {"Metal Ingots": 1}}}, "why": "agreed"},
        {"type": "stop"},
        {"type": "expect", "winners": ["ann"]},
    ]
    assert exported(*typed) == [
        HEADER | {"rules": {"scoring": {"house": 3}}},
        {"type": "adjust", "player": "Ann", "change": {"ingots": 1}, "why": "found"},
        {"type": "expect", "player": "Ann", "holds": {"logs": 9}, "items": {"raw": 0}, "allow": ["mismatch"]},
        {"type": "rules", "set": {"house": {"cost": {"ingots": 1}}}, "why": "agreed"},
        {"type": "stop"},
        {"type": "expect", "winners": ["Ann"]},
    ]


def test_rules_that_change_nothing_are_left_out():
    assert exported(HEADER | {"rules": {"scoring": {}}}, *SETUP[1:]) == SETUP


@pytest.mark.parametrize(
    "tile",
    [
        {"type": "terrain", "terrain": "forest", "area": "common", "at": ["M13", "N13", "M14", "N14"]},
        {"type": "build", "building": "mill", "area": "home", "at": "E5", "name": "Windy"},
        {"type": "discard-tile", "tile": "mine"},
    ],
)
def test_a_tile_keeps_its_name_and_stays_the_final_one(tile):
    lines = [HEADER | {"rules": {"eras": []}}, *SETUP[1:], tile | {"player": "Ann", "last": True}]
    assert exported(*lines) == lines


def test_a_line_keeps_the_number_of_its_cart():
    ore = {"player": "Ann", "goods": {"ore": 1}, "cart": 2}
    lines = [
        HEADER | {"rules": {"carts": {"count": 2}}},
        *ROUND_ONE[1:-1],
        {"type": "adjust", "player": "Ann", "change": {"ore": 1}, "at": "M13", "why": "found"},
        {"type": "cart", "player": "Ann", "to": "M13", "cart": 2},
        {"type": "load", **ore},
        {"type": "unload", **ore},
    ]
    assert exported(*lines)[-3:] == lines[-3:]


def test_little_towns_hands_and_swaps_get_ids():
    typed = TOWN | {"market": "First Game", "goals": {"ann": [goal.upper() for goal in HAND]}}
    swap = {"type": "swap-goal", "player": "Ann", "discard": "All Fish", "draw": "Stone Three"}
    assert exported(typed, swap) == [
        TOWN | {"goals": {"Ann": HAND}},
        swap | {"discard": "all-fish", "draw": "stone-three"},
    ]


def test_a_residence_keeps_its_uses_and_its_waiver():
    town = Town().own("Ann", "residence", "B2").own("Ann", "well", "E5").to_feeding()
    line = {"type": "activate", "player": "Ann", "at": "B2", "use": ["E5"], "allow": ["not-adjacent"]}
    assert exported(*town.game.record.splitlines(), line)[-1] == line


def test_a_dealt_market_stays_a_list():
    header = TOWN | {"rules": {"market_size": 2}}
    assert exported(header | {"market": ["Gold Mine", "WELL"]}) == [
        header | {"market": ["gold-mine", "well"]}
    ]


def test_an_excluded_game_stays_excluded_as_a_position():
    exclude = {"type": "exclude", "why": "we misread a rule"}
    done = run("export", "-", "--position", stdin=record(HEADER, exclude, *SETUP[1:]))
    assert [line["type"] for line in done.objects] == ["game", "position", "exclude"]
    assert exported(*done.objects)[-1] == exclude


def test_a_stopped_and_irregular_game_stays_so_as_a_position_and_after_another():
    adjust = {"type": "adjust", "player": "Ann", "change": {"vp": 1}, "why": "a bet"}
    done = run("export", "-", "--position", stdin=record(*SETUP, adjust, {"type": "stop"}))
    result = replay(record(*done.objects, {"type": "position", "players": {"Bo": {"houses": 1}}}))
    assert (result.status, result.irregular) == ("stopped", True)


def test_a_position_keeps_its_rules_and_its_common_area():
    common = {"terrain": [{"terrain": "forest", "at": ["M13", "N13", "M14", "N14"]}]}
    position = {"type": "position", "rules": {"scoring": {"house": 3}}, "common": common, "why": "agreed"}
    assert exported(*SETUP, position)[-1] == position


def test_a_position_at_a_line_leaves_out_what_came_later():
    tidy = run("export", "-", stdin=record(*ROUND_ONE)).stdout  # so that it could be read in one step
    done = run("export", "-", "--position", "--line", len(SETUP), stdin=tidy)
    assert (done.objects[1]["round"], done.objects[1]["phase"]) == (1, "tile")


def test_a_note_is_by_one_of_the_players():
    note = {"type": "note", "text": "slow start"}
    assert exported(HEADER, note | {"player": "ann"})[-1] == note | {"player": "Ann"}
