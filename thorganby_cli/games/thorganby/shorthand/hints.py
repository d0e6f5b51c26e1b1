"""What to offer a scorekeeper in this position: next words, whole examples, and reminders."""

from collections.abc import Iterator

from thorganby_cli.engine.abbreviations import meanings, write_amounts
from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.shorthand import Hint
from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.thorganby import lines, placement, tiles, transport
from thorganby_cli.games.thorganby.allocation import workplaces
from thorganby_cli.games.thorganby.hexes import TILE_HEXES, label
from thorganby_cli.games.thorganby.housing import can_build_house, workforce
from thorganby_cli.games.thorganby.phases import awaited
from thorganby_cli.games.thorganby.setup import starting_kinds
from thorganby_cli.games.thorganby.shorthand.reading import ACTIONS, DISCARD, spot
from thorganby_cli.games.thorganby.shorthand.writing import hex_word, target_word, write_place
from thorganby_cli.games.thorganby.state import COMMON, HOME, Player, State, where
from thorganby_cli.games.thorganby.storage import overflow, overflowing


def completions(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    by_phase = {"setup": _settle_words, "tile": _tile_words, "plan": _plan_words}
    return by_phase.get(state.phase, _action_words)(state, player, words)


def _settle_words(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    rules = state.rules
    if words and words[-1] != "settle" and len(found := meanings(words[-1], rules.kind_names)) == 1:
        for hex_ in placement.building_places(rules, player.home, found[0][1]):
            if write_place(label(hex_)) not in words:
                yield Hint(write_place(label(hex_)), player.home.terrain[hex_])
    else:
        yield from (
            Hint(fold(kind), f"on {listed(rules.buildings[kind].terrain, 'or')}")
            for kind in starting_kinds(rules)
        )


def _tile_words(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    rules = state.rules
    if not words or meanings(words[0], DISCARD):
        for pile in tiles.PILES:
            yield from (Hint(fold(tile), f"{pile} on offer") for tile in tiles.on_offer(state, pile))
        yield from [] if words else [Hint("discard", "a tile that fits nowhere")]
        return
    for names, tile in meanings(words[0], rules.terrain_names, rules.kind_names):
        for which in (COMMON, HOME):
            area = state.area(player, which)
            if names is rules.kind_names and len(words) == 1:
                for hex_ in placement.building_places(rules, area, tile):
                    yield Hint(hex_word(which, label(hex_)), f"{area.terrain[hex_]} in {area.title}")
            elif (
                names is rules.terrain_names
                and len(words) <= TILE_HEXES
                and placement.has_room_for(area, tile)
            ):
                yield from _terrain_hexes(state, player, which, words[1:])


def _terrain_hexes(state: State, player: Player, which: str, words: list[str]) -> Iterator[Hint]:
    typed, area = [found for word in words if (found := spot(word))], state.area(player, which)
    if typed and typed[0][0] != which:
        return
    laid = {hex_ for _, hex_ in typed}
    near = {
        hex_ for hexes in placement.terrain_places(state.rules, area) if laid <= set(hexes) for hex_ in hexes
    }
    for hex_ in sorted(near - laid):
        yield Hint(hex_word(COMMON if typed else which, label(hex_)), area.title)


def _plan_words(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    for building in workplaces(state, player):
        if target_word(building) not in (word.partition("/")[0] for word in words):
            yield Hint(
                target_word(building),
                f"{building.kind}, needs {state.rules.buildings[building.kind].settlers}",
            )
    yield from [] if words else [Hint("-", "sends nobody")]


def _action_words(state: State, player: Player, words: list[str]) -> Iterator[Hint]:
    verb = [action for _, action in meanings(words[-1].partition(":")[0], ACTIONS)] if words else []
    if verb == ["cart"]:
        ends = {end: None for cart in player.carts for end in transport.destinations(state, cart.at)}
        for end in ends:
            pile = nonzero(player.piles[end].goods) if end in player.piles else {}
            yield Hint(write_place(where(end)), amounts(pile, ""))
    elif verb == ["discard"]:
        yield from (
            Hint(f"{count}{fold(good)}", "in storage") for good, count in nonzero(player.holds.goods).items()
        )
    else:
        yield Hint("cart", listed(f"at {cart.where}" for cart in player.carts))
        yield Hint("house", f"costs {amounts(state.rules.house.cost)}")
        yield Hint("discard", f"{max(overflow(state.rules, player), 0)} too many")
        yield Hint("+", "load all that is on the cart's hex")


def examples(state: State) -> Iterator[Hint]:
    player = awaited(state)[0]
    if state.phase == "setup":
        yield from _settle_example(state, player)
    elif state.phase == "tile":
        yield from _tile_examples(state, player)
    elif state.phase == "plan":
        yield from _plan_examples(state, player)
    else:
        if state.phase == "produce":
            yield Hint("produce", "produce now; the entries below do that for you")
        for player in state.clockwise(state.active):
            yield from _action_examples(state, player)
        if not overflowing(state):
            yield Hint(".", "end the round")


def _settle_example(state: State, player: Player) -> Iterator[Hint]:
    rules = state.rules
    chosen: dict[str, str] = {}
    for kind in starting_kinds(rules) * rules.starting_buildings.min:
        free = [
            label(hex_)
            for hex_ in placement.building_places(rules, player.home, kind)
            if label(hex_) not in chosen
        ]
        if free and len(chosen) < rules.starting_buildings.min:
            chosen[free[0]] = kind
    typed = " ".join(f"{fold(kind)} {write_place(at)}" for at, kind in chosen.items())
    yield Hint(
        f"settle {typed}",
        f"starts with {listed(f'{kind} on {at}' for at, kind in chosen.items())}",
        player.name,
    )


def _tile_examples(state: State, player: Player) -> Iterator[Hint]:
    rules = state.rules
    for terrain in tiles.on_offer(state, "terrain")[:1]:
        if hexes := next(placement.terrain_places(rules, state.common), None):
            at = " ".join(write_place(label(hex_)) for hex_ in hexes)
            yield Hint(f"{fold(terrain)} {at}", "lays terrain on those hexes of the common area", player.name)
    kinds = tiles.on_offer(state, "buildings")
    for which, meaning in (
        (HOME, "builds at home: h before a hex means home"),
        (COMMON, "builds in the common area"),
    ):
        places = (
            (k, hex_)
            for k in kinds
            for hex_ in placement.building_places(rules, state.area(player, which), k)
        )
        if found := next(places, None):
            yield Hint(f"{fold(found[0])} {hex_word(which, label(found[1]))}", meaning, player.name)
    for kind in [kind for kind in kinds if not tiles.a_place_for(state, player, "buildings", kind)][:1]:
        yield Hint(f"discard {fold(kind)}", "drew a tile that fits nowhere", player.name)


def _plan_examples(state: State, player: Player) -> Iterator[Hint]:
    settlers = workforce(state.rules, player)
    for building in [
        b for b in workplaces(state, player) if state.rules.buildings[b.kind].settlers <= settlers
    ][:1]:
        needs = state.rules.buildings[building.kind].settlers
        yield Hint(
            target_word(building),
            f"sends the {needs} that the {building.title} needs; list more after it",
            player.name,
        )
        yield Hint(f"{target_word(building)}/1", "sends it just 1", player.name)
    yield Hint("-", "sends nobody", player.name)


def _action_examples(state: State, player: Player) -> Iterator[Hint]:
    for cart in player.carts[:1]:
        if transport.steps_left(state, player, cart):
            for end in transport.destinations(state, cart.at)[:1]:
                yield Hint(
                    f"cart {write_place(where(end))}",
                    "steps the cart; add + to load all that is there",
                    player.name,
                )
    if can_build_house(state.rules, player):
        yield Hint("house", "builds a house", player.name)
    if (excess := overflow(state.rules, player)) > 0:
        goods: Goods = {}
        for good, count in sorted(player.holds.goods.items(), key=lambda held: -held[1]):
            goods[good] = min(count, excess - sum(goods.values()))
        typed = " ".join(write_amounts(nonzero(goods), state.rules.good_names, ones=True))
        yield Hint(f"discard {typed}", f"throws away {amounts(goods)}", player.name, "storage-full")


def remarks(state: State, line: Line) -> list[str]:
    if not isinstance(line, lines.Produce | lines.Cart):
        return []
    return [
        f"{player.name} has {plural(excess, 'good')} too many for storage"
        for player in state.players
        if (excess := overflow(state.rules, player)) > 0
        and getattr(line, "player", player.name) == player.name
    ]
