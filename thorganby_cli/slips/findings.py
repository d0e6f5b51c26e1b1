"""A search from start to finish: from a record to suggestions that `fix` can apply, and their text."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Line
from thorganby_cli.record.document import Document
from thorganby_cli.record.reader import reader_for
from thorganby_cli.record.source import data_lines
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.referee.judge import canonical, play
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import paragraphs, wrapped
from thorganby_cli.shorthand.formatting import entry_for
from thorganby_cli.slips.guesses import MISCOUNTED
from thorganby_cli.slips.leads import MOST_SHOWN, Change, Lead, Leads
from thorganby_cli.slips.search import Progress, search
from thorganby_cli.slips.trials import Effort, GaveUp, Numbered, Trials

SearchEnding = Literal["finished", "gave-up", "interrupted"]

_MOST_STEPS = 400_000
_STEPS_PER_LINE = 10
_INDENT = " " * 5
_CUT_SHORT = {
    "interrupted": "The search was interrupted, so it may have missed a change.",
    "gave-up": "The search reached its limit. It tried the likeliest changes first.",
}


class Suggestion(Struct, kw_only=True):
    """A change to one line. `entry` is the line to write, and None if the old one is only struck out."""

    line: int
    round: int
    change: Change
    entry: Line | None
    shorthand: str
    text: str
    why: str


class Mend(Struct):
    """One change, or two, that make the whole record valid."""

    changes: list[Suggestion]

    @property
    def why(self) -> str:
        return "; ".join(dict.fromkeys(each.why for each in self.changes))


class Findings(Struct, kw_only=True):
    """What a search found, and how it ended."""

    suggestions: list[Suggestion] = []
    """The suggestions that mend the whole record. The likeliest is first, and a wrong count is last."""
    more: bool = False
    """Whether others fit too."""
    furthest: list[Suggestion] = []
    """If no change mends the record: the one that gets furthest, and a second if the two mend it."""
    fails_at: int | None = None
    """The line that is refused after those changes."""
    ending: SearchEnding = "finished"

    @property
    def mends(self) -> list[Mend]:
        if self.furthest and not self.fails_at:
            return [Mend(self.furthest)]
        return [Mend([each]) for each in self.suggestions]


def find_slip(
    referee: Referee, data: bytes, refused: Sequence[Line] = (), progress: Progress = lambda done, total: None
) -> Findings:
    """Search the referee's record, followed by the lines of a `refused` entry. Ctrl-C ends it early."""
    lines = list(_numbered_lines(referee, data))
    written, end = len(lines), len(Document(data)) + 1
    lines += [(end, line) for line in refused]

    def may_make(index: int, change: Change) -> bool:
        """Whether the change is possible.

        A refused entry is not yet in the record, so cannot be struck out.
        """
        if change == "before":
            return index <= written
        return index < written or (change == "with" and len(refused) == 1)

    start, effort = referee.fresh().position, Effort(_MOST_STEPS + _STEPS_PER_LINE * len(lines))
    leads = Leads(Trials(start, lines, effort), may_make)
    findings = _find(leads, progress)
    if findings.furthest and leads.furthest and findings.ending != "interrupted" and not refused:
        _add_second_change(findings, start, lines, leads.furthest, progress)
    return findings


def find_slip_in_lines(start: Position, lines: Sequence[Numbered], most_steps: int) -> Findings:
    """Search lines that are in no record for a single change. Ctrl-C is passed on to the caller."""
    leads = Leads(Trials(start, list(lines), Effort(most_steps)), lambda index, change: True)
    findings = _find(leads, lambda done, total: None)
    if findings.ending == "interrupted":
        raise KeyboardInterrupt
    return findings


def _find(leads: Leads, progress: Progress) -> Findings:
    ending, moves = _run_search(leads, progress), leads.fits(miscounts=False)
    shown = [_suggestion(leads, lead) for lead in moves[:MOST_SHOWN] + leads.fits(miscounts=True)]
    findings = Findings(suggestions=shown, more=len(moves) > MOST_SHOWN, ending=ending)
    if not shown and (lead := leads.furthest):
        findings.furthest, findings.fails_at = [_suggestion(leads, lead)], leads.trials.numbers[lead.reaches]
    return findings


def _run_search(leads: Leads, progress: Progress) -> SearchEnding:
    try:
        if leads.trials.refusal:
            search(leads, progress)
    except GaveUp:
        return "gave-up"
    except KeyboardInterrupt:
        return "interrupted"
    return "finished"


def _add_second_change(
    findings: Findings, start: Position, lines: list[Numbered], first: Lead, progress: Progress
) -> None:
    """Make the first change, and search again."""
    at, new = first.index, [(lines[first.index][0], first.slip.line)] if first.slip.line else []
    changed = [*lines[:at], *new, *lines[at + (first.change != "before") :]]
    trials = Trials(start, changed, Effort(_MOST_STEPS // 4))
    leads = Leads(trials, lambda index, change: not new or index != at or change == "before")
    if _run_search(leads, progress) == "interrupted":
        findings.ending = "interrupted"
    if fits := leads.fits(miscounts=False) or leads.fits(miscounts=True):
        is_later = fits[0].index >= at + len(new)
        findings.furthest.insert(1 if is_later else 0, _suggestion(leads, fits[0]))
        findings.fails_at = None


def _numbered_lines(referee: Referee, data: bytes) -> Iterator[Numbered]:
    read = reader_for(referee.game).read
    for number, raw in data_lines(upgraded(data).data):
        try:
            if number > referee.header_number and (line := read(raw)):
                yield number, line
        except Refusal:
            yield number, None


def _suggestion(leads: Leads, lead: Lead) -> Suggestion:
    trials, entry, shorthand = leads.trials, lead.slip.line, ""
    if entry:
        position = trials.before(lead.index)
        later = position.copy()
        entry = canonical(later, play(later, entry))
        shorthand = entry_for(position, entry)
    return Suggestion(
        line=trials.numbers[lead.index],
        round=trials.rounds[lead.index],
        change=lead.change,
        entry=entry,
        shorthand=shorthand,
        text=lead.slip.text,
        why=lead.slip.kind.why,
    )


def findings_text(
    findings: Findings, command: Callable[[Mend], str] | None, width: int, unwritten: int | None = None
) -> list[str]:
    """The findings as text. A command is never wrapped, since it is there to be copied.

    `unwritten` is the number that the search gave to a refused entry, which is not in the record.
    """

    def place(line: int) -> str:
        return "your entry" if line == unwritten else f"line {line}"

    lines = wrapped(_summary(findings, place), width)
    for number, mend in enumerate(findings.mends, 1):
        for each in mend.changes:
            lead = f"{number:>3}  " if each is mend.changes[0] else _INDENT
            lines += wrapped(_in_words(each, place), width, lead, _INDENT)
        lines += [_INDENT + command(mend)] if command else []
    if findings.fails_at:
        lines += wrapped(_in_words(findings.furthest[0], place), width, _INDENT)
    return lines + paragraphs(_remarks(findings), width)


def _in_words(suggestion: Suggestion, place: Callable[[int], str]) -> str:
    where = ("before " if suggestion.change == "before" else "") + place(suggestion.line)
    return f"{where}, {f'round {suggestion.round}' if suggestion.round else 'setup'}: {suggestion.text}"


def _summary(findings: Findings, place: Callable[[int], str]) -> str:
    found, none = findings.suggestions, "No single change was found that mends the whole record"
    if found and found[0].why == MISCOUNTED.why:
        return "No change to a move was found that mends the whole record. A change to the count would:"
    if len(found) > 1:
        return "Several changes would each mend the whole record. The likeliest is first:"
    if found:
        return "One change would mend the whole record:"
    if findings.fails_at:
        return f"{none}. This one gets furthest, to a failure at {place(findings.fails_at)}:"
    return f"{none}. These two together would:" if findings.furthest else f"{none}."


def _remarks(findings: Findings) -> list[str]:
    remarks = [_CUT_SHORT[findings.ending]] if findings.ending in _CUT_SHORT else []
    if findings.more:
        remarks.append("Other changes fit too. Ask the players which one happened.")
    if not findings.mends and findings.ending != "interrupted":
        remarks.append("There may be several slips, or the table may have broken a rule.")
    return remarks
