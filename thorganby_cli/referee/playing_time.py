"""How long a game took, from the `time` of its lines."""

from collections import defaultdict
from contextlib import suppress
from datetime import datetime, time, timedelta
from itertools import pairwise

from msgspec import Struct

from thorganby_cli.engine.lines import Exclude, Line, Note
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.referee import Referee

LONGEST_PAUSE = timedelta(minutes=30)
_ANY_DAY = datetime(2000, 1, 1)


class RoundMinutes(Struct):
    round: int
    """0 is the setup."""
    minutes: float


class PlayingTime(Struct):
    minutes: float | None
    """None unless two lines have times, with no long pause between them."""
    round_minutes: list[RoundMinutes]


def playing_time(referee: Referee) -> PlayingTime:
    # The closing remarks are not play, but counting the score is.
    play = [
        (each.round, each.line)
        for each in referee.history
        if each.line.time and not (is_after_the_end(referee, each) and isinstance(each.line, Note | Exclude))
    ]
    spent: dict[int, timedelta] = defaultdict(timedelta)
    for (start, _), (stop, round) in pairwise(sorted(_moments(play))):
        if (gap := stop - start) <= LONGEST_PAUSE:
            spent[round] += gap
    by_round = [RoundMinutes(round, _minutes(spent[round])) for round in sorted(spent)]
    return PlayingTime(_minutes(sum(spent.values(), timedelta())) if spent else None, by_round)


def is_after_the_end(referee: Referee, played: Played) -> bool:
    return 0 < referee.position.ended_at < played.number


def _minutes(span: timedelta) -> float:
    return round(span.total_seconds() / 60, 1)


def moment(text: str | None) -> datetime | None:
    """An ISO 8601 date with a time of day, or None."""
    try:
        return datetime.fromisoformat(text.strip()) if text and ":" in text else None
    except ValueError:
        return None


def is_time(text: str) -> bool:
    """Whether the text is a time that the playing time can use."""
    return bool(moment(text) or _clock(text))


def _moments(lines: list[tuple[int, Line]]) -> list[tuple[datetime, int]]:
    """Each time that can be read, with its round. If one has no time zone, all are taken as they read."""
    found: list[tuple[datetime, int]] = []
    clocks = {line.time: _clock(line.time) for _, line in lines if line.time and not moment(line.time)}
    has_24_hours = any(clock and not 1 <= clock.hour <= 12 for clock in clocks.values())
    for round, line in lines:
        if at := moment(line.time):
            found.append((at, round))
        elif line.time and (clock := clocks[line.time]):
            with suppress(OverflowError):
                found.append((_nearest(clock, found[-1][0] if found else None, has_24_hours), round))
    if all(at.tzinfo for at, _ in found):
        return found
    return [(at.replace(tzinfo=None), round) for at, round in found]


def _clock(text: str) -> time | None:
    """A time of day, such as `19:05` or `7:05 pm`."""
    with suppress(ValueError):
        return time.fromisoformat(text.strip().zfill(5)) if ":" in text else None
    for format in ("%H:%M:%S", "%I:%M%p", "%I:%M:%S%p"):
        with suppress(ValueError):
            return datetime.strptime("".join(text.split()), format).time()
    return None


def _nearest(clock: time, previous: datetime | None, has_24_hours: bool) -> datetime:
    """The moment nearest to `previous` at which a clock shows this: `1:00` is ten minutes after `12:50`."""
    at = datetime.combine(previous or _ANY_DAY, clock, tzinfo=None)
    turn = timedelta(hours=24 if has_24_hours else 12)
    return at + round((previous.replace(tzinfo=None) - at) / turn) * turn if previous else at
