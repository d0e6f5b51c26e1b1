"""`check`: a verdict on each of many records."""

from contextlib import closing, nullcontext
from functools import partial
from typing import Annotated

from msgspec import Struct
from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.finder import FoundRecord, find_records
from thorganby_cli.cli.options import AsJson, Force, Jobs, Paths, ShowSecrets
from thorganby_cli.cli.parallel import ordered_map
from thorganby_cli.cli.progress_bar import ProgressBar
from thorganby_cli.cli.statuses import CANNOT_RUN, RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.names import chosen
from thorganby_cli.referee.knowledge import secret_lines, without_details
from thorganby_cli.referee.replay import Replay
from thorganby_cli.referee.requirements import REQUIREMENTS
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.verdict import Verdict, unreadable, verdict_under
from thorganby_cli.views.verdict_text import VerdictCount, is_unreadable, verdict_line


class Checked(Struct):
    """A verdict with its text, formatted in the worker process that read the record."""

    verdict: Verdict
    line: str
    diagnostics: list[str]


def check(
    paths: Paths,
    require: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="What a record must be: any of finished,pinned,regular,complete."),
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Make every warning an error.")] = False,
    keep_going: Annotated[
        bool, Option("--keep-going", help="Go on past each breach that could be waived, and report them all.")
    ] = False,
    junit: Annotated[str | None, Option(metavar="FILE", help="Also write a JUnit XML report.")] = None,
    force: Force = False,
    as_json: AsJson = False,
    secrets: ShowSecrets = None,
    jobs: Jobs = None,
) -> int:
    """Give a verdict on each record, move by move.

    Folders are searched at any depth. A bad or missing record does not stop the rest, and an unfinished
    game is no error.

    \b
    Example:
      thorganby check game.jsonl playtests/
      thorganby check playtests/ --require finished,pinned --junit report.xml
    """
    named = {chosen(REQUIREMENTS, name) for names in require or () for name in names.split(",")}
    required = [name for name in REQUIREMENTS if name in named]
    judge = partial(
        _judge, required=required, strict=strict, keep_going=keep_going, secrets=secrets, width=output.width()
    )
    tally, report = VerdictCount(), None
    if junit is not None:
        from thorganby_cli.cli.commands.check.junit import JUnitReport

        report = JUnitReport(junit, force)
    bar = ProgressBar("records")
    with closing(bar), closing(ordered_map(judge, bar.counted(find_records(paths)), jobs)) as results:
        for checked in results:
            tally.add(checked.verdict)
            if report:
                report.add(checked.verdict, checked.diagnostics)
            with bar.step(warning=bool(checked.diagnostics)):
                _show(checked, as_json)
    if report:
        report.save()
    with output.after_saving(f"{junit} itself is saved") if report else nullcontext():
        if tally.records > 1 and not as_json:
            output.show(["", *tally.text()])
    return CANNOT_RUN if tally.counts["unreadable"] else RECORD_ERROR if tally.counts["failed"] else 0


def _judge(
    found: FoundRecord, required: list[str], strict: bool, keep_going: bool, secrets: bool | None, width: int
) -> Checked:
    try:
        replay = Replay(found.read(), found.path, keep_going=keep_going)
    except CannotRun as error:
        verdict = unreadable(found.path, str(error))
        return Checked(verdict, "", diagnostics_text(found.path, b"", verdict.diagnostics, width))
    verdict = verdict_under(replay, required, strict)
    hidden = secret_lines(replay, secrets) if verdict.diagnostics else set()
    # A refused line is quoted all the same: it must be mended, and is no part of the game.
    shown = [
        without_details(each) if each.line in hidden and each.code != "required" else each
        for each in verdict.diagnostics
    ]
    verdict.diagnostics = shown if secrets is False else verdict.diagnostics
    texts = diagnostics_text(found.path, replay.data, shown, width, unquoted=hidden)
    return Checked(verdict, verdict_line(replay, verdict), texts)


def _show(checked: Checked, as_json: bool) -> None:
    if as_json:
        output.show_json(checked.verdict)
    else:
        output.warn(checked.diagnostics)
        output.show([] if is_unreadable(checked.verdict) else [checked.line])
