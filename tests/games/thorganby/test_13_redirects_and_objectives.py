"""The keys that add a type of line: `redirect_lost` and `objectives`."""

import pytest

from tests.driver import refused
from tests.games.thorganby.village import Village, with_common


def outbid(**rules):
    """Ann fills the common logging shed, so Bo loses 2 settlers and Cy 1. Cy has 1 more on her farm."""
    village = Village("Ann Bo Cy", **{"redirect_lost": True} | rules).terrain().next_round()
    village.build("logging-shed", "M13").next_round().build("logging-shed", "N13").next_round()
    return village.plans(Ann="M13 2", Bo="M13 2", Cy="M13 1, farm 1")


def test_a_redirect_can_activate_a_building_alone_or_with_those_already_there():
    village = outbid().redirect("Bo", "home:D4 2").redirect("Cy", "farm 1").produce()
    assert (village.holds("Bo"), village.holds("Cy")) == ({"logs": 4, "grain": 2}, {"logs": 2, "grain": 4})


def test_a_refused_redirect_gets_advice_about_redirects_not_plans():
    with refused("too-many-settlers", "only settlers whose allocation was lost", never="house"):
        outbid().redirect("Cy", "N13 2")
    with refused("bad-allocation", "choose another building", never="each building once"):
        outbid().redirect("Bo", "M13 1")


def test_redirects_commit_in_the_order_of_their_lines():
    village = outbid(buildings={"logging-shed": {"batches": 1}}).redirect("Cy", "N13 1")
    with refused("bad-allocation", "Bo redirects 2 to the logging-shed common:N13, which has room for 1"):
        village.redirect("Bo", "N13 2")
    assert village.redirect("Bo", "N13 1").produce().hexes()["N13"]["goods"] == {"Cy": {"logs": 1}}


@pytest.mark.parametrize(
    ("player", "send", "code", "words"),
    [
        ("Cy", ["N13 2"], "too-many-settlers", "Cy redirects 2 settlers, and lost 1"),
        ("Ann", ["N13 1"], "too-many-settlers", "lost none"),
        ("Bo", ["M13 1"], "bad-allocation", "is already full"),
        ("Bo", ["N13 1", "N13 1"], "bad-allocation", "twice"),
        ("Bo", ["Cy:D5 1"], "not-your-home", "another player's home"),
    ],
)
def test_a_redirect_is_held_to_what_was_lost_and_what_fits(player, send, code, words):
    with refused(code, words):
        outbid().redirect(player, *send)


def test_it_comes_once_between_the_last_plan_and_production_and_only_with_the_key():
    for village, words in [
        (outbid(redirect_lost=False), "redirect_lost = false"),
        (outbid().redirect("Bo", "N13 1"), "already redirected"),
        (outbid().redirect("Bo", "N13 1").redirect("Cy", "N13 1"), "already redirected"),
        (outbid().produce(), "too late"),
        (Village(redirect_lost=True).discard_tile().plan("Bo"), "not the time"),
    ]:
        with refused("wrong-phase", words):
            village.redirect("Bo", "farm 1")
    again = outbid().redirect("Bo", "N13 1").next_round().plans(Bo="M13 1", Cy="M13 2")
    assert again.redirect("Cy", "farm 2").said() == [
        "Cy redirects 2 to the farm Cy:D5, which is now activated"
    ]


def test_a_redirected_settler_cannot_also_build():
    rules = {"lost_may_build": True, "house": {"cost": {}}}
    village = outbid(**rules).redirect("Bo", "N13 1").produce().house("Bo")
    assert village.code("house", "Bo") == "no-free-settler"
    assert outbid(**rules).redirect("Bo", "N13 2").produce().code("house", "Bo") == "no-free-settler"


def test_it_outlasts_a_position_and_a_new_name():
    village = outbid().redirect("Bo", "farm 2").play("leave", "Bo", to="Di")
    village.play("position", players={"Di": {"holds": {}}})
    assert village.code("redirect", "Di", send=[]) == "wrong-phase"
    assert village.produce().holds("Di") == {"grain": 2}


def test_moves_offers_what_is_lost_and_where_there_is_room():
    assert outbid().offers("redirect")[1][2] == {
        "settlers": 1,
        "needs": {"Cy:D4": 2, "Cy:D5": 1, "common:N13": 2},
    }


BAKER = {"vp": 4, "needs": {"houses": 1, "goods": {"bread": 2}, "buildings": {"farm": 2}}}
CARDS = {"baker": BAKER, "poet": {"name": "The Bard", "vp": 1}}


def claim(village, player="Ann", objective="baker", **more):
    return village.play("objective", player, objective=objective, **more)


def table(houses=1, bread=2, farms=2, **rules):
    buildings = [{"building": "farm", "at": at} for at in ["D5", "E5"][:farms]]
    ann = {"houses": houses, "holds": {"bread": bread}, "buildings": buildings}
    return Village(objectives=CARDS, **rules).play("position", players={"Ann": ann})


def test_a_claim_scores_for_good_and_costs_nothing():
    village = claim(table())
    assert (village.holds(), village.score()["objectives"], village.score("Bo")["objectives"]) == (
        {"bread": 2},
        4,
        0,
    )
    assert claim(village.give("Ann", bread=-2), objective="the bard").score()["objectives"] == 5


@pytest.mark.parametrize(
    ("short", "words"),
    [({"houses": 0}, "1 house"), ({"bread": 1}, "1 bread in storage"), ({"farms": 1}, "1 farm at home")],
)
def test_one_short_of_anything_is_not_met(short, words):
    with refused("objective-not-met", f"Ann lacks {words}"):
        claim(table(**short))
    assert claim(table(**short), allow="objective-not-met").score()["objectives"] == 4


def test_the_common_area_does_not_count():
    cards = {
        "a": {"vp": 1, "needs": {"buildings": {"sawmill": 1}}},
        "b": {"vp": 1, "needs": {"goods": {"ore": 1}}},
    }
    village = with_common("sawmill", objectives=cards).give("Ann", at="M13", ore=1)
    assert [village.code("objective", "Ann", objective=id_) for id_ in "ab"] == 2 * ["objective-not-met"]


@pytest.mark.parametrize(("claims", "code"), [("first", "objective-taken"), ("each", None)])
def test_a_card_is_claimed_once_in_the_game_or_once_by_each(claims, code):
    village = claim(table(objective_claims=claims), objective="poet")
    assert village.code("objective", "Bo", objective="poet") == code
    assert village.code("position", players={"Bo": {"objectives": ["poet"]}}) == code
    assert village.waive("objective-taken", "objective", "Ann", objective="poet").score()["objectives"] == 2


def test_it_is_claimed_after_setup_and_even_after_the_end():
    assert (
        Village(settled=False, objectives=CARDS).code("objective", "Ann", objective="poet") == "wrong-phase"
    )
    village = Village(objectives=CARDS, final_rounds="one").discard_tile(last=True).next_round(2)
    assert (village.position.winners(), len(village.offers("objective"))) == (["Ann", "Bo"], 2)
    assert claim(village, "Bo", "poet").position.winners() == ["Bo"]


def test_without_cards_there_is_no_claim_and_no_item():
    with refused("unknown-name", "these rules have none"):
        claim(Village())
    assert "objectives" not in Village().score()
