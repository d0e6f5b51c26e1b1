"""`diff`: where two records of one game first differ."""

from typing import Annotated, Any

from typer import Argument

from thorganby_cli.cli import output
from thorganby_cli.cli.options import AsJson
from thorganby_cli.cli.statuses import RECORD_ERROR
from thorganby_cli.comparing.records import Parting, RecordDiff, diff_records, diff_text
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import is_move
from thorganby_cli.engine.words import plural
from thorganby_cli.record.source import STANDARD_INPUT, read_file
from thorganby_cli.scorekeeping.exporting import CanonicalRecord
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.verdict import verdict_of


def diff(
    a: Annotated[str, Argument(metavar="A", help="A record, or - for standard input.")],
    b: Annotated[str, Argument(metavar="B", help="Another record of that game.")],
    as_json: AsJson = False,
) -> int:
    """Find the first move at which two records of one game part.

    It shows how the tables and scores differ then, and at the end. Spelling, names, notes, checkpoints and
    where an area's labels start do not count. The exit status is 0 if they are the same game, and 1 if they
    are not or if one has an error.

    \b
    Example:
      thorganby diff anns-copy.jsonl bos-copy.jsonl
    """
    if a == b == STANDARD_INPUT:
        raise CannotRun("only one of the records can come from standard input")
    records = [CanonicalRecord(read_file(file), file) for file in (a, b)]
    one, other = replays = [record.replay for record in records]
    moves = [[each for each in record.lines if is_move(each.line)] for record in records]
    found = RecordDiff()
    if one.referee and other.referee:
        found = diff_records(one.referee, moves[0], other.referee, moves[1])
    same = found.same and one.ok and other.ok
    if as_json:
        verdicts = {"same": same, "a": verdict_of(one), "b": verdict_of(other)}
        parting = found.parting and _fields(found.parting)
        output.show_json({**verdicts, "setup": found.setup, "parting": parting, "end": found.end})
        return 0 if same else RECORD_ERROR
    width = output.width()
    if same:
        output.show([f"{a} and {b} are the same game, of {plural(len(moves[0]), 'move')}."])
    elif not found.same:
        output.show(diff_text(found, replays, width))
    for replay in replays:
        if not replay.ok:
            errors = diagnostics_text(replay.file, replay.data, replay.errors, width)
            output.warn([*errors, f"{replay.file} is compared only up to that error."])
    return 0 if same else RECORD_ERROR


def _fields(parting: Parting) -> dict[str, Any]:
    a, b = (move and {"line": move.number, "move": move.line} for move in (parting.a, parting.b))
    return {"round": parting.round, "a": a, "b": b, "table": parting.table}
