"""Entries to offer a scorekeeper. Each is tried first, so that every one would be accepted."""

from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import AddFirst, AmbiguousName, Amend, Diagnosis, Hint
from thorganby_cli.engine.lines import Line
from thorganby_cli.record.reader import as_json, reader_for
from thorganby_cli.referee.diagnosis import waivable
from thorganby_cli.referee.judge import after
from thorganby_cli.referee.knowledge import public_position
from thorganby_cli.referee.position import Position
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, is_json, lines_for
from thorganby_cli.shorthand.completion import example_hints
from thorganby_cli.shorthand.formatting import entry_for, hint_entry
from thorganby_cli.shorthand.phrases import read_phrase, write_phrase


def entry_refusal(position: Position, request: Request) -> Diagnosis | None:
    try:
        lines_for(position, request)
    except EntryRefused as refused:
        return refused.diagnostic
    return None


def _accepted(position: Position, hints: Iterable[Hint]) -> list[Hint]:
    """The hints as whole entries, without those that would be refused."""
    entries = {hint_entry(position, hint): hint for hint in hints}
    return [
        replace(hint, typed=entry, player="")
        for entry, hint in entries.items()
        if not entry_refusal(position, Request(entry))
    ]


def examples(position: Position) -> list[Hint]:
    """Entries for now, and for after the lines that the next entry would write by itself."""
    public = public_position(position)
    return [] if position.over or position.state.tallies else _accepted(public, example_hints(public))


def alternatives(position: Position, refused: EntryRefused) -> list[Hint]:
    """Whole entries that may be what was meant."""
    found, line = refused.diagnostic, refused.line
    if choices := found.refusal.choices:
        return _accepted(position, choices)
    first, _, rest = refused.entry.partition(" ")
    if isinstance(found.refusal, AmbiguousName) and found.refusal.name == first:
        players = [name for name in found.refusal.matches if name in position.state.seats]
        return _accepted(position, (Hint(rest, f"for {name}", player=name) for name in players))
    hints = []
    for remedy in found.remedies:
        if line and isinstance(remedy, Amend):
            with suppress(EntryRefused):
                # The refused line is spelt as it was typed, and `entry_for` needs its canonical form.
                *_, amended = lines_for(position, Request(as_json(replace(line, **remedy.fields))))
                hints.append(Hint(entry_for(position, amended), remedy.when))
    return _accepted(position, (hint for hint in hints if not is_json(hint.typed)))


def seems_lost(diagnostic: Diagnosis) -> bool:
    """Whether the refusal suggests that the scorekeeper does not know what can be entered now."""
    return diagnostic.code in ("wrong-phase", "bad-line", "unknown-name") and not diagnostic.refusal.choices


def guidance(position: Position, diagnostic: Diagnosis, when_lost: bool = True) -> list[Hint]:
    """What to enter first, or examples for a scorekeeper who seems not to know what can be entered now."""
    shorthand = position.game.shorthand()
    if diagnostic.code == "mismatch":
        may_be_due = shorthand.implied(position.state) and not shorthand.announces_implied
        return _accepted(position, [shorthand.implied_entry]) if may_be_due else []
    lost = seems_lost(diagnostic)
    read = reader_for(position.game).from_fields
    first = [
        Hint(entry_for(position, read(remedy.line)), f"{remedy.when}, enter this first")
        for remedy in diagnostic.remedies
        if isinstance(remedy, AddFirst)
    ]
    others = [hint for hint in examples(position) if (lost and when_lost) or hint.mends == diagnostic.code]
    return [
        *(first := _accepted(position, first)),
        *(h for h in others if h.typed not in [f.typed for f in first]),
    ]


def waivers_for(position: Position, request: Request) -> tuple[str, ...]:
    """The codes that must be waived for the entry to be accepted; none if waivers are not enough.

    After the first code, only faults that everyone can see count, so that an offer tells no secret.
    """
    judge = position
    while found := entry_refusal(judge, request):
        judge = public_position(position)
        if found.code in request.waive or found.code not in waivable(position.game):
            return ()
        request = replace(request, waive=(*request.waive, found.code))
    return request.waive


def with_waivers(position: Position, entry: str) -> list[Hint]:
    if is_json(entry) or not (codes := waivers_for(position, Request(entry))):
        return []
    phrase = read_phrase(entry)
    phrase.allow += codes
    return _accepted(
        public_position(position), [Hint(write_phrase(phrase), "the same, if the table allowed it")]
    )


def announced(position: Position) -> list[Line]:
    """The lines that are due and have been read aloud, but are not yet written."""
    shorthand = position.game.shorthand()
    if position.over or position.state.tallies or not shorthand.announces_implied:
        return []
    return shorthand.implied(position.state)


def as_announced(position: Position) -> Position:
    """The table as it stands once the players have done what was read aloud to them. Nothing is written."""
    return after(position, due) if (due := announced(position)) else position
