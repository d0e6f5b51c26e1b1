"""From a player's words to their line."""

import re

from thorganby_cli.core.abbreviations import choose, meanings, misread, pick, read_amounts
from thorganby_cli.core.effects import Goods
from thorganby_cli.core.goods import added
from thorganby_cli.core.lines import Line
from thorganby_cli.core.names import Names, fold, plain
from thorganby_cli.core.words import quoted
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.rules import GOODS
from thorganby_cli.games.little_town.shorthand.meals import must_choose, sensible_meals
from thorganby_cli.games.little_town.state import Player, State
from thorganby_cli.games.little_town.substitution import substitution_for

VERBS = Names("verb", ("feed", "buy", "goal", "swap"))
ACTIVATE = Names("activate", ("activate",))
SECRET = "?"
MARKS = {"$": "substitute", "-": "give", "+": "take"}


def is_square(word: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][0-9]+", plain(word)))


def read(state: State, player: Player, words: list[str]) -> list[Line]:
    if fold(words[0]) in ("place", "build") and words[1:]:
        words = words[1:]
    first, *rest = words
    kinds = state.rules.building_names
    if is_square(first):
        return [lines.Place(player.name, first.upper(), _uses(rest))]
    if rest and is_square(rest[0]):
        names, id_ = choose(first, kinds, ACTIVATE)
        if names is ACTIVATE:
            return [lines.Activate(player.name, rest[0].upper(), _uses(rest[1:]))]
        return [lines.Build(player.name, id_, rest[0].upper(), _substitute(state, player, id_, rest[1:]))]
    if not meanings(first, VERBS) and meanings(first, kinds, ACTIVATE):
        raise misread(f"{quoted(first)} needs a square after it")
    return [_verb(state, player, pick(first, VERBS), rest)]


def _verb(state: State, player: Player, verb: str, words: list[str]) -> Line:
    if verb == "feed":
        return lines.Feed(player.name, _meal(state, player, words))
    if verb == "buy" and words:
        return lines.Buy(player.name, read_amounts(words, GOODS))
    goals = [None if word == SECRET else pick(word, state.rules.goal_names) for word in words]
    if verb == "swap" and len(goals) in (0, 2):
        return lines.SwapGoal(player.name, *goals)
    if verb == "goal" and len(goals) == 1 and goals[0]:
        return lines.Declare(player.name, goals[0])
    usage = {
        "buy": "what is bought",
        "goal": "one goal",
        "swap": f"the goal discarded and the one drawn, or {SECRET}",
    }
    raise misread(f"after {verb}, give {usage[verb]}")


def _meal(state: State, player: Player, words: list[str]) -> Goods:
    if words:
        return {} if words == ["-"] else read_amounts(words, GOODS)
    meals = sensible_meals(state, player)
    if len(meals) > 1 and state.phase == "round-end" and not player.fed:
        raise must_choose(state, [player])
    return meals[0]


def _substitute(state: State, player: Player, building: str, words: list[str]) -> Goods:
    if words == ["$"]:
        return substitution_for(state.rules, player.holds.goods, state.rules.buildings[building].cost) or {}
    if stray := [word for word in words if not word.startswith("$")]:
        raise misread(
            f"{quoted(stray[0])} cannot follow a building's square", "write $wo for coins in place of 1 wood"
        )
    return read_amounts((word[1:] for word in words), GOODS)


def _uses(words: list[str]) -> lines.Uses:
    uses: list[lines.Use] = []
    for word in words:
        if word[0] not in MARKS:
            uses.append(lines.Use(word.upper()))
        elif word in MARKS:
            raise misread(f"{quoted(word)} needs an amount here", f"write it as one word, like {word}wh")
        elif uses:
            field = MARKS[word[0]]
            setattr(uses[-1], field, added(getattr(uses[-1], field), read_amounts([word[1:]], GOODS)))
        else:
            raise misread(f"{quoted(word)} must follow the square of the building that is used")
    return tuple(use.at if use == lines.Use(use.at) else use for use in uses)
