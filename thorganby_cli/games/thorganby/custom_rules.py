"""What Thorganby offers its custom rules."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple, get_args

from msgspec.structs import replace

from thorganby_cli.custom.actions import CustomMove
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
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Goods, Stash
from thorganby_cli.engine.names import Names
from thorganby_cli.games.thorganby.hexes import STEPS, Hex, label
from thorganby_cli.games.thorganby.moves.housing import free_settlers, population
from thorganby_cli.games.thorganby.moves.phases import wrong_phase
from thorganby_cli.games.thorganby.moves.storage import spaces
from thorganby_cli.games.thorganby.ruleset import TIERS, Rules
from thorganby_cli.games.thorganby.state import COMMON, HOME, Area, Building, Phase, Player, State

_OF_A_TILE = ("terrain", "area", "own", "beside", "uses_here")
_OF_A_BUILDING = ("building", *_OF_A_TILE)
_OF_A_CREW = (*_OF_A_BUILDING, "sent", "sent_common")
_OWN_WORDS = Names("word", ("same", "homeward", "last", HOME, COMMON))


def tile_occasion(
    area: Area, hexes: Sequence[Hex], owner: int | None, terrain: str = "", building: str = ""
) -> Occasion:
    """A terrain tile or a building on those hexes. The terrain of a building is that of its first hex."""

    def beside(seat: int) -> Iterator[list[str]]:
        for near in {hex_ + step for hex_ in hexes for step in STEPS}.difference(hexes):
            standing = area.building_on(near)
            yield [area.terrain.get(near, ""), *([standing.kind, "building"] if standing else [])]

    ground = terrain or (area.terrain.get(hexes[0], "") if hexes else "")
    place = (f"{area.seat + 1}:" if area.seat is not None else "") + label(min(hexes)) if hexes else ""
    return Occasion(
        place=place, building=building, terrain=ground, area=area.where, owner=owner, beside=beside
    )


def building_occasion(state: State, building: Building) -> Occasion:
    area = state.common if building.home is None else state.players[building.home].home
    owner = building.placed_by if building.home is None else building.home
    return tile_occasion(area, building.hexes, owner, building=building.kind)


class _Crews(NamedTuple):
    """The `details` of an occasion that is about a building's settlers. A crew is its settlers by seat."""

    here: Mapping[int, int]
    everywhere: Mapping[Building, Mapping[int, int]]


def crew_occasion(state: State, building: Building, crews: Mapping[Building, Mapping[int, int]]) -> Occasion:
    """A building with its settlers. `crews` has those of every building, by seat."""
    return replace(building_occasion(state, building), details=_Crews(crews.get(building, {}), crews))


def _sent_common(scene: Scene) -> int:
    crews = scene.occasion.details.everywhere.items()
    return sum(crew.get(scene.player.seat, 0) for building, crew in crews if building.home is None)


class CartStep(NamedTuple):
    """The `details` of an occasion that is about a cart. `number` counts its steps in the round, from 1."""

    load: Goods
    number: int


def cart_occasion(state: State, player: Player, at: Hex | None, step: CartStep) -> Occasion:
    if at is None:
        return Occasion(area=HOME, owner=player.seat, details=step)
    building = state.common.building_on(at)
    here = building_occasion(state, building) if building else tile_occasion(state.common, [at], None)
    return replace(here, terrain=state.common.terrain.get(at, ""), details=step)


def _planned(scene: Scene) -> int:
    """While the plans are secret, only the one that is being judged is known."""
    if scene.state.phase != "plan":
        return sum((scene.player.plan or {}).values())
    crews = scene.occasion.details.everywhere.values() if isinstance(scene.occasion.details, _Crews) else ()
    return sum(crew.get(scene.player.seat, 0) for crew in crews)


def _lying(scene: Scene, good: str | None) -> int:
    stashes = scene.player.on_hexes.values()
    return sum(stash.goods.get(each, 0) for stash in stashes for each in goods_in(scene, good))


def _lost_allocations(scene: Scene) -> int:
    player, crews = scene.player, scene.state.crews
    plan = player.plan if player.plan and player.lost else {}
    return sum(crews.get(building, {}).get(player.seat, 0) < sent for building, sent in plan.items())


def _joined(scene: Scene, terrain: str | None) -> int:
    ground = scene.player.home.terrain
    return largest_group(
        set(ground) if terrain is None else {at for at in ground if ground[at] == terrain},
        lambda at: (at + step for step in STEPS),
    )


def _era(scene: Scene) -> int:
    piles = scene.state.piles
    left = (number for number, era in enumerate(zip(*piles.values(), strict=True), 1) if any(era))
    return next(left, max(len(scene.state.rules.eras), 1))


def _hexes(area: Area, terrain: str | None) -> int:
    return sum(terrain in (None, each) for each in area.terrain.values())


def _in_common(scene: Scene, kind: str | None, seats: Container[int | None] | None = None) -> int:
    standing = scene.state.common.buildings.values()
    return sum(kind in (None, each.kind) and (seats is None or each.placed_by in seats) for each in standing)


class ThorganbyVocabulary(Vocabulary):
    note = (
        "The groups of goods are `any`, `raw`, `intermediate` and `advanced`. A neighbour is a terrain, "
        "a kind of building, or `building` for any. `held` counts what is in storage, and `owns` and "
        "`different` what is in the player's home."
    )
    phases = get_args(Phase)
    moments: ClassVar[Mapping[str, Moment]] = {
        SETUP: Moment("once, when everyone has settled", (*AMOUNTS, "set")),
        ROUND_START: Moment("as a round begins", (*AMOUNTS, "from", "set")),
        "terrain": Moment("to a player who lays a terrain tile", (*AMOUNTS, "forbid", "first"), _OF_A_TILE),
        "build": Moment(
            "to a player who places a building tile", (*AMOUNTS, "forbid", "first"), _OF_A_BUILDING
        ),
        "plan": Moment("to each allocation of a plan or a redirect", ("forbid",), _OF_A_CREW),
        "produce": Moment(
            "after a building has worked, to each player who worked it",
            (*AMOUNTS, "first"),
            (*_OF_A_CREW, "partners", "lead", "owner_sent"),
        ),
        "house": Moment("to a player who builds a house", (*AMOUNTS, "forbid", "first")),
        "cart": Moment(
            "to a player whose cart takes a step, at the place that it reaches",
            (*AMOUNTS, "forbid", "first"),
            (*_OF_A_BUILDING, "built_on", "carried", "steps"),
        ),
        EVENT: replace(EVENT_MOMENT, fields=(*EVENT_MOMENT.fields, "from")),
        ACTION: Moment("when a player chooses, in phase 7", ("pay", "gain", "first", "set")),
        ROUND_END: Moment(
            "as a round ends, after the storage check",
            (*AMOUNTS, "from", "first", "ends"),
            (),
            _OF_A_BUILDING,
        ),
        END: Moment("whenever a score is worked out", ("gain",), (), _OF_A_BUILDING),
    }
    terms: ClassVar[Mapping[str, Term]] = {
        **TERMS,
        "era": Term("the earliest era with tiles left, from 1; then the last", _era),
        "final": Term("whether the final tile has been placed", lambda scene: bool(scene.state.last_round)),
        "settlers": Term(
            "the player's settlers", lambda scene: population(scene.state.rules, scene.player.houses)
        ),
        "houses": Term("their houses", lambda scene: scene.player.houses),
        "planned": Term(
            "the settlers in their plan for this round; another's is 0 while it is secret", _planned
        ),
        "free": Term(
            "their settlers who could still build a house in this round",
            lambda scene: (
                free_settlers(scene.state.rules, scene.player) if scene.state.phase == "actions" else 0
            ),
        ),
        "lost": Term("their settlers who were lost in this round", lambda scene: scene.player.lost),
        "lost_allocations": Term(
            "the allocations of theirs that lost settlers in this round", _lost_allocations
        ),
        "objectives": Term(
            "the objectives that they have claimed", lambda scene: len(scene.player.objectives)
        ),
        "joined": Term(
            "the hexes in the largest joined area of that terrain in their home; or of all",
            _joined,
            "terrain",
            is_optional=True,
        ),
        "spaces": Term("their storage spaces", lambda scene: spaces(scene.state.rules, scene.player)),
        "away": Term(
            "their goods on common hexes and on carts",
            lambda scene: sum(sum(each.goods.values()) for each in scene.player.away),
        ),
        "lying": Term(
            "how much of that good they have on common hexes; or of all", _lying, "good", is_optional=True
        ),
        "hexes": Term(
            "the hexes of that terrain in their home; or of all",
            lambda scene, id_: _hexes(scene.player.home, id_),
            "terrain",
            is_optional=True,
        ),
        "common_hexes": Term(
            "the same, in the common area",
            lambda scene, id_: _hexes(scene.state.common, id_),
            "terrain",
            is_optional=True,
        ),
        "common": Term(
            "how many of that building stand in the common area; or of all",
            _in_common,
            "building",
            is_optional=True,
        ),
        "placed": Term(
            "how many of those the player placed",
            lambda scene, id_: _in_common(scene, id_, [scene.player.seat]),
            "building",
            is_optional=True,
        ),
    }
    occasion_terms: ClassVar[Mapping[str, Term]] = {
        **OCCASION_TERMS,
        "terrain": Term(
            "the tile's terrain, or that under the building",
            lambda scene: scene.occasion.terrain,
            gives="terrain",
        ),
        "area": Term("`'home'` or `'common'`", lambda scene: scene.occasion.area, gives="area"),
        "sent": Term(
            "the player's settlers at the building",
            lambda scene: scene.occasion.details.here.get(scene.player.seat, 0),
        ),
        "sent_common": Term("their settlers in the whole common area", _sent_common),
        "lead": Term(
            "whether the player was the first to commit settlers to it",
            lambda scene: next(iter(scene.occasion.details.here), None) == scene.player.seat,
        ),
        "owner_sent": Term(
            "the settlers there of whoever placed it",
            lambda scene: scene.occasion.details.here.get(scene.occasion.owner, 0),
        ),
        "built_on": Term("whether a building stands there", lambda scene: bool(scene.occasion.building)),
        "steps": Term(
            "the cart's steps in this round, with this one", lambda scene: scene.occasion.details.number
        ),
        "carried": Term(
            "how much of that good the cart carried on the step; or of all",
            lambda scene, good: sum(
                scene.occasion.details.load.get(each, 0) for each in goods_in(scene, good)
            ),
            "good",
            is_optional=True,
        ),
        "partners": Term(
            "the other players who worked the building",
            lambda scene: len(scene.occasion.details.here.keys() - {scene.player.seat}),
        ),
    }

    def groups(self, rules: Rules) -> Mapping[str, list[str]]:
        tiers = {str(tier): [id_ for id_, good in rules.goods.items() if good.tier == tier] for tier in TIERS}
        return {
            name: goods
            for name, goods in (tiers | {ANY_GOOD: list(rules.goods)}).items()
            if name == ANY_GOOD or name not in rules.goods
        }

    def ids(self, rules: Rules, kind: str) -> Names:
        if kind == "neighbour":
            shown = {id_: each.name for id_, each in rules.buildings.items() if each.name}
            return Names("terrain or building", [*rules.terrains, *rules.buildings, "building"], shown)
        own = {
            "building": rules.kind_names,
            "terrain": rules.terrain_names,
            "area": Names("area", (HOME, COMMON)),
        }
        return own[kind] if kind in own else super().ids(rules, kind)

    def taken_words(self, rules: Rules) -> list[Names]:
        return [_OWN_WORDS, rules.good_names, rules.kind_names, rules.terrain_names, rules.objective_names]

    def starter(self, state: State) -> int:
        return state.active_seat

    def in_common(self, player: Player) -> list[Stash]:
        return [player.on_hexes[at] for at in sorted(player.on_hexes)]

    def owned(self, state: State, player: Player) -> list[Occasion]:
        unplaced = (
            tile_occasion(player.home, (), player.seat, building=kind) for kind in player.home.unplaced
        )
        return [*(building_occasion(state, each) for each in player.home.buildings.values()), *unplaced]


class ActionMove(CustomMove):
    phase: ClassVar[Phase] = "actions"

    @classmethod
    def timing_fault(cls, state: State, player: Player) -> Refusal | None:
        return (
            None
            if state.phase == cls.phase
            else wrong_phase(state, "this is not the time for a custom action")
        )
