"""Using buildings one after another, and finding the order that would have worked."""

from collections.abc import Container

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect, Transfer
from thorganby_cli.engine.words import listed
from thorganby_cli.games.little_town.building_effects import read_site, square_named, use_building
from thorganby_cli.games.little_town.conditions import Visit
from thorganby_cli.games.little_town.lines import Uses
from thorganby_cli.games.little_town.state import Player, State

_MOST_NEIGHBOURS = 8


def use_in_order(state: State, player: Player, origin: int, uses: Uses, ctx: Context) -> list[Visit]:
    visits: list[Visit] = []
    before = len(ctx.effects)
    try:
        for entry in uses:
            site = read_site(state, origin, square_named(entry), visits, ctx)
            visits.append(use_building(state, player, site, entry, ctx))
    except Refusal as refusal:
        if refusal.code == "cannot-pay" and len(uses) <= _MOST_NEIGHBOURS:
            start = _undone(state, ctx.effects[before:])
            if order := _working_order(start, player.seat, origin, uses, [], set(), ctx.allowed):
                labels = [state.board.labels[square] for square in order]
                refusal.remedies.insert(
                    0, f'the order of "use" counts, and {listed(labels, "then")} would work'
                )
                refusal.data["order"] = labels
        raise
    return visits


def _undone(state: State, effects: list[Effect | Transfer]) -> State:
    """A copy with the goods as they were before the effects. A legal line so pays for no copy."""
    earlier = state.copy()
    for effect in effects:
        for stash, good, change in effect.changes() if isinstance(effect, Transfer) else ():
            earlier.player(stash.owner).holds.goods[good] -= change
    return earlier


def _working_order(
    state: State,
    seat: int,
    origin: int,
    left: Uses,
    visits: list[Visit],
    tried: set[tuple[int, ...]],
    allowed: Container[str],
) -> list[int] | None:
    """The squares in an order that can be paid for. Each set of buildings is tried as a start only once."""
    squares = [visit[0] for visit in visits]
    if not left:
        return squares
    if (used := tuple(sorted(squares))) in tried:
        return None
    tried.add(used)
    for index, entry in enumerate(left):
        trial, ctx = state.copy(), Context(allowed=allowed)
        try:
            site = read_site(trial, origin, square_named(entry), visits, ctx)
            visit = use_building(trial, trial.players[seat], site, entry, ctx)
        except Refusal:
            continue
        rest = left[:index] + left[index + 1 :]
        if order := _working_order(trial, seat, origin, rest, [*visits, visit], tried, allowed):
            return order
    return None
