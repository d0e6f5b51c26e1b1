"""Entries to offer a scorekeeper. Each is tried first, so that every one would be accepted."""

from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import CannotRun, Diagnosis, Refusal
from thorganby_cli.engine.remedies import AddFirst, Amend
from thorganby_cli.engine.shorthand import Hint
from thorganby_cli.record.reader import as_json, reader_for
from thorganby_cli.referee.diagnosis import waivable
from thorganby_cli.referee.knowledge import TABLE, known_to
from thorganby_cli.referee.referee import Referee
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, is_json, lines_for
from thorganby_cli.scorekeeping.shorthand.formatting import entry_for, hint_entry
from thorganby_cli.scorekeeping.shorthand.phrases import read_phrase, write_phrase


def refusal_of(referee: Referee, request: Request) -> Diagnosis | None:
    try:
        lines_for(referee, request, 0)
    except EntryRefused as refused:
        return refused.diagnostic
    return None


def _accepted(referee: Referee, hints: Iterable[Hint]) -> list[Hint]:
    """The hints as whole entries, without those that would be refused."""
    entries = {hint_entry(referee, hint): hint for hint in hints}
    return [
        replace(hint, typed=entry, player="")
        for entry, hint in entries.items()
        if not refusal_of(referee, Request(entry))
    ]


def examples(referee: Referee) -> list[Hint]:
    """Entries for now, and for after the lines that the next entry would write by itself."""
    if referee.position.over:
        return []
    shorthand = referee.game.shorthand()
    hints = list(shorthand.examples(referee.state))
    if due := shorthand.implied(referee.state):
        with referee.trial():
            for line in due:
                referee.play(0, line)
            hints += [] if referee.position.over else shorthand.examples(referee.state)
    return _accepted(referee, hints)


def completions(referee: Referee, name: str, words: list[str]) -> list[Hint]:
    """The words that may follow these in the player's entry. There are none if it is wrong so far."""
    if referee.state.seats[name] in referee.state.absent:
        return []
    shorthand, referee = referee.game.shorthand(), known_to(referee, TABLE).referee
    with referee.trial(), suppress(Refusal):
        hints = list(shorthand.completions(referee.state, referee.state.player(name), words))
        for line in (due := shorthand.implied(referee.state)):
            referee.play(0, line)
        if due and not referee.position.over:
            hints += shorthand.completions_after_implied(referee.state, referee.state.player(name), words)
        return hints
    return []


def alternatives(referee: Referee, refused: EntryRefused) -> list[Hint]:
    """Whole entries that may be what was meant."""
    found, line = refused.diagnostic, refused.line
    if choices := found.data.get("choices"):
        return _accepted(referee, choices)
    first, _, rest = refused.entry.partition(" ")
    if found.code == "ambiguous-name" and found.data.get("name") == first:
        players = [name for name in found.data["matches"] if name in referee.state.seats]
        return _accepted(referee, (Hint(rest, f"for {name}", player=name) for name in players))
    hints = []
    for remedy in found.remedies:
        if line and isinstance(remedy, Amend):
            with suppress(EntryRefused):
                # The refused line is spelt as it was typed, and `entry_for` needs its canonical form.
                *_, amended = lines_for(referee, Request(as_json(replace(line, **remedy.fields))), 0)
                hints.append(Hint(entry_for(referee, amended), remedy.when))
    return _accepted(referee, (hint for hint in hints if not is_json(hint.typed)))


def seems_lost(diagnostic: Diagnosis) -> bool:
    """Whether the refusal suggests that the scorekeeper does not know what can be entered now."""
    return diagnostic.code in ("wrong-phase", "bad-line", "unknown-name") and "choices" not in diagnostic.data


def guidance(referee: Referee, diagnostic: Diagnosis, when_lost: bool = True) -> list[Hint]:
    """What to enter first, or examples for a scorekeeper who seems not to know what can be entered now."""
    shorthand = referee.game.shorthand()
    if diagnostic.code == "mismatch":
        may_be_due = shorthand.implied(referee.state) and not shorthand.announces_implied
        return _accepted(referee, [shorthand.implied_entry]) if may_be_due else []
    lost = seems_lost(diagnostic)
    read = reader_for(referee.game).from_fields
    first = [
        Hint(entry_for(referee, read(remedy.line)), f"{remedy.when}, enter this first")
        for remedy in diagnostic.remedies
        if isinstance(remedy, AddFirst)
    ]
    others = [hint for hint in examples(referee) if (lost and when_lost) or hint.mends == diagnostic.code]
    return [
        *(first := _accepted(referee, first)),
        *(h for h in others if h.typed not in [f.typed for f in first]),
    ]


def waivers_for(referee: Referee, request: Request) -> tuple[str, ...]:
    """The codes that must be waived for the entry to be accepted; none if that is not enough.

    After the first, only those count that everyone can see, or an offer would tell a secret.
    """
    judge = referee
    while found := refusal_of(judge, request):
        judge = known_to(referee, TABLE).referee
        if found.code in request.waive or found.code not in waivable(referee.game):
            return ()
        request = replace(request, waive=(*request.waive, found.code))
    return request.waive


def with_waivers(referee: Referee, entry: str) -> list[Hint]:
    if is_json(entry) or not (codes := waivers_for(referee, Request(entry))):
        return []
    phrase = read_phrase(entry)
    phrase.allow += codes
    return _accepted(
        known_to(referee, TABLE).referee, [Hint(write_phrase(phrase), "the same, if the table let it stand")]
    )


def as_announced(referee: Referee) -> Referee:
    """The table as it stands once the players have done what was read aloud to them. Nothing is written."""
    try:
        shorthand = referee.game.shorthand()
    except CannotRun:  # a game with no shorthand implies no lines
        return referee
    if referee.position.over or not (shorthand.announces_implied and shorthand.implied(referee.state)):
        return referee
    after = referee.copy()
    for line in shorthand.implied(referee.state):
        after.play(0, line)
    return after
