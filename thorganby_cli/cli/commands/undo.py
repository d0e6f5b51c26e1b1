"""`undo`: take back the last entry or correction."""

from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import RecordToWrite
from thorganby_cli.cli.refusals import errors_text, print_invalid
from thorganby_cli.cli.statuses import RECORD_ERROR
from thorganby_cli.corrections import undoing
from thorganby_cli.corrections.operations import CannotUndo
from thorganby_cli.corrections.text import step_text
from thorganby_cli.record.writer import locked_record
from thorganby_cli.scorekeeping.logbook import InvalidRecord


def undo(
    file: RecordToWrite, redo: Annotated[bool, Option("--redo", help="Take the last undo back.")] = False
) -> int:
    """Take back whatever was done last: an entry, or a correction.

    Its lines stay in the file, marked void. To take back a correction but keep the entries that were made
    since, use `fix --revert`.

    \b
    Example:
      thorganby undo game.jsonl
    """
    operation = undoing.redo if redo else undoing.undo
    try:
        with locked_record(file) as record:
            step = operation(record.data, file)
            record.write(step.data)
    except CannotUndo as obstacle:
        if obstacle.replay:
            output.warn(errors_text(obstacle.replay))
        output.complain(str(obstacle))
        return RECORD_ERROR
    except InvalidRecord as invalid:
        return print_invalid(invalid)
    with output.after_saving(f"the {'redo' if redo else 'undo'} itself is done and saved"):
        output.show(step_text(step, file, output.width()))
    return 0
