"""`--public`: a record without what the players keep from each other."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Diagnosis, Refusal
from thorganby_cli.engine.lines import PARKED, Exclude, Line, type_of
from thorganby_cli.engine.secrets import Secrets
from thorganby_cli.record.reader import as_json, reader_for
from thorganby_cli.record.source import data_lines
from thorganby_cli.record.trail import Mark
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.ledger import VOID, Event, LedgerEntry, SecretEvent, struck_line

NOT_SHOWN = "not shown in public"
_NO_DETAILS = f"the details are {NOT_SHOWN}; `thorganby check` gives them"
_FREE_TEXT = ("note", "why", "text")


class PublicReplay(Replay):
    """A replay to show to the whole table. It has none of the record's text, so no view can quote it."""

    def __init__(self, whole: Replay) -> None:
        self.data, self.file, self.until, self.game = b"", whole.file, whole.until, whole.game
        self._whole = whole
        self.referee = whole.referee and _public_referee(whole.referee)
        quotable = _quotable(whole)
        self.diagnostics = [_public_diagnosis(each, each.line in quotable) for each in whole.diagnostics]

    @property
    def amendments(self) -> list[Mark]:
        return [replace(mark, why=NOT_SHOWN) for mark in self._whole.amendments]

    def entries(self, whole: Iterable[LedgerEntry]) -> Iterator[LedgerEntry]:
        """The public form of the whole record's ledger."""
        if referee := self._whole.referee:
            secrets = referee.game.secrets()
            for entry in whole:
                public = _struck(referee, entry) if entry.type == VOID else _played(referee, secrets, entry)
                found = entry.diagnostics and [each for each in self.diagnostics if each.line == entry.line]
                yield replace(public, diagnostics=found)


def _public_referee(referee: Referee) -> Referee:
    public = copy(referee)
    public.position = copy(referee.position)
    public.position.state = referee.game.secrets().public_state(referee.state)
    public.played = [
        (number, replace(line, why=NOT_SHOWN) if isinstance(line, Exclude) else line)  # a title quotes it
        for number, line in referee.played
    ]
    return public


def _is_open(referee: Referee, line: Line | None) -> bool:
    """Whether the line is of a type that never holds a secret."""
    return line is not None and type_of(line) not in ("game", "note", *referee.game.secrets().fields)


def _quotable(replay: Replay) -> set[int]:
    """The lines whose diagnostics cannot give a secret away."""
    wanted, found = {each.line for each in replay.diagnostics}, set()
    if referee := replay.referee:
        for number, raw in data_lines(replay.data, max(wanted, default=0)):
            try:
                if number in wanted and _is_open(referee, reader_for(referee.game).read(raw)):
                    found.add(number)
            except Refusal:
                continue  # it may have been meant as anything
    return found


def _public_diagnosis(found: Diagnosis, quotable: bool) -> Diagnosis:
    """Remedies and data come from searches of the whole state, so they are always left out."""
    refusal = Refusal(found.code, found.message if quotable else _NO_DETAILS)
    return Diagnosis(found.severity, found.line, refusal, found.citation if quotable else None)


def _struck(referee: Referee, entry: LedgerEntry) -> LedgerEntry:
    """A correction's reason is never shown: one reason may stand on several lines."""
    line = struck_line(referee.game, entry)
    text = as_json(_without(to_builtins(line), (*_FREE_TEXT, "meta"))) if _is_open(referee, line) else ""
    return replace(entry, fields=entry.fields | {"why": NOT_SHOWN, "text": text})


def _played(referee: Referee, secrets: Secrets[Any], entry: LedgerEntry) -> LedgerEntry:
    fields, state = _without(entry.fields, ("meta",)), referee.state
    if entry.type == "note" and fields["text"].startswith(PARKED):  # it may never have been revealed
        fields["text"] = PARKED + NOT_SHOWN
    if secrets.are_revealed(state, entry.round):
        return replace(entry, fields=fields)
    events = [e for e in entry.events if not (isinstance(e, SecretEvent) or e.kind in secrets.effects)]
    for name in _FREE_TEXT:
        if (text := fields.get(name)) and (entry.type in secrets.fields or secrets.may_be_in(state, text)):
            fields[name] = NOT_SHOWN
            events = [replace(event, text=event.text.replace(f": {text}", "")) for event in events]
    if "tags" in fields:
        fields["tags"] = [tag for tag in fields["tags"] if not secrets.may_be_in(state, tag)]
    if hidden := secrets.fields.get(entry.type):
        fields = _without(fields, hidden)
        if entry.type == "position" and "players" in fields:
            fields["players"] = {name: _without(part, hidden) for name, part in fields["players"].items()}
        if entry.player:
            events.insert(0, Event(kind="secret", text="it is secret", player=entry.player))
    return replace(entry, fields=fields, events=events)


def _without(fields: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in names}
