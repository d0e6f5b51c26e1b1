"""From records to statistics, with the reason for each record that does not count as a regular game."""

from collections.abc import Mapping
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.lines import is_generated
from thorganby_cli.engine.words import listed, round_name
from thorganby_cli.referee.completeness import exclusion, incompleteness
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.knowledge import for_people
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.stats.copies import Copy, Fingerprint, Fingerprinter
from thorganby_cli.stats.groups import Group, Tally, summarise
from thorganby_cli.stats.observation import Observation, Observer, breaches

WhySetApart = Literal[
    "unreadable",
    "invalid",
    "duplicate",
    "excluded",
    "unfinished",
    "incomplete",
    "stopped",
    "generated",
    "irregular",
]
"""A record is set apart for the first of these that applies. Unless pooled, only the last two count."""
REASONS: tuple[WhySetApart, ...] = get_args(WhySetApart)


class SetApart(Struct):
    file: str
    reason: WhySetApart
    detail: str = ""
    pooled: bool = False
    """Whether the record was counted with the regular games of its group even so."""


class Examined(Struct):
    file: str
    apart: SetApart | None = None
    """None for a game that was played to its end."""
    fingerprint: Fingerprint | None = None
    observation: Observation | None = None
    """The game's measurements. For a stopped game, they cover only its whole rounds."""


class Statistics(Struct, kw_only=True):
    """The statistics of some records. `records` is `regular` plus the length of `set_apart`."""

    records: int
    regular: int
    set_apart: list[SetApart]
    poolable: int
    """How many records pooling would count with the regular games, or did."""
    groups: list[Group]


def examine(data: bytes, file: str, secrets: bool | None = None) -> Examined:
    """Replay one record. This is the part that can be done in another process."""
    observer, fingerprinter = Observer(), Fingerprinter()

    def watch(referee: Referee, played: Played) -> None:
        observer(referee, played)
        fingerprinter(referee, played)

    replay = Replay(data, file, watch=watch)
    referee, status = replay.referee, replay.status
    if referee is None or status == "invalid":
        error = replay.errors[0]
        return Examined(file, SetApart(file, "invalid", f"{error.code} at line {error.line}"))
    found = Examined(file, None, fingerprinter.fingerprint(referee, data))
    generated = is_generated(referee.header)
    if exclusion(referee):
        why = exclusion(referee, for_people(replay, secrets))
        return replace(found, apart=SetApart(file, "excluded", why))
    if status != "unfinished" and (why := incompleteness(referee)):
        return replace(found, apart=SetApart(file, "incomplete", why))
    if status == "finished":
        return replace(found, observation=observer.observation(referee, generated=generated))
    when = f"in {round_name(referee.state.round)}"
    irregular = listed(breaches(referee.position))
    found.apart = SetApart(file, status, f"{when}; irregular: {irregular}" if irregular else when)
    if status == "stopped" and observer.whole_rounds_until:
        # A round that was cut short would count its plans without what came of them.
        again = Observer()
        if so_far := Replay(data, file, until=observer.whole_rounds_until, watch=again).referee:
            found.observation = again.observation(so_far, generated=generated)
    return found


class Playtests:
    """Adds up examined records, and keeps their fingerprints so that copies can be found afterwards."""

    def __init__(self, pool: bool, copies: Mapping[str, Copy]) -> None:
        """With `pool`, irregular and stopped games join the regular ones of their rules and players."""
        self.tally = Tally()
        self._pool, self._copies = pool, copies
        self._records = self._poolable = 0
        self._set_apart: list[SetApart] = []
        self.fingerprints: dict[str, Fingerprint] = {}

    def add(self, record: Examined) -> None:
        self._records += 1
        if record.fingerprint:
            self.fingerprints[record.file] = record.fingerprint
        if apart := self._count(record):
            self._set_apart.append(apart)

    def _count(self, record: Examined) -> SetApart | None:
        file, seen = record.file, record.observation
        if file in self._copies:
            return SetApart(file, "duplicate", str(self._copies[file]))
        if not seen:
            return record.apart
        poolable = (seen.irregular or seen.stopped) and seen.same_game and not (seen.stopped and seen.partial)
        self._poolable += poolable
        pooled = poolable and self._pool
        if pooled or not record.apart:
            self.tally.add(seen, as_regular=pooled)
        if record.apart:
            return replace(record.apart, pooled=pooled)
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
