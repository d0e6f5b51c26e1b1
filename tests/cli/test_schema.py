import json
from functools import cache

import pytest
from jsonschema import Draft202012Validator

from tests.forms import form
from tests.helpers import RECORDS, run
from tests.openings import HEADER, TOWN, adjust, plan
from thorganby_cli.games import GAMES

PLACE = {"type": "place", "player": "Ann", "at": "B5"}


@cache
def validator(game=None):
    return Draft202012Validator(json.loads(run("schema", *["--game", game] * bool(game)).stdout))


@pytest.mark.parametrize("game", [None, "thorganby", "little-town"])
def test_it_is_a_schema(game):
    Draft202012Validator.check_schema(validator(game).schema)
    assert validator(game).is_valid({"type": "nonsense", "void": "misheard"})


@pytest.mark.parametrize("game", GAMES)
def test_every_form_of_line_that_is_exported_validates(game):
    lines = [
        line for path in sorted((RECORDS / game).rglob("*.jsonl")) for line in run("export", path).objects
    ]
    forms = {form(line): line for line in lines}
    assert len(forms) > 50
    for line in forms.values():
        validator(game).validate(line)


def test_pins_validate(saved):
    run("pin", file := saved(HEADER))
    assert [validator().is_valid(line) for line in run("export", file).objects] == [True] * 4


@pytest.mark.parametrize(
    "line",
    [
        [],
        {},
        {"type": "nonsense"},
        {"type": "place", "player": "Ann"},
        PLACE | {"colour": "red"},
        PLACE | {"at": 5},
        PLACE | {"void": True},
        PLACE | {"allow": ["bad-json"]},
        PLACE | {"use": [{"give": {}}]},
        plan("Ann", farm=-1),
        plan("Ann", farm=2.5),
        adjust("Ann", vp=1) | {"why": " "},
        {"type": "expect", "player": "Ann"},
        {"type": "expect", "score": 3},
        HEADER | {"format": 3},
        HEADER | {"edition": "standard"},
        HEADER | {"game": "little-town", "edition": "standard"},
    ],
    ids=json.dumps,
)
def test_a_bad_line_fails(line):
    assert not validator().is_valid(line)


@pytest.mark.parametrize(
    ("line", "game"), [(PLACE, "little-town"), (TOWN, "little-town"), (HEADER, "thorganby")]
)
def test_game_narrows_it(line, game):
    assert [each for each in (None, "thorganby", "little-town") if validator(each).is_valid(line)] == [
        None,
        game,
    ]
