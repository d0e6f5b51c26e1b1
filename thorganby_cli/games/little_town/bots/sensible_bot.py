"""A bot that tries its most promising moves on a copy of the table, and plays the best."""

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random
from typing import Any, TypeVar

from msgspec.structs import replace

from thorganby_cli.custom.actions import CustomMove
from thorganby_cli.custom.choosing import Worth, best_action
from thorganby_cli.engine.events import Context, Goods
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.moves import first_legal, legal_among
from thorganby_cli.games.little_town.conditions import is_met, note_site, note_use
from thorganby_cli.games.little_town.moves.construction import BuildMove, houses_left, on_offer
from thorganby_cli.games.little_town.moves.placing import PlaceMove
from thorganby_cli.games.little_town.moves.residence import ActivateMove
from thorganby_cli.games.little_town.moves.round_end import filled_up
from thorganby_cli.games.little_town.moves.using import UsingMove
from thorganby_cli.games.little_town.ruleset import FOOD, GOODS, RESOURCES
from thorganby_cli.games.little_town.scoring import score, site_points
from thorganby_cli.games.little_town.state import Player, Site, State
from thorganby_cli.simulation.contract import shuffled

_MATERIAL = 1.3
_ENOUGH_MATERIAL = 6
_COIN = 0.8
_ENOUGH_COINS = 6
_FOOD_FOR_LATER = 0.45
"""The value of food for a later round, as a share of the points that hunger costs."""
_FOOD_A_TURN = 0.1
"""How much less a missing meal counts for each worker that can still fetch it."""
_SURPLUS = 0.3
_USE_A_ROUND = 0.5
"""The expected value, each round, of owning a building that workers use."""
_LAST_TURNS = 3
U = TypeVar("U", bound=UsingMove[Any])

_SQUARES_SEEN = 60
_SQUARES_TRIED = 5
_BUILDINGS_TRIED = 15
_USES_TRIED = 20
"""The lists of uses that are tried on a square where a worker may not stand without any."""
_COMPANY = 0.1
"""What a site gains from each building or terrain square near it, which draws workers."""


class Outlook:
    """A bot's values for goods and positions, once the player has taken that many more turns."""

    def __init__(self, state: State, player: Player, turns: int = 1) -> None:
        rules, workers = state.rules, state.setup.workers
        self._rounds = rules.rounds - state.round
        later = max(player.workers - turns, 0)
        time = min(later + self._rounds * workers, _LAST_TURNS) / _LAST_TURNS
        self._material = time * _MATERIAL * (1 if houses_left(state, player) else _SURPLUS)
        self._spare_coin = 1 / rules.coins_per_vp
        self._coin = max(time * _COIN, self._spare_coin)
        self._later_food = rules.hunger_vp * _FOOD_FOR_LATER if self._rounds else time * _SURPLUS
        self._food = max(rules.hunger_vp * (1 - _FOOD_A_TURN * later), self._later_food)
        self._mouths = workers

    def of_goods(self, goods: Goods) -> float:
        food = sum([goods[good] for good in FOOD])
        eaten = min(food, self._mouths)
        return (
            goods[POINTS]
            + eaten * self._food
            + _tapering(food - eaten, self._mouths) * self._later_food
            + (_tapering(goods["wood"], _ENOUGH_MATERIAL) + _tapering(goods["stone"], _ENOUGH_MATERIAL))
            * self._material
            + goods["coins"] * self._spare_coin
            + min(goods["coins"], _ENOUGH_COINS) * (self._coin - self._spare_coin)
        )

    def of_position(self, state: State, player: Player) -> float:
        items = score(state, player)
        goals = sum([state.rules.goals[goal].vp for goal in player.known if is_met(state, player, goal)])
        earners = sum([state.building(site).usable for site in player.sites])
        return (
            self.of_goods({**player.holds.goods, POINTS: items["track"]})
            + items["buildings"]
            + goals
            + earners * self._rounds * _USE_A_ROUND
        )


def _tapering(count: int, enough: int) -> float:
    return min(count, enough) + max(count - enough, 0) * _SURPLUS


class SensibleBot:
    def __init__(self, state: State, player: Player, random: Random) -> None:
        self.state, self.player, self.random = state, player, random
        self._hopeless = self._goals_met_by(state.rules.buildings) - self._goals_met_by(on_offer(state))

    def _goals_met_by(self, buildings: Iterable[str]) -> set[str]:
        """The goals that owning or using any one of the buildings would meet."""
        twin, ctx = self.player.copy(), Context()
        for id_ in buildings:
            note_site(self.state, twin, Site(id_, 0, twin.seat, 0), ctx)
            note_use(self.state, twin, self.state.rules.buildings[id_], ctx)
        return set(twin.met)

    def goal_to_swap(self) -> str | None:
        return next((goal for goal in self.player.known if goal in self._hopeless), None)

    def turn(self) -> PlaceMove | BuildMove | None:
        state, player = self.state, self.player
        squares = shuffled(self.random, PlaceMove.on_each_square(state, player))
        places = islice(legal_places(state, squares), _SQUARES_SEEN)
        outlook = Outlook(state, player)
        workers = [self._with_uses(move, outlook) for move in places]
        workers.sort(key=lambda move: -outlook.of_goods(move.held_after(state)))
        moves: list[PlaceMove | BuildMove] = [
            *workers[:_SQUARES_TRIED],
            *islice(self._builds([move.square for move in squares]), _BUILDINGS_TRIED),
        ]
        return max(moves, key=lambda move: self._outcome(move, outlook), default=None)

    def action(self, even_at_a_loss: bool = False) -> CustomMove | None:
        return best_action(self.state, self.player, self._appraisal, even_at_a_loss)

    def _appraisal(self) -> Worth:
        outlook = Outlook(self.state, self.player, turns=0)
        return lambda stock: outlook.of_goods(dict.fromkeys(GOODS, 0) | stock)

    def _outcome(self, move: PlaceMove | BuildMove, outlook: Outlook) -> float:
        trial = self.state.copy()
        twin = trial.players[self.player.seat]
        replace(move, player=twin).apply(trial, Context())
        if trial.round < trial.rules.rounds:
            trial.workers.clear()  # only the last round's workers affect a Watchtower
        return outlook.of_position(trial, twin)

    def _with_uses(self, move: U, outlook: Outlook) -> U:
        """Add the building that gains most, then the next, until none gains."""
        state = self.state
        while sites := move.unused_neighbours(state):
            held = move.held_after(state)
            longer = (
                move.then_using(state, s, *_trade(held, state.building(s).trade_size, outlook)) for s in sites
            )
            best = max(
                [move, *legal_among(state, longer)], key=lambda m: outlook.of_goods(m.held_after(state))
            )
            if best is move:
                break
            move = best
        return move

    def _builds(self, free: list[int]) -> Iterator[BuildMove]:
        """Each building that the bot can afford, on the best square where it may stand."""
        state, player = self.state, self.player
        if not houses_left(state, player):
            return
        builds = shuffled(self.random, BuildMove.on(state, player, free[:1]))
        seen, others = free[:_SQUARES_SEEN], free[_SQUARES_SEEN:]
        company = {square: _COMPANY * self._company(square) for square in seen} if builds else {}
        for move in builds:
            merits = {
                at: site_points(state, Site(move.building, at, player.seat, 0)) + company[at] for at in seen
            }
            ranked = sorted(seen, key=merits.__getitem__, reverse=True) + others
            sited = (replace(move, square=at, label=state.board.labels[at]) for at in ranked)
            yield from islice(legal_among(state, sited), 1)

    def _company(self, square: int) -> int:
        board, sites = self.state.board, self.state.sites
        own = sum([near in sites and sites[near].seat == self.player.seat for near in board.around[square]])
        return 2 * own + sum(board.yields[square].values())

    def residence(self, move: ActivateMove) -> ActivateMove:
        return self._with_uses(move, Outlook(self.state, self.player))

    def meal(self) -> Goods:
        rules = self.state.rules
        worth_coins = rules.hunger_vp * rules.coins_per_vp > rules.substitute_coins
        return filled_up(self.state, self.player, {}, (*FOOD, "coins") if worth_coins else FOOD)


def legal_places(state: State, moves: Iterable[PlaceMove]) -> Iterator[PlaceMove]:
    """Each of the moves that is legal, or else becomes so with some uses, which a custom rule may demand."""
    return first_legal(state, (islice(_with_further_uses(state, move), _USES_TRIED) for move in moves))


def _with_further_uses(state: State, move: PlaceMove) -> Iterator[PlaceMove]:
    yield move
    for longer in move.extensions(state):
        if longer.sequence and not longer.sequence.faults:
            yield from _with_further_uses(state, longer)


def _trade(held: Goods, size: int, outlook: Outlook) -> tuple[Goods, Goods]:
    """A trade of the resource that the bot has most of, for the one that it wants most."""
    if not size:
        return {}, {}
    wanted = max(RESOURCES, key=lambda good: outlook.of_goods({**held, good: held[good] + size}))
    return {max(RESOURCES, key=held.__getitem__): size}, {wanted: size}
