import pytest

from tests.helpers import run
from thorganby_cli.games.thorganby.hexes import every_shape
from thorganby_cli.games.thorganby.moves.placement import empty_places, place_faults
from thorganby_cli.games.thorganby.state import Area
from thorganby_cli.rules_files.loading import parse_rules, warnings_on

SALT = 'goods.salt = { tier = "raw" }\n'
MARSH = 'terrains = ["forest", "field", "mountain", "marsh"]\n'
NO_ERAS = "eras = []\n"
LIMITED = 'supply = "limited"\n'


def read(game, body):
    return parse_rules(f'game = "{game}"\n{body}'.encode(), "mine.toml")


def warned(game, body):
    found = warnings_on(read(game, body))
    return {each.data["key"]: each.message for each in found if each.code == "cannot-work"}


def test_a_house_that_costs_more_than_storage_holds_fails_a_strict_check():
    text = 'game = "thorganby"\nhouse.cost = { logs = 13 }\nedition = "0.1-a"'
    done, verdict = (
        run("rules", "check", "-", "--strict", stdin=text),
        run("rules", "check", "-", "--json", stdin=text).json,
    )
    assert (done.status, "storage holds only 12" in " ".join(done.stderr.split())) == (1, True)
    assert [(each["code"], each["line"]) for each in verdict["diagnostics"]] == [("cannot-work", 2)]


@pytest.mark.parametrize(
    ("body", "key", "words"),
    [
        (SALT, "goods.salt", "nothing makes salt"),
        (SALT + "house.cost = { salt = 1 }", "house.cost", "nobody can get salt"),
        (SALT + "buildings.mill.takes = { salt = 1 }", "buildings.bakery.takes", "nobody can get flour"),
        ("buildings.mine.takes = { ingots = 1 }", "buildings.smelter.takes", "nobody can get ore"),
        # 12 spaces and a cart of 4. One settler builds, and the other can activate nothing alone.
        ("house.cost = { logs = 17 }", "house.cost", "more than 16"),
        ("house.cost = { logs = 19 }\nsettlers.tent = 3", "house.cost", "more than 18"),
        ("house.settlers = 3", "house.settlers", "starts with 2"),
        ("goods.logs.space = 2", "house.cost", "18 spaces' worth"),
        ("goods.ore.space = 5", "goods.ore.space", "a cart carries 4"),
        ("goods.ore.space = 27", "goods.ore.space", "at most 26"),
        # Home, out and home again.
        ("house.cost = { logs = 21 }\ncarts.speed = 3", "house.cost", "more than 20"),
        ("storage.spaces = 7", "house.cost", "more than 11"),
        ("settlers.max = 1", "settlers.max", "the tent holds 2"),
        # The Smithy needs 4 settlers, and 1 player has 2 until they build a house.
        ("players = { min = 1, max = 1 }\nhouse.cost = { tools = 1 }", "house.cost", "nobody can get tools"),
        ("settlers.tent = 0", "settlers.tent", "nobody has a settler"),
        ("buildings.smithy.settlers = 61", "buildings.smithy.settlers", "together have at most 60"),
        (MARSH, "terrains", "marsh is on no board and in no era"),
        (MARSH + NO_ERAS, "terrains", "no building can stand on marsh"),
        (MARSH + 'buildings.mine.terrain = ["marsh"]', "buildings.mine.terrain", "marsh never appears"),
        ("eras = [{ terrain = { mountain = 1 } }]", "buildings.mine", "never comes into play"),
        (
            "eras = [{ buildings = { mine = 1 } }, { terrain = { mountain = 1 } }]",
            "eras.1.buildings",
            "mountain comes only in a later era",
        ),
        ("starting_buildings = { min = 5, max = 5 }", "boards.standard", "has 4 hexes"),
        ("boards.standard = false", "boards", "no player board"),
        ("scoring.variety_kinds = 10", "scoring.variety_kinds", "only 9"),
        ("variety_counts_raw = false\nscoring.variety_kinds = 7", "scoring.variety_kinds", "only 6"),
        ("carts.capacity = 0", "carts.capacity", "nothing comes home"),
        ("touch_sides = 8", "touch_sides", "at most 7"),
        ("house.cost = { logs = 13 }", "house.cost", "costs 13 goods, and storage holds only 12"),
        ("house.cost = { logs = 16 }", "house.cost", "nobody can save up"),
        ("storage.spaces = 8", "house.cost", "nobody can save up"),
        ("storage.spaces = 0\nstarting_goods = { logs = 6, grain = 6 }", "house.cost", "nobody can save up"),
        ("house.cost = { logs = 15 }\nbuildings.smithy.storage = 2", "house.cost", "holds only 14"),
        (
            "house.cost_step = { logs = 3 }",
            "house.cost_step",
            "house 7 costs 30 goods, and storage holds only 24",
        ),
        ("buildings.mill.batches = 1", "share", "all its output to one contributor: mill"),
        (SALT + "buildings.mill.cost = { salt = 1 }", "buildings.mill.cost", "nobody can get salt"),
        ("buildings.smithy.settlers = 0", "buildings.smithy.settlers", "never staffed"),
        ("buildings.smithy.makes = {}", "buildings.smithy.makes", "makes nothing"),
        (
            'board_setup.standard.buildings = ["farm", "farm", "mill"]',
            "board_setup.standard.buildings",
            "no room",
        ),
        ("buildings.farm.size = 3\nbuildings.logging-shed.size = 2", "boards.standard", "too few connected"),
        ("seats = [{}, {}, {}, {}, { vp = 1 }]", "seats", "nobody sits in seat 5"),
        ('adjacency = { never = [["field", "field"]], same = 1 }', "adjacency.never", "second field tile"),
        ("objectives.town = { vp = 1, needs.houses = 8 }", "objectives.town.needs.houses", "house.max is 7"),
        (SALT + "objectives.a = { vp = 1, needs.goods.salt = 1 }", "objectives.a.needs.goods", "get salt"),
    ],
)
def test_thorganby_warns(body, key, words):
    assert words in warned("thorganby", body)[key]


@pytest.mark.parametrize(
    "body",
    [
        "",
        NO_ERAS,
        SALT + "starting_goods = { salt = 1 }\nhouse.cost = { salt = 1 }",
        "house.cost = { logs = 12 }",
        "house.cost_step = { logs = 2 }",
        "house.cost = { logs = 14 }\nbuildings.smithy.storage = 2",
        'buildings.mill.batches = 1\nshare = "goods"',
        "buildings.mill = { batches = 1, settlers = 1 }",
        SALT + "placement_bonus.home.field = { salt = 1 }\nbuildings.mill.cost = { salt = 1 }",
        SALT + "seats = [{}, {}, {}, { goods = { salt = 1 } }]",
        SALT + "board_setup.standard.goods = { salt = 1 }",
        'board_setup.standard.buildings = ["farm", "mill", "sawmill"]',
        "buildings.farm.size = 2\nbuildings.logging-shed.size = 2",
        'adjacency.never = [["field", "field"]]',
        "objectives.town = { vp = 1, needs = { houses = 7, buildings = { smithy = 1 } } }",
        "house.cost = { tools = 1 }",
        "house = { max = 0, cost = { logs = 99 } }",
        "buildings.smithy.settlers = 60",
        "starting_buildings = { min = 4, max = 4 }",
        "scoring.variety_kinds = 9",
        "touch_sides = 7",
    ],
)
def test_thorganby_is_silent_on_what_is_just_possible(body):
    assert warned("thorganby", body) == {}


@pytest.mark.parametrize(("sides", "fits"), [(7, True), (8, False)])
def test_the_referee_agrees_that_two_tiles_share_at_most_seven_sides(sides, fits):
    rules = read("thorganby", f"touch_sides = {sides}").rules

    def has_a_second_place(shape):
        area = Area("common")
        area.lay("forest", list(shape))
        return any(not any(place_faults(rules, area, hexes)) for hexes in empty_places(rules, area, "field"))

    assert any(map(has_a_second_place, every_shape())) == fits


@pytest.mark.parametrize(
    ("body", "key", "words"),
    [
        ("market_size = 25", "market_size", "there are 24"),
        ("market_size = 11", "first_game", "has 12 buildings, not 11"),
        ("buildings.well.copies = 2", "first_game", "cannot hold a pile: well"),
        ("setup.4.goals = 5", "setup.4.goals", "dealt 20 goals, and there are 17"),
        ('boards.A = ["FML", "..."]', "boards.A", "3 squares of grass"),
        ("boards = { A = false, B = false }", "boards", "no board"),
        (
            f'boards = {{ A = ["FL{"." * 12}"], B = false }}\nbuildings.quarry.makes = {{}}',
            "buildings",
            "stone",
        ),
        (LIMITED + "stock = { wood = 9, stone = 9, fish = 9, coins = 40 }", "stock", "wheat"),
        (LIMITED + "setup.4.coins = 11", "setup.4.coins", "44 coins, and the stock has 40"),
        (LIMITED + "buildings.residence.cost = { coins = 41 }", "buildings.residence.cost", "afforded"),
        ("buildings.wheat-field.copies = 0", "buildings.wheat-field.copies", "pile is empty"),
        ("buildings.bakery.makes = {}", "buildings.bakery.takes", "makes nothing"),
        ("buildings.castle.amount = 0", "buildings.castle.special", "scores nothing"),
        ("buildings.well.amount = 1", "buildings.well.amount", "no special effect"),
    ],
)
def test_little_town_warns(body, key, words):
    assert words in warned("little-town", body)[key]


@pytest.mark.parametrize("body", ["", 'edition = "iello"', LIMITED, "market_size = 24\nfirst_game = []"])
def test_little_town_is_silent(body):
    assert warned("little-town", body) == {}
