"""`check`: a verdict on each of many records."""

from contextlib import nullcontext
from functools import partial
from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import AsJson, Force, Jobs, Paths, ShowSecrets
from thorganby_cli.cli.runner import Printout, Runner
from thorganby_cli.cli.statuses import CANNOT_RUN, RECORD_ERROR
from thorganby_cli.engine.names import chosen
from thorganby_cli.referee.knowledge import secret_lines, without_details
from thorganby_cli.referee.replay import Replay
from thorganby_cli.referee.requirements import REQUIREMENTS
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.verdict import Verdict, unreadable, verdict_under
from thorganby_cli.views.verdict_text import VerdictCount, verdict_line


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
    width = output.width()
    judge = partial(
        _judge, required=required, strict=strict, keep_going=keep_going, secrets=secrets, width=width
    )
    tally, report = VerdictCount(), None
    if junit is not None:
        from thorganby_cli.cli.junit_files import JUnitReport

        report = JUnitReport(junit, force)
    with Runner(paths, jobs).run(judge, partial(_unreadable, width=width)) as results:
        for checked in results:
            tally.add(checked.outcome)
            if report:
                report.add(checked.outcome, checked.stderr)
            if as_json:
                output.show_json(checked.outcome)
            else:
                output.warn(checked.stderr)
                output.show(checked.stdout)
    if report:
        report.save()
    with output.after_saving(f"{junit} itself is saved") if report else nullcontext():
        if tally.records > 1 and not as_json:
            output.show(["", *tally.text()])
    return CANNOT_RUN if tally.counts["unreadable"] else RECORD_ERROR if tally.counts["failed"] else 0


def _judge(
    data: bytes,
    file: str,
    required: list[str],
    strict: bool,
    keep_going: bool,
    secrets: bool | None,
    width: int,
) -> Printout[Verdict]:
    replay = Replay(data, file, keep_going=keep_going)
    verdict = verdict_under(replay, required, strict)
    hidden = secret_lines(replay, secrets) if verdict.diagnostics else set()
    # A refused line is never hidden: it was not played, and the user must see it to correct it.
    shown = [
        without_details(each) if each.line in hidden and each.code != "required" else each
        for each in verdict.diagnostics
    ]
    if secrets is False:
        verdict.diagnostics = shown
    texts = diagnostics_text(file, replay.data, shown, width, unquoted=hidden)
    return Printout(verdict, [verdict_line(replay, verdict)], texts)


def _unreadable(file: str, problem: str, width: int) -> Printout[Verdict]:
    verdict = unreadable(file, problem)
    return Printout(verdict, stderr=diagnostics_text(file, b"", verdict.diagnostics, width))
