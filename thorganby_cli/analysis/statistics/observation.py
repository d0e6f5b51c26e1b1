"""Collecting the measurements of one game as it is played or replayed."""

from collections import Counter
from typing import Any

from msgspec import Struct

from thorganby_cli.analysis.statistics.outcomes import MEASURES, outcome_measurements, sole_leader, win_shares
from thorganby_cli.engine.bots import names_own_bot
from thorganby_cli.engine.lines import Header
from thorganby_cli.engine.measures import MeasureKey, Meter
from thorganby_cli.engine.moves import GameMove
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.rulesets.identity import RulesIdentity, identify

_SUBJECTS = {
    "waiver": "{}",
    "rules": "changed {}",
    "adjust": "an adjustment",
    "leave": "a player left",
    "position": "something before a position",
}
"""By kind of irregularity, the subject under which the statistics count it."""


class Observation(Struct, kw_only=True):
    """One game. It holds only plain data, so it can be sent between processes."""

    game: str
    rules: RulesIdentity
    players: int
    generated: bool
    bots: tuple[str, ...]
    irregular: bool
    partial: bool = False
    stopped: bool = False
    same_game: bool = True
    """Whether its rules and its number of players stayed as they began, so that it can be pooled."""
    partners: dict[tuple[str, str], int] = {}
    measurements: dict[MeasureKey, tuple[float, float]]
    breaches: dict[str, int]


class Observer:
    """A watcher that collects the measurements."""

    _meter: Meter[Any]

    def __init__(self) -> None:
        self.whole_rounds_until = 0
        """The line that ended the latest round."""
        self._moves = 0
        self._leaders: list[str | None] = []

    def __call__(self, referee: Referee, played: Played) -> None:
        state = referee.state
        if played is referee.opening:
            self._meter = referee.game.meter()
        self._moves += isinstance(played.move, GameMove)
        self._meter.watch(state, played.line, played.events)
        if state.round > len(self._leaders) + 1:
            self.whole_rounds_until = played.number
            self._leaders.append(sole_leader(referee.position.standings()))

    def observation(self, referee: Referee, *, generated: bool = False) -> Observation:
        """Return the game's measurements. If it is not finished, it must be at the end of a round."""
        standings = referee.position.standings()
        measurements = dict(
            outcome_measurements(standings, [*self._leaders, sole_leader(standings)], self._moves)
        )
        measurements.update(self._meter.measurements(referee.state, win_shares(standings)))
        partial, stopped = referee.position.partial, not referee.state.finished
        names = list(referee.state.names)
        bots = _bots_of(referee.header, referee.game.bots)
        if partial or stopped:
            shown = {
                each.id
                for each in (*MEASURES, *self._meter.measures)
                if (each.at_the_end or not partial) and (each.by_round or not stopped)
            }
            measurements = {key: value if key[0] in shown else (0, 0) for key, value in measurements.items()}
        return Observation(
            game=referee.game.id,
            rules=identify(referee.game, referee.edition, referee.first_rules),
            players=len(standings),
            generated=generated,
            bots=bots,
            irregular=referee.position.irregular,
            partial=partial,
            stopped=stopped,
            same_game=all(each.kind in ("waiver", "adjust") for each in referee.position.irregularities),
            partners={}
            if bots or partial
            else {(names[a], names[b]): n for (a, b), n in self._meter.partners().items()},
            measurements=measurements,
            breaches=breaches(referee.position),
        )


def breaches(position: Position) -> dict[str, int]:
    """Count the lines that waived each code, made an adjustment or changed each key."""
    found = position.irregularities
    return Counter(
        _SUBJECTS[each.kind].format(subject) for each in found for subject in each.subjects or [""]
    )


def _bots_of(header: Header, built_in: tuple[str, ...]) -> tuple[str, ...]:
    """Return each seat's kind of bot, if `simulate` wrote the header."""
    match header.meta:
        case {"generated": {"bots": list(bots)}} if all(
            bot in built_in or names_own_bot(bot) for bot in bots
        ):
            return tuple(bots) if len(bots) == len(header.players) else ()
    return ()
