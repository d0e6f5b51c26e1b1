"""A bot's secret plan: settlers go, one crew at a time, where each of them gains most."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from msgspec import Struct

from thorganby_cli.custom.applying import forbids_at
from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import added, covers, missing, times, within
from thorganby_cli.games.thorganby.bots.wants import Wants
from thorganby_cli.games.thorganby.moves.allocation import PlanMove, SendingMove
from thorganby_cli.games.thorganby.moves.housing import workforce
from thorganby_cli.games.thorganby.moves.production import (
    affordable_batches,
    common_inputs,
    common_payment,
    default_order,
    divided,
    shares,
)
from thorganby_cli.games.thorganby.moves.redirection import RedirectMove, room_left
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import Building, Player, State

_MOST_CREWS = 20
_CARTED = 0.8
"""What a good in the common area is worth, against one at home."""
_CARTLOADS_WAITING = 2
_STILL_FREE = 0.8
"""The chance that a player who commits earlier leaves a common building alone."""
_JITTER = 0.3
_PARTNERS = -1
"""In a crew, the seat that stands for all the other players."""


class CrewPart(Struct, frozen=True, gc=False):
    """What one player puts into an activation, and gets from it."""

    settlers: int
    takes: Goods
    makes: Goods


class Job(Struct, frozen=True, gc=False):
    """A part, and what the bot expects to gain by it."""

    gain: float
    settlers: int
    part: CrewPart


def parts(rules: Rules, kind_id: str, crew: dict[int, int]) -> dict[int, CrewPart]:
    """By seat, the parts of a full crew, which is in its order of commitment."""
    kind = rules.buildings[kind_id]
    if rules.share == "goods":
        takes = divided(times(kind.takes, kind.batches), crew)
        makes = divided(rules.full_output[kind_id], crew)
        return {seat: CrewPart(sent, takes[seat], makes[seat]) for seat, sent in crew.items()}
    batches = shares(kind.batches, crew)
    return {
        seat: CrewPart(crew[seat], times(kind.takes, n), times(kind.makes, n)) for seat, n in batches.items()
    }


def equal_parts(rules: Rules, kind_id: str, players: int) -> list[CrewPart]:
    crew = shares(rules.buildings[kind_id].settlers, dict.fromkeys(range(players), 1))
    return list(parts(rules, kind_id, crew).values())


class Planner:
    def __init__(
        self, state: State, player: Player, wants: Wants, arriving: Goods, fixed: Mapping[Building, int] = {}
    ) -> None:
        """`fixed` are settlers to send whatever they gain, as far as the player has them."""
        self._state, self.player, self._wants = state, player, wants
        self._arriving = arriving
        """What the carts can bring home this round."""
        self._has_bans = forbids_at(state, "plan")
        self._wants_a_builder = wants.house > 0
        self.settlers = workforce(state.rules, player)
        self._sheet: dict[Building, int] = {}
        self._stored = player.holds.goods
        """What is expected to be in storage, and so to pay for the next building."""
        self._coming: Goods = {}
        for stash in player.away:
            if any(stash.goods.values()):
                self._coming = added(self._coming, stash.goods)
        self._odds = _STILL_FREE ** state.clockwise(state.active).index(player)
        carts = state.rules.carts
        trips = min(_CARTLOADS_WAITING, (wants.rounds + 1) * carts.speed // 2)
        self._can_fetch = trips * carts.count * carts.capacity
        self._now: float | None = None
        """The worth of the goods that are expected so far, once it has been needed."""
        self._take_stock()
        for building, sent in fixed.items():
            self._insist(building, sent)

    def _insist(self, building: Building, sent: int) -> None:
        rules, seat = self._state.rules, self.player.seat
        if not 0 < sent <= workforce(rules, self.player) - sum(self._sheet.values()):
            return
        self.settlers = max(self.settlers, sent)  # the builders go too, if they must
        rest = rules.buildings[building.kind].settlers - sent
        if rest > 0:
            job = self._estimate(building, parts(rules, building.kind, {seat: sent, _PARTNERS: rest})[seat])
        else:
            job = self._alone(building)
        self.send(building, job or Job(0, sent, CrewPart(sent, {}, {})))

    def would_join(self, building: Building, part: CrewPart) -> bool:
        """Whether the bot works at that building at all, and has the settlers and the goods for the part."""
        return self._can_take(building, part) and building in self._wants.workplaces

    def _can_take(self, building: Building, part: CrewPart) -> bool:
        return part.settlers <= self.settlers and (
            not part.takes or covers(self._usable(building), part.takes)
        )

    def plan(self, closed: Iterable[Building], random: Random) -> dict[Building, int]:
        """Add to the plan the buildings that the bot works alone. The `closed` ones have a crew already."""
        closed, kinds = set(closed), self._state.rules.buildings
        # Without random weights, bots with similar villages would all choose the same building.
        weights = {b: 1 + _JITTER * random.random() for b in self._wants.workplaces if b not in closed}

        def merit(building: Building) -> float:
            job = self._alone(building)
            return self._expected(building, job) / job.settlers * weights[building] if job else 0

        merits = {b: merit(b) for b in weights if kinds[b.kind].settlers <= self.settlers}
        while merits and len(self._sheet) < _MOST_CREWS:
            # A job seldom gains more once another is taken, so only the leader's merit is kept up to date.
            best = max(merits, key=merits.__getitem__)
            if (now := merit(best)) < merits[best]:
                merits[best] = now
                continue
            if not (job := self._alone(best)):
                break
            if job.settlers == self.settlers:
                return self._sheet | {best: job.settlers}
            del merits[best]
            wanted_a_builder = self._wants_a_builder
            self.send(best, job)
            has_paid, made = wanted_a_builder != self._wants_a_builder, job.part.makes.keys()
            merits = {
                b: merit(b) if has_paid or not made.isdisjoint(kinds[b.kind].takes) else before
                for b, before in merits.items()
                if kinds[b.kind].settlers <= self.settlers
            }
        return self._sheet

    def redirect(self) -> dict[Building, int]:
        """The buildings that the bot's lost settlers can activate, once the plans are committed."""
        state, seat = self._state, self.player.seat
        for building in default_order(state):
            part = parts(state.rules, building.kind, state.crews[building]).get(seat)
            if part and (job := self._estimate(building, part)):
                self.send(building, job)
        self._sheet, self.settlers, self._wants_a_builder = {}, self.player.lost, False
        self._take_stock()
        open_ = {}
        for building in self._wants.workplaces:
            crew = state.crews.get(building, {})
            if (room := room_left(state, building)) and seat not in crew:
                open_[building] = parts(state.rules, building.kind, {**crew, seat: room})[seat]
        while jobs := {b: job for b, part in open_.items() if (job := self.job(b, part, RedirectMove))}:
            best = max(jobs, key=lambda b: jobs[b].gain / jobs[b].settlers)
            self.send(best, jobs[best])
            del open_[best]
        return self._sheet

    def send(self, building: Building, job: Job) -> None:
        self._sheet[building] = job.settlers
        self.settlers -= job.settlers
        self._stored, self._coming = self._after(building, job.part)
        self._take_stock()

    def would_share(self, building: Building, job: Job) -> bool:
        """Whether that part of a common building's crew does better than staying out."""
        if self._wants.style.cooperates:
            return True
        best = self._at_home(self.settlers)
        if alone := self._alone(building):
            best = max(best, self._expected(building, alone) + self._at_home(self.settlers - alone.settlers))
        return job.gain + self._at_home(self.settlers - job.settlers) >= best

    def job(self, building: Building, part: CrewPart, move: type[SendingMove[Any]] = PlanMove) -> Job | None:
        """The job, if it pays and the move is still legal with it. Adding it can forbid an earlier one."""
        state, job = self._state, self._estimate(building, part)
        if job and self._has_bans:
            longer = move(self.player, [*self._sheet.items(), (building, part.settlers)])
            return job if longer.is_legal(state) else None
        return job

    def _estimate(self, building: Building, part: CrewPart) -> Job | None:
        """The job, or None unless the bot has the settlers and goods, can fetch the output, and gains."""
        if not self._can_take(building, part):
            return None
        if building.home is None and not self._can_cart(building, part):
            return None
        if sum(part.makes.values()) > self._room:
            if self._now is None:
                self._now = self._worth(self._stored, self._coming)
            gain = self._worth(*self._after(building, part), self.settlers - part.settlers) - self._now
        else:
            gain = self._gain_with_room(building, part)
        return Job(gain, part.settlers, part) if gain > 0 else None

    def _gain_with_room(self, building: Building, part: CrewPart) -> float:
        """The change in `_worth` if everything fits in storage, which needs only the goods that change."""
        gain, change = self._wants.gain, added(part.makes, part.takes, -1) if part.takes else part.makes
        in_all = gain(self._all, change)
        if building.home is not None:
            at_home = gain(self._stored, change) if self._coming else in_all
        elif part.takes:
            at_home = gain(self._stored, times(common_payment(self._on_hex(building), part.takes)[1], -1))
        else:
            at_home = 0
        return at_home + _CARTED * (in_all - at_home)

    def _can_cart(self, building: Building, part: CrewPart) -> bool:
        space_for, waiting = self._state.rules.space_for, self._waiting
        if waiting >= self._can_fetch and part.takes:
            waiting -= space_for(common_payment(self._on_hex(building), part.takes)[0])
        return waiting < self._can_fetch or (bool(self.player.carts) and not space_for(part.makes))

    def _after(self, building: Building, part: CrewPart) -> tuple[Goods, Goods]:
        """The goods that are expected at home and by cart, with that part."""
        stored, coming = self._stored, self._coming
        if building.home is not None:
            return added(added(stored, part.takes, -1) if part.takes else stored, part.makes), coming
        if part.takes:
            from_hex, from_storage = common_payment(self._on_hex(building), part.takes)
            stored, coming = added(stored, from_storage, -1), added(coming, from_hex, -1)
        return stored, added(coming, part.makes)

    def _take_stock(self) -> None:
        """Reserve the builders once a house's goods are expected, and clear the cached jobs."""
        cost, builders = self._wants.house_cost, self._state.rules.house.settlers
        if (
            self._wants_a_builder
            and self.settlers >= builders
            and covers(added(self._stored, self._arriving) if self._arriving else self._stored, cost)
        ):
            self._wants_a_builder = False
            self.settlers -= builders
            self._coming = added(self._coming, missing(self._stored, cost), -1)
            self._stored = added(self._stored, within(self._stored, cost), -1)
        rules, coming = self._state.rules, self._coming
        self._all = added(self._stored, coming) if coming else self._stored
        self._waiting = rules.space_for(coming) if rules.odd_sizes else sum(coming.values())
        self._room = -1 if rules.odd_sizes else self._wants.spaces - sum(self._all.values())
        """How many more goods are sure to fit in storage."""
        self._now = None
        self._jobs: dict[object, Job | None] = {}
        self._home_jobs: list[Job] | None = None

    def _worth(self, stored: Goods, coming: Goods, settlers_left: int = 0) -> float:
        wants = self._wants
        at_home = wants.worth(stored, wants.reach if settlers_left else wants.spaces)
        if not coming:
            return at_home
        return at_home + _CARTED * (wants.worth(added(stored, coming), wants.reach) - at_home)

    def _alone(self, building: Building) -> Job | None:
        # Buildings of a kind in one area offer the same job, unless a rule or goods on a hex tell them apart.
        is_special = self._has_bans or (building.home is None and building.hex in self.player.on_hexes)
        key = building if is_special else (building.kind, building.home)
        if key not in self._jobs:
            part = self._whole(building)
            self._jobs[key] = self.job(building, part) if part else None
        return self._jobs[key]

    def _whole(self, building: Building) -> CrewPart | None:
        """The part of the building's whole crew, if the bot has the settlers and can pay for a batch."""
        rules = self._state.rules
        kind = rules.buildings[building.kind]
        if kind.settlers > self.settlers:
            return None
        if not kind.takes:
            return CrewPart(kind.settlers, {}, rules.full_output[building.kind])
        if not covers(usable := self._usable(building), kind.takes):
            return None
        batches = affordable_batches(kind, kind.batches, usable) if kind.batches > 1 else 1
        return CrewPart(kind.settlers, times(kind.takes, batches), times(kind.makes, batches))

    def _expected(self, building: Building, job: Job) -> float:
        return job.gain if building.home is not None else job.gain * self._odds

    def _at_home(self, settlers: int) -> float:
        """Roughly what that many settlers would gain at home."""
        if self._home_jobs is None:
            jobs = [job for b in self._wants.workplaces if b.home is not None and (job := self._alone(b))]
            self._home_jobs = sorted(jobs, key=lambda job: -job.gain / job.settlers)
        gain = 0.0
        for job in self._home_jobs:
            if job.settlers <= settlers:
                gain, settlers = gain + job.gain, settlers - job.settlers
        return gain

    def _on_hex(self, building: Building) -> Goods:
        stash = self.player.on_hexes.get(building.hex)
        return stash.goods if stash else {}

    def _usable(self, building: Building) -> Goods:
        if building.home is not None:
            return self._stored
        return common_inputs(self._state.rules, self._stored, self._on_hex(building))
