"""`log`: entries from the prompt, or from a pipe."""

import io
import sys
from contextlib import suppress
from typing import cast

from thorganby_cli.cli import output
from thorganby_cli.cli.commands.add import add_entry
from thorganby_cli.cli.commands.new import begin
from thorganby_cli.cli.options import RecordToWrite
from thorganby_cli.cli.refusals import at_a_terminal, errors_text, report_invalid
from thorganby_cli.cli.statuses import RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun, Refusal
from thorganby_cli.record.generated import marked, says_generated
from thorganby_cli.record.source import LONGEST_LINE, arriving_lines
from thorganby_cli.record.syntax import empty_void, is_data, read_object
from thorganby_cli.referee.diagnosis import diagnose
from thorganby_cli.scorekeeping.entries import Request, as_bytes, is_json
from thorganby_cli.scorekeeping.logbook import (
    InvalidRecord,
    Logbook,
    checked_header,
    is_same_game,
    is_unstarted,
    keep_mark,
    start,
)
from thorganby_cli.views.diagnostics import diagnostic_text
from thorganby_cli.views.entries import Echo

_TALLEST_BOARD = 30
"""In rows. After a taller board, piped input gets no more boards, or the output would grow quadratically."""


def log(file: RecordToWrite) -> int:
    """Keep score at a prompt, with completion, history and corrections.

    If the file does not exist, it asks what is being played. Each entry is saved as it is accepted, and
    running it again goes on from there. From a pipe it reads one entry a line, and stops at the first
    refusal; there, a header line starts a new record.

    \b
    Example:
      thorganby log game.jsonl
    """
    if not at_a_terminal():
        return _from_a_pipe(Logbook(file, in_bulk=True))
    from thorganby_cli.cli.prompt.session import Session

    if is_unstarted(file):
        output.show([f"{file} is a new record."])
        begin(file, {})
    book = Logbook(file)
    try:
        book.referee()
    except InvalidRecord as invalid:
        if not invalid.can_be_mended:
            return report_invalid(invalid)
    return Session(book).run()


def _from_a_pipe(book: Logbook) -> int:
    lines = arriving_lines(cast(io.BufferedIOBase, sys.stdin.buffer)) if sys.stdin else ()
    typing, board, generated = bool(sys.stdin and sys.stdin.isatty()), True, False
    for number, text in enumerate(lines, 1):
        unstarted = is_unstarted(book.path)
        generated = generated or says_generated(as_bytes(text))
        # A line that is too long may have been cut short: it must be refused, or its rest is lost.
        if len(text) <= LONGEST_LINE and (_is_skipped(text) or (unstarted and not is_data(text))):
            _warn_of_empty_void(number, text)
            continue
        is_header = _is_header(text, if_broken=unstarted)
        if unstarted and not is_header:
            raise _not_started(book.path)
        stopped = f"Stopped at line {number} of the input; the entries before it are saved."
        echo = Echo(output.width(), board)
        try:
            status = _begin_with(book, text, generated) if is_header else add_entry(book, Request(text), echo)
        except CannotRun as error:
            raise CannotRun(f"{error}. {stopped}") from None
        if status:
            output.warn([stopped])
            return status
        if echo.board_rows > _TALLEST_BOARD and not typing:
            board = False
    if is_unstarted(book.path):
        raise _not_started(book.path)
    try:
        book.referee()  # with no entry, nothing has looked at the record yet
    except InvalidRecord as invalid:
        return report_invalid(invalid)
    return 0


def _not_started(path: str) -> CannotRun:
    return CannotRun(f"there is no record in {path}: start one with `thorganby new`, or pipe in its header")


def _warn_of_empty_void(number: int, text: str) -> None:
    with suppress(Refusal):  # a comment may hold any bytes
        if warning := empty_void(as_bytes(text)):
            output.warn(diagnostic_text("-", diagnose(warning, number, "warning"), text, output.width()))


def _is_skipped(text: str) -> bool:
    """Whether the line is blank, a comment other than a note, or struck out."""
    with suppress(Refusal):
        return not text.lstrip().startswith("#") and read_object(text) is None
    return False


def _is_header(text: str, if_broken: bool) -> bool:
    with suppress(Refusal):
        return is_json(text) and str((read_object(text) or {}).get("type")).strip().lower() == "game"
    return if_broken


def _begin_with(book: Logbook, text: str, generated: bool) -> int:
    try:
        header = checked_header(book.path, as_bytes(text))
    except InvalidRecord as invalid:
        output.warn(errors_text(invalid))
        return RECORD_ERROR
    header = marked(header) if generated else header
    if is_unstarted(book.path):
        start(book.path, header)
        return 0
    try:
        referee = book.referee()
    except InvalidRecord as invalid:
        return report_invalid(invalid)
    # Repeating the header of a record with no moves yet is harmless. Any other is a second header.
    if referee.played or not is_same_game(referee, header):
        return add_entry(book, Request(text), Echo(output.width()))
    keep_mark(book.path, header)
    return 0
