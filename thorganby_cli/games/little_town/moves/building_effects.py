"""Building Effects: using buildings one after another, with their rent."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.custom import applying
from thorganby_cli.custom.vocabulary import Occasion
from thorganby_cli.engine.diagnostics import Refusal, Worded
from thorganby_cli.engine.events import Context, Event, Goods, Reason, Stash
from thorganby_cli.engine.goods import added, cannot_pay, read_goods
from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.little_town.codes import EFFECTS, PLACING
from thorganby_cli.games.little_town.conditions import note_gain, note_payment, note_use
from thorganby_cli.games.little_town.custom_rules import square_occasion
from thorganby_cli.games.little_town.lines import Use, Uses
from thorganby_cli.games.little_town.moves.squares import contents, is_usable, read_square, usable_neighbours
from thorganby_cli.games.little_town.moves.substitution import (
    Payment,
    cannot_afford,
    resources_fault,
    substitute_fault,
)
from thorganby_cli.games.little_town.moves.supply import available, receive, supply_left
from thorganby_cli.games.little_town.ruleset import GOODS
from thorganby_cli.games.little_town.state import Player, Site, State

_RENT = Reason("rent", "rent for the {}")
_PAID = Reason("use", "paid to the {}")
_GAINED = Reason("use", "from the {}")


class BuildingUsed(Event):
    player: str
    subject: str
    place: str
    building: str

    kind = "use"

    @property
    def text(self) -> str:
        return f"{self.player} uses the {self.building}"


def square_named(entry: str | Use) -> str:
    return entry if isinstance(entry, str) else entry.at


def rent_for(state: State, player: Player, site: Site) -> int:
    return 0 if site.seat == player.seat else state.rules.rent


def with_rent(state: State, player: Player, site: Site) -> str:
    return f"{state.describe(site)}{' (for rent)' if rent_for(state, player, site) else ''}"


class BuildingUse(Struct, gc=False):
    """An entry of `use`, resolved."""

    square: int
    label: str
    substitute: Goods = {}
    give: Goods = {}
    take: Goods = {}

    def entry(self) -> str | Use:
        choices = self.substitute, self.give, self.take
        return Use(self.label, *choices) if any(choices) else self.label


def read_uses(state: State, entries: Uses) -> list[BuildingUse]:
    uses = []
    for entry in entries:
        square = read_square(state, square_named(entry))
        use = BuildingUse(square, state.board.labels[square])
        if not isinstance(entry, str):
            choices = (read_goods(GOODS, each) for each in (entry.substitute, entry.give, entry.take))
            use.substitute, use.give, use.take = choices
        uses.append(use)
    return uses


def as_entries(uses: Sequence[BuildingUse]) -> Uses:
    return tuple(use.entry() for use in uses)


def _occasion(state: State, site: Site) -> Occasion:
    return square_occasion(state, site.square, site.seat, site.building)


class Visit(Struct, gc=False):
    """The payments and gains of one use of a building."""

    site: Site
    rent: int | None
    """The coins really paid; None if no rent is due."""
    payment: Payment | None
    gives: Goods
    gained: Goods
    """What the building gives, less any that the supply lacks."""

    def apply(self, state: State, player: Player, ctx: Context) -> None:
        if state.rules.custom:
            applying.happen(state, "before-use", ctx, [player], partial(_occasion, state, self.site))
        self.pay_and_gain(state, player, ctx)

    def pay_and_gain(self, state: State, player: Player, ctx: Context) -> None:
        """Rent first, then what the building takes, then what it gives."""
        site, id_ = self.site, self.site.building
        what = state.describe(site)
        ctx.emit(BuildingUsed(player.name, id_, state.board.labels[site.square], what))
        if self.rent is not None:
            owner, coins = state.players[site.seat], {"coins": self.rent} if self.rent else {}
            ctx.transfer(_RENT, coins, player.holds, owner.holds, id_, (what,))
            note_payment(state, player, ctx)
            note_gain(state, owner, ctx)
        if self.payment:
            self.payment.make(state, player, _PAID, ctx, id_, what)
            note_use(state, player, state.building(site), ctx)
        receive(state, player, self.gives, self.gained, _GAINED, ctx, id_, what)
        if state.rules.custom:
            applying.happen(state, "use", ctx, [player], partial(_occasion, state, site))


class UseSequence:
    """A player's uses of buildings from one square, worked out on a copy of what they hold."""

    def __init__(
        self, state: State, player: Player, origin: int, gathered: Goods, uses: list[BuildingUse]
    ) -> None:
        self._state, self._player, self._origin, self._uses = state, player, origin, uses
        self._supply = supply_left(state)
        self.held = player.holds.goods.copy()
        """What the player holds after the last use."""
        self.visits: list[Visit] = []
        self.faults: list[Refusal] = []
        self._exchange(gathered, 1)
        has_rules = uses and (applying.rules_at(state, "use") or applying.rules_at(state, "before-use"))
        self._trial = self._after_gathering() if has_rules else None
        self._trial_ctx = Context()
        for use in uses:
            if fault := self._visit(use):
                self.faults.append(fault)
                break

    def _after_gathering(self) -> State:
        """A copy of the game. Custom rules act on it between the uses, and may change what is held."""
        trial = self._state.copy()
        trial.players[self._player.seat].holds.goods = self.held.copy()
        if self._origin not in trial.sites:
            trial.workers[self._origin] = self._player.seat
        return trial

    def _before_use(self, trial: State, site: Site) -> list[Refusal]:
        """Apply the custom rules that come before a use. Returns the refusals of any that forbid it."""
        player, occasion = trial.players[self._player.seat], partial(_occasion, trial, site)
        refusals = list(applying.forbidding(trial, "use", player, occasion))
        applying.happen(trial, "before-use", self._trial_ctx, [player], occasion)
        self._take_stock(trial)
        return refusals

    def _take_stock(self, trial: State) -> None:
        self.held, self._supply = trial.players[self._player.seat].holds.goods.copy(), supply_left(trial)

    def _exchange(self, goods: Goods, sign: int) -> None:
        """Take goods from the supply, or with a `sign` of -1 give them back."""
        held = self.held
        for good in goods:
            held[good] += sign * goods[good]
        if (supply := self._supply) is not None:
            for good in supply:
                supply[good] -= sign * goods.get(good, 0)

    def _visit(self, use: BuildingUse) -> Refusal | None:
        """Work out one use. A fault that can be waived goes into `faults`; any other is returned."""
        state, site = self._state, self._state.sites.get(use.square)
        if site is None or not is_usable(state, site):
            why = "it has no effect for a worker" if site else "there is no building to use"
            return self._out_of_reach("not-usable", f"{use.label} {contents(state, use.square)}: {why}", use)
        if use.square not in state.board.around[self._origin]:
            message = f"the {state.describe(site)} is not next to {state.board.labels[self._origin]}"
            self.faults.append(self._out_of_reach("not-adjacent", message, use))
        if any(visit.site is site for visit in self.visits):
            self.faults.append(
                Refusal("used-twice", f"the {state.describe(site)} is used twice", at=use.label)
            )
        building = state.rules.buildings[site.building]
        cost, gives = building.takes, building.makes
        if building.special == "trade" or use.give or use.take:
            if fault := next(_trade_faults(state, site, use), None):
                return fault
            cost, gives = added(cost, use.give), added(gives, use.take)
        if use.substitute and (fault := substitute_fault(use.substitute, cost)):
            return fault
        forbidden = self._before_use(self._trial, site) if self._trial else []
        rent, earlier = rent_for(state, self._player, site), len(self.faults)
        rent_paid = self._pay_rent(site, use, rent) if rent else None
        payment = self._pay(site, use, cost) if cost else None
        for unpaid in self.faults[earlier:] if self._trial else ():
            unpaid.remedies[:0] = (
                f"just before, by the rule {each}" for each in applying.read_out(self._trial_ctx.events)
            )
        gained = available(self._supply, gives)
        self._exchange(gained, 1)
        self.visits.append(Visit(site, rent_paid, payment, gives, gained))
        if self._trial:
            self.faults += forbidden
            self.visits[-1].pay_and_gain(self._trial, self._trial.players[self._player.seat], self._trial_ctx)
            self._take_stock(self._trial)
        return None

    def _out_of_reach(self, code: str, message: str, use: BuildingUse) -> Refusal:
        state, labels = self._state, self._state.board.labels
        sites = usable_neighbours(state, self._origin)
        usable = listed(f"the {state.describe(site)}" for site in sites) or "no building"
        help = [f"{usable} can be used from {labels[self._origin]}; terrain is collected without being named"]
        return Refusal(code, message, help=help, at=use.label, usable=[labels[site.square] for site in sites])

    def _stash(self) -> Stash:
        return Stash(self._player.name, "", self.held)

    def _pay_rent(self, site: Site, use: BuildingUse, rent: int) -> int:
        state = self._state
        if rent > self.held["coins"]:
            deed = f"pay the rent for {state.players[site.seat].name}'s {state.describe(site)}"
            refusal = cannot_pay(
                self._stash(), {"coins": rent}, deed, source=PLACING, keys=["rent"], at=use.label
            )
            if "coins" in state.building(site).makes:
                refusal.remedies.append(
                    "by our ruling rent comes before the effect, so a building cannot fund its own"
                )
            self.faults.append(refusal)
            rent = self.held["coins"]
        self.held["coins"] -= rent
        return rent

    def _pay(self, site: Site, use: BuildingUse, cost: Goods) -> Payment:
        payment = Payment.of(self._state.rules, self.held, cost, use.substitute)
        if not payment.is_whole:
            self.faults.append(self._cannot_afford(site, use, cost))
        self._exchange(payment.in_kind, -1)
        if payment.coins:
            self._exchange({"coins": payment.coins}, -1)
        return payment

    def _cannot_afford(self, site: Site, use: BuildingUse, cost: Goods) -> Refusal:
        def fields_with(substitute: Goods) -> dict[str, Any]:
            uses = [replace(use, substitute=substitute) if each is use else each for each in self._uses]
            return {"use": as_entries(uses)}

        state = self._state
        key = ("buildings", site.building, "takes" if state.building(site).takes else "amount")
        after = " after paying its rent" if rent_for(state, self._player, site) else ""
        deed = f"use the {state.describe(site)}{after}"
        refusal = cannot_afford(
            state.rules, self._stash(), cost, use.substitute, deed, EFFECTS, key, fields_with
        )
        refusal.data["at"] = use.label
        return refusal


def _trade_faults(state: State, site: Site, use: BuildingUse) -> Iterator[Refusal]:
    for goods, rule in ((use.give, "a trade gives"), (use.take, "a trade takes")):
        if fault := resources_fault(goods, rule, EFFECTS):
            yield fault
    what, size, give, take = state.describe(site), state.building(site).trade_size, use.give, use.take
    if not size:
        help = Worded('leave out "give" and "take"', "leave out what is given and taken")
        yield Refusal("bad-payment", f"the {what} does not trade", source=EFFECTS, help=[help])
    elif not sum(give.values()) == sum(take.values()) == size:
        help = Worded(
            f'write the entry like {{"at":"{use.label}","give":{{"fish":{size}}},"take":{{"wood":{size}}}}}',
            f"after the building's square, say what is given and what is taken, like -{size}fi +{size}wo",
        )
        yield Refusal(
            "bad-payment",
            f"the {what} trades {plural(size, 'resource')} for {size}, "
            f"not {amounts(give)} for {amounts(take)}",
            source=EFFECTS,
            keys=[("buildings", site.building, "amount")],
            help=[help],
            give=give,
            take=take,
            amount=size,
        )
