"""§6, phase 1: the active player takes a tile from the piles and places it."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect, Goods
from thorganby_cli.engine.names import Names, ambiguous
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import label, labels, read_hex
from thorganby_cli.games.thorganby.phases import repeated, wrong_phase
from thorganby_cli.games.thorganby.placement import (
    building_places,
    place_building,
    place_terrain,
    terrain_places,
)
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import Pile, Player, State

PILES: tuple[Pile, ...] = ("terrain", "buildings")


def open_eras(state: State, pile: Pile) -> list[Goods]:
    """The parts of a pile from which a tile may be taken now."""
    eras = state.piles[pile]
    if state.rules.era_advance == "free":
        return eras
    others = state.piles["terrain" if pile == "buildings" else "buildings"]
    together = state.rules.era_advance == "together"
    for era, other in zip(eras, others, strict=True):
        if era or (together and other):
            return [era]
    return []


def on_offer(state: State, pile: Pile) -> list[str]:
    if not state.rules.eras:
        return list(state.rules.terrains if pile == "terrain" else state.rules.buildings)
    return list(dict.fromkeys(tile for era in open_eras(state, pile) for tile in era))


def tiles_left(state: State) -> int:
    return sum(sum(era.values()) for eras in state.piles.values() for era in eras)


def check_last(state: State, line: lines.TileLine) -> None:
    if line.last and state.rules.eras:
        message = '"last" is only for rules with no eras: here the referee counts the tiles'
        raise Refusal("bad-line", message, help=['take out "last"'], field="last")


def read_tile(state: State, typed: str) -> tuple[Pile, str]:
    terrains, kinds = state.rules.terrain_names, state.rules.kind_names
    if terrains.matches(typed) and kinds.matches(typed):
        raise ambiguous(typed, [f"the terrain {terrains[typed]}", f"the building {kinds[typed]}"])
    if terrains.matches(typed):
        return "terrain", terrains[typed]
    return "buildings", (kinds if kinds.matches(typed) else Names("tile", [*terrains, *kinds]))[typed]


def lay_terrain(state: State, line: lines.Terrain, ctx: Context) -> None:
    player = _drawing(state, line, ctx)
    terrain = state.rules.terrain_names[line.terrain]
    hexes = [read_hex(typed) for typed in line.at]
    _take(state, "terrain", terrain, ctx)
    place_terrain(state, player, state.area(player, line.area), terrain, hexes, ctx)
    _end_phase(state, line, ctx)


def build(state: State, line: lines.Build, ctx: Context) -> None:
    player = _drawing(state, line, ctx)
    kind = state.rules.kind_names[line.building]
    hex_ = read_hex(line.at)
    _take(state, "buildings", kind, ctx)
    place_building(state, player, state.area(player, line.area), kind, hex_, line.name, ctx)
    _end_phase(state, line, ctx)


def discard_tile(state: State, line: lines.DiscardTile, ctx: Context) -> None:
    player = _drawing(state, line, ctx)
    pile, tile = read_tile(state, line.tile)
    _take(state, pile, tile, ctx)
    if place := a_place_for(state, player, pile, tile):
        ctx.breach(Refusal("tile-fits", f"the {tile} tile has a place: {place}", tile=tile, place=place))
    ctx.emit(Effect("discard-tile", f"{player.name} discards the {tile} tile", player.name, tile, 1))
    _end_phase(state, line, ctx)


def a_place_for(state: State, player: Player, pile: Pile, tile: str) -> str | None:
    """One legal place for the tile, in words. Terrain is taken always to fit the common area."""
    if pile == "terrain":
        hexes = next(terrain_places(state.rules, state.common), None)
        return f"{' '.join(labels(hexes))} in the common area" if hexes else "the common area"
    for area in (player.home, state.common):
        for hex_ in building_places(state.rules, area, tile):
            return f"{label(hex_)} in {area.title}"
    return None


def _drawing(state: State, line: lines.TileLine, ctx: Context) -> Player:
    check_last(state, line)
    player = state.player(line.player)
    if state.phase != "tile":
        raise _no_tile_now(state)
    if player is not state.active:
        message = f"{state.active.name} is the active player in round {state.round}, not {player.name}"
        ctx.breach(Refusal("out-of-turn", message, player=player.name, active=state.active.name))
    return player


def _no_tile_now(state: State) -> Refusal:
    if state.last_round:
        placed = state.last_round - rounds_after_the_final_tile(state.rules, len(state.players))
        mend = "strike out this line, or look for an earlier tile that was recorded twice"
        fault = f"the final tile was placed in round {placed}, and the rounds after it have none"
        return wrong_phase(state, fault, mend, "Thorganby section 11, End Game")
    if state.phase == "plan" and state.plans_due == len(state.players):
        return repeated(state, "this round's tile is already placed")
    return wrong_phase(state, "this is not the time for a tile")


def rounds_after_the_final_tile(rules: Rules, players: int) -> int:
    return players if rules.final_rounds == "each-player" else 1


def _take(state: State, pile: Pile, tile: str, ctx: Context) -> None:
    if state.rules.eras and not any(tile in era for era in open_eras(state, pile)):
        ctx.breach(_unavailable(state, pile, tile))
    for era in state.piles[pile]:
        if tile in era:
            era[tile] -= 1
            if not era[tile]:
                del era[tile]
            return


def _unavailable(state: State, pile: Pile, tile: str) -> Refusal:
    offered = [name for each in PILES for name in on_offer(state, each)]
    later = next((number for number, era in enumerate(state.piles[pile], 1) if tile in era), None)
    message = (
        f"the next {tile} tile is in era {later}, which is not open yet"
        if later
        else f"no {tile} tile is left"
    )
    return Refusal(
        "tile-unavailable", message, help=[f"on offer: {listed(offered)}"], tile=tile, on_offer=offered
    )


def _end_phase(state: State, line: lines.TileLine, ctx: Context) -> None:
    state.phase = "plan"
    if line.last or (
        state.rules.eras and not any(state.piles["buildings"]) and not any(state.piles["terrain"])
    ):
        more = rounds_after_the_final_tile(state.rules, len(state.players))
        state.last_round = state.round + more
        ctx.emit(
            Effect(
                "final-tile", f"that was the final tile: {plural(more, 'round')} after this one", amount=more
            )
        )
