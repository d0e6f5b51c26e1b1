"""Running a table of bots through the phases of §6."""

from collections.abc import Iterator
from itertools import cycle, islice
from random import Random
from typing import Any

from msgspec.structs import replace

from thorganby_cli.engine.bots import Dealer, Seats, shuffled
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.goods import added
from thorganby_cli.engine.lines import LARGEST_NUMBER, Line, Stop
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.engine.words import plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.bots.bot import Bot, any_terrain_move
from thorganby_cli.games.thorganby.bots.random_bot import RandomBot
from thorganby_cli.games.thorganby.bots.sensible_bot import SensibleBot
from thorganby_cli.games.thorganby.bots.wants import TILES_WITHOUT_ERAS
from thorganby_cli.games.thorganby.hexes import Hex, label
from thorganby_cli.games.thorganby.moves.piles import PILES, on_offer, open_eras
from thorganby_cli.games.thorganby.moves.setup import USUAL_BOARD, SettleMove, starting_places
from thorganby_cli.games.thorganby.moves.storage import overflow
from thorganby_cli.games.thorganby.moves.tiles import BuildMove
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import COMMON, HOME, Pile, State, Where

BOTS: dict[str, type[Bot]] = {"random": RandomBot, "sensible": SensibleBot}
MOST_ROUNDS = 200


class ThorganbyDealer(Dealer[State]):
    """A tile is drawn only once its pile is chosen, and no plan is played until all are written."""

    def __init__(self, rules: Rules, seats: Seats, seed: str) -> None:
        self._rules, self._seats, self._seed, self._random = rules, seats, seed, Random(seed)

    def setup(self) -> dict[str, Any]:
        boards = list(self._rules.boards)
        if not boards:
            raise CannotRun("these rules have no player board: add one under [boards]")
        if boards == [USUAL_BOARD]:
            return {}
        return {"boards": dict(zip(self._seats, cycle(shuffled(self._random, boards))))}

    def lines(self, state: State) -> Iterator[Line]:
        bots = [
            BOTS[self._seats[player.name]](state, player, Random(f"{self._seed}/{player.seat}"))
            for player in state.players
        ]
        yield from map(_settle, bots)
        while not state.finished:
            if state.round > MOST_ROUNDS:
                yield Stop(f"bots play at most {MOST_ROUNDS} rounds")
            clockwise = bots[state.active.seat :] + bots[: state.active.seat]
            if state.phase == "tile":
                yield self._tile(clockwise[0])
            yield from [_plan(bot) for bot in clockwise]
            yield lines.Produce([building.place for building in clockwise[0].production_order()])
            for bot in clockwise:
                yield from bot.actions()
                while (excess := overflow(state.rules, bot.player)) > 0:
                    yield lines.Discard(bot.player.name, bot.discard(min(excess, LARGEST_NUMBER)))
            yield lines.EndRound()

    def _tile(self, bot: Bot) -> Line:
        state = bot.state
        piles = [pile for pile in PILES if on_offer(state, pile)]
        if not piles:
            return Stop("there is no tile to draw")
        pile = bot.pile(piles)
        bag = _bag(state, pile)
        (tile,) = self._random.choices(list(bag), list(bag.values()))
        last = not state.rules.eras and state.round == TILES_WITHOUT_ERAS
        return _terrain(bot, tile, last) if pile == "terrain" else _building(bot, tile, last)


def _bag(state: State, pile: Pile) -> Goods:
    if not state.rules.eras:
        return dict.fromkeys(on_offer(state, pile), 1)
    bag, *later = open_eras(state, pile)
    for era in later:
        bag = added(bag, era)
    return bag


def _settle(bot: Bot) -> lines.Settle:
    rules, player = bot.state.rules, bot.player
    if rules.setup_of(player.board).buildings is not None:
        if ways := list(islice(SettleMove.legal(bot.state, player), 50)):
            return bot.random.choice(ways).line()
        raise CannotRun(f"the board {player.board} has no room for board_setup.{player.board}.buildings")
    kinds_by_hex: dict[Hex, list[str]] = {}
    for placement in starting_places(bot.state, player):
        kinds_by_hex.setdefault(placement.hex, []).append(placement.kind)
    if len(kinds_by_hex) < rules.starting_buildings.min:
        raise CannotRun(
            f"the board {player.board} has room for {plural(len(kinds_by_hex), 'basic building')}, "
            f"and starting_buildings.min is {rules.starting_buildings.min}"
        )
    chosen = bot.settle(kinds_by_hex)
    return lines.Settle(player.name, [lines.StartingBuilding(kind, label(at)) for at, kind in chosen.items()])


def _terrain(bot: Bot, terrain: str, last: bool) -> Line:
    state, player = bot.state, bot.player
    areas: list[Where] = [HOME, COMMON]
    while areas:
        which = bot.terrain_area(areas)
        if move := any_terrain_move(state, player, terrain, state.area(player, which), bot.random):
            return replace(move, last=last).line()
        areas.remove(which)
    return Stop("a terrain tile has no place that touches enough sides, and may not be discarded")


def _building(bot: Bot, kind: str, last: bool) -> Line:
    moves = list(legal_among(bot.state, BuildMove.of_kind(bot.state, bot.player, kind, last)))
    return bot.build(moves).line() if moves else lines.DiscardTile(bot.player.name, kind, last)


def _plan(bot: Bot) -> lines.Plan:
    return lines.Plan(bot.player.name, [lines.Allocation(to.place, sent) for to, sent in bot.plan().items()])
