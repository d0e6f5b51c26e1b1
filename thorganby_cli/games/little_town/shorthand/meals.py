"""The meals that nobody needs to type."""

from thorganby_cli.engine.abbreviations import misread, write_amounts
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.goods import added
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.shorthand import Hint
from thorganby_cli.engine.words import amounts, listed
from thorganby_cli.games.little_town.lines import Feed
from thorganby_cli.games.little_town.round_end import filled_up, meals_in
from thorganby_cli.games.little_town.ruleset import GOODS
from thorganby_cli.games.little_town.state import Player, State

_MOST_CHOICES = 9


def sensible_meals(state: State, player: Player) -> list[Goods]:
    """Each way to eat all the food that is needed, and to pay coins only for food that is lacking."""
    meal = filled_up(state, player, {})
    fewest_fish = filled_up(state, player, {}, ("wheat", "fish")).get("fish", 0)
    swaps = range(min(meal.get("fish", 0) - fewest_fish, _MOST_CHOICES - 1) + 1)
    bought = meals_in(state, filled_up(state, player, meal, ("coins",))) - meals_in(state, meal)
    return [
        added(meal, {"fish": -swapped, "wheat": swapped, "coins": paid * state.rules.substitute_coins})
        for swapped in swaps
        for paid in range(min(bought, _MOST_CHOICES - 1) + 1)
    ]


def meal_words(meal: Goods) -> list[str]:
    return write_amounts(meal, GOODS) or ["-"]


def describe_meal(state: State, meal: Goods) -> str:
    hungry = state.setup.workers - meals_in(state, meal)
    return f"feeds {amounts(meal)}{f', leaving {hungry} hungry' if hungry > 0 else ''}"


def choices(state: State, player: Player) -> list[Hint]:
    meals = sensible_meals(state, player)
    return [
        Hint(" ".join(["f", *meal_words(meal)]), describe_meal(state, meal), player.name) for meal in meals
    ]


def must_choose(state: State, players: list[Player]) -> Refusal:
    refusal = misread(f"{listed(player.name for player in players)} can feed in more than one way")
    refusal.data["choices"] = choices(state, players[0])
    return refusal


def _choosing(state: State) -> list[Player]:
    def has_a_choice(player: Player) -> bool:
        meals = sensible_meals(state, player)
        return len(meals) > 1 or bool(state.rules.may_starve and meals[0])

    return [player for player in state.players if not player.fed and has_a_choice(player)]


def forced_meals(state: State) -> list[Line]:
    """The rest of the round's meals, if none of them is a choice."""
    if state.finished or state.phase != "round-end" or _choosing(state):
        return []
    return [Feed(player.name, sensible_meals(state, player)[0]) for player in state.players if not player.fed]


def last_meals(state: State) -> list[Line]:
    if state.phase == "round-end" and (choosing := _choosing(state)) and not state.finished:
        raise must_choose(state, choosing)
    # Out of its time, a meal is left for the referee to refuse.
    return forced_meals(state) or [Feed(state.players[0].name)]
