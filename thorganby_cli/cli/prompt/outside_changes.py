"""Telling the scorekeeper that the record is not the one that the prompt last showed."""

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import agrees
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.words import plural
from thorganby_cli.record.document import Document
from thorganby_cli.record.source import is_missing, read_file
from thorganby_cli.record.writer import create, locked_record
from thorganby_cli.referee.knowledge import told
from thorganby_cli.render.text import Caution
from thorganby_cli.scorekeeping.canonical_record import CanonicalRecord
from thorganby_cli.scorekeeping.outside_changes import outside_change, restored
from thorganby_cli.views.scorekeeping.corrections import lines_text

_MOST_LINES = 12


def current(path: str) -> bytes:
    """The record's bytes. One that was deleted has lost every line."""
    return b"" if is_missing(path) else read_file(path)


def reconciled(path: str, shown: bytes, now: bytes) -> bytes:
    """Say what changed, offer to restore what was lost, and return the record as it then is."""
    change = outside_change(shown, now)
    output.show([Caution(f"{path} was changed by something other than this prompt.")])
    _list("Added:", path, now, change.added)
    _list("Struck out:", path, shown, change.struck)
    _list("Lost:", path, shown, change.lost)
    if not (change.added or change.struck or change.lost):
        output.show(["No entry was added or lost."])
    cost = ", and keep what was added only as comments" if change.added else ""
    question = f"Restore the {plural(len(change.lost), 'lost line')}{cost}"
    if not change.lost or not agrees(question, default=not cost):
        return now
    data = restored(shown, now)
    if is_missing(path):
        create(path, data)
    else:
        with locked_record(path) as record:
            if record.data != now:
                raise CannotRun("the record changed again meanwhile, so nothing was restored")
            record.write(data)
    output.show(["Restored. The record is as this prompt last had it."])
    return data


def _list(heading: str, path: str, data: bytes, numbers: list[int]) -> None:
    if numbers:
        record, document = CanonicalRecord(data, path), Document(data)
        read = record.by_number()
        lines = told(record.replay, {n: read.get(n) or document.text(n) for n in numbers[-_MOST_LINES:]})
        more = [f"   and {len(numbers) - len(lines)} before those"] if len(numbers) > len(lines) else []
        output.show([*lines_text(heading, lines, output.width()), *more])
