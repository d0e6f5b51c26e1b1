"""§8, phase 6: activated buildings produce, at home and shared."""

from collections.abc import Iterator
from functools import partial
from typing import Self

from msgspec.structs import replace

from thorganby_cli.custom import applying
from thorganby_cli.custom.vocabulary import Occasion
from thorganby_cli.engine.abbreviations import shortest
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Events, Goods, Reason, Stash, net_goods
from thorganby_cli.engine.goods import added, covers, times, within
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.custom_rules import crew_occasion
from thorganby_cli.games.thorganby.moves.naming import AREAS, ordered_building
from thorganby_cli.games.thorganby.moves.phases import PhaseMove
from thorganby_cli.games.thorganby.parts import hex_word
from thorganby_cli.games.thorganby.ruleset import BuildingKind, Rules
from thorganby_cli.games.thorganby.state import COMMON, AtBuilding, Building, Player, State

_USED = Reason("input", "used by the {}")
_MADE = Reason("produce", "made by the {}")


class BatchesShared(AtBuilding):
    player: str
    amount: int
    batches: int
    sent: int
    needs: int

    kind = "share"

    def words(self, building: str) -> str:
        share = f"{self.amount} of {self.batches} batches"
        return f"{self.player}'s share of {building}: {share}, for {self.sent} of {self.needs} settlers"


class GoodsShared(AtBuilding):
    player: str
    made: Goods
    cost: Goods
    sent: int
    needs: int

    kind = "share"

    @property
    def amount(self) -> int:
        return sum(self.made.values())

    def words(self, building: str) -> str:
        share = amounts(self.made) + (f" from {amounts(self.cost)}" if self.cost else "")
        return f"{self.player}'s share of {building}: {share}, for {self.sent} of {self.needs} settlers"


class Unpaid(AtBuilding):
    """`amount` of the `due` batches were not made, since the player had only the `usable` goods."""

    player: str
    amount: int
    due: int
    cost: Goods
    usable: Goods

    kind = "unpaid"

    def words(self, building: str) -> str:
        paid = f"{self.due - self.amount} of {plural(self.due, 'batch', 'batches')}"
        return f"{self.player} pays for {paid} at {building}: each takes {self._shortfall()}"

    def _shortfall(self) -> str:
        has = amounts({good: self.usable.get(good, 0) for good in self.cost}, "none")
        return f"{amounts(self.cost)}, and {self.player} has {has} that it can use"


class ShareUnpaid(Unpaid):
    def words(self, building: str) -> str:
        why = f"their share takes {self._shortfall()}"
        return f"{self.player} pays nothing and gets nothing at {building}: {why}"


def default_order(state: State) -> list[Building]:
    tier = state.rules.tier_made
    return sorted(state.activated, key=lambda b: (tier[b.kind], b.home is None, b.number))


def shares(batches: int, crew: dict[int, int]) -> dict[int, int]:
    """Batches in proportion to settlers; the rest go by largest remainder, then to the earlier committer."""
    settlers = sum(crew.values())
    share = {seat: batches * sent // settlers for seat, sent in crew.items()}
    by_remainder = sorted(crew, key=lambda seat: -(batches * crew[seat] % settlers))
    for seat in by_remainder[: batches - sum(share.values())]:
        share[seat] += 1
    return share


def divided(goods: Goods, crew: dict[int, int]) -> dict[int, Goods]:
    """Each contributor's part of each good, under `share = "goods"`."""
    by_good = {good: shares(count, crew) for good, count in goods.items()}
    return {seat: {good: share[seat] for good, share in by_good.items() if share[seat]} for seat in crew}


def common_payment(on_hex: Goods, cost: Goods) -> tuple[Goods, Goods]:
    """The part of a common building's cost that is paid from its hex, and the rest, from storage."""
    from_hex = within(on_hex, cost)
    return from_hex, added(cost, from_hex, -1) if from_hex else cost


def affordable_batches(kind: BuildingKind, most: int, usable: Goods) -> int:
    return min([most, *(max(usable.get(good, 0), 0) // count for good, count in kind.takes.items())])


def common_inputs(rules: Rules, stored: Goods, on_hex: Goods) -> Goods:
    """The goods with which a player can pay at a common building."""
    return on_hex if rules.common_inputs == "hex-only" else added(stored, on_hex)


class ProduceMove(PhaseMove[lines.Produce]):
    """`first` are the buildings that the active player puts ahead of the default order."""

    first: list[Building]

    line_type, phase, what = lines.Produce, "produce", "production"
    is_owed = True

    @classmethod
    def actor(cls, state: State, line: lines.Produce) -> Player:
        return state.active

    @classmethod
    def resolve(cls, state: State, player: Player, line: lines.Produce) -> Self:
        return cls(player, [ordered_building(state, typed) for typed in line.order])

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        return [cls(player, [])] if player is state.acting else []

    def usual_extensions(self, state: State) -> list[Self]:
        """Each building that could go next, but only if the order changes anyone's goods."""
        others = (
            [each for each in default_order(state) if each not in self.first]
            if order_matters_to(state)
            else []
        )
        return [replace(self, first=[*self.first, each]) for each in others]

    def faults(self, state: State) -> Iterator[Refusal]:
        for index, building in enumerate(self.first):
            if building not in state.activated:
                crew = sum(state.crews.get(building, {}).values())
                needs = state.rules.buildings[building.kind].settlers
                why = f"it has {crew} of its {plural(needs, 'settler')}" if needs else "it is never staffed"
                fault = f"is not activated this round: {why}"
            elif building in self.first[:index]:
                fault = "is listed twice"
            else:
                continue
            activated = [building.place for building in state.activated]
            help = [f"activated: {listed(activated) or 'nothing'}"]
            yield Refusal("not-activated", f"the {building.title} {fault}", help=help, activated=activated)

    def apply(self, state: State, ctx: Context) -> None:
        rules = state.rules
        # Without `same_round_chains`: the goods made in this phase, which cannot pay for a later building.
        fresh: dict[Player, Goods] = {}
        for building in dict.fromkeys([*self.first, *default_order(state)]):
            kind, crew = rules.buildings[building.kind], state.crews[building]
            events = len(ctx.events)
            if len(crew) > 1:
                share = _share_goods if rules.share == "goods" else _share_batches
                share(state, building, crew, fresh, ctx)
            else:
                player, made = state.players[next(iter(crew))], rules.full_output[building.kind]
                if kind.takes:
                    made = _pay(state, building, player, kind.batches, fresh.get(player), ctx)
                _deliver(state, building, player, made, fresh, ctx)
            if rules.custom and (
                not kind.takes or any(each.kind == _USED.kind for each in ctx.events[events:])
            ):
                _apply_custom_rules(state, building, fresh, ctx)
        state.phase = "actions"

    def line(self) -> lines.Produce:
        return lines.Produce([building.place for building in self.first])

    @classmethod
    def sentence(cls, state: State, line: lines.Produce) -> str:
        return "the buildings produce" + (f", {listed(line.order)} first" if line.order else "")

    def words(self, state: State) -> list[Word]:
        return [Word("produce"), *(Word(_word_for(state, building)) for building in self.first)]

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        if player is state.acting:
            order = default_order(state)
            text = f"in any order; by default {listed(order)}" if order else "nothing is activated"
            yield cls.option(player, text, order=[building.place for building in order])


def _word_for(state: State, building: Building) -> str:
    """The hex of a building, with its area if another activated one has that hex too."""
    at = hex_word(COMMON, building.hex)
    if sum(building.hex in other.hexes for other in state.activated) == 1:
        return at
    return f"{shortest(building.place.partition(':')[0], state.names, AREAS)}:{at}"


def _share_batches(
    state: State, building: Building, crew: dict[int, int], fresh: dict[Player, Goods], ctx: Context
) -> None:
    kind = state.rules.buildings[building.kind]
    for seat, batches in shares(kind.batches, crew).items():
        player = state.players[seat]
        ctx.emit(BatchesShared(building, player.name, batches, kind.batches, crew[seat], kind.settlers))
        made = _pay(state, building, player, batches, fresh.get(player), ctx)
        _deliver(state, building, player, made, fresh, ctx)


def _share_goods(
    state: State, building: Building, crew: dict[int, int], fresh: dict[Player, Goods], ctx: Context
) -> None:
    """Each contributor pays all of their part of the input and gets their part of the output, or neither."""
    kind = state.rules.buildings[building.kind]
    costs = divided(times(kind.takes, kind.batches), crew)
    for seat, made in divided(state.rules.full_output[building.kind], crew).items():
        player, cost = state.players[seat], costs[seat]
        ctx.emit(GoodsShared(building, player.name, made, cost, crew[seat], kind.settlers))
        site = player.on_hex(building.hex)
        usable = _usable(state, player, site, fresh.get(player))
        if covers(usable, cost):
            _spend(building, player, site, cost, ctx)
            _deliver(state, building, player, made, fresh, ctx)
        else:
            batches = max(shares(kind.batches, crew)[seat], 1)
            ctx.emit(ShareUnpaid(building, player.name, batches, batches, cost, dict(usable)))


def _deliver(
    state: State, building: Building, player: Player, made: Goods, fresh: dict[Player, Goods], ctx: Context
) -> None:
    if not made:
        return
    ctx.transfer(_MADE, made, None, _output_stash(building, ctx, player), building.kind, (building,))
    if building.home is not None and not state.rules.same_round_chains:
        fresh[player] = added(fresh.get(player, {}), made)


def _output_stash(building: Building, ctx: Context, player: Player) -> Stash:
    if building.home is not None:
        return player.holds
    site = player.on_hexes[building.hex] = player.on_hex(building.hex)
    player.put_at[building.hex] = ctx.line
    return site


def _apply_custom_rules(state: State, building: Building, fresh: dict[Player, Goods], ctx: Context) -> None:
    """What a rule gives lands where the output does, and like it may be too fresh to use in this phase."""

    def occasion() -> Occasion:
        return replace(
            crew_occasion(state, building, state.crews), stash_for=partial(_output_stash, building, ctx)
        )

    events = len(ctx.events)
    applying.happen(state, "produce", ctx, [state.players[seat] for seat in state.crews[building]], occasion)
    if building.home is not None and not state.rules.same_round_chains:
        player = state.players[building.home]
        for event in ctx.events[events:]:
            if isinstance(event, applying.RuleUsed):
                fresh[player] = added(fresh.get(player, {}), applying.without_points(event.gained))


def _pay(
    state: State, building: Building, player: Player, due: int, fresh: Goods | None, ctx: Context
) -> Goods:
    """Pay for as many of the batches due as the player can, and return what they make."""
    kind = state.rules.buildings[building.kind]
    site = player.on_hex(building.hex) if building.home is None else player.holds
    usable = _usable(state, player, site, fresh)
    batches = affordable_batches(kind, due, usable)
    if batches < due:
        ctx.emit(Unpaid(building, player.name, due - batches, due, kind.takes, dict(usable)))
    _spend(building, player, site, times(kind.takes, batches), ctx)
    return state.rules.full_output[building.kind] if batches == kind.batches else times(kind.makes, batches)


def _usable(state: State, player: Player, site: Stash, fresh: Goods | None) -> Goods:
    stored = added(player.holds.goods, fresh, -1) if fresh else player.holds.goods
    return stored if site is player.holds else common_inputs(state.rules, stored, site.goods)


def _spend(building: Building, player: Player, site: Stash, cost: Goods, ctx: Context) -> None:
    if site is not player.holds:
        from_hex, cost = common_payment(site.goods, cost)
        ctx.transfer(_USED, from_hex, site, None, building.kind, (building,))
    ctx.transfer(_USED, cost, player.holds, None, building.kind, (building,))


def trial_production(state: State, first: list[Building]) -> Events:
    state, ctx = state.copy(), Context()
    ProduceMove(state.acting, first).apply(state, ctx)
    return ctx.events


def order_matters_to(state: State) -> list[str]:
    """The players who would end with other goods if one building that takes goods came first, or last."""
    order, usual = default_order(state), _changes(trial_production(state, []))
    concerned: set[str] = set()
    for building in order:
        if state.rules.buildings[building.kind].takes:
            for first in ([building], [each for each in order if each is not building]):
                concerned |= {name for (name, _, _), _ in usual ^ _changes(trial_production(state, first))}
    return [name for name in state.names if name in concerned]


def _changes(events: Events) -> set[tuple[tuple[str, str, str], int]]:
    return set(net_goods(events).items())
