"""`log --json`: one reply for each line of input, for a program in any language."""

from msgspec import Struct

from thorganby_cli.cli import output
from thorganby_cli.cli.commands.log.pipe import NotStarted, Pipe
from thorganby_cli.cli.statuses import CANNOT_RUN, RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun, Diagnosis, Refusal
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.results import Status, Turn
from thorganby_cli.referee.diagnosis import diagnose
from thorganby_cli.referee.referee import Referee
from thorganby_cli.scorekeeping.entries import EntryRefused
from thorganby_cli.scorekeeping.logbook import InvalidRecord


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
            referee = _enter(pipe, text, reply)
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


def _enter(pipe: Pipe, text: str, reply: Reply) -> Referee | None:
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
