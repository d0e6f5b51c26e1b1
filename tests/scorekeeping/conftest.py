import pytest

from tests.scorekeeping.scorebook import THREE_ROUNDS, Book, Importer
from tests.scorekeeping.terminal import Terminal


@pytest.fixture
def book(tmp_path):
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS)
    return book


@pytest.fixture
def importer(tmp_path):
    return Importer(tmp_path)


@pytest.fixture
def open_prompt():
    opened = []

    def open_(*args):
        opened.append(Terminal(*args))
        return opened[-1]

    yield open_
    for terminal in opened:
        terminal.child.close(force=True)
