"""The search for a way to fit larger starting buildings on a board."""

import random
from itertools import combinations

import pytest

from tests.games.thorganby.village import Village
from thorganby_cli.games.thorganby.moves import packing
from thorganby_cli.games.thorganby.moves.setup import starting_places


def block(left, columns, rows):
    return [f"{left + column},{1 + row}" for column in range(columns) for row in range(rows)]


def village(hexes, size, count):
    return Village(
        settled=False,
        boards={"standard": {"forest": hexes, "field": []}},
        buildings={"logging-shed": {"size": size}},
        starting_buildings={"min": count, "max": count},
    )


@pytest.mark.parametrize(
    ("hexes", "size", "count", "fits"),
    [
        (block(1, 3, 3) + block(10, 5, 3), 4, 5, True),
        (block(1, 3, 3) + block(10, 5, 3), 4, 6, False),  # 24 hexes, but 9 hold 2 and 15 hold 3
        (block(1, 6, 4), 4, 6, True),
        (block(1, 3, 3) + block(10, 3, 3) + block(20, 3, 3), 2, 12, True),
        (block(1, 3, 3) + block(10, 3, 3) + block(20, 3, 3), 2, 13, False),  # each 9 hold 4
        ([*block(1, 3, 1), "12,1", "13,1", "11,2", "14,1"], 2, 3, True),  # one of the first 3 stays empty
        (block(1, 3, 1), 2, 2, False),
    ],
)
def test_a_tight_board_is_settled_or_found_too_small(hexes, size, count, fits):
    table = village(hexes, size, count)
    assert any(table.game.legal_moves()) is fits
    assert packing.can_place([None] * count, starting_places(table.state, table.state.active)) is fits


def test_a_large_building_makes_way_for_a_small_one():
    table = Village(
        settled=False,
        boards={"standard": {"forest": ["B1", "A1"], "field": ["C1"]}},
        buildings={"logging-shed": {"size": 2, "terrain": ["forest", "field"]}},
    )
    places = starting_places(table.state, table.state.active)
    assert packing.can_place(["farm", "logging-shed"], places)
    assert not packing.can_place(["farm", "mine"], places)  # there is no mountain


def test_the_search_gives_up_at_its_limit(monkeypatch):
    table = village(["2,1", "3,1", "1,2", "4,1"], 2, 2)
    assert any(table.game.legal_moves())
    monkeypatch.setattr(packing, "MOST_STEPS", 3)
    assert not any(table.game.legal_moves())
    assert not packing.can_place([None] * 2, starting_places(table.state, table.state.active))


@pytest.mark.parametrize("mix", [(None,) * 3, ("farm", "farm", "logging-shed")])
def test_every_way_is_found_once(mix):
    dice, outcomes = random.Random(1), set()
    for _ in range(6):
        hexes = dice.sample(block(1, 4, 2), dice.choice([5, 7]))
        table = Village(
            settled=False,
            boards={"standard": {"forest": hexes[:3], "field": hexes[3:]}},
            buildings={"logging-shed": {"size": 3, "terrain": ["forest", "field"]}, "farm": {"size": 2}},
        )
        places = starting_places(table.state, table.state.active)
        expected = {
            frozenset(way)
            for way in combinations(places, 3)
            if len({hex_ for each in way for hex_ in each.hexes}) == sum(len(each.hexes) for each in way)
            and (None in mix or tuple(sorted(each.kind for each in way)) == mix)
        }
        found = [*map(frozenset, packing.ways_to_place(mix, places))]
        assert (set(found), len(found)) == (expected, len(expected))
        assert packing.can_place(mix, places) is bool(expected)
        outcomes.add(bool(expected))
    assert outcomes == {True, False}
