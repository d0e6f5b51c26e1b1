"""A replay and its ledger without what the players keep from each other."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from typing import Any

from msgspec import convert, to_builtins
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Exclude, Line, Note, as_generated, is_generated
from thorganby_cli.engine.secrets import NOT_SHOWN
from thorganby_cli.record.reader import as_json, encode, reader_for
from thorganby_cli.record.source import data_lines
from thorganby_cli.referee.knowledge import (
    FREE_TEXT,
    TABLE,
    Knowledge,
    keeps_a_secret,
    known_to,
    may_tell,
    without_details,
)
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.ledger import (
    VOID,
    Ledger,
    LedgerEntry,
    RestatingEntryEvent,
    SecretEntryEvent,
    struck_line,
)
from thorganby_cli.views.sentences import sentence

HIDDEN = "Hands and unrevealed plans are secret, and hidden."


def as_shown(replay: Replay, secrets: bool | None) -> Replay:
    """The replay for people to read. `secrets` is True for `--secrets`, and False for `--public`."""
    is_public = keeps_a_secret(replay) if secrets is None else not secrets
    return in_public(replay) if is_public else replay


def public_record(replay: Replay) -> bytes:
    """The lines that were played, each at its number, with only what the whole table knows."""
    if not (referee := replay.referee):
        return b""
    known = known_to(referee, TABLE)
    header = replace(known.header, meta=None)
    lines: dict[int, Line] = {
        referee.header_number: as_generated(header) if is_generated(referee.header) else header
    }
    for each in referee.played:
        if public := known.line(each.number, each.line):
            lines[each.number] = replace(public, meta=None)
    return b"".join(encode(lines[n]) + b"\n" if n in lines else b"\n" for n in range(1, max(lines) + 1))


def in_public(whole: Replay) -> Replay:
    """The replay that the whole table may see. It keeps only the text that a diagnostic may quote."""
    public = copy(whole)
    public.whole, public.data = whole, b""
    if not whole.referee:
        public.diagnostics = [without_details(each) for each in whole.diagnostics]
        return public
    known = known_to(whole.referee, TABLE)
    public.referee = copy(whole.referee)
    public.referee.position = known.position
    public.referee.played = [  # a title would quote the reason for an exclusion
        replace(each, line=replace(each.line, why=NOT_SHOWN)) if isinstance(each.line, Exclude) else each
        for each in whole.referee.played
    ]
    lines = _lines_at(whole.referee, whole.data, {each.line for each in whole.diagnostics})
    public.diagnostics = [known.diagnosis(each, lines.get(each.line)) for each in whole.diagnostics]
    quotable = {each.line for each in public.diagnostics if each in whole.diagnostics} & lines.keys()
    public.data = b"\n".join(
        encode(replace(lines[number], meta=None)) if number in quotable else b""
        for number in range(1, max(quotable, default=0) + 1)
    )
    return public


def shown_entries(shown: Replay, ledger: Ledger) -> Iterator[LedgerEntry]:
    """The ledger's entries, without the secrets if `shown` is a public replay."""
    if not (shown.whole and shown.whole.referee):
        yield from ledger.entries(shown)
        return
    known = known_to(shown.whole.referee, TABLE)
    types = {each.number: type(each.line) for each in shown.whole.referee.history}
    for entry in ledger.entries(shown.whole):
        public = _struck(known, entry) if entry.type == VOID else _played(known, entry, types[entry.line])
        found = entry.diagnostics and [each for each in shown.diagnostics if each.line == entry.line]
        yield replace(public, diagnostics=found)


def _lines_at(referee: Referee, data: bytes, wanted: set[int]) -> dict[int, Line]:
    """The wanted lines that can be read."""
    found = {}
    for number, raw in data_lines(data, max(wanted, default=0)):
        with suppress(Refusal):
            if number in wanted and (line := reader_for(referee.game).read(raw)):
                found[number] = line
    return found


def _struck(known: Knowledge, entry: LedgerEntry) -> LedgerEntry:
    """A struck-out line in public. Its reason is hidden, since one reason may be written on several lines."""
    line, text = struck_line(known.position.game, entry), ""
    if line and not (isinstance(line, Note) or may_tell(known.secrets, line)):
        text = as_json(_without(to_builtins(line), (*FREE_TEXT, "meta")))
    return replace(entry, fields=entry.fields | {"why": NOT_SHOWN, "text": text})


def _played(known: Knowledge, entry: LedgerEntry, line_type: type[Line]) -> LedgerEntry:
    whole = _without(entry.fields, ("meta",))
    if whole.get("parked"):  # a parked entry may hold a secret that was never revealed
        whole["text"] = NOT_SHOWN
    fields, events = known.fields(entry.line, entry.type, whole), entry.events
    if known.is_unrevealed(entry.line):
        events = [event for event in events if not isinstance(event, SecretEntryEvent)]
        if fields.get("why") != whole.get("why"):
            events = [replace(each, text="adjustment") if each.kind == "adjust" else each for each in events]
        if entry.player and known.secrets.fields.get(entry.type):
            events.insert(0, RestatingEntryEvent(kind="secret", text="it is secret", player=entry.player))
    if fields != _without(entry.fields, ("meta",)):
        line = convert(whole | ({"player": entry.player} if entry.player else {}), line_type)
        entry = replace(entry, text=sentence(known.position.state, known.told(entry.line, line)))
    return replace(entry, fields=fields, events=events)


def _without(fields: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in names}
