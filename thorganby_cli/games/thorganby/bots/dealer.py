"""Running a table of bots through the phases of §6."""

from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import chain, islice
from math import ceil
from random import Random
from typing import Any

from msgspec.structs import replace

from thorganby_cli.custom.choosing import open_actions
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.lines import LARGEST_NUMBER, Line, Stop
from thorganby_cli.engine.moves import AnyGameMove, as_move, legal_among
from thorganby_cli.engine.words import plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.bots.crews import Crews
from thorganby_cli.games.thorganby.bots.prospects import expected_score, plans
from thorganby_cli.games.thorganby.bots.restrictions import in_drawing, in_move
from thorganby_cli.games.thorganby.bots.sensible_bot import SensibleBot
from thorganby_cli.games.thorganby.bots.wants import TILES_WITHOUT_ERAS, Style
from thorganby_cli.games.thorganby.hexes import Hex, label
from thorganby_cli.games.thorganby.moves.allocation import PlanMove, allocations, commit
from thorganby_cli.games.thorganby.moves.housing import HouseMove
from thorganby_cli.games.thorganby.moves.phases import awaited
from thorganby_cli.games.thorganby.moves.piles import PILES, bag, on_offer
from thorganby_cli.games.thorganby.moves.placement import frontier
from thorganby_cli.games.thorganby.moves.redirection import may_redirect
from thorganby_cli.games.thorganby.moves.setup import USUAL_BOARD, SettleMove, starting_places
from thorganby_cli.games.thorganby.moves.storage import overflow
from thorganby_cli.games.thorganby.moves.tiles import (
    PlacingMove,
    TerrainMove,
    TileMove,
    read_tile,
    terrain_may_not_fit,
)
from thorganby_cli.games.thorganby.state import COMMON, HOME, Area, Pile, Player, State, Where
from thorganby_cli.simulation.contract import RANDOM, Dealer, Decision, MoveOrPass, OwnBot, shuffled

STYLES = {
    "sensible": Style(),
    "homebody": Style(avoided=frozenset([COMMON])),
    "cooperator": Style(cooperates=True),
}
MOST_ROUNDS = 200
_GUESSES = 30
_WAYS_TO_SETTLE = 50
_ROUNDS_FOR_A_TILE = 6
_CARTING_LINES = (lines.Cart, lines.Load, lines.Unload)

_NO_TILE = "there is no tile to draw"
_NO_PLACE = "a terrain tile has no place that touches enough sides, and may not be discarded"
_DECISIONS = {
    "setup": Decision("its starting buildings"),
    "plan": Decision("its plan", lambda move: move.line_type is lines.Plan),
    "produce": Decision("the order of production", lambda move: move.line_type is lines.Produce),
}
_TILE = Decision("a tile", lambda move: isinstance(move, TileMove))
_REDIRECT = Decision("a redirect", lambda move: move.line_type is lines.Redirect, lines.Produce)
_ACTION = Decision("its carts and houses", lambda move: move.line_type is not lines.EndRound, lines.EndRound)
_DISCARD = Decision("its carts, houses and discards, with more goods than its storage holds")


class ThorganbyDealer(Dealer[State]):
    """A tile is drawn only once its pile is chosen, and no plan is played until all are written."""

    policy = "sensible"

    def setup(self) -> dict[str, Any]:
        boards = list(self.rules.boards)
        if not boards:
            raise CannotRun("these rules have no player board: add one under [boards]")
        if boards == [USUAL_BOARD]:
            return {}
        # Too few boards are repeated before the shuffle, so that no two seats always have the same one.
        repeated = boards * ceil(len(self.seats) / len(boards))
        return {"boards": dict(zip(self.seats, shuffled(self.random, repeated), strict=False))}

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
            if phase == "produce" and state.rules.redirect_lost:
                for player in may_redirect(state):
                    if player in may_redirect(state):  # an earlier redirect may have taken the last room
                        seat = player.seat
                        move = own_bots[seat](_REDIRECT) if seat in own_bots else bots[seat].redirect()
                        if move:
                            yield move.line()
            turns = chain.from_iterable(map(turn, awaited(state)))
            yield from list(turns) if phase == "plan" else turns
            if phase == "actions":
                yield from _end_of_round(state, turn)

    def next_line(
        self, state: State, seat: int, own_bots: Mapping[int, OwnBot], drawn: str | None
    ) -> Line | None:
        player, bot = state.players[seat], self._bots(state)[seat]
        own_bot = self.with_random_bots(state, own_bots).get(seat)
        if player in may_redirect(state) and (move := own_bot(_REDIRECT) if own_bot else bot.redirect()):
            return move.line()
        if state.finished or player not in awaited(state):
            return None
        if own_bot and drawn:
            return self._own_bots_place(state, own_bot, drawn)
        return next(self._own_bots_turn(state, player, own_bot) if own_bot else self._turn(bot, drawn), None)

    def has_bot(self, name: str) -> bool:
        return name in (RANDOM, *STYLES)

    def restrictions(self) -> dict[str, str]:
        return {id_: kind.name or id_ for id_, kind in self.rules.buildings.items()} | {COMMON: "common area"}

    def involved(self, state: State, decision: Decision, move: AnyGameMove) -> Collection[str]:
        if decision is _TILE and isinstance(move, TileMove):
            return [*in_drawing(state, move.tile), *in_move(move)]
        return [*in_move(move), *super().involved(state, decision, move)]

    def sample(self, known: State, seat: int) -> State:
        """The others' plans are made afresh, whether or not they have written them yet."""
        state = known.copy()
        if state.phase == "plan":
            others = [player for player in state.present if player.seat != seat]
            for player in others:
                player.plan = None
            bots, random_bots = self._bots(state), self.with_random_bots(state, {})
            for player in others:
                if player.seat in random_bots:
                    move = random_bots[player.seat](_DECISIONS["plan"])
                    player.plan = dict(move.send) if isinstance(move, PlanMove) else {}
                else:
                    player.plan = bots[player.seat].plan()
            state.plans_due = len(awaited(state))
            if not state.plans_due:
                commit(state, Context())
        return state

    def candidates(self, state: State, seat: int, decision: Decision) -> Iterator[MoveOrPass]:
        bot = self._bots(state)[seat]
        if state.phase == "plan":
            yield from plans(bot)
        elif state.phase == "tile":
            yield from _tile_moves(bot, decision.drawn)
        elif decision is _REDIRECT:
            yield bot.redirect()
            yield from super().candidates(state, seat, decision)
        else:
            line = next(self._turn(bot), None)
            yield as_move(state, line) if line else None
            if state.phase == "setup":
                yield from super().candidates(state, seat, decision)
            elif state.phase == "actions" and not isinstance(line, _CARTING_LINES):
                yield from [None] if decision.passes else []
                yield HouseMove(bot.player)
                yield from shuffled(self.random, open_actions(state, bot.player))

    def lines_from(self, state: State, seat: int, decision: Decision, move: MoveOrPass) -> Iterator[Line]:
        if decision is _TILE and isinstance(move, TileMove) and state.rules.tile_choice == "blind":
            yield _placed(self._bots(state)[seat], *self._draw(state, move.pile))
        elif move:
            yield move.line()
        elif decision is _ACTION:
            bots, players = self._bots(state), awaited(state)
            for player in players[players.index(state.players[seat]) + 1 :]:
                yield from self._turn(bots[player.seat])
            yield from _end_of_round(state, lambda player: self._turn(bots[player.seat]))
        else:
            yield lines.Produce()
        yield from self.lines(state, {})

    def last_round_to_play(self, state: State, decision: Decision, stage: int) -> int | None:
        return state.round + (_ROUNDS_FOR_A_TILE if state.phase in ("setup", "tile") else stage)

    def estimate(self, state: State, player: Any) -> float:
        return super().estimate(state, player) if state.finished else expected_score(state, player)

    def _bots(self, state: State) -> list[SensibleBot]:
        """A bot for each seat. The others assume that a programmer's bot, or `search`, plays sensibly."""
        styles, reliable = [], {}
        for player in state.players:
            name = self.seats[player.name]
            style = STYLES.get(name, Style())
            styles.append(style._replace(avoided=style.avoided | self.avoided_by(player.seat)))
            if name != RANDOM:
                reliable[player.seat] = styles[-1]
        crews = Crews(state, reliable)
        return [
            SensibleBot(state, player, style, Random(f"{self.seed}/{player.seat}"), crews)
            for style, player in zip(styles, state.players, strict=True)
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
        for tile in bot.picks():
            if not isinstance(line := _placed(bot, *tile), lines.DiscardTile | Stop):
                break
        return line

    def _own_bots_tile(self, state: State, own_bot: OwnBot) -> Line:
        """The tile move of a programmer's bot. The tile that it names first only chooses the pile."""
        wish = own_bot(_TILE)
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


def _end_of_round(state: State, turn: Callable[[Player], Iterator[Line]]) -> Iterator[Line]:
    # A later player's move may have overfilled the storage of an earlier one.
    while full := [each for each in state.present if overflow(state.rules, each) > 0]:
        yield from turn(full[0])
    yield lines.EndRound()


def _tile_moves(bot: SensibleBot, drawn: str | None) -> Iterator[AnyGameMove]:
    """The bot's own choice first: a tile of each pile, or else each area for each tile that it may take."""
    state = bot.state
    offered = {pile: on_offer(state, pile) for pile in PILES if on_offer(state, pile)}
    if drawn:
        yield from _placements(bot, *read_tile(state, drawn))
    elif offered and state.rules.tile_choice == "blind":
        for pile in dict.fromkeys([bot.pile(list(offered)), *offered]):
            yield from islice(_placements(bot, pile, offered[pile][0]), 1)
    else:
        for tile in bot.picks():
            yield from _placements(bot, *tile)


def _placements(bot: SensibleBot, pile: Pile, tile: str) -> Iterator[AnyGameMove]:
    """The bot's own place for the tile, and its best one in the other area."""
    state, player = bot.state, bot.player
    if isinstance(line := _placed(bot, pile, tile), Stop):
        return
    yield (usual := as_move(state, line))
    if isinstance(usual, PlacingMove):
        other = state.common if usual.area.is_home else player.home
        if pile == "terrain":
            if move := any_terrain_move(state, player, tile, other, bot.random):
                yield replace(move, last=usual.last)
        elif build := bot.build(tile, [other], usual.last):
            yield build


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
    is_fixed = rules.setup_of(player.board).buildings is not None
    places = [] if is_fixed else starting_places(bot.state, player)
    if is_fixed or any(each.more for each in places):
        if ways := list(islice(SettleMove.legal(bot.state, player), 1 if is_fixed else _WAYS_TO_SETTLE)):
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
    move = bot.build(kind, [bot.player.home, bot.state.common], last)
    return move.line() if move else lines.DiscardTile(bot.player.name, kind, last)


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
