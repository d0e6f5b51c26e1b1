"""A bot's secret plan: settlers go, one crew at a time, where each of them gains most."""

from collections.abc import Iterable
from random import Random
from typing import Any, NamedTuple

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


class CrewPart(NamedTuple):
    """What one player puts into an activation, and gets from it."""

    settlers: int
    takes: Goods
    makes: Goods


class Job(NamedTuple):
    """A part, with the goods that are then expected at home and by cart."""

    gain: float
    settlers: int
    stored: Goods
    coming: Goods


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
    def __init__(self, state: State, player: Player, wants: Wants, arriving: Goods) -> None:
        self._state, self.player, self._wants = state, player, wants
        self._arriving = arriving
        """What the carts can bring home this round."""
        self._wants_a_builder = wants.house > 0
        self.settlers = workforce(state.rules, player)
        self._sheet: dict[Building, int] = {}
        self._stored = player.holds.goods
        """What is expected to be in storage, and so to pay for the next building."""
        self._coming: Goods = {}
        for stash in player.away:
            self._coming = added(self._coming, stash.goods)
        self._odds = _STILL_FREE ** state.clockwise(state.active).index(player)
        carts = state.rules.carts
        trips = min(_CARTLOADS_WAITING, (wants.rounds + 1) * carts.speed // 2)
        self._can_fetch = trips * carts.count * carts.capacity
        self._take_stock()

    def plan(self, closed: Iterable[Building], random: Random) -> dict[Building, int]:
        """Add to the plan the buildings that the bot works alone. The `closed` ones have a crew already."""
        closed = set(closed)
        # Without random weights, bots with similar villages would all choose the same building.
        weights = {b: 1 + _JITTER * random.random() for b in self._wants.workplaces if b not in closed}
        while self.settlers and len(self._sheet) < _MOST_CREWS:
            jobs = {b: job for b in weights if (job := self._alone(b))}
            if not jobs:
                break
            best = max(jobs, key=lambda b: self._expected(b, jobs[b]) / jobs[b].settlers * weights[b])
            self.send(best, jobs[best])
            del weights[best]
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
        self._stored, self._coming = job.stored, job.coming
        self._take_stock()

    def share(self, building: Building, part: CrewPart) -> Job | None:
        """The job of taking that part of a common building's crew, if it does better than staying out."""
        job = self.job(building, part)
        if not job or self._wants.style == "cooperator":
            return job
        best = self._at_home(self.settlers)
        if alone := self._alone(building):
            best = max(best, self._expected(building, alone) + self._at_home(self.settlers - alone.settlers))
        return job if job.gain + self._at_home(self.settlers - job.settlers) >= best else None

    def job(self, building: Building, part: CrewPart, move: type[SendingMove[Any]] = PlanMove) -> Job | None:
        """The job, if it pays and the move is still legal with it. Adding it can forbid an earlier one."""
        state, job = self._state, self._estimate(building, part)
        if job and forbids_at(state, "plan"):
            longer = move(self.player, [*self._sheet.items(), (building, part.settlers)])
            return job if longer.is_legal(state) else None
        return job

    def _estimate(self, building: Building, part: CrewPart) -> Job | None:
        """The job, or None unless the bot has the settlers and goods, can fetch the output, and gains."""
        stored, coming = self._stored, self._coming
        if part.settlers > self.settlers or not covers(self._usable(building), part.takes):
            return None
        if building.home is not None:
            stored = added(added(stored, part.takes, -1) if part.takes else stored, part.makes)
        else:
            from_hex, from_storage = common_payment(self._on_hex(building), part.takes)
            space_for = self._state.rules.space_for
            needs_room = space_for(part.makes) or not self.player.carts
            if needs_room and space_for(coming) - space_for(from_hex) >= self._can_fetch:
                return None
            stored, coming = added(stored, from_storage, -1), added(added(coming, from_hex, -1), part.makes)
        gain = self._worth(stored, coming, self.settlers - part.settlers) - self._now
        return Job(gain, part.settlers, stored, coming) if gain > 0 else None

    def _take_stock(self) -> None:
        """Reserve the builders once a house's goods are expected, and clear the cached jobs."""
        cost, builders = self._wants.house_cost, self._state.rules.house.settlers
        if (
            self._wants_a_builder
            and self.settlers >= builders
            and covers(added(self._stored, self._arriving), cost)
        ):
            self._wants_a_builder = False
            self.settlers -= builders
            self._coming = added(self._coming, missing(self._stored, cost), -1)
            self._stored = added(self._stored, within(self._stored, cost), -1)
        self._now = self._worth(self._stored, self._coming) if self.settlers else 0
        self._jobs: dict[Building, Job | None] = {}

    def _worth(self, stored: Goods, coming: Goods, settlers_left: int = 0) -> float:
        wants = self._wants
        at_home = wants.worth(stored, wants.reach if settlers_left else wants.spaces)
        if not coming:
            return at_home
        return at_home + _CARTED * (wants.worth(added(stored, coming), wants.reach) - at_home)

    def _alone(self, building: Building) -> Job | None:
        if building not in self._jobs:
            kind, job = self._state.rules.buildings[building.kind], None
            if kind.settlers <= self.settlers:
                batches = affordable_batches(kind, kind.batches, self._usable(building))
                part = CrewPart(kind.settlers, times(kind.takes, batches), times(kind.makes, batches))
                job = self.job(building, part) if batches else None
            self._jobs[building] = job
        return self._jobs[building]

    def _expected(self, building: Building, job: Job) -> float:
        return job.gain if building.home is not None else job.gain * self._odds

    def _at_home(self, settlers: int) -> float:
        """Roughly what that many settlers would gain at home."""
        jobs = [job for b in self._wants.workplaces if b.home is not None and (job := self._alone(b))]
        gain = 0.0
        for job in sorted(jobs, key=lambda job: -job.gain / job.settlers):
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
