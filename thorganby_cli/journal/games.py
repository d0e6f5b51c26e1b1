"""What the journal keeps of one record. This is the part that can be done in another process."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from functools import partial
from typing import Any, Literal

from msgspec import Struct

from thorganby_cli.engine.lines import (
    Note,
    Stop,
    is_generated,
)
from thorganby_cli.engine.state import Status, ranks
from thorganby_cli.engine.words import line_numbers, listed, quoted
from thorganby_cli.record.trail import own_note
from thorganby_cli.referee.completeness import exclusion, incompleteness
from thorganby_cli.referee.knowledge import Knowledge, for_people
from thorganby_cli.referee.playing_time import is_after_the_end, is_time, moment, playing_time
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rulesets.identity import RulesIdentity, identify
from thorganby_cli.stats.copies import Fingerprint, Fingerprinter

_FORMATS = (
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%y %m %d"),
    *("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"),
)
_NOISE = re.compile(r"[\s,./-]+|(?<=\d)(?:st|nd|rd|th)\b", re.IGNORECASE)


def readings(typed: str) -> list[date]:
    """Each day that the text could mean, earliest first: two for `03/04/2026`, and none for `Tuesday`."""
    with suppress(ValueError):
        return [datetime.fromisoformat(typed.strip()).date()]
    words, days = " ".join(_NOISE.sub(" ", typed).split()), set()
    for format in _FORMATS:
        with suppress(ValueError):
            days.add(datetime.strptime(words, format).date())
    return sorted(days)


class Seat(Struct, kw_only=True):
    """An invalid record has no totals or ranks."""

    name: str
    seat: int
    total: int | None
    rank: int | None
    rating: int | None
    """The latest that the player gave."""
    took_over_from: list[str]


class JournalGame(Struct, kw_only=True):
    file: str
    date: str | None = None
    """As YYYY-MM-DD, or as typed if `reasons` has a doubt about it."""
    title: str | None = None
    place: str | None = None
    game: str | None = None
    rules: str | None = None
    version: int | None = None
    status: Status | Literal["unreadable"]
    rounds: int | None = None
    minutes: float | None = None
    players: list[Seat] = []
    winners: list[str] = []
    marks: list[str] = []
    reasons: dict[str, str] = {}
    """What is known of the cause of the status or of a mark, and any doubt about the `date` or a `time`."""

    @property
    def counts(self) -> bool:
        """Whether it counts in any figure."""
        is_sound = self.status in ("finished", "stopped", "unfinished")
        return is_sound and "excluded" not in self.marks and "duplicate" not in self.marks


class Feedback(Struct, kw_only=True):
    file: str
    version: int | None = None
    rules: str | None = None
    line: int
    round: int
    after_the_end: bool
    player: str | None = None
    text: str
    tags: tuple[str, ...] = ()
    rating: int | None = None


class RecordSummary(Struct):
    """A game, with what it takes to set it among the others."""

    game: JournalGame
    feedback: list[Feedback] = []
    start: tuple[date, time] = (date.max, time.max)
    rules: RulesIdentity | None = None
    source: tuple[str, str, dict[str, Any] | None] = ("", "", None)
    """The game, edition and changes that give its rules."""
    fingerprint: Fingerprint | None = None
    """None if the record has an error."""


def unreadable(file: str, why: str) -> RecordSummary:
    return RecordSummary(JournalGame(file=file, status="unreadable", reasons={"unreadable": why}))


def read_game(data: bytes, file: str, secrets: bool | None = None) -> RecordSummary:
    fingerprinter = Fingerprinter()
    replay = Replay(data, file, watch=fingerprinter)
    game = JournalGame(file=file, status=replay.status, game=replay.game.id if replay.game else None)
    for error in replay.errors[:1]:
        game.reasons["invalid"] = f"{error.code} at line {error.line}"
    if not ((referee := replay.referee) and (known := for_people(replay, secrets))):
        return RecordSummary(game)
    header, feedback = referee.header, _feedback(file, referee, known)
    game.title, game.place, game.rounds = header.title, header.place, referee.state.round
    game.minutes, game.winners = playing_time(referee).minutes, replay.winners
    game.players = _seats(referee, feedback, replay.ok)
    game.reasons |= _reasons(referee, known)
    if amendments := replay.amendments:
        game.reasons["amended"] = listed(dict.fromkeys(mark.why for mark in amendments), most=3)
    marks = {
        "irregular": replay.irregular,
        "partial": replay.partial,
        "incomplete": "incomplete" in game.reasons,
        "amended": amendments,
        "excluded": "excluded" in game.reasons,
        "generated": is_generated(header),
    }
    game.marks = [mark for mark, applies in marks.items() if applies]
    rules = identify(referee.game, referee.edition, referee.first_rules)
    fingerprint = fingerprinter.fingerprint(referee, data) if replay.ok else None
    source = (referee.game.id, referee.edition, header.rules)
    return RecordSummary(game, feedback, _dated(game, header.date, referee), rules, source, fingerprint)


def _feedback(file: str, referee: Referee, known: Knowledge) -> list[Feedback]:
    """Note lines, and notes on other lines. The player of a move need not be who remarked on it."""
    found = []
    for each in referee.history:
        if (type(each.line) is Note or each.line.note) and (line := known.line(each.number, each.line)):
            said = partial(
                Feedback,
                file=file,
                line=each.number,
                round=each.round,
                after_the_end=is_after_the_end(referee, each),
            )
            if type(line) is Note:
                player = line.player and referee.state.all_names[line.player]
                found.append(
                    said(
                        player=player,
                        text=f"parked: {line.text}" if line.parked else line.text,
                        tags=line.tags,
                        rating=line.rating,
                    )
                )
            found += [said(text=text)] if (text := own_note(line)) else []
    return found


def _seats(referee: Referee, feedback: list[Feedback], ok: bool) -> list[Seat]:
    standings, ratings = referee.position.standings(), {f.player: f.rating for f in feedback if f.rating}
    return [
        Seat(
            name=each.name,
            seat=seat,
            total=each.total if ok else None,
            rank=rank if ok else None,
            rating=ratings.get(each.name),
            took_over_from=[name for name in referee.state.seat_holders(each.name) if name != each.name],
        )
        for seat, (each, rank) in enumerate(zip(standings, ranks(standings), strict=True), 1)
    ]


def _reasons(referee: Referee, known: Knowledge) -> dict[str, str]:
    irregular = [
        f"{each.deed} ({known.text(each.line, each.why)})" if each.why else each.deed
        for each in referee.position.irregularities
    ]
    stops = [line.why for line in known.played if isinstance(line, Stop)] if referee.position.stopped else []
    found = {
        "stopped": stops[-1] if stops else None,
        "irregular": listed(dict.fromkeys(irregular), most=3),
        "excluded": exclusion(referee, known),
        "incomplete": incompleteness(referee) if referee.position.over else "",
        "time": _doubt_about_times(referee),
    }
    return {key: why for key, why in found.items() if why}


def _doubt_about_times(referee: Referee) -> str | None:
    lines = [(each.number, each.line) for each in referee.history]
    if not (unread := {number: line.time for number, line in lines if line.time and not is_time(line.time)}):
        return None
    return (
        f"not counted on {line_numbers(list(unread), most=3)}; write it like 2026-01-08T19:05 or 19:05, "
        f"not {quoted(unread[min(unread)])}"
    )


def _dated(game: JournalGame, typed: str | None, referee: Referee) -> tuple[date, time]:
    """Give the game its date, and return when it began. With no day to go by, it comes last."""
    times = [each.line.time for each in referee.history if each.line.time]
    first = next(filter(None, map(moment, times)), None)
    typed, timed = (typed or "").strip(), [first.date()] if first else []
    if times and not (typed or timed) and readings(times[0]):  # a day with no time of day
        typed = times[0].strip()
    days = readings(typed) if typed else timed
    game.date = days[0].isoformat() if len(days) == 1 else typed or None
    if typed and len(days) != 1:
        meanings = listed((f"{day.day} {day:%B %Y}" for day in days), "or")
        game.reasons["date"] = f"shown as typed; it could be {meanings}" if days else "shown as typed"
        days = timed or days
    return min(days, default=date.max), first.time() if first else time.max
