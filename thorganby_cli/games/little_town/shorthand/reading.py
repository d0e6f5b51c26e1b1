"""From a player's words to their line."""

import re

from thorganby_cli.engine.abbreviations import choose, meanings, misread, pick, read_amounts
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import added
from thorganby_cli.engine.lines import Line, Unseen
from thorganby_cli.engine.names import Names, fold, plain
from thorganby_cli.engine.shorthand import UNSEEN
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.moves.round_end import FeedMove
from thorganby_cli.games.little_town.moves.substitution import substitution_for
from thorganby_cli.games.little_town.ruleset import GOODS
from thorganby_cli.games.little_town.shorthand.meals import NO_MEAL, must_choose, sensible_meals
from thorganby_cli.games.little_town.state import Player, State

VERBS = Names("verb", ("feed", "buy", "goal", "swap"))
ACTIVATE = Names("activate", ("activate",))
SECRET = "-"
COINS = "coins"
MARKS = {f"{COINS}:": "substitute", "-": "give", "+": "take"}


def is_square(word: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][0-9]+", plain(word)))


def vocabulary(state: State) -> list[Names]:
    return [state.rules.building_names, state.rules.goal_names, GOODS, VERBS, ACTIVATE]


def rewordings(state: State, words: list[str], index: int) -> list[str]:
    """A designer's building may be called like a square, or like the word `place`."""
    word = words[index]
    if index or not words[1:] or not state.rules.building_names.matches(word):
        return []
    if is_square(word):
        return [f"place {word}", f"build {word}"]
    return [word, f"build {word}"] if fold(word) in ("place", "build") else []


def read(state: State, player: Player, words: list[str]) -> list[Line]:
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
    if not meanings(first, VERBS) and meanings(first, kinds, ACTIVATE):
        raise misread(f"{quoted(first)} needs a square after it")
    return [_verb(state, player, pick(first, VERBS), rest)]


def _with_coins_spelt_out(word: str) -> str:
    """`$wo` and `c:wo` are `coins:wo`."""
    if word.startswith("$"):
        return f"{COINS}:{word[1:]}" if word[1:] else COINS
    label, colon, amount = word.partition(":")
    return f"{COINS}:{amount}" if colon and label and COINS.startswith(fold(label)) else word


def _verb(state: State, player: Player, verb: str, words: list[str]) -> Line:
    if verb == "feed":
        return lines.Feed(player.name, _meal(state, player, words))
    if verb == "buy" and words:
        return lines.Buy(player.name, read_amounts(words, GOODS))
    goals = [None if word in (SECRET, "?") else pick(word, state.rules.goal_names) for word in words]
    if verb == "swap" and len(goals) in (0, 2):
        return lines.SwapGoal(player.name, *goals)
    if verb == "goal" and len(goals) == 1 and goals[0]:
        return lines.Declare(player.name, goals[0])
    usage = {
        "buy": "what is bought",
        "goal": "one goal",
        "swap": f"the goal discarded and the one drawn, or {SECRET} for a secret one",
    }
    raise misread(f"after {verb}, give {usage[verb]}")


def _meal(state: State, player: Player, words: list[str]) -> Goods:
    if words:
        return {} if words == [NO_MEAL] else read_amounts(words, GOODS)
    meals = sensible_meals(state, player)
    if len(meals) > 1 and not FeedMove.timing_fault(state, player):
        raise must_choose(state, [player])
    return meals[0]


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
