"""The choices that a Little Town player has to make."""

from abc import ABC, abstractmethod

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.dice import Dice
from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.goods import added
from thorganby_cli.games.little_town.building_effects import rent_for
from thorganby_cli.games.little_town.lines import Build, Place, Use, Uses
from thorganby_cli.games.little_town.ruleset import RESOURCES
from thorganby_cli.games.little_town.state import Player, Site, State
from thorganby_cli.games.little_town.substitution import substitution_for
from thorganby_cli.games.little_town.supply import gain


class Bot(ABC):
    """Of the hands, it may read only `player.known`, its own."""

    def __init__(self, state: State, player: Player, dice: Dice) -> None:
        self.state, self.player, self.dice = state, player, dice

    @abstractmethod
    def goal_to_swap(self) -> str | None: ...

    def purchase(self) -> Goods:
        """What to buy before its turn."""
        return {}

    @abstractmethod
    def turn(self) -> Place | Build | None:
        """None if no square is free."""

    @abstractmethod
    def residence_uses(self, residence: Site) -> Uses: ...

    @abstractmethod
    def meal(self) -> Goods: ...


def after_gathering(state: State, player: Player, square: int) -> tuple[State, Player]:
    """A copy of the table to try things on, in which the player has collected from the terrain."""
    trial = state.copy()
    double = trial.players[player.seat]
    gain(trial, double, state.board.yields[square], "gather", "", Context())
    return trial, double


def payable_use(state: State, player: Player, site: Site, offer: Goods, wanted: Goods) -> str | Use | None:
    """The entry of `use` for a building, if the player can pay. A trade gives `offer` and takes `wanted`."""
    building, label = state.building(site), state.board.labels[site.square]
    cost = added(building.takes, offer) if offer else building.takes
    if rent := rent_for(state, player, site):
        cost = {**cost, "coins": cost.get("coins", 0) + rent}
    substitute = substitution_for(state.rules, player.holds.goods, cost) if cost else {}
    if substitute is None:
        return None
    return Use(label, substitute, offer, wanted) if substitute or offer else label


def resources(player: Player) -> Goods:
    return {good: player.holds.goods[good] for good in RESOURCES}
