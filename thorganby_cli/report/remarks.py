"""What a report lists beside the ledger: corrections, allowed breaches, interventions and notes."""

from collections.abc import Iterator

from msgspec import Struct

from thorganby_cli.custom.actions import Custom
from thorganby_cli.custom.applying import KIND
from thorganby_cli.engine.lines import ChangeRules, Line, type_of
from thorganby_cli.engine.words import listed
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.trail import KEY, Mark, read_mark
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.ledger import VOID, LedgerEntry, struck_line, struck_object
from thorganby_cli.views.ledger_text import entry_in_words
from thorganby_cli.views.sentences import line_in_words, settings_in_words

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


def remarks_on(replay: Replay, game: AnyGame, entries: list[LedgerEntry]) -> Iterator[Remark]:
    for index, entry in enumerate(entries):
        for found in entry.diagnostics:
            kind = "Allowed needlessly" if found.code == "unused-allow" else "Allowed"
            yield Remark(entry, kind, f"{found.code}: {found.message}")
        if entry.type == VOID:
            yield Remark(entry, "Correction", entry_in_words(entry), _corrected(replay, game, entries, index))
        elif (mark := _mark(entry)) and mark.why and not (index and entries[index - 1].type == VOID):
            yield Remark(entry, "Correction", f"added later: {mark.why}", [entry_in_words(entry)])
        changes = [event.text for event in entry.events if event.kind in ("rules", "position")]
        if "rule" in entry.fields and entry.type != type_of(Custom):
            cited = next(event.text for event in entry.events if event.kind == KIND)
            yield Remark(entry, "Custom rule", cited, [entry_in_words(entry), *changes])
        elif entry.type in _INTERVENTIONS:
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


def _corrected(replay: Replay, game: AnyGame, entries: list[LedgerEntry], index: int) -> list[str]:
    """What a struck-out line said, and what stands in its place."""
    if not (text := entries[index].fields["text"]):  # the line is secret
        return []
    after = next((entries[n] for n in range(index, len(entries)) if entries[n].type != VOID), None)
    line = struck_line(game, entries[index])
    if after and after.type == "game" and (changes := _header_changes(entries[index], after)):
        return changes
    if isinstance(line, ChangeRules):
        was = f"rules: {listed(settings_in_words(line.set))}"
    else:
        was = line_in_words(replay, line) if line else text[:_LONGEST_QUOTE]
    if after and (_mark(after) or (line and _is_same_kind(line, after))):
        return [f"Was: {was}", f"Now: {entry_in_words(after)}"]
    return [f"Was: {was}"]


def _is_same_kind(line: Line, entry: LedgerEntry) -> bool:
    """Whether both are the same type of line by the same player, so that one probably replaces the other."""
    return type_of(type(line)) == entry.type and getattr(line, "player", None) == entry.player


def _header_changes(struck: LedgerEntry, header: LedgerEntry) -> list[str]:
    """The values that differ between two headers, since a whole header is long."""
    old = struck_object(struck)
    if old.get("type") != header.type:
        return []
    was, now = (
        list(settings_in_words({name: fields[name] for name in fields if name not in ("type", "meta")}))
        for fields in (old, header.fields)
    )
    sides = {
        "Was": [each for each in was if each not in now],
        "Now": [each for each in now if each not in was],
    }
    return [f"{side}: {listed(values)}" for side, values in sides.items() if values]
