"""A bot that tries its most promising moves on a copy of the table, and plays the best."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any, TypeVar

from msgspec.structs import replace

from thorganby_cli.engine.bots import shuffled
from thorganby_cli.engine.events import Context, Goods
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.games.little_town.bots.outlook import Outlook
from thorganby_cli.games.little_town.conditions import note_site, note_use
from thorganby_cli.games.little_town.moves.construction import BuildMove, on_offer
from thorganby_cli.games.little_town.moves.placing import PlaceMove
from thorganby_cli.games.little_town.moves.residence import ActivateMove
from thorganby_cli.games.little_town.moves.round_end import filled_up
from thorganby_cli.games.little_town.moves.using import UsingMove
from thorganby_cli.games.little_town.ruleset import FOOD, RESOURCES
from thorganby_cli.games.little_town.scoring import site_points
from thorganby_cli.games.little_town.state import Player, Site, State

U = TypeVar("U", bound=UsingMove[Any])

_SQUARES_SEEN = 60
_SQUARES_TRIED = 5
_BUILDINGS_TRIED = 15
_COMPANY = 0.1
"""What a site gains from each building or terrain square near it, which draws workers."""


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
        places = shuffled(self.random, PlaceMove.legal(state, player))[:_SQUARES_SEEN]
        if not places:
            return None
        outlook = Outlook(state, player)
        workers = [self._with_uses(move, outlook) for move in places]
        workers.sort(key=lambda move: -outlook.of_goods(move.held_after(state)))
        moves: list[PlaceMove | BuildMove] = [
            *workers[:_SQUARES_TRIED],
            *self._builds([m.square for m in places]),
        ]
        return max(moves, key=lambda move: self._outcome(move, outlook))

    def _outcome(self, move: PlaceMove | BuildMove, outlook: Outlook) -> float:
        trial = self.state.copy()
        twin = trial.players[self.player.seat]
        replace(move, player=twin).apply(trial, Context())
        if trial.round < trial.rules.rounds:
            trial.workers.clear()  # only the last round's can stand in a Watchtower's way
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
        """Each building that it can afford, on the square where it would do most."""
        state, player = self.state, self.player
        builds = shuffled(self.random, legal_among(state, BuildMove.on(state, player, free[:1])))[
            :_BUILDINGS_TRIED
        ]
        company = {square: _COMPANY * self._company(square) for square in free} if builds else {}
        for move in builds:
            merits = {
                at: site_points(state, Site(move.building, at, player.seat, 0)) + company[at] for at in free
            }
            square = max(free, key=merits.__getitem__)
            yield replace(move, square=square, label=state.board.labels[square])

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


def _trade(held: Goods, size: int, outlook: Outlook) -> tuple[Goods, Goods]:
    """What it has most of, for what it would most like."""
    if not size:
        return {}, {}
    wanted = max(RESOURCES, key=lambda good: outlook.of_goods({**held, good: held[good] + size}))
    return {max(RESOURCES, key=held.__getitem__): size}, {wanted: size}
