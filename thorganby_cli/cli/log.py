"""`log`: entries from the prompt, or from a pipe."""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress

from thorganby_cli.cli import output
from thorganby_cli.cli.add import add_entry
from thorganby_cli.cli.keeping import at_a_terminal, errors_text, report_unsound
from thorganby_cli.cli.new import begin
from thorganby_cli.cli.options import Written
from thorganby_cli.cli.statuses import RECORD_ERROR
from thorganby_cli.core.diagnostics import CannotRun, Refusal
from thorganby_cli.record.source import LONGEST_LINE, encoding_of
from thorganby_cli.record.syntax import is_data, read_object
from thorganby_cli.table.entries import Request, as_bytes, is_json
from thorganby_cli.table.logbook import Logbook, Unsound, checked_header, is_same_game, is_unstarted, start


def log(file: Written) -> int:
    """Keep score at a prompt, with completion, history and corrections.

    If the file does not exist, it asks what is being played. Each entry is saved as it is accepted, and
    running it again goes on from there. From a pipe it reads one entry a line, and stops at the first
    refusal; there, a header line starts a new record.

    \b
    Example:
      thorganby log game.jsonl
    """
    if not at_a_terminal():
        return _from_a_pipe(Logbook(file))
    from thorganby_cli.cli.prompt.session import Session

    if is_unstarted(file):
        output.show([f"{file} is a new record."])
        begin(file, {})
    return Session(Logbook(file)).run()


def _from_a_pipe(book: Logbook) -> int:
    for number, text in enumerate(_piped_lines(), 1):
        unstarted = is_unstarted(book.path)
        # Only the start of a line that is too long has been read: it must be refused, or its rest played.
        if len(text) <= LONGEST_LINE and (_is_nothing(text) or (unstarted and not is_data(text))):
            continue
        if _is_header(text, if_broken=unstarted):
            status = _begin_with(book, text)
        elif unstarted:
            raise _not_started(book.path)
        else:
            status = add_entry(book, Request(text))
        output.flush()
        if status:
            output.warn([f"Stopped at line {number} of the input; the entries before it are saved."])
            return status
    if is_unstarted(book.path):
        raise _not_started(book.path)
    try:
        book.referee()  # with no entry, nothing has looked at the record yet
    except Unsound as unsound:
        return report_unsound(unsound)
    return 0


def _not_started(path: str) -> CannotRun:
    return CannotRun(f"there is no record in {path}: start one with `thorganby new`, or pipe in its header")


def _piped_lines() -> Iterator[str]:
    """Each line as it arrives, in any encoding that a record may have."""
    if not sys.stdin:
        return
    stream = io.BufferedReader(sys.stdin.buffer)  # type: ignore[type-var]
    mark, encoding = encoding_of(stream.peek(1))
    stream.read(len(mark))
    text = io.TextIOWrapper(stream, encoding, "surrogateescape" if encoding == "utf-8" else "replace")
    while line := text.readline(LONGEST_LINE + 1):
        yield line.removesuffix("\n")


def _is_nothing(text: str) -> bool:
    """A blank line, a comment other than a note, or a struck-out line."""
    with suppress(Refusal):
        return not text.lstrip().startswith("#") and read_object(text) is None
    return False


def _is_header(text: str, if_broken: bool) -> bool:
    with suppress(Refusal):
        return is_json(text) and str((read_object(text) or {}).get("type")).strip().lower() == "game"
    return if_broken


def _begin_with(book: Logbook, text: str) -> int:
    try:
        header = checked_header(book.path, as_bytes(text))
    except Unsound as unsound:
        output.warn(errors_text(unsound))
        return RECORD_ERROR
    if is_unstarted(book.path):
        start(book.path, header)
        return 0
    try:
        referee = book.referee()
    except Unsound as unsound:
        return report_unsound(unsound)
    # The header of a record that `new` has just started says nothing new; any other is a second header.
    return 0 if not referee.played and is_same_game(referee, header) else add_entry(book, Request(text))
