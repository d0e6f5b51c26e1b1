import pytest

from tests.scorekeeping.scorebook import THREE_ROUNDS, Book


@pytest.fixture
def book(tmp_path):
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS)
    return book
