"""The words that may come next in an entry."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from msgspec.structs import replace

from thorganby_cli.engine.abbreviations import meanings, spelled_amounts
from thorganby_cli.engine.coercion import whole_number
from thorganby_cli.engine.diagnostics import Hint
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import AnyGameMove, legal_among
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import Hex, label
from thorganby_cli.games.thorganby.moves.allocation import PlanMove, SendingMove
from thorganby_cli.games.thorganby.moves.housing import HouseMove, house_cost
from thorganby_cli.games.thorganby.moves.objectives import ObjectiveMove
from thorganby_cli.games.thorganby.moves.phases import awaited
from thorganby_cli.games.thorganby.moves.piles import on_offer
from thorganby_cli.games.thorganby.moves.placement import Placement
from thorganby_cli.games.thorganby.moves.redirection import RedirectMove
from thorganby_cli.games.thorganby.moves.setup import starting_places, starting_range
from thorganby_cli.games.thorganby.moves.storage import DiscardMove, overflow
from thorganby_cli.games.thorganby.moves.tiles import BuildMove, DiscardTileMove, TerrainMove, why_discarded
from thorganby_cli.games.thorganby.moves.transport import CartMove, LoadMove, UnloadMove
from thorganby_cli.games.thorganby.shorthand.actions import ACTIONS, different_carts
from thorganby_cli.games.thorganby.shorthand.reading import DISCARD, read, verb_of
from thorganby_cli.games.thorganby.shorthand.words import spot
from thorganby_cli.games.thorganby.shorthand.writing import (
    allocation_word,
    hex_word,
    write_place,
)
from thorganby_cli.games.thorganby.state import COMMON, Building, Player, State, where

_ACTION_MOVES: dict[type[Line], type[AnyGameMove]] = {
    kind.line_type: kind for kind in (CartMove, LoadMove, UnloadMove, HouseMove, DiscardMove)
}


def completions(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    by_phase = {"setup": _settle_words, "tile": _tile_words, "plan": _plan_words}
    verb = verb_of(state, words[0]) if words else None
    if player in awaited(state) and not verb and not state.finished:
        yield from by_phase.get(state.phase, _action_words)(state, player, words)
    claims = [move.objective for move in ObjectiveMove.legal(state, player)]
    may_redirect = any(RedirectMove.legal(state, player))
    if not words:
        if may_redirect:
            yield Hint("redirect", plural(player.lost, "lost settler"))
        if claims:
            yield Hint("objective", f"claim {listed(claims, 'or')}")
    elif verb == "objective" and not words[1:]:
        yield from (Hint(fold(id_), f"{state.rules.objectives[id_].vp} vp") for id_ in claims)
    elif verb == "redirect" and may_redirect and "-" not in words:
        (line,) = read(state, player, words if words[1:] else [*words, "-"])
        yield from _allocation_words(state, RedirectMove.resolve(state, player, line))


def place_word(hex_: Hex | None) -> str:
    return write_place(where(hex_))


def _settle_words(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    rules, typed = state.rules, list[tuple[str, list[Hex]]]()
    for word in words:
        if (at := spot(word)) and typed:
            typed[-1][1].append(at[1])
        elif len(found := meanings(word, rules.kind_names)) == 1:
            typed.append((found[0][1], []))
    unfinished = typed.pop() if typed and len(typed[-1][1]) < rules.buildings[typed[-1][0]].size else None
    if len(typed) >= starting_range(rules, player.board).max:
        return
    taken, mix = {hex_ for _, hexes in typed for hex_ in hexes}, rules.setup_of(player.board).buildings
    due = None if mix is None else Counter(mix) - Counter(kind for kind, _ in typed)
    places = [
        p
        for p in starting_places(state, player)
        if taken.isdisjoint(p.hexes) and (due is None or due[p.kind])
    ]
    if unfinished:
        hexes = _next_hexes([p for p in places if p.kind == unfinished[0]], unfinished[1])
        yield from (Hint(place_word(hex_), player.home.terrain[hex_]) for hex_ in hexes)
    else:
        yield from (Hint(fold(p.kind), f"on {listed(rules.buildings[p.kind].terrain, 'or')}") for p in places)


def _next_hexes(places: Iterable[Placement], typed: list[Hex]) -> list[Hex]:
    """The hexes that may follow those typed for a building."""
    fitting = (each.hexes if typed else [each.hex] for each in places if set(typed) <= set(each.hexes))
    return list(dict.fromkeys(hex_ for hexes in fitting for hex_ in hexes if hex_ not in typed))


def _tile_words(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    rules = state.rules
    discards = {m.tile: why_discarded(state, m) for m in DiscardTileMove.legal(state, player)}
    if not words:
        for terrain in on_offer(state, "terrain"):
            moves = (
                TerrainMove.in_area(state, player, terrain, area) for area in (state.common, player.home)
            )
            if any(legal_among(state, chain.from_iterable(moves))):
                yield Hint(fold(terrain), "terrain on offer")
        yield from (Hint(fold(move.tile), "building on offer") for move in first_builds(state, player))
        if discards:
            yield Hint("discard", "a tile that fits nowhere")
    elif meanings(words[0], DISCARD):
        yield from (Hint(fold(tile), why) for tile, why in discards.items() if not words[1:])
    for names, tile in meanings(words[0], rules.terrain_names, rules.kind_names) if words else ():
        if names is rules.terrain_names:
            yield from _terrain_hexes(state, player, tile, words[1:])
        elif len(words) <= rules.buildings[tile].size:
            yield from _building_hexes(state, player, tile, words[1:])


def first_builds(state: State, player: Player) -> Iterator[BuildMove]:
    """One legal place for each building on offer in each area. A larger one can have thousands."""
    for kind in on_offer(state, "buildings"):
        for area in (player.home, state.common):
            yield from islice(legal_among(state, BuildMove.in_area(state, player, kind, area)), 1)


def _building_hexes(state: State, player: Player, kind: str, words: list[str]) -> Iterator[Hint]:
    typed = [found for word in words if (found := spot(word))]
    moves = list(legal_among(state, BuildMove.of_kind(state, player, kind)))
    for area in [state.area(player, typed[0][0])] if typed else [player.home, state.common]:
        for hex_ in _next_hexes((m.placement for m in moves if m.area is area), [at for _, at in typed]):
            word = hex_word(COMMON if typed else area.where, label(hex_))
            yield Hint(word, f"{area.terrain[hex_]} in {area.title}")


def _terrain_hexes(state: State, player: Player, terrain: str, words: list[str]) -> Iterator[Hint]:
    typed = [found for word in words if (found := spot(word))]
    laid = {hex_ for _, hex_ in typed}
    for area in [state.area(player, typed[0][0])] if typed else [state.common, player.home]:
        near: set[Hex] = set()
        for move in TerrainMove.in_area(state, player, terrain, area):
            if laid <= set(move.hexes) and not near.issuperset(move.hexes) and move.is_legal(state):
                near.update(move.hexes)
        for hex_ in sorted(near - laid):
            yield Hint(hex_word(COMMON if typed else area.where, label(hex_)), area.title)


def largest_allocations(state: State, move: SendingMove[Any]) -> dict[Building, int]:
    """For each building that the plan can still take in, the most settlers that it can send there."""
    return dict(longer.send[-1] for longer in legal_among(state, move.extensions(state)))


def _allocation_words(state: State, move: SendingMove[Any]) -> Iterator[Hint]:
    for building, sent in largest_allocations(state, move).items():
        word = allocation_word(state, building, sent, isinstance(move, RedirectMove))
        yield Hint(word, f"{building.kind}, needs {move.room(state, building)}")


def _plan_words(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    line = next(iter(read(state, player, words or ["-"])), None)  # another phase's words may give several
    if isinstance(line, lines.Plan) and "-" not in words:
        yield from _allocation_words(state, PlanMove.resolve(state, player, line))
    if not words:
        yield Hint("-", "sends nobody")


def _play_actions(state: State, player: Player, words: list[str]) -> int | None:
    """Apply the words to the state. Returns the cart used, 0 for none, or None at an illegal move."""
    cart = 0
    for line in read(state, player, words) if words else ():
        kind = _ACTION_MOVES.get(type(line))
        if not kind or not (move := kind.resolve(state, player, line)).is_legal(state):
            return None
        move.apply(state, Context())
        cart = getattr(line, "cart", cart)
    return cart


def _action_words(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    last, _, number = words[-1].partition(":") if words else ("", "", "")
    verbs = [action for _, action in meanings(last, ACTIONS)] if last else []
    is_open = verbs in (["cart"], ["discard"])
    state = state.copy()
    player = state.players[player.seat]
    if state.phase != "actions":
        return
    if (cart := _play_actions(state, player, words[:-1] if is_open else words)) is None:
        return
    if verbs == ["cart"]:
        steps = [
            move
            for move in CartMove.legal(state, player)
            if (whole_number(number) or cart) in (0, move.cart.number)
        ]
        for move in steps:
            if different_carts([each.cart for each in steps if each.end == move.end]) == [move.cart]:
                lying = "" if move.end is None else amounts(player.on_hex(move.end).goods, "")
                yield Hint(place_word(move.end), lying)
    elif verbs == ["discard"]:
        for discard in DiscardMove.legal(state, player):
            yield Hint(spelled_amounts(discard.goods)[0], "from storage")
    else:
        yield from _next_actions(state, player, cart)


def _next_actions(state: State, player: Player, cart: int) -> Iterator[Hint]:
    able = different_carts([move.cart for move in CartMove.legal(state, player)])
    for each in able:
        is_meant = each.number == cart or not (cart or able[1:])
        yield Hint("cart" if is_meant else f"cart:{each.number}", f"at {each.where}")
    if any(HouseMove.legal(state, player)):
        yield Hint("house", f"costs {amounts(house_cost(state.rules, player.houses))}")
    if any(DiscardMove.legal(state, player)):
        yield Hint("discard", f"{overflow(state.rules, player)} too many")
    loads = [move for move in LoadMove.legal(state, player) if cart in (0, move.cart.number)]
    if different_carts([move.cart for move in loads])[1:]:
        return
    loads = [move for move in loads if move.cart is loads[0].cart]
    if loads and loads[0].source and replace(loads[0], goods=loads[0].source.goods).is_legal(state):
        yield Hint("+", "load all that is beside the cart")
    else:
        yield from (Hint(f"+{spelled_amounts(move.goods)[0]}", "load it") for move in loads)
