"""§8: secret plans, clockwise commitment and exact activation."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import zip_longest
from typing import Any, ClassVar, Generic, Self

from msgspec.structs import replace

from thorganby_cli.custom import applying
from thorganby_cli.engine.abbreviations import NOTHING, meanings, misread
from thorganby_cli.engine.coercion import whole_number
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import L
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import Option
from thorganby_cli.engine.words import listed, plural, quoted
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.custom_rules import crew_occasion
from thorganby_cli.games.thorganby.moves.housing import workforce
from thorganby_cli.games.thorganby.moves.naming import building_names, planned_building, read_workplace
from thorganby_cli.games.thorganby.moves.phases import PhaseMove, repeated
from thorganby_cli.games.thorganby.parts import hex_word, spot
from thorganby_cli.games.thorganby.state import COMMON, HOME, AtBuilding, Building, Player, State

SAME = "same"


class Committed(AtBuilding):
    player: str
    amount: int

    kind = "commit"

    def words(self, building: str) -> str:
        return f"{self.player} commits {self.amount} to {building}"


class Lost(AtBuilding):
    player: str
    amount: int
    sent: int
    room: int

    kind = "lost"

    def words(self, building: str) -> str:
        why = f"had room for {self.room}" if self.room else "was already full"
        return f"{self.player} loses {self.amount} of {self.sent} sent to {building}, which {why}"


class Idle(AtBuilding):
    amount: int
    needs: int

    kind = "idle"

    def words(self, building: str) -> str:
        return f"{building} stays idle, with {self.amount} of its {self.needs} settlers"


def workplaces(state: State, player: Player) -> list[Building]:
    """The buildings to which the player may send settlers."""
    kinds = state.rules.buildings
    standing = (*player.home.buildings.values(), *state.common.buildings.values())
    return [building for building in standing if kinds[building.kind].settlers]


def allocations(send: Iterable[tuple[Building, int]]) -> list[lines.Allocation]:
    return [lines.Allocation(to.place, sent) for to, sent in send]


class SendingMove(PhaseMove[L], Generic[L]):
    """Sending settlers to buildings."""

    send: list[tuple[Building, int]]

    @classmethod
    def resolve(cls, state: State, player: Player, line: Any) -> Self:
        return cls(player, [(planned_building(state, player, each.to), each.settlers) for each in line.send])

    settlers = staticmethod(workforce)
    """How many settlers the player has to send."""

    noun: ClassVar[str] = "settler"

    @staticmethod
    def room(state: State, building: Building) -> int:
        """How many settlers may be sent to the building."""
        return state.rules.buildings[building.kind].settlers

    @classmethod
    def usual_crew(cls, state: State, building: Building) -> int:
        """The settlers meant where an entry gives no number."""
        return cls.room(state, building) or state.rules.buildings[building.kind].settlers

    def too_many(self, sent: int, has: int) -> Refusal:
        message = f"{self.player.name} sends {plural(sent, 'settler')}, and has {has}"
        return Refusal("too-many-settlers", message, player=self.player.name, sent=sent, settlers=has)

    def extensions(self, state: State) -> Iterator[Self]:
        for building in self._unnamed(state):
            for sent in range(1, self.most_for(state, building) + 1):
                yield replace(self, send=[*self.send, (building, sent)])

    def _unnamed(self, state: State) -> list[Building]:
        named = dict(self.send)
        return [building for building in workplaces(state, self.player) if building not in named]

    def unassigned(self, state: State) -> int:
        """The number of settlers that the plan leaves at home. Negative if it sends too many."""
        return self.settlers(state.rules, self.player) - sum(sent for _, sent in self.send)

    def most_for(self, state: State, building: Building) -> int:
        """The most settlers that one more allocation could send to the building."""
        return min(self.room(state, building), self.unassigned(state))

    def faults(self, state: State) -> Iterator[Refusal]:
        player, kinds = self.player, state.rules.buildings
        named, total = set(), 0
        for building, sent in self.send:
            if building.home is not None and building.home != player.seat:
                message = f"{player.name} sends settlers to the {building.title}, in another player's home"
                yield Refusal("not-your-home", message, player=player.name, building=building.place)
            if building in named:
                message = f"{player.name}'s plan names the {building.title} twice"
                yield Refusal(
                    "bad-allocation", message, help=["add the two together"], building=building.place
                )
            if not 0 < sent <= kinds[building.kind].settlers:
                yield _wrong_number(state, player, building, sent)
            named.add(building)
            total += sent
        if total > (has := self.settlers(state.rules, player)):
            yield self.too_many(total, has)
        if applying.forbids_at(state, "plan"):
            # A redirect adds to the settlers who have been placed.
            placed = Counter({building: crew.get(player.seat, 0) for building, crew in state.crews.items()})
            crews = {
                building: {player.seat: sent}
                for building, sent in (placed + Counter(dict(self.send))).items()
            }
            for building, _ in self.send:
                yield from applying.forbidding(
                    state, "plan", player, partial(crew_occasion, state, building, crews)
                )

    def usual_extensions(self, state: State) -> Iterable[Self]:
        """For each building, the most settlers that can still be sent there."""
        most = ((building, self.most_for(state, building)) for building in self._unnamed(state))
        return (replace(self, send=[*self.send, (building, sent)]) for building, sent in most if sent > 0)

    @classmethod
    def sentence(cls, state: State, line: Any) -> str:
        sent = (f"{each.settlers} to the {state.buildings.get(each.to, each.to)}" for each in line.send)
        return f"{'sends' if cls.line_type is lines.Plan else 'redirects'} {listed(sent) or 'nobody'}"

    @classmethod
    def read(cls, state: State, player: Player, words: list[str]) -> Line:
        if words == [NOTHING]:
            return cls(player, []).line()
        send = []
        if (
            words
            and fold(words[0]) == SAME
            and not meanings(SAME, state.rules.kind_names, building_names(state))
        ):
            if not player.last_plan:
                raise misread(
                    f"{player.name} sent nobody in the last round, or the record does not have that plan",
                    player=player.name,
                )
            send = [(planned_building(state, player, each.place), n) for each, n in player.last_plan.items()]
            words = words[1:]
        for word in words:
            name, slash, count = word.rpartition("/")
            settlers = whole_number(count) if slash else None
            if settlers is None and (word.isdecimal() or spot(name)):
                raise misread(
                    f"{quoted(word)} is not a building and its settlers", "write hd4/1 to send just 1"
                )
            building = read_workplace(state, player, word if settlers is None else name)
            send.append((building, cls.usual_crew(state, building) if settlers is None else settlers))
        return cls(player, send).line()

    def words(self, state: State) -> list[Word]:
        words = []
        for building, sent in self.send:
            count = "" if sent == self.usual_crew(state, building) else f"/{sent}"
            at = hex_word(COMMON if building.home is None else HOME, building.hex)
            words.append(Word(at + count, f"{building.kind}, needs {self.room(state, building)}"))
        return words or [Word(NOTHING, "sends nobody")]

    @classmethod
    def options(cls, state: State, player: Player) -> Iterator[Option]:
        settlers = cls.settlers(state.rules, player)
        needs = {each: room for each in workplaces(state, player) if (room := cls.room(state, each))}
        if cls.is_owed or (settlers and needs):
            to = listed((f"{building} (needs {count})" for building, count in needs.items()), "or")
            text = f"send up to {plural(settlers, cls.noun)} to {to or 'nowhere'}"
            yield cls.option(
                player, text, settlers=settlers, needs={each.place: n for each, n in needs.items()}
            )


class PlanMove(SendingMove[lines.Plan]):
    line_type, phase, what = lines.Plan, "plan", "a plan"
    is_owed = True

    @classmethod
    def timing_fault(cls, state: State, player: Player) -> Refusal | None:
        if state.phase == "plan" and player.plan is not None:
            return repeated(state, f"{player.name} already has a plan for this round")
        return super().timing_fault(state, player)

    @classmethod
    def candidates(cls, state: State, player: Player) -> list[Self]:
        return [cls(player, [])]

    @classmethod
    def usual(cls, state: State, player: Player) -> list[list[Self]]:
        nobody = cls(player, [])
        return [[move] for move in (*nobody.usual_extensions(state), nobody)]

    def apply(self, state: State, ctx: Context) -> None:
        self.player.plan = dict(self.send)
        state.plans_due -= 1
        if not state.plans_due:
            commit(state, ctx)

    def line(self) -> lines.Plan:
        return lines.Plan(self.player.name, allocations(self.send))


def _wrong_number(state: State, player: Player, building: Building, sent: int) -> Refusal:
    needs = state.rules.buildings[building.kind].settlers
    takes = f"takes 1 to {plural(needs, 'settler')}" if needs else "is never staffed"
    return Refusal(
        "bad-allocation",
        f"{player.name} sends {sent if needs else 'settlers'} to the {building.title}, which {takes}",
        help=[] if needs else ["leave it out, or name the building that was meant"],
        keys=[("buildings", building.kind, "settlers")],
        building=building.place,
        sent=sent,
        needs=needs,
    )


def _goes_in_order(state: State) -> list[tuple[Player, Iterable[tuple[Building, int]]]]:
    """The turns of commitment in order: each player, with the allocations that they commit in that turn."""
    players = state.clockwise(state.active)
    if state.rules.commit == "all-at-once":
        return [(player, player.plan.items()) for player in players if player.plan]
    plans = [[(p, [allocation]) for allocation in p.plan.items()] for p in players if p.plan]
    return [go for lap in zip_longest(*plans) for go in lap if go]


def commit(state: State, ctx: Context) -> None:
    kinds = state.rules.buildings
    crews: dict[Building, dict[int, int]] = {}
    room: dict[Building, int] = {}
    for player, send in _goes_in_order(state):
        for building, sent in send:
            left, crew = room.get(building, kinds[building.kind].settlers), crews.setdefault(building, {})
            placed = min(sent, left) if sent <= left or state.rules.overfill == "trim" else 0
            room[building] = left - placed
            if placed:
                crew[player.seat] = placed
                ctx.emit(Committed(building, player.name, placed))
            if placed < sent:
                player.lost += sent - placed
                ctx.emit(Lost(building, player.name, sent - placed, sent, left))
    for building, left in room.items():
        if left:
            needs = kinds[building.kind].settlers
            ctx.emit(Idle(building, needs - left, needs))
    state.crews, state.activated = crews, tuple(building for building, left in room.items() if not left)
    state.phase = "produce"
