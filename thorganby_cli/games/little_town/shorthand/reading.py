"""Reading the entries that have no verb."""

import re

from thorganby_cli.engine.abbreviations import choose, misread, read_amounts
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import added
from thorganby_cli.engine.lines import Line, Unseen
from thorganby_cli.engine.names import fold, plain
from thorganby_cli.engine.shorthand import UNSEEN
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.moves.substitution import substitution_for
from thorganby_cli.games.little_town.moves.using import MARKS
from thorganby_cli.games.little_town.parts import ACTIVATE, COINS
from thorganby_cli.games.little_town.ruleset import GOODS
from thorganby_cli.games.little_town.state import Player, State


def is_square(word: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][0-9]+", plain(word)))


def rewordings(state: State, words: list[str], index: int) -> list[str]:
    """A designer's building may be called like a square, or like the word `place`."""
    word = words[index]
    if index or not words[1:] or not state.rules.building_names.matches(word):
        return []
    if is_square(word):
        return [f"place {word}", f"build {word}"]
    return [word, f"build {word}"] if fold(word) in ("place", "build") else []


def read_own_form(state: State, player: Player, words: list[str]) -> list[Line]:
    """A turn, a Residence or an unseen move. It gives no line for any other entry."""
    if fold(words[0]) in UNSEEN and not words[1:]:
        return [Unseen(player.name)]
    verb = fold(words[0]) if fold(words[0]) in ("place", "build") and words[1:] else ""
    first, *rest = map(_with_coins_spelt_out, words[1:] if verb else words)
    kinds = state.rules.building_names
    if is_square(first) and verb != "build":
        return [lines.Place(player.name, first.upper(), _uses(rest))]
    if rest and is_square(rest[0]) and (not is_square(first) or kinds.matches(first)):
        names, id_ = choose(first, kinds) if verb else choose(first, kinds, ACTIVATE)
        if names is ACTIVATE:
            return [lines.Activate(player.name, rest[0].upper(), _uses(rest[1:]))]
        return [lines.Build(player.name, id_, rest[0].upper(), _substitute(state, player, id_, rest[1:]))]
    if verb:
        raise misread(f"after {verb}, give {'the building and then ' if verb == 'build' else ''}a square")
    return []


def _with_coins_spelt_out(word: str) -> str:
    """`$wo` and `c:wo` are `coins:wo`."""
    if word.startswith("$"):
        return f"{COINS}:{word[1:]}" if word[1:] else COINS
    label, colon, amount = word.partition(":")
    return f"{COINS}:{amount}" if colon and label and COINS.startswith(fold(label)) else word


def _substitute(state: State, player: Player, building: str, words: list[str]) -> Goods:
    if [*map(fold, words)] == [COINS]:
        return substitution_for(state.rules, player.holds.goods, state.rules.buildings[building].cost) or {}
    if stray := [word for word in words if not word.startswith(f"{COINS}:")]:
        raise misread(
            f"{quoted(stray[0])} cannot follow a building's square",
            "write coins:wo for coins in place of 1 wood",
        )
    return read_amounts((word.partition(":")[2] for word in words), GOODS)


def _uses(words: list[str]) -> lines.Uses:
    uses: list[lines.Use] = []
    for word in words:
        word = f"{COINS}:" if fold(word) == COINS else word
        mark = next((mark for mark in MARKS if word.startswith(mark)), None)
        if mark is None:
            uses.append(lines.Use(word.upper()))
        elif word == mark:
            raise misread(f"{quoted(word)} needs an amount here", f"write it as one word, like {word}wh")
        elif uses:
            field, amount = MARKS[mark], read_amounts([word.removeprefix(mark)], GOODS)
            setattr(uses[-1], field, added(getattr(uses[-1], field), amount))
        else:
            raise misread(f"{quoted(word)} must follow the square of the building that is used")
    return tuple(use.at if use == lines.Use(use.at) else use for use in uses)
