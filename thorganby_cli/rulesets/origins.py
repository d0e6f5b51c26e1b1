"""What each key means, and whose value it holds: the rulebook's, ours, an author's, or a changed one."""

from typing import Any, Literal

import msgspec

from thorganby_cli.engine.diagnostics import CitedKey, Key
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.ruleset import About
from thorganby_cli.engine.words import plural, shortened
from thorganby_cli.rulesets.authorship import author_of
from thorganby_cli.rulesets.declarations import declarations_along, value_at
from thorganby_cli.rulesets.values import as_data, edition, flattened

Origin = Literal["rulebook", "ours", "changed", "author"]


def _about(game: AnyGameRules, key: Key) -> About:
    """The key's `About`. An entry with none of its own, such as a board, takes that of its table."""
    abouts = [declared.about for declared in declarations_along(game.rules_type, key)]
    return next((about for about in reversed(abouts) if about.meaning), About())


def meaning_of(game: AnyGameRules, key: Key) -> str:
    return _about(game, key).meaning


def source_of(game: AnyGameRules, key: Key) -> str:
    """The section of the rulebook that gives the first edition's value, or "" if none does."""
    about = _about(game, key)
    return about.source if not about.source_for or key[-2] in about.source_for else ""


def origin(game: AnyGameRules, edition_name: str, rules: Any, key: Key) -> Origin:
    if author_of(rules, key):
        return "author"
    value = value_at(rules, key)
    if value != value_at(edition(game, edition_name), key):
        return "changed"
    return "rulebook" if source_of(game, key) and _is_first_editions(game, key, value) else "ours"


def _is_first_editions(game: AnyGameRules, key: Key, value: Any) -> bool:
    """Whether the value is the first edition's, which is the only one that a key's source is cited for.

    For a component that was added later, every component of that table in the first edition must have it.
    """
    first = edition(game, game.editions[0])
    is_later = value_at(first, key[:-1]) is None
    keys = [(*key[:-2], id_, key[-1]) for id_ in value_at(first, key[:-2]) or ()] if is_later else [key]
    return bool(keys) and all(value == value_at(first, each) for each in keys)


def origin_in_words(game: AnyGameRules, origin: Origin) -> str:
    words = {
        "rulebook": "the rulebook's",
        "ours": f"ours, not {game.author}",
        "changed": "changed from the edition",
        "author": "the author's",
    }
    return words[origin]


def setting(rules: Any, key: Key) -> str:
    """`key = value`. A long list or table is shown as its number of entries."""
    value = as_data(value_at(rules, key))
    text = msgspec.json.encode(value).decode()
    if text != shortened(text) and isinstance(value, list | dict):
        text = f"{plural(len(value), 'entry', 'entries')}, listed by `rules show`"
    return f"{'.'.join(key)} = {shortened(text)}"


def rests_on_our_numbers(game: AnyGameRules, edition_name: str, rules: Any) -> bool:
    """Whether the game is a draft, and a number that we made up for it is still in force.

    A default does not count: it stands for a rule that is not in use.
    """
    values = flattened(rules, defaults=False) if game.is_draft else {}
    numbers = (key for key, value in values.items() if _has_number(value))
    return any(origin(game, edition_name, rules, key) == "ours" for key in numbers)


def _has_number(value: Any) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return type(value) is int or any(map(_has_number, parts))


def cite(game: AnyGameRules, edition_name: str, rules: Any, key: Key) -> CitedKey:
    author = author_of(rules, key)
    whose = f"{author}'s" if author else origin_in_words(game, origin(game, edition_name, rules, key))
    return CitedKey(key, setting(rules, key), whose)
