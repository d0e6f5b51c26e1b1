import pytest

from tests.scorekeeping.scorebook import THREE_ROUNDS, Book, Importer


@pytest.fixture
def book(tmp_path):
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS)
    return book


@pytest.fixture
def importer(tmp_path):
    return Importer(tmp_path)
