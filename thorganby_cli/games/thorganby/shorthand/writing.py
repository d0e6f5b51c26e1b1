"""From a line to its shortest words."""

from thorganby_cli.engine.abbreviations import shortest, write_amounts, write_text
from thorganby_cli.engine.lines import Line, type_of
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.words import amounts, listed
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import label
from thorganby_cli.games.thorganby.lines import each_hex, site_in_words
from thorganby_cli.games.thorganby.shorthand.reading import AREAS, likely_tiles, rewordings, usual_crew
from thorganby_cli.games.thorganby.state import COMMON, HOME, Building, State


def write_place(place: str) -> str:
    return place.lower().replace(",", "x")


def hex_word(area: str, at: str) -> str:
    return f"{'h' if area == HOME else ''}{write_place(at)}"


def site_words(area: str, at: lines.Site) -> list[str]:
    """Only a tile's first hex says that it is at home."""
    return [hex_word(COMMON if index else area, hex_) for index, hex_ in enumerate(each_hex(at))]


def target_word(building: Building) -> str:
    """A building as a plan names it."""
    return hex_word(COMMON if building.home is None else HOME, label(building.hex))


def name_words(name: str | None) -> list[str]:
    return [] if name is None else [f"name:{write_text(name)}"]


def write(state: State, line: Line) -> list[str]:
    terrains, kinds = state.rules.terrain_names, state.rules.kind_names
    last = ["last"] if isinstance(line, lines.TileLine | lines.Unseen) and line.last else []
    match line:
        case lines.Settle():
            words = [
                w
                for b in line.buildings
                for w in (shortest(b.building, kinds), *site_words(COMMON, b.at), *name_words(b.name))
            ]
            return words or ["settle"]
        case lines.Terrain() if line.at:
            return [*_tile_words(state, line.terrain, terrains, line), *last]
        case lines.Build():
            return [*_tile_words(state, line.building, kinds, line), *name_words(line.name), *last]
        case lines.DiscardTile():
            return ["d", shortest(line.tile, terrains, kinds), *last]
        case lines.Unseen():
            return ["unseen", *last]
        case lines.Plan() | lines.Redirect():
            redirects = isinstance(line, lines.Redirect)
            words = [allocation_word(state, state.buildings[a.to], a.settlers, redirects) for a in line.send]
            return (["redirect"] if redirects else []) + (words or ["-"])
        case lines.Objective():
            return ["objective", shortest(line.objective, state.rules.objective_names)]
        case lines.Produce():
            return ["produce", *(_ordered(state, state.buildings[place]) for place in line.order)]
        case lines.Cart() | lines.Load() | lines.Unload():
            return _action(state, line, f"c:{line.cart}" if state.rules.carts.count > 1 else "c")
        case lines.House() | lines.Discard():
            return _action(state, line, "")
    return ["."]


def _tile_words(state: State, tile: str, names: Names, line: lines.Terrain | lines.Build) -> list[str]:
    rivals = [other for other in likely_tiles(state.rules, len(each_hex(line.at))) if other is not names]
    return [shortest(tile, names, *rivals), *site_words(line.area, line.at)]


def describe(state: State, line: Line) -> str:
    match line:
        case lines.Settle():
            return f"starts with {listed(f'{b.building} on {site_in_words(b.at)}' for b in line.buildings)}"
        case lines.Terrain():
            return f"lays {line.terrain} on {line.area} {' '.join(line.at)}"
        case lines.Build():
            return f"places the {line.building} on {line.area} {site_in_words(line.at)}"
        case lines.DiscardTile():
            return f"discards the {line.tile} tile"
        case lines.Plan() | lines.Redirect():
            verb = "sends" if isinstance(line, lines.Plan) else "redirects"
            return f"{verb} {listed(f'{each.settlers} to {each.to}' for each in line.send) or 'nobody'}"
        case lines.Objective():
            return f"claims {line.objective}"
        case lines.Cart():
            return f"moves {f'cart {line.cart}' if state.rules.carts.count > 1 else 'the cart'} to {line.to}"
        case lines.Load() | lines.Unload() if state.rules.carts.count > 1:
            way = "onto" if isinstance(line, lines.Load) else "from"
            return f"{type_of(line)}s {amounts(line.goods)} {way} cart {line.cart}"
        case lines.Load() | lines.Unload() | lines.Discard():
            return f"{type_of(line)}s {amounts(line.goods)}"
    return "builds a house"


def continuation(state: State, before: Line, line: Line) -> list[str]:
    """One entry holds a run of one player's phase 7 lines, while they keep to one cart."""
    carting = (lines.Cart, lines.Load, lines.Unload)
    if not isinstance(before, carting) or not isinstance(line, (*carting, lines.House, lines.Discard)):
        return []
    if before.player != line.player or getattr(line, "cart", before.cart) != before.cart:
        return []
    words = _action(state, line, "c") if getattr(line, "goods", True) else []
    last_word = _action(state, before, "c")[-1]
    senses = words and rewordings(state, ["c", last_word, *words], 2)
    return [senses[0], *words[1:]] if senses else words


def _action(state: State, line: Line, cart: str) -> list[str]:
    match line:
        case lines.Cart():
            return [cart, "h" if line.to == HOME else write_place(line.to)]
        case lines.Load() | lines.Unload() if line.goods:
            first, *rest = write_amounts(line.goods, state.rules.good_names, ones=True)
            return [
                *([] if cart == "c" else [cart]),
                f"{'+' if isinstance(line, lines.Load) else '-'}{first}",
                *rest,
            ]
        case lines.Discard():
            return ["d", *write_amounts(line.goods, state.rules.good_names, ones=True)]
    return ["h"] if isinstance(line, lines.House) else []


def allocation_word(state: State, building: Building, sent: int, redirects: bool = False) -> str:
    whole = sent == usual_crew(state, building, redirects)
    return target_word(building) + ("" if whole else f"/{sent}")


def _ordered(state: State, building: Building) -> str:
    at = write_place(label(building.hex))
    if sum(building.hex in other.hexes for other in state.activated) == 1:
        return at
    return f"{shortest(building.place.partition(':')[0], state.names, AREAS)}:{at}"
