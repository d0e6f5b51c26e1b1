"""Running a table of bots through the phases of §6, and the features that bots may leave unused."""

from collections.abc import Iterator, Mapping
from itertools import chain, cycle, islice
from random import Random
from typing import Any

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import LARGEST_NUMBER, Line, Stop
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.engine.words import plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.bots.crews import Crews
from thorganby_cli.games.thorganby.bots.sensible_bot import Cooperator, Homebody, SensibleBot, bag
from thorganby_cli.games.thorganby.bots.wants import TILES_WITHOUT_ERAS
from thorganby_cli.games.thorganby.hexes import Hex, label
from thorganby_cli.games.thorganby.moves.allocation import allocations
from thorganby_cli.games.thorganby.moves.phases import awaited
from thorganby_cli.games.thorganby.moves.piles import PILES, on_offer
from thorganby_cli.games.thorganby.moves.placement import frontier
from thorganby_cli.games.thorganby.moves.redirection import may_redirect
from thorganby_cli.games.thorganby.moves.setup import USUAL_BOARD, SettleMove, starting_places
from thorganby_cli.games.thorganby.moves.storage import overflow
from thorganby_cli.games.thorganby.moves.tiles import (
    BuildMove,
    TerrainMove,
    TileMove,
    read_tile,
    terrain_may_not_fit,
)
from thorganby_cli.games.thorganby.state import COMMON, HOME, Area, Pile, Player, State, Where
from thorganby_cli.simulation.contract import RANDOM, Dealer, Decision, Feature, FeatureOf, OwnBot, shuffled

BOTS: dict[str, type[SensibleBot]] = {
    "sensible": SensibleBot,
    "homebody": Homebody,
    "cooperator": Cooperator,
}
MOST_ROUNDS = 200
_GUESSES = 30

_NO_TILE = "there is no tile to draw"
_NO_PLACE = "a terrain tile has no place that touches enough sides, and may not be discarded"
_DECISIONS = {
    "setup": Decision("its starting buildings"),
    "plan": Decision("its plan", lambda move: move.line_type is lines.Plan),
    "produce": Decision("the order of production", lambda move: move.line_type is lines.Produce),
}
_REDIRECT = Decision("a redirect", lambda move: move.line_type is lines.Redirect, lines.Produce)
_ACTION = Decision("its carts and houses", lambda move: move.line_type is not lines.EndRound, lines.EndRound)
_DISCARD = Decision("its carts, houses and discards, with more goods than its storage holds")
# fmt: off
_CARTING = Feature("carting", "carted goods home", "deliver",
    ("common-share", "delivered", "uncarted", "score"))
_SHARING = Feature("sharing", "worked a common building together", "share",
    ("together", "common-share", "lost", "idle"))
_SUPPLYING = Feature("supplying", "carted inputs out to a common building", "unload",
    ("made-common", "common-share", "score"))
_REDIRECTING = Feature("redirecting", "redirected lost settlers", "redirect", ("lost", "idle"))
_HOUSING = Feature("housing", "built a house", "house", ("houses", "sent", "score"))
_BONUS = Feature("placement-bonus", "took a placement bonus for {}", "bonus", ("to-common", "score"))
_WORKING = Feature("working", "made anything with {}", "produce", ("busy", "owner-wins", "score"))
_BUILDING = Feature("building", "placed {}", "build", ("unplaced", "no-fit", "score"))
_CLAIMING = Feature("objectives", "claimed {}", "objective", ("score",))



class ThorganbyDealer(Dealer[State]):
    """A tile is drawn only once its pile is chosen, and no plan is played until all are written."""

    def setup(self) -> dict[str, Any]:
        boards = list(self.rules.boards)
        if not boards:
            raise CannotRun("these rules have no player board: add one under [boards]")
        if boards == [USUAL_BOARD]:
            return {}
        return {"boards": dict(zip(self.seats, cycle(shuffled(self.random, boards))))}

    def lines(self, state: State, own_bots: Mapping[int, OwnBot], drawn: str | None = None) -> Iterator[Line]:
        bots, own_bots = self._bots(state), self.with_random_bots(state, own_bots)

        def turn(player: Player) -> Iterator[Line]:
            seat = player.seat
            return (
                self._own_bots_turn(state, player, own_bots[seat])
                if seat in own_bots
                else self._turn(bots[seat])
            )

        if drawn:
            seat = state.acting.seat
            yield (
                self._own_bots_place(state, own_bots[seat], drawn)
                if seat in own_bots
                else self._tile(bots[seat], drawn)
            )
        first_round = state.round
        while not state.finished:
            if state.round > first_round + MOST_ROUNDS:
                yield Stop(f"bots play at most {MOST_ROUNDS} rounds")
            phase = state.phase
            for player in may_redirect(state):
                if player in may_redirect(state):  # an earlier redirect may have taken the last room
                    seat = player.seat
                    move = own_bots[seat](_REDIRECT) if seat in own_bots else bots[seat].redirect()
                    if move:
                        yield move.line()
            turns = chain.from_iterable(map(turn, awaited(state)))
            yield from list(turns) if phase == "plan" else turns
            if phase == "actions":
                # A later player's move may have overfilled the storage of an earlier one.
                while full := [each for each in state.present if overflow(state.rules, each) > 0]:
                    yield from turn(full[0])
                yield lines.EndRound()

    def next_line(self, state: State, seat: int, drawn: str | None) -> Line | None:
        player, bot = state.players[seat], self._bots(state)[seat]
        random_bot = self.with_random_bots(state, {}).get(seat)
        if player in may_redirect(state) and (
            move := random_bot(_REDIRECT) if random_bot else bot.redirect()
        ):
            return move.line()
        if state.finished or player not in awaited(state):
            return None
        if random_bot and drawn:
            return self._own_bots_place(state, random_bot, drawn)
        return next(
            self._own_bots_turn(state, player, random_bot) if random_bot else self._turn(bot, drawn), None
        )

    def _bots(self, state: State) -> list[SensibleBot]:
        """A bot for each seat. The others assume that a programmer's bot plays like a sensible one."""
        kinds = [BOTS.get(self.seats[player.name], SensibleBot) for player in state.players]
        crews = Crews(
            state,
            {
                seat: kind.style
                for seat, kind in enumerate(kinds)
                if self.seats[state.players[seat].name] != RANDOM
            },
        )
        return [
            kind(state, player, Random(f"{self.seed}/{player.seat}"), crews)
            for kind, player in zip(kinds, state.players, strict=True)
        ]

    def _turn(self, bot: SensibleBot, drawn: str | None = None) -> Iterator[Line]:
        """The bot's lines in this phase."""
        state, player = bot.state, bot.player
        if state.phase == "setup":
            yield _settle(bot)
        elif state.phase == "tile":
            yield self._tile(bot, drawn)
        elif state.phase == "plan":
            yield _plan(bot)
        elif state.phase == "produce":
            yield lines.Produce()
        else:
            yield from bot.actions()
            while (excess := overflow(state.rules, player)) > 0:
                yield lines.Discard(player.name, bot.discard(min(excess, LARGEST_NUMBER)))

    def _own_bots_turn(self, state: State, player: Player, own_bot: OwnBot) -> Iterator[Line]:
        if state.phase == "tile":
            yield self._own_bots_tile(state, own_bot)
        elif state.phase == "actions":
            while move := own_bot(_DISCARD if overflow(state.rules, player) > 0 else _ACTION):
                yield move.line()
        else:
            decision = _DECISIONS[state.phase]
            if not (move := own_bot(decision)) and state.phase == "setup":
                raise _no_room(state, player)
            yield move.line() if move else Stop(f"there is no legal move for {decision.what}")

    def _tile(self, bot: SensibleBot, drawn: str | None) -> Line:
        state = bot.state
        piles = [pile for pile in PILES if on_offer(state, pile)]
        if not piles:
            return Stop(_NO_TILE)
        if drawn:
            return _placed(bot, *read_tile(state, drawn))
        if state.rules.tile_choice == "blind":
            return _placed(bot, *self._draw(state, bot.pile(piles)))
        tiles = [(pile, tile) for pile in piles for tile in on_offer(state, pile)]
        while True:
            tiles.remove(tile := bot.pick(tiles))
            line = _placed(bot, *tile)
            if not (tiles and isinstance(line, lines.DiscardTile | Stop)):
                return line

    def _own_bots_tile(self, state: State, own_bot: OwnBot) -> Line:
        """The tile move of a programmer's bot. The tile that it names first only chooses the pile."""
        wish = own_bot(Decision("a tile", lambda move: isinstance(move, TileMove)))
        if not isinstance(wish, TileMove):
            return Stop(_NO_PLACE if any(on_offer(state, pile) for pile in PILES) else _NO_TILE)
        if state.rules.tile_choice == "pick":
            picked: Line = replace(wish, last=_is_last(state)).line()
            return picked
        return self._own_bots_place(state, own_bot, self._draw(state, wish.pile)[1])

    def _own_bots_place(self, state: State, own_bot: OwnBot, tile: str) -> Line:
        move = own_bot(
            Decision(
                f"a place for the {tile} tile",
                lambda m: isinstance(m, TileMove) and m.tile == tile,
                drawn=tile,
            )
        )
        return replace(move, last=_is_last(state)).line() if isinstance(move, TileMove) else Stop(_NO_PLACE)

    def _draw(self, state: State, pile: Pile) -> tuple[Pile, str]:
        tiles = bag(state, pile)
        return pile, self.random.choices(list(tiles), list(tiles.values()))[0]


def _is_last(state: State) -> bool:
    return not state.rules.eras and state.round >= TILES_WITHOUT_ERAS


def _no_room(state: State, player: Player) -> CannotRun:
    places, rules = starting_places(state, player), state.rules
    if rules.setup_of(player.board).buildings is not None or any(each.more for each in places):
        return CannotRun(f"the board {player.board} has no room for its starting buildings")
    room = plural(len({each.hex for each in places}), "basic building")
    fewest = rules.starting_buildings.min
    return CannotRun(f"the board {player.board} has room for {room}, and starting_buildings.min is {fewest}")


def _settle(bot: SensibleBot) -> lines.Settle:
    rules, player = bot.state.rules, bot.player
    places = starting_places(bot.state, player)
    if rules.setup_of(player.board).buildings is not None or any(each.more for each in places):
        if ways := list(islice(SettleMove.legal(bot.state, player), 50)):
            return bot.settle_among(ways).line()
        raise _no_room(bot.state, player)
    kinds_by_hex: dict[Hex, list[str]] = {}
    for placement in places:
        kinds_by_hex.setdefault(placement.hex, []).append(placement.kind)
    if len(kinds_by_hex) < rules.starting_buildings.min:
        raise _no_room(bot.state, player)
    chosen = bot.settle(kinds_by_hex)
    return lines.Settle(player.name, [lines.StartingBuilding(kind, label(at)) for at, kind in chosen.items()])


def _placed(bot: SensibleBot, pile: Pile, tile: str) -> Line:
    return (_terrain if pile == "terrain" else _building)(bot, tile, _is_last(bot.state))


def _terrain(bot: SensibleBot, terrain: str, last: bool) -> Line:
    state, player = bot.state, bot.player
    areas: list[Where] = [HOME, COMMON]
    while areas:
        which = bot.terrain_area(terrain, areas)
        if move := any_terrain_move(state, player, terrain, state.area(player, which), bot.random):
            return replace(move, last=last).line()
        areas.remove(which)
    return lines.DiscardTile(player.name, terrain, last) if terrain_may_not_fit(state) else Stop(_NO_PLACE)


def _building(bot: SensibleBot, kind: str, last: bool) -> Line:
    moves = list(legal_among(bot.state, BuildMove.of_kind(bot.state, bot.player, kind, last)))
    return bot.build(moves).line() if moves else lines.DiscardTile(bot.player.name, kind, last)


def _plan(bot: SensibleBot) -> lines.Plan:
    return lines.Plan(bot.player.name, allocations(bot.plan().items()))


def any_terrain_move(
    state: State, player: Player, terrain: str, area: Area, random: Random
) -> TerrainMove | None:
    """A random legal place. A few guesses are far cheaper than listing the thousands of places."""
    first = next(legal_among(state, TerrainMove.in_area(state, player, terrain, area)), None)
    anchors = frontier(area)
    for _ in range(_GUESSES if first else 0):
        shape = random.choice(state.rules.shapes)
        origin = random.choice(anchors) - random.choice(shape)
        if first and (move := replace(first, hexes=[origin + step for step in shape])).is_legal(state):
            return move
    return first


# fmt: on


def features(state: State) -> Iterator[FeatureOf]:
    rules, common = state.rules, [state.rules.buildings[id_] for id_ in state.common.kinds()]
    offered = {
        _CARTING: True,
        _SHARING: len(state.players) > 1,
        _SUPPLYING: rules.common_inputs == "hex-only" and any(kind.takes for kind in common),
        _REDIRECTING: rules.redirect_lost,
        _HOUSING: rules.house.max > 0,
    }
    yield from ((feature, "") for feature, is_offered in offered.items() if is_offered)
    yield from ((_BONUS, terrain) for terrain in (*rules.placement_bonus.common, *rules.placement_bonus.home))
    for building in state.buildings.values():
        kind = rules.buildings[building.kind]
        if kind.settlers and kind.makes:
            yield (_WORKING, building.kind)
    yield from ((_BUILDING, id_) for era in rules.eras for id_, count in era.buildings.items() if count)
    yield from ((_CLAIMING, id_) for id_ in rules.objectives)
