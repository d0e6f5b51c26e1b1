"""An import's faults as diagnostics: on the source's lines, and with advice in shorthand."""

import re
from collections.abc import Iterator

from thorganby_cli.engine.diagnostics import Diagnosis
from thorganby_cli.engine.remedies import in_shorthand
from thorganby_cli.engine.words import listed
from thorganby_cli.referee.diagnosis import diagnose
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.mismatch_history import trace_mismatches
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, is_json
from thorganby_cli.scorekeeping.importing.doubts import is_of_wording
from thorganby_cli.scorekeeping.importing.drafts import RowRefused
from thorganby_cli.scorekeeping.offers import alternatives, guidance, waivers_for

_MOST_ALIKE = 3
_HABITS = {
    r"^\W*+(?:(?:round|rd)\b|r[0-9]++\W*+$|end of\b)": "write a heading alone on its line, like  Round 2",
    r"\?\?|\.\.\.|\u2026": "for a move that nobody saw, write the player and one ?",
    r"\s\([^\W\d]": "write a remark after #, as a note",
}
"""What people write on paper, and how to say it."""


def diagnoses(faults: list[RowRefused]) -> list[Diagnosis]:
    """One for each fault, but only one for a word that is wrong again and again, such as a misspelt name."""
    groups: dict[object, list[RowRefused]] = {}
    for fault in faults:
        groups.setdefault(fault.refusal.message if _is_of_wording(fault) else fault, []).append(fault)
    found = []
    for first, *others in groups.values():
        found.append(_diagnosis(first))
        if len(others) < _MOST_ALIKE:
            found += map(_diagnosis, others)
        else:
            found[-1].data = {**found[-1].data, "also": (lines := [each.row.line for each in others])}
            found[-1].remedies.append(f"the same is wrong at lines {listed(lines)}")
    return sorted(found, key=lambda each: each.line)


def _is_of_wording(fault: RowRefused) -> bool:
    return is_of_wording(fault.refusal, fault.draft.position)


def _diagnosis(fault: RowRefused) -> Diagnosis:
    position, number = fault.draft.position, fault.row.line
    found = diagnose(fault.refusal, number, "error", position.game, position.edition, position.state.rules)
    if fault.line:
        trace_mismatches(
            position,
            (Played(at, 0, line, None, []) for at, line in fault.draft.played()),
            [found],
            (number, fault.line),
        )
    if is_json(fault.entry):
        return found
    help = in_shorthand(found.remedies)
    if fault.entry and not _is_of_wording(fault):
        hints = alternatives(position, EntryRefused(fault.entry, found, fault.line))
        help += [f"you could write  {hint.typed}  ({hint.meaning})" for hint in hints]
        help += [
            f"above it, you could write  {hint.typed}  ({hint.meaning})"
            for hint in guidance(position, found, when_lost=False)
        ]
        if fault.row.round is None and (codes := waivers_for(position, Request(fault.entry))):
            help.append(f"if the table let it stand, add  {' '.join(f'allow:{code}' for code in codes)}")
    if not (fault.line or fault.row.fault) and fault.row.round is None:
        help += _about_the_layout(fault)
    return found.with_remedies(*help)


def _about_the_layout(fault: RowRefused) -> Iterator[str]:
    text, names = fault.row.text, fault.draft.position.state.names
    yield from (advice for habit, advice in _HABITS.items() if re.search(habit, text, re.IGNORECASE))
    if any(names.matches(word) for word in re.findall(r"[,;]\s*+([^\s:]++)", text)):
        yield "write each entry on a line of its own"
    if fault.draft.last is None and _is_of_wording(fault) and not fault.row.player:
        yield "if the line is a title, start it with #"
