"""A failing record, and how far it gets with one change."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from time import process_time
from typing import NamedTuple, TypeVar

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Expect, Line, is_pin
from thorganby_cli.referee.checkpoints import differences
from thorganby_cli.referee.judge import play
from thorganby_cli.referee.position import Position

T = TypeVar("T")
Numbered = tuple[int, Line | None]
"""A line with its number. The line is None if it cannot be read."""

_MOST_SECONDS = 20
"""The limit on CPU time, for rules under which a single step is slow."""
_SNAPSHOTS = 100
_FURTHEST_LOOK = 40
_REFUSED = 2
"""How many errors a line counts as, if it cannot be played at all."""


class GaveUp(Exception):
    """The search has used up its steps or its time."""


class Effort:
    """The search's budget, in steps: lines played or guesses made. Steps are the same on any machine."""

    def __init__(self, most_steps: int) -> None:
        self.steps, self._most_steps = 0, most_steps
        self._deadline = process_time() + _MOST_SECONDS

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self._most_steps or process_time() > self._deadline:
            raise GaveUp

    def on_each(self, things: Iterable[T]) -> Iterator[T]:
        for thing in things:
            self.spend(1)
            yield thing


class Misfit(NamedTuple):
    """How badly a record fails. Misfits compare field by field, and the smaller is nearer to valid."""

    lines_left: int
    """The lines after the first checkpoints that follow the failure."""
    errors: int
    """Up to those checkpoints: the tokens and points by which the record is out, plus the lines refused."""


class Trials:
    """Replays a failing record with one change.

    `failure` is the index in `lines` of the first one refused.
    """

    def __init__(self, position: Position, lines: list[Numbered], effort: Effort) -> None:
        self.effort = effort
        self.numbers, self.lines = [number for number, _ in lines], [line for _, line in lines]
        self.rounds: list[int] = []
        self.refusal: Refusal | None = None
        self._stride, self._snapshots = len(lines) // _SNAPSHOTS + 4, list[Position]()
        position = position.copy()
        for index, line in enumerate(self.lines):
            if index % self._stride == 0:
                self._snapshots.append(position.copy())
            self.rounds.append(position.state.round)
            if refusal := _refusal(position, index, line):
                self.refusal = refusal
                break
        self.failure = len(self.rounds) - 1
        # Skip the pins that agreed: they only repeat the referee's count, and `fix` strikes out stale ones.
        self._ignored = {index for index in range(self.failure) if is_pin(self.lines[index])}

    def before(self, index: int) -> Position:
        """The position before the line with this index."""
        position = self._snapshots[index // self._stride].copy()
        self._play_on(position, index - index % self._stride, index)
        return position

    def run(self, before: Position, index: int, line: Line | None, inserted: bool) -> tuple[int, Position]:
        """Play the legal line, if any, in place of the one at `index` or before it, and then the rest.

        Returns the index of the first line refused, or the number of lines, and the position there.
        """
        position = before.copy()
        if line:
            play(position, line, _line_number(index) - 1)
        reaches = self._play_on(position, index + (not inserted), len(self.lines))
        self.effort.spend(reaches - index + 1)
        return reaches, position

    def misfit(self, position: Position, failure: int) -> Misfit:
        """Go on from a failure, as if the table had let each breach stand, to the end of the next count."""
        position, errors, counted = position.copy(), 0, False
        end = min(failure + _FURTHEST_LOOK, len(self.lines))
        for index in range(failure, end):
            line = self.lines[index]
            if isinstance(line, Expect):
                errors, counted = errors + _miscount(position, line), True
            elif counted:
                end = index
                break
            else:
                errors += _errors(position, index, line)
        self.effort.spend(end - failure)
        return Misfit(len(self.lines) - end, errors)

    def _play_on(self, position: Position, start: int, end: int) -> int:
        lines, ignored, index = self.lines, self._ignored, start
        while index < end and (index in ignored or not _refusal(position, index, lines[index])):
            index += 1
        return index


def _line_number(index: int) -> int:
    """The number under which a line is played. Rules compare numbers, so gaps leave room for an insertion."""
    return 2 * index + 2


def _refusal(position: Position, index: int, line: Line | None) -> Refusal | None:
    if line is None:
        return Refusal("bad-line", "the line cannot be read")
    try:
        play(position, line, _line_number(index))
    except Refusal as refusal:
        return refusal.with_traceback(None)
    return None


def _errors(position: Position, index: int, line: Line | None) -> int:
    """Play the line even if it breaks a rule, and return the size of the breach."""
    with suppress(Refusal):
        if line:
            return sum(
                1 + each.size for each in play(position, line, _line_number(index), keep_going=True).breaches
            )
    return _REFUSED


def _miscount(position: Position, line: Expect) -> int:
    try:
        wrong = differences(position, line)
    except Refusal:
        return 1
    return sum(abs(each.table - each.referee) if isinstance(each.table, int) else 1 for each in wrong)
