"""Whose value each key holds. A designer must never take our provisional number for their own rule."""

from fnmatch import fnmatchcase
from typing import Any, Literal

import msgspec

from thorganby_cli.core.diagnostics import Key
from thorganby_cli.core.game import AnyGame
from thorganby_cli.core.rules import KeyNote
from thorganby_cli.core.words import shortened
from thorganby_cli.rules.editions import edition
from thorganby_cli.rules.merging import value_at

Origin = Literal["rulebook", "ours", "changed"]


def note_on(game: AnyGame, key: Key) -> KeyNote:
    dotted = ".".join(key)
    return next((note for pattern, note in game.keys.items() if fnmatchcase(dotted, pattern)), KeyNote(""))


def origin(game: AnyGame, edition_name: str, rules: Any, key: Key) -> Origin:
    value = value_at(rules, key)
    if value != value_at(edition(game, edition_name), key):
        return "changed"
    # The notes say which values of the first edition the rulebook gives; other editions may depart from it.
    given = note_on(game, key).source and value == value_at(edition(game, game.editions[0]), key)
    return "rulebook" if given else "ours"


def origin_in_words(game: AnyGame, origin: Origin) -> str:
    words = {
        "rulebook": "the rulebook's",
        "ours": f"ours, not {game.author}",
        "changed": "changed from the edition",
    }
    return words[origin]


def setting(rules: Any, key: Key) -> str:
    return f"{'.'.join(key)} = {shortened(msgspec.json.encode(value_at(rules, key)).decode())}"


def cite(game: AnyGame, edition_name: str, rules: Any, key: Key) -> str:
    """`key = value (whose it is)`, for a diagnostic."""
    return f"{setting(rules, key)} ({origin_in_words(game, origin(game, edition_name, rules, key))})"
