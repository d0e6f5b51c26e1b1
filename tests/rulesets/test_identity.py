"""People keep the `id` of a rule set, in exported statistics and on printed sheets."""

import pytest

from tests.helpers import ROOT, run

RELEASED_IDS = {
    "thorganby-tutorial": "8b28fface7f2",
    "thorganby-variant-blank": "df808b969ea9",
    "thorganby-variant-09": "47b2aed3105b",
    "little-town-tutorial": "ba1a800c098d",
    "little-town-variant-03": "a29eba424785",
}


@pytest.mark.parametrize("name", RELEASED_IDS)
def test_the_rules_of_a_stored_record_keep_the_id_that_the_release_gave_them(name):
    stats = run("stats", ROOT / "tests" / "promises" / "stored" / f"{name}.jsonl", "--json")
    assert f'"id":"{RELEASED_IDS[name]}"' in stats.stdout
