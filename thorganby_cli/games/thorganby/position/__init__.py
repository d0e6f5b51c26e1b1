"""The `position` line. This package is the game's `Positions`."""

from thorganby_cli.games.thorganby.position.arranging import arrange, completed
from thorganby_cli.games.thorganby.position.describing import describe, facts

__all__ = ["arrange", "completed", "describe", "facts"]
