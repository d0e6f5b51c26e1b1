"""`export`: a record's canonical lines, or its shorthand; or many records as a table."""

import sys
from typing import Annotated, cast

from typer import Argument, Option

from thorganby_cli.cli import output
from thorganby_cli.cli.one_record import print_diagnostics
from thorganby_cli.cli.options import File, Force, Jobs, UpToLine, expanded
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import Header
from thorganby_cli.record.source import read_file
from thorganby_cli.record.trail import with_amendments
from thorganby_cli.referee.referee import Referee
from thorganby_cli.scorekeeping.canonical_record import CanonicalRecord
from thorganby_cli.scorekeeping.exported_position import exported_position
from thorganby_cli.scorekeeping.shorthand.formatting import entries
from thorganby_cli.views.public import as_shown, public_record


def export(
    file: File,
    more: Annotated[
        list[str] | None, Argument(metavar="[PATH...]", help="With --table, more. Each may be a folder.")
    ] = None,
    shorthand: Annotated[
        bool, Option("--shorthand", help="Print the header, then the shortest entries for `log`.")
    ] = False,
    position: Annotated[
        bool, Option("--position", help="Print the header, then one line that says how the table stands.")
    ] = False,
    line: UpToLine = None,
    table: Annotated[
        str | None,
        Option(
            metavar="moves|changes|scores", help="Print CSV with a row for each, from any number of records."
        ),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the table as JSON Lines.")] = False,
    target: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help="Write the table to FILE; as CSV, it opens in Excel."),
    ] = None,
    public: Annotated[bool, Option("--public", help="Leave out hands and unrevealed plans.")] = False,
    force: Force = False,
    jobs: Jobs = None,
) -> int:
    """Print a record's canonical lines, or many records as a table.

    Canonical lines have ids throughout, and no comments or void lines among them.
    A record with an error is printed up to that line. A table leaves that record out, and goes on.

    \b
    Example:
      thorganby export game.jsonl --shorthand | thorganby log copy.jsonl
      thorganby export game.jsonl --position --line 40
      thorganby export playtests/ --table scores -o scores.csv
    """
    if table is None:
        if more or as_json or target is not None or jobs:
            raise CannotRun("several records, --json, -o and --jobs need --table moves, changes or scores")
        return _export_record(file, shorthand, position, line, public)
    if shorthand or position or line:
        raise CannotRun("--table cannot go with --shorthand, --position or --line")
    from thorganby_cli.cli.commands.export.tables import export_table

    paths = [file, *(more or ())]
    return export_table(
        table, expanded(paths) if sys.platform == "win32" else paths, as_json, target, force, jobs, public
    )


def _export_record(file: str, shorthand: bool, position: bool, line: int | None, public: bool) -> int:
    canonical = CanonicalRecord(read_file(file), file, line)
    replay = as_shown(canonical.replay, secrets=not public)
    if public:
        canonical = CanonicalRecord(public_record(canonical.replay), file)
    referee, lines = canonical.replay.referee, [each.line for each in canonical.lines]
    if referee:
        lines = exported_position(referee) if position else lines
        lines[0] = with_amendments(cast(Header, lines[0]), replay.amendments)
    if shorthand and referee:
        output.prepare_for_data()
        output.show_json(lines[0])
        output.show(entries(Referee(referee.game, cast(Header, lines[0])).position, lines[1:]))
    else:
        output.show(map(output.json_line, lines))
    return print_diagnostics(replay)
