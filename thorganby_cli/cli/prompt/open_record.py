"""The record as the prompt last showed it. The file is read again before each change."""

from contextlib import suppress

import typer

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import agrees
from thorganby_cli.cli.prompt.correcting import CorrectionDialogue
from thorganby_cli.cli.prompt.outside_changes import current, reconciled
from thorganby_cli.record.source import read_file
from thorganby_cli.referee.referee import Referee
from thorganby_cli.scorekeeping.logbook import InvalidRecord, Logbook
from thorganby_cli.views.moves import turn_text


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
        """Raises `InvalidRecord` if the record has an error."""
        return self.book.referee(self.data)

    def correcting(self) -> CorrectionDialogue:
        return CorrectionDialogue(self.path, self.data, self.secrets)

    def catch_up(self) -> bool:
        """Take in any change from outside, and return whether there was one."""
        if (now := current(self.path)) == self.data:
            return False
        self.data = reconciled(self.path, self.data, now)
        return True

    def confirm(self, what: str) -> None:
        """If the record has changed since it was shown, go on only if the scorekeeper agrees."""
        shown = self.data
        if self.catch_up():
            with suppress(InvalidRecord):
                output.show(turn_text(self.referee().position, output.width()))
            if not agrees(f"Go on with {what}", default=self.data == shown):
                raise typer.Abort
