"""A progress bar below a command's output. It appears only at a terminal, and only during a long run."""

import os
import shutil
import sys
from collections.abc import Iterable
from time import monotonic
from typing import Any, ClassVar, TypeVar

from thorganby_cli.cli.terminal import is_terminal

T = TypeVar("T")

DELAY = 0.5
"""Seconds before the bar appears."""
_FORMAT = "{n:,} of {total:,} {unit} [{bar:24}] {remaining} to go"
_ERASE_LINE = "\r\x1b[K"


class ProgressBar:
    _on_screen: ClassVar[Any] = None
    """The tqdm bar that is on the terminal's last line now, if there is one."""

    def __init__(self, unit: str, total: int = 0) -> None:
        self._unit = unit
        self._enabled = is_terminal(sys.stderr) and os.environ.get("TERM") != "dumb"
        self._total, self._done = total, 0
        self._appears_at = monotonic() + DELAY
        self._bar: Any = None

    def counted(self, items: Iterable[T]) -> Iterable[T]:
        """Return the items. If a bar may be shown, they are first collected to find its total."""
        if self._enabled:
            items = list(items)
            self._total = len(items)
        return items

    @classmethod
    def erase(cls) -> None:
        """Erase any bar, so that a line can be printed. The next `advance` draws the bar again."""
        if cls._on_screen is not None:
            cls._on_screen.clear()
            cls._on_screen = None

    def advance(self) -> None:
        """Count one item as done."""
        self._done += 1
        if self._bar is not None:
            self._bar.update()
            if ProgressBar._on_screen is None:
                self._bar.refresh()
        elif self._is_due():
            self._show()
        ProgressBar._on_screen = self._bar

    def reach(self, done: int, total: int) -> None:
        """Set both numbers, for work that counts its own steps and may start again with a new total."""
        self._done, self._total = done - 1, total
        if self._bar is not None:
            self._bar.n, self._bar.total = done - 1, total
            self._bar.last_print_n = min(self._bar.last_print_n, done - 1)
        self.advance()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            ProgressBar._on_screen = None
        if self._is_due():  # tqdm leaves the terminal's ^C, and the whole bar if Ctrl-C came as it appeared
            print(end=_ERASE_LINE, file=sys.stderr, flush=True)

    def _is_due(self) -> bool:
        return self._enabled and monotonic() >= self._appears_at

    def _show(self) -> None:
        from tqdm import tqdm

        tqdm.monitor_interval = 0  # its thread would receive the Ctrl-C that `interrupts_deferred` blocks
        self._bar = tqdm(
            total=self._total,
            initial=self._done,
            unit=self._unit,
            bar_format=_FORMAT,
            ascii="-#",
            ncols=shutil.get_terminal_size().columns - 1 - len("^C"),  # a wrapped line could not be erased
            miniters=1,
            leave=False,
        )
