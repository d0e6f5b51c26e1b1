"""How long a game took, from the `time` of its lines."""

from bisect import bisect_right
from collections import defaultdict
from datetime import datetime, time, timedelta
from itertools import pairwise

from msgspec import Struct

from thorganby_cli.engine.lines import Exclude, Line, Note
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import LineRounds

LONGEST_PAUSE = timedelta(minutes=30)
_HALF_A_DAY = timedelta(hours=12)


class RoundMinutes(Struct):
    round: int
    """0 is the setup."""
    minutes: float


class PlayingTime(Struct):
    minutes: float | None
    """None unless two lines have times, with no long pause between them."""
    round_minutes: list[RoundMinutes]


class Rounds:
    """A watcher that keeps the header and each line with its round."""

    def __init__(self) -> None:
        self.lines: list[tuple[int, Line]] = []
        self._rounds = LineRounds()

    def __call__(self, referee: Referee, number: int, line: Line) -> None:
        self.lines.append((self._rounds.of(referee, line), line))


def playing_time(referee: Referee, rounds: Rounds | None = None) -> PlayingTime:
    """Without the `rounds` that watched the game, a game that has times is replayed to find them."""
    if not any(line.time for _, line in referee.played):
        return PlayingTime(None, [])
    lines, end = (rounds or _replayed(referee)).lines, lines_until_the_end(referee)
    # The closing remarks are not play, but counting the score is.
    play = lines[:end] + [each for each in lines[end:] if not isinstance(each[1], Note | Exclude)]
    spent: dict[int, timedelta] = defaultdict(timedelta)
    for (start, _), (stop, round) in pairwise(sorted(_moments(play))):
        if (gap := stop - start) <= LONGEST_PAUSE:
            spent[round] += gap
    by_round = [RoundMinutes(round, _minutes(spent[round])) for round in sorted(spent)]
    return PlayingTime(_minutes(sum(spent.values(), timedelta())) if spent else None, by_round)


def lines_until_the_end(referee: Referee) -> int:
    """How many lines there are, with the header, but without those that came after the game had ended."""
    played, ended_at = referee.played, referee.position.ended_at
    return 1 + (bisect_right(played, ended_at, key=lambda each: each[0]) if ended_at else len(played))


def _replayed(referee: Referee) -> Rounds:
    again, rounds = referee.fresh(), Rounds()
    again.ctx.wants_effects = False
    rounds(again, again.header_number, again.header)
    for number, line in referee.played:
        again.play(number, line)
        rounds(again, number, line)
    return rounds


def _minutes(span: timedelta) -> float:
    return round(span.total_seconds() / 60, 1)


def moment(text: str | None) -> datetime | None:
    """An ISO 8601 date with a time of day, or None."""
    try:
        return datetime.fromisoformat(text.strip()) if text and ":" in text else None
    except ValueError:
        return None


def is_time(text: str) -> bool:
    """Whether it can count in the playing time."""
    return bool(moment(text) or _by_the_clock(text, None))


def _moments(lines: list[tuple[int, Line]]) -> list[tuple[datetime, int]]:
    """Each time that can be read, with its round. If one has no time zone, all are taken as they read."""
    found: list[tuple[datetime, int]] = []
    for round, line in lines:
        if line.time and (
            at := moment(line.time) or _by_the_clock(line.time, found[-1][0] if found else None)
        ):
            found.append((at, round))
    if all(at.tzinfo for at, _ in found):
        return found
    return [(at.replace(tzinfo=None), round) for at, round in found]


def _by_the_clock(text: str, previous: datetime | None) -> datetime | None:
    """`19:05` is on the day of the time before it, or past midnight on the next."""
    previous = (previous or datetime.min).replace(tzinfo=None)
    try:
        at = datetime.combine(previous, time.fromisoformat(text.strip().zfill(5)), tzinfo=None)
        return None if ":" not in text else at + timedelta(days=previous - at > _HALF_A_DAY)
    except (ValueError, OverflowError):
        return None
