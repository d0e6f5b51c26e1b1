"""`compare`: recorded games under other rules."""

from collections import Counter
from functools import partial
from typing import Annotated

from msgspec.structs import asdict
from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import AsJson, Jobs, Paths, Sets, assignments
from thorganby_cli.cli.rule_sources import faults_as_json
from thorganby_cli.cli.runner import Printout, Runner
from thorganby_cli.cli.statuses import status_of
from thorganby_cli.comparing.rules import (
    Comparison,
    Outcome,
    compare_record,
    comparison_text,
    summary_text,
)
from thorganby_cli.comparing.variants import Variant, variant_of
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.rules_files.loading import read_rules_file
from thorganby_cli.rulesets.assignments import Assignment
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.verdict import unreadable


def compare(
    paths: Paths,
    rules: Annotated[str | None, Option("--rules", metavar="FILE", help="The rules file to try.")] = None,
    sets: Sets = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
) -> int:
    """Replay records under other rules, and say what changes.

    For each record it gives the scores and winners before and after, or the first move that becomes illegal
    (status 1). Every key that the file names overrules the record, so a whole export overrules all of its
    own changes. Checkpoints are not held against the new rules, and nothing is written.

    \b
    Example:
      thorganby compare playtests/ --rules mine.toml
      thorganby compare playtests/ --set scoring.house=3
    """
    with faults_as_json(as_json):
        variant = _variant(rules, assignments(sets))
    counts: Counter[Outcome] = Counter()
    width = output.width()
    job = partial(_compare, variant=variant, as_json=as_json, width=width)
    with Runner(paths, jobs).run(job, partial(_unreadable, as_json=as_json, width=width)) as results:
        for compared in results:
            counts[compared.outcome] += 1
            output.show(compared.stdout)
            output.warn(compared.stderr)
    if counts["skipped"] == counts.total():
        raise CannotRun(f"{variant.scope}, and no record is of that game")
    if counts.total() > 1 and not as_json:
        output.show(["", *summary_text(counts, width)])
    return status_of(counts)


def _variant(rules: str | None, sets: list[Assignment]) -> Variant:
    if rules is None and not sets:
        raise CannotRun("say what to try, with --rules FILE or --set KEY=VALUE")
    return variant_of(None if rules is None else read_rules_file(rules), sets)


def _compare(data: bytes, file: str, variant: Variant, as_json: bool, width: int) -> Printout[Outcome]:
    return _printout(compare_record(data, file, variant), data, as_json, width)


def _unreadable(file: str, problem: str, as_json: bool, width: int) -> Printout[Outcome]:
    comparison = Comparison(**asdict(unreadable(file, problem)), outcome="unreadable")
    return _printout(comparison, b"", as_json, width)


def _printout(comparison: Comparison, data: bytes, as_json: bool, width: int) -> Printout[Outcome]:
    if as_json:
        return Printout(comparison.outcome, [output.json_line(comparison)])
    text = [] if comparison.outcome == "unreadable" else comparison_text(comparison, width)
    errors = diagnostics_text(comparison.file, data, comparison.diagnostics, width)
    return Printout(comparison.outcome, text, errors)
