"""`export` gives one spelling of every line."""

from tests.helpers import record, run
from tests.openings import HEADER, SETUP, TOWN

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


def test_little_towns_hands_and_swaps_get_ids():
    typed = TOWN | {"market": "First Game", "goals": {"ann": [goal.upper() for goal in HAND]}}
    swap = {"type": "swap-goal", "player": "Ann", "discard": "All Fish", "draw": "Stone Three"}
    assert exported(typed, swap) == [
        TOWN | {"goals": {"Ann": HAND}},
        swap | {"discard": "all-fish", "draw": "stone-three"},
    ]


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
