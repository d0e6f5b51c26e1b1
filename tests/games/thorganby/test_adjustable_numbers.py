"""The keys `home_terrain_limit`, `house.settlers`, `goods.ID.space` and `tie_break`."""

import pytest

from tests.driver import refused
from tests.games.thorganby.village import Village, with_common
from thorganby_cli.simulation.bot_games import Matchup, play

EAST, FAR_EAST = "F4 G4 F5 G5", "H4 I4 H5 I5"
SIZES = {"ore": {"space": 3}, "tools": {"space": 0}}


def read_back(game, **rules):
    """A new game that starts from this one's exported position."""
    twin = Village(settled=False, **rules)
    twin.game.play(game.exported)
    return twin


def test_a_home_takes_as_many_tiles_as_the_limit_and_a_printed_terrain_is_one():
    game = Village(home_terrain_limit=2).terrain("forest", EAST, "home").next_round(2)
    for each in (game, read_back(game, home_terrain_limit=2)):
        refusal = each.refusal("terrain", "Ann", terrain="forest", area="home", at=FAR_EAST.split())
        assert (refusal.code, "home_terrain_limit" in refusal.data["keys"]) == ("terrain-limit", True)
        offered = {data["terrain"] for _, _, data in each.offers("terrain") if "home" in data["examples"]}
        assert offered == {"field", "mountain"}
    with refused("terrain-limit"):
        read_back(game)


def test_with_a_limit_of_0_terrain_goes_only_to_the_common_area():
    game = Village(home_terrain_limit=0)
    with refused("terrain-limit"):
        game.terrain("mountain", EAST, "home")
    assert len(game.terrain("mountain").hexes()) == 4


@pytest.mark.parametrize(("builders", "sent", "houses"), [(2, 0, 2), (2, 1, 1), (3, 2, 0), (0, 2, 7)])
def test_each_house_takes_its_builders_from_the_four_settlers(builders, sent, houses):
    game = Village(settlers={"tent": 4}, house={"settlers": builders, "cost": {}})
    game.produce(Ann=f"farm {sent}" if sent else "")
    for _ in range(houses):
        game.house()
    assert game.code("house", "Ann") == ("no-free-settler" if builders else "house-limit")
    assert [player for player, _, _ in game.offers("house")] == ["Bo"]


def test_a_position_remembers_the_builders():
    rules = {"settlers": {"tent": 3}, "house": {"settlers": 2, "cost": {}}}
    game = Village(**rules).produce().house()
    assert read_back(game, **rules).code("house", "Ann") == "no-free-settler"


def overflowing():
    """Ann has 2 logs, 2 grain and 3 ore of 3 spaces each: 13 spaces of 12. Her tools take none."""
    return Village(goods=SIZES).produce().give("Ann", ore=3, tools=20)


@pytest.mark.parametrize(
    ("goods", "code"),
    [
        ({"logs": 1}, None),
        ({"ore": 1}, None),
        ({"logs": 2}, "needless-discard"),
        ({"ore": 1, "logs": 1}, "needless-discard"),
        ({"tools": 1}, "needless-discard"),
        ({"tools": 1, "logs": 1}, "needless-discard"),
    ],
)
def test_a_discard_stops_once_the_rest_fit(goods, code):
    game = overflowing()
    assert game.refusal("end-round").data["excess"] == {"Ann": 1}
    assert game.code("discard", "Ann", goods=goods) == code


@pytest.mark.parametrize(("good", "bonus"), [("logs", 3), ("ore", 0)])
def test_storage_is_full_when_no_space_is_left(good, bonus):
    game = overflowing().play("discard", "Ann", goods={good: 1}).next_round()
    assert game.score()["full-storage"] == bonus


def test_a_good_that_takes_no_space_scores_but_adds_no_variety():
    game = Village(goods=SIZES).give("Ann", tools=20)
    assert [game.score()[item] for item in ("advanced", "variety", "full-storage")] == [40, 0, 0]
    assert game.give("Ann", ore=1).score()["variety"] == 3


def test_a_cart_of_four_spaces_counts_each_goods_space():
    game = with_common("sawmill", goods=SIZES).produce().give("Ann", at="M13", ore=2, logs=2, tools=9)
    game.cart("Ann", "M13")
    assert game.code("load", "Ann", goods={"ore": 2}) == "cart-full"
    game.play("load", "Ann", goods={"ore": 1, "logs": 1})
    assert game.code("load", "Ann", goods={"logs": 1}) == "cart-full"
    game.play("load", "Ann", goods={"tools": 9})
    assert read_back(game, goods=SIZES).carts() == [("M13", {"ore": 1, "logs": 1, "tools": 9})]
    with refused("cart-full"):
        read_back(game, goods=SIZES | {"logs": {"space": 2}})


@pytest.mark.parametrize(
    ("tie_break", "ranks"),
    [
        ([], [1, 1]),
        (["advanced", "houses"], [1, 1]),
        (["raw"], [1, 2]),
        (["intermediate", "raw"], [2, 1]),
        (["houses", "buildings", "intermediate"], [1, 2]),
    ],
)
def test_the_tie_breaks_apply_in_their_order(tie_break, ranks):
    """Ann has one more building and more raw goods, and Bo has a plank. Both have 3 points."""
    game = Village(tie_break=tie_break, scoring={"variety": 0}).build("farm", "E5", "home")
    game.give("Ann", logs=1).give("Bo", planks=1)
    assert [(game.player(name).total, game.player(name).rank) for name in ("Ann", "Bo")] == [
        (3, rank) for rank in ranks
    ]


@pytest.mark.parametrize("bot", ["sensible", "homebody", "cooperator"])
def test_bots_build_houses_and_finish_under_all_the_keys(bot):
    changes = {
        "home_terrain_limit": 2,
        "house": {"settlers": 2},
        "goods": {"logs": {"space": 2}, "grain": {"space": 0}, "planks": {"space": 5}},
    }
    matchup = Matchup(game="thorganby", edition="0.1-c", changes=changes, bots=[bot] * 2, seed=1)
    referee = play(matchup, 1)
    assert (referee.state.finished, referee.position.irregular) == (True, False)
    assert all(player.houses for player in referee.state.players)
