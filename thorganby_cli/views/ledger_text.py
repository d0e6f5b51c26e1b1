"""The ledger as text."""

from collections.abc import Iterator
from itertools import groupby

from thorganby_cli.render.text import (
    Caution,
    Faint,
    Heading,
    display_width,
    padded,
    styled,
    wrapped,
    wrapped_json,
)
from thorganby_cli.views.ledger import VOID, BalanceChange, EntryEvent, LedgerEntry
from thorganby_cli.views.verdict import to_the_minute

_MARGIN = 5
_MOST_STRUCK_ROWS = 2
_WIDEST = 100
_LEAST_TEXT = 24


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
    for event in entry.consequences:
        lines += _event_text(event, min(width, _WIDEST), indent)
    for found in entry.diagnostics:
        text = f"{found.severity}[{found.code}]: {found.message}"
        lines += styled(Caution, wrapped(text, width, f"{indent}! "))
    return lines


def entry_in_words(entry: LedgerEntry) -> str:
    """Describe the line without its events: `Ann places a worker on B5`."""
    if entry.type == VOID:
        when = f" on {to_the_minute(entry.fields['time'])}" if "time" in entry.fields else ""
        return f"struck out{when}: {entry.fields['why']}"
    return entry.text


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
