"""What the statistics count in every game: wins, scores, length and the lead."""

from collections.abc import Iterator
from itertools import pairwise

from thorganby_cli.engine.measures import Measure, Measurement, MeasureTopic
from thorganby_cli.engine.results import Standing, ranks

SEATS = MeasureTopic("seats", "Wins and scores by seat")
COURSE = MeasureTopic("course", "Length, margin and lead")
POINTS = MeasureTopic("points", "Where the points came from")
BREACHES = MeasureTopic("breaches", "Rules broken, most often first")

# fmt: off
MEASURES = (
    WINS := Measure(SEATS, "wins", "proportion", "Wins", "games won; a shared win is split",
        at_the_end=True),
    SCORE := Measure(SEATS, "score", "mean", "Score", "the final score", at_the_end=True),
    EDGE := Measure(SEATS, "edge", "mean", "Against the average",
        "final score minus the mean of all players in that game", at_the_end=True),
    ROUNDS := Measure(COURSE, "rounds", "mean", "Rounds", "rounds in a game"),
    MOVES := Measure(COURSE, "moves", "mean", "Moves", "moves in a game"),
    BEST := Measure(COURSE, "winning-score", "mean", "Winning score", "the highest final score",
        at_the_end=True),
    MARGIN := Measure(COURSE, "margin", "mean", "Winning margin", "highest score minus the second highest",
        at_the_end=True, highlight="The winning margin was {} points"),
    SPREAD := Measure(COURSE, "spread", "mean", "First to last", "highest score minus the lowest",
        at_the_end=True),
    LEVEL := Measure(COURSE, "level", "proportion", "Tied on points",
        "games in which the top two players had the same score", at_the_end=True),
    SHARED := Measure(COURSE, "shared", "proportion", "Shared wins", "games with more than one winner",
        at_the_end=True),
    LEAD_CHANGES := Measure(COURSE, "lead-changes", "mean", "Lead changes, by round",
        "times that a round ended with a new sole leader"),
    HELD := Measure(COURSE, "lead-held", "proportion", "Halfway leader won",
        "games won by the sole leader after half the rounds", "games with such a leader",
        highlight="The leader at halfway won {} of the games that had one"),
    ITEM := Measure(POINTS, "points", "mean", "Each player", "points from this item",
        at_the_end=True),
    WINNER_ITEM := Measure(POINTS, "winner-points", "mean", "The winner",
        "the winner's points from this item; joint winners are averaged", at_the_end=True),
    ITEM_EDGE := Measure(POINTS, "winner-edge", "mean", "Winner's gain",
        "the winner's points minus the mean of all players in that game", at_the_end=True),
)
BROKEN = Measure(BREACHES, "broken", "proportion", "Games", "games in which this happened",
    "games with these rules and players, regular ones included")
TIMES_BROKEN = Measure(BREACHES, "times-broken", "mean", "Lines", "lines with this breach in a game",
    "games in which this happened")
# fmt: on


def seat_name(seat: int) -> str:
    return f"seat {seat + 1}"


def win_shares(standings: list[Standing]) -> dict[str, float]:
    places = ranks(standings)
    return {s.name: (place == 1) / places.count(1) for s, place in zip(standings, places, strict=True)}


def sole_leader(standings: list[Standing]) -> str | None:
    """The seat of the only player still in the game with the most points, ignoring tie-breaks, or None."""
    totals = {seat: standing.total for seat, standing in enumerate(standings) if not standing.left}
    best = max(totals.values())
    first, *level = (seat for seat, total in totals.items() if total == best)
    return None if level else seat_name(first)


def outcome_measurements(
    standings: list[Standing], leaders: list[str | None], moves: int
) -> Iterator[Measurement]:
    """Measure one game. `leaders` has the seat of the sole leader after each round, or None for a tie."""
    wins, players = win_shares(standings), len(standings)
    totals = sorted((standing.total for standing in standings if not standing.left), reverse=True)
    mean = sum(standing.total for standing in standings) / players
    by_seat = {seat_name(seat): share for seat, share in enumerate(wins.values())}
    for seat, standing in enumerate(standings):
        yield WINS.of(wins[standing.name], seat_name(seat))
        yield SCORE.of(standing.total, seat_name(seat))
        yield EDGE.of(standing.total - mean, seat_name(seat))
    yield ROUNDS.of(len(leaders))
    yield MOVES.of(moves)
    yield BEST.of(totals[0])
    if len(totals) > 1:
        halfway = leaders[len(leaders) // 2 - 1] if len(leaders) > 1 else None
        yield MARGIN.of(totals[0] - totals[1])
        yield SPREAD.of(totals[0] - totals[-1])
        yield LEVEL.of(totals[0] == totals[1])
        yield SHARED.of(max(wins.values()) < 1)
        yield LEAD_CHANGES.of(sum(a != b for a, b in pairwise(filter(None, leaders))))
        yield HELD.of(by_seat[halfway] if halfway else 0, when=halfway)
    winners = [standing for standing in standings if wins[standing.name]]
    for item in standings[0].items:
        usual = sum(standing.items[item] for standing in standings) / players
        won = sum(standing.items[item] for standing in winners) / len(winners)
        yield ITEM.of(usual, item)
        yield WINNER_ITEM.of(won, item)
        yield ITEM_EDGE.of(won - usual, item)
