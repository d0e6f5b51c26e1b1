"""The legal moves summed up for people to read."""

from collections.abc import Iterator

from thorganby_cli.engine.moves import legal_among
from thorganby_cli.engine.results import Option
from thorganby_cli.engine.words import amount, amounts, listed, plural
from thorganby_cli.games.little_town.moves.building_effects import rent_for
from thorganby_cli.games.little_town.moves.construction import BuildMove
from thorganby_cli.games.little_town.moves.goals import DeclareMove, SwapMove
from thorganby_cli.games.little_town.moves.placing import PlaceMove
from thorganby_cli.games.little_town.moves.residence import ActivateMove
from thorganby_cli.games.little_town.moves.round_end import FeedMove, filled_up, hungry_after
from thorganby_cli.games.little_town.moves.substitution import BuyMove, price
from thorganby_cli.games.little_town.state import Player, State

_MOST_SQUARES = 60


def options(state: State) -> Iterator[Option]:
    for summary in (_turns, _residences, _meal, _purchase, _goals, _swap):
        for player in state.present:
            yield from summary(state, player)


def _purchase(state: State, player: Player) -> Iterator[Option]:
    if any(BuyMove.legal(state, player)):
        each = state.rules.substitute_coins
        most = player.holds.goods["coins"] // each
        text = f"buy up to {plural(most, 'resource')}, at {amount(each, 'coins')} each"
        yield Option("buy", player.name, text, {"most": most, "price": each})


def _goals(state: State, player: Player) -> Iterator[Option]:
    if goals := [move.goal for move in DeclareMove.legal(state, player)]:
        held = "" if set(goals) <= set(player.known) else ", if it is in their hand"
        yield Option("goal", player.name, f"declare {listed(goals, 'or')}{held}", {"goals": goals})


def _swap(state: State, player: Player) -> Iterator[Option]:
    if any(SwapMove.legal(state, player)):
        yield Option("swap-goal", player.name, "swap a goal that cannot be achieved")


def _turns(state: State, player: Player) -> Iterator[Option]:
    rules, labels = state.rules, state.board.labels
    if not (places := list(PlaceMove.legal(state, player))):
        return
    squares = [
        {
            "at": move.label,
            "gathers": dict(state.board.yields[move.square]),
            "usable": [labels[site.square] for site in move.unused_neighbours(state)],
        }
        for move in places
    ]
    text = f"place a worker on {listed((move.label for move in places), 'or', _MOST_SQUARES)}"
    yield Option("place", player.name, text, {"squares": squares})
    for build in legal_among(state, BuildMove.on(state, player, [places[0].square])):
        id_, substitute, cost = build.building, build.substitute, rules.buildings[build.building].cost
        text = f"build the {rules.title(id_)}, for {amounts(cost)}"
        if substitute:
            text += f", with {amount(price(rules, substitute), 'coins')} in place of {amounts(substitute)}"
        yield Option(
            "build", player.name, text, {"building": id_, "cost": dict(cost), "substitute": substitute}
        )


def _residences(state: State, player: Player) -> Iterator[Option]:
    labels = state.board.labels
    for residence in ActivateMove.legal(state, player):
        if sites := residence.unused_neighbours(state):
            uses = listed(
                f"the {state.describe(site)}{' (for rent)' if rent_for(state, player, site) else ''}"
                for site in sites
            )
            what = state.describe(state.sites[residence.square])
            text = f"before anyone feeds, activate the {what} to use {uses}"
            data = {"at": labels[residence.square], "usable": [labels[site.square] for site in sites]}
            yield Option("activate", player.name, text, data)


def _meal(state: State, player: Player) -> Iterator[Option]:
    if FeedMove.timing_fault(state, player):
        return
    rules, workers = state.rules, state.setup.workers
    meal = filled_up(state, player, {})
    hungry = hungry_after(state, meal)
    text = f"feed {plural(workers, 'worker')}, for instance with {amounts(meal)}"
    if hungry:
        text = f"feed {plural(workers, 'worker')}: {amounts(meal, 'no food')} leaves {hungry} hungry"
        text += f", at {rules.hunger_vp} vp each"
        if coins := filled_up(state, player, meal, ("coins",)).get("coins"):
            text += f"; {amount(coins, 'coins')} would feed {coins // rules.substitute_coins} of them"
    yield Option("feed", player.name, text, {"workers": workers, "pay": meal, "hungry": hungry})
