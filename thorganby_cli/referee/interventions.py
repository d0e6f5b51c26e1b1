"""`adjust`, `rules` and `stop` lines: the table steps outside the rules."""

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect
from thorganby_cli.engine.goods import POINTS, cannot_pay, covers, read_goods, within
from thorganby_cli.engine.lines import Adjust, ChangeRules, Stop
from thorganby_cli.engine.names import Names
from thorganby_cli.referee.position import Position
from thorganby_cli.rulesets.merging import merged
from thorganby_cli.rulesets.origins import setting


def adjustable(position: Position) -> Names:
    """The goods, and points."""
    return position.game.goods(position.state.rules).including(POINTS)


def adjust(position: Position, line: Adjust, ctx: Context) -> None:
    game, state = position.game, position.state
    player = state.player(line.player)
    stash = game.stash(state, player, line)
    change = read_goods(adjustable(position), line.change)
    points = change.pop(POINTS, 0)
    lost = {good: -count for good, count in change.items() if count < 0}
    if not covers(stash.goods, lost):
        ctx.breach(cannot_pay(stash, lost, "give that up", source="the record format, adjustments"))
        lost = within(stash.goods, lost)
    text = f"adjustment: {line.why}"
    ctx.transfer("adjust", text, lost, stash, None)
    ctx.transfer("adjust", text, {good: count for good, count in change.items() if count > 0}, None, stash)
    if points:
        ctx.transfer("adjust", text, {POINTS: points}, None, player.track)
    game.after_intervention(state, ctx)
    position.irregular = True


def change_rules(position: Position, line: ChangeRules, ctx: Context) -> None:
    game, state = position.game, position.state
    if not position.over:
        game.check_rules_may_change(state)
    state.rules, position.changed_keys = merged(game, state.rules, line.set, in_play=True)
    for key in position.changed_keys:
        ctx.emit(Effect("rules", f"from here on, {setting(state.rules, key)}", subject=".".join(key)))
    game.after_intervention(state, ctx)
    position.irregular = True


def stop(position: Position, line: Stop, ctx: Context) -> None:
    position.stopped = True
    ctx.emit(Effect("end", "the game is stopped, and scored as it stands"))


def game_over(position: Position, ended_at: int) -> Refusal:
    how = "was stopped" if position.stopped else "ended"
    return Refusal("game-over", f"the game {how} at line {ended_at}", ended_at=ended_at)
