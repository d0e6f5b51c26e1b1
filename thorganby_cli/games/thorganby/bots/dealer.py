"""Running a table of bots through the phases of §6."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

from thorganby_cli.engine.bots import Dealer, Seats
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.dice import Dice
from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.goods import added
from thorganby_cli.engine.lines import LARGEST_NUMBER, Line, Stop
from thorganby_cli.engine.words import plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.bots.bot import Bot, Where, any_terrain_place
from thorganby_cli.games.thorganby.bots.random_bot import RandomBot
from thorganby_cli.games.thorganby.bots.sensible_bot import SensibleBot
from thorganby_cli.games.thorganby.bots.wants import TILES_WITHOUT_ERAS
from thorganby_cli.games.thorganby.hexes import Hex, label, labels
from thorganby_cli.games.thorganby.placement import building_places, has_room_for
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.setup import USUAL_BOARD, starting_kinds
from thorganby_cli.games.thorganby.state import Pile, State
from thorganby_cli.games.thorganby.storage import overflow
from thorganby_cli.games.thorganby.tiles import PILES, on_offer, open_eras

BOTS: dict[str, type[Bot]] = {"random": RandomBot, "sensible": SensibleBot}
MOST_ROUNDS = 200
_AREAS: tuple[Where, ...] = ("home", "common")


class ThorganbyDealer(Dealer[State]):
    """A tile is drawn only once its pile is chosen, and no plan is played until all are written."""

    def __init__(self, rules: Rules, seats: Seats, seed: str) -> None:
        self._rules, self._seats, self._seed, self._dice = rules, seats, seed, Dice(seed)

    def setup(self) -> dict[str, Any]:
        boards = list(self._rules.boards)
        if not boards:
            raise CannotRun("these rules have no player board: add one under [boards]")
        if boards == [USUAL_BOARD]:
            return {}
        return {"boards": dict(zip(self._seats, cycle(self._dice.shuffled(boards))))}

    def lines(self, state: State) -> Iterator[Line]:
        bots = [
            BOTS[self._seats[player.name]](state, player, Dice(f"{self._seed}/{player.seat}"))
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
        tile = self._dice.draw(_bag(state, pile))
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
    kinds_by_hex: dict[Hex, list[str]] = {}
    for kind in starting_kinds(rules):
        for hex_ in building_places(rules, player.home, kind):
            kinds_by_hex.setdefault(hex_, []).append(kind)
    if len(kinds_by_hex) < rules.starting_buildings.min:
        raise CannotRun(
            f"the board {player.board} has room for {plural(len(kinds_by_hex), 'basic building')}, "
            f"and starting_buildings.min is {rules.starting_buildings.min}"
        )
    chosen = bot.settle(kinds_by_hex)
    return lines.Settle(player.name, [lines.StartingBuilding(kind, label(at)) for at, kind in chosen.items()])


def _terrain(bot: Bot, terrain: str, last: bool) -> Line:
    state, player = bot.state, bot.player
    areas = [which for which in _AREAS if has_room_for(state.area(player, which), terrain)]
    while areas:
        which = bot.terrain_area(areas)
        if hexes := any_terrain_place(state.rules, state.area(player, which), bot.dice):
            return lines.Terrain(player.name, terrain, which, labels(hexes), last)
        areas.remove(which)
    return Stop("a terrain tile has no place that touches enough sides, and may not be discarded")


def _building(bot: Bot, kind: str, last: bool) -> Line:
    state, player = bot.state, bot.player
    spots = [
        (which, hex_)
        for which in _AREAS
        for hex_ in building_places(state.rules, state.area(player, which), kind)
    ]
    if not spots:
        return lines.DiscardTile(player.name, kind, last)
    which, hex_ = bot.building_spot(kind, spots)
    return lines.Build(player.name, kind, which, label(hex_), last=last)


def _plan(bot: Bot) -> lines.Plan:
    return lines.Plan(bot.player.name, [lines.Allocation(to.place, sent) for to, sent in bot.plan().items()])
