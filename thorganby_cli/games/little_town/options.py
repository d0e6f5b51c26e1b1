"""Who is next, and what each player may do. Every answer comes from the rule that would judge the line."""

from collections.abc import Iterator

from thorganby_cli.engine.results import Option, Turn
from thorganby_cli.engine.words import amount, amounts, listed, plural
from thorganby_cli.games.little_town.building_effects import rent_for
from thorganby_cli.games.little_town.construction import affordable
from thorganby_cli.games.little_town.goals import may_declare, undeclared
from thorganby_cli.games.little_town.round_end import filled_up, may_activate, meals_in
from thorganby_cli.games.little_town.squares import free_squares, usable_neighbours
from thorganby_cli.games.little_town.state import Player, State
from thorganby_cli.games.little_town.substitution import may_buy, price
from thorganby_cli.games.little_town.turns import yet_to_feed

_MOST_SQUARES = 60


def turn(state: State) -> Turn:
    when = f"Round {state.round} of {state.rules.rounds}"
    if state.next_seat is None:
        waiting = yet_to_feed(state)
        return Turn(state.phase, waiting, f"{when}: {listed(waiting)} to feed")
    player = state.players[state.next_seat]
    text = f"{when}: {player.name} to play, with {plural(player.workers, 'worker')} left"
    return Turn(state.phase, [player.name], text)


def options(state: State) -> Iterator[Option]:
    if state.next_seat is not None:
        yield from _worker_options(state, state.players[state.next_seat])
    else:
        for player in state.players:
            yield from _residence_options(state, player)
        yield from (_feed_option(state, player) for player in state.players if not player.fed)
    for player in state.players:
        if most := may_buy(state, player):
            each = state.rules.substitute_coins
            text = f"buy up to {plural(most, 'resource')}, at {amount(each, 'coins')} each"
            yield Option("buy", player.name, text, {"most": most, "price": each})
    for player in state.players:
        if goals := may_declare(state, player):
            held = "" if set(goals) <= set(player.known) else ", if it is in their hand"
            yield Option("goal", player.name, f"declare {listed(goals, 'or')}{held}", {"goals": goals})
    for player in state.players:
        if undeclared(state, player):
            yield Option("swap-goal", player.name, "swap a goal that cannot be achieved")


def _worker_options(state: State, player: Player) -> Iterator[Option]:
    rules, labels, free = state.rules, state.board.labels, free_squares(state)
    if not free:
        return
    squares = [
        {
            "at": labels[square],
            "gathers": dict(state.board.yields[square]),
            "usable": [labels[site.square] for site in usable_neighbours(state, square)],
        }
        for square in free
    ]
    text = f"place a worker on {listed((labels[square] for square in free), 'or', _MOST_SQUARES)}"
    yield Option("place", player.name, text, {"squares": squares})
    for id_, substitute in affordable(state, player).items():
        cost = rules.buildings[id_].cost
        text = f"build the {rules.title(id_)}, for {amounts(cost)}"
        if substitute:
            text += f", with {amount(price(rules, substitute), 'coins')} in place of {amounts(substitute)}"
        yield Option(
            "build", player.name, text, {"building": id_, "cost": dict(cost), "substitute": substitute}
        )


def _residence_options(state: State, player: Player) -> Iterator[Option]:
    labels = state.board.labels
    for residence in may_activate(state, player):
        if sites := usable_neighbours(state, residence.square):
            uses = listed(
                f"the {state.describe(site)}{' (for rent)' if rent_for(state, player, site) else ''}"
                for site in sites
            )
            text = f"before anyone feeds, activate the {state.describe(residence)} to use {uses}"
            data = {"at": labels[residence.square], "usable": [labels[site.square] for site in sites]}
            yield Option("activate", player.name, text, data)


def _feed_option(state: State, player: Player) -> Option:
    rules, workers = state.rules, state.setup.workers
    meal = filled_up(state, player, {})
    hungry = workers - meals_in(state, meal)
    text = f"feed {plural(workers, 'worker')}, for instance with {amounts(meal)}"
    if hungry:
        text = f"feed {plural(workers, 'worker')}: {amounts(meal, 'no food')} leaves {hungry} hungry"
        text += f", at {rules.hunger_vp} vp each"
        if coins := filled_up(state, player, meal, ("coins",)).get("coins"):
            text += f"; {amount(coins, 'coins')} would feed {coins // rules.substitute_coins} of them"
    return Option("feed", player.name, text, {"workers": workers, "pay": meal, "hungry": hungry})
