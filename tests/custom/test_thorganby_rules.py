"""Custom rules in Thorganby. In a `Village`, everyone starts with 2 logs, 2 grain and 2 buildings."""

import pytest

from tests.driver import refused
from tests.games.thorganby.village import Village, with_common
from thorganby_cli.custom.applying import read_out
from thorganby_cli.games.thorganby.hexes import read_hex


def rule(when=None, text="The rule's text.", if_=None, **fields):
    return {"text": text, **({"when": when} if when else {}), **({"if": if_} if if_ else {}), **fields}


def village(names="Ann Bo", rules=(), **custom):
    return Village(names, custom=custom, **dict(rules))


def test_setup_gives_by_seat():
    game = village("Ann Bo Cy", late=rule("setup", gain={"ore": "seat - 1"}))
    assert [game.holds(name).get("ore", 0) for name in ("Ann", "Bo", "Cy")] == [0, 1, 2]
    assert not game.position.irregular


@pytest.mark.parametrize(("names", "tiles"), [("Ann Bo", 1), ("Ann Bo Cy", 3)])
def test_setup_sets_a_fixed_key_by_the_number_of_players(names, tiles):
    short = rule("setup", if_="players == 2", set={"eras": [{"terrain": {"forest": 1}}]})
    game = village(names, {"eras": [{"terrain": {"forest": 3}}]}, short=short)
    assert game.state.rules.eras[0].terrain == {"forest": tiles}


def test_a_set_holds_for_one_round_and_keeps_the_other_amounts():
    drought = rule(
        "round-start", if_="round == 2", set={"buildings.farm.makes.grain": 3, "house.cost.logs": 1}
    )
    game, seen = village(rules={"storage": {"spaces": 20}}, drought=drought), []
    for _ in range(3):
        seen.append((game.produce(Ann="farm 2").holds()["grain"], game.state.rules.house.cost))
        game.next_round()
    assert seen == [
        (4, {"logs": 6, "grain": 6}),
        (10, {"logs": 1, "grain": 6}),
        (12, {"logs": 6, "grain": 6}),
    ]


def test_a_rules_line_outlasts_a_rounds_set_but_yields_to_it():
    game = village(dear=rule("round-start", if_="round == 1", set={"scoring.house": 9}))
    game.change(scoring={"house": 5})
    assert game.state.rules.scoring.house == 9
    assert game.next_round().state.rules.scoring.house == 5


def test_a_set_is_gone_before_the_final_score():
    game = village(boom=rule("round-start", set={"buildings.farm.vp": 10}))
    assert game.score()["buildings"] == 11
    assert game.play("stop").score()["buildings"] == 2


def test_upkeep_takes_what_there_is_and_charges_for_the_rest():
    game = village(upkeep=rule("round-end", pay={"grain": "settlers + 1"}, unpaid={"vp": -2})).next_round()
    assert (game.holds(), game.score()["upkeep"], game.score().get("adjustments", 0)) == ({"logs": 2}, -2, 0)
    assert game.said("custom")[0] == "upkeep: Ann pays 2 grain, cannot pay 1 grain and loses 2 vp"


def test_a_gain_at_the_end_of_a_round_overflows_only_in_the_next():
    game = village(glut=rule("round-end", gain={"ore": 20})).next_round().produce()
    assert game.holds()["ore"] == 20
    assert game.code("end-round") == "storage-full"


def test_rules_go_by_id_and_none_sets_off_another():
    game = village(
        second=rule("round-end", if_="held('ore') == 1", gain={"planks": 1}),
        first=rule("round-end", gain={"ore": 1}),
        zero=rule("round-end", pay={"planks": 1}, gain={"flour": "held('planks')"}),
    ).next_round()
    assert game.holds() == {"logs": 2, "grain": 2, "ore": 1, "flour": 1}


def test_who_a_rule_applies_to_is_settled_before_anyone_pays():
    tax = rule("round-end", for_most="held('logs')", pay={"logs": 2})
    game = village("Ann Bo Cy", tax=tax).give("Ann", logs=1).next_round()
    assert [game.holds(name)["logs"] for name in ("Ann", "Bo", "Cy")] == [1, 2, 2]


def test_rent_goes_to_whoever_placed_the_building():
    rent = rule("produce", if_="area == 'common' and not own", pay={"grain": 1}, to="owner")
    game = with_common("logging-shed", custom={"rent": rent}).produce(Ann="M13 1", Bo="M13 1")
    assert (game.holds("Ann")["grain"], game.holds("Bo")["grain"]) == (3, 1)


def test_a_gain_at_produce_lands_with_the_output():
    game = with_common("logging-shed", custom={"luck": rule("produce", gain={"ore": "sent"})})
    game.produce(Ann="M13 2", Bo="farm 2")
    assert (game.holds("Ann").get("ore"), game.holds("Bo")["ore"]) == (None, 2)
    assert game.state.player("Ann").on_hex(read_hex("M13")).goods == {"logs": 2, "ore": 2}


@pytest.mark.parametrize(("logs", "points"), [(0, 1), (-2, 0)])
def test_a_building_whose_input_nobody_paid_did_not_work(logs, points):
    game = village(pride=rule("produce", gain={"vp": 1})).build("sawmill", "E4", "home")
    (game.give("Ann", logs=logs) if logs else game).produce(Ann="sawmill 2")
    assert game.score()["pride"] == points


@pytest.mark.parametrize(("sent", "points"), [(2, 1), (1, 0)])
def test_a_building_that_makes_nothing_works_when_it_is_staffed(sent, points):
    chapel = {"chapel": {"terrain": ["forest"], "settlers": 2, "makes": {}, "vp": 0}}
    game = village(rules={"buildings": chapel}, worship=rule("produce", gain={"vp": 1}))
    assert game.build("chapel", "E4", "home").produce(Ann=f"chapel {sent}").score()["worship"] == points


def test_beside_counts_neighbouring_hexes():
    # D4 touches E4, a forest, and D5, a field with the farm.
    gain = {"ore": "beside('forest')", "planks": "beside('farm')", "flour": "beside('mountain')"}
    game = village(view=rule("produce", gain=gain)).produce(Ann="logging-shed 2")
    assert game.holds() == {"logs": 4, "grain": 2, "ore": 1, "planks": 1}


def test_a_forbidden_place_is_refused_with_the_text_and_can_be_waived():
    game = village(
        town=rule("build", "No sawmill at home.", "building == 'sawmill' and area == 'home'", forbid=True)
    )
    with refused("custom-rule", "No sawmill at home."):
        game.build("sawmill", "E4", "home")
    assert game.build("sawmill", "E4", "home", allow="custom-rule").position.irregular


def test_a_tile_with_only_forbidden_places_may_be_discarded():
    assert Village().code("discard-tile", "Ann", tile="sawmill") == "tile-fits"
    game = village(town=rule("build", if_="area == 'home'", forbid=True))
    assert game.code("discard-tile", "Ann", tile="sawmill") is None


def test_starting_buildings_are_not_a_build():
    game = village(ban=rule("build", forbid=True), fee=rule("build", pay={"logs": 1}))
    assert (game.phase, game.holds()["logs"]) == ("tile", 2)


def test_a_plan_is_judged_for_each_allocation():
    game = with_common("logging-shed", custom={"cap": rule("plan", if_="sent_common > 1", forbid=True)})
    codes = [
        game.code("plan", "Ann", send=[{"to": to, "settlers": n}])
        for to, n in (("M13", 2), ("M13", 1), ("farm", 2))
    ]
    assert codes == ["custom-rule", None, None]


def test_amounts_follow_a_house_and_a_terrain_tile():
    game = village(
        feast=rule("house", gain={"vp": "houses"}),
        survey=rule("terrain", if_="terrain == 'forest'", gain={"ore": "common_hexes('forest')"}),
    )
    game.terrain().give("Ann", logs=4, grain=4).produce().house()
    assert (game.holds(), game.score()["feast"]) == ({"ore": 4}, 1)


def test_last_place_goes_first_and_a_tie_goes_clockwise():
    last = rule("round-end", for_most="-score", first=True)
    assert village("Ann Bo Cy", trail=last).give("Bo", vp=1).next_round().active == "Cy"
    assert village("Ann Bo Cy", trail=last).give("Ann", vp=-1).next_round().active == "Ann"
    assert village("Ann Bo Cy", trail=last).next_round().active == "Bo"


def test_ends_ends_the_game_with_no_final_turns_and_no_new_round():
    game = village(
        winter=rule("round-end", if_="round == 2", ends=True), sun=rule("round-start", gain={"ore": 1})
    )
    assert (game.next_round(2).game.result.status, game.holds()["ore"]) == ("finished", 2)


def test_an_end_rule_is_provisional_shares_ties_and_is_never_a_use():
    most = rule("end", if_="held('ore') > 0", for_most="held('ore')", gain={"vp": "6 // tied + uses()"})
    game, points = village("Ann Bo Cy", miner=most), []
    for name in ("Ann", "Bo", "Bo"):
        game.give(name, ore=1)
        points.append([game.score(each)["miner"] for each in ("Ann", "Bo")])
    assert points == [[6, 0], [3, 3], [0, 6]]


def test_score_leaves_out_end_rules():
    game = village(double=rule("end", gain={"vp": "score"}), triple=rule("end", gain={"vp": "score"}))
    assert game.player().total == 6


def test_each_applies_once_for_each_building():
    game = village(
        tax=rule("round-end", each="building", pay={"logs": 1}),
        barns=rule("end", each="building", if_="building == 'farm'", gain={"vp": 5}),
    ).next_round()
    assert (game.holds(), game.score()["barns"]) == ({"grain": 2}, 5)


def test_a_player_who_has_left_is_passed_over_but_is_paid():
    custom = {
        "rent": rule("produce", pay={"grain": 1}, to="owner"),
        "sun": rule("round-end", gain={"ore": 1}),
    }
    game = with_common("logging-shed", "Ann Bo Cy", custom=custom)
    before = game.holds("Cy")
    game.play("leave", "Cy").produce(Ann="M13 2").next_round()
    assert game.holds("Cy") == before | {"grain": 3}


def test_an_amount_of_goods_is_never_below_0_and_never_past_a_million():
    gain = {"logs": "0 - 5", "ore": "7 // 0 + 7 % 0", "vp": "1000000 * 1000000"}
    game = village(odd=rule("setup", gain=gain))
    assert (game.holds(), game.score()["odd"]) == ({"logs": 2, "grain": 2}, 1_000_000)


def test_an_automatic_rule_stops_at_its_limit():
    game = village(rules={"settlers": {"tent": 4}}, tip=rule("produce", gain={"vp": 1}, limit=1))
    assert game.produce(Ann="farm 2, logging-shed 2").score()["tip"] == 1


MARKET = rule("action", "Turn 2 logs into 1 plank.", pay={"logs": 2}, gain={"planks": 1})


def test_an_action_is_for_phase_7_and_once_a_round():
    game = village(market=MARKET).give("Ann", logs=4)
    assert game.code("custom", "Ann", rule="market") == "wrong-phase"
    assert game.produce().play("custom", "Ann", rule="market").holds() == {"logs": 4, "grain": 2, "planks": 1}
    with refused("custom-rule", "Turn 2 logs into 1 plank."):
        game.play("custom", "Ann", rule="market")
    assert game.next_round().produce().code("custom", "Ann", rule="market") is None


def test_an_action_that_cannot_be_paid_is_refused():
    assert (
        village(market=MARKET).give("Ann", logs=-1).produce().code("custom", "Ann", rule="market")
        == "cannot-pay"
    )


@pytest.mark.parametrize(
    ("pay", "gain", "code"),
    [
        ({"logs": 1, "grain": 1}, {"flour": 1}, None),
        ({"logs": 1}, {"flour": 1}, "custom-rule"),
        ({"logs": 2, "grain": 1}, {"flour": 1}, "custom-rule"),
        ({"logs": 2}, {"ore": 1}, "custom-rule"),
        ({"logs": 2}, {}, "custom-rule"),
        ({"ore": 2}, {"flour": 1}, "cannot-pay"),
    ],
)
def test_chosen_goods_must_fit_their_groups(pay, gain, code):
    game = village(barter=rule("action", pay={"any": 2}, gain={"intermediate": 1})).produce()
    assert game.code("custom", "Ann", rule="barter", pay=pay, gain=gain) == code


def test_legal_moves_lists_each_choice():
    game = village(barter=rule("action", pay={"any": 2}, gain={"ore": 1})).produce()
    paid = [
        move["pay"]
        for move in game.game.legal_moves()
        if move["type"] == "custom" and move["player"] == "Ann"
    ]
    assert paid == [{"logs": 2}, {"logs": 1, "grain": 1}, {"grain": 2}]


def test_an_actions_set_and_first_are_for_the_next_round():
    game = village("Ann Bo Cy", bribe=rule("action", first=True, set={"carts.speed": 3})).produce()
    assert game.play("custom", "Cy", rule="bribe").state.rules.carts.speed == 1
    assert (game.next_round().active, game.state.rules.carts.speed) == ("Cy", 3)
    assert (game.next_round().active, game.state.rules.carts.speed) == ("Ann", 1)


def test_a_position_carries_all_that_the_rules_did_and_sets_none_off():
    custom = {
        "market": MARKET | {"gain": {"vp": 2}, "first": True},
        "rent": rule("produce", pay={"grain": 1}, to="owner"),
        "sun": rule("round-start", gain={"ore": 1}, set={"carts.speed": 2}),
    }
    played = with_common("logging-shed", custom=custom).produce().play("custom", "Ann", rule="market")
    resumed = Village(settled=False, custom=custom)
    resumed.game.play(played.exported)
    assert resumed.position.players() == played.position.players()
    assert resumed.state.rules.carts.speed == 2
    assert resumed.code("custom", "Ann", rule="market") == "custom-rule"
    for game in (played, resumed):
        game.next_round().produce(Bo="M13 2")
    assert (resumed.active, resumed.position.players()) == ("Ann", played.position.players())


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        ("rank(held('ore'))", [1, 3, 1]),
        ("level(held('ore'))", [2, 1, 2]),
        ("highest(seat) * 10 + lowest(seat)", [31, 31, 31]),
        ("total(held('ore'))", [4, 4, 4]),
        ("left(seat) * 10 + right(seat)", [23, 31, 12]),
    ],
)
def test_a_formula_can_compare_the_players(formula, values):
    game = village("Ann Bo Cy", bonus=rule("end", gain={"vp": formula})).give("Ann", ore=2).give("Cy", ore=2)
    assert [game.score(name)["bonus"] for name in ("Ann", "Bo", "Cy")] == values


def test_a_building_can_wear_out_and_a_position_remembers_it():
    custom = {
        "dig": rule("produce", if_="building == 'farm'"),
        "dry": rule("plan", if_="uses_here('dig') >= 2", forbid=True),
    }
    played = Village(custom=custom).produce(Ann="farm 2", Bo="farm 2").next_round().produce(Ann="farm 2")
    resumed = Village(settled=False, custom=custom)
    resumed.game.play(played.next_round().discard_tile().exported)
    for game in (played, resumed):
        codes = [game.code("plan", name, send=[{"to": "farm", "settlers": 2}]) for name in ("Ann", "Bo")]
        assert codes == ["custom-rule", None]


def test_with_nothing_to_pay_the_gain_goes_to_the_owner():
    royalty = rule("produce", if_="lead and owner_sent == 0", gain={"vp": 1}, to="owner")
    game = with_common("logging-shed", "Ann Bo Cy", custom={"royalty": royalty}).produce(
        Ann="M13 1", Bo="M13 1"
    )
    assert [game.score(name)["royalty"] for name in ("Ann", "Bo", "Cy")] == [0, 0, 1]


def test_a_lost_allocation_is_counted_once():
    pity = rule("round-end", gain={"ore": "lost_allocations", "planks": "lost"})
    game = with_common("logging-shed", custom={"pity": pity}).produce(Ann="M13 2", Bo="M13 2").next_round()
    assert game.holds("Bo") == {"logs": 2, "grain": 2, "ore": 1, "planks": 2}


def test_a_rule_follows_a_carts_step():
    custom = {
        "toll": rule("cart", if_="terrain == 'forest'", pay={"grain": 1}),
        "delivery": rule("cart", if_="area == 'home'", gain={"vp": "carried('logs')"}),
    }
    game = with_common("logging-shed", custom=custom).produce(Ann="M13 2").cart("Ann", "M13")
    game.play("load", "Ann", goods={"logs": 2}).next_round().produce().cart("Ann", "home")
    assert (game.holds(), game.score()["delivery"]) == ({"logs": 4, "grain": 1}, 2)


def test_a_carts_step_can_be_forbidden():
    game = with_common(
        "logging-shed", custom={"mire": rule("cart", if_="not built_on", forbid=True)}
    ).produce()
    assert game.code("cart", "Ann", to="N13") == "custom-rule"
    assert [move["to"] for move in game.game.legal_moves() if move["type"] == "cart"] == ["M13", "M13"]


def test_a_loaded_cart_can_be_slower():
    slow = rule("cart", if_="carried() and steps > 1", forbid=True)
    game = with_common("logging-shed", carts={"speed": 3}, custom={"slow": slow}).produce(Ann="M13 2")
    assert game.cart("Ann", "M13").code("cart", "Ann", to="N13") is None
    game = with_common("logging-shed", carts={"speed": 3}, custom={"slow": slow}).produce(Ann="M13 2")
    game.cart("Ann", "M13").play("load", "Ann", goods={"logs": 2})
    assert game.code("cart", "Ann", to="N13") == "custom-rule"


def test_planned_counts_the_plan_that_is_judged_and_no_secret_one():
    game = village(rest=rule("plan", if_="total(planned) > 1", forbid=True)).discard_tile()
    assert game.code("plan", "Ann", send=[{"to": "farm", "settlers": 2}]) == "custom-rule"
    assert game.plan("Ann", "farm 1").code("plan", "Bo", send=[{"to": "farm", "settlers": 1}]) is None


def test_free_settlers_are_those_that_the_plan_kept_back():
    game = village(odd=rule("action", gain={"ore": "free"})).produce(Ann="farm 1")
    assert game.play("custom", "Ann", rule="odd").holds()["ore"] == 1


def test_goods_on_common_hexes_can_spoil():
    rot = rule("round-end", pay={"logs": "lying('logs') + 1"}, unpaid={"vp": -1}, **{"from": "common"})
    game = with_common("logging-shed", custom={"rot": rot})
    before = game.score()["rot"]
    game.produce(Ann="M13 2").next_round()
    assert game.state.players[0].on_hexes[read_hex("M13")].goods == {"logs": 0}
    assert (game.holds()["logs"], game.score()["rot"] - before) == (2, -1)


def test_a_rule_that_removes_a_building_does_not_free_its_settlers():
    game = village(collapse=rule()).produce(Ann="farm 2")
    left = {"Ann": {"buildings": [{"building": "logging-shed", "at": "D4"}]}}
    assert game.code("position", players=left, rule="collapse") == "wrong-phase"
    assert game.next_round().code("position", players=left, rule="collapse") is None


def test_joined_is_the_largest_area():
    game = village(wood=rule("end", gain={"vp": "joined('forest') * 10 + joined()"}))
    assert game.score()["wood"] == 24


def test_an_event_applies_to_everyone_and_its_set_holds_for_this_round():
    game = village(rats=rule("event", pay={"grain": 1}, set={"carts.speed": 0}))
    game.play("adjust", "Bo", change={}, rule="rats")
    assert (game.holds("Ann")["grain"], game.holds("Bo")["grain"], game.state.rules.carts.speed) == (1, 1, 0)
    assert (game.next_round().state.rules.carts.speed, game.position.irregular) == (1, False)
    assert game.discard_tile().plan("Ann").code("adjust", "Bo", change={}, rule="rats") == "wrong-phase"


def test_a_position_in_a_new_round_has_that_rounds_values_but_none_of_its_amounts():
    frost = rule("round-start", if_="round == 4", set={"carts.speed": 0}, gain={"ore": 1})
    game = village(frost=frost).play("position", round=4)
    assert (game.state.rules.carts.speed, game.holds().get("ore")) == (0, None)
    assert game.play("position", round=5).state.rules.carts.speed == 1
    assert game.play("position", round=4, custom={"set": []}).state.rules.carts.speed == 1


def test_for_most_compares_everyone_though_one_player_moves():
    game = village(boom=rule("produce", for_most="held('ore')", gain={"vp": 1})).give("Bo", ore=1)
    game.produce(Ann="farm 2", Bo="farm 2")
    assert [game.score(name)["boom"] for name in ("Ann", "Bo")] == [0, 1]


def test_rent_in_points_moves_between_the_scores_and_an_owner_pays_none():
    rent = rule("produce", pay={"vp": 2, "ore": 1}, unpaid={"vp": -1}, to="owner")
    game = with_common("logging-shed", custom={"rent": rent}).produce(Ann="M13 1", Bo="M13 1")
    assert [game.score(name)["rent"] for name in ("Ann", "Bo")] == [2, -3]
    assert game.said("custom")[1] == "rent: Bo pays 2 vp to Ann, cannot pay 1 ore and loses 1 vp"


def test_with_no_known_owner_the_supply_is_paid_and_nobody_gains():
    custom = {
        "toll": rule("cart", pay={"grain": 1}, to="owner"),
        "royalty": rule("cart", gain={"ore": 1}, to="owner"),
    }
    game = Village(custom=custom).terrain().produce().cart("Bo", "M13")
    assert (game.holds("Ann"), game.holds("Bo")) == ({"logs": 2, "grain": 2}, {"logs": 2, "grain": 1})


def test_an_event_sets_off_no_other():
    game = village(rats=rule("event", pay={"grain": 1}), fire=rule("event", pay={"logs": 1}))
    assert game.play("adjust", "Bo", change={}, rule="rats").holds() == {"logs": 2, "grain": 1}


def test_a_rule_that_forbids_is_not_used_by_a_move_that_was_allowed():
    game = village(ban=rule("build", forbid=True), count=rule("end", gain={"vp": "uses('ban')"}))
    assert game.build("sawmill", "E4", "home", allow="custom-rule").score()["count"] == 0


def test_the_sets_of_one_round_add_up():
    game = village(
        roads=rule("round-start", set={"carts.speed": 2}), wagons=rule("event", set={"carts.capacity": 9})
    ).play("adjust", "Bo", change={}, rule="wagons")
    assert (game.state.rules.carts.speed, game.state.rules.carts.capacity) == (2, 9)


def test_what_the_referee_applied_is_read_out():
    game = village(
        idle=rule("round-end", gain={"ore": 0}),
        pay=rule("round-end", gain={"ore": "seat"}),
        roads=rule("round-start", "Carts are quick.", set={"carts.speed": 2}),
        bribe=rule("action", "Carts hold more.", gain={"ore": 1}, set={"carts.capacity": 9}),
    )
    assert read_out(game.produce().play("custom", "Ann", rule="bribe").events()) == []
    assert read_out(game.next_round().events()) == [
        "pay: Ann gains 1 ore; Bo gains 2 ore.",
        "bribe: Carts hold more.",
        "roads: Carts are quick.",
    ]


def test_an_action_for_the_most_is_shared_by_a_tie_and_can_be_allowed_to_another():
    prize = rule(
        "action", for_most="held('logs')", pay={"grain": "seat - 1"}, gain={"vp": "6 // tied + uses()"}
    )
    game = village("Ann Bo Cy", prize=prize).give("Cy", logs=-1).produce().play("custom", "Bo", rule="prize")
    for _ in range(2):
        game.give("Cy", grain=1).play("custom", "Cy", rule="prize", allow="custom-rule")
    assert [(game.score(name)["prize"], game.holds(name)) for name in ("Bo", "Cy")] == [
        (3, {"logs": 2, "grain": 1}),
        (13, {"logs": 1}),
    ]


@pytest.mark.parametrize("declared", [rule(), rule("round-end", gain={"ore": 1})])
def test_only_an_action_can_be_chosen(declared):
    assert village(gift=declared).produce().code("custom", "Ann", rule="gift") == "bad-line"


def test_an_action_is_offered_with_what_is_left_to_choose_from_and_only_while_it_is_open():
    barter = rule("action", if_="seat == 1", pay={"logs": 1, "any": 2}, gain={"intermediate": 1, "vp": 1})
    game = village(barter=barter).produce()
    moves = [move for move in game.game.legal_moves() if move["type"] == "custom"]
    assert moves == [
        {"type": "custom", "player": "Ann", "rule": "barter", "pay": pay, "gain": {good: 1}}
        for pay in ({"logs": 1, "grain": 1}, {"grain": 2})
        for good in ("planks", "flour", "ingots")
    ]
    assert [(player, data) for player, _, data in game.offers("custom")] == [
        ("Ann", {"rule": "barter", "pay": barter["pay"], "gain": barter["gain"]})
    ]
    game.game.play(moves[-1])
    assert (game.holds(), game.offers("custom")) == ({"logs": 1, "ingots": 1}, [])


BUSY = {
    "bribe": rule("action", gain={"vp": 2}, set={"carts.speed": 3}, limit=2),
    "fair": rule("action", gain={"vp": 1}, name="May Day"),
    "flood": rule(),
    "rats": rule("event", set={"carts.capacity": 1}),
}


def busy():
    """Phase 7 of round 2, in which each rule has been used. Ann used `fair` in round 1 too."""
    game = Village(custom=BUSY).produce().play("custom", "Ann", rule="fair").next_round().produce()
    for name, id_ in (("Ann", "fair"), ("Bo", "bribe"), ("Bo", "bribe")):
        game.play("custom", name, rule=id_)
    game.play("rules", set={"scoring": {"house": 3}}, rule="flood")
    return game.play("adjust", "Ann", change={}, rule="rats").play("adjust", "Ann", change={}, rule="rats")


def test_a_position_lists_what_the_rules_did_and_what_it_leaves_out_stays():
    game = busy()
    custom = game.exported["custom"]
    assert (custom["set"], custom["next_set"], custom["table"]["uses"]) == (["rats"], ["bribe"], {"flood": 1})
    assert custom["players"]["Ann"] == {
        "uses": {"fair": 2, "rats": 2},
        "round_uses": {"fair": 1, "rats": 2},
        "points": {"fair": 2},
        "first": False,
    }
    assert game.play("position", custom={"players": {"Ann": {}}}).exported["custom"] == custom


def test_a_position_replaces_a_rules_points_and_the_next_rounds_set():
    game = busy().play("position", custom={"players": {"Ann": {"points": {"fair": 5}}}, "next_set": []})
    assert [game.player(name).total for name in ("Ann", "Bo")] == [2 + 5, 2 + 4]
    assert game.next_round().state.rules.carts.speed == 1


@pytest.mark.parametrize("players", [{"Ann": {}, "ann": {}}, {"Ann": {"uses": {"fair": 1, "May Day": 2}}}])
def test_a_position_cannot_count_anything_twice(players):
    assert Village(custom=BUSY).code("position", custom={"players": players}) == "bad-json"


def test_deleting_a_rule_forgets_its_uses_and_its_set_but_no_others():
    game = busy().change(custom={"bribe": False})
    assert (game.score("Ann")["fair"], game.code("custom", "Ann", rule="fair")) == (2, "custom-rule")
    assert game.state.rules.carts.capacity == 1
    assert game.change(custom={"bribe": BUSY["bribe"]}).code("custom", "Bo", rule="bribe") is None
    assert (game.next_round().state.rules.carts.speed, game.player("Bo").total) == (1, 2 + 4)


def test_only_a_rule_with_points_has_an_item_in_the_score():
    game = village(sun=rule("round-end", gain={"ore": 1}), fame=rule("round-end", gain={"vp": 1}))
    assert game.score().keys() & {"sun", "fame"} == {"fame"}


def test_points_already_given_stay_when_a_rule_moves_to_the_end():
    game = village(fame=rule("round-end", gain={"vp": 3})).next_round()
    assert game.change(custom={"fame": {"when": "end"}}).score()["fame"] == 3 + 3


@pytest.mark.parametrize("changes", [{"house": {"cost": {"logs": 1}}}, {"house.cost": {"logs": 1}}])
def test_a_set_that_is_nested_keeps_the_other_amounts_too(changes):
    assert village(cheap=rule("round-start", set=changes)).state.rules.house.cost == {"logs": 1, "grain": 6}


def test_a_position_that_ends_the_setup_sets_off_no_rule():
    custom = {id_: rule(when, gain={"ore": 1}) for id_, when in (("dowry", "setup"), ("sun", "round-start"))}
    assert Village(settled=False, custom=custom).play("position", round=1).holds().get("ore") is None


def test_a_position_may_hold_a_plan_that_a_rule_forbids():
    game, send = village(ban=rule("plan", forbid=True)).discard_tile(), [{"to": "D5", "settlers": 2}]
    assert game.code("plan", "Ann", send=send) == "custom-rule"
    assert game.code("position", players={"Ann": {"plan": send}}) is None
