"""Under random rules, every word that the prompt offers leads to an entry that is accepted."""

from random import Random

import pytest

from tests.games.little_town.town import Town
from tests.games.thorganby.village import with_common
from tests.playouts import some_steps
from thorganby_cli.cli.prompt.completion import next_words
from thorganby_cli.games import GAMES
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, lines_for
from thorganby_cli.views.public import in_public

_LONGEST_ENTRY = 12


def offered(referee, words):
    return list(dict.fromkeys(hint.typed for hint in next_words(referee, words, "")))


def refusal(referee, words):
    try:
        lines_for(referee.position, Request(" ".join(words)), 0)
    except EntryRefused as refused:
        return refused
    return None


def finish(referee, words, dice):
    """Add offered words at random until the entry is accepted."""
    while refused := refusal(referee, words):
        more = offered(referee, words)
        assert more, (words, refused)
        assert len(words) < _LONGEST_ENTRY, (words, refused)
        words = [*words, *dice.choice(more).split()]


def worth_trying(words, dice):
    """Squares, hexes and trades are many and alike, so a few of them stand for the rest."""
    alike = [word for word in words if word[-1].isdigit() or " " in word]
    return [word for word in words if word not in alike] + dice.sample(alike, min(len(alike), 3))


@pytest.mark.parametrize("game", GAMES)
def test_every_word_that_is_offered_leads_to_an_accepted_entry(game):
    dice, tried = Random(game), 0
    for step in some_steps(game, 0.04):
        referee = in_public(step.game._replay).referee  # what is offered must not depend on a hand
        for player in offered(referee, []):
            words = [player]
            while len(words) < 6 and (more := offered(referee, words)):
                for word in worth_trying(more, dice):
                    finish(referee, [*words, *word.split()], dice)
                    tried += 1
                words += dice.choice(more).split()
    assert tried > 100


def after(game, typed):
    return offered(game.referee, typed.split())


def test_the_words_for_a_cart_follow_from_those_before_them():
    game = with_common("logging-shed", carts={"count": 2, "capacity": 2}).produce()
    game.give("Ann", "M13", logs=2).give("Ann", "N13", logs=3)
    assert after(game, "a") == ["cart:1", "cart:2"]
    assert after(game, "a cart m13") == ["+", "cart:2"]
    assert after(game, "a cart:2 n13") == ["+1logs", "cart:1"]
    assert not refusal(game.referee, ["a", "cart", "m13", "+", "cart:2", "n13"])


@pytest.mark.parametrize("typed", ["a c m13 +2lo", "a c m13 c h", "a c m13 h"])
def test_nothing_follows_several_actions_that_are_typed_while_plans_are_due(typed):
    game = with_common("logging-shed")
    assert game.phase == "plan"
    assert after(game, typed) == []


@pytest.mark.parametrize("entry", ["a + cart home", "a + c h", "a + logs cart home"])
def test_a_plus_alone_is_not_joined_to_the_word_after_it(entry):
    game = (
        with_common("logging-shed")
        .produce()
        .give("Ann", "M13", logs=1)
        .cart("Ann", "M13")
        .next_round()
        .produce()
    )
    load, cart = lines_for(game.position, Request(entry), 0)
    assert (load.goods, cart.to) == ({"logs": 1}, "home")


def test_before_the_meals_are_entered_only_a_turn_is_offered_from_after_them():
    town = (
        Town(setup={"2": {"workers": 1, "houses": 7, "goals": 5, "coins": 0}})
        .to_feeding()
        .give("Ann", fish=1)
    )
    assert "a1" in after(town, "a")
    assert "all-fish" not in after(town, "a goal")
    assert "all-fish" in after(town.play("feed", "Ann", pay={"fish": 1}), "a goal")


def test_coins_and_trades_are_offered_where_a_move_needs_them():
    town = Town().own("Ann", "bakery", "A1").own("Ann", "pawnshop", "B1").to("Ann")
    assert after(town, "a wheat-field e5") == ["coins"]
    assert after(town, "a a2 a1") == ["coins:1wheat"]
    assert "-2fish" in after(town.give("Ann", fish=2), "a a2 b1")
    assert "+2wood" in after(town, "a a2 b1 -2fish")
