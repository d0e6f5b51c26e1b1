"""The record as the prompt last showed it, and telling the scorekeeper when something else changed it."""

from contextlib import suppress

import typer

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import agrees
from thorganby_cli.cli.prompt.correcting import CorrectionDialogue
from thorganby_cli.corrections.text import lines_text
from thorganby_cli.engine.words import plural
from thorganby_cli.record.document import Document
from thorganby_cli.record.source import is_missing, read_file
from thorganby_cli.record.writer import create
from thorganby_cli.referee.knowledge import told
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import Caution
from thorganby_cli.scorekeeping.exporting import CanonicalRecord
from thorganby_cli.scorekeeping.logbook import InvalidRecord, Logbook, write_over
from thorganby_cli.scorekeeping.outside_changes import outside_change, restore_old_copy
from thorganby_cli.views.state import turn_text

_MOST_LINES = 12


class OpenRecord:
    def __init__(self, book: Logbook, secrets: bool | None) -> None:
        self.book, self.path, self.secrets = book, book.path, secrets
        book.expected = read_file(book.path)

    @property
    def data(self) -> bytes:
        return self.book.expected or b""

    @data.setter
    def data(self, written: bytes) -> None:
        self.book.expected = written

    def referee(self) -> Referee:
        """The record's referee. Raises `InvalidRecord` if the record has an error."""
        return self.book.referee(self.data)

    def correcting(self) -> CorrectionDialogue:
        return CorrectionDialogue(self.path, self.data, self.secrets)

    def catch_up(self) -> bool:
        """Take in any change from outside, and return whether there was one."""
        if (now := _read(self.path)) == self.data:
            return False
        self.data = reconcile(self.path, self.data, now)
        return True

    def confirm(self, what: str) -> None:
        """If the record has changed since it was shown, go on only if the scorekeeper agrees."""
        shown = self.data
        if self.catch_up():
            with suppress(InvalidRecord):
                output.show(turn_text(self.referee().position, output.width()))
            if not agrees(f"Go on with {what}", default=self.data == shown):
                raise typer.Abort


def _read(path: str) -> bytes:
    """The record's bytes. A file that was deleted has lost every line."""
    return b"" if is_missing(path) else read_file(path)


def reconcile(path: str, shown: bytes, now: bytes) -> bytes:
    """Say what changed, offer to restore what was lost, and return the record as it then is."""
    change = outside_change(shown, now)
    output.show([Caution(f"{path} was changed by something other than this prompt.")])
    _show_lines("Added:", path, now, change.added)
    _show_lines("Struck out:", path, shown, change.struck)
    _show_lines("Lost:", path, shown, change.lost)
    if not (change.added or change.struck or change.lost):
        output.show(["No entry was added or lost."])
    cost = ", and keep what was added only as comments" if change.added else ""
    question = f"Restore the {plural(len(change.lost), 'lost line')}{cost}"
    if not change.lost or not agrees(question, default=not cost):
        return now
    data = restore_old_copy(shown, now)
    if is_missing(path):
        create(path, data)
    else:
        write_over(path, now, data)
    output.show(["Restored. The record is as this prompt last had it."])
    return data


def _show_lines(heading: str, path: str, data: bytes, numbers: list[int]) -> None:
    if numbers:
        record, document = CanonicalRecord(data, path), Document(data)
        read = record.by_number()
        lines = told(record.replay, {n: read.get(n) or document.text(n) for n in numbers[-_MOST_LINES:]})
        more = [f"   and {len(numbers) - len(lines)} before those"] if len(numbers) > len(lines) else []
        output.show([*lines_text(heading, record.replay, lines, output.width()), *more])
