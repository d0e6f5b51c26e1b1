"""The answers, from made-up measurements whose truth is known."""

from random import Random

import pytest
from msgspec.structs import replace

from tests.helpers import record
from tests.short_games import VILLAGE, figures
from thorganby_cli.stats.groups import Tally, group_summary
from thorganby_cli.stats.playtests import examine

SEEN = examine(record(*VILLAGE), "-").observation


def group_of(games, players=2, **fields):
    tally = Tally()
    for measurements in games:
        group = tally.add(replace(SEEN, players=players, measurements=measurements, **fields))
    return group_summary(group)


def won_by(winner, players):
    return {("wins", f"seat {seat + 1}"): (seat == winner, 1) for seat in range(players)}


def wins(*counts):
    return [won_by(seat, len(counts)) for seat, count in enumerate(counts) for _ in range(count)]


def some(measure, subject, count, games):
    return [{(measure, subject): (game < count, 1)} for game in range(games)]


def said(group):
    return [(each.question, each.subject, each.value, each.clear) for each in group.answers]


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((19, 0), []),
        ((10, 30), [("seat 2", 0.75, True)]),
        ((28, 44, 28), [("seat 2", 0.44, False)]),  # clear only without the correction for three seats
        ((27, 46, 27), [("seat 2", 0.46, True)]),
        ((42, 16, 42), [("seat 2", 0.16, True)]),
    ],
)
def test_the_uneven_seats_are_named_or_else_the_best(counts, expected):
    group = group_of(wins(*counts), len(counts))
    assert said(group) == [("seat", *each) for each in expected]
    assert group.findings == [each.text for each in group.answers if each.clear]
    for answer in group.answers:
        figure = figures(group)["wins", answer.subject]
        assert (answer.low, answer.high) == (figure.low, figure.high)


def test_false_alarms_are_rare_among_all_the_subjects_of_a_question():
    random, alarms = Random(1), {"seat": 0, "too-strong": 0}

    def game():
        winner = random.randrange(4)
        owners = {("main-owner-wins", f"b{n}"): (random.randrange(4) == winner, 1) for n in range(20)}
        return won_by(winner, 4) | owners

    for _ in range(100):
        for question in {
            each.question for each in group_of([game() for _ in range(60)], 4).answers if each.clear
        }:
            alarms[question] += 1
    assert max(alarms.values()) <= 10


def test_bots_that_kept_their_seats_say_nothing_of_seats_and_mixed_bots_nothing_of_owners():
    games = [game | {("main-owner-wins", "mill"): (1, 1), ("lead-held", ""): (1, 1)} for game in wins(40, 0)]

    def questions(**fields):
        return [each.question for each in group_of(games, **fields).answers]

    assert questions(bots=("sensible", "sensible")) == ["seat", "too-strong", "runaway"]
    assert questions(bots=("sensible", "random"), rotated=True) == ["seat"]
    assert questions(bots=("sensible", "random")) == questions(irregular=True) == []


@pytest.mark.parametrize(
    ("measure", "subject", "count", "games", "expected"),
    [
        ("main-owner-wins", "mill", 70, 100, [("too-strong", "mill", 0.7, True)]),
        ("main-owner-wins", "mill", 10, 100, [("too-strong", "mill", 0.1, False)]),
        ("main-owner-wins", "mill", 19, 19, []),
        ("placed", "mill", 2, 100, [("unused", "mill", 0.02, True)]),
        ("placed", "mill", 1, 25, [("unused", "mill", 0.04, True)]),
        ("placed", "mill", 1, 21, [("unused", "mill", 0.047619, False)]),
        ("placed", "mill", 5, 100, []),
        ("lead-held", "", 90, 100, [("runaway", "leader", 0.9, True)]),
        ("lead-held", "", 80, 100, [("runaway", "leader", 0.8, False)]),
        ("one-pile", "", 70, 100, [("forced", "one-pile", 0.7, True)]),
        ("one-pile", "", 10, 100, [("forced", "one-pile", 0.1, False)]),
        ("chose-common", "", 5, 100, [("forced", "chose-common", 0.05, True)]),
        ("chose-common", "", 70, 100, [("forced", "chose-common", 0.7, False)]),
    ],
)
def test_each_question_has_its_threshold(measure, subject, count, games, expected):
    assert said(group_of([*some(measure, subject, count, games), *[{}] * 20])) == expected


def test_worth_is_the_cost_in_wins_and_then_in_points():
    games = [
        game | {("restricted-wins", ""): (number < 10, 1), ("restricted-gap", ""): (number % 2 * 2 - 1, 1)}
        for number, game in enumerate(wins(40, 0))
    ]
    group = group_of(games, without="common")
    assert said(group) == [("worth", "common", 0.25, True), ("worth", "common", 0, False)]
    cost, rate = group.answers[0], figures(group)["restricted-wins", ""]
    assert (cost.low, cost.high) == pytest.approx((0.5 - rate.high, 0.5 - rate.low), abs=1e-6)


def test_only_a_figure_that_cannot_vary_has_no_interval():
    games = some("started", "farm", 30, 30)

    def ends(games, *constants):
        figure = figures(group_of(games, constants=frozenset(constants)))["started", "farm"]
        return figure.low, figure.high

    assert ends(games, ("started", "farm")) == (1, 1)
    assert ends(games)[0] < 1
    assert len(set(ends(some("started", "farm", 29, 30), ("started", "farm")))) == 2
