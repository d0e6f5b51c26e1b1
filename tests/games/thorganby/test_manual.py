"""The manual keeps up with the game."""

import re

import pytest

from tests.driver import refused
from tests.games.thorganby.village import Village
from tests.helpers import ROOT
from thorganby_cli.games.thorganby.game import GAME
from thorganby_cli.rulesets.origins import origin
from thorganby_cli.rulesets.values import flattened, rules_for

QUESTIONS = (ROOT / "docs" / "open-questions.md").read_text("utf-8")
NEVER_WAIVED = {
    *("wrong-phase", "overlap", "no-terrain", "occupied", "name-taken"),
    *("not-your-home", "bad-allocation", "not-activated", "cart-at-home"),
}


def test_every_score_item_is_in_the_manual():
    page = (ROOT / "docs" / "json.md").read_text("utf-8")
    assert [name for name in GAME.score_items if f"`{name}`" not in page] == []


@pytest.mark.parametrize("code", GAME.codes)
def test_only_a_breach_that_leaves_a_playable_table_can_be_waived(code):
    if code in NEVER_WAIVED:
        with refused("bad-line", "can be allowed"):
            Village().terrain(allow=code)
    else:
        assert GAME.codes[code].waived


def test_every_value_of_ours_is_put_to_the_designer():
    rules = rules_for(GAME, "0.1-a")
    ours = {key[0] for key in flattened(rules) if origin(GAME, "0.1-a", rules, key) == "ours"}
    assert {key for key in ours if f"`{key}" not in QUESTIONS} == {"name", "terrain_colours", "custom"}


def test_the_open_questions_name_only_real_keys_and_every_example_of_a_rule():
    keys = (ROOT / "docs" / "reference" / "keys.md").read_text("utf-8")
    rows = "".join(re.findall(r"^\|.*", QUESTIONS, re.MULTILINE))
    assert {key for key in re.findall(r"`(\w[\w.]*)`", rows) if f"\n| `{key}`" not in keys} == {"simulate"}
    examples = {path.name for path in (ROOT / "examples" / "ideas").iterdir()}
    assert examples ^ set(re.findall(r"[\w-]+\.toml", rows)) == {"terrain-colours.toml"}
