import pytest

from tests.openings import HEADER, TOWN
from tests.verdicts import refused, said
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.rulesets.origins import origin
from thorganby_cli.rulesets.values import as_changes, changes_between, edition, flattened, merged, rules_for

THORGANBY, LITTLE_TOWN = game_named("thorganby"), game_named("little-town")


def thorganby(**changes):
    return rules_for(THORGANBY, "0.1-a", changes)


def town(**changes):
    return rules_for(LITTLE_TOWN, "standard", changes)


def differences(rules, base):
    new, old = flattened(rules), flattened(base)
    return {".".join(key): new.get(key) for key in new | old if new.get(key) != old.get(key)}


def test_tables_merge_key_by_key():
    rules = thorganby(carts={"speed": 2}, buildings={"farm": {"vp": 5}}, name="Quick carts")
    assert differences(rules, thorganby()) == {
        "name": "Quick carts",
        "carts.speed": 2,
        "buildings.farm.vp": 5,
    }


def test_amounts_are_replaced_whole():
    assert thorganby(house={"cost": {"ore": 1}}).house.cost == {"ore": 1}
    assert town(buildings={"bar": {"cost": {}}}).buildings["bar"].cost == {}
    assert thorganby(house={"cost": {"logs": 0, "ore": 1}}).house.cost == {"ore": 1}


def test_lists_are_replaced_whole():
    assert thorganby(buildings={"farm": {"terrain": ["forest"]}}).buildings["farm"].terrain == ["forest"]
    (era,) = thorganby(eras=[{"buildings": {"farm": 1}}]).eras
    assert (era.terrain, era.buildings) == ({}, {"farm": 1})


@pytest.mark.parametrize(("table", "name"), [("buildings", "bar"), ("goals", "no-coins"), ("boards", "B")])
def test_false_deletes(table, name):
    assert set(getattr(town(), table)) - set(getattr(town(**{table: {name: False}}), table)) == {name}


def test_a_good_can_be_deleted_with_all_that_refers_to_it():
    assert "tools" not in thorganby(goods={"tools": False}, buildings={"smithy": False}, eras=[]).goods


def test_false_is_an_ordinary_value_of_a_switch():
    assert differences(town(buy_ahead=False), town()) == {"buy_ahead": False}


def test_new_components_can_refer_to_each_other():
    kiln = {"terrain": ["Field"], "settlers": 2, "batches": 1, "makes": {"Red Bricks": 1}, "vp": 1}
    rules = thorganby(buildings={"kiln": kiln}, goods={"bricks": {"name": "Red Bricks", "tier": "raw"}})
    assert (rules.buildings["kiln"].terrain, rules.buildings["kiln"].makes) == (["field"], {"bricks": 1})


def test_keys_and_values_are_read_as_forgivingly_as_lines():
    typed = {"Touch Sides": "3", "GOODS": {"metal ingots": {"Tier": "RAW"}}, "commit": "One_Per_Lap"}
    rules = thorganby(**typed, carts={"speed": 2.0, "count": None}, house=None)
    assert differences(rules, thorganby()) == {
        "touch_sides": 3,
        "goods.ingots.tier": "raw",
        "commit": "one-per-lap",
        "carts.speed": 2,
    }


def test_a_change_leaves_the_edition_as_it_was():
    before = flattened(town())
    town(buildings={"bar": False, "well": {"cost": {"fish": 9}}}, setup={"2": {"coins": 0}})
    assert flattened(town()) == before


@pytest.mark.parametrize(
    ("header", "changes", "key", "cause"),
    [
        (HEADER, {"cart": {"speed": 2}}, "cart", 'did you mean "carts"'),
        (HEADER, {"carts": {"sped": 2}}, "carts.sped", 'did you mean "speed"'),
        (HEADER, {"carts": 2}, "carts", "must be a table"),
        (HEADER, {"carts": False}, "carts", "must be a table"),
        (HEADER, {"carts": {"speed": -1}}, "carts.speed", "from 0"),
        (HEADER, {"carts": {"speed": False}}, "carts.speed", "whole number"),
        (HEADER, {"commit": "never"}, "commit", '"one-per-lap"'),
        (HEADER, {"layout_counts": 1}, "layout_counts", "true or false"),
        (HEADER, {"starting_goods": 3}, "starting_goods", '"produced"'),
        (HEADER, {"house": {"cost": {"log": 1}}}, "house.cost", 'did you mean "logs"'),
        (HEADER, {"goods": {"tools": False}}, "buildings.smithy.makes", '"tools"'),
        (HEADER, {"buildings": {"mine": False}}, "eras.2.buildings", '"mine"'),
        (HEADER, {"buildings": {"mien": False}}, "buildings.mien", "there is none"),
        (HEADER, {"buildings": {"kiln": {}}}, "buildings.kiln.terrain", "is missing"),
        (HEADER, {"buildings": {"farm": True}}, "buildings.farm", "must be a table"),
        (HEADER, {"goods": {"a:b": {"tier": "raw"}}}, "goods", '"a:b"'),
        (TOWN, {"coins_per_vp": 0}, "coins_per_vp", "from 1"),
        (TOWN, {"buildings": {"well": {"cost": {"gold": 1}}}}, "buildings.well.cost", '"gold"'),
        (TOWN, {"buildings": {"well": False}}, "first_game", '"well"'),
    ],
)
def test_bad_rules_names_the_key(header, changes, key, cause):
    error = refused(header | {"rules": changes})
    assert (error.code, error.data["key"]) == ("bad-rules", key)
    assert key in error.message
    assert cause in said(error)


def test_of_several_bad_values_the_first_is_always_the_one_reported():
    keys = ["rent", "rounds", "hunger_vp", "supply", "score_when", "buy_ahead"]
    for order in (keys, keys[::-1]):
        assert refused(TOWN | {"rules": dict.fromkeys(order, "x")}).data["key"] == order[0]


def test_a_misspelt_component_is_not_just_called_incomplete():
    error = refused(HEADER | {"rules": {"buildings": {"sawmil": {"vp": 2}}}})
    assert error.code == "bad-rules"
    assert 'did you mean "sawmill"' in said(error)


@pytest.mark.parametrize(
    "changes",
    [
        {"touch_sides": 1, "touch-sides": 2},
        {"goods": {"ingots": {"tier": "raw"}, "Metal Ingots": {"tier": "raw"}}},
        {"house": {"cost": {"logs": 1, "Logs": 2}}},
    ],
)
def test_a_key_given_twice_is_bad_json(changes):
    assert refused(HEADER | {"rules": changes}).code == "bad-json"


@pytest.mark.parametrize("game", GAMES)
def test_writing_out_every_key_changes_nothing(game):
    game = game_named(game)
    base = rules_for(game, game.editions[0])
    assert flattened(merged(game, base, as_changes(base, flattened(base)))[0]) == flattened(base)


@pytest.mark.parametrize(
    ("game", "name"), [(game, name) for game in GAMES for name in game_named(game).editions]
)
def test_an_edition_that_is_not_blank_is_valid_and_names_everything_by_id(game, name):
    game = game_named(game)
    if name in game.blank_editions:
        with pytest.raises(Refusal):
            rules_for(game, name)
    else:
        assert flattened(merged(game, edition(game, name), {})[0]) == flattened(rules_for(game, name))


def test_a_terrain_added_to_a_board_is_written_by_id():
    typed = {"boards": {"Standard": {"Mountain": ["a1"]}}}
    assert as_changes(*merged(THORGANBY, thorganby(), typed)) == {
        "boards": {"standard": {"mountain": ["A1"]}}
    }


def test_changes_are_written_by_id():
    typed = {"Buildings": {"Gold Mine": {"COST": {"Wood": "2"}}, "Bar": False}}
    changes = as_changes(*merged(LITTLE_TOWN, edition(LITTLE_TOWN, "standard"), typed))
    assert changes == {"buildings": {"gold-mine": {"cost": {"wood": 2}}, "bar": False}}


def test_each_value_is_the_rulebooks_or_ours_or_changed():
    rules = thorganby(scoring={"house": 5})
    keys = [("carts", "speed"), ("carts", "capacity"), ("scoring", "house")]
    assert [origin(THORGANBY, "0.1-a", rules, key) for key in keys] == ["rulebook", "ours", "changed"]


def test_a_header_keeps_an_empty_default_that_a_new_building_must_give():
    base = edition(THORGANBY, "0.1-a")
    hall = {"terrain": ["forest"], "settlers": 1, "makes": {}, "vp": 1}
    rules = merged(THORGANBY, base, {"buildings": {"hall": hall | {"batches": 1}}})[0]
    assert changes_between(base, rules) == {"buildings": {"hall": hall}}
