"""A referee for tabletop playtests. What `__all__` names is the whole public API."""

from typing import TYPE_CHECKING

from thorganby_cli.version import VERSION as __version__

__all__ = ["BadRules", "Diagnostic", "Game", "Option", "Player", "Refused", "Result", "Turn"]
__all__ += ["__version__", "bot", "play_out", "replay", "sample"]

if TYPE_CHECKING:
    from thorganby_cli.api import BadRules, Game, Refused, replay
    from thorganby_cli.api_bots import bot, play_out, sample
    from thorganby_cli.engine.diagnostics import Diagnostic
    from thorganby_cli.engine.state import Option, Player, Turn
    from thorganby_cli.views.verdict import Result
else:

    def __getattr__(name: str) -> object:
        # Loaded on first use, so that the command line does not pay for it.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if name in ("bot", "play_out", "sample"):
            from thorganby_cli import api_bots

            return getattr(api_bots, name)
        from thorganby_cli import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return list(__all__)
