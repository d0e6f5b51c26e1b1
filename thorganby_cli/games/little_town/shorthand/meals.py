"""The meals that nobody needs to type."""

from itertools import islice

from thorganby_cli.engine.abbreviations import misread, spelled_amounts
from thorganby_cli.engine.diagnostics import Hint, Refusal
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.engine.words import amounts, listed
from thorganby_cli.games.little_town.lines import Feed
from thorganby_cli.games.little_town.moves.round_end import FeedMove, hunger_in_words
from thorganby_cli.games.little_town.state import Player, State

NO_MEAL = "-"
_MOST_CHOICES = 9


def sensible_meals(state: State, player: Player) -> list[Goods]:
    """Each way to eat all the food that is needed, and to pay coins only for food that is lacking."""
    meals = []
    for move in islice(FeedMove.full_meals(state, player), _MOST_CHOICES):
        longer: FeedMove | None = move
        for _ in range(_MOST_CHOICES):
            if longer:
                meals.append(longer.meal)
                longer = next(legal_among(state, longer.extensions(state)), None)
    return meals


def describe_meal(state: State, meal: Goods) -> str:
    return f"feeds {amounts(meal)}{hunger_in_words(state, meal)}"


def choices(state: State, player: Player) -> list[Hint]:
    meals = sensible_meals(state, player)
    return [
        Hint(
            " ".join(["feed", *(spelled_amounts(meal) or [NO_MEAL])]), describe_meal(state, meal), player.name
        )
        for meal in meals
    ]


def must_choose(state: State, players: list[Player]) -> Refusal:
    names = listed(player.name for player in players)
    return misread(f"{names} can feed in more than one way", choices=choices(state, players[0]))


def _eaters(state: State) -> list[Player]:
    """The players who may feed now."""
    return [player for player in state.present if not FeedMove.timing_fault(state, player)]


def _choosing(state: State, players: list[Player]) -> list[Player]:
    def has_a_choice(player: Player) -> bool:
        meals = sensible_meals(state, player)
        return len(meals) > 1 or bool(state.rules.may_starve and meals[0])

    return [player for player in players if has_a_choice(player)]


def forced_meals(state: State) -> list[Line]:
    """The rest of the round's meals, if none of them is a choice."""
    if _choosing(state, eaters := _eaters(state)):
        return []
    return [Feed(player.name, sensible_meals(state, player)[0]) for player in eaters]


def last_meals(state: State) -> list[Line]:
    """The rest of the round's meals. It refuses if one of them is a choice."""
    if choosing := _choosing(state, _eaters(state)):
        raise must_choose(state, choosing)
    # If no meal is due, give one all the same, so that the referee says why not.
    return forced_meals(state) or [Feed(state.present[0].name)]
