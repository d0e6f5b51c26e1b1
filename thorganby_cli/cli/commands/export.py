"""`export`: a record's canonical lines, or its shorthand."""

from typing import Annotated, cast

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import File, UpToLine
from thorganby_cli.cli.statuses import RECORD_ERROR
from thorganby_cli.engine.lines import Header
from thorganby_cli.record.generated import is_generated, marked
from thorganby_cli.record.source import read_file
from thorganby_cli.referee.referee import Referee
from thorganby_cli.scorekeeping.canonical_record import CanonicalRecord
from thorganby_cli.scorekeeping.exported_position import exported_position
from thorganby_cli.scorekeeping.formatting import entries
from thorganby_cli.views.diagnostics import diagnostics_text


def export(
    file: File,
    shorthand: Annotated[
        bool, Option("--shorthand", help="Print the header, then the shortest entries for `log`.")
    ] = False,
    position: Annotated[
        bool, Option("--position", help="Print the header, then one line that says how the table stands.")
    ] = False,
    line: UpToLine = None,
) -> int:
    """Print the canonical lines: no comments or void lines, and ids throughout.

    A record with an error is printed up to that line.

    \b
    Example:
      thorganby export game.jsonl --shorthand | thorganby log copy.jsonl
      thorganby export game.jsonl --position --line 40
    """
    canonical = CanonicalRecord(read_file(file), file, line)
    replay, lines = canonical.replay, [each.line for each in canonical.lines]
    referee = replay.referee
    if position and referee:
        lines = list(exported_position(referee))
    if referee and is_generated(replay.data, referee.header, referee.header_number):
        lines[0] = marked(cast(Header, lines[0]))  # the export drops the comment that marked it
    if shorthand and referee:
        output.prepare_for_data()
        output.show_json(lines[0])
        output.show(entries(Referee(referee.game, cast(Header, lines[0])), lines[1:]))
    else:
        output.show(map(output.json_line, lines))
    output.warn(diagnostics_text(file, replay.data, replay.diagnostics, output.width()))
    return 0 if replay.ok else RECORD_ERROR
