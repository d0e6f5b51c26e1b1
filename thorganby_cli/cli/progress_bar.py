"""A progress bar below a command's output. It appears only at a terminal, and only once a run proves long."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

from thorganby_cli.cli.terminal import is_terminal

T = TypeVar("T")

PATIENCE = 0.5
"""Seconds before the bar appears."""
_BETWEEN_DRAWINGS = 0.1
_LENGTH = 24
_ECHO = len("^C")  # what a terminal writes after the bar when the run is interrupted


class ProgressBar:
    def __init__(self, things: str, total: int = 0) -> None:
        self._things = things
        self._wanted = is_terminal(sys.stderr) and os.environ.get("TERM") != "dumb"
        self._shares_the_screen = is_terminal(sys.stdout)
        self._total, self._done = total, 0
        self._drawn = ""
        self._started = monotonic()
        self._due = self._started + PATIENCE

    def counted(self, items: Iterable[T]) -> Iterable[T]:
        """The items. They are gathered first only if there may be a bar, which needs their number."""
        if self._wanted:
            items = list(items)
            self._total = len(items)
        return items

    @contextmanager
    def step(self, warning: bool) -> Iterator[None]:
        """Make way for what is printed of one item, and count it as done."""
        in_the_way = bool(self._drawn) and (warning or self._shares_the_screen)
        if in_the_way:
            self.close()
        yield
        self.advance(redraw=in_the_way)

    def advance(self, redraw: bool = False) -> None:
        """Count one item as done."""
        self._done += 1
        if self._wanted and (redraw or monotonic() >= self._due):
            self._draw()

    def close(self) -> None:
        if self._drawn:
            _write(f"\r{' ' * (len(self._drawn) + _ECHO)}\r")
            self._drawn = ""

    def _draw(self) -> None:
        filled = "#" * (_LENGTH * self._done // self._total)
        to_go = (monotonic() - self._started) * (self._total - self._done) / self._done
        text = f"{self._done:,} of {self._total:,} {self._things} [{filled:-<{_LENGTH}}]"
        text = f"{text} about {to_go:.0f} s to go".ljust(len(self._drawn))
        room = shutil.get_terminal_size().columns - 1 - _ECHO  # a wrapped line could not be wiped
        self._drawn = text[:room]
        self._due = monotonic() + _BETWEEN_DRAWINGS
        _write(f"\r{self._drawn}")


def _write(text: str) -> None:
    sys.stderr.write(text)
    sys.stderr.flush()
