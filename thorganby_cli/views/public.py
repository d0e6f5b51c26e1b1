"""A replay and its ledger without what the players keep from each other."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Exclude, Line, Note, as_generated, is_generated
from thorganby_cli.record.reader import as_json, encode, reader_for
from thorganby_cli.record.source import data_lines
from thorganby_cli.record.trail import Mark
from thorganby_cli.referee.knowledge import (
    FREE_TEXT,
    NOT_SHOWN,
    TABLE,
    Knowledge,
    keeps_a_secret,
    known_to,
    without_details,
)
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.ledger import VOID, Event, LedgerEntry, SecretEvent, struck_line

HIDDEN = "Hands and unrevealed plans are secret, and hidden."


def as_shown(replay: Replay, secrets: bool | None) -> Replay:
    """The replay for people to read. `secrets` is True for `--secrets`, and False for `--public`."""
    is_public = keeps_a_secret(replay) if secrets is None else not secrets
    return PublicReplay(replay) if is_public else replay


def public_record(replay: Replay) -> bytes:
    """The lines that were played, each at its number, with only what the whole table knows."""
    if not (referee := replay.referee):
        return b""
    known = known_to(referee, TABLE)
    header = replace(known.header, meta=None)
    lines: dict[int, Line] = {
        referee.header_number: as_generated(header) if is_generated(referee.header) else header
    }
    for number, line in referee.played:
        if public := known.line(number, line):
            lines[number] = replace(public, meta=None)
    return b"".join(encode(lines[n]) + b"\n" if n in lines else b"\n" for n in range(1, max(lines) + 1))


class PublicReplay(Replay):
    """A replay to show to the whole table. Of the record's text it has only what a diagnostic may quote."""

    def __init__(self, whole: Replay) -> None:
        self.hides_a_secret = keeps_a_secret(whole)
        self.file, self.until, self.game, self._whole = whole.file, whole.until, whole.game, whole
        if not whole.referee:
            self.data, self.referee = b"", None
            self.diagnostics = [without_details(each) for each in whole.diagnostics]
            return
        self._known = known_to(whole.referee, TABLE)
        self.referee = copy(self._known.referee)
        self.referee.played = [
            (number, replace(line, why=NOT_SHOWN) if isinstance(line, Exclude) else line)  # a title quotes it
            for number, line in whole.referee.played
        ]
        lines = _lines_at(whole.referee, whole.data, {each.line for each in whole.diagnostics})
        self.diagnostics = [self._known.diagnosis(each, lines.get(each.line)) for each in whole.diagnostics]
        quotable = {each.line for each in self.diagnostics if each in whole.diagnostics} & lines.keys()
        self.data = b"\n".join(
            encode(replace(lines[number], meta=None)) if number in quotable else b""
            for number in range(1, max(quotable, default=0) + 1)
        )

    @property
    def amendments(self) -> list[Mark]:
        return [replace(mark, why=NOT_SHOWN) for mark in self._whole.amendments]

    def entries(self, whole: Iterable[LedgerEntry]) -> Iterator[LedgerEntry]:
        """The public form of the whole record's ledger."""
        for entry in whole:
            public = _struck(self._known, entry) if entry.type == VOID else _played(self._known, entry)
            found = entry.diagnostics and [each for each in self.diagnostics if each.line == entry.line]
            yield replace(public, diagnostics=found)


def _lines_at(referee: Referee, data: bytes, wanted: set[int]) -> dict[int, Line]:
    """Those of the wanted lines that can be read."""
    found = {}
    for number, raw in data_lines(data, max(wanted, default=0)):
        with suppress(Refusal):
            if number in wanted and (line := reader_for(referee.game).read(raw)):
                found[number] = line
    return found


def _struck(known: Knowledge, entry: LedgerEntry) -> LedgerEntry:
    """A correction's reason is never shown: one reason may stand on several lines."""
    line, text = struck_line(known.referee.game, entry), ""
    if line and not (isinstance(line, Note) or known.may_tell(line)):
        text = as_json(_without(to_builtins(line), (*FREE_TEXT, "meta")))
    return replace(entry, fields=entry.fields | {"why": NOT_SHOWN, "text": text})


def _played(known: Knowledge, entry: LedgerEntry) -> LedgerEntry:
    whole = _without(entry.fields, ("meta",))
    if whole.get("parked"):  # it may never have been revealed
        whole["text"] = NOT_SHOWN
    if not known.is_unrevealed(entry.line):
        return replace(entry, fields=whole)
    fields = known.fields(entry.line, entry.type, whole)
    events = [e for e in entry.events if not (isinstance(e, SecretEvent) or e.kind in known.secrets.effects)]
    if fields.get("why") != whole.get("why"):
        events = [replace(each, text="adjustment") if each.kind == "adjust" else each for each in events]
    if entry.player and known.secrets.fields.get(entry.type):
        events.insert(0, Event(kind="secret", text="it is secret", player=entry.player))
    return replace(entry, fields=fields, events=events)


def _without(fields: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in names}
