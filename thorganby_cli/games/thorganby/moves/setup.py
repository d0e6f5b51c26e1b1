"""§4: player boards, starting buildings and starting goods."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, cycle, islice
from typing import Any, Self

from msgspec.structs import replace

from thorganby_cli.custom import applying
from thorganby_cli.custom.vocabulary import SETUP
from thorganby_cli.engine.abbreviations import name_word
from thorganby_cli.engine.diagnostics import Refusal, UnknownName
from thorganby_cli.engine.events import Context, Reason, Stash
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import read_hex, site_in_words
from thorganby_cli.games.thorganby.moves.packing import Kinds, ways_to_place
from thorganby_cli.games.thorganby.moves.phases import PhaseMove, repeated
from thorganby_cli.games.thorganby.moves.piles import full_piles
from thorganby_cli.games.thorganby.moves.placement import (
    OF_A_PIECE,
    Placement,
    add_free_hexes,
    as_lines_give,
    building_places,
    building_sites,
    sites_in_words,
)
from thorganby_cli.games.thorganby.moves.rounds import begin_round
from thorganby_cli.games.thorganby.parts import name_words, site_words
from thorganby_cli.games.thorganby.ruleset import Rules, StartingBuildings
from thorganby_cli.games.thorganby.state import COMMON, Area, Cart, Player, State

USUAL_BOARD = "standard"
_MOST_COMPARED = 20
_OF_THE_BOARD = Reason("start", "starting goods")
_OF_A_BUILDING = Reason("start", "starting goods of the {}")
_OF_THE_SEAT = Reason("start", "starting goods of seat {}")


def is_basic(rules: Rules, kind: str) -> bool:
    return not rules.buildings[kind].takes and rules.buildings[kind].settlers > 0


def starting_kinds(rules: Rules, board: str | None = None) -> list[str]:
    """The kinds of building with which a player on that board, or on any board, may start."""
    mixes = [rules.setup_of(each).buildings for each in ([board] if board else rules.boards)]
    named = {kind for mix in mixes for kind in mix or ()}
    chooses = None in mixes or not mixes
    return [kind for kind in rules.buildings if kind in named or (chooses and is_basic(rules, kind))]


def starting_range(rules: Rules, board: str) -> StartingBuildings:
    mix = rules.setup_of(board).buildings
    return rules.starting_buildings if mix is None else StartingBuildings(len(mix), len(mix))


def fewest_kinds(rules: Rules, board: str) -> Kinds:
    """The smallest settlement on that board."""
    mix = rules.setup_of(board).buildings
    return [None] * rules.starting_buildings.min if mix is None else sorted(mix)


def printed_sites(rules: Rules, board: str, kinds: Iterable[str]) -> int:
    """How many hexes of a player board suit any of those kinds of building."""
    ground = {terrain for kind in kinds for terrain in rules.buildings[kind].terrain}
    return sum(len(hexes) for terrain, hexes in rules.boards[board].items() if terrain in ground)


def start(game: AnyGameRules, header: lines.Header, names: list[str], rules: Rules) -> State:
    seated, boards = Names("player", names), Names("board", rules.boards)
    chosen = {seated[name]: boards[board] for name, board in (header.boards or {}).items()}
    # Where there are more players than boards, the boards go round again.
    free = chain((board for board in rules.boards if board not in chosen.values()), cycle(rules.boards))
    players = []
    for seat, name in enumerate(names):
        if not (board := chosen.get(name) or next(chain(boards.matches(USUAL_BOARD), free), None)):
            raise _no_board(name)
        players.append(_seated(rules, name, seat, board))
    piles = full_piles(rules)
    return State(
        game=game, rules=rules, players=players, common=Area(COMMON), piles=piles, plans_due=len(players)
    )


def printed_home(rules: Rules, name: str, seat: int, board: str) -> Area:
    home = Area(name, seat)
    for terrain, hexes in rules.boards[board].items():
        home.lay(terrain, [read_hex(typed) for typed in hexes])
        if hexes and rules.layout_counts:
            home.counted += (terrain,)
    return home


def _seated(rules: Rules, name: str, seat: int, board: str) -> Player:
    carts = rules.carts.count
    return Player(
        name=name,
        seat=seat,
        holds=Stash(name),
        points=Stash(name, "score"),
        board=board,
        home=printed_home(rules, name, seat, board),
        carts=[Cart(n, Stash(name, "cart" if n == 1 else f"cart:{n}")) for n in range(1, carts + 1)],
    )


def canonical_header(state: State, header: lines.Header) -> dict[str, Any]:
    boards = zip(header.players, (player.board for player in state.players), strict=True)
    return {"boards": {name.strip(): board for name, board in boards if board != USUAL_BOARD} or None}


def _no_board(name: str) -> Refusal:
    message = f"the rules have no player board for {name}"
    help = [f'define boards.{USUAL_BOARD} in the header\'s "rules"']
    return UnknownName(message, help=help, name=USUAL_BOARD, kind="board")


class SettleMove(PhaseMove[lines.Settle]):
    placements: tuple[Placement, ...]

    line_type, phase, what = lines.Settle, "setup", "starting buildings"
    is_owed, may_cause = True, OF_A_PIECE

    @classmethod
    def timing_fault(cls, state: State, player: Player) -> Refusal | None:
        fault = super().timing_fault(state, player)
        return fault or (repeated(state, f"{player.name} has already settled") if player.settled else None)

    @classmethod
    def resolve(cls, state: State, player: Player, line: lines.Settle) -> Self:
        kinds = state.rules.kind_names
        return cls(player, tuple(Placement.read(kinds[b.building], b.at, b.name) for b in line.buildings))

    @classmethod
    def candidates(cls, state: State, player: Player) -> Iterator[Self]:
        kinds = fewest_kinds(state.rules, player.board)
        return (cls(player, way) for way in ways_to_place(kinds, starting_places(state, player)))

    def extensions(self, state: State) -> Iterator[Self]:
        return (
            replace(self, placements=(*self.placements, more)) for more in starting_places(state, self.player)
        )

    def faults(self, state: State) -> Iterator[Refusal]:
        rules, name = state.rules, self.player.name
        count, wanted = len(self.placements), rules.starting_buildings
        mix = rules.setup_of(self.player.board).buildings
        if mix is not None:
            if Counter(kinds := [each.kind for each in self.placements]) != Counter(mix):
                yield _wrong_mix(self.player, kinds, mix)
        elif not wanted.min <= count <= wanted.max:
            message = f"{name} starts with {plural(count, 'building')}, not {wanted.min} to {wanted.max}"
            yield Refusal("starting-buildings", message, count=count, min=wanted.min, max=wanted.max)
        yield from self._placement_faults(state)

    def _placement_faults(self, state: State) -> Iterator[Refusal]:
        rules, mix = state.rules, state.rules.setup_of(self.player.board).buildings
        trial, home = state.copy_for_placing(), self.player.home.copy()  # place on a copy, one by one
        for placement in self.placements:
            if not is_basic(rules, kind := placement.kind) and mix is None:
                yield _not_basic(rules, kind)
            for fault in placement.faults(trial, home):
                add_free_hexes(trial, home, kind, fault)
                yield fault
            placement.stand(trial, home)

    def apply(self, state: State, ctx: Context) -> None:
        rules, player = state.rules, self.player
        own = rules.setup_of(player.board).goods
        given = rules.starting_goods if own is None else own
        for placement in self.placements:
            building = placement.apply(state, player, player.home, ctx)
            if given == "produced" and is_basic(rules, building.kind):
                goods = rules.full_output[building.kind]
                ctx.transfer(_OF_A_BUILDING, goods, None, player.holds, building.kind, (building,))
        if not isinstance(given, str):
            ctx.transfer(_OF_THE_BOARD, given, None, player.holds)
        seat = player.seat
        ctx.transfer(_OF_THE_SEAT, rules.seat(seat).goods, None, player.holds, details=(seat + 1,))
        player.settled, player.starting = True, tuple(each.kind for each in self.placements)
        end_setup_if_done(state, ctx)

    def line(self) -> lines.Settle:
        buildings = [lines.StartingBuilding(each.kind, each.at, each.name) for each in self.placements]
        return lines.Settle(self.player.name, buildings)

    @classmethod
    def usual(cls, state: State, player: Player) -> Iterator[list[Self]]:
        """A varied settlement, as an example; and then each first building."""
        some = islice(cls.legal(state, player), _MOST_COMPARED)
        yield sorted(some, key=lambda move: -len({each.kind for each in move.placements}))[:1]
        yield from ([move] for move in cls(player, ()).extensions(state))

    def may_become_legal(self, state: State) -> bool:
        rules, kinds = state.rules, Counter(each.kind for each in self.placements)
        mix = rules.setup_of(self.player.board).buildings
        is_within = kinds.total() <= rules.starting_buildings.max if mix is None else kinds <= Counter(mix)
        return is_within and not any(self._placement_faults(state))

    @classmethod
    def sentence(cls, state: State, line: lines.Settle) -> str:
        placed = (f"{each.building} on {site_in_words(each.at)}" for each in line.buildings)
        return f"starts with {listed(placed) or 'nothing'}"

    def words(self, state: State) -> list[Word]:
        words = [Word("settle", "starting buildings", "" if self.placements else None)]
        for each in self.placements:
            ground = listed(state.rules.buildings[each.kind].terrain, "or")
            words.append(name_word(each.kind, state.rules.kind_names, meaning=f"on {ground}"))
            words += [
                *site_words(self.player.home, each.hexes, says_where=False),
                *map(Word, name_words(each.name)),
            ]
        return words

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        wanted, mix = starting_range(state.rules, player.board), state.rules.setup_of(player.board).buildings
        kinds = starting_kinds(state.rules, player.board)
        sites = {kind: some for kind in kinds if (some := list(building_sites(state, player.home, kind)))}
        choices = "; ".join(f"{kind} on {sites_in_words(some)}" for kind, some in sites.items())
        what = f"{wanted.min} to {wanted.max} buildings" if mix is None else listed(mix) or "no buildings"
        yield cls.option(
            player,
            f"place {what}: {choices}" if choices else f"place {what}",
            min=wanted.min,
            max=wanted.max,
            places={kind: as_lines_give(some) for kind, some in sites.items()},
            buildings=None if mix is None else list(mix),
        )


def _wrong_mix(player: Player, kinds: list[str], mix: list[str]) -> Refusal:
    message = (
        f"{player.name} starts with {listed(kinds) or 'nothing'}, "
        f"and the board {player.board} starts with {listed(mix) or 'nothing'}"
    )
    keys = [("board_setup", player.board, "buildings")]
    help = [f"check the buildings. If {player.name} has another board, correct the boards in the header"]
    return Refusal("starting-buildings", message, help=help, keys=keys, buildings=kinds, needs=list(mix))


def _not_basic(rules: Rules, kind: str) -> Refusal:
    if takes := rules.buildings[kind].takes:
        fault, key, ruling = f"takes {amounts(takes)}", "takes", "a basic building is one that takes no input"
    else:
        fault, key, ruling = "is never staffed", "settlers", "a basic building is one that produces"
    message, keys = f"the {kind} {fault}, so it is not a basic building", [("buildings", kind, key)]
    return Refusal("starting-buildings", message, ruling=ruling, keys=keys, building=kind)


def end_setup_if_done(state: State, ctx: Context) -> None:
    if all(player.settled for player in state.present):
        applying.happen(state, SETUP, ctx)
        begin_round(state, ctx)


def starting_places(state: State, player: Player) -> list[Placement]:
    """Each starting building on each hex of the player's home where it could stand alone."""
    kinds = starting_kinds(state.rules, player.board)
    return [place for kind in kinds for place in building_places(state, player.home, kind)]
