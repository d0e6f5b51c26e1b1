"""Whole entries to offer a scorekeeper as examples in this position."""

from collections.abc import Iterator
from itertools import islice

from thorganby_cli.engine.abbreviations import spelled_amounts
from thorganby_cli.engine.diagnostics import Hint
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import amounts
from thorganby_cli.games.thorganby.moves.allocation import PlanMove
from thorganby_cli.games.thorganby.moves.housing import HouseMove
from thorganby_cli.games.thorganby.moves.objectives import ObjectiveMove
from thorganby_cli.games.thorganby.moves.phases import awaited
from thorganby_cli.games.thorganby.moves.piles import on_offer
from thorganby_cli.games.thorganby.moves.rounds import EndRoundMove
from thorganby_cli.games.thorganby.moves.setup import SettleMove
from thorganby_cli.games.thorganby.moves.storage import DiscardMove, overflow
from thorganby_cli.games.thorganby.moves.tiles import DiscardTileMove, TerrainMove, why_discarded
from thorganby_cli.games.thorganby.moves.transport import CartMove
from thorganby_cli.games.thorganby.shorthand.completion import (
    completions,
    first_builds,
    largest_allocations,
    place_word,
)
from thorganby_cli.games.thorganby.shorthand.writing import (
    allocation_word,
    describe,
    site_words,
    target_word,
)
from thorganby_cli.games.thorganby.state import COMMON, Player, State


def examples(state: State) -> Iterator[Hint]:
    player = awaited(state)[0]
    if state.phase == "setup":
        yield from _settle_example(state, player)
    elif state.phase == "tile":
        yield from _tile_examples(state, player)
    elif state.phase == "plan":
        yield from _plan_examples(state, player)
    elif state.phase == "produce":
        for each in state.present:
            for hint in islice(completions(state, each, ["redirect"]), 1):
                yield Hint(f"redirect {hint.typed}", "sends lost settlers there instead", each.name)
        yield Hint("produce", "produce now; the entries below do that for you")
    else:
        for player in awaited(state):
            yield from _action_examples(state, player)
        if any(EndRoundMove.legal(state, state.acting)):
            yield Hint(".", "end the round")
    for claim in islice((move for each in state.present for move in ObjectiveMove.legal(state, each)), 1):
        yield Hint(f"objective {fold(claim.objective)}", "claims that objective", claim.player.name)


def _settle_example(state: State, player: Player) -> Iterator[Hint]:
    moves = islice(SettleMove.legal(state, player), 20)
    if move := max(moves, key=lambda move: len({each.kind for each in move.placements}), default=None):
        words = [word for each in move.placements for word in (fold(each.kind), *site_words(COMMON, each.at))]
        yield Hint(" ".join(["settle", *words]), describe(state, move.line()), player.name)


def _tile_examples(state: State, player: Player) -> Iterator[Hint]:
    for terrain in on_offer(state, "terrain")[:1]:
        for move in islice(legal_among(state, TerrainMove.in_area(state, player, terrain, state.common)), 1):
            words = [fold(terrain), *map(place_word, move.hexes)]
            yield Hint(" ".join(words), "lays terrain on those hexes of the common area", player.name)
    builds = {move.area.where: move for move in reversed(list(first_builds(state, player)))}
    for which, build in sorted(builds.items(), reverse=True):
        meaning = (
            "builds in the common area" if which == COMMON else "builds at home: h before a hex means home"
        )
        yield Hint(" ".join([fold(build.tile), *site_words(which, build.placement.at)]), meaning, player.name)
    for discard in islice(DiscardTileMove.legal(state, player), 1):
        yield Hint(
            f"discard {fold(discard.tile)}", f"drew a tile that {why_discarded(state, discard)}", player.name
        )


def _plan_examples(state: State, player: Player) -> Iterator[Hint]:
    for building, sent in islice(largest_allocations(state, PlanMove(player, [])).items(), 1):
        meaning = f"sends {sent} to the {building.title}; list more after it"
        yield Hint(allocation_word(state, building, sent), meaning, player.name)
        yield Hint(f"{target_word(building)}/1", "sends it just 1", player.name)
    yield Hint("-", "sends nobody", player.name)


def _action_examples(state: State, player: Player) -> Iterator[Hint]:
    for move in islice(CartMove.legal(state, player), 1):
        cart = f"cart:{move.cart.number}" if player.carts[1:] else "cart"
        yield Hint(
            f"{cart} {place_word(move.end)}", "steps the cart; add + to load all that is there", player.name
        )
    if any(HouseMove.legal(state, player)):
        yield Hint("house", "builds a house", player.name)
    if any(DiscardMove.legal(state, player)):
        goods: Goods = {}
        for good, count in sorted(player.holds.goods.items(), key=lambda held: -held[1]):
            goods[good] = min(count, overflow(state.rules, player) - sum(goods.values()))
        typed = " ".join(["discard", *spelled_amounts(goods)])
        yield Hint(typed, f"throws away {amounts(nonzero(goods))}", player.name, "storage-full")
