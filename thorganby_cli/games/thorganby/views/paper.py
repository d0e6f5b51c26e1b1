"""What a printed table must say beside its drawing, so that the game can be set up again."""

from collections.abc import Iterator

from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.thorganby.descriptions import plan_in_words
from thorganby_cli.games.thorganby.state import SECRET_PLAN, Player, State
from thorganby_cli.render.timeline import PaperFact


def paper_facts(state: State) -> Iterator[PaperFact]:
    if state.last_round:
        yield PaperFact("Last round", str(state.last_round))
    if state.discarded:
        yield PaperFact("Discarded tiles", listed(tile for _, tile in state.discarded))
    if state.unseen_tiles:
        yield PaperFact("Tiles gone unseen", str(state.unseen_tiles))
    for seat, send in state.redirects:
        yield PaperFact("Redirected", plan_in_words(send), seat)
    for building in state.common.buildings.values():
        if state.rules.custom and building.placed_by is not None:  # only custom rules ask
            yield PaperFact("Placed", f"the {building}", building.placed_by)
    if state.common.unplaced:
        yield PaperFact("Common, hex not recorded", listed(map(state.rules.title, state.common.unplaced)))
    for player in state.players:
        yield from _village(state, player)


def _village(state: State, player: Player) -> Iterator[PaperFact]:
    seat, plan = player.seat, player.plan
    if player.starting:
        yield PaperFact("Started with", listed(map(state.rules.title, player.starting)), seat)
    if points := player.points.goods.get(POINTS):
        yield PaperFact("Points given in play", str(points), seat)
    if plan is not None and plan is not SECRET_PLAN:
        is_secret = state.phase == "plan"
        yield PaperFact("Plan", plan_in_words(plan), seat, is_secret)
        if is_secret:
            yield PaperFact("Plan", plan_in_words(SECRET_PLAN), seat)
    if state.finished:
        return
    if player.lost:
        yield PaperFact("Lost this round", plural(player.lost, "settler"), seat)
    if player.new_houses:
        yield PaperFact("Built this round", plural(player.new_houses, "house"), seat)
    for cart in player.carts:
        if cart.steps:
            yield PaperFact(f"Cart {cart.number} this round", plural(cart.steps, "step"), seat)
