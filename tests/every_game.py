"""The games that the generic tests cover: the program's own, and Orchard, which only they know."""

from contextlib import contextmanager
from unittest import mock

import pytest

from tests.helpers import RECORDS, ROOT
from thorganby_cli import games
from thorganby_cli.cli.commands import COMMANDS, command_named

FOLDERS = {game: RECORDS / game for game in games.GAMES} | {"orchard": ROOT / "tests/games/orchard/records"}
every_game = pytest.mark.parametrize("game", FOLDERS)


def records(pattern):
    """Runs a test on each game's records that match."""
    paths = {
        f"{game}/{path.relative_to(folder).as_posix()}": path
        for game, folder in FOLDERS.items()
        for path in sorted(folder.glob(f"{pattern}.jsonl"))
    }
    return pytest.mark.parametrize("path", paths.values(), ids=paths)


@contextmanager
def orchard_registered():
    for name, _ in COMMANDS:  # a command's help lists the games that there were when it was imported
        command_named(name)
    with (
        mock.patch.dict(games.GAMES),
        mock.patch.dict(games.GAMES.spellings),
        mock.patch.dict(games._PACKAGES),
    ):
        games.register("orchard", "tests.games.orchard")
        yield
