from pathlib import Path

import pytest

from tests.helpers import run
from tests.scorekeeping.scorebook import Book


@pytest.fixture(autouse=True)
def _in_an_empty_folder(empty_folder):
    pass


@pytest.fixture
def town(empty_folder):
    """Little Town, with no edition chosen."""
    return Book(empty_folder, "little-town")


@pytest.fixture
def planned(empty_folder):
    """The default edition, just after the last plan. Ann has 4 logs, and her Logging Shed makes 2 more."""
    book = Book(empty_folder, "thorganby", "--edition", "0.1-c")
    book.add("a lo d4 lo e4 fa d5", "b lo d4 fa c5 fa d5", "a fo m13 n13 m14 n14", "a hd4", "b hd5")
    return book


@pytest.fixture
def imported():
    """Imports a text or bytes as made.jsonl."""

    def import_(source, *options, name="notes.txt"):
        Path(name).write_bytes(source.encode() if isinstance(source, str) else source)
        Path("made.jsonl").unlink(missing_ok=True)
        return run("import", name, "-o", "made.jsonl", *options, columns=200)

    return import_
