"""§4 and §11: the piles of tiles, their eras, and the final tile."""

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.words import listed
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import Pile, State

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


def rounds_after_the_final_tile(rules: Rules, players: int) -> int:
    return players if rules.final_rounds == "each-player" else 1


def unavailable(state: State, pile: Pile, tile: str) -> Refusal:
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
