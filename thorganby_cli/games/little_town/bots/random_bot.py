"""A bot that makes legal moves by chance."""

from collections import Counter
from typing import Any, TypeVar

from thorganby_cli.engine.bots import random_choice, shuffled
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.games.little_town.bots.bot import Bot
from thorganby_cli.games.little_town.moves.construction import BuildMove
from thorganby_cli.games.little_town.moves.hands import was_met_in_hand
from thorganby_cli.games.little_town.moves.placing import PlaceMove
from thorganby_cli.games.little_town.moves.residence import ActivateMove
from thorganby_cli.games.little_town.moves.round_end import filled_up
from thorganby_cli.games.little_town.moves.squares import free_squares
from thorganby_cli.games.little_town.moves.substitution import BuyMove
from thorganby_cli.games.little_town.moves.using import UsingMove
from thorganby_cli.games.little_town.ruleset import FOOD, RESOURCES

U = TypeVar("U", bound=UsingMove[Any])

# The chance of each thing that a player may do or leave.
_SWAPS = 0.02
_BUYS = 0.05
_TRIES_TO_BUILD = 0.25
_SUBSTITUTES = 0.2
_USES = 0.5
_PAYS_COINS_FOR_FOOD = 0.25


class RandomBot(Bot):
    def _does(self, chance: float) -> bool:
        return self.random.random() < chance

    def goal_to_swap(self) -> str | None:
        if not self._does(_SWAPS):
            return None
        # Judging the whole swap would read the other players' hands.
        unmet = (goal for goal in self.player.known if not was_met_in_hand(self.state, self.player, goal))
        return random_choice(self.random, unmet)

    def purchase(self) -> BuyMove | None:
        return (
            random_choice(self.random, BuyMove.legal(self.state, self.player)) if self._does(_BUYS) else None
        )

    def turn(self) -> PlaceMove | BuildMove | None:
        state, player = self.state, self.player
        if (square := random_choice(self.random, free_squares(state))) is None:
            return None
        if self._does(_TRIES_TO_BUILD):
            with_coins = self._does(_SUBSTITUTES)
            builds = (
                move for move in BuildMove.on(state, player, [square]) if with_coins or not move.substitute
            )
            if build := random_choice(self.random, legal_among(state, builds)):
                return build
        return self._with_some_uses(PlaceMove.on(state, player, square))

    def residence(self, move: ActivateMove) -> ActivateMove:
        return self._with_some_uses(move)

    def _with_some_uses(self, move: U) -> U:
        for site in shuffled(self.random, move.unused_neighbours(self.state)):
            if self._does(_USES):
                size = self.state.building(site).trade_size
                longer = move.then_using(self.state, site, self._resources(size), self._resources(size))
                move = longer if longer.is_legal(self.state) else move
        return move

    def _resources(self, count: int) -> Goods:
        return dict(Counter(self.random.choices(RESOURCES, k=count))) if count else {}

    def meal(self) -> Goods:
        menu = FOOD if self._does(0.5) else FOOD[::-1]
        return filled_up(
            self.state, self.player, {}, (*menu, "coins") if self._does(_PAYS_COINS_FOR_FOOD) else menu
        )
