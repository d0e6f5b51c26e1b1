"""`add`: one entry."""

from typing import Annotated

from msgspec.structs import asdict
from typer import Argument, Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import AsJson, RecordToWrite, as_text
from thorganby_cli.cli.statuses import RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import Line
from thorganby_cli.record.source import read_file
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.echo import Echo
from thorganby_cli.scorekeeping.entries import EntryRefused, Request
from thorganby_cli.scorekeeping.logbook import InvalidRecord, Logbook, now
from thorganby_cli.views.state import turn_text

_SAVED = "the entry itself is saved"


def add(
    file: RecordToWrite,
    entry: Annotated[list[str], Argument(metavar="ENTRY...", help="Shorthand, or a line of JSON.")],
    adjust: Annotated[
        str | None,
        Option(metavar="WHY", help="If the entry is a checkpoint that differs, first adjust to it."),
    ] = None,
    balance: Annotated[str | None, Option(hidden=True)] = None,  # the earlier name of --adjust
    as_json: AsJson = False,
) -> int:
    """Check one entry, and append it to the record.

    A refused entry leaves the file untouched. Every entry has a spelling that needs no quotes in any shell.

    \b
    Example:
      thorganby add game.jsonl ann settle logging-shed d4 logging-shed e4 farm d5
      thorganby add game.jsonl b lo d4 fa d5 fa e5
    """
    if option := next((word for word in entry if word.startswith("--") and word[2:3].isalpha()), None):
        raise CannotRun(f"no such option: {option}; if it is part of the entry, quote the whole entry")
    why = adjust or balance
    why = why and as_text("--adjust", why)
    book, request = Logbook(file), Request(" ".join(entry), balance=why, time=now())
    return _as_json(book, request) if as_json else add_entry(book, request, Echo(output.width()))


# An entry such as `b -3lo` has words that look like options.
add.context_settings = {"ignore_unknown_options": True, "help_option_names": ["--help"]}  # type: ignore[attr-defined]


def add_entry(book: Logbook, request: Request, echo: Echo) -> int:
    try:
        referee, _ = book.add(request, echo.watch)
    except (InvalidRecord, EntryRefused) as error:
        from thorganby_cli.cli.refusals import print_invalid, print_refused  # a good entry needs neither

        if isinstance(error, InvalidRecord):
            return print_invalid(error)
        return print_refused(book.path, error, book.referee())
    with output.after_saving(_SAVED):
        output.show([*echo.text(), *turn_text(referee.position, output.width())])
    return 0


def _as_json(book: Logbook, request: Request) -> int:
    from thorganby_cli.views.verdict import verdict_of

    lines: list[Line] = []
    refusal = []
    try:
        lines = book.add(request)[1]
    except InvalidRecord:
        pass  # the verdict below says why
    except EntryRefused as refused:
        refusal.append(refused.diagnostic)
    verdict = verdict_of(Replay(read_file(book.path), book.path))
    verdict.ok, verdict.diagnostics = bool(lines), verdict.diagnostics + refusal
    with output.after_saving(_SAVED if lines else "nothing was written"):
        output.show_json(asdict(verdict) | {"written": lines})
    return 0 if lines else RECORD_ERROR
