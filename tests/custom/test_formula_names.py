"""The value of each name that a formula can use. A rule `probe` gives the formula as its points."""

from itertools import pairwise

import pytest

from tests.custom.test_thorganby_rules import rule, village
from tests.games.little_town.town import Town
from tests.games.thorganby.village import Village, loose, with_common

THREE = ("Ann", "Bo", "Cy")


def probed(game, when, formula, **fields):
    return game.change(custom={"probe": rule(when, gain={"vp": formula}, **fields)})


def points(game):
    return [game.score(player.name)["probe"] for player in game.state.players]


def third_round():
    """Phase 7 of Cy's round. Bo has laid a mountain at home, and has built a house.

    Ann worked her farm and Cy's shed on M13, for which Bo's 2 settlers came too late.
    """
    cards = {"poet": {"text": "Write a verse.", "vp": 0}}
    game = Village(
        "Ann Bo Cy", settled=False, settlers={"tent": 4}, objectives=cards, custom={"mason": rule()}
    )
    game.settle("Ann", "logging-shed D4", "logging-shed E4", "farm D5")
    game.settle("Bo", "logging-shed D4", "farm D5").settle("Cy", "logging-shed D4", "farm D5")
    game.play("adjust", "Ann", change={}, rule="mason").play("adjust", "Bo", change={}, rule="mason")
    game.terrain().next_round().terrain("mountain", "F4 G4 F5 G5", "home").next_round()
    game.build("logging-shed", "M13").produce(Ann="M13 2, farm 2", Bo="M13 2, farm 1")
    game.give("Bo", logs=4, grain=4).house("Bo").give("Cy", ore=1, planks=1)
    game.play("adjust", "Ann", change={}, rule="mason").play(
        "rules", set={"carts": {"speed": 2}}, rule="mason"
    )
    return game.play("objective", "Cy", objective="poet")


IN_THE_THIRD_ROUND = {
    "round * 10 + players": [33, 33, 33],
    "seat": [1, 2, 3],
    "active": [0, 0, 1],
    "score": [3, 4, 6],  # Bo has 2 for his house; Cy has 1 for planks and 3 for variety
    "held()": [8, 0, 6],
    "held('logs') * 10 + held('raw')": [48, 0, 25],
    "held('intermediate') * 10 + held('advanced')": [0, 0, 10],
    "kinds": [2, 0, 4],
    "owns() * 10 + owns('logging-shed')": [32, 21, 21],
    "different": [2, 2, 2],
    "uses('mason') * 10 + round_uses('mason')": [21, 10, 0],
    "all_uses('mason')": [4, 4, 4],  # one is the table's
    "(phase == 'actions') * 10 + (phase == 'plan')": [10, 10, 10],
    "settlers * 10 + houses": [40, 61, 40],
    "planned": [4, 3, 0],
    "lost * 10 + lost_allocations": [0, 21, 0],
    "objectives": [0, 0, 1],
    "joined() * 10 + joined('mountain')": [40, 84, 40],
    "spaces": [12, 14, 12],
    "away": [2, 0, 0],
    "hexes() * 10 + hexes('forest')": [42, 82, 42],
    "common_hexes() * 10 + common_hexes('mountain')": [40, 40, 40],
    "common() * 10 + common('farm')": [10, 10, 10],
    "placed() * 100 + placed('logging-shed') * 10 + placed('farm')": [0, 0, 110],
    "rank(held()) * 10 + level(owns())": [11, 32, 22],
    "highest(held()) * 10 + lowest(owns())": [82, 82, 82],
    "total(held())": [14, 14, 14],
    "left(held()) * 10 + right(held())": [6, 68, 80],
}


@pytest.mark.parametrize(("formula", "values"), IN_THE_THIRD_ROUND.items())
def test_thorganbys_names(formula, values):
    assert points(probed(third_round(), "end", formula)) == values


def test_era_is_the_earliest_with_tiles_left_and_final_follows_the_last_tile():
    eras = [{"buildings": {"mine": 1}}, {"buildings": {"smithy": 1}}, {"buildings": {"smelter": 1}}]
    game = probed(Village(eras=eras), "end", "era * 10 + final")
    seen = [points(game)[0]]
    for tile in ("mine", "smithy", "smelter"):
        seen.append(points(game.discard_tile(tile).next_round())[0])
    assert (seen, points(probed(Village(), "end", "era"))) == ([10, 20, 30, 31], [1, 1])


def test_planned_tells_nothing_until_the_last_plan_is_in():
    game = probed(Village(), "end", "planned + lost_allocations").discard_tile()
    assert points(game.plan("Ann", "farm 2")) == [0, 0]
    assert points(game.plan("Bo", "farm 1")) == [2, 1]


def test_empty_brackets_count_the_rule_itself():
    count = "1000 + uses() * 100 + round_uses() * 10 + all_uses()"
    game = probed(Village(), "action", count, limit=2).produce()
    gained = []
    for name in ("Ann", "Bo", "Ann", None, "Ann"):
        if name:
            gained += [
                event.gained["vp"] for event in game.play("custom", name, rule="probe").events("custom")[:1]
            ]
        else:
            game.next_round().produce()
    assert gained == [1000, 1001, 1112, 1203]


def test_a_player_who_has_left_is_not_compared():
    game = probed(Village("Ann Bo Cy"), "end", "total(seat) * 100 + left(seat) * 10 + players").play(
        "leave", "Bo"
    )
    assert points(game) == [433, 0, 413]


AT_A_SHARED_JOINERY = {
    "sent": [1, 0, 3],
    "sent_common": [2, 0, 3],
    "total(sent)": [4, 0, 4],
    "lead": [1, 0, 0],
    "own": [0, 0, 1],
    "owner_sent": [3, 0, 3],
    "partners": [1, 0, 1],
    "(terrain == 'forest') + (area == 'common')": [2, 0, 2],
    "beside('forest') * 10 + beside('building')": [31, 0, 31],
    "beside('logging-shed') * 10 + beside('joinery')": [10, 0, 10],
}


@pytest.mark.parametrize(("formula", "values"), AT_A_SHARED_JOINERY.items())
def test_the_names_at_produce(formula, values):
    """It is Ann's round. Cy placed the joinery on N13, which touches the other three hexes of the forest."""
    game = Village("Ann Bo Cy", settlers={"tent": 4}).terrain().next_round().build("logging-shed", "M13")
    game.next_round().build("joinery", "N13").next_round().give("Ann", planks=1).give("Cy", planks=3, logs=1)
    probed(game, "produce", formula, if_="building == 'joinery'")
    assert points(game.produce(Ann="N13 1, M13 1, farm 1", Cy="N13 3")) == values


def test_a_starting_building_is_the_players_own():
    assert points(probed(Village(), "produce", "own").produce(Ann="farm 2", Bo="farm 2")) == [1, 1]


def test_an_allocation_of_one_can_be_lost():
    game = probed(with_common("logging-shed"), "end", "lost * 10 + lost_allocations")
    assert points(game.produce(Ann="M13 2", Bo="M13 1")) == [0, 11]


def test_a_cart_on_a_large_building_has_the_terrain_of_its_own_hex():
    barn = {"barn": {"terrain": ["forest", "field"], "size": 2, "settlers": 2, "makes": {}, "vp": 0}}
    game = (
        Village(buildings=barn, carts={"speed": 2}).terrain().next_round().terrain("field", "O13 P13 O14 P14")
    )
    probed(game.next_round().build("barn", "N13 O13").produce(), "cart", "terrain == 'field'")
    assert points(game.cart("Ann", "N13").cart("Ann", "O13")) == [1, 0]


def test_at_a_building_whose_owner_sent_nobody():
    game = probed(with_common("logging-shed"), "produce", "100 + owner_sent * 10 + partners")
    assert points(game.produce(Bo="M13 2")) == [0, 100]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("(terrain == 'mountain') + (area == 'home') + own", 3),
        ("beside('forest') * 100 + beside('field') * 10 + beside('mountain')", 110),
    ],
)
def test_the_names_at_terrain(formula, value):
    game = probed(Village(), "terrain", formula).terrain("mountain", "F4 G4 F5 G5", "home")
    assert points(game) == [value, 0]


@pytest.mark.parametrize(
    ("formula", "value"),
    [("(building == 'mill') + (terrain == 'field') + (area == 'home') + own", 4), ("beside('building')", 1)],
)
def test_the_names_at_build(formula, value):
    assert points(probed(Village(), "build", formula).build("mill", "E5", "home")) == [value, 0]


AT_A_CARTS_STEPS = {
    "steps": [1, 2, 3, 4],
    "carried() * 10 + carried('logs')": [0, 32, 32, 32],
    "(building == 'logging-shed') * 10 + own": [11, 0, 11, 1],
    "(terrain == 'forest') * 10 + (area == 'home')": [10, 10, 10, 1],
    "beside('building') * 10 + beside('forest')": [2, 13, 2, 0],
}


@pytest.mark.parametrize(("formula", "values"), AT_A_CARTS_STEPS.items())
def test_the_names_at_cart(formula, values):
    """Ann placed the shed on M13. Her cart loads there, and comes home by way of N13 and M13."""
    game = with_common("logging-shed", carts={"speed": 4}).produce().give("Ann", "M13", logs=2, ore=1)
    totals = [0, points(probed(game, "cart", formula).cart("Ann", "M13"))[0]]
    game.play("load", "Ann", goods={"logs": 2, "ore": 1})
    totals += [points(game.cart("Ann", to))[0] for to in ("N13", "M13", "home")]
    assert [after - before for before, after in pairwise(totals)] == values


def test_uses_here_counts_everyone_at_one_place():
    game = with_common("logging-shed", custom={"probe": rule("produce", gain={"vp": "10 + uses_here()"})})
    game.produce(Ann="M13 2", Bo="farm 2").next_round().produce(Ann="farm 2", Bo="M13 2")
    assert points(game) == [20, 21]


def test_a_home_building_with_no_place_has_no_ground_and_no_neighbours():
    formula = "100 + 10 * (own and area == 'home') + beside('forest') + (terrain == 'forest')"
    game = village(probe=rule("end", each="building", gain={"vp": formula}, if_="building == 'mine'"))
    homes = {name: {"buildings": loose("mine", "farm")} for name in ("Ann", "Bo")}
    assert points(game.play("position", finished=True, players=homes)) == [110, 110]


def street():
    """Round 1, with Bo to move. Ann has 2 wheat fields and a bar, Bo a well, and Cy a goal worth 3."""
    game = Town(players=THREE).own("Ann", "wheat-field", "A1", "B1").own("Bo", "well", "C1")
    game.own("Ann", "bar", "C2").give("Cy", coins=-3).play("goal", "Cy", goal="no-coins")
    return game.give("Bo", wood=1, fish=2, vp=1)


IN_THE_STREET = {
    "round * 10 + players": [13, 13, 13],
    "seat * 10 + active": [11, 20, 30],
    "score": [14, 6, 3],
    "held() * 10 + kinds": [31, 63, 0],
    "held('resource') * 10 + held('food')": [0, 32, 0],
    "owns() * 100 + owns('wheat-field') * 10 + different": [322, 101, 0],
    "(phase == 'workers') * 10 + (phase == 'round-end')": [10, 10, 10],
    "workers * 10 + workers_left": [41, 42, 42],
    "goals": [0, 0, 1],
    "joined": [2, 1, 0],
    "built() * 10 + built('well')": [41, 41, 41],
}


@pytest.mark.parametrize(("formula", "values"), IN_THE_STREET.items())
def test_little_towns_names(formula, values):
    assert points(probed(street(), "end", formula)) == values


AT_C2 = {
    "column * 10 + row": 32,
    "used * 10 + own": 21,
    "gathered() * 100 + gathered('wood') * 10 + gathered('food')": 321,
    "beside('forest') * 100 + beside('lake') * 10 + beside('mountain')": 210,
    "beside('grass') * 10 + beside('empty')": 51,
    "beside('building') * 100 + beside('own-building') * 10 + beside('well')": 321,
    "beside('worker') * 10 + beside('own-worker')": 10,
}


@pytest.mark.parametrize(("formula", "value"), AT_C2.items())
def test_the_names_at_place(formula, value):
    game = (
        Town(".FFL").own("Ann", "well", "B2").own("Bo", "wheat-field", "B3").own("Ann", "wheat-field", "D2")
    )
    probed(game.place("Bo", "C3"), "place", formula)
    assert points(game.place("Ann", "C2", "B2", "D2")) == [value, 0]


def test_a_worker_beside_another_of_its_player():
    game = Town().place("Ann", "A1").place("Bo", "I1")
    assert points(probed(game, "place", "beside('own-worker')").place("Ann", "B1")) == [1, 0]


def test_a_town_formula_may_name_a_rule_and_a_display_name():
    game = Town(buildings={"well": {"name": "Old Pump"}}).own("Ann", "well", "A1")
    probed(game.to("Ann"), "place", "beside('Old Pump') + uses('probe')")
    assert points(game.place("Ann", "B1")) == [1, 0]


AT_A_BAR = {
    "(building == 'bar') * 100 + column * 10 + row": 132,
    "cost() * 100 + cost('stone') * 10 + cost('wood')": 420,
    "printed": 7,
    "beside('forest')": 2,
}


@pytest.mark.parametrize(("formula", "value"), AT_A_BAR.items())
@pytest.mark.parametrize(("when", "each"), [("build", {}), ("use", {}), ("end", {"each": "building"})])
def test_the_names_at_a_building(when, each, formula, value):
    game = probed(Town(".FF"), when, formula, **each).own("Ann", "bar", "C2").place("Ann", "C3", "C2")
    assert points(game) == [value, 0]


def test_own_is_whether_the_user_built_it_and_uses_here_counts_both():
    game = Town(custom={"probe": rule("use", gain={"vp": "100 + own * 10 + uses_here()"})})
    game.own("Ann", "wheat-field", "A1", "B1").place("Bo", "A2", "A1").place("Ann", "B2", "A1", "B1")
    assert points(game) == [221, 100]


def test_a_town_building_with_no_square_is_in_no_column_and_has_no_neighbours():
    formula = "printed * 1000 + own * 100 + column * 10 + row + beside('grass')"
    game = probed(Town(), "end", formula, each="building")
    game.play("position", finished=True, buildings=[{"building": "bar", "owner": "Ann"}])
    assert points(game) == [7100, 0]
