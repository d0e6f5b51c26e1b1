"""The `position` line, which states how the table stands."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, Self, TypeVar

from msgspec.structs import replace

from thorganby_cli.custom import positions
from thorganby_cli.custom.applying import change_rules, hold_sets
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Event
from thorganby_cli.engine.gaps import Facts, SecretSubject
from thorganby_cli.engine.lines import Line, LineObject, PositionLine
from thorganby_cli.engine.names import refuse_repeats
from thorganby_cli.engine.state import AnyState, Status
from thorganby_cli.engine.words import listed
from thorganby_cli.referee.position import Irregularity, Position
from thorganby_cli.referee.shared_moves import RuleChanged, SharedMove
from thorganby_cli.referee.tallies import (
    end_tallies,
    missing_pieces,
    require_a_result,
    take_tallies,
    without_tallies,
)
from thorganby_cli.rulesets.values import as_changes, merged

T = TypeVar("T", bound=LineObject)


class FactChanged(Event):
    player: str
    fact: str
    was: str | list[str]
    now: str | list[str]

    kind = "position"

    @property
    def is_secret(self) -> bool:
        return isinstance(self.fact, SecretSubject)

    @property
    def text(self) -> str:
        change = f"{self.now} (was {self.was})"
        if isinstance(self.now, list):
            was, now = Counter(self.was), Counter(self.now)
            parts = {"now with": now - was, "no longer with": was - now}
            change = "; ".join(f"{how} {listed(some.elements())}" for how, some in parts.items() if some)
        whose = f"{self.player}'s " if self.player else ""
        return f"{whose}{self.fact}: {change}"


class StatusChanged(Event):
    status: Status

    kind = "position"

    @property
    def text(self) -> str:
        return f"the game is {self.status}"


class Ended(StatusChanged):
    kind = "end"


class Unchanged(Event):
    """A position changed nothing. The event is secret, since it also says that no secret fact changed."""

    kind = "position"
    is_secret = True

    @property
    def text(self) -> str:
        return "the table is as the referee had it"


class PositionMove(SharedMove[PositionLine]):
    """A position, which is judged by setting it out on a copy."""

    @classmethod
    def resolve(cls, position: Position, line: PositionLine) -> Self:
        return cls(position.game.positions().completed(position.state, line))

    def faults(self, position: Position) -> Iterator[Refusal]:
        return self._arrange(position.copy(), Context())

    def apply(self, position: Position, ctx: Context) -> None:
        state, typed = position.state, self.typed
        before, status, rules = _facts(position), position.status, state.standing_rules
        turn, cited = (state.round, position.turn().phase), len(ctx.events)
        for _ in self._arrange(position, ctx):
            pass  # the fault was waived
        position.unseen = ()
        if not typed.rule or turn != (
            state.round,
            position.turn().phase,
        ):  # a rule may only have moved the pieces
            position.gaps += (ctx.line,)
        if typed.is_irregular:
            position.irregularities += (Irregularity(ctx.line, "position"),)
        if not position.over:
            position.ended_at = 0
        keys = merged(position.game, rules, typed.rules)[1] if typed.rules else []
        ctx.events[cited:cited] = [
            *(RuleChanged(state.standing_rules, key) for key in keys),
            *_differences(before, before if typed.is_only_tallies else _facts(position)),
        ]
        if position.status != status:
            ctx.emit((Ended if position.over else StatusChanged)(position.status))
        if len(ctx.events) == cited:
            ctx.emit(Unchanged())
        whole = replace(position_line(position), rules=as_changes(state.standing_rules, keys), why=typed.why)
        whole = replace(
            whole, tally={name: whole.tally[name] for name in map(state.names.__getitem__, typed.tally)}
        )
        custom = typed.custom and _with_full_names(state, typed.custom)
        self.typed = _only_named(whole, replace(_with_full_names(state, typed), custom=custom))

    def _arrange(self, position: Position, ctx: Context) -> Iterator[Refusal]:
        if not self.typed.is_only_tallies:
            tallies = position.state.tallies
            end_tallies(position, self.typed)
            yield from self._set_out(position, ctx)
            yield from missing_pieces(position.state, tallies)
        if self.typed.tally:
            yield from take_tallies(position, self.typed.tally, ctx)
            if self.typed.stopped:
                position.stopped = True
                require_a_result(position)

    def _set_out(self, position: Position, ctx: Context) -> Iterator[Refusal]:
        line, state = self.typed, position.state
        refuse_repeats(state.names, line.players)
        if line.rules:
            change_rules(
                state, merged(position.game, state.standing_rules, line.rules, in_play=True)[0], Context()
            )
        if line.left is not None:
            state.absent = frozenset(state.player(name).seat for name in line.left)
            if not state.present:
                raise Refusal("has-left", "every player has left", help=['to end the game, give "stopped"'])
        if line.stopped is not None or line.finished:
            position.stopped = bool(line.stopped and not line.tally)
        is_new_round = line.round and (line.round != state.round or not getattr(line, "phase", None))
        if line.finished or is_new_round:
            state.custom = replace(state.custom, round_uses={}, first=frozenset(), next_sets=())
            hold_sets(state, state.standing_rules, (), Context())
        if line.custom is not None:
            positions.arrange(state, line.custom, ctx)
        state.custom = replace(state.custom, is_paused=True)
        yield from position.game.positions().arrange(state, line, ctx)
        state.custom = replace(state.custom, is_paused=False)
        if position.over:
            hold_sets(state, state.standing_rules, (), ctx)
        elif is_new_round and (line.custom is None or line.custom.set is None):
            positions.hold_the_rounds_sets(state, ctx)


def position_line(position: Position) -> PositionLine:
    """The line that gives this position, apart from any rules that were changed in play."""
    tallies = position.state.tallies
    tally = {position.state.players[seat].name: tallies[seat].tally for seat in sorted(tallies)}
    position = without_tallies(position) if tally else position
    line = position.game.positions().describe(position.state)
    left = [player.name for player in position.state.players if player.seat in position.state.absent]
    custom = positions.describe(position.state) if position.state.rules.custom else None
    return replace(
        line, left=left, stopped=position.stopped, irregular=position.irregular, custom=custom, tally=tally
    )


def _with_full_names(state: AnyState, part: Any) -> Any:
    return replace(part, players={state.names[name]: each for name, each in part.players.items()})


def _only_named(whole: T, typed: T) -> T:
    """The canonical values of just those fields that were typed."""
    fields: dict[str, Any] = {}
    for name in set(typed.__struct_fields__) - set(Line.__struct_fields__):
        value, named = getattr(whole, name), getattr(typed, name)
        if name == "players":
            value = {player: _only_named(value[player], part) for player, part in named.items()}
        elif value is None and name == "custom":  # the game has no custom rules
            pass
        elif isinstance(named, LineObject):
            value = _only_named(value, named)
        elif named is None or isinstance(named, int):  # arranging the position may have reduced a count
            value = named
        fields[name] = value
    return replace(typed, **fields)


def _facts(position: Position) -> Facts:
    state = position.state
    return {
        ("", "the game's players"): [each.name for each in state.present],
        **position.game.positions().facts(state),
    }


def _differences(before: Facts, after: Facts) -> Iterator[FactChanged]:
    for (player, fact), now in after.items():
        was = before[player, fact]
        if Counter(now) != Counter(was) if isinstance(now, list) else now != was:
            yield FactChanged(player, fact, was, now)
