"""What can be looked up in Little Town."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from thorganby_cli.engine.abbreviations import meanings
from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.words import amounts, listed
from thorganby_cli.games.little_town.board import TERRAINS, YIELDS
from thorganby_cli.games.little_town.conditions import wording
from thorganby_cli.games.little_town.descriptions import effect_in_words, yields_in_words
from thorganby_cli.games.little_town.moves.construction import houses_left, on_offer
from thorganby_cli.games.little_town.ruleset import FOOD, TOKENS, Building, Rules
from thorganby_cli.games.little_town.state import State
from thorganby_cli.render.subjects import Reference, Subject

_PLACE, _BUILD, _COINS = "Place a Worker", "Construct a Building", "Resource Substitution"
_GOALS = "Goal Tiles"
_COIN_KEYS = ("substitute_coins", "buy_ahead")
_MEAL_KEYS = ("hunger_vp", "may_starve", "start_player")
_SCORE_KEYS = ("score_when", "coins_per_vp", "watchtower_counts_workers")
_GOAL_KEYS = ("goal_timing", "goal_swaps")
_SETUP_KEYS = ("rounds", "market_size", "supply")
_OTHER_VERBS = Names("verb", ("buy", "feed", "goal", "swap"))

# fmt: off
_TOPICS = (
    Subject("topic", "place", aliases=("worker", "use", "collect"), passages=("place",), keys=("rent",),
        source=_PLACE, moments=("place", "before-use", "use")),
    Subject("topic", "rent", passages=("place",), keys=("rent",), source=_PLACE,
        moments=("before-use", "use")),
    Subject("topic", "buy", aliases=("substitute",), passages=("substitution",), keys=_COIN_KEYS,
        source=_COINS),
    Subject("topic", "feed", aliases=("food", "hunger", "meal"), passages=("round_end", "substitution"),
        keys=(*_MEAL_KEYS, "substitute_coins"), source="End of Round", moments=("round-end",)),
    Subject("topic", "score", aliases=("points", POINTS, "tie"), passages=("score",), keys=_SCORE_KEYS,
        source="End of Game", moments=("end",)),
    Subject("terrain", "grass", passages=("place", "build"), source="Turn Structure"),
    Subject("score item", "buildings", passages=("score",), keys=("score_when",), source="End of Game"),
)

# Each heading's passages and keys.
_SECTIONS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "Overview": (("setup", "place", "build"), ("rounds",)),
    "Components": (("setup",), ("supply", "stock")),
    "Turn Structure": (("place", "build"), ("rent",)),
    _PLACE: (("place",), ("rent",)),
    _BUILD: (("build", "substitution"), _COIN_KEYS),
    "Actions": (("place", "build", "substitution"), ("rent", *_COIN_KEYS)),
    "Building Effects": (("place",), ("rent",)),
    _COINS: (("substitution",), _COIN_KEYS),
    "Scoring / Victory Conditions": (("score",), _SCORE_KEYS),
    "End of Round": (("round_end",), _MEAL_KEYS),
    "End of Game": (("score",), _SCORE_KEYS),
    "Special Rules & Edge Cases": (("place", "substitution"), ("rent", *_COIN_KEYS)),
    "Player Reference": (("place", "build", "round_end"), ("rent", *_MEAL_KEYS)),
}
# fmt: on


def _facts(building: Building) -> str:
    return f"costs {amounts(building.cost)}; {building.vp} VP; {effect_in_words(building) or 'no effect'}"


def _good(rules: Rules, good: str, in_play: list[str]) -> Subject:
    buildings = {rules.title(id_): rules.buildings[id_] for id_ in in_play}
    makers = [f"each {TERRAINS[letter]} beside a worker" for letter in YIELDS if YIELDS[letter] == good]
    makers += [title for title, each in buildings.items() if good in each.makes]
    users = ["meals"] if good in FOOD else []
    users += [title for title, each in buildings.items() if good in each.takes]
    bought = [title for title, each in buildings.items() if good in each.cost]
    lines = (
        f"Comes from {listed(makers) or 'no building'}.",
        f"Used by {listed(users)}." if users else "",
        f"Pays for {listed(bought)}." if bought else "",
    )
    if good == "coins":
        keys = (*_COIN_KEYS, "coins_per_vp")
        return Subject("good", good, passages=("substitution", "coin_points"), lines=lines, keys=keys)
    return Subject("good", good, lines=(*lines, "It scores nothing at the end."), source="Components")


def _setup(rules: Rules, state: State | None) -> Subject:
    counts = [str(len(state.players))] if state and str(len(state.players)) in rules.setup else rules.setup
    lines = tuple(
        f"With {count} players, each has {amounts(asdict(rules.setup[count]))}." for count in counts
    )
    keys: tuple[str | Key, ...] = (*_SETUP_KEYS, *(("setup", count) for count in counts))
    return Subject("section", "setup", "Setup", ("rounds", "supply"), ("setup",), lines, keys, source="Setup")


def _construction(rules: Rules, state: State | None) -> Subject:
    left = ", ".join(f"{each.name} {houses_left(state, each)}" for each in state.present) if state else ""
    return Subject(
        "topic",
        "build",
        aliases=("house", "houses"),
        passages=("build", "substitution"),
        lines=(left and f"Houses left: {left}.",),
        keys=_COIN_KEYS,
        source=_BUILD,
        moments=("build",),
    )


class TownReference(Reference[State]):
    def subjects(self, rules: Rules, state: State | None) -> Iterator[Subject]:
        for id_, building in rules.buildings.items():
            yield Subject(
                "building", id_, building.name, lines=(_facts(building),), keys=(("buildings", id_),)
            )
        in_play = [
            id_ for id_ in rules.buildings if not state or id_ in on_offer(state) or state.built.get(id_)
        ]
        yield from (_good(rules, good, in_play) for good in TOKENS)
        yield from (Subject("terrain", id_, passages=("place",), source=_PLACE) for id_ in TERRAINS.values())
        for id_, goal in rules.goals.items():
            lines = (f"{goal.vp} VP: {wording(rules, id_)}",)
            yield Subject("goal", id_, goal.name, lines=lines, keys=(("goals", id_),))
        yield from _TOPICS
        yield _construction(rules, state)
        offered = on_offer(state) if state else rules.buildings
        market = tuple(f"{rules.title(id_)}: {_facts(rules.buildings[id_])}" for id_ in offered)
        yield Subject("topic", "market", lines=market, keys=tuple(("buildings", id_) for id_ in offered))
        yield _setup(rules, state)
        goals = (f"The goals: {', '.join(rules.goals)}.",)
        yield Subject(
            "topic", "goal", aliases=("goals", "swap"), lines=goals, settings=_GOAL_KEYS, source=_GOALS
        )
        yield Subject("section", _GOALS, _GOALS, settings=_GOAL_KEYS, source=_GOALS)
        for heading, (passages, keys) in _SECTIONS.items():
            yield Subject("section", heading, heading, passages=passages, keys=keys, source=heading)

    def passage_context(self, rules: Rules) -> dict[str, Any]:
        return {"yields": yields_in_words()}

    def pieces_at(self, state: State, place: str) -> list[tuple[str, str]]:
        if (square := state.board.by_label.get(place.upper())) is None:
            return []
        if site := state.sites.get(square):
            return [("building", site.building)]
        return [("terrain", TERRAINS.get(state.board.terrain[square], "grass"))]

    def reminder(self, state: State, player: str | None, words: list[str]) -> str:
        rules = state.rules
        for word in reversed(words):
            if site := state.sites.get(state.board.by_label.get(word.upper(), -1)):
                owner = state.players[site.seat].name
                is_rented = rules.rent and player and owner != player
                rent = f"; rent {amounts({'coins': rules.rent})} to {owner}" if is_rented else ""
                return f"{state.describe(site)}: {effect_in_words(state.building(site)) or 'no effect'}{rent}"
        for word in words[:2] if words[:1] == ["build"] else words[:1]:
            if word == "f" or _OTHER_VERBS.matches(word):
                break
            found = [id_ for _, id_ in meanings(word, rules.building_names)]
            found = [id_ for id_ in found if id_ in on_offer(state)] or found
            if len(found) == 1:
                return f"{rules.title(found[0])}: {_facts(rules.buildings[found[0]])}"
        return ""
