"""From records to statistics, with the reason for each record that does not count as a regular game."""

from typing import Literal, get_args

from msgspec import Struct

from thorganby_cli.analysis.fingerprint import Fingerprint
from thorganby_cli.analysis.observation import Observation, Observer
from thorganby_cli.analysis.summary import Group, summarise
from thorganby_cli.analysis.tally import Tally
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.words import listed
from thorganby_cli.record.generated import is_generated
from thorganby_cli.referee.irregularities import exclusion
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay

Reason = Literal[
    "unreadable", "invalid", "excluded", "unfinished", "stopped", "duplicate", "generated", "irregular"
]
"""A record is set apart for the first of these that applies. Only the last two have figures."""
REASONS: tuple[Reason, ...] = get_args(Reason)


class SetApart(Struct):
    file: str
    reason: Reason
    detail: str = ""


class FinishedGame(Struct):
    file: str
    fingerprint: bytes
    observation: Observation


class Statistics(Struct, kw_only=True):
    """`records` is `regular` plus the length of `set_apart`."""

    records: int
    regular: int
    set_apart: list[SetApart]
    groups: list[Group]


def examine(data: bytes, file: str) -> FinishedGame | SetApart:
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
    if status != "finished":
        when = f"in round {referee.state.round}" if referee.state.round else "in the setup"
        breaches = listed(observer.breaches(referee))
        return SetApart(file, status, f"{when}; irregular: {breaches}" if breaches else when)
    generated = is_generated(data, referee.header, referee.header_number)
    return FinishedGame(file, fingerprint.digest(), observer.observation(referee, generated=generated))


class Playtests:
    """Adds up examined records. It keeps each one's name and fingerprint, to find duplicates."""

    def __init__(self) -> None:
        self.tally = Tally()
        self._records = 0
        self._set_apart: list[SetApart] = []
        self._first_with: dict[bytes, str] = {}

    def add(self, record: FinishedGame | SetApart) -> None:
        self._records += 1
        if apart := record if isinstance(record, SetApart) else self._count(record):
            self._set_apart.append(apart)

    def _count(self, record: FinishedGame) -> SetApart | None:
        if record.fingerprint in self._first_with:
            return SetApart(record.file, "duplicate", f"same moves as {self._first_with[record.fingerprint]}")
        self._first_with[record.fingerprint] = record.file
        seen = record.observation
        self.tally.add(seen)
        if seen.generated:
            return SetApart(record.file, "generated", "also irregular" if seen.irregular else "")
        return SetApart(record.file, "irregular", listed(seen.breaches)) if seen.irregular else None

    def statistics(self) -> Statistics:
        return Statistics(
            records=self._records,
            regular=self._records - len(self._set_apart),
            set_apart=sorted(self._set_apart, key=lambda apart: REASONS.index(apart.reason)),
            groups=summarise(self.tally),
        )
