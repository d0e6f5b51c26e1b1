"""The program reads the sentences that it prints, and what people write."""

from random import Random

import pytest
from msgspec.structs import replace

from tests.every_game import every_game
from tests.games.little_town.town import Town
from tests.games.thorganby.village import Village, with_common
from tests.helpers import numbered
from tests.random_games import random_matchup
from thorganby_cli.record.reader import encode
from thorganby_cli.referee.judge import canonical, play
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, lines_for
from thorganby_cli.simulation import bot_games

pytestmark = pytest.mark.usefixtures("orchard")


@every_game
def test_every_sentence_reads_back_as_its_move(game):
    dice, seen = Random(game), set()
    for seed in range(60):
        whole = bot_games.play(random_matchup(game, seed, ["random"]), 1)
        position = whole.fresh().position
        for _, line in numbered(whole.played):
            before, kind = position.copy(), position.game.move_types.get(type(line))
            line = canonical(position, play(position, line))
            if kind and ((seed, kind) not in seen or dice.random() < 0.1):
                seen.add((seed, kind))
                text = f"{getattr(line, 'player', '')} {kind.sentence(before.state, line)}"
                read = lines_for(before, Request(text.strip(), is_copy=True, waive=line.allow))[-1]
                assert read == without_what_is_not_said(line), text
        if seed >= 7 and {kind for _, kind in seen} == set(position.game.moves):
            break
    assert {kind for _, kind in seen} == set(position.game.moves)


@pytest.mark.parametrize("entry", ["a forest m13 n13 m14 n14", "a mill he5", "a discard mine"])
def test_the_sentence_of_the_last_tile_says_so(entry):
    position = Village(eras=[]).position
    (line,) = lines_for(position, Request(f"{entry} last"))
    said = position.game.move_types[type(line)].sentence(position.state, line)
    assert lines_for(position, Request(f"Ann {said}")) == [line]


def without_what_is_not_said(line):
    """A sentence keeps a swap's goals secret."""
    return replace(line, discard=None, draw=None) if hasattr(line, "draw") else line


def read(game, text):
    """The lines of an entry, as JSON."""
    return [encode(replace(line, meta=None)) for line in lines_for(game.position, Request(text))]


def refusal(game, text):
    with pytest.raises(EntryRefused) as caught:
        lines_for(game.position, Request(text))
    return caught.value.diagnostic


def planning():
    """Ann has 4 settlers, a shed on D4 and a farm on D5; and a sawmill stands on common M13."""
    return with_common("sawmill", settlers={"tent": 4})


def two_farms():
    game = Village(settled=False, settlers={"tent": 4}).settle("Ann", "logging-shed D4", "logging-shed E4")
    return game.settle("Bo", "farm D5", "farm E5").discard_tile()


def acting():
    """Phase 7. Ann has 8 logs, 8 grain and 2 tools in 12 spaces, 2 planks on M13, and two carts at home."""
    game = with_common("sawmill", carts={"count": 2}, storage={"spaces": 12}).produce()
    return game.give("Ann", logs=6, grain=6, tools=2).give("Ann", at="M13", planks=2)


def town():
    """Ann is to play, with 3 coins, 4 wood and 2 fish. Bo has a Well on A1 and a Pawnshop on C1."""
    game = Town().own("Bo", "well", "A1").own("Bo", "pawnshop", "C1").to("Ann")
    return game.give("Ann", wood=4, fish=2)


@pytest.mark.parametrize(
    ("table", "plain", "shorthand"),
    [
        (lambda: Village(settled=False), "Ann: shed D4, shed E4, farm D5", "a lo d4 lo e4 fa d5"),
        (lambda: Village(settled=False), "a settles farm on d5, sheds on d4 and e4", "a fa d5 lo d4 lo e4"),
        (Village, "Ann lays a forest on M13, N13, M14 and N14", "a forest m13 n13 m14 n14"),
        (Village, "a builds a mill at home on E5", "a mill he5"),
        (Village, "mill e5 home", "a mill he5"),
        (Village, "a mi he5", "a mill he5"),
        (planning, "Ann: 2 farm", "a hd5"),
        (planning, "a 2 to shed", "a hd4"),
        (planning, "a two on the farm, one on the sawmill", "a hd5 m13/1"),
        (planning, "a farm 1 shed 2", "a hd5/1 hd4"),
        (planning, "a 1 farm 2 shed", "a hd5/1 hd4"),
        (planning, "a sends 2 settlers to the common sawmill", "a m13"),
        (planning, "a home d4 and m13", "a hd4 m13"),
        (planning, "a pass", "a -"),
        (planning, "a stays home", "a -"),
        (planning, "a 1 farm, keeps 3 home", "a hd5/1"),
        (Village, "a builds a mill on e5", "a mill he5"),
        (lambda: Village().produce(), "next round", "."),
        (lambda: Village().produce(), "done", "."),
        (acting, "Ann's second cart goes to M13 and picks up 2", "a c:2 m13 +2pl"),
        (acting, "a cart 2 m13 load 2", "a c:2 m13 +2pl"),
        (acting, "a takes her cart 2 to m13 and builds a house", "a c:2 m13 house"),
        (town, "a b2, pays Bo to use the well", "a b2 a1"),
        (town, "a b2 rents Bo's well", "a b2 a1"),
        (planning, "Ann: nothing", "a -"),
        (acting, "Ann builds a house", "a h"),
        (acting, "a d 2 logs", "a d 2lo"),
        (acting, "a discards 2 to", "a d 2tools"),
        (acting, "a discards a log and two grain", "a d 1lo 2gr"),
        (acting, "a moves cart 2 to M13 and loads 2 planks", "a c:2 m13 +2pl"),
        (acting, "a cart 2 to m13, load all", "a c:2 m13 +"),
        (acting, "a = 8 logs", "a = 8lo"),
        (acting, "a = logs 8 grain 8", "a = 8lo 8gr"),
        (acting, "Ann has 8 logs, 8 grain and no ore", "a = 8lo 8gr 0ore"),
        (acting, "Ann has 2 planks on M13", "a = 2pl at:m13"),
        (acting, "Bo has 2 logs and 2 points", "b = 2lo 2"),
        (acting, "a adj +1 log -2 grain : a miscount", "a adj +1lo -2gr : a miscount"),
        (acting, "position a home shed d4 farm d5 5 houses", "position a home lo d4 fa d5 5houses"),
        (town, "a f5 bakery", "a bakery f5"),
        (town, "Ann builds a field on F5", "a wheat-field f5"),
        (town, "a b2 well", "a b2 a1"),
        (town, "Ann puts a worker on B2 and uses the well", "a b2 a1"),
        (town, "a b2 pawnshop gives 2 fish takes 1 wood and 1 stone", "a b2 c1 -2fi +wo +st"),
        (town, "a builds the gold mine on f5 with coins for 1 stone", "a gold f5 coins:st"),
        (town, "a b2 pawnshop 2 wood for 2 fish, well", "a b2 c1 -2wo +2fi a1"),
        (town, "a builds the gold mine on f5 using coins", "a gold f5 coins"),
        (lambda: Town().own("Bo", "wheat-field", "A1", "B1").to("Ann"), "a b2 all", "a b2 a1 b1"),
        (planning, "a 1 sawmill and d5", "a m13/1 hd5"),
        (two_farms, "b both farms", "b hd5 he5"),
        (lambda: acting().give("Ann", at="M13", planks=7), "a c:1 m13 +", "a c:1 m13 +4pl"),
        (town, "a b2 all but the pawnshop", "a b2 a1"),
        (lambda: town().give("Ann", coins=3), "Ann declares the goal six coins", "a goal six-coins"),
        (
            lambda: Town().play("position", phase="round-end").give("Ann", fish=5).give("Bo", fish=5),
            "feed",
            ".",
        ),
        (town, "a buys a stone", "a buy 1st"),
        (town, "Ann has 4 wood and 0 points", "a = 4wo 0vp"),
    ],
)
def test_plain_words_read_as_the_shorthand(table, plain, shorthand):
    assert read(table(), plain) == read(table(), shorthand)


def test_two_readings_are_refused_with_both():
    game = (
        Village(settled=False)
        .settle("Ann", "logging-shed D4", "logging-shed E4")
        .settle("Bo", "farm D5", "farm E5")
    )
    found = refusal(game.discard_tile(), "a 2 to shed")
    assert (found.code, len(found.data["matches"])) == ("ambiguous-name", 2)
    assert read(game, "a 1 shed 1 shed") == read(game, "a hd4/1 he4/1")
    assert refusal(acting(), "a discards 2 logs to").code == "ambiguous-name"


@pytest.mark.parametrize(
    ("table", "text", "code"),
    [
        (planning, "a builds a farm on d5", "wrong-phase"),
        (planning, "a sends 2 to the farm m13", "bad-line"),
        (planning, "a 2 farm 2 shed 2 sawmill", "too-many-settlers"),
        (acting, "Ann takes 2 planks", "unknown-name"),
        (acting, "a pass", "bad-line"),
        (acting, "Ann discards all her logs", "bad-line"),
        (town, "a b2 all but the barn", "bad-line"),
        (town, "a b2 all well", "bad-line"),
        (acting, "Ann and Bo build houses", "cannot-pay"),
        (acting, "a cart:2 m13 load planks", "bad-line"),
        (planning, "a 1 farm keeps 1 home 2 shed", "bad-line"),
        (acting, "a = 2f", "ambiguous-name"),
        (acting, "Ann has 7 logs", "mismatch"),
        (town, "Bo builds a bakery on f5", "out-of-turn"),
        (town, "a b2 using the well on c1", "bad-line"),
        (town, "f5 !", "bad-line"),
    ],
)
def test_plain_words_never_become_another_move(table, text, code):
    assert refusal(table(), text).code == code


def test_several_players_can_make_the_same_move_in_one_entry():
    game = acting().give("Bo", logs=4, grain=4)
    assert read(game, "Bo and Ann both build a house") == [*read(game, "b h"), *read(game, "a h")]
    # Each might send 2, or 1. And an exchange is one move by two players.
    assert refusal(planning(), "Ann and Bo send 2 to the sawmill").code == "unknown-name"
    assert refusal(Village(custom={"trade": {"text": "Trade."}}), "Ann and Bo trade").code == "unknown-name"


def test_same_is_last_rounds_plan():
    game = planning().produce(Ann="farm 1, M13 2").next_round().discard_tile()
    assert read(game, "a same") == read(game, "a hd5/1 m13")
    assert read(game, "a same as before and 1 to the shed") == read(game, "a hd5/1 m13 hd4/1")
    assert refusal(game, "b same").code == "bad-line"


def test_homeward_moves_each_loaded_cart_and_no_other():
    game = (
        acting().give("Bo", at="N13", ore=1).cart("Ann", "M13").cart("Ann", "M14", cart=2).cart("Bo", "N13")
    )
    game.play("load", "Ann", goods={"planks": 2}).play("load", "Bo", goods={"ore": 1})
    assert refusal(game, "homeward").code == "bad-line"  # each has taken its step
    game.give("Ann", logs=-8).next_round().produce()
    assert read(game, "homeward") == [*read(game, "b c:1 home"), *read(game, "a c:1 home")]
    assert read(game, "a homeward") == read(game, "a c:1 home")


def test_homeward_does_not_choose_between_two_ways():
    game = Village()
    for at in ("M13 N13 M14 N14", "L13 L14 L15 M15", "L12 M12 N12 O12"):
        game.terrain(at=at).next_round()
    game.produce().play("position", players={"Ann": {"carts": [{"at": "M13", "holds": {"ore": 1}}]}})
    assert refusal(game, "homeward").code == "ambiguous-name"
