"""All output goes through here, so that control characters in users' text never reach the terminal."""

import errno
import io
import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

import msgspec

from thorganby_cli.cli.progress_bar import ProgressBar
from thorganby_cli.cli.terminal import is_terminal
from thorganby_cli.engine.diagnostics import CannotRun, Diagnosis
from thorganby_cli.render.text import Bad, Caution, Faint, Heading, visible

_COLOURS: dict[type[str], str] = {Heading: "1", Faint: "2", Bad: "31", Caution: "33"}
_NARROWEST = 40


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
