"""Collecting the measurements of one game as it is played or replayed."""

from collections import Counter
from typing import Any

from msgspec import Struct

from thorganby_cli.analysis.statistics.outcomes import MEASURES, outcome_measurements, sole_leader, win_shares
from thorganby_cli.engine.bots import names_own_bot
from thorganby_cli.engine.lines import Header, Line, type_of
from thorganby_cli.engine.measures import MeasureKey, Meter
from thorganby_cli.engine.moves import GameMove
from thorganby_cli.referee.irregularities import is_intervention
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.shared_moves import RulesMove
from thorganby_cli.rulesets.identity import RulesIdentity, identify

_INTERVENTIONS = {
    "adjust": "an adjustment",
    "leave": "a player left",
    "position": "something before a position",
}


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
    """Call it after the header and after each accepted line: directly, or as the `watch` of a `Replay`."""

    _meter: Meter[Any]

    def __init__(self) -> None:
        self.whole_rounds_until = 0
        """The line that ended the latest round."""
        self._moves = 0
        self._leaders: list[str | None] = []
        self._interventions: Counter[str] = Counter()

    def __call__(self, referee: Referee, number: int, line: Line) -> None:
        state = referee.state
        if line is referee.header:
            self._meter = referee.game.meter()
        elif isinstance(referee.last_move, GameMove):
            self._moves += 1
        elif isinstance(referee.last_move, RulesMove):
            self._interventions.update(f"changed {'.'.join(key)}" for key in referee.last_move.keys)
        elif is_intervention(line):
            self._interventions[_INTERVENTIONS[type_of(line)]] += 1
        self._meter.watch(state, line, referee.effects)
        if state.round > len(self._leaders) + 1:
            self.whole_rounds_until = number
            self._leaders.append(sole_leader(referee.position.standings()))

    def breaches(self, referee: Referee) -> dict[str, int]:
        """Count the lines that waived each code, made an adjustment or changed each key."""
        return dict(Counter(breach.code for breach in referee.waived) + self._interventions)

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
            same_game=self._interventions.keys() <= {_INTERVENTIONS["adjust"]},
            partners={}
            if bots or partial
            else {(names[a], names[b]): n for (a, b), n in self._meter.partners().items()},
            measurements=measurements,
            breaches=self.breaches(referee),
        )


def _bots_of(header: Header, built_in: tuple[str, ...]) -> tuple[str, ...]:
    """Return each seat's kind of bot, if `simulate` wrote the header."""
    match header.meta:
        case {"generated": {"bots": list(bots)}} if all(
            bot in built_in or names_own_bot(bot) for bot in bots
        ):
            return tuple(bots) if len(bots) == len(header.players) else ()
    return ()
