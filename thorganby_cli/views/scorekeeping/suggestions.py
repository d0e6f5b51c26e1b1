"""What the search for a slip found, as text."""

from collections.abc import Callable

from thorganby_cli.render.text import paragraphs, wrapped
from thorganby_cli.scorekeeping.suggesting.findings import Findings, Mend, Suggestion
from thorganby_cli.scorekeeping.suggesting.guesses import MISCOUNTED

_INDENT = " " * 5
_CUT_SHORT = {
    "interrupted": "The search was interrupted, so it may have missed a change.",
    "gave-up": "The search reached its limit. It tried the likeliest changes first.",
}


def findings_text(
    findings: Findings, command: Callable[[Mend], str] | None, width: int, unwritten: int | None = None
) -> list[str]:
    """A command is never wrapped, since it is there to be copied.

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
