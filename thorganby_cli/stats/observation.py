"""Collecting the measurements of one game as it is played or replayed."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from msgspec import Struct

from thorganby_cli.engine.moves import GameMove
from thorganby_cli.engine.state import Standing, ranks
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rulesets.identity import RulesIdentity, identify
from thorganby_cli.stats import custom_uses, seating
from thorganby_cli.stats.contract import Measure, MeasureKey, Measurement, MeasureTopic, Meter, seat_name

SEATS = MeasureTopic("seats", "Wins and scores by seat")
COURSE = MeasureTopic("course", "Length, margin and lead")
POINTS = MeasureTopic("points", "Where the points came from")
BREACHES = MeasureTopic("breaches", "Rules broken, most often first")

# fmt: off
MEASURES = (
    *seating.MEASURES,
    WINS := Measure(SEATS, "wins", "proportion", "Wins", "games won; a shared win is split",
        question="seat", at_the_end=True),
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
        question="runaway", highlight="The leader at halfway won {} of the games that had one"),
    ITEM := Measure(POINTS, "points", "mean", "Each player", "points from this item",
        at_the_end=True, omits_zeros=True),
    WINNER_ITEM := Measure(POINTS, "winner-points", "mean", "The winner",
        "the winner's points from this item; joint winners are averaged", at_the_end=True, omits_zeros=True),
    ITEM_EDGE := Measure(POINTS, "winner-edge", "mean", "Winner's gain",
        "the winner's points minus the mean of all players in that game", at_the_end=True,
        omits_zeros=True),
    *custom_uses.MEASURES,
)
BROKEN = Measure(BREACHES, "broken", "proportion", "Games", "games in which this happened",
    "games with these rules and players, regular ones included")
TIMES_BROKEN = Measure(BREACHES, "times-broken", "mean", "Lines", "lines with this breach in a game",
    "games in which this happened")
_SUBJECTS = {
    "waiver": "{}",
    "rules": "changed {}",
    "adjust": "an adjustment",
    "leave": "a player left",
    "position": "something before a position",
}
"""By kind of irregularity, the subject under which the statistics count it."""

# fmt: on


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


class Observation(Struct, kw_only=True):
    """One game's measurements, as plain data that can be sent between processes."""

    game: str
    rules: RulesIdentity
    players: int
    generated: bool
    bots: tuple[str, ...]
    rotated: bool = False
    without: str | None = None
    irregular: bool
    partial: bool = False
    stopped: bool = False
    same_game: bool = True
    """Whether the rules and the number of players stayed as they began, so that the game can be pooled."""
    partners: dict[tuple[str, str], int] = {}
    measurements: dict[MeasureKey, tuple[float, float]]
    constants: frozenset[MeasureKey] = frozenset()
    breaches: dict[str, int]


class Observer:
    """A watcher that collects the measurements."""

    _meter: Meter[Any]

    def __init__(self) -> None:
        self.whole_rounds_until = 0
        """The line that ended the latest round."""
        self._moves = 0
        self._custom = custom_uses.UseCounter()
        self._leaders: list[str | None] = []

    def __call__(self, referee: Referee, played: Played) -> None:
        state = referee.state
        if played is referee.opening:
            self._meter = referee.game.meter()
        self._moves += isinstance(played.move, GameMove)
        self._meter.watch(state, played.line, played.events)
        if state.rules.custom:
            self._custom.watch(state, played.events)
        if state.round > len(self._leaders) + 1:
            self.whole_rounds_until = played.number
            self._leaders.append(sole_leader(referee.position.standings()))

    def observation(self, referee: Referee, *, generated: bool = False) -> Observation:
        """Return the game's measurements. If it is not finished, it must be at the end of a round."""
        standings = referee.position.standings()
        measurements = dict(
            outcome_measurements(standings, [*self._leaders, sole_leader(standings)], self._moves)
        )
        for counter in (self._custom, self._meter):
            measurements.update(counter.measurements(referee.state, win_shares(standings)))
        seated = seating.seating_of(referee.header, referee.game.bots)
        measurements.update(seating.seating_measurements(seated, standings, win_shares(standings)))
        partial, stopped = referee.position.partial, not referee.state.finished
        names = list(referee.state.names)
        if partial or stopped:
            of_the_table = () if referee.state.tallies else self._meter.measures
            shown = {
                each.id
                for each in (*MEASURES, *of_the_table)
                if each.covers(partial=partial, stopped=stopped)
            }
            measurements = {key: value if key[0] in shown else (0, 0) for key, value in measurements.items()}
        return Observation(
            game=referee.game.id,
            rules=identify(referee.game, referee.edition, referee.first_rules),
            players=len(standings),
            generated=generated,
            bots=seated.lineup or seated.bots,
            rotated=bool(seated.lineup),
            without=seated.without[1] if seated.without else None,
            irregular=referee.position.irregular,
            partial=partial,
            stopped=stopped,
            same_game=all(each.kind in ("waiver", "adjust") for each in referee.position.irregularities),
            partners={}
            if seated.bots or partial
            else {(names[a], names[b]): n for (a, b), n in self._meter.partners().items()},
            measurements=measurements,
            constants=frozenset(self._meter.constants(referee.state)),
            breaches=breaches(referee.position),
        )


def breaches(position: Position) -> dict[str, int]:
    """Count the lines that waived each code, made an adjustment or changed each key."""
    found = position.irregularities
    return Counter(
        _SUBJECTS[each.kind].format(subject) for each in found for subject in each.subjects or [""]
    )
