"""People keep the `id` of a rule set, in exported statistics and on printed sheets."""

import pytest

from tests.helpers import ROOT, run
from thorganby_cli.games import game_named
from thorganby_cli.rulesets.identity import identify
from thorganby_cli.rulesets.values import rules_for

RELEASED_IDS = {
    "thorganby-tutorial": "8b28fface7f2",
    "thorganby-variant-blank": "3f5a4ceea4c5",  # not as released: it has a building of one batch
    "thorganby-variant-09": "47b2aed3105b",
    "little-town-tutorial": "ba1a800c098d",
    "little-town-variant-03": "a29eba424785",
}


@pytest.mark.parametrize("name", RELEASED_IDS)
def test_the_rules_of_a_stored_record_keep_the_id_that_the_release_gave_them(name):
    stats = run("stats", ROOT / "tests" / "promises" / "stored" / f"{name}.jsonl", "--json")
    assert f'"id":"{RELEASED_IDS[name]}"' in stats.stdout


def test_a_change_back_to_a_default_is_listed_with_its_value():
    game = game_named("thorganby")
    rules = rules_for(game, "0.1-a", {"buildings": {"farm": {"batches": 1}}})
    assert identify(game, "0.1-a", rules).changes == {"buildings.farm.batches": 1}
