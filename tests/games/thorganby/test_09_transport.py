import pytest

from tests.driver import refused
from tests.games.thorganby.village import OUR_RULING, OURS, RULEBOOKS, Village, with_common


def carting(**rules):
    """Phase 7 of round 1, with a forest on M13, N13, M14 and N14."""
    return Village(**rules).terrain().produce()


def at_m13(**rules):
    """Ann's cart has stepped to M13, where she has 5 ore."""
    return carting(**rules).cart("Ann", "M13").give("Ann", "M13", ore=5)


def ringed():
    """M13 has terrain on all six sides, and a cart may take 3 steps."""
    game = Village(carts={"speed": 3}).terrain(at="M13 N13 M14 L14").next_round()
    return game.terrain(at="L13 M12 N12 K13").produce()


def load(game, allow="", type="load", **goods):
    return game.play(type, "Ann", goods=goods, allow=allow)


def unload(game, allow="", **goods):
    return load(game, allow, "unload", **goods)


def test_common_goods_reach_storage_by_cart():
    game = load(with_common("logging-shed").produce(Ann="M13 2").cart("Ann", "common:m13"), logs=2)
    assert (game.carts(), game.hexes()["M13"]["goods"]) == ([("M13", {"logs": 2})], {})
    game.next_round().produce().cart("Ann", "Home")
    assert (game.carts(), game.holds()) == ([("home", {})], {"logs": 4, "grain": 2})
    assert game.said() == ["Ann's cart goes from M13 to home", "carted home"]


def test_loading_and_unloading_are_free_before_and_after_a_step():
    game = unload(load(at_m13().next_round().produce(), ore=3).cart("Ann", "N13"), ore=2)
    assert game.carts() == [("N13", {"ore": 1})]
    assert [game.hexes()[at]["goods"] for at in ("M13", "N13")] == [{"Ann": {"ore": 2}}] * 2


def test_a_cart_moves_one_hex_in_a_round():
    phrases = "Ann's cart has taken its 1 step", f"carts.speed = 1 {RULEBOOKS}", f'"every-round" {OURS}'
    with refused("cart-moved", *phrases, player="Ann", steps=1, speed=1):
        at_m13().cart("Ann", "N13")
    game = at_m13().cart("Ann", "N13", allow="cart-moved")
    with refused("cart-moved", player="Ann", steps=2, speed=1):
        game.cart("Ann", "N14")


def test_a_faster_cart_takes_more_steps():
    game = at_m13(carts={"speed": 2}).cart("Ann", "N13")
    with refused("cart-moved", "its 2 steps"):
        game.cart("Ann", "N14")


def test_every_players_cart_moves_every_round_whoever_is_there():
    assert at_m13().cart("Bo", "M13").carts("Bo") == [("M13", {})]


def test_on_own_turn_only_the_active_players_cart_steps_but_any_may_load():
    game = at_m13(carts_move="own-turn").next_round().produce().cart("Bo", "M13")
    with refused("cart-moved", "only the active player's carts move, and that is Bo, not Ann"):
        game.cart("Ann", "N13")
    assert load(game, ore=1).carts() == [("M13", {"ore": 1})]


def test_a_step_goes_to_a_neighbour_and_that_is_the_rulebooks():
    phrases = "at M13, which is not one step from N14 |", "from M13 it can reach N13, M14 or home"
    with refused("cart-range", *phrases, never=OUR_RULING, at="M13", to="N14"):
        at_m13(carts={"speed": 2}).cart("Ann", "N14")


def test_standing_still_is_not_a_step():
    with refused("cart-range", "is at home already", at="home", to="home"):
        carting().cart("Ann", "home")
    with refused("cart-range", "is at M13 already"):
        at_m13(carts={"speed": 2}).cart("Ann", "M13")


def test_home_is_one_step_from_the_edge_only_and_that_is_ours():
    with refused("cart-range", "M13 has terrain on every side", OUR_RULING, at="home", to="M13"):
        ringed().cart("Ann", "M13")
    with refused("cart-range", "M13 has terrain on every side", OUR_RULING, at="M13", to="home"):
        ringed().cart("Ann", "N13").cart("Ann", "M13").cart("Ann", "home")


def test_a_waived_range_is_one_step_however_far():
    game = at_m13(carts={"speed": 3}).cart("Ann", "N14", allow="cart-range").cart("Ann", "home")
    with refused("cart-moved"):
        game.cart("Ann", "M13")


def test_a_cart_keeps_to_terrain():
    with refused("no-terrain", "O13 in the common area", "section 9", OUR_RULING, "reach M13, N13", at="O13"):
        carting().cart("Ann", "O13")
    with refused("no-terrain", "it can reach nothing yet"):
        Village().produce().cart("Ann", "M13")


@pytest.mark.parametrize("to", ["hom", "Bo:M13"])
def test_a_cart_goes_to_a_common_hex_or_home(to):
    with refused("unknown-name", "such as M13, or home", name=to, kind="place"):
        carting().cart("Ann", to)


def test_capacity_counts_all_goods_and_is_ours():
    game = load(at_m13().give("Ann", "M13", logs=1), ore=2, logs=1)
    phrases = "carries up to 4 and has room for 1, not 2", f"carts.capacity = 4 {OURS}"
    with refused("cart-full", *phrases, player="Ann", loads=2, room=1, capacity=4):
        load(game, ore=2)
    assert load(game, ore=1).carts() == [("M13", {"ore": 3, "logs": 1})]
    assert load(game, "cart-full", ore=2).carts() == [("M13", {"ore": 5, "logs": 1})]


def test_an_adjustment_may_overfill_a_cart():
    game = at_m13().give("Ann", "cart", logs=6)
    with refused("cart-full", "room for 0, not 1"):
        load(game, ore=1)


def test_a_cart_loads_only_its_owners_goods_on_its_hex():
    game = at_m13().give("Bo", "M13", logs=1)
    with refused("cannot-pay", "cannot load that", "0 logs on M13", "Ann has 2 logs in storage"):
        load(game, logs=1)


def test_a_cart_unloads_only_what_it_carries():
    with refused("cannot-pay", "cannot unload that", "1 ore on cart", "Ann has 4 ore on M13", never="cart 1"):
        unload(load(at_m13(), ore=1), ore=2)
    assert unload(load(at_m13(), ore=1), "cannot-pay", ore=2).hexes()["M13"]["goods"] == {"Ann": {"ore": 5}}


def test_when_payment_is_waived_capacity_is_judged_on_what_is_really_taken():
    assert load(at_m13().give("Ann", "M13", ore=-1), "cannot-pay", ore=9).carts() == [("M13", {"ore": 4})]
    with refused("cart-full", "not 5"):
        load(at_m13(), "cannot-pay", ore=9)


def test_missing_goods_are_traced_to_where_they_lie():
    game = with_common("logging-shed").produce(Ann="M13 2")
    made = game.line_number
    load(game.cart("Ann", "M13"), logs=1)
    phrases = f"Ann has 1 log on M13, put there at line {made} |", "Ann has 1 log on cart 1, at M13"
    with refused("cannot-pay", *phrases, never="in storage"):
        game.play("discard", "Ann", goods={"logs": 3})
    unload(game, logs=1)
    with refused("cannot-pay", f"2 logs on M13, put there at line {game.line_number} |"):
        game.play("discard", "Ann", goods={"logs": 3})


@pytest.mark.parametrize("move", [load, unload])
def test_nothing_is_loaded_or_unloaded_at_home(move):
    with refused("cart-at-home", "Ann's cart is at home", OUR_RULING, f'"hex-then-storage" {OURS}'):
        move(carting(), logs=1)


def test_under_hex_only_a_cart_loads_and_unloads_at_home():
    game = unload(load(carting(common_inputs="hex-only"), logs=2, grain=1), logs=1)
    assert (game.carts(), game.holds()) == ([("home", {"logs": 1, "grain": 1})], {"logs": 1, "grain": 1})
    assert game.play("position", players={"Bo": {"houses": 1}}).holds() == {"logs": 1, "grain": 1}


def test_each_cart_has_its_own_steps_and_load():
    game = at_m13(carts={"count": 2}).cart("Ann", "M13", cart=2).play("load", "Ann", goods={"ore": 4}, cart=2)
    assert load(game, ore=1).carts() == [("M13", {"ore": 1}), ("M13", {"ore": 4})]
    with refused("cart-moved", "Ann's cart 2 has taken"):
        game.cart("Ann", "N13", cart=2)
    with refused("mismatch", "on cart:2: the table has 1, the referee 4"):
        game.play("expect", "Ann", at="Cart:2", holds={"ore": 1})


@pytest.mark.parametrize("number", [0, 2])
def test_a_cart_that_the_player_lacks_is_unknown(number):
    with refused("unknown-name", f"Ann has 1 cart, so there is no cart {number}", f"carts.count = 1 {OURS}"):
        carting().cart("Ann", "M13", cart=number)


@pytest.mark.parametrize(("at", "ore"), [(None, 0), ("M13", 3), ("common:M13", 3), ("N13", 0), ("cart", 2)])
def test_a_checkpoint_counts_the_goods_at_a_place(at, ore):
    with refused("mismatch", f"the table has 9, the referee {ore}"):
        load(at_m13(), ore=2).play("expect", "Ann", at=at, holds={"ore": 9})


@pytest.mark.parametrize("at", ["O13", "home", "cart:2", "cart:x"])
def test_an_adjustment_needs_a_place_that_exists(at):
    with refused("unknown-name"):
        carting().give("Ann", at, ore=1)
