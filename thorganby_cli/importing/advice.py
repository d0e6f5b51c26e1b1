"""Which of an import's faults are listed, and the advice for each, in shorthand."""

import re
from collections.abc import Iterator
from itertools import chain, takewhile

from thorganby_cli.engine.diagnostics import Diagnosis, in_shorthand
from thorganby_cli.engine.words import listed
from thorganby_cli.importing.entering import Fault, Step
from thorganby_cli.referee.checkpoints import Mismatch
from thorganby_cli.referee.diagnosis import diagnose
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.mismatch_history import trace_mismatches
from thorganby_cli.referee.position import Position
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, is_json
from thorganby_cli.scorekeeping.offers import alternatives, guidance, waivers_for
from thorganby_cli.slips.findings import Suggestion, find_slip_in_lines

MOST_FAULTS = 100
_MOST_OTHER_FAULTS = 3
_MOST_ALIKE = 3
_MOST_SUGGESTIONS = 3
_SEARCH_STEPS = 5_000
_HABITS = {
    r"^\W*+(?:(?:round|rd)\b|r[0-9]++\W*+$|end of\b)": "write a heading alone on its line, like  Round 2",
    r"\?\?|\.\.\.|\u2026": "for a move that nobody saw, write the player and one ?",
    r"\s\([^\W\d]": "write a remark after #, as a note",
}
"""What people write on paper, and how to say it."""


def diagnose_faults(
    start: Position, steps: list[Step], faults: list[Fault]
) -> tuple[list[Diagnosis], list[int]]:
    """The diagnostics, and the lines of the faults that they leave out. `start` is just after the header.

    Only the first fault is certain, since the later rows were judged without its entry.
    """
    if not faults:
        return [], []
    chosen = _faults_to_list(faults)[:MOST_FAULTS]
    first, *later = diagnostics = [_diagnose(steps, fault, repeats) for fault, repeats in chosen]
    first.remedies += map(_suggestion_text, _suggestions(start, steps, faults))
    for each in later:
        each.data = {**each.data, "first_fault": first.line}
        each.remedies.insert(0, f"this may only follow from an earlier fault: mend line {first.line} first")
    shown = {each.step.row.line for fault, repeats in chosen for each in (fault, *repeats)}
    return diagnostics, sorted({fault.step.row.line for fault in faults} - shown)


def _faults_to_list(faults: list[Fault]) -> list[tuple[Fault, list[Fault]]]:
    """Each misspelling, and the first few other faults. A frequent one is given once, with its repeats.

    A checkpoint that differs after an entry was passed over is no news, and is left out.
    """
    misspellings: dict[str, list[Fault]] = {}
    others = []
    for fault in faults:
        if fault.is_misspelt:
            misspellings.setdefault(fault.refusal.message, []).append(fault)
        elif fault is faults[0] or not isinstance(fault.refusal, Mismatch):
            others.append(fault)
    chosen: list[tuple[Fault, list[Fault]]] = [(fault, []) for fault in others[:_MOST_OTHER_FAULTS]]
    for first, *repeats in misspellings.values():
        chosen += (
            [(first, repeats)] if len(repeats) >= _MOST_ALIKE else [(each, []) for each in (first, *repeats)]
        )
    return sorted(chosen, key=lambda each: each[0].step.row.line)


def _diagnose(steps: list[Step], fault: Fault, repeats: list[Fault]) -> Diagnosis:
    position, row = fault.step.position, fault.step.row
    above = _steps_above(steps, fault)
    found = diagnose(fault.refusal, row.line, "error", position.game, position.edition, position.state.rules)
    if fault.line:
        played = (Played(step.row.line, 0, line, None, []) for step in above for line in step.lines)
        accepted = (Played(row.line, 0, line, None, []) for line in fault.accepted)
        trace_mismatches(position, chain(played, accepted), [found])
    help = list(found.remedies)
    if not is_json(fault.entry):
        help = [*in_shorthand(help)]
        if fault.entry and not fault.is_misspelt:
            help += _offers(fault, found)
        if not (fault.line or row.fault) and row.round is None:
            help += _layout_advice(fault, is_first_entry=not any(step.lines for step in above))
    if lines := [each.step.row.line for each in repeats]:
        found.data = {**found.data, "also": lines}
        help.append(f"the same is wrong at lines {listed(lines)}")
    return found.with_remedies(*help)


def _steps_above(steps: list[Step], fault: Fault) -> list[Step]:
    return list(takewhile(lambda step: step.row is not fault.step.row, steps))


def _offers(fault: Fault, found: Diagnosis) -> Iterator[str]:
    position = fault.step.position
    for hint in alternatives(position, EntryRefused(fault.entry, found, fault.line)):
        yield f"you could write  {hint.typed}  ({hint.meaning})"
    for hint in guidance(position, found, when_lost=False):
        yield f"above it, you could write  {hint.typed}  ({hint.meaning})"
    if fault.step.row.round is None and (codes := waivers_for(position, Request(fault.entry))):
        yield f"if the table allowed it, add  {' '.join(f'allow:{code}' for code in codes)}"


def _layout_advice(fault: Fault, is_first_entry: bool) -> Iterator[str]:
    row, names = fault.step.row, fault.step.position.state.names
    yield from (advice for habit, advice in _HABITS.items() if re.search(habit, row.text, re.IGNORECASE))
    if any(names.matches(word) for word in re.findall(r"[,;]\s*+([^\s:]++)", row.text)):
        yield "write each entry on a line of its own"
    if is_first_entry and fault.is_misspelt and not row.player:
        yield "if the line is a title, start it with #"


def _suggestions(start: Position, steps: list[Step], faults: list[Fault]) -> list[Suggestion]:
    """The changes that would mend the first fault, and keep the rows that follow it up to the second."""
    first, *others = faults
    if not first.line:
        return []
    above = _steps_above(steps, first)
    below = (_steps_above(steps, others[0]) if others else steps)[len(above) + 1 :]
    lines = [
        *((step.row.line, line) for step in above for line in step.lines),
        *((first.step.row.line, line) for line in (*first.accepted, first.line)),
        *((step.row.line, line) for step in below for line in step.lines),
    ]
    findings = find_slip_in_lines(start, lines, _SEARCH_STEPS)
    return findings.suggestions[:_MOST_SUGGESTIONS]


def _suggestion_text(suggestion: Suggestion) -> str:
    where = "above" if suggestion.change == "before" else "at"
    entry = f"; in shorthand,  {suggestion.shorthand}" if suggestion.entry else ""
    return f"perhaps, {where} line {suggestion.line}: {suggestion.text}{entry}"
