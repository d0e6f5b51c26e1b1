"""`log`: entries from the prompt, or from a pipe."""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, cast

from msgspec import Struct
from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.commands.add import add_entry
from thorganby_cli.cli.commands.new import begin
from thorganby_cli.cli.options import RecordToWrite, ShowSecrets
from thorganby_cli.cli.refusals import at_a_terminal, print_invalid
from thorganby_cli.cli.statuses import CANNOT_RUN, RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun, Diagnosis, Refusal
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.state import Status, Turn
from thorganby_cli.record.source import LONGEST_LINE, arriving_lines
from thorganby_cli.record.syntax import is_data, read_object
from thorganby_cli.referee.diagnosis import diagnose
from thorganby_cli.referee.referee import Referee
from thorganby_cli.scorekeeping.echo import Echo
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, as_bytes, is_json
from thorganby_cli.scorekeeping.logbook import (
    InvalidRecord,
    Logbook,
    can_be_mended,
    checked_header,
    is_same_game,
    is_unstarted,
    keep_mark,
    start,
)
from thorganby_cli.views.diagnostics import diagnostics_text

_TALLEST_BOARD = 30
"""In rows. After a taller board, piped input gets no more boards, or the output would grow quadratically."""


Replies = Annotated[
    bool, Option("--json", help="For a program: answer each line of input with one of JSON, and go on.")
]


class NotStarted(CannotRun):
    def __init__(self, path: str) -> None:
        super().__init__(
            f"there is no record in {path}: start one with `thorganby new`, or pipe in its header"
        )


class Pipe:
    def __init__(self, path: str) -> None:
        self.book = Logbook(path, in_bulk=True)
        self._above = b""
        """The comments that came before the header."""
        self._is_copy = False

    def lines(self) -> Iterator[tuple[int, str]]:
        for number, text in enumerate(
            arriving_lines(cast(io.BufferedIOBase, sys.stdin.buffer)) if sys.stdin else (), 1
        ):
            if not is_data(text) and len(self._above) < LONGEST_LINE:
                self._above += as_bytes(text) + b"\n"
            yield number, text

    def is_passed_over(self, text: str) -> bool:
        """Whether the line is blank, struck out, or a comment that is not a note in a game."""
        if len(text) > LONGEST_LINE:  # it may have been cut short: it must be refused, or its rest is lost
            return False
        with suppress(Refusal):
            if not text.lstrip().startswith("#") and read_object(text) is None:
                return True
        return not is_data(text) and is_unstarted(self.book.path)

    def take(self, text: str) -> Request | None:
        """Start the record if the line is its header. For any other line, return the entry to add."""
        book, unstarted = self.book, is_unstarted(self.book.path)
        if not _is_header(text, if_broken=unstarted):
            if unstarted:
                raise NotStarted(book.path)
            return Request(text, is_copy=self._is_copy)
        try:
            header = checked_header(book.path, as_bytes(text))
        except InvalidRecord as invalid:
            raise EntryRefused(text, invalid.replay.errors[0]) from None
        with suppress(InvalidRecord):  # a comment may hold any bytes
            header = checked_header(book.path, self._above + as_bytes(text))
        self._is_copy = True
        if unstarted:
            start(book.path, header)
            return None
        # Repeating the header of a record with no moves yet is harmless. Any other is a second header.
        referee = book.referee()
        if referee.played or not is_same_game(referee, header):
            return Request(text)
        keep_mark(book.path, header)
        return None


def _is_header(text: str, if_broken: bool) -> bool:
    with suppress(Refusal):
        return is_json(text) and str((read_object(text) or {}).get("type")).strip().lower() == "game"
    return if_broken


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


class Reply(Struct, kw_only=True):
    """What became of one line of input. The last four fields are None while there is no sound record."""

    input: int
    ok: bool = True
    diagnostics: list[Diagnosis] = []
    written: list[Line] = []
    status: Status | None = None
    round: int | None = None
    turn: Turn | None = None
    winners: list[str] | None = None


def answer_each_line(file: str) -> int:
    pipe, status = Pipe(file), 0
    for number, text in pipe.lines():
        reply, referee = Reply(input=number), None
        try:
            referee = _answer(pipe, text, reply)
        except EntryRefused as refused:
            reply.diagnostics = [refused.diagnostic]
        except InvalidRecord as invalid:
            reply.diagnostics = invalid.replay.errors
        except NotStarted as error:
            reply.diagnostics = [diagnose(Refusal("bad-header", str(error)), 1)]
        except CannotRun as error:
            reply.diagnostics, status = [diagnose(Refusal("unreadable", str(error)), 0)], CANNOT_RUN
        reply.ok = all(found.severity != "error" for found in reply.diagnostics)
        status = max(status, 0 if reply.ok else RECORD_ERROR)
        if referee := referee or _referee_if_sound(pipe):
            position = referee.position
            reply.status, reply.round = position.status, position.state.round
            reply.turn, reply.winners = position.turn(), position.winners()
        with output.after_saving(
            f"line {number} of the input is {'saved' if reply.written else 'not saved'}"
        ):
            output.show_json(reply)  # this flushes, since the other program is waiting
    return status


def _answer(pipe: Pipe, text: str, reply: Reply) -> Referee | None:
    if pipe.is_passed_over(text):
        return None
    if request := pipe.take(text):
        referee, reply.written = pipe.book.add(request)
        first = referee.played[-len(reply.written)].number
        reply.diagnostics = referee.diagnostics_from(first)
        return referee
    referee = pipe.book.referee()
    reply.diagnostics, reply.written = referee.diagnostics_from(0), [referee.header]
    return referee


def _referee_if_sound(pipe: Pipe) -> Referee | None:
    try:
        return pipe.book.referee()
    except (CannotRun, InvalidRecord):
        return None
