"""What a correction or an undo does, as text."""

from collections.abc import Mapping

from thorganby_cli.engine.diagnostics import Diagnosis
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.words import line_numbers, plural, quoted
from thorganby_cli.record.trail import Mark
from thorganby_cli.referee.knowledge import Knowledge, for_people
from thorganby_cli.render.text import (
    Bad,
    Caution,
    Heading,
    paragraphs,
    stacked,
    styled,
    text_table,
    wrapped,
)
from thorganby_cli.scorekeeping.correcting.corrections import Correction
from thorganby_cli.scorekeeping.correcting.shifting import OUT_OF_STEP
from thorganby_cli.views.ledger_text import line_in_words

RENUMBERED = "Later lines have new numbers now."


def lines_text(heading: str, lines: Mapping[int, Line | str], width: int) -> list[str]:
    rows = (wrapped(line_in_words(line), width, f"{number:>5}  ") for number, line in lines.items())
    return [Heading(heading), *(row for each in rows for row in each)]


def correction_text(correction: Correction, width: int, secrets: bool | None = None) -> list[str]:
    known = for_people(correction.replay, secrets)
    hidden = known.secret_lines if known else set()
    return stacked(
        [
            _changes(correction, known, width),
            _scores(correction, width),
            _later(correction, hidden, width),
            _consequences(correction, width),
        ]
    )


def still_stands(mark: Mark, width: int) -> list[str]:
    """What `undo` says straight after a correction."""
    text = f"The correction {quoted(mark.why)} stands: `fix --revert` takes it back, and `undo` does not."
    return styled(Caution, wrapped(text, width))


def _consequences(correction: Correction, width: int) -> list[str]:
    texts = ["The game had ended, so this marks its result as amended."] if correction.amends else []
    if correction.reverts and correction.reverts.mends and not correction.renames:
        texts.append("That correction mended an error, which the record will have again.")
    return styled(Caution, paragraphs(texts, width))


def _changes(correction: Correction, known: Knowledge | None, width: int) -> list[str]:
    changes = [(number, "-", line) for number, line in correction.struck.items()]
    changes += [(number, "+", line) for number, line in correction.entered]
    said = [f"Taking back the correction {quoted(correction.reverts.why)}:"] if correction.reverts else []
    said += [f"{old} becomes {new}." for old, new in correction.renames.items()]
    return paragraphs(said, width) + [
        row
        for number, sign, line in sorted(changes, key=lambda change: change[0])
        for row in wrapped(
            line_in_words(known.told(number, line) if known else line), width, f"{number:>5} {sign} "
        )
    ]


def _scores(correction: Correction, width: int) -> list[str]:
    if correction.renames and correction.renames.keys().isdisjoint(correction.renames.values()):
        return []  # only a swap changes anyone's score
    before = {player.name: player for player in correction.before}
    if len(before) == len(correction.after) and before.keys() != {each.name for each in correction.after}:
        before = {new.name: old for new, old in zip(correction.after, correction.before, strict=True)}
    rows = [["Score", "before", "after", ""]]
    for player in correction.after:
        old = before.get(player.name)
        held = old.holds if old else player.holds
        moved = [
            f"{good} {n - held.get(good, 0):+}" for good, n in player.holds.items() if n != held.get(good, 0)
        ]
        rows.append([player.name, str(old.total) if old else "-", str(player.total), ", ".join(moved)])
    left_out = any(not broken.can_be_waived for broken in correction.broken)
    caveat = ["(after: without the lines that cannot be played)"] if left_out else []
    return [*text_table(rows, width, right={1, 2}), *caveat] if correction.after else []


def _later(correction: Correction, hidden: set[int], width: int) -> list[str]:
    lines: list[str] = []
    if correction.misaimed:
        lead = "Re-aimed at the new place" if correction.reaimed else "The old place is still named in"
        lines += wrapped(f"{lead}: {line_numbers(correction.misaimed)}", width)
    if correction.shifted and correction.out_of_step:
        lines += wrapped(
            f"Passed to the player whose turn it was: {line_numbers(correction.out_of_step)}", width
        )
    if correction.waived:
        lines.append(Heading("Let stand, with a waiver:"))
        for found in correction.waived:
            lines += styled(Caution, wrapped(_breach(found, hidden), width, f"{found.line:>5}  "))
    return lines + _broken(correction, hidden, width)


def _breach(found: Diagnosis, hidden: set[int]) -> str:
    return f"[{found.code}] {'in a line that is not yet revealed' if found.line in hidden else found.message}"


def _broken(correction: Correction, hidden: set[int], width: int) -> list[str]:
    """List the illegal lines. Those that are only out of turn or phase after an earlier one share a row."""
    if not (broken := correction.broken):
        return []
    lines: list[str] = [
        Heading(f"{plural(len({each.diagnostic.line for each in broken}), 'line')} would be illegal:")
    ]
    knock_on, after_a_skipped_line = [], False
    for each in broken:
        found, final = each.diagnostic, "" if each.can_be_waived else " (cannot be waived)"
        if after_a_skipped_line and found.code in OUT_OF_STEP:
            knock_on.append(f"{found.line} [{found.code}]")
        else:
            lines += styled(Bad, wrapped(_breach(found, hidden) + final, width, f"{found.line:>5}  "))
        after_a_skipped_line |= not each.can_be_waived
    if knock_on:
        lines += wrapped(f"and, out of step after that: {', '.join(knock_on)}", width, " " * 7)
    return lines
