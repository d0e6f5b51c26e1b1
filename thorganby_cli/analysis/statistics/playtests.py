"""From records to statistics, with the reason for each record that does not count as a regular game."""

from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.analysis.fingerprint import Fingerprint
from thorganby_cli.analysis.statistics.observation import Observation, Observer
from thorganby_cli.analysis.statistics.summary import Group, summarise
from thorganby_cli.analysis.statistics.tally import Tally
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.words import listed, round_name
from thorganby_cli.record.generated import is_generated
from thorganby_cli.referee.irregularities import exclusion
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay

Reason = Literal[
    "unreadable", "invalid", "excluded", "unfinished", "stopped", "duplicate", "generated", "irregular"
]
"""A record is set apart for the first of these that applies. Unless pooled, only the last two count."""
REASONS: tuple[Reason, ...] = get_args(Reason)


class SetApart(Struct):
    file: str
    reason: Reason
    detail: str = ""
    pooled: bool = False
    """Whether it was counted with the regular games of its group even so."""


class FinishedGame(Struct):
    file: str
    fingerprint: bytes
    observation: Observation


class StoppedGame(Struct):
    """`observation` is of its whole rounds."""

    apart: SetApart
    fingerprint: bytes
    observation: Observation


Examined = FinishedGame | StoppedGame | SetApart


class Statistics(Struct, kw_only=True):
    """`records` is `regular` plus the length of `set_apart`."""

    records: int
    regular: int
    set_apart: list[SetApart]
    poolable: int
    """How many records pooling would count with the regular games, or did."""
    groups: list[Group]


def examine(data: bytes, file: str) -> Examined:
    """Replay one record. This is the part that can be done in another process."""
    observer, fingerprint = Observer(), Fingerprint()

    def watch(referee: Referee, number: int, line: Line) -> None:
        observer(referee, number, line)
        fingerprint(referee, number, line)

    replay = Replay(data, file, watch=watch)
    referee, status = replay.referee, replay.status
    if referee is None or status == "invalid":
        error = replay.errors[0]
        return SetApart(file, "invalid", f"{error.code} at line {error.line}")
    if why := exclusion(referee):
        return SetApart(file, "excluded", why)
    generated = is_generated(data, referee.header, referee.header_number)
    if status == "finished":
        return FinishedGame(file, fingerprint.digest(), observer.observation(referee, generated=generated))
    when = f"in {round_name(referee.state.round)}"
    breaches = listed(observer.breaches(referee))
    apart = SetApart(file, status, f"{when}; irregular: {breaches}" if breaches else when)
    if status == "stopped" and observer.whole_rounds_until:
        # A round that was cut short would count its plans without what came of them.
        again = Observer()
        if so_far := Replay(data, file, until=observer.whole_rounds_until, watch=again).referee:
            return StoppedGame(apart, fingerprint.digest(), again.observation(so_far, generated=generated))
    return apart


class Playtests:
    """Adds up examined records. It keeps each one's name and fingerprint, to find duplicates."""

    def __init__(self, pool: bool = False) -> None:
        """With `pool`, irregular and stopped games join the regular ones of their rules and players."""
        self.tally = Tally()
        self._pool = pool
        self._records = self._poolable = 0
        self._set_apart: list[SetApart] = []
        self._first_with: dict[bytes, str] = {}

    def add(self, record: Examined) -> None:
        self._records += 1
        if apart := record if isinstance(record, SetApart) else self._count(record):
            self._set_apart.append(apart)

    def _count(self, record: FinishedGame | StoppedGame) -> SetApart | None:
        seen, file = record.observation, record.apart.file if isinstance(record, StoppedGame) else record.file
        first = self._first_with.get(record.fingerprint)
        self._first_with.setdefault(record.fingerprint, file)
        poolable = (
            (seen.irregular or seen.stopped)
            and seen.same_game
            and not (first or (seen.stopped and seen.partial))
        )
        self._poolable += poolable
        pooled = poolable and self._pool
        if isinstance(record, StoppedGame):
            if pooled:
                self.tally.add(seen, as_regular=True)
            detail = record.apart.detail + (f"; same moves as {first}" if first else "")
            return replace(record.apart, detail=detail, pooled=pooled)
        if first:
            return SetApart(file, "duplicate", f"same moves as {first}")
        self.tally.add(seen, as_regular=pooled)
        if seen.generated:
            return SetApart(file, "generated", "also irregular" if seen.irregular else "", pooled)
        return SetApart(file, "irregular", listed(seen.breaches), pooled) if seen.irregular else None

    def statistics(self) -> Statistics:
        return Statistics(
            records=self._records,
            regular=self._records - len(self._set_apart),
            set_apart=sorted(self._set_apart, key=lambda apart: REASONS.index(apart.reason)),
            poolable=self._poolable,
            groups=summarise(self.tally),
        )
