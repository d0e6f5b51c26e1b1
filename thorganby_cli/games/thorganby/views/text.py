"""Thorganby's table: the homes, the common area, storage and the tiles left."""

from collections import defaultdict

from msgspec import Struct

from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.words import amount, amounts, listed, plural
from thorganby_cli.games.thorganby.descriptions import plan_in_words
from thorganby_cli.games.thorganby.hexes import Hex, coordinates, label
from thorganby_cli.games.thorganby.lines import Build, Settle, Terrain
from thorganby_cli.games.thorganby.moves.housing import population
from thorganby_cli.games.thorganby.moves.piles import tiles_left
from thorganby_cli.games.thorganby.moves.storage import overflow, spaces, stored
from thorganby_cli.games.thorganby.state import Area, Cart, Player, State
from thorganby_cli.games.thorganby.views.text_hexes import panels, pitch_for
from thorganby_cli.render.text import (
    Heading,
    clipped,
    display_width,
    paragraphs,
    side_by_side,
    stacked,
    wrapped,
)

_SETTLER = "@"
_MORE = "+"
_MOST_NOTES = 3
_MOST_DRAWN_SETTLERS = 4
_INDENT = "  "


class _Note(Struct):
    """Something that lies on a hex, worded briefly for the hex and in full for the legend."""

    brief: str
    full: str


def draw(state: State, width: int) -> list[str]:
    homes = [area_text(state, player.home, width) for player in state.players]
    return stacked(
        [
            side_by_side(homes, width),
            area_text(state, state.common, width),
            _key(state, width),
            [line for player in state.players for line in _village(state, player, width)],
            tiles_text(state, width),
        ]
    )


def sketch(state: State, line: Line, width: int) -> list[str]:
    if not isinstance(line, Settle | Terrain | Build):
        return []
    player = state.player(line.player)
    return area_text(state, player.home if isinstance(line, Settle) else state.area(player, line.area), width)


def area_text(state: State, area: Area, width: int) -> list[str]:
    title = Heading(clipped(area.title if area.is_home else area.title.capitalize(), width))
    if not area.terrain:
        return [title, f"{_INDENT}no terrain yet"]
    pitch = pitch_for([coordinates(hex_) for hex_ in area.terrain], width)
    notes = _notes(state, area)
    legend = _Legend(area, room=pitch - 1)
    cells = {coordinates(hex_): legend.cell(hex_, notes[hex_]) for hex_ in sorted(area.terrain)}
    strips = panels(cells, pitch, width)
    if len(strips) > 1:
        strips = [[f"Part {n} of {len(strips)}, from the left", *strip] for n, strip in enumerate(strips, 1)]
    drawing = stacked(strips)
    # A home's legend stays under its hexes, so that it takes no room from the next home.
    return [title, *drawing, *legend.text(max(map(display_width, drawing)) if area.is_home else width)]


def _notes(state: State, area: Area) -> dict[Hex, list[_Note]]:
    notes: dict[Hex, list[_Note]] = defaultdict(list)
    for hex_, building in area.buildings.items():
        for seat, count in state.crews.get(building, {}).items():
            player = state.players[seat]
            crew = _SETTLER * count if count <= _MOST_DRAWN_SETTLERS else f"{count}{_SETTLER}"
            brief = crew if area.is_home else f"{player.name} {crew}"
            notes[hex_].append(_Note(brief, f"{plural(count, 'settler')} of {player.name}'s"))
    if not area.is_home:
        for player in state.players:
            for hex_, stash in player.on_hexes.items():
                for goods in (amount(count, good) for good, count in stash.goods.items() if count):
                    notes[hex_].append(_Note(f"{player.name} {goods}", f"{player.name}'s {goods}"))
            for cart in player.carts:
                if cart.at is not None:
                    name = cart_name(player, cart)
                    notes[cart.at].append(_Note(f"{player.name} {name}", f"{player.name}'s {name}"))
    for hex_, building in area.buildings.items():  # last, since tokens matter more where room is short
        if building.name:
            notes[hex_].append(_Note(f'"{building.name}"', f'called "{building.name}"'))
        for hex_ in building.more:
            notes[hex_].append(
                _Note(f"({label(building.hex)})", f"part of the building on {label(building.hex)}")
            )
    return notes


class _Legend:
    """Fits text into an area's hexes, and keeps what it had to cut short or leave out."""

    def __init__(self, area: Area, room: int) -> None:
        self._area = area
        self._room = room
        self._short: dict[str, str] = {}
        self._left_out: list[str] = []

    def cell(self, hex_: Hex, notes: list[_Note]) -> list[str]:
        name = shown = label(hex_)
        fitting = [note for note in notes if display_width(note.brief) <= self._room][:_MOST_NOTES]
        rest = "; ".join(note.full for note in notes if note not in fitting)
        if len(name + _MORE) > self._room:
            shown = f"#{len(self._left_out) + 1}"
            self._left_out.append(f"{shown} is {name}{rest and ': '}{rest}")
        elif rest:
            shown += _MORE
            self._left_out.append(f"{shown} {rest}")
        terrain, building = self._area.terrain[hex_], self._area.building_on(hex_)
        kind = self._fitted(building.kind.upper(), building.kind) if building else ""
        return [shown, self._fitted(terrain, terrain), kind, *(note.brief for note in fitting)]

    def _fitted(self, text: str, meaning: str) -> str:
        if display_width(text) <= self._room:
            return text
        short, number = clipped(text, self._room, "."), 1
        while self._short.setdefault(short, meaning) != meaning:
            number += 1
            short = clipped(text, self._room, f".{number}")
        return short

    def text(self, width: int) -> list[str]:
        shortened = ", ".join(f"{short} = {meaning}" for short, meaning in self._short.items())
        entries = filter(None, [shortened, *self._left_out])
        return paragraphs(entries, width, _INDENT, _INDENT * 2)


def _key(state: State, width: int) -> list[str]:
    return wrapped(f"Each {_SETTLER} is a settler committed this round.", width) if state.crews else []


def cart_name(player: Player, cart: Cart) -> str:
    return f"cart {cart.number}" if len(player.carts) > 1 else "cart"


def _village(state: State, player: Player, width: int) -> list[str]:
    rules = state.rules
    people = f"{plural(population(rules, player.houses), 'settler')}, {plural(player.houses, 'house')}"
    storage = f"storage {stored(rules, player)} of {spaces(rules, player)}"
    if (excess := overflow(rules, player)) > 0:
        storage += f", {excess} too many"
    held = {good: player.holds.goods.get(good, 0) for good in rules.goods}
    facts = [f"{storage}: {amounts(held, 'empty')}"]
    for cart in player.carts:
        facts.append(f"{cart_name(player, cart)} at {cart.where}: {amounts(cart.load.goods, 'empty')}")
    if state.phase == "plan" and player.plan is not None:
        facts.append(f"plan: {plan_in_words(player.plan)}")
    if player.objectives:
        facts.append(f"objectives: {listed(player.objectives)}")
    if player.home.unplaced:
        facts.append(f"buildings on unrecorded hexes: {listed(player.home.unplaced)}")
    lines = paragraphs(facts, width, _INDENT, _INDENT * 2)
    return [Heading(f"{player.name}{' (has left)' if player.seat in state.absent else ''}: {people}"), *lines]


def tiles_text(state: State, width: int) -> list[str]:
    ending = f"; round {state.last_round} is the last" if state.last_round else ""
    lines: list[str] = [
        Heading(f"Tiles left: {tiles_left(state) if state.rules.eras else 'not counted'}{ending}")
    ]
    for number, piles in enumerate(zip(*state.piles.values(), strict=True), 1):
        if tiles := [tile if n == 1 else f"{tile} x{n}" for pile in piles for tile, n in pile.items() if n]:
            lines += wrapped(listed(tiles, most=len(tiles)), width, f"{_INDENT}era {number}: ")
    if state.unseen_tiles:
        lines.append(f"{_INDENT}less {plural(state.unseen_tiles, 'tile')} that nobody saw")
    return lines
