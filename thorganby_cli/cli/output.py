"""All output goes through here, so that control characters in users' text never reach the terminal."""

import errno
import io
import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, ClassVar, TextIO, TypeVar

import msgspec

from thorganby_cli.engine.diagnostics import CannotRun, Diagnosis
from thorganby_cli.render.text import Bad, Caution, Faint, Heading, visible

T = TypeVar("T")

DELAY = 0.5
"""Seconds before the bar appears."""
_FORMAT = "{n:,} of {total:,} {unit} [{bar:24}] {remaining} to go"
_ERASE_LINE = "\r\x1b[K"
_COLOURS: dict[type[str], str] = {Heading: "1", Faint: "2", Bad: "31", Caution: "33"}
_NARROWEST = 40


def is_terminal(stream: TextIO | None) -> bool:
    if not (stream and stream.isatty()):
        return False
    if sys.platform == "win32":  # there, NUL passes `isatty` too
        import msvcrt
        from ctypes import byref, windll, wintypes

        handle = wintypes.HANDLE(msvcrt.get_osfhandle(stream.fileno()))
        return bool(windll.kernel32.GetConsoleMode(handle, byref(wintypes.DWORD())))
    return True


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


class CannotWrite(CannotRun):
    """Writing to standard output or standard error failed."""


def prepare() -> None:
    if sys.stdout is None:
        raise CannotRun("cannot write the output: it is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.platform == "win32" and (is_terminal(sys.stdout) or is_terminal(sys.stderr)):
        from colorama import just_fix_windows_console

        just_fix_windows_console()  # the classic console prints colour codes as text until it is told not to


def prepare_for_data() -> None:
    """Switch the output to UTF-8, so that another program gets every character in any locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def width() -> int:
    return max(shutil.get_terminal_size().columns, _NARROWEST)


def show(lines: Iterable[str]) -> None:
    """Print a result."""
    _write(sys.stdout, lines)


def warn(lines: list[str]) -> None:
    """Print diagnostics, after whatever was shown before them."""
    if lines and sys.stderr:
        flush()
        _write(sys.stderr, lines)


def complain(message: str, *help: str) -> None:
    """Say why the command could not run."""
    drop_unwritten()
    warn([Bad(f"thorganby: error: {message}"), *(f"   help: {text}" for text in help)])


def json_line(value: object) -> str:
    """One line of JSON. It is ASCII, and so the same in every locale."""
    return json.dumps(msgspec.to_builtins(value, enc_hook=Diagnosis.diagnostic), separators=(",", ":"))


def show_json(value: object) -> None:
    show([json_line(value)])


def flush() -> None:
    if sys.stdout:
        with _writing():
            sys.stdout.flush()


@contextmanager
def after_saving(done: str) -> Iterator[None]:
    """If the output fails, add `done` to the error, so that the user does not repeat a saved change."""
    try:
        yield
        flush()
    except CannotWrite as error:
        drop_unwritten()  # or the last flush would fail again, and its message replace this one
        raise CannotRun(f"{error}; {done}") from None


def is_closed_pipe(error: OSError) -> bool:
    """Whether the program reading our output has closed the pipe. Windows calls that an invalid argument."""
    invalid = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and invalid)


def drop_unwritten() -> None:
    """Discard a failed stream's buffer, or Python would flush it again on exit and print a traceback."""
    for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
        try:
            stream.flush()
        except OSError:
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())


def _write(stream: TextIO, lines: Iterable[str]) -> None:
    on_screen = is_terminal(stream)
    coloured = on_screen and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    for line in lines:
        if on_screen:
            ProgressBar.erase()
        colour = coloured and _COLOURS.get(type(line))
        with _writing():
            stream.write(f"\x1b[{colour}m{visible(line)}\x1b[0m\n" if colour else visible(line) + "\n")


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if is_closed_pipe(error):
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
        raise CannotWrite(f"cannot write the output: {error.strerror}") from None
