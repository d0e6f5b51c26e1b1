"""The `position` line, on board A. With 2 players each has 5 workers, 7 houses and 5 goals."""

import pytest

from tests.driver import Driver, refused
from tests.games.little_town.town import HAND, Town
from tests.openings import TOWN


def built(building, at=None, owner="Ann"):
    return {"building": building, "at": at, "owner": owner}


def test_a_game_is_joined_in_round_three():
    players = {"Ann": {"holds": {"wood": 2, "coins": 4, "vp": 7}}}
    game = Driver(TOWN).play(
        "position", round=3, next="Bo", buildings=[built("bakery", "B1")], players=players
    )
    assert (game.state.round, game.next, game.holds("Bo")) == (3, ["Bo"], {"coins": 3})
    assert (game.player().total, game.player().details["houses"]) == (7 + 4 + 1, 6)
    assert game.code("build", "Bo", building="bakery", at="C2") == "not-in-market"
    assert game.play("place", "Bo", at="C2").next == ["Ann"]


@pytest.mark.parametrize(("edition", "first"), [("standard", "Ann"), ("iello", "Bo")])
def test_a_round_alone_is_its_start(edition, first):
    game = Driver(TOWN | {"edition": edition}).play("place", "Ann", at="B2").play("position", round=4)
    assert (game.next, game.board["workers"], game.player().details["workers"]) == ([first], [], 5)


@pytest.mark.parametrize(
    ("fields", "workers", "first"),
    [
        ({"round": 1}, [5, 5], "Ann"),
        ({"round": 1, "phase": "workers"}, [4, 5], "Bo"),
        ({"round": 2, "phase": "workers"}, [5, 5], "Ann"),
        ({"start": "Ann"}, [4, 5], "Bo"),
        ({"players": {"Ann": {"placed": []}}}, [5, 5], "Ann"),
        ({"players": {"Ann": {"placed": ["C2"]}}}, [4, 5], "Bo"),
        ({"players": {"Bo": {"workers": 3}}}, [4, 3], "Ann"),
    ],
    ids=str,
)
def test_the_workers_and_the_turn_follow_from_what_is_named(fields, workers, first):
    game = Driver(TOWN).play("place", "Ann", at="B2").play("position", **fields)
    assert ([game.player(name).details["workers"] for name in ("Ann", "Bo")], game.next) == (workers, [first])


def test_a_position_that_names_no_worker_leaves_the_turn_alone():
    game = Driver(TOWN).play("position", next="Bo")
    assert game.play("position", players={"Ann": {"holds": {}}}).next == ["Bo"]
    assert Driver(TOWN).play("position", start="Bo").next == ["Bo"]
    assert game.play("place", "Bo", at="B2").play("position", next="Bo").play(
        "position", start="Ann"
    ).next == ["Bo"]


@pytest.mark.parametrize(
    ("edition", "fields", "starters"),
    [
        ("iello", {}, "Bo Cy"),
        ("iello", {"next": "Ann"}, "Ann Bo"),
        ("iello", {"next": "Ann", "start": "Bo"}, "Ann Cy"),
        ("iello", {"next": "Cy", "players": {"Bo": {"workers": 3}}}, "Cy Cy"),
        ("standard", {"next": "Bo"}, "Bo Ann"),
        ("standard", {"left": ["Ann"]}, "Bo Bo"),
    ],
    ids=str,
)
def test_who_plays_next_in_round_two_and_who_starts_round_three(edition, fields, starters):
    town = Town(players=("Ann", "Bo", "Cy"), edition=edition).play("position", round=2, **fields)
    assert [*town.next, *town.end_round().next] == starters.split()


@pytest.mark.parametrize("fields", [{"round": 4}, {"phase": "workers"}], ids=str)
def test_a_round_or_a_phase_reopens_a_finished_game(fields):
    game = Driver(TOWN).play("position", finished=True).play("position", **fields)
    assert (game.game.result.status, game.next, game.player().details["workers"]) == (
        "unfinished",
        ["Ann"],
        5,
    )


def test_who_has_fed_and_which_residence_was_used_stay_as_given():
    town = Town().own("Ann", "residence", "B2").play("position", phase="round-end", activated=["B2"])
    assert town.code("activate", "Ann", at="B2", use=[]) == "wrong-phase"
    assert town.play("feed", "Bo").play("position", players={"Ann": {"holds": {}}}).next == ["Ann"]


def test_the_workers_say_who_is_next():
    game = Driver(TOWN).play("position", round=2, players={"Ann": {"placed": ["B2"]}})
    assert (game.next, game.code("place", "Bo", at="B2")) == (["Bo"], "occupied")
    game.play("position", phase="round-end", players={"Bo": {"fed": True}})
    assert game.next == ["Ann"]
    assert game.play("feed", "Ann").state.round == 3


def test_the_market_and_the_houses_can_be_given():
    game = Driver(TOWN).play("position", market=["bar"], players={"Ann": {"houses": 0, "holds": {"wood": 1}}})
    assert [tile["building"] for tile in game.board["market"]] == ["wheat-field", "bar"]
    assert game.code("build", "Ann", building="wheat-field", at="B2") == "no-house-left"


def test_the_houses_given_are_those_left_beside_what_stands():
    game = Driver(TOWN).play("position", buildings=[built("well", "B1")], players={"Ann": {"houses": 2}})
    assert game.player().details["houses"] == 2


def test_every_copy_that_stands_leaves_its_pile():
    fields = [built("wheat-field", f"{column}2") for column in "ABCDE"]
    game = Driver(TOWN).play("position", buildings=fields).give("Ann", wood=1)
    assert game.code("build", "Ann", building="wheat-field", at="F2") == "not-in-market"


def test_a_breach_that_stood_may_stay_but_not_grow():
    town = Town(setup={"2": {"houses": 1}}).own("Ann", "well", "A1").give("Bo", wood=1, stone=1)
    town.waive("not-in-market", "build", "Bo", building="well", at="B1")
    wells = [built("well", "A1"), built("well", "B1", "Bo")]
    assert town.code("position", buildings=wells) is None
    assert town.code("position", buildings=[*wells, built("bar", "C1")]) == "no-house-left"
    assert town.code("position", buildings=[*wells, built("well", "C1")]) == "not-in-market"


def test_a_final_table_needs_only_the_squares_that_score():
    buildings = [built("castle", "D3"), built("well", "E3"), built("statue"), built("watchtower", "G2", "Bo")]
    players = {"Ann": {"holds": {"coins": 7, "vp": -3}, "goals": ["no-coins"]}, "Bo": {"holds": {"vp": 9}}}
    game = Driver(TOWN | {"market": "unknown"})
    game.play("position", finished=True, buildings=buildings, players=players)
    assert game.score() == {"track": -3, "buildings": 4 + 4 + 10, "goals": 3, "coins": 2}
    assert game.player("Bo").total == 9 + 2 * 6  # F1 and H1 are a lake and a mountain
    assert (game.game.result.status, game.game.result.winners, game.state.round) == ("finished", ["Bo"], 4)
    assert game.play("goal", "Ann", goal="all-fish").game.result.winners == ["Ann"]


def test_points_that_are_scored_at_once_count_once():
    game = Driver(TOWN | {"rules": {"score_when": "at-once"}})
    buildings = [built("bakery", "B1"), built("well", "B2", "Bo")]
    game.play("position", buildings=buildings, players={"Ann": {"holds": {"vp": 6}}})
    assert (game.player().total, game.holds("Bo")["vp"], game.player("Bo").total) == (6, 4, 4 + 1)


def test_a_building_that_was_let_stand_outside_the_market_may_stay_and_keeps_its_line():
    game = (
        Driver(TOWN)
        .give("Ann", stone=2, wheat=2)
        .play("build", "Ann", "not-in-market", building="bar", at="B1")
    )
    game.play("position", buildings=[built("bar", "B1"), built("well", "C2")])
    assert "Bar, built at line 3" in game.refusal("place", "Bo", at="B1").message
    assert "Well, built at line 4" in game.refusal("place", "Bo", at="C2").message


def test_a_residence_can_be_used_again_once_the_round_is_set_back_to_its_workers():
    town = Town().own("Ann", "residence", "B2").play("position", phase="round-end", activated=["B2"])
    town.play("position", players={"Bo": {"workers": 1}}).idle()
    assert town.code("activate", "Ann", at="B2", use=[]) is None


@pytest.mark.parametrize(("round", "start"), [(1, "Ann"), (2, "Bo")])
def test_a_start_player_who_has_left_keeps_the_marker_until_the_round_ends(round, start):
    town = Town(players=("Ann", "Bo", "Cy")).idle().play("leave", "Ann")
    assert town.play("position", round=round, phase="workers").exported["start"] == start


@pytest.mark.parametrize(("round", "empty"), [(3, 8), (4, 6)])
def test_only_the_workers_of_the_last_round_stay_beside_a_watchtower(round, empty):
    town = Town(watchtower_counts_workers=False)
    town.play(
        "position", round=round, buildings=[built("watchtower", "B2")], players={"Ann": {"placed": ["A1"]}}
    )
    assert town.place("Bo", "C3").play("position", finished=True).score()["buildings"] == 2 * empty


@pytest.mark.parametrize(
    ("rules", "fields", "exported"),
    [({}, {}, "phase next fed"), ({"goal_timing": "when-declared"}, {"finished": True}, "just_met")],
    ids=str,
)
def test_an_export_has_just_the_fields_that_apply(rules, fields, exported):
    line = Town(**rules).play("position", **fields).exported
    assert {"phase", "next", "fed", "just_met"} & {*line, *line["players"]["Ann"]} == set(exported.split())


def test_the_ledger_says_what_differs():
    ann = {"houses": 7, "placed": ["B2"], "fed": True, "goals": ["no-coins"], "hand": ["all-fish"]}
    game = Driver(TOWN).play(
        "position", round=2, phase="round-end", buildings=[built("well", "B1")], players={"Ann": ann}
    )
    assert game.said() == [
        "round: 2 (was 1)",
        "next: the meals (was Ann)",
        "Ann's buildings: now with Well on B1",
        "Ann's extra houses: 1 (was 0)",
        "Ann's workers on the board: now with B2",
        "Ann's workers left: 0 (was 5)",
        "Ann's meal: eaten (was not eaten)",
        "Ann's declared goals: now with no-coins",
        "Ann's hand: now with all-fish",
        "Bo's workers left: 0 (was 5)",
    ]
    assert game.play("position", finished=True).said() == [
        "round: 4 (was 2)",
        "next: nobody (was the meals)",
        "Ann's workers on the board: no longer with B2",
        "Ann's meal: not eaten (was eaten)",
        "the game is finished",
    ]


@pytest.mark.parametrize(
    ("code", "fields"),
    [
        ("not-grass", {"buildings": [built("bakery", "A1")]}),
        ("not-grass", {"players": {"Bo": {"placed": ["A1"]}}}),
        ("off-board", {"buildings": [built("bakery", "A9")]}),
        ("occupied", {"buildings": [built("bakery", "B1"), built("well", "B1", "Bo")]}),
        ("occupied", {"buildings": [built("bakery", "B2")]}),
        ("not-in-market", {"buildings": [built("bar", "B1")]}),
        ("not-in-market", {"buildings": [built("bakery", "B1"), built("bakery", "C2")]}),
        (
            "no-house-left",
            {
                "finished": True,
                "buildings": [built("wheat-field")] * 5 + [*map(built, ("well", "barn", "shop"))],
            },
        ),
        ("wrong-phase", {"players": {"Ann": {"workers": 5}}}),
        ("wrong-phase", {"next": "Ann", "players": {"Ann": {"workers": 0}}}),
        ("wrong-phase", {"players": {"Ann": {"fed": True}}}),
        ("goal-unavailable", {"players": {"Ann": {"goals": ["no-coins"]}, "Bo": {"hand": ["no-coins"]}}}),
        ("goal-unavailable", {"players": {"Ann": {"goals": [*HAND, "wood-three"]}}}),
        ("goal-unavailable", {"players": {"Ann": {"goals": ["wood-three"], "hand": HAND}}}),
        ("goal-unavailable", {"players": {"Ann": {"hand": [*HAND, "wood-three"]}}}),
        ("unknown-name", {"buildings": [built("bakery", "B1", "Cy")]}),
        ("bad-line", {"round": 5}),
        ("bad-line", {"buildings": [built("bakery")]}),
        ("bad-line", {"finished": True, "buildings": [built("castle")]}),
        ("bad-line", {"players": {"Ann": {"holds": {"wood": -1}}}}),
        ("bad-line", {"phase": "round-end", "players": {"Ann": {"fed": True}, "Bo": {"fed": True}}}),
    ],
)
def test_an_impossible_table_is_refused_and_changes_nothing(code, fields):
    game = Driver(TOWN).play("place", "Ann", at="B2")
    before = game.game.result
    with refused(code):
        game.play("position", **fields)
    assert game.game.result == before
