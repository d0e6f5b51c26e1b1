"""What programs read: each line in its one spelling, and what followed from it."""

import msgspec

from tests.games.thorganby.village import Village, with_common


def spelt(game, field):
    line = game.referee.canonical()
    return msgspec.to_builtins(getattr(line, field))


def test_the_header_names_only_unusual_boards():
    boards = {"hills": {"mountain": ["A1"]}}
    assert spelt(Village(settled=False, header={"boards": {"ann": "Standard"}}), "boards") is None
    assert spelt(Village(settled=False, boards=boards, header={"boards": {"bo": "HILLS"}}), "boards") == {
        "Bo": "hills"
    }


def test_tiles_are_spelt_by_id_and_label():
    assert spelt(Village(settled=False).settle("Ann", "Farm 4,5 Acre", "FARM e5"), "buildings") == [
        {"building": "farm", "at": "D5", "name": "Acre"},
        {"building": "farm", "at": "E5"},
    ]
    game = Village().terrain("Forest", "a1 2,1 c1 d1")
    assert (spelt(game, "terrain"), spelt(game, "at")) == ("forest", ["A1", "B1", "C1", "D1"])
    game.next_round().build("Logging Shed", "1,1")
    assert (spelt(game, "building"), spelt(game, "at")) == ("logging-shed", "A1")
    assert spelt(game.next_round().discard_tile("MINE"), "tile") == "mine"


def test_buildings_are_spelt_by_place():
    game = with_common("sawmill").plan("Bo", "farm 2")
    assert spelt(game, "send") == [{"to": "Bo:D5", "settlers": 2}]
    assert spelt(game.produce("sawmill", "d5", Ann="M13 2"), "order") == ["common:M13", "Bo:D5"]


def test_carts_goods_and_places_are_spelt_plainly():
    game = Village().terrain().produce()
    assert spelt(game.cart("Ann", "common:13,13"), "to") == "M13"
    assert spelt(game.give("Ann", "m13", ingots=1), "at") == "M13"
    assert spelt(game.play("load", "Ann", goods={"Metal Ingots": 1, "ore": 0}), "goods") == {"ingots": 1}
    assert spelt(game.play("expect", "Ann", at="CART:1", holds={"ingots": 1}), "at") == "cart"
    assert spelt(game.give("Ann", ore=1), "at") is None


def test_each_deed_tells_programs_who_did_what_and_where():
    def deed(game, kind):
        (effect,) = game.events(kind)
        return effect.player, effect.subject, effect.amount, effect.place

    game = Village(house={"cost": {}})
    assert deed(game.terrain(), "terrain") == ("Ann", "forest", 1, "common")
    assert deed(game.produce().cart("Bo", "M13"), "cart") == ("Bo", "", 1, "M13")
    assert deed(game.house(), "house") == ("Ann", "", 1, "")
    assert deed(game.next_round().build("mill", "E5", "home"), "build") == ("Bo", "mill", 1, "Bo")
    assert deed(game.next_round().discard_tile(), "discard-tile") == ("Ann", "smithy", 1, "")
