"""`log`: entries from the prompt, or from a pipe."""

import sys
from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.commands.add import add_entry
from thorganby_cli.cli.commands.log.pipe import NotStarted, Pipe
from thorganby_cli.cli.commands.new import begin
from thorganby_cli.cli.options import RecordToWrite, ShowSecrets
from thorganby_cli.cli.refusals import at_a_terminal, print_invalid
from thorganby_cli.cli.statuses import RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.scorekeeping.entries import EntryRefused, as_bytes
from thorganby_cli.scorekeeping.logbook import (
    InvalidRecord,
    Logbook,
    can_be_mended,
    is_unstarted,
)
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.scorekeeping.entries import Echo

_TALLEST_BOARD = 30
"""In rows. After a taller board, piped input gets no more boards, or the output would grow quadratically."""


Replies = Annotated[
    bool, Option("--json", help="For a program: answer each line of input with one of JSON, and go on.")
]


def log(file: RecordToWrite, as_json: Replies = False, secrets: ShowSecrets = None) -> int:
    """Keep score at a prompt, with completion, history and corrections.

    If the file does not exist, it asks what is being played. One screen shows the table after each entry,
    and `help` lists the commands. Each entry is saved as it is accepted, and running it again goes on from
    there. From a pipe it reads one entry a line, and stops at the first refusal; there, a header line
    starts a new record.

    \b
    Example:
      thorganby log game.jsonl
    """
    if as_json:
        from thorganby_cli.cli.commands.log.replies import answer_each_line

        return answer_each_line(file)
    if not at_a_terminal():
        return _from_a_pipe(Pipe(file))
    from thorganby_cli.cli.prompt.session import Session

    if is_unstarted(file):
        output.show([f"{file} is a new record."])
        begin(file, {}, asks_all=True)
    book = Logbook(file)
    try:
        book.referee()
    except InvalidRecord as invalid:
        if not can_be_mended(invalid.replay):
            return print_invalid(invalid)
    return Session(book, secrets).run()


def _from_a_pipe(pipe: Pipe) -> int:
    typing, board = bool(sys.stdin and sys.stdin.isatty()), True
    for number, text in pipe.lines():
        if pipe.is_passed_over(text):
            continue
        stopped = f"Stopped at line {number} of the input; the entries before it are saved."
        echo = Echo(output.width(), board)
        try:
            status = _enter(pipe, text, echo)
        except NotStarted:
            raise
        except CannotRun as error:
            raise CannotRun(f"{error}. {stopped}") from None
        if status:
            output.warn([stopped])
            return status
        if echo.board_rows > _TALLEST_BOARD and not typing:
            board = False
    if is_unstarted(pipe.book.path):
        raise NotStarted(pipe.book.path)
    try:
        pipe.book.referee()  # with no entry, nothing has looked at the record yet
    except InvalidRecord as invalid:
        return print_invalid(invalid)
    return 0


def _enter(pipe: Pipe, text: str, echo: Echo) -> int:
    try:
        request = pipe.take(text)
    except EntryRefused as refused:
        output.warn(diagnostics_text(pipe.book.path, as_bytes(text), [refused.diagnostic], output.width()))
        return RECORD_ERROR
    except InvalidRecord as invalid:
        return print_invalid(invalid)
    return add_entry(pipe.book, request, echo) if request else 0
