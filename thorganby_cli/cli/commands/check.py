"""`check`: a verdict on each of many records."""

from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import AsJson, Force, Jobs, Paths, ShowSecrets
from thorganby_cli.cli.runner import Printout, Runner
from thorganby_cli.cli.statuses import CANNOT_RUN, RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.names import chosen
from thorganby_cli.referee.knowledge import secret_lines, without_details
from thorganby_cli.referee.replay import Replay
from thorganby_cli.referee.requirements import REQUIREMENTS
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.verdict import Verdict, unreadable, verdict_under
from thorganby_cli.views.verdict_text import VerdictCount, verdict_line

# The modules for --rules are imported where they are used, so that a plain check starts sooner.
if TYPE_CHECKING:
    from thorganby_cli.comparing.rules import Comparison
    from thorganby_cli.comparing.variants import Variant


def check(
    paths: Paths,
    rules: Annotated[
        str | None, Option("--rules", metavar="FILE", help="Judge the records under this rules file.")
    ] = None,
    require: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="What a record must be: any of finished,pinned,regular,complete."),
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Make every warning an error.")] = False,
    keep_going: Annotated[
        bool,
        Option("--keep-going", help="Go on past each breach that could be allowed, and report them all."),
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

    With --rules, the file is merged into each record's rules as `compare` does it, but checkpoints and pins
    must still hold. Records of another game are listed as skipped; if all are, the status is 2.

    \b
    Example:
      thorganby check game.jsonl playtests/
      thorganby check playtests/ --require finished,pinned --junit report.xml
      thorganby check playtests/ --rules mine.toml --require pinned
    """
    named = {chosen(REQUIREMENTS, name) for names in require or () for name in names.split(",")}
    required = [name for name in REQUIREMENTS if name in named]
    variant = None if rules is None else _read_variant(rules, as_json)
    width = output.width()
    judge = partial(
        _judge,
        variant=variant,
        required=required,
        strict=strict,
        keep_going=keep_going,
        secrets=secrets,
        width=width,
    )
    tally, report = VerdictCount(), None
    if junit is not None:
        from thorganby_cli.cli.junit_files import JUnitReport

        report = JUnitReport(junit, force)
    with Runner(paths, jobs).run(judge, partial(_unreadable, width=width)) as results:
        for checked in results:
            if isinstance(checked.outcome, Verdict):
                tally.add(checked.outcome)
                if report:
                    report.add(checked.outcome, checked.stderr)
            else:
                tally.skipped += 1
                if report:
                    report.add_skipped(checked.outcome.file, checked.outcome.game)
            if as_json:
                output.show_json(checked.outcome)
            else:
                output.warn(checked.stderr)
                output.show(checked.stdout)
    if report:
        report.save()
    if variant and not tally.records:
        raise CannotRun(f"{variant.scope}, and no record is of that game")
    with output.after_saving(f"{junit} itself is saved") if report else nullcontext():
        if tally.records + tally.skipped > 1 and not as_json:
            output.show(["", *tally.text()])
    return CANNOT_RUN if tally.counts["unreadable"] else RECORD_ERROR if tally.counts["failed"] else 0


def _read_variant(path: str, as_json: bool) -> "Variant":
    from thorganby_cli.cli.rule_sources import faults_as_json
    from thorganby_cli.comparing.variants import variant_of
    from thorganby_cli.rules_files.loading import read_rules_file

    with faults_as_json(as_json):
        return variant_of(read_rules_file(path), [])


def _judge(
    data: bytes,
    file: str,
    variant: "Variant | None",
    required: list[str],
    strict: bool,
    keep_going: bool,
    secrets: bool | None,
    width: int,
) -> "Printout[Verdict | Comparison]":
    if variant is None:
        replay = Replay(data, file, keep_going=keep_going)
    else:
        from thorganby_cli.comparing.rules import comparison_text, skipped
        from thorganby_cli.comparing.variants import OtherGame, replay_under

        try:
            replay = replay_under(variant, data, file, keep_going=keep_going)
        except OtherGame as other:
            untested = skipped(file, other.game)
            return Printout(untested, comparison_text(untested, width))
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


def _unreadable(file: str, problem: str, width: int) -> "Printout[Verdict | Comparison]":
    verdict = unreadable(file, problem)
    return Printout(verdict, stderr=diagnostics_text(file, b"", verdict.diagnostics, width))
