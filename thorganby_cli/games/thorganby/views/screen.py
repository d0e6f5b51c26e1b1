"""Thorganby on the prompt's screen."""

from collections.abc import Iterator

from thorganby_cli.engine.lines import Line
from thorganby_cli.games.thorganby.hexes import label
from thorganby_cli.games.thorganby.lines import Build, Settle, Terrain
from thorganby_cli.games.thorganby.moves.housing import population
from thorganby_cli.games.thorganby.moves.phases import awaited
from thorganby_cli.games.thorganby.moves.storage import overflow, spaces, stored
from thorganby_cli.games.thorganby.state import Area, Player, State
from thorganby_cli.games.thorganby.views import text_hexes
from thorganby_cli.games.thorganby.views.reveal import announcement
from thorganby_cli.games.thorganby.views.text import area_text, cart_name, tiles_text
from thorganby_cli.render.text import breadth, packed, wrapped

__all__ = ["announcement", "board", "holdings"]

_NARROWEST_LIST = 24
_LETTERS = {4: 12, 6: 3}
"""How much of each good's name is shown, by the most columns of goods. With more columns, 2 letters."""


def board(state: State, latest: Line | None, width: int, height: int) -> list[str]:
    """The first layout in which everything fits, or else as much of the last one as does."""
    for blocks in _layouts(state, latest, width, height):
        lines, left_out = packed(blocks, width, height)
        if not left_out:
            break
    tiles = tiles_text(state, width)
    return lines + next((each for each in (tiles, tiles[:1]) if len(lines + each) <= height), [])


def _areas(state: State, latest: Line | None) -> list[Area]:
    """The areas with terrain: first the one that just changed, then those that the next entry needs."""
    players = [*awaited(state), *state.present]
    areas = [state.common, *(player.home for player in players)]
    if isinstance(latest, Terrain | Build | Settle):
        player = state.player(latest.player)
        areas.insert(0, player.home if isinstance(latest, Settle) else state.area(player, latest.area))
    return [area for area in dict.fromkeys(areas) if area.terrain]


def _layouts(state: State, latest: Line | None, width: int, height: int) -> Iterator[list[list[str]]]:
    """The layouts, from the most detailed to the least. The common area is always on the left."""
    areas = _areas(state, latest)
    compact = {area: _compact(state, area, latest, width, height) for area in areas}
    steady = sorted(areas, key=lambda area: -1 if area.seat is None else area.seat)
    tallest = max(map(len, compact.values()), default=0)
    if height > tallest * 3:  # otherwise there is no need to try: a full hex takes 4 lines
        full = {area: area_text(state, area, width) for area in areas}
        yield [full[area] for area in steady]
        yield [(compact if area.is_home else full)[area] for area in steady]
    if height > tallest * 2:
        outlined = {
            area: [title, *(text_hexes.outlined(state, area, width) or rows)]
            for area, (title, *rows) in compact.items()
        }
        yield [outlined[area] for area in steady]
        yield [(compact if area.is_home else outlined)[area] for area in steady]
    yield [compact[area] for area in steady]
    for count in range(len(areas) - 1, 0, -1):
        drawn = [compact[area] for area in steady if area in areas[:count] or not area.is_home]
        beside = width - breadth(drawn[0]) - 2
        for room in (beside, width) if beside >= _NARROWEST_LIST else (width,):
            yield drawn + [_listed(state, area, room) for area in areas[count:] if area.is_home]
    room = max(width - sum(breadth(compact[area]) + 2 for area in areas[:2]), _NARROWEST_LIST)
    drawn = [compact[area] for area in steady if area in areas[:2]]
    yield drawn + [_listed(state, area, room) for area in areas[2:]]


def _compact(state: State, area: Area, latest: Line | None, width: int, height: int) -> list[str]:
    newest = next(
        reversed(area.terrain if isinstance(latest, Terrain) or not area.buildings else area.buildings)
    )
    lines, is_whole = text_hexes.drawing(state, area, newest, width, height - 1)
    title = area.title if area.is_home else area.title.capitalize()
    return [title if is_whole else f"{title}, in part: see .state", *lines]


def _listed(state: State, area: Area, width: int) -> list[str]:
    return wrapped(" ".join(text_hexes.buildings(state, area)) or "-", width, f"{area.name}: ", "  ")


def holdings(state: State) -> list[list[str]]:
    """The players' holdings. A good has a column once somebody stores it."""
    rules = state.rules
    goods = [good for good in rules.goods if any(player.holds.goods.get(good) for player in state.players)]
    letters = next((letters for most, letters in _LETTERS.items() if len(goods) <= most), 2)
    short = {good: text_hexes.abbreviated(good, rules.goods, letters) for good in rules.goods}
    rows = [
        [
            str(population(rules, player.houses)),
            f"{'!' if overflow(rules, player) > 0 else ''}{stored(rules, player)}/{spaces(rules, player)}",
            *(str(player.holds.goods.get(good) or ".") for good in goods),
            _away(player, short),
        ]
        for player in state.players
    ]
    return [
        [
            "settlers",
            "stored",
            *(short[good] for good in goods),
            "carts, hexes" if any(row[-1] for row in rows) else "",
        ],
        *rows,
    ]


def _away(player: Player, short: dict[str, str]) -> str:
    """The carts that are out or loaded, and the goods that lie on hexes."""
    places = {
        f"{cart_name(player, cart)} {cart.where}": cart.load.goods
        for cart in player.carts
        if cart.at is not None or any(cart.load.goods.values())
    }
    places |= {
        label(hex_): stash.goods for hex_, stash in player.on_hexes.items() if any(stash.goods.values())
    }
    return "; ".join(
        " ".join([place, *(f"{count}{short.get(good, good)}" for good, count in goods.items() if count)])
        for place, goods in places.items()
    )
