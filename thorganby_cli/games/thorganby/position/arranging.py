"""Setting out a position: the areas, the round, each village, and the plans."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from thorganby_cli.custom.scoring import rule_points
from thorganby_cli.custom.vocabulary import ROUND_END
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Event
from thorganby_cli.engine.gaps import Contradiction, contradicted, given, impossible, restock, seat_after
from thorganby_cli.engine.goods import POINTS, nonzero, read_goods
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import Hex, label, read_hex
from thorganby_cli.games.thorganby.moves.allocation import PlanMove, commit
from thorganby_cli.games.thorganby.moves.housing import too_many_houses
from thorganby_cli.games.thorganby.moves.objectives import ObjectiveMove
from thorganby_cli.games.thorganby.moves.redirection import RedirectMove
from thorganby_cli.games.thorganby.moves.rounds import clear_round
from thorganby_cli.games.thorganby.moves.storage import overflow, storage_full
from thorganby_cli.games.thorganby.moves.transport import cart_of, read_destination
from thorganby_cli.games.thorganby.position.areas import set_out
from thorganby_cli.games.thorganby.position.describing import standing_buildings
from thorganby_cli.games.thorganby.position.tiles_left import set_piles, unaccounted
from thorganby_cli.games.thorganby.state import Building, Player, Redirects, State


def completed(state: State, line: lines.PositionLine) -> lines.PositionLine:
    """Add each board's fixed starting buildings to a final table, if nobody recorded the settlement."""
    villages, typed = dict(line.players), {state.names[name]: name for name in line.players}
    if not line.finished:
        return line
    for player in state.players:
        name = typed.get(player.name, player.name)
        village, fixed = villages.get(name, lines.Village()), state.rules.setup_of(player.board).buildings
        if fixed and not player.starting and village.buildings is None and village.starting is None:
            buildings = [*map(lines.StandingBuilding, fixed), *standing_buildings(player.home)]
            villages[name] = replace(village, buildings=buildings)
    return replace(line, players=villages)


class TilesUnaccounted(Event):
    amount: int

    kind = "position"

    @property
    def text(self) -> str:
        advice = "until the discarded tiles are given, the piles are too large and the game will end late"
        return f"{plural(self.amount, 'tile')} of the rounds so far cannot be seen: {advice}"


def arrange(state: State, line: lines.PositionLine, ctx: Context) -> Iterator[Refusal]:
    before, villages = state.copy(), {state.player(name): part for name, part in line.players.items()}
    _set_round(state, line, villages)
    yield from set_out(state, line.common, villages)
    yield from _starting_building_faults(state, before, villages)
    yield from set_piles(state, before, line, villages)
    _set_active(state, before, line)
    if state.last_round and state.phase == "tile":
        if line.phase == "tile":
            raise _not_now("the final tile is placed, so this round has none")
        state.phase = "plan"
    for player in state.players:
        village = villages.get(player, lines.Village())
        yield from _set_village(state, player, village, ctx)
        yield from _set_transport(state, player, village, ctx)
    yield from _set_objectives(state, villages)
    yield from _set_plans(state, before, line, villages)
    for player, village in villages.items():
        if village.lost not in (None, player.lost):
            message = f"by the plans, {player.name} lost {plural(player.lost, 'settler')}, not {village.lost}"
            raise contradicted("lost", player.name, None, message)
    if state.finished and not may_overflow_at_the_end(state):
        was = {p.seat: overflow(state.rules, p) if before.finished else 0 for p in before.players}
        if overflowing := [p for p in state.present if overflow(state.rules, p) > max(was[p.seat], 0)]:
            fault = storage_full(state.rules, overflowing)
            fault.remedies = ["check the goods, and the houses, which add spaces"]
            yield fault
    if count := unaccounted(state):
        ctx.emit(TilesUnaccounted(count))


def may_overflow_at_the_end(state: State) -> bool:
    """Whether a custom rule can give goods after the last storage check, or more spaces for it."""
    rules = state.rules.custom.values()
    return any(rule.set or (rule.gain and rule.moment == ROUND_END) for rule in rules)


def _starting_building_faults(
    state: State, before: State, villages: dict[Player, lines.Village]
) -> Iterator[Refusal]:
    """A home has the buildings that its board starts with, unless `starting` names others."""
    for player in state.players:
        village, fixed = villages.get(player, lines.Village()), state.rules.setup_of(player.board).buildings
        settles = player.settled and not before.players[player.seat].settled
        if fixed and (settles or village.buildings is not None) and village.starting is None:
            needed, standing = Counter(player.starting or fixed), Counter(player.home.kinds())
            if gone := needed - standing:
                yield Contradiction(
                    "starting-buildings",
                    f"{player.name}'s home lacks {listed(gone.elements())}: "
                    f"the board {player.board} starts with {listed(needed.elements())}",
                    help=["list every building at home, the starting ones too; before the end, with hexes"],
                    keys=[("board_setup", player.board, "buildings")],
                    player=player.name,
                    field="starting",
                    actual=list((needed & standing if state.round else standing).elements()),
                )


def _not_now(message: str) -> Refusal:
    return Refusal("wrong-phase", message, help=["check the round and the phase that the position gives"])


def _set_round(state: State, line: lines.PositionLine, villages: dict[Player, lines.Village]) -> None:
    phase = state.phase
    if line.phase == "setup" and (line.round or line.finished):
        raise impossible("phase", "the setup comes before round 1")
    state.finished = given(line.finished, state.finished and not (line.round or line.phase))
    if state.finished and line.phase not in (None, "actions"):
        raise contradicted("phase", None, None, f"a finished game is not in the phase {line.phase}")
    for player in state.players:
        player.settled |= player in villages and villages[player].buildings is not None
    if line.round and (line.round != state.round or not line.phase):
        clear_round(state)
        state.round, state.phase = line.round, "tile"
    state.phase = "actions" if state.finished else line.phase or state.phase
    if state.phase == "setup" and all(player.settled for player in state.present):
        if phase != "setup":
            raise contradicted("phase", None, phase, "everyone has settled, so the setup is over")
        state.phase = "tile"
    if state.phase != "setup":
        state.round = max(state.round, 1)
        for player in state.present:
            player.settled = True
    if state.finished or state.phase in ("setup", "tile") or phase != state.phase == "plan":
        clear_round(state)


def _set_active(state: State, before: State, line: lines.PositionLine) -> None:
    if line.active is not None:
        state.active_seat = state.player(line.active).seat
    else:
        state.active_seat = seat_after(state, state.active_seat, max(state.round, 1) - max(before.round, 1))
    if state.phase in ("setup", "tile"):  # later in a round, the active player may since have left
        if line.active is not None and state.active is not state.acting:
            raise Refusal("has-left", f"{state.active.name} has left the game", player=state.active.name)
        state.active_seat = state.acting.seat


def _set_village(state: State, player: Player, village: lines.Village, ctx: Context) -> Iterator[Refusal]:
    rules, houses = state.rules, player.houses
    if village.holds is not None:
        restock(player.holds, read_goods(rules.good_names, village.holds), ctx)
    if village.points is not None:
        restock(player.points, {POINTS: village.points + rule_points(state, player)}, ctx)
    player.houses = given(village.houses, houses)
    if player.houses > max(rules.house.max, houses):
        yield too_many_houses(rules, player)
    if village.new_houses and state.phase != "actions":
        raise _not_now(f"{player.name} cannot have built a house this round before production")
    if (village.new_houses or 0) > player.houses:
        raise impossible("new_houses", f"{player.name} has more new houses than houses")
    new = given(village.new_houses, player.new_houses)
    player.new_houses = min(new, player.houses) if state.phase == "actions" else 0


def _set_transport(state: State, player: Player, village: lines.Village, ctx: Context) -> Iterator[Refusal]:
    rules = state.rules
    if village.carts is not None:
        if village.carts:
            cart_of(player, len(village.carts))
        parts = village.carts + [lines.CartPosition()] * (len(player.carts) - len(village.carts))
        for cart, part in zip(player.carts, parts, strict=True):
            carried = rules.space_for(cart.load.goods)
            cart.at, cart.steps = read_destination(part.at), part.steps
            restock(cart.load, read_goods(rules.good_names, part.holds), ctx)
            if (count := rules.space_for(cart.load.goods)) > max(rules.carts.capacity, carried):
                message = f"{player.name}'s cart carries up to {rules.carts.capacity}, not {count}"
                yield Refusal("cart-full", message, help=["check its load"], player=player.name, loads=count)
            if cart.steps and state.phase != "actions":
                raise _not_now(f"{player.name}'s cart cannot have moved this round before production")
    if village.on_hexes is not None:
        goods = {read_hex(at): read_goods(rules.good_names, some) for at, some in village.on_hexes.items()}
        for hex_ in {**player.on_hexes, **goods}:
            player.on_hexes[hex_] = player.on_hex(hex_)
            restock(player.on_hexes[hex_], goods.get(hex_, {}), ctx)
        player.put_at = {}
    for cart in player.carts:
        if state.phase != "actions":
            cart.steps = 0
        yield from _off_the_terrain(state, cart.at, f"{player.name}'s cart is")
    for hex_, stash in player.on_hexes.items():
        if nonzero(stash.goods):
            yield from _off_the_terrain(state, hex_, f"{player.name}'s goods are")


def _off_the_terrain(state: State, hex_: Hex | None, what: str) -> Iterator[Refusal]:
    if hex_ is not None and hex_ not in state.common.terrain:
        message = f"{what} on {label(hex_)} in the common area, which has no terrain"
        yield Refusal("no-terrain", message, source="Thorganby section 9, Common area goods", at=label(hex_))


def _set_objectives(state: State, villages: dict[Player, lines.Village]) -> Iterator[Refusal]:
    """Set the claimed objectives. Their needs may be gone by now, so only check that each was available."""
    new: list[ObjectiveMove] = []
    for player, village in villages.items():
        if village.objectives is not None:
            claimed = Counter(state.rules.objective_names[typed] for typed in village.objectives)
            player.objectives = tuple((Counter(player.objectives) & claimed).elements())
            new += [ObjectiveMove(player, id_) for id_ in (claimed - Counter(player.objectives)).elements()]
    for move in new:
        if fault := move.timing_fault(state, move.player) or move.taken_fault(state):
            yield fault
        move.apply(state, Context())


def _set_redirects(state: State, line: lines.PositionLine, kept: Redirects) -> Iterator[Refusal]:
    """Apply the line's redirects, or those in `kept` if it gives none. The plans must be committed."""
    state.redirects = ()
    for each in line.redirects or ():
        move = RedirectMove.resolve(state, player := state.player(each.player), each)
        if state.phase != "actions" and (fault := move.timing_fault(state, player)):
            raise fault
        # The rules may change after production, and with them who lost settlers and what has room.
        yield from (f for f in move.faults(state) if state.phase != "actions" or f.code == "not-your-home")
        move.apply(state, Context())
    if line.redirects is None:
        for seat, send in kept:
            standing = [(state.buildings[b.place], n) for b, n in send.items() if b.place in state.buildings]
            RedirectMove(state.players[seat], standing).apply(state, Context())


def _set_plans(
    state: State, before: State, line: lines.PositionLine, villages: dict[Player, lines.Village]
) -> Iterator[Refusal]:
    sent = {player: village.plan for player, village in villages.items() if village.plan is not None}
    if state.finished or state.phase in ("setup", "tile"):
        for player in sent:
            raise _not_now(f"{player.name} cannot have a plan before the round's tile, or after the end")
        if line.redirects:
            raise _not_now("nobody can have redirected settlers before the plans, or after the end")
        return
    for player in state.players:
        if player in sent:
            move = PlanMove.resolve(state, player, lines.Plan(player.name, sent[player]))
            # The rules may change after production, and with them what a building needs.
            yield from (
                f for f in move.faults(state) if state.phase != "actions" or f.code != "bad-allocation"
            )
            player.plan = dict(move.send)
        elif player.plan is not None or (state.phase != "plan" and player.seat not in state.absent):
            old = (player.plan or {}).items()
            gone = [b for b, _ in old if b.place not in state.buildings]
            if gone and line.rule and state.phase != "plan":
                raise _still_at_work(player, gone[0])
            player.plan = {state.buildings[b.place]: n for b, n in old if b.place in state.buildings}
    state.plans_due = sum(player.plan is None for player in state.present)
    # Lost settlers stay lost if the rules change, but not if the plans change or a building is gone.
    kept = state.players if before.phase == "actions" and not sent else ()
    lost = {p: p.lost for p in kept if _settlers_sent(p) == _settlers_sent(before.players[p.seat])}
    for player in state.players:
        player.lost = 0
    if not state.plans_due:
        phase = "produce" if state.phase == "plan" else state.phase
        commit(state, Context())
        state.phase = phase
    yield from _set_redirects(state, line, () if sent else state.redirects)
    if state.phase == "actions":
        for player in state.players:
            player.lost = given(villages.get(player, lines.Village()).lost, lost.get(player, player.lost))
            if player.lost > _settlers_sent(player):
                raise impossible("lost", f"{player.name} cannot have lost more settlers than the plan sends")


def _still_at_work(player: Player, building: Building) -> Refusal:
    """A rule that removes a building does not say whether its settlers are free again."""
    message = f"{player.name} has settlers at the {building} until the round ends"
    help = ["end the round first, or give the plan that is left if the rule frees them"]
    return Refusal("wrong-phase", message, help=help, player=player.name)


def _settlers_sent(player: Player) -> int:
    return sum((player.plan or {}).values())
