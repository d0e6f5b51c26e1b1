import pytest

from tests.every_game import orchard_registered
from tests.helpers import record


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """Saves lines as a record in an empty working folder, and gives its short path."""
    monkeypatch.chdir(tmp_path)

    def save(*lines, name="game.jsonl"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(record(*lines))
        return name

    return save


@pytest.fixture
def orchard():
    """The program has a third game, for this test only."""
    with orchard_registered():
        yield
