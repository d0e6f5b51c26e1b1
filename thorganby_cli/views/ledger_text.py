"""The ledger as text."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.lines import ChangeRules, Expect, Header, Line
from thorganby_cli.engine.ruleset import CUSTOM
from thorganby_cli.engine.words import amount, listed, plural, shortened
from thorganby_cli.record.reader import as_json
from thorganby_cli.render.text import (
    Caution,
    Faint,
    Heading,
    clipped,
    display_width,
    padded,
    styled,
    wrapped,
    wrapped_json,
)
from thorganby_cli.views.ledger import VOID, BalanceChange, EntryEvent, LedgerEntry
from thorganby_cli.views.verdict import to_the_minute

_MARGIN = 5
_OMITTED_FIELDS = ("format", "meta", "time", "allow")
_FREE_TEXT = ("why", "note", "name", "title")
_MOST_ZEROS = 3
_MOST_STRUCK_ROWS = 2
_MOST_SETTINGS = 8
_LONGEST_VALUE = 40
_WIDEST = 100
_LEAST_TEXT = 24
_LONGEST_UNREAD = 1000


def ledger_text(entries: list[LedgerEntry], width: int) -> Iterator[str]:
    if not entries:
        yield "No line of the record matches."
    for index, (round, group) in enumerate(groupby(entries, lambda entry: entry.round)):
        if index:
            yield ""
        yield Heading(f"Round {round}" if round else "Setup")
        for entry in group:
            yield from entry_text(entry, width)


def entry_text(entry: LedgerEntry, width: int) -> list[str]:
    """Format the line, and then its events and diagnostics."""
    lead = f"{entry.line:>{_MARGIN}}  "
    indent = " " * (len(lead) + 2)
    if entry.type == VOID:
        rows = wrapped_json(entry.fields["text"], width - len(indent), _MOST_STRUCK_ROWS)
        was = [indent + row for row in rows if row]
        return styled(Faint, wrapped(entry_in_words(entry), width, lead, indent) + was)
    lines = wrapped(entry_in_words(entry), width, lead, indent + "  ")
    for event in entry.events:
        lines += _event_text(event, min(width, _WIDEST), indent)
    for found in entry.diagnostics:
        text = f"{found.severity}[{found.code}]: {found.message}"
        lines += styled(Caution, wrapped(text, width, f"{indent}! "))
    return lines


def entry_in_words(entry: LedgerEntry) -> str:
    """Describe the line without its events: `Ann place: at B5`."""
    if entry.type == VOID:
        when = f" on {to_the_minute(entry.fields['time'])}" if "time" in entry.fields else ""
        return f"struck out{when}: {entry.fields['why']}"
    fields = _fields_in_words(entry)
    who = f"{entry.player} " if entry.player else ""
    return f"{who}{entry.type}: {fields}" if fields else f"{who}{entry.type}"


def line_in_words(line: Line | str) -> str:
    """Describe a line as `replay` does, or give its JSON where that description would leave detail out."""
    if isinstance(line, str):
        return clipped(line, _LONGEST_UNREAD)
    if isinstance(line, Header | ChangeRules) or (isinstance(line, Expect) and line.items):
        return as_json(replace(line, time=None))
    fields = to_builtins(line)
    entry = LedgerEntry(
        line=0, round=0, type=fields.pop("type"), player=fields.pop("player", None), fields=fields
    )
    return " ".join([entry_in_words(entry), *(f"!{code}" for code in line.allow)])


def _fields_in_words(entry: LedgerEntry) -> str:
    fields = {name: value for name, value in entry.fields.items() if name not in _OMITTED_FIELDS}
    if entry.type == "rules":  # its events give each value
        del fields["set"]
        return _phrase(fields, bare=False)
    if entry.type == "note" and "text" in fields:  # the text comes last, with its own punctuation
        text, parked = fields.pop("text"), fields.pop("parked", False)
        return ": ".join(filter(None, ["parked" if parked else "", _phrase(fields, bare=False), text]))
    if entry.type == "position":  # its events say what it changed
        return _phrase({name: fields[name] for name in _FREE_TEXT if name in fields}, bare=False)
    if entry.type == "expect":  # a full checkpoint is mostly zeros, and items that the score sums up
        if len(fields.get("holds", ())) > _MOST_ZEROS:
            fields["holds"] = nonzero(fields["holds"])
        if "board" in fields:
            fields["board"] = f"of {plural(len(fields['board']), 'place')}"
        if "refused" in fields:
            fields["refused"] = as_json(fields["refused"])
        if "score" in fields:
            fields.pop("items", None)
        return _phrase(fields, bare=False)
    return _phrase(fields)


def _phrase(fields: dict[str, Any], bare: bool = True) -> str:
    """List a line's fields briefly. With `bare`, omit the first one's name, unless `at`, `to` or `note`."""
    parts: list[str] = []
    for name, value in fields.items():
        spelled = f"({_rules_in_brief(value)})" if name == "rules" else _spelled(value)
        named = f'{name} "{spelled}"' if name in _FREE_TEXT else f"{name} {spelled}"
        parts.append(spelled if bare and not parts and name not in ("at", "to", "note") else named)
    return ", ".join(parts)


def _rules_in_brief(changes: dict[str, Any]) -> str:
    """The changed values, and only the ids of the custom rules."""
    values = {name: value for name, value in changes.items() if name != CUSTOM}
    parts = [listed(settings_in_words(values), most=_MOST_SETTINGS)]
    if ids := changes.get(CUSTOM):
        parts.append(f"custom rules: {listed(ids) if isinstance(ids, dict) else as_json(ids)}")
    return "; ".join(filter(None, parts))


def settings_in_words(changes: dict[str, Any], prefix: str = "") -> Iterator[str]:
    """`setup.2.workers = 3`, for each value that is changed."""
    for name, value in changes.items():
        if isinstance(value, dict) and value:
            yield from settings_in_words(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name} = {shortened(as_json(value), _LONGEST_VALUE)}"


def _spelled(value: Any) -> str:
    if isinstance(value, dict):
        counts = [amount(n, good) for good, n in value.items() if isinstance(n, int)]
        return (
            (listed(counts) or "nothing") if len(counts) == len(value) else f"({_phrase(value, bare=False)})"
        )
    if isinstance(value, list | tuple):
        if any(isinstance(part, dict) for part in value):
            return "; ".join(_phrase(part) if isinstance(part, dict) else str(part) for part in value)
        return listed(map(_spelled, value), most=len(value)) or "nothing"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _event_text(event: EntryEvent, width: int, indent: str) -> list[str]:
    """Put the event's text on the left, and each change with its new balance aligned right."""
    changes = [_change_text(change) for change in event.changes]
    room = width - max(map(display_width, changes), default=-2) - 2
    if room < len(indent) + _LEAST_TEXT:
        return wrapped(event.text, width, f"{indent}- ") + [
            padded(text, width, right=True) for text in changes
        ]
    lines = wrapped(event.text, room, f"{indent}- ")
    lines += [""] * (len(changes) - len(lines))
    for index, text in enumerate(changes):
        lines[index] = padded(lines[index], width - display_width(text)) + text
    return lines


def _change_text(change: BalanceChange) -> str:
    where = f" on {change.place}" if change.place else ""
    return f"{change.player}'s {change.good}{where} {change.change:>+3} = {change.balance:>2}"
