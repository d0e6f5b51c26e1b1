"""§4 and §11: the piles of tiles, their eras, and the final tile."""

from functools import reduce
from itertools import accumulate, chain

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import added
from thorganby_cli.engine.words import listed
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import Pile, State

PILES: tuple[Pile, ...] = ("terrain", "buildings")


def full_piles(rules: Rules) -> dict[Pile, list[Goods]]:
    return {
        "terrain": [era.terrain for era in rules.eras],
        "buildings": [era.buildings for era in rules.eras],
    }


def open_eras(state: State, pile: Pile) -> list[Goods]:
    """The parts of a pile from which a tile may be taken now."""
    eras = state.piles[pile]
    if state.rules.era_advance == "free":
        return eras
    others = state.piles["terrain" if pile == "buildings" else "buildings"]
    together = state.rules.era_advance == "together"
    if state.unseen_tiles and not together:  # unseen tiles may have used up a pile's first eras
        ahead = accumulate((sum(era.values()) for era in eras), initial=0)
        return [era for era, count in zip(eras, ahead, strict=False) if count <= state.unseen_tiles]
    for era, other in zip(eras, others, strict=True):
        if era or (together and other):
            return [era]
    return []


def take(state: State, pile: Pile, tile: str) -> None:
    """Take a tile from the first era that has one."""
    eras = list(state.piles[pile])
    for number, era in enumerate(eras):
        if tile in era:
            if state.unseen_tiles and state.rules.era_advance == "per-pile" and era in open_eras(state, pile):
                state.unseen_tiles -= _count(eras[:number])  # the earlier eras must have gone unseen
                eras[:number] = [{}] * number
            eras[number] = added(era, {tile: -1})
            break
    state.piles = {**state.piles, pile: eras}
    if state.unseen_tiles:
        _drop_unseen(state)


def take_unseen(state: State) -> None:
    if state.rules.eras:
        state.unseen_tiles += 1
        _drop_unseen(state)


def _drop_unseen(state: State) -> None:
    """Empty the open eras if the unseen tiles account for all that is left in them."""
    offered = {pile: open_eras(state, pile) for pile in PILES}
    if (count := sum(map(_count, offered.values()))) <= state.unseen_tiles:
        state.piles = {
            pile: [{} if any(era is each for each in offered[pile]) else era for era in state.piles[pile]]
            for pile in PILES
        }
        state.unseen_tiles -= count


def _count(eras: list[Goods]) -> int:
    return sum(sum(era.values()) for era in eras)


def bag(state: State, pile: Pile) -> Goods:
    """How many of each tile a draw from the pile can give. Everyone may count them."""
    if not state.rules.eras:
        return dict.fromkeys(on_offer(state, pile), 1)
    return reduce(added, open_eras(state, pile))


def on_offer(state: State, pile: Pile) -> list[str]:
    if not state.rules.eras:
        return list(state.rules.terrains if pile == "terrain" else state.rules.buildings)
    return list(dict.fromkeys(chain(*open_eras(state, pile))))


def tiles_left(state: State) -> int:
    return sum(map(_count, state.piles.values())) - state.unseen_tiles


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
