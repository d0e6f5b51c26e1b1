"""`position`: this is how the table stands."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, Self, TypeVar

from msgspec.structs import replace

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect, SecretEffect, SecretSubject
from thorganby_cli.engine.lines import Line, Part, PositionLine
from thorganby_cli.engine.names import refuse_repeats
from thorganby_cli.engine.words import listed
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.shared_moves import SharedMove
from thorganby_cli.rulesets.merging import as_changes, merged
from thorganby_cli.rulesets.origins import setting

T = TypeVar("T", bound=Part)


class PositionMove(SharedMove[PositionLine]):
    """It is judged by setting out a copy of the table."""

    @classmethod
    def resolve(cls, position: Position, line: PositionLine) -> Self:
        return cls(position.game.positions().completed(position.state, line))

    def faults(self, position: Position) -> Iterator[Refusal]:
        return self._arrange(position.copy(), Context())

    def apply(self, position: Position, ctx: Context) -> None:
        state, typed = position.state, self.typed
        before, status, rules = _facts(position), position.status, state.rules
        for _ in self._arrange(position, ctx):
            pass  # the table let it stand
        position.partial = True
        position.irregular |= typed.is_irregular
        if not position.over:
            position.ended_at = 0
        keys = merged(position.game, rules, typed.rules)[1] if typed.rules else []
        effects = [Effect("rules", f"from here on, {setting(state.rules, k)}", "", ".".join(k)) for k in keys]
        ctx.effects[:0] = [*effects, *_differences(before, _facts(position))]
        if position.status != status:
            ctx.emit(Effect("end" if position.over else "position", f"the game is {position.status}"))
        if not ctx.effects:  # whether this is said depends on the secret facts too
            ctx.emit(SecretEffect("position", "the table is as the referee had it"))
        whole = replace(position_line(position), rules=as_changes(state.rules, keys), why=typed.why)
        named = {state.names[name]: part for name, part in typed.players.items()}
        self.typed = _only_named(whole, replace(typed, players=named))

    def _arrange(self, position: Position, ctx: Context) -> Iterator[Refusal]:
        line, state = self.typed, position.state
        refuse_repeats(state.names, line.players)
        if line.rules:
            state.rules = merged(position.game, state.rules, line.rules, in_play=True)[0]
        if line.left is not None:
            state.absent = frozenset(state.player(name).seat for name in line.left)
            if not state.present:
                raise Refusal("has-left", "every player has left", help=['to end the game, give "stopped"'])
        if line.stopped is not None or line.finished:
            position.stopped = bool(line.stopped)
        return position.game.positions().arrange(state, line, ctx)


def position_line(position: Position) -> PositionLine:
    """The line that gives this position, apart from any rules that were changed in play."""
    line = position.game.positions().describe(position.state)
    left = [player.name for player in position.state.players if player.seat in position.state.absent]
    return replace(line, left=left, stopped=position.stopped, irregular=position.irregular)


def _only_named(whole: T, typed: T) -> T:
    """The canonical values of just those fields that were typed."""
    fields: dict[str, Any] = {}
    for name in set(typed.__struct_fields__) - set(Line.__struct_fields__):
        value, named = getattr(whole, name), getattr(typed, name)
        if name == "players":
            value = {player: _only_named(value[player], part) for player, part in named.items()}
        elif isinstance(named, Part):
            value = _only_named(value, named)
        elif named is None or isinstance(named, int):  # a count may have been used up in setting it out
            value = named
        fields[name] = value
    return replace(typed, **fields)


def _facts(position: Position) -> dict[tuple[str, str], Any]:
    state = position.state
    return {
        ("", "the game's players"): [each.name for each in state.present],
        **position.game.positions().facts(state),
    }


def _differences(before: dict[tuple[str, str], Any], after: dict[tuple[str, str], Any]) -> Iterator[Effect]:
    for (player, subject), now in after.items():
        was = before[player, subject]
        if isinstance(now, list):
            new, gone = Counter(now) - Counter(was), Counter(was) - Counter(now)
            parts = {"now with": new, "no longer with": gone}
            text = "; ".join(f"{how} {listed(some.elements())}" for how, some in parts.items() if some)
        else:
            text = "" if now == was else f"{now} (was {was})"
        if text:
            effect = SecretEffect if isinstance(subject, SecretSubject) else Effect
            whose = f"{player}'s " if player else ""
            yield effect("position", f"{whose}{subject}: {text}", player)
