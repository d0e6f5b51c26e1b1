"""The lines that `log` reads from a pipe: entries, a header, and lines to pass over."""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from thorganby_cli.engine.diagnostics import CannotRun, Refusal
from thorganby_cli.record.source import LONGEST_LINE, arriving_lines
from thorganby_cli.record.syntax import is_data, read_object
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, as_bytes, is_json
from thorganby_cli.scorekeeping.logbook import (
    InvalidRecord,
    Logbook,
    checked_header,
    is_same_game,
    is_unstarted,
    keep_mark,
    start,
)


class NotStarted(CannotRun):
    def __init__(self, path: str) -> None:
        super().__init__(
            f"there is no record in {path}: start one with `thorganby new`, or pipe in its header"
        )


class Pipe:
    def __init__(self, path: str) -> None:
        self.book = Logbook(path, in_bulk=True)
        self._above = b""
        """The comments that came before the header."""
        self._is_copy = False

    def lines(self) -> Iterator[tuple[int, str]]:
        for number, text in enumerate(
            arriving_lines(cast(io.BufferedIOBase, sys.stdin.buffer)) if sys.stdin else (), 1
        ):
            if not is_data(text) and len(self._above) < LONGEST_LINE:
                self._above += as_bytes(text) + b"\n"
            yield number, text

    def is_passed_over(self, text: str) -> bool:
        """Whether the line is blank, struck out, or a comment that is not a note in a game."""
        if len(text) > LONGEST_LINE:  # it may have been cut short: it must be refused, or its rest is lost
            return False
        with suppress(Refusal):
            if not text.lstrip().startswith("#") and read_object(text) is None:
                return True
        return not is_data(text) and is_unstarted(self.book.path)

    def take(self, text: str) -> Request | None:
        """Start the record if the line is its header. For any other line, return the entry to add."""
        book, unstarted = self.book, is_unstarted(self.book.path)
        if not _is_header(text, if_broken=unstarted):
            if unstarted:
                raise NotStarted(book.path)
            return Request(text, is_copy=self._is_copy)
        try:
            header = checked_header(book.path, as_bytes(text))
        except InvalidRecord as invalid:
            raise EntryRefused(text, invalid.replay.errors[0]) from None
        with suppress(InvalidRecord):  # a comment may hold any bytes
            header = checked_header(book.path, self._above + as_bytes(text))
        self._is_copy = True
        if unstarted:
            start(book.path, header)
            return None
        # Repeating the header of a record with no moves yet is harmless. Any other is a second header.
        referee = book.referee()
        if referee.played or not is_same_game(referee, header):
            return Request(text)
        keep_mark(book.path, header)
        return None


def _is_header(text: str, if_broken: bool) -> bool:
    with suppress(Refusal):
        return is_json(text) and str((read_object(text) or {}).get("type")).strip().lower() == "game"
    return if_broken
