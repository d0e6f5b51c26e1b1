"""§8: secret plans, clockwise commitment and exact activation."""

from collections.abc import Iterator
from itertools import zip_longest

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect
from thorganby_cli.engine.words import plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.housing import workforce
from thorganby_cli.games.thorganby.naming import planned_building
from thorganby_cli.games.thorganby.phases import acting, repeated
from thorganby_cli.games.thorganby.state import Building, Player, State


def workplaces(state: State, player: Player) -> list[Building]:
    """The buildings to which the player may send settlers."""
    return [*player.home.buildings.values(), *state.common.buildings.values()]


def plan(state: State, line: lines.Plan, ctx: Context) -> None:
    player, rules = acting(state, line.player, "plan", "a plan"), state.rules
    if player.plan is not None:
        raise repeated(state, f"{player.name} already has a plan for this round")
    sheet: dict[Building, int] = {}
    for allocation in line.send:
        building = planned_building(state, player, allocation.to)
        if building.area is not player.home and building.area.is_home:
            message = f"{player.name} sends settlers to the {building.title}, in another player's home"
            raise Refusal("not-your-home", message, player=player.name, building=building.place)
        if building in sheet:
            message = f"{player.name}'s plan names the {building.title} twice"
            raise Refusal("bad-allocation", message, help=["add the two together"], building=building.place)
        if not 0 < allocation.settlers <= rules.buildings[building.kind].settlers:
            raise _wrong_number(state, player, building, allocation.settlers)
        sheet[building] = allocation.settlers
    sent, has = sum(sheet.values()), workforce(rules, player)
    if sent > has:
        message = f"{player.name} sends {plural(sent, 'settler')}, and has {has}"
        ctx.breach(Refusal("too-many-settlers", message, player=player.name, sent=sent, settlers=has))
    player.plan = sheet
    state.plans_due -= 1
    if not state.plans_due:
        _commit(state, ctx)
        state.phase = "produce"


def _wrong_number(state: State, player: Player, building: Building, sent: int) -> Refusal:
    needs = state.rules.buildings[building.kind].settlers
    return Refusal(
        "bad-allocation",
        f"{player.name} sends {sent} to the {building.title}, which takes 1 to {plural(needs, 'settler')}",
        keys=[("buildings", building.kind, "settlers")],
        building=building.place,
        sent=sent,
        needs=needs,
    )


def _in_order_of_commitment(state: State) -> Iterator[tuple[Player, Building, int]]:
    sheets = [[(p, b, n) for b, n in p.plan.items()] for p in state.clockwise(state.active) if p.plan]
    for go in zip_longest(*sheets) if state.rules.commit == "one-per-lap" else sheets:
        yield from filter(None, go)


def _commit(state: State, ctx: Context) -> None:
    kinds, crews, emit = state.rules.buildings, state.crews, ctx.emit
    room: dict[Building, int] = {}
    for player, building, sent in _in_order_of_commitment(state):
        if building not in room:
            room[building], crews[building] = kinds[building.kind].settlers, {}
        left = room[building]
        placed = sent if sent <= left else left if state.rules.overfill == "trim" else 0
        if placed:
            crews[building][player] = placed
            room[building] = left - placed
            text = f"{player.name} commits {placed} to the {building.title}"
            emit(Effect("commit", text, player.name, building.kind, placed, building.place))
        if placed < sent:
            player.lost += sent - placed
            why = f"had room for {left}" if left else "was already full"
            text = f"{player.name} loses {sent - placed} of {sent} sent to the {building.title}, which {why}"
            emit(Effect("lost", text, player.name, building.kind, sent - placed, building.place))
    for building, left in room.items():
        if left:
            needs = kinds[building.kind].settlers
            text = f"the {building.title} stays idle, with {needs - left} of its {needs} settlers"
            emit(Effect("idle", text, "", building.kind, needs - left, building.place))
        else:
            state.activated.append(building)
