"""`undo`: strike out the last entry."""

from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import RecordToWrite
from thorganby_cli.cli.refusals import errors_text, print_invalid
from thorganby_cli.cli.statuses import RECORD_ERROR
from thorganby_cli.record.trail import Trail
from thorganby_cli.record.writer import locked_record
from thorganby_cli.referee.knowledge import told
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.correcting import undoing
from thorganby_cli.scorekeeping.logbook import InvalidRecord
from thorganby_cli.views.scorekeeping.corrections import lines_text, still_stands


def undo(
    file: RecordToWrite, redo: Annotated[bool, Option("--redo", help="Take the last undo back.")] = False
) -> int:
    """Strike out the last entry, with every line that it wrote.

    The lines stay in the file, marked void. To take back a correction, use `fix --revert`.

    \b
    Example:
      thorganby undo game.jsonl
    """
    remark: list[str] = []
    try:
        with locked_record(file) as record:
            just_made = None if redo else Trail(record.data).just_made
            remark = still_stands(just_made, output.width()) if just_made else []
            data, lines = (undoing.redone if redo else undoing.undone)(record.data, file)
            record.write(data)
    except undoing.NothingToUndo as nothing:
        output.complain(str(nothing))
        output.warn(remark)
        return RECORD_ERROR
    except undoing.WouldBeInvalid as invalid:
        output.warn([*errors_text(invalid), "The record would have this error, so nothing was written."])
        return RECORD_ERROR
    except InvalidRecord as invalid:
        return print_invalid(invalid)
    with output.after_saving(f"the {'redo' if redo else 'undo'} itself is done and saved"):
        output.show(
            lines_text(
                "Restored:" if redo else "Struck out:", told(Replay(data, file), lines), output.width()
            )
        )
        output.show([*remark, "`undo --redo` restores the entry."] if remark else [])
    return 0
