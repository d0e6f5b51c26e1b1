"""A designer must be able to tell our provisional values from their own."""

import pytest

from tests.helpers import RECORDS, record, run
from tests.openings import HEADER

CAUTION = "This rests on provisional numbers"


@pytest.mark.parametrize("command", [["score"], ["report", "-o", "-"]])
@pytest.mark.parametrize(("game", "times"), [("thorganby", 1), ("little-town", 0)])
def test_a_score_says_once_that_it_rests_on_our_numbers(command, game, times):
    assert run(*command, RECORDS / game / "tutorial.jsonl").stdout.count(CAUTION) == times


@pytest.mark.parametrize(("spaces", "cautioned"), [(12, True), (13, False)])
def test_the_caution_goes_with_the_last_of_our_numbers(spaces, cautioned):
    rules = {
        "players": {"min": 1, "max": 5},
        "carts": {"count": 2, "capacity": 5},
        "house": {"cost": {"fish": 1}, "max": 3},
        "storage": {"spaces": spaces, "per_house": 3},
        "terrains": ["shore"],
        "goods": {"fish": {"tier": "raw"}},
        "buildings": {
            "net": {"terrain": ["shore"], "settlers": 1, "batches": 1, "makes": {"fish": 1}, "vp": 1}
        },
        "boards": {"standard": {"shore": ["D4", "E4"]}},
    }
    scored = run("score", "-", stdin=record(HEADER | {"edition": "0.1-blank", "rules": rules}))
    assert (scored.status, CAUTION in scored.stdout) == (0, cautioned)


def test_a_long_value_is_counted_and_a_short_one_is_cited_whole():
    checked = run("check", RECORDS / "thorganby" / "illegal" / "tile-unavailable.jsonl").stderr
    assert "eras = 3 entries, listed by `rules show` (ours, not the designer's)" in checked
    assert 'era_advance = "together" (ours' in checked
