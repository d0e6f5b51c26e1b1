"""`expect` lines, and the history that a mismatch gives."""

import pytest

from tests.openings import SHARED_SHED, TOWN, TOWN_OPENING, adjust
from tests.verdicts import accepted, refused

# Ann gathers 3 wood on line 2, and on line 4 builds the Gold Mine (4 points) for 1 wood and her 3 coins.
STOP = {"type": "stop"}


def expect(player="Ann", **fields):
    return {"type": "expect", "player": player, **fields}


def whole_game(**fields):
    return {"type": "expect", **fields}


@pytest.mark.parametrize(
    "line",
    [
        expect(holds={"wood": 2, "coins": 0}),
        expect(holds={"wood": 2}),
        expect(score=4),
        expect(items={"buildings": 4}),
        whole_game(status="unfinished"),
        whole_game(winners=[]),
    ],
)
def test_a_checkpoint_that_agrees_changes_nothing(line):
    assert accepted(*TOWN_OPENING, line) == accepted(*TOWN_OPENING)


@pytest.mark.parametrize(
    ("line", "field", "table", "referee"),
    [
        (expect(holds={"wood": 3, "coins": 0}), "holds", 3, 2),
        (expect(holds={"wood": 0}), "holds", 0, 2),
        (expect(holds={"vp": -1}), "holds", -1, 0),
        (expect(score=0), "score", 0, 4),
        (expect(items={"buildings": -4}), "items", -4, 4),
        (whole_game(status="finished"), "status", "finished", "unfinished"),
        (whole_game(winners=["ann"]), "winners", ["Ann"], []),
    ],
)
def test_a_difference_gives_both_figures(line, field, table, referee):
    error = refused(*TOWN_OPENING, line)
    (found,) = error.data["differences"]
    assert (error.code, found["field"], found["expected"], found["actual"]) == (
        "mismatch",
        field,
        table,
        referee,
    )


def test_every_difference_of_a_line_is_given():
    error = refused(*TOWN_OPENING, expect(holds={"wood": 3, "fish": 1}, score=4))
    assert "Ann's wood: the table has 3, the referee 2" in error.message
    assert "Ann's fish: the table has 1, the referee 0" in error.message


def test_winners_are_in_any_order_and_all_must_be_named():
    accepted(TOWN, STOP, whole_game(status="stopped", winners=["Bo", "Ann"]))
    assert refused(TOWN, STOP, whole_game(winners=["Bo"])).code == "mismatch"


@pytest.mark.parametrize(
    "line",
    [
        whole_game(),
        expect(),
        expect(holds={}, items={}),
        whole_game(score=4),
        whole_game(status="won"),
        expect(holds={"wood": -1}),
    ],
)
def test_a_checkpoint_that_compares_nothing_or_nonsense_is_bad_line(line):
    assert refused(TOWN, line).code == "bad-line"


def test_when_a_mismatch_is_waived_the_referees_count_stands():
    result = accepted(*TOWN_OPENING, expect(holds={"wood": 9}, allow=["mismatch"]))
    assert (result.players[0].holds["wood"], result.irregular) == (2, True)


def history(diagnostic):
    return [(found["last_agreed"], found["changed_at"]) for found in diagnostic.data["differences"]]


def test_history_starts_at_the_last_checkpoint_that_agreed_on_that_figure():
    error = refused(
        *TOWN_OPENING[:2],
        expect(holds={"wood": 3}),
        *TOWN_OPENING[2:],
        expect(holds={"coins": 0}),
        adjust("Bo", wood=1),
        adjust("Ann", wood=2, fish=1),
        expect(holds={"wood": 5}),
    )
    assert history(error) == [(3, [5, 9])]
    assert "last agreed at line 3; changed at lines 5 (-1) and 9 (+2)" in error.message


def test_history_without_an_earlier_checkpoint():
    error = refused(*TOWN_OPENING, expect(holds={"wood": 1, "wheat": 1}))
    assert history(error) == [(None, [2, 4]), (None, [])]
    assert "no earlier checkpoint agreed; unchanged since setup" in error.message


def test_history_of_a_score_and_of_its_items():
    error = refused(*TOWN_OPENING, adjust("Ann", vp=2), expect(items={"track": 0}, score=0))
    assert history(error) == [(None, [6]), (None, [4, 6])]


def test_history_of_a_cart_is_not_that_of_storage():
    assert history(refused(*SHARED_SHED, expect(at="cart", holds={"logs": 0}))) == [(None, [14])]


def test_a_waived_mismatch_has_a_history_and_is_no_agreement():
    waived = expect(holds={"wood": 9}, allow=["mismatch"])
    result = accepted(TOWN, expect(holds={"wood": 0}), TOWN_OPENING[1], waived, adjust("Ann", wood=1), waived)
    assert [history(warning) for warning in result.diagnostics] == [[(2, [3])], [(2, [3, 5])]]


def test_a_long_history_keeps_its_latest_lines():
    error = refused(TOWN, *[adjust("Ann", wood=1)] * 100, expect(holds={"wood": 0}))
    assert history(error) == [(None, list(range(62, 102)))]
    assert "most lately" in error.message
