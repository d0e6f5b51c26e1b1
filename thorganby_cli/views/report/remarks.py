"""A game's waivers, corrections and notes, in words."""

from collections.abc import Iterator

from msgspec import Struct

from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.trail import KEY, Mark, read_mark
from thorganby_cli.views.ledger import VOID, LedgerEntry, struck_line
from thorganby_cli.views.ledger_text import entry_in_words

_INTERVENTIONS = {
    "adjust": "Adjustment",
    "rules": "Change of rules",
    "stop": "Stopped",
    "exclude": "Excluded",
    "position": "Not recorded",
    "unseen": "Not recorded",
    "leave": "Player left",
}
_LONGEST_QUOTE = 2000


class Remark(Struct):
    entry: LedgerEntry
    kind: str
    text: str
    details: list[str] = []


def remarks_on(game: AnyGame, entries: list[LedgerEntry]) -> Iterator[Remark]:
    for index, entry in enumerate(entries):
        for found in entry.diagnostics:
            kind = "Unused waiver" if found.code == "unused-allow" else "Waiver"
            yield Remark(entry, kind, f"{found.code}: {found.message}")
        if entry.type == VOID:
            yield Remark(entry, "Correction", entry_in_words(entry), _corrected(game, entries, index))
        elif (mark := _mark(entry)) and mark.why and not (index and entries[index - 1].type == VOID):
            yield Remark(entry, "Correction", f"added later: {mark.why}", [entry_in_words(entry)])
        if entry.type in _INTERVENTIONS:
            changes = [event.text for event in entry.events if event.kind in ("rules", "position")]
            yield Remark(entry, _INTERVENTIONS[entry.type], entry_in_words(entry), changes)
        if entry.type == "note":
            yield Remark(entry, "Note", entry.fields["text"], _feedback(entry))
        if note := entry.fields.get("note"):
            yield Remark(entry, "Note", note)


def _feedback(note: LedgerEntry) -> list[str]:
    rating = note.fields.get("rating")
    parts = [note.player, rating and f"rated {rating}", *note.fields.get("tags", ())]
    return [", ".join(filter(None, parts))] if any(parts) else []


def _mark(entry: LedgerEntry) -> Mark | None:
    return read_mark(entry.fields.get("meta", {}).get(KEY))


def _corrected(game: AnyGame, entries: list[LedgerEntry], index: int) -> list[str]:
    """What a struck-out line said, and what stands in its place."""
    from thorganby_cli.views.corrections import (
        line_in_words,  # slow to load, and most games have no use for it
    )

    if not (text := entries[index].fields["text"]):  # it is secret
        return []
    line = struck_line(game, entries[index])
    was = line_in_words(line) if line else text[:_LONGEST_QUOTE]
    after = next((entries[n] for n in range(index, len(entries)) if entries[n].type != VOID), None)
    if after and (_mark(after) or was.startswith(" ".join(filter(None, (after.player, after.type))))):
        return [f"Was: {was}", f"Now: {entry_in_words(after)}"]
    return [f"Was: {was}"]
