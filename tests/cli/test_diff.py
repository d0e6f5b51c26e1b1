import json
import re

import pytest

from tests.helpers import record, run
from tests.openings import HEADER, ROUND_ONE, SETUP, SHARED_SHED, TOWN_OPENING, adjust, forest, plan
from tests.random_games import random_record
from tests.short_games import VILLAGE, town
from thorganby_cli.engine.parts import mapped
from thorganby_cli.games.thorganby.hexes import as_hex, hex_at, label
from thorganby_cli.record.reader import as_json
from thorganby_cli.scorekeeping.exporting import CanonicalRecord

BO_LEAVES = {"type": "leave", "player": "Bo"}


@pytest.fixture
def diff(saved):
    return lambda a, b, *flags: run("diff", saved(*a, name="a.jsonl"), saved(*b, name="b.jsonl"), *flags)


def texts(lines):
    return record(*lines).decode()


def slid(text):
    """Every hex of a common area near M13, moved up and left: some of them past the letters."""
    return re.sub(r"\b([K-Q])(1\d)\b", lambda m: f"{ord(m[1]) - ord('M')},{int(m[2]) - 12}", text)


def figures(differences):
    return {(each["player"], each["field"], each["name"]): (each["a"], each["b"]) for each in differences}


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (VILLAGE, [slid(texts(VILLAGE))]),
        (VILLAGE, [texts(VILLAGE).replace("Ann", "Anna").replace("logging-shed", "Logging Shed")]),
        (ROUND_ONE, [*SETUP, forest("Ann", "N14", "M13", "M14", "N13") | {"note": "x"}, *ROUND_ONE[4:]]),
        (ROUND_ONE, [*ROUND_ONE[:4], ROUND_ONE[5], ROUND_ONE[4], *ROUND_ONE[6:]]),
        (SETUP, [*SETUP, {"type": "note", "text": "x"}, {"type": "expect", "player": "Bo", "score": 2}]),
        (SETUP, [*SETUP, adjust("Bo", logs=1) | {"void": "a slip"}]),
        (town(), [*town()[:-2], town()[-1], town()[-2]]),
        ([*town()[:3], BO_LEAVES | {"to": "Cy"}], [*town()[:3], BO_LEAVES | {"to": "Di", "why": "late"}]),
    ],
)
def test_how_a_game_is_written_down_does_not_count(diff, a, b):
    status, out, err = diff(a, b)
    assert (status, err) == (0, "")
    assert "are the same game" in out


def test_labels_do_not_count_in_a_position(diff):
    text = run("export", "-", "--position", stdin=record(*SHARED_SHED)).stdout
    assert slid(text) != text
    assert diff([text], [slid(text)]).status == 0
    assert diff([text], [slid(text).replace('"logs":1', '"logs":2')]).status == 1


def test_labels_count_at_home_only_where_terrain_is_printed(diff):
    bare = HEADER | {"boards": dict.fromkeys(["Ann", "Bo"], "bare")}
    bare["rules"] = {"boards": {"bare": {}}, "starting_buildings": {"min": 0}}
    setup = [bare, *({"type": "settle", "player": name, "buildings": []} for name in bare["players"])]
    game = [*setup, forest("Ann", "M13", "N13", "M14", "N14") | {"area": "home"}]
    assert diff(game, [slid(texts(game))]).status == 0
    assert diff(SETUP, [texts(SETUP).replace("D4", "E4").replace("D5", "E5")]).status == 1


def test_it_gives_the_first_move_and_the_tables_then_and_at_the_end(diff):
    # Bo's last worker uses Ann's Gold Mine for 2 coins, less 1 of rent; or goes to B2, beside 2 lakes.
    found = diff(town(), town("B2"), "--json").json
    parting = found["parting"]
    assert (found["same"], found["setup"], parting["round"]) == (False, [], 1)
    assert [(parting[side]["line"], parting[side]["move"]["at"]) for side in "ab"] == [(5, "H6"), (5, "B2")]
    then, end = figures(parting["table"]), figures(found["end"])
    assert then["Ann", "holds", "coins"] == end["Ann", "holds", "coins"] == (1, 0)
    assert then["Bo", "holds", "coins"] == (4, 3)
    assert then["Bo", "board", "H6"] == ("worker", None)
    assert ("Bo", "board", "H6") not in end


def test_a_slip_is_found_behind_other_labels_and_another_order(diff):
    other = [*SHARED_SHED[:9], plan("Bo", M13=2), plan("Ann", M13=1), {"type": "produce"}]
    status, out, _ = diff(SHARED_SHED[:12], [slid(texts(other))])
    assert status == 1
    assert "round 2\n  A, line 11: Bo sends" in out
    assert "B, line 10: Bo sends" in out
    assert re.search(r"Bo: common:M13 +1 logs +nothing|Ann: common:M13 +1 logs +nothing", out)


@pytest.mark.parametrize("extra", [adjust("Bo", vp=2), {"type": "stop"}, BO_LEAVES, BO_LEAVES | {"to": "Cy"}])
def test_a_record_that_goes_on_parts_where_the_other_ends(diff, extra):
    for a, b, sides in ((SETUP, [*SETUP, extra], "ba"), ([*SETUP, extra], SETUP, "ab")):
        parting = diff(a, b, "--json").json["parting"]
        assert (parting[sides[0]]["line"], parting[sides[1]]) == (4, None)


def test_an_unseen_move_is_not_the_move(diff):
    found = diff(TOWN_OPENING, [*TOWN_OPENING[:4], {"type": "unseen", "player": "Bo"}], "--json").json
    assert [found["parting"][side]["move"]["type"] for side in "ab"] == ["place", "unseen"]


def test_an_order_that_changes_the_table_counts(diff):
    header = TOWN_OPENING[0] | {"rules": {"supply": "limited", "stock": {"wood": 2, "coins": 9}}}
    gift, move = adjust("Bo", wood=2), TOWN_OPENING[1]
    found = diff([header, gift, move], [header, move, gift], "--json").json
    assert (found["parting"]["a"]["line"], figures(found["end"])["Ann", "holds", "wood"]) == (2, (0, 2))


def test_other_rules_or_another_game_differ_in_the_setup(diff):
    found = diff(town(), town(rules={"hunger_vp": 1, "name": "kind"}), "--json").json
    assert (figures(found["setup"]), found["parting"]) == ({(None, "rules", "hunger_vp"): (3, 1)}, None)
    assert figures(found["end"])["Ann", "score", None] == (-2, 2)
    assert "little-town" in diff(SETUP, town()).stdout
    assert diff([HEADER], [HEADER | {"players": ["Ann", "Bo", "Cy"]}]).status == 1


def test_the_same_moves_by_people_in_each_others_seats_are_another_game(diff):
    swapped = re.sub("Ann|Bo", lambda name: "Bo" if name[0] == "Ann" else "ann", texts(town()))
    found = diff(town(), [swapped], "--json").json
    assert figures(found["setup"]) == {(None, "seats", None): ("Ann, Bo", "Bo, ann")}


def test_a_record_with_an_error_is_never_the_same(diff):
    for broken in ([*SETUP, "rubbish"], ["rubbish"]):
        status, out, err = diff(SETUP, broken)
        assert (status, out) == (1, "")
        assert "b.jsonl is compared only up to that error" in err
    assert run("diff", "a.jsonl", "missing.jsonl").status == 2


@pytest.mark.parametrize("game", ["thorganby", "little-town"])
@pytest.mark.parametrize("seed", range(3))
def test_a_random_game_is_its_export_and_not_its_beginning(diff, game, seed):
    lines = random_record(game, seed).decode().splitlines()
    exported = run("export", "-", stdin="\n".join(lines)).stdout
    assert diff(lines, [exported]).status == 0
    assert diff(lines, lines[:-1], "--json").json["parting"]["a"]["move"] == json.loads(lines[-1])


@pytest.mark.parametrize("seed", range(4))
def test_every_kind_of_line_can_be_relabelled(diff, seed):
    """A hex that was missed would make the moved game illegal."""

    def shifted(place):
        hex_ = as_hex(place.label) if place.area == "common" else None
        return place.area, place.label if hex_ is None else label(hex_ + hex_at(-20, 3))

    whole = random_record("thorganby", seed)
    position = run("export", "-", "--position", "--line", whole.count(b"\n") // 2, stdin=whole).stdout
    for data in (whole, position.encode()):
        lines = [each.line for each in CanonicalRecord(data, "-").lines]
        moved = [mapped(line, shifted) for line in lines]
        assert diff(map(as_json, lines), map(as_json, moved))[::2] == (0, "")


def test_a_larger_building_is_on_all_its_hexes_in_any_order_after_the_first(diff):
    def game(*hexes):
        header = HEADER | {"rules": {"buildings": {"logging-shed": {"size": 3}}}}
        farms = [{"building": "farm", "at": at} for at in ("D5", "E5")]
        setup = [{"type": "settle", "player": name, "buildings": farms} for name in ("Ann", "Bo")]
        return [
            header,
            *setup,
            *ROUND_ONE[3:4],
            plan("Ann"),
            plan("Bo"),
            *ROUND_ONE[6:],
            SHARED_SHED[8] | {"at": hexes},
        ]

    assert diff(game("M13", "N13", "M14"), game("M13", "M14", "N13")).status == 0
    found = diff(game("M13", "N13", "M14"), game("M13", "N13", "N14"), "--json").json
    assert figures(found["end"])[None, "board", "common:N14"] == ("forest", "forest + logging-shed of M13")
