"""What a bot thinks a tile is worth in each area, in points. These are opinions, not rules."""

from thorganby_cli.engine.events import Goods
from thorganby_cli.games.thorganby.bots.restrictions import in_placing
from thorganby_cli.games.thorganby.bots.wants import Style, open_objectives, rounds_left
from thorganby_cli.games.thorganby.moves.housing import population
from thorganby_cli.games.thorganby.state import Area, Player, State

_HOME_WORKPLACE = 2.0
_COMMON_WORKPLACE = 1.6
_HOME_TERRAIN = 2.0
_COMMON_TERRAIN = 0.8
_NEEDED_TERRAIN = 2.5
_GOOD = 0.4
_SPACE = 0.5
_HABIT = 100
"""Enough to outweigh all else, for a bot that always prefers one area."""
_GO_HOME = 0.5
"""The share of building tiles that are expected to find a place in a home."""


def building_merit(state: State, player: Player, style: Style, id_: str, area: Area) -> float:
    """The value of a building in an area.

    It scores at home, but may need a shared crew in the common area.
    """
    rules, kind = state.rules, state.rules.buildings[id_]
    merit = _habit(style, id_, area) - _goods(state, kind.cost)
    works = bool(kind.settlers and kind.makes) and rounds_left(state) > 1
    if not area.is_home:
        return merit + _COMMON_WORKPLACE * (works and rules.carts.count > 0)
    owned = player.home.kinds().get(id_, 0)
    merit += sum(
        card.vp / 2 for card in open_objectives(state, player) if card.needs.buildings.get(id_, 0) > owned
    )
    staffed = works and kind.settlers <= population(rules, min(player.houses + 1, rules.house.max))
    return merit + kind.vp + _SPACE * kind.storage + _HOME_WORKPLACE * staffed


def terrain_merit(state: State, style: Style, terrain: str, area: Area) -> float:
    """The value of terrain: room for scoring buildings at home, or fewer wasted tiles in the common area."""
    bonuses = state.rules.placement_bonus
    bonus = (bonuses.home if area.is_home else bonuses.common).get(terrain, {})
    merit = _habit(style, terrain, area) + _goods(state, bonus)
    if area.is_home:
        return merit + _HOME_TERRAIN / (1 + area.counted.count(terrain))
    return merit + (_NEEDED_TERRAIN if _is_short_of(state, terrain) else _COMMON_TERRAIN)


def _is_short_of(state: State, terrain: str) -> bool:
    """Whether the common area lacks this terrain for the buildings that are drawn before more of it is."""
    rules, common = state.rules, state.common
    eras = [number for number, era in enumerate(state.piles["terrain"]) if terrain in era]
    end = eras[1] if eras[1:] and rules.era_advance == "together" else None
    to_come = state.piles["buildings"][:end] if rules.eras else [dict.fromkeys(rules.buildings, 1)]
    kinds = [(rules.buildings[id_], count) for era in to_come for id_, count in era.items()]
    wanted = sum(count * kind.size / len(kind.terrain) for kind, count in kinds if terrain in kind.terrain)
    free = sum(found == terrain and not common.building_on(hex_) for hex_, found in common.terrain.items())
    return free < wanted * (1 - _GO_HOME)


def _habit(style: Style, tile: str, area: Area) -> float:
    if style.avoids(in_placing(tile, area)):
        return -2 * _HABIT
    return -_HABIT if style.cooperates and area.is_home else 0


def _goods(state: State, goods: Goods) -> float:
    return sum(count * (_GOOD + state.rules.good_points[good]) for good, count in goods.items())
