"""Whose value each key holds. A designer must never take our provisional number for their own rule."""

from fnmatch import fnmatchcase
from typing import Any, Literal

import msgspec

from thorganby_cli.engine.diagnostics import CitedKey, Key
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.ruleset import KeyNote
from thorganby_cli.engine.words import plural, shortened
from thorganby_cli.rulesets.editions import edition
from thorganby_cli.rulesets.merging import flattened, value_at

Origin = Literal["rulebook", "ours", "changed"]


def note_on(game: AnyGameRules, key: Key) -> KeyNote:
    dotted = ".".join(key)
    return next((note for pattern, note in game.keys.items() if fnmatchcase(dotted, pattern)), KeyNote(""))


def origin(game: AnyGameRules, edition_name: str, rules: Any, key: Key) -> Origin:
    value = value_at(rules, key)
    if value != value_at(edition(game, edition_name), key):
        return "changed"
    # The notes say which values of the first edition the rulebook gives; other editions may depart from it.
    given = note_on(game, key).source and value == value_at(edition(game, game.editions[0]), key)
    return "rulebook" if given else "ours"


def origin_in_words(game: AnyGameRules, origin: Origin) -> str:
    words = {
        "rulebook": "the rulebook's",
        "ours": f"ours, not {game.author}",
        "changed": "changed from the edition",
    }
    return words[origin]


def setting(rules: Any, key: Key) -> str:
    """`key = value`. Half of a list or table would tell nothing, so a long one is only counted."""
    value = msgspec.to_builtins(value_at(rules, key))
    text = msgspec.json.encode(value).decode()
    if text != shortened(text) and isinstance(value, list | tuple | dict):
        text = f"{plural(len(value), 'entry', 'entries')}, listed by `rules show`"
    return f"{'.'.join(key)} = {shortened(text)}"


def rests_on_our_numbers(game: AnyGameRules, edition_name: str, rules: Any) -> bool:
    """Whether the game is a draft, and a number that we made up for it is still in force."""
    numbers = (key for key, value in flattened(rules).items() if _has_number(value)) if game.is_draft else ()
    return any(origin(game, edition_name, rules, key) == "ours" for key in numbers)


def _has_number(value: Any) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return type(value) is int or any(map(_has_number, parts))


def cite(game: AnyGameRules, edition_name: str, rules: Any, key: Key) -> CitedKey:
    return CitedKey(key, setting(rules, key), origin_in_words(game, origin(game, edition_name, rules, key)))
