"""The ledger as data: each line of a record, what followed from it, and every balance that it changed."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import filterfalse
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.custom.applying import RuleUsed
from thorganby_cli.engine.diagnostics import Diagnosis, Refusal
from thorganby_cli.engine.events import Event, Events, Stash, Transfer
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.words import change_in_words
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import reader_for
from thorganby_cli.record.source import data_lines, decoded
from thorganby_cli.record.syntax import check_values, is_data, locate_object, void_reason
from thorganby_cli.record.trail import KEY, Trail, as_field, read_mark
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.sentences import count_in_words, sentence

VOID = "void"


class BalanceChange(Struct):
    """A change to one player's count of one good. The place of their main holdings is empty."""

    player: str
    place: str
    good: str
    change: int
    balance: int


class EntryEvent(Struct, kw_only=True):
    """An event or a transfer, with its words."""

    kind: str
    text: str
    player: str = ""
    subject: str = ""
    amount: int = 0
    place: str = ""
    changes: list[BalanceChange] = []


class SecretEntryEvent(EntryEvent):
    """An event that is secret until the secrets of its round are revealed."""


class RestatingEntryEvent(EntryEvent):
    """An event that says no more than its entry's `text`."""


class LedgerEntry(Struct, kw_only=True):
    """One line. `fields` are its own, by id. A struck-out line has the type `void`, a `why` and a `text`."""

    line: int
    round: int
    type: str
    player: str | None
    text: str = ""
    """The line's sentence. A struck-out line has none."""
    fields: dict[str, Any]
    events: list[EntryEvent] = []
    diagnostics: list[Diagnosis] = []

    @property
    def consequences(self) -> list[EntryEvent]:
        """The events that add something to `text`."""
        return [event for event in self.events if not isinstance(event, RestatingEntryEvent)]


def ledger_entry(referee: Referee) -> LedgerEntry:
    """The entry for the line that the referee has just accepted."""
    played, line = referee.latest, referee.canonical()
    fields = msgspec.to_builtins(line)
    return LedgerEntry(
        line=played.number,
        round=played.round,
        type=fields.pop("type"),
        player=fields.pop("player", None),
        text=sentence(referee.state, line),
        fields=fields,
        events=_events(played.events, of_a_move=type(line) in referee.game.move_types),
        diagnostics=referee.diagnostics_from(played.number),
    )


def _events(events: Events, of_a_move: bool) -> list[EntryEvent]:
    # The stashes show the end of the line, so each balance is found by undoing the changes after it.
    later: Counter[tuple[Stash, str]] = Counter()
    worded = []
    for event in filterfalse(_says_nothing, reversed(events)):
        each = _entry_type(event, of_a_move)(
            kind=event.kind, text=event.text, player=event.player, subject=event.subject
        )
        if isinstance(event, Event):
            each.amount, each.place = event.amount, event.place
        else:
            for stash, good, change in reversed(event.changes()):
                balance = stash.goods[good] - later[stash, good]
                each.changes.insert(0, BalanceChange(stash.owner, stash.place, good, change, balance))
                later[stash, good] += change
        worded.append(each)
    return worded[::-1]


def _entry_type(event: Event | Transfer, of_a_move: bool) -> type[EntryEvent]:
    if isinstance(event, Transfer):
        return EntryEvent
    if event.is_secret:
        return SecretEntryEvent
    return RestatingEntryEvent if of_a_move and event.restates_move else EntryEvent


def _says_nothing(event: Event | Transfer) -> bool:
    """Whether this is a use of an automatic rule that made the player do nothing."""
    return isinstance(event, RuleUsed) and event.is_automatic and not event.deeds


class Ledger:
    """Collects the ledger. Give `watch` to a `Replay`, then ask for the entries."""

    def __init__(self) -> None:
        self._played: dict[int, LedgerEntry] = {}

    def watch(self, referee: Referee, played: Played) -> None:
        self._played[played.number] = ledger_entry(referee)

    def entries(self, replay: Replay) -> Iterator[LedgerEntry]:
        """The lines that were played and those struck out among them, up to the first error."""
        if not (self._played and replay.referee):
            return
        errors = [error.line for error in replay.errors if error.line not in self._played]
        struck: list[LedgerEntry] = []
        # Of the lines that a renaming struck out, show only the old header.
        renamed = Trail(replay.data).renamed - {min(self._played) - 1}
        for number, raw in data_lines(replay.data, errors[0] - 1 if errors else replay.until):
            if entry := self._played.get(number):
                yield from (replace(each, round=entry.round) for each in struck)
                yield entry
                struck.clear()
            elif number not in renamed and is_data(text := decoded(raw)):
                fields = _struck_fields(text.strip())
                struck.append(
                    LedgerEntry(
                        line=number, round=replay.referee.state.round, type=VOID, player=None, fields=fields
                    )
                )
        yield from struck


def _struck_fields(text: str) -> dict[str, Any]:
    old = locate_object(text)[0]
    if not (mark := read_mark(old.get(KEY))):
        return {"why": void_reason(old), "text": text}
    return {"why": void_reason(old), "text": text.replace(f",{as_field(old[KEY])}", ""), "time": mark.time}


def struck_object(entry: LedgerEntry) -> dict[str, Any]:
    """A struck-out line's own fields, or none if any is unsound: the referee never checked them."""
    try:
        fields = locate_object(entry.fields["text"])[0]
        check_values(fields, free="meta")
    except Refusal:
        return {}
    return {name: value for name, value in fields.items() if name not in (VOID, KEY)}


def struck_line(game: AnyGame, entry: LedgerEntry) -> Line | None:
    """What a struck-out line said, if it can be read as a move."""
    try:
        return reader_for(game).from_fields(struck_object(entry))
    except Refusal:
        return None


def net_changes(entries: Iterable[LedgerEntry]) -> dict[str, list[str]]:
    """What the lines changed for each player, all told: `+2 logs on M13`."""
    nets: dict[str, Counter[tuple[str, str]]] = {}
    for change in (change for entry in entries for event in entry.events for change in event.changes):
        nets.setdefault(change.player, Counter())[change.good, change.place] += change.change
    return {
        player: [change_in_words(count, good, place) for (good, place), count in net.items() if count]
        for player, net in nets.items()
        if any(net.values())
    }


def narrowed(
    entries: Iterable[LedgerEntry],
    players: Collection[str] = (),
    good: str | None = None,
    round: int | None = None,
) -> list[LedgerEntry]:
    """The entries that concern a seat, a good and a round, with only the events and changes that do.

    `players` are all who sat in that seat.
    """
    kept = []
    for entry in entries:
        if round not in (None, entry.round):
            continue
        own = not players or entry.player in players
        events = []
        for event in entry.events:
            changes = [
                c for c in event.changes if (not players or c.player in players) and good in (None, c.good)
            ]
            if changes or (
                good is None and (event.player in players or (own and not (players and event.player)))
            ):
                events.append(replace(event, changes=changes))
        if events or (own and good is None):
            kept.append(replace(entry, events=events))
        elif own and good and good in (holds := entry.fields.get("holds", {})):  # a checkpoint
            where = {name: value for name, value in entry.fields.items() if name == "at"}
            count = {good: holds[good]}
            text = f"checkpoint: {count_in_words(entry.player, count, where.get('at'))}"
            kept.append(replace(entry, text=text, fields={"holds": count, **where}))
    return kept
