"""`.undo` and `.redo`, which take back corrections as well as entries."""

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.correcting import write_over
from thorganby_cli.cli.refusals import errors_text
from thorganby_cli.engine.abbreviations import misread
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.words import quoted
from thorganby_cli.record.trail import Trail
from thorganby_cli.referee.knowledge import told
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import Bad, Heading, wrapped
from thorganby_cli.scorekeeping.correcting.reverting import reversion
from thorganby_cli.scorekeeping.correcting.undoing import (
    NothingToUndo,
    ShownLines,
    WouldBeInvalid,
    redone,
    undone,
)
from thorganby_cli.views.scorekeeping.corrections import correction_text, lines_text


def read_steps(name: str, words: list[str]) -> int:
    if not words:
        return 1
    if len(words) > 1 or not (words[0].isdecimal() and len(words[0]) <= 3 and int(words[0])):
        raise misread(
            f"after .{name}, say how many steps, like .{name} 5", "for an earlier line, use .void or .fix"
        )
    return int(words[0])


class Undoing:
    """The record says what can be undone. Only the redo of a correction is kept in memory."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._reverted: dict[bytes, tuple[bytes, str]] = {}
        """For the record as a revert left it: the record before, and the reason for the correction."""

    def go(self, data: bytes, steps: int, redo: bool) -> tuple[bytes, list[str]]:
        """Take as many of the steps as can be taken, in one write. Returns the record, and what to say."""
        new, said = data, []
        try:
            for _ in range(steps):
                new, text = self._redo(new) if redo else self._undo(new)
                said += text
        except (NothingToUndo, CannotRun) as obstacle:
            said.append(Bad(str(obstacle)))
        except WouldBeInvalid as invalid:
            said += [*errors_text(invalid), "The record would have this error, so that is not restored."]
        if new != data:
            write_over(self._path, data, new)
        return new, said

    def _listed(self, heading: str, data: bytes, lines: ShownLines) -> list[str]:
        return lines_text(heading, told(Replay(data, self._path), lines), output.width())

    def _undo(self, data: bytes) -> tuple[bytes, list[str]]:
        if not (mark := Trail(data).just_made):
            new, lines = undone(data, self._path)
            return new, self._listed("Struck out:", new, lines)
        revert = reversion(data, self._path)
        if revert.broken:
            raise CannotRun("the correction cannot be taken back by itself: .revert says why")
        self._reverted[revert.data] = data, mark.why
        return revert.data, correction_text(revert, output.width())

    def _redo(self, data: bytes) -> tuple[bytes, list[str]]:
        if data not in self._reverted:
            new, lines = redone(data, self._path)
            return new, self._listed("Restored:", new, lines)
        new, why = self._reverted.pop(data)
        return new, [*map(Heading, wrapped(f"The correction {quoted(why)} stands again.", output.width()))]
