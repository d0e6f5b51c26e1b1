"""§8, phase 6: activated buildings produce, at home and shared."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect, Goods, Stash
from thorganby_cli.engine.goods import added, times, within
from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.naming import ordered_building
from thorganby_cli.games.thorganby.phases import wrong_phase
from thorganby_cli.games.thorganby.ruleset import BuildingKind, Rules
from thorganby_cli.games.thorganby.state import Building, Player, State


def default_order(state: State) -> list[Building]:
    tier = state.rules.tier_made
    return sorted(state.activated, key=lambda b: (tier[b.kind], not b.area.is_home, b.number))


def shares(batches: int, crew: dict[Player, int]) -> dict[Player, int]:
    """Batches in proportion to settlers; the rest go by largest remainder, then to the earlier committer."""
    settlers = sum(crew.values())
    share = {player: batches * sent // settlers for player, sent in crew.items()}
    by_remainder = sorted(crew, key=lambda player: -(batches * crew[player] % settlers))
    for player in by_remainder[: batches - sum(share.values())]:
        share[player] += 1
    return share


def affordable_batches(kind: BuildingKind, most: int, usable: Goods) -> int:
    for good, count in kind.takes.items():
        most = min(most, usable.get(good, 0) // count)
    return most


def common_inputs(rules: Rules, stored: Goods, on_hex: Goods) -> Goods:
    """The goods with which a player can pay at a common building."""
    return on_hex if rules.common_inputs == "hex-only" else added(stored, on_hex)


def produce(state: State, line: lines.Produce, ctx: Context) -> None:
    if state.phase != "produce":
        raise wrong_phase(state, "this is not the time for production")
    order = default_order(state)
    if line.order:
        order = list(_chosen(state, line.order) | dict.fromkeys(order))
    # Goods made in this phase, by owner, where they may not pay for anything in it.
    fresh: dict[Player, Goods] = {}
    for building in order:
        kind, crew = state.rules.buildings[building.kind], state.crews[building]
        if len(crew) == 1:
            for player in crew:
                _run(state, building, player, kind.batches, fresh, ctx)
            continue
        for player, batches in shares(kind.batches, crew).items():
            share = f"{batches} of {kind.batches} batches, for {crew[player]} of {kind.settlers} settlers"
            text = f"{player.name}'s share of the {building.title}: {share}"
            ctx.emit(Effect("share", text, player.name, building.kind, batches, building.place))
            _run(state, building, player, batches, fresh, ctx)
    state.phase = "actions"


def _chosen(state: State, typed: list[str]) -> dict[Building, None]:
    chosen: dict[Building, None] = {}
    for name in typed:
        building = ordered_building(state, name)
        if building in chosen or building not in state.activated:
            crew, kind = sum(state.crews.get(building, {}).values()), state.rules.buildings[building.kind]
            idle = f"is not activated this round: it has {crew} of its {plural(kind.settlers, 'settler')}"
            fault = "is listed twice" if building in chosen else idle
            activated = [building.place for building in state.activated]
            help = [f"activated: {listed(activated) or 'nothing'}"]
            raise Refusal("not-activated", f"the {building.title} {fault}", help=help, activated=activated)
        chosen[building] = None
    return chosen


def _run(
    state: State, building: Building, player: Player, batches: int, fresh: dict[Player, Goods], ctx: Context
) -> None:
    kind = state.rules.buildings[building.kind]
    site = player.holds if building.area.is_home else player.pile(building.hex)
    if kind.takes:
        batches = _pay(state, building, player, site, batches, fresh.get(player), ctx)
    if not batches:
        return
    made = times(kind.makes, batches)
    ctx.transfer("produce", f"made by the {building.title}", made, None, site, building.kind)
    if site is not player.holds:
        player.piled_at[building.hex] = ctx.line
    elif not state.rules.same_round_chains:
        fresh[player] = added(fresh.get(player, {}), made)


def _pay(
    state: State, building: Building, player: Player, site: Stash, due: int, fresh: Goods | None, ctx: Context
) -> int:
    """Pay for as many of the batches due as the player can, and return how many that is."""
    kind = state.rules.buildings[building.kind]
    stored = added(player.holds.goods, fresh, -1) if fresh else player.holds.goods
    usable = stored if site is player.holds else common_inputs(state.rules, stored, site.goods)
    batches = affordable_batches(kind, due, usable)
    if batches < due:
        has = amounts({good: usable.get(good, 0) for good in kind.takes}, "none")
        text = (
            f"{player.name} pays for {batches} of {plural(due, 'batch', 'batches')} at the {building.title}: "
            f"each takes {amounts(kind.takes)}, and {player.name} has {has} that it can use"
        )
        ctx.emit(Effect("unpaid", text, player.name, building.kind, due - batches, building.place))
    cost, text = times(kind.takes, batches), f"used by the {building.title}"
    if site is not player.holds and (from_hex := within(site.goods, cost)):
        ctx.transfer("input", text, from_hex, site, None, building.kind)
        cost = added(cost, from_hex, -1)
    ctx.transfer("input", text, cost, player.holds, None, building.kind)
    return batches
