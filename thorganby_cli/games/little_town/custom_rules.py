"""What Little Town offers its custom rules."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, NamedTuple

from thorganby_cli.custom.applying import without_points
from thorganby_cli.custom.vocabulary import (
    ACTION,
    AMOUNTS,
    ANY_GOOD,
    END,
    EVENT,
    EVENT_MOMENT,
    OCCASION_TERMS,
    ROUND_END,
    ROUND_START,
    SETUP,
    TERMS,
    Moment,
    Occasion,
    Scene,
    Term,
    Vocabulary,
    goods_in,
    largest_group,
)
from thorganby_cli.engine.events import Context, Goods
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.words import listed
from thorganby_cli.games.little_town.board import TERRAINS
from thorganby_cli.games.little_town.conditions import note_gain, note_payment
from thorganby_cli.games.little_town.moves.squares import is_free
from thorganby_cli.games.little_town.moves.supply import available, supply_left
from thorganby_cli.games.little_town.ruleset import FOOD, GOODS, RESOURCES, TOKENS, Rules
from thorganby_cli.games.little_town.state import Player, State

_OF_A_SQUARE = ("own", "beside", "touching", "column", "row", "uses_here")
_OF_A_BUILDING = ("building", *_OF_A_SQUARE, "cost", "printed")
_NEIGHBOURS = ("grass", "empty", "building", "own-building", "worker", "own-worker")


class _Square(NamedTuple):
    column: int
    row: int
    used: int
    square: int | None


def square_occasion(
    state: State, square: int | None, owner: int, building: str = "", used: int = 0
) -> Occasion:
    """A worker or a building of `owner` on a square. At a final table the square may be unknown."""

    around = () if square is None else state.board.around[square]
    row, column = (-1, -1) if square is None else divmod(square, state.board.width)
    return Occasion(
        place="" if square is None else state.board.labels[square],
        building=building,
        owner=owner,
        beside=lambda seat: (_things_on(state, near, seat) for near in around),
        details=_Square(column + 1, row + 1, used, square),
    )


def _things_on(state: State, square: int, seat: int) -> Iterator[str]:
    """The ids of what is on the square, where `own` means that seat's."""
    yield TERRAINS.get(state.board.terrain[square], "grass")
    if is_free(state, square):
        yield "empty"
    if site := state.sites.get(square):
        yield from (site.building, "building", *(["own-building"] if site.seat == seat else []))
    if square in state.workers:
        yield from ("worker", *(["own-worker"] if state.workers[square] == seat else []))


def _touching(scene: Scene, id_: str) -> int:
    state, square = scene.state, scene.occasion.details.square
    edges = () if square is None else state.board.edge_to_edge[square]
    return sum(id_ in _things_on(state, near, scene.player.seat) for near in edges)


def _cost(scene: Scene, good: str | None) -> int:
    cost = scene.state.rules.buildings[scene.occasion.building].cost
    return sum(cost.get(each, 0) for each in goods_in(scene, good))


class TownVocabulary(Vocabulary):
    note = (
        "The groups of goods are `any` (with coins), `resource` and `food`. A neighbour is "
        "a kind of building, or "
        f"one of {listed(f'`{each}`' for each in (*TERRAINS.values(), *_NEIGHBOURS))}."
    )
    track_item = "track"
    phases = ("workers", "round-end")
    moments: ClassVar[Mapping[str, Moment]] = {
        SETUP: Moment("once, before the first turn", (*AMOUNTS, "set")),
        ROUND_START: Moment("as a round begins", (*AMOUNTS, "set")),
        "place": Moment(
            "to a player who places a worker",
            (*AMOUNTS, "forbid", "first"),
            (*_OF_A_SQUARE, "used", "gathered"),
        ),
        "build": Moment("to a player who builds", (*AMOUNTS, "forbid", "first"), _OF_A_BUILDING),
        "before-use": Moment(
            "to a player who uses a building, just before any rent", (*AMOUNTS, "first"), _OF_A_BUILDING
        ),
        "use": Moment(
            "to a player who uses a building, straight after it",
            (*AMOUNTS, "forbid", "first"),
            _OF_A_BUILDING,
        ),
        "goal": Moment("to a player who declares a goal", (*AMOUNTS, "first")),
        EVENT: EVENT_MOMENT,
        ACTION: Moment("when a player chooses, between any two moves", ("pay", "gain", "first", "set")),
        ROUND_END: Moment("as a round ends, after feeding", (*AMOUNTS, "first", "ends"), (), _OF_A_BUILDING),
        END: Moment("whenever a score is worked out", ("gain",), (), _OF_A_BUILDING),
    }
    terms: ClassVar[Mapping[str, Term]] = {
        **TERMS,
        "workers": Term("the workers that each player has", lambda scene: scene.state.setup.workers),
        "workers_left": Term(
            "their unused workers in this round, with the one that is acting",
            lambda scene: scene.player.workers,
        ),
        "on_turn": Term(
            "whether it is their turn to send out a worker",
            lambda scene: scene.state.next_seat == scene.player.seat,
        ),
        "goals": Term("their declared goals", lambda scene: len(scene.player.declared)),
        "joined": Term(
            "the buildings in their largest group that is joined edge to edge",
            lambda scene: largest_group(
                {site.square for site in scene.player.sites}, scene.state.board.edge_to_edge.__getitem__
            ),
        ),
        "built": Term(
            "how many of that building stand on the board; or of all",
            lambda scene, id_: sum(
                id_ in (None, each) for player in scene.state.players for each in player.owned
            ),
            "building",
            is_optional=True,
        ),
    }
    occasion_terms: ClassVar[Mapping[str, Term]] = {
        **OCCASION_TERMS,
        "touching": Term("like `beside`, without the diagonal squares", _touching, "neighbour"),
        "column": Term("the square's column, where A is 1", lambda scene: scene.occasion.details.column),
        "row": Term("its row", lambda scene: scene.occasion.details.row),
        "used": Term("how many buildings the worker uses", lambda scene: scene.occasion.details.used),
        "gathered": Term(
            "how much of that good the square's terrain gives; or of all",
            lambda scene, good: sum(
                scene.state.board.yields[scene.occasion.details.square].get(each, 0)
                for each in goods_in(scene, good)
            ),
            "good",
            is_optional=True,
        ),
        "cost": Term("how much of that good the building costs; or of all", _cost, "good", is_optional=True),
        "printed": Term(
            "the points printed on it", lambda scene: scene.state.rules.buildings[scene.occasion.building].vp
        ),
    }

    def groups(self, rules: Rules) -> Mapping[str, list[str]]:
        return {ANY_GOOD: list(TOKENS), "resource": list(RESOURCES), "food": list(FOOD)}

    def ids(self, rules: Rules, kind: str) -> Names:
        if kind == "neighbour":
            shown = {id_: each.name for id_, each in rules.buildings.items() if each.name}
            return Names("terrain or building", [*TERRAINS.values(), *_NEIGHBOURS, *rules.buildings], shown)
        return rules.building_names if kind == "building" else super().ids(rules, kind)

    def taken_words(self, rules: Rules) -> list[Names]:
        return [GOODS, rules.building_names, rules.goal_names]

    def starter(self, state: State) -> int:
        return state.start_seat

    def owned(self, state: State, player: Player) -> list[Occasion]:
        placed = [(site.square, site.building) for site in player.sites]
        return [
            square_occasion(state, at, player.seat, id_)
            for at, id_ in (*placed, *((None, id_) for id_ in player.unplaced))
        ]

    def available(self, state: State, goods: Goods) -> Goods:
        points = {POINTS: goods[POINTS]} if POINTS in goods else {}
        return available(supply_left(state), without_points(goods)) | points

    def after_transfer(self, state: State, player: Player, ctx: Context) -> None:
        note_payment(state, player, ctx)
        note_gain(state, player, ctx)
