import tomllib

import msgspec
import pytest

from tests.games.little_town.town import GAME, STANDARD, Town, header_fault
from tests.helpers import ROOT, record
from tests.openings import TOWN
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rulesets.origins import meaning_of
from thorganby_cli.rulesets.values import edition, flattened

MARKET = STANDARD.first_game
HAND = ["no-coins", "six-coins", "all-fish", "use-four", "wood-three"]


@pytest.mark.parametrize(("count", "workers", "houses", "goals"), [(2, 5, 7, 5), (3, 4, 6, 4), (4, 3, 6, 3)])
def test_each_player_count_has_its_pieces(count, workers, houses, goals):
    town = Town(players=["Ann", "Bo", "Cy", "Di"][:count])
    details = GAME.details(town.state, town.state.players[-1])
    assert (details["workers"], details["houses"], details["secret_goals"]) == (workers, houses, goals)
    assert town.holds("Bo") == {"coins": 3}


@pytest.mark.parametrize(
    "fields",
    [
        {"players": ["Ann"]},
        {"players": ["A", "B", "C", "D", "E"]},
        {"board": None},
        {"board": "C"},
        {"board": 1},
        {"market": None},
        {"market": "random"},
        {"market": MARKET[:11]},
        {"market": [*MARKET, "pier"]},
        {"market": [*MARKET[:11], "Bakery"]},
        {"market": [*MARKET[:11], "wheat-field"]},
        {"market": [*MARKET[:11], "palace"]},
        {"rules": {"market_size": 11}},
        {"goals": HAND},
        {"goals": {"Zed": HAND}},
        {"goals": {"Ann": HAND[:4]}},
        {"goals": {"Ann": [*HAND[:4], "fame"]}},
        {"goals": {"Ann": [*HAND[:4], "No Coins"]}},
        {"goals": {"Ann": HAND, "Bo": HAND}},
    ],
    ids=str,
)
def test_a_setup_that_cannot_be_is_a_bad_header(fields):
    assert header_fault(**fields).code == "bad-header"


def test_a_hand_given_twice_is_a_repeated_key():
    assert header_fault(goals={"Ann": HAND, "ann": HAND}).code == "bad-json"


def test_the_header_takes_any_spelling():
    header = {
        **TOWN,
        "board": "b",
        "market": "First Game",
        "goals": {"ANN": [goal.upper() for goal in HAND]},
    }
    state = Replay(record(header)).referee.state
    assert (state.side, state.market, list(state.players[0].known)) == ("B", MARKET, HAND)


def test_a_listed_market_need_not_be_the_size_of_the_first_games():
    assert Replay(record({**TOWN, "market": ["pier"], "rules": {"market_size": 1}})).ok


@pytest.mark.parametrize(
    ("rules", "key"),
    [
        ({"rounds": 0}, "rounds"),
        ({"coins_per_vp": 0}, "coins_per_vp"),
        ({"substitute_coins": 0}, "substitute_coins"),
        ({"rent": -1}, "rent"),
        ({"start_player": "random"}, "start_player"),
        ({"stock": {"vp": 3}}, "stock"),
        ({"setup": {"2": {"workers": 0}}}, "setup.2.workers"),
        ({"setup": {"two": {"workers": 1, "houses": 1, "goals": 1, "coins": 1}}}, "setup.two"),
        ({"boards": {"A": []}}, "boards.A"),
        ({"boards": {"A": ["..", "."]}}, "boards.A"),
        ({"boards": {"A": [".X"]}}, "boards.A"),
        ({"boards": {"A": ["." * 27]}}, "boards.A"),
        ({"boards": {"A": ["."] * 100}}, "boards.A"),
        ({"buildings": {"bakery": False}}, "first_game"),
        ({"first_game": ["bar", "Bar"]}, "first_game"),
        ({"buildings": {"bar": {"cost": {"vp": 1}}}}, "buildings.bar.cost"),
        ({"buildings": {"bar": {"takes": {"vp": 1}}}}, "buildings.bar.takes"),
        ({"buildings": {"bar": {"makes": {"beer": 1}}}}, "buildings.bar.makes"),
        ({"buildings": {"bar": {"special": "trade"}}}, "buildings.bar.amount"),
        ({"goals": {"fame": {"vp": 1}}}, "goals.fame.text"),
    ],
    ids=str,
)
def test_rules_that_cannot_be_played_name_their_key(rules, key):
    fault = header_fault(rules=rules)
    assert (fault.code, fault.data["key"]) == ("bad-rules", key)


@pytest.mark.parametrize(
    "key", ["setup", "boards", "rounds", "market_size", "first_game", "supply", "stock", "score_when"]
)
def test_what_is_fixed_at_setup_cannot_be_changed_in_play(key):
    value = msgspec.to_builtins(getattr(STANDARD, key))
    assert Town().code("rules", set={key: value}, why="a trial") == "bad-rules"


def test_the_largest_board_has_its_last_square():
    town = Town(boards={"A": ["." * 26] * 98 + ["." * 24 + "f."]}).place("Ann", "Z99")
    assert town.holds("Ann") == {"wood": 1, "coins": 3}


def test_iello_differs_from_standard_only_in_its_rulings():
    standard, iello = flattened(STANDARD), flattened(edition(GAME, "iello"))
    assert iello.keys() == standard.keys()
    assert {".".join(key): value for key, value in iello.items() if value != standard[key]} == {
        "name": "Little Town (IELLO)",
        "start_player": "passes",
        "buy_ahead": False,
        "score_when": "at-once",
        "setup.2.goals": 4,
        "setup.3.goals": 3,
        "setup.4.goals": 2,
    }


def test_every_key_is_explained():
    assert [key for key in flattened(STANDARD) if not meaning_of(GAME, key)] == []


def test_the_manuals_other_components_can_be_played():
    page = (ROOT / "docs" / "games.md").read_text(encoding="utf-8")
    rules = tomllib.loads(page.split("```toml")[1].split("```")[0])
    base = {key: rules.pop(key) for key in ("game", "edition")}
    assert Replay(record({**TOWN, **base, "board": "C", "rules": rules})).ok
