"""The built-in rule sets."""

from functools import cache
from typing import Any

import msgspec
import tomli

from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.names import Names


@cache
def edition_names(game: AnyGameRules) -> Names:
    return Names(f"{game.title} edition", game.editions)


@cache
def edition(game: AnyGameRules, name: str) -> Any:
    """The edition's values as its file gives them, unchecked. The file names everything by its id."""
    text = (game.folder / "editions" / f"{name}.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomli.loads(text), game.rules_type)
