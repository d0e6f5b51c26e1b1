"""A bot that tries its most promising moves on a copy of the table, and plays the best."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from random import Random
from typing import Any, TypeVar

from msgspec.structs import replace

from thorganby_cli.custom.actions import CustomMove
from thorganby_cli.custom.applying import rules_at
from thorganby_cli.custom.choosing import Worth, best_action
from thorganby_cli.engine.events import Context, Goods
from thorganby_cli.engine.goods import POINTS, added, covers, missing
from thorganby_cli.engine.moves import AnyGameMove, first_legal, legal_among
from thorganby_cli.games.little_town.conditions import is_met, note_site, note_use
from thorganby_cli.games.little_town.moves.building_effects import rent_for
from thorganby_cli.games.little_town.moves.construction import BuildMove, houses_left, on_offer
from thorganby_cli.games.little_town.moves.placing import PlaceMove
from thorganby_cli.games.little_town.moves.residence import ActivateMove
from thorganby_cli.games.little_town.moves.round_end import filled_up
from thorganby_cli.games.little_town.moves.squares import free_squares, is_usable
from thorganby_cli.games.little_town.moves.using import UsingMove
from thorganby_cli.games.little_town.ruleset import FOOD, GOODS, RESOURCES
from thorganby_cli.games.little_town.scoring import SCORED_BY_PLACE, score, site_points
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
_SQUARES_TRIED = 2
_SQUARES_SPARE = 3
"""How many more squares have their uses worked out than are then tried on a copy of the table."""
_BUILDINGS_TRIED = 15
_USES_TRIED = 20
"""The lists of uses that are tried on a square where a worker may not stand without any."""
_UNKNOWN_USE = 0.5
"""What a use promises if only trying it can tell: a trade, or one that a custom rule changes."""
_SHORT = 0.3
"""The chance that coins, or another building, make up for what the bot lacks to pay for a use."""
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
        food, coins = goods["fish"] + goods["wheat"], goods["coins"]
        eaten = min(food, self._mouths)
        return (
            goods[POINTS]
            + eaten * self._food
            + _tapering(food - eaten, self._mouths) * self._later_food
            + (_tapering(goods["wood"], _ENOUGH_MATERIAL) + _tapering(goods["stone"], _ENOUGH_MATERIAL))
            * self._material
            + coins * self._spare_coin
            + min(coins, _ENOUGH_COINS) * (self._coin - self._spare_coin)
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


def _changed(held: Goods, change: Goods, sign: int = 1) -> Goods:
    """Like `added`, but keeps the goods of which there are none."""
    held = held.copy()
    for good, count in change.items():
        held[good] += sign * count
    return held


def _tapering(count: int, enough: int) -> float:
    return count if count <= enough else enough + (count - enough) * _SURPLUS


class SensibleBot:
    def __init__(self, state: State, player: Player, random: Random, avoided: frozenset[str]) -> None:
        self.state, self.player, self.random, self.avoided = state, player, random, avoided

    @cached_property
    def _hopeless(self) -> set[str]:
        return self._goals_met_by(self.state.rules.buildings) - self._goals_met_by(on_offer(self.state))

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
        return next(iter(self.turns(_SQUARES_TRIED)), None)

    def turns(self, squares_tried: int) -> list[PlaceMove | BuildMove]:
        """The most promising workers, and each building that the bot can afford, the best first."""
        state, player = self.state, self.player
        outlook, free = Outlook(state, player), shuffled(self.random, free_squares(state))
        places = (PlaceMove.on(state, player, square) for square in self._by_promise(free, outlook))
        promising = islice(legal_places(state, places), squares_tried + _SQUARES_SPARE)
        workers = [self._with_uses(move, outlook) for move in promising]
        workers.sort(key=lambda move: -outlook.of_goods(move.held_after(state)))
        moves: list[PlaceMove | BuildMove] = [
            *workers[:squares_tried],
            *islice(self._builds(free), _BUILDINGS_TRIED),
        ]
        wanted = [move for move in moves if self.avoided.isdisjoint(buildings_in(move))]
        return sorted(wanted or moves, key=lambda move: -self._outcome(move, outlook))

    def _by_promise(self, free: list[int], outlook: Outlook) -> list[int]:
        """The squares, the best first, by a quick sum of what each gathers and of the uses around it."""
        state, held = self.state, self.player.holds.goods
        yields, now = state.board.yields, outlook.of_goods(held)
        worths: dict[tuple[tuple[str, int], ...], float] = {}
        promise = {}
        for square in free:
            if (gathered := tuple(yields[square].items())) not in worths:
                worths[gathered] = outlook.of_goods(_changed(held, yields[square]))
            promise[square] = worths[gathered]
        for site in state.sites.values():
            building = state.building(site)
            if site.building in self.avoided or not is_usable(state, site):
                continue
            cost = added(building.takes, {"coins": rent_for(state, self.player, site)})
            gain = outlook.of_goods(_changed(_changed(held, building.makes), cost, -1)) - now
            if building.trade_size or rules_at(state, "use"):
                gain = max(gain, _UNKNOWN_USE)
            if gain > 0:
                short = missing(held, cost)
                for square in state.board.around[site.square]:
                    if square in promise:
                        promise[square] += (
                            gain if not short or covers(yields[square], short) else gain * _SHORT
                        )
        return sorted(free, key=promise.__getitem__, reverse=True)

    def action(self, even_at_a_loss: bool = False) -> CustomMove | None:
        return best_action(self.state, self.player, self._appraisal, self.avoided, even_at_a_loss)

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
        while sites := [site for site in move.unused_neighbours(state) if site.building not in self.avoided]:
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
        if not builds:
            return
        seen, others, company = free[:_SQUARES_SEEN], free[_SQUARES_SEEN:], self._company(free)
        by_company = sorted(seen, key=company.__getitem__, reverse=True)
        for move in builds:
            ranked = by_company
            if state.rules.buildings[move.building].special in SCORED_BY_PLACE:
                merits = {
                    at: site_points(state, Site(move.building, at, player.seat, 0)) + _COMPANY * company[at]
                    for at in seen
                }
                ranked = sorted(seen, key=merits.__getitem__, reverse=True)
            sited = (replace(move, square=at, label=state.board.labels[at]) for at in chain(ranked, others))
            yield from islice(legal_among(state, sited), 1)

    def _company(self, free: list[int]) -> dict[int, int]:
        """For each square, the terrain around it, and twice the bot's own buildings there."""
        board = self.state.board
        company = {square: sum(board.yields[square].values()) for square in free}
        for site in self.player.sites:
            for square in company.keys() & board.around[site.square]:
                company[square] += 2
        return company

    def residence(self, move: ActivateMove) -> ActivateMove:
        return self._with_uses(move, Outlook(self.state, self.player))

    def meal(self) -> Goods:
        rules = self.state.rules
        worth_coins = rules.hunger_vp * rules.coins_per_vp > rules.substitute_coins
        return filled_up(self.state, self.player, {}, (*FOOD, "coins") if worth_coins else FOOD)


def buildings_in(move: AnyGameMove) -> list[str]:
    """The buildings that the move builds or uses."""
    if isinstance(move, UsingMove):
        return [visit.site.building for visit in move.visits]
    return [move.building] if isinstance(move, BuildMove) else []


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
