"""What a correction or an undo does, as text."""

from collections.abc import Mapping

from thorganby_cli.corrections.operations import Correction
from thorganby_cli.corrections.rejudging import OUT_OF_STEP, Effects
from thorganby_cli.corrections.undoing import RestoredCorrection, Step
from thorganby_cli.engine.diagnostics import Diagnosis
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.words import line_numbers, plural, quoted
from thorganby_cli.referee.knowledge import Knowledge, for_people, told
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import Bad, Caution, Heading, paragraphs, stacked, styled, text_table, wrapped
from thorganby_cli.views.sentences import distinct_words, line_in_words

RENUMBERED = "Later lines have new numbers now."


def lines_text(heading: str, replay: Replay, lines: Mapping[int, Line | str], width: int) -> list[str]:
    rows = (wrapped(line_in_words(replay, line), width, f"{number:>5}  ") for number, line in lines.items())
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


def step_text(step: Step, file: str, width: int) -> list[str]:
    """What an undo or a redo did."""
    if isinstance(step, Correction):
        return correction_text(step, width)
    if isinstance(step, RestoredCorrection):
        return styled(Heading, wrapped(f"The correction {quoted(step.mark.why)} stands again.", width))
    heading = "Restored:" if step.is_restored else "Struck out:"
    replay = Replay(step.data, file)
    return lines_text(heading, replay, told(replay, step.lines), width)


def _consequences(correction: Correction, width: int) -> list[str]:
    texts = ["The game had ended, so this marks its result as amended."] if correction.mark.amends else []
    if correction.reverts and correction.reverts.mends and not correction.mark.renames:
        texts.append("That correction mended an error, which the record will have again.")
    return styled(Caution, paragraphs(texts, width))


def _changes(correction: Correction, known: Knowledge | None, width: int) -> list[str]:
    changes = [(number, "-", line) for number, line in correction.effects.struck.items()]
    changes += [(number, "+", line) for number, line in correction.effects.entered]
    said = [f"Taking back the correction {quoted(correction.reverts.why)}:"] if correction.reverts else []
    said += [f"{old} becomes {new}." for old, new in correction.mark.renames.items()]
    changes.sort(key=lambda change: change[0])
    lines = [known.told(number, line) if known else line for number, _, line in changes]
    return paragraphs(said, width) + [
        row
        for (number, sign, _), text in zip(changes, distinct_words(correction.replay, lines), strict=True)
        for row in wrapped(text, width, f"{number:>5} {sign} ")
    ]


def _scores(correction: Correction, width: int) -> list[str]:
    renames, after = correction.mark.renames, correction.after
    if renames and renames.keys().isdisjoint(renames.values()):
        return []  # only a swap changes anyone's score
    before = {player.name: player for player in correction.before}
    if len(before) == len(after) and before.keys() != {each.name for each in after}:
        before = {new.name: old for new, old in zip(after, correction.before, strict=True)}
    rows = [["Score", "before", "after", ""]]
    for player in after:
        old = before.get(player.name)
        held = old.holds if old else player.holds
        moved = [
            f"{good} {n - held.get(good, 0):+}" for good, n in player.holds.items() if n != held.get(good, 0)
        ]
        rows.append([player.name, str(old.total) if old else "-", str(player.total), ", ".join(moved)])
    caveat = ["(after: without the lines that cannot be played)"] if correction.effects.unplayable else []
    return [*text_table(rows, width, right={1, 2}), *caveat] if after else []


def _later(correction: Correction, hidden: set[int], width: int) -> list[str]:
    effects, options = correction.effects, correction.options
    lines: list[str] = []
    if effects.misaimed:
        lead = "Re-aimed at the new place" if options.reaim else "The old place is still named in"
        lines += wrapped(f"{lead}: {line_numbers(effects.misaimed)}", width)
    if options.shift_turns and effects.out_of_step:
        lines += wrapped(
            f"Passed to the player whose turn it was: {line_numbers(effects.out_of_step)}", width
        )
    if effects.waived:
        lines.append(Heading("Allowed:"))
        for found in effects.waived:
            lines += styled(Caution, wrapped(_breach(found, hidden), width, f"{found.line:>5}  "))
    return lines + _broken(effects, hidden, width)


def _breach(found: Diagnosis, hidden: set[int]) -> str:
    return f"[{found.code}] {'in a line that is not yet revealed' if found.line in hidden else found.message}"


def _broken(effects: Effects, hidden: set[int], width: int) -> list[str]:
    """The illegal lines. Any that are only out of turn or phase after a skipped line share one row."""
    if not effects.broken:
        return []
    count = len({found.line for found in effects.broken})
    lines: list[str] = [Heading(f"{plural(count, 'line')} would be illegal:")]
    knock_on, after_a_skipped_line = [], False
    for found in effects.broken:
        is_skipped = found.line in effects.unplayable
        final = " (cannot be allowed)" if is_skipped else ""
        if after_a_skipped_line and found.code in OUT_OF_STEP:
            knock_on.append(f"{found.line} [{found.code}]")
        else:
            lines += styled(Bad, wrapped(_breach(found, hidden) + final, width, f"{found.line:>5}  "))
        after_a_skipped_line |= is_skipped
    if knock_on:
        lines += wrapped(f"and, out of step after that: {', '.join(knock_on)}", width, " " * 7)
    return lines
