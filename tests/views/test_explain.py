import pytest

from tests.helpers import run
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.referee.diagnosis import codes_of


@pytest.mark.parametrize("code", ["cannot-pay", "must-touch", "bad-json"])
def test_text(code, snapshot):
    assert run("explain", code).stdout == snapshot


@pytest.mark.parametrize("game", GAMES)
def test_every_code_is_listed_and_explained(game):
    index = run("explain", "--game", game).stdout
    for code in codes_of(game_named(game)):
        assert f"\n  {code}" in index
        assert run("explain", code, "--game", game).stdout.startswith(f"{code}, in ")


def test_a_code_is_given_for_each_game_that_has_it():
    assert [each["game"] for each in run("explain", "Cannot Pay", "--json").json["codes"]] == list(GAMES)


def test_our_numbers_are_told_from_the_rulebooks():
    codes = run("explain", "--game", "thorganby", "--json").json["codes"]
    origins = {key["key"]: key["origin"] for code in codes for key in code["keys"]}
    assert (origins["carts.capacity"], origins["carts.speed"]) == ("ours", "rulebook")


def test_an_unknown_code_gets_a_suggestion():
    status, _, err = run("explain", "canot-pay")
    assert status == 2
    assert 'did you mean "cannot-pay"?' in err
