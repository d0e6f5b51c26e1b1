"""Lines that cite a custom rule: one that is applied by hand, or an event."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from thorganby_cli.custom.actions import Custom
from thorganby_cli.custom.applying import RuleUsed, condition_faults, count_use, happen, rulebook_of
from thorganby_cli.custom.vocabulary import ACTION, EVENT
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.lines import Adjust, ChangeRules, Line, PlayerLine, PositionLine, type_of
from thorganby_cli.engine.state import BasePlayer
from thorganby_cli.engine.words import with_article
from thorganby_cli.referee.position import Position

if TYPE_CHECKING:
    from thorganby_cli.custom.compiling import Rule


class _CitationFault(Refusal):
    """The rule that a line cites does not apply, so the line is not regular even if that is waived."""


def _cited(position: Position, line: Line) -> "tuple[Rule, BasePlayer | None]":
    state = position.state
    id_ = state.rules.custom_names[line.rule or ""]
    return rulebook_of(state).rules[id_], state.player(line.player) if isinstance(line, PlayerLine) else None


def citation_faults(position: Position, line: Line) -> Iterator[Refusal]:
    if isinstance(line, Custom):
        return
    if not (isinstance(line, Adjust | ChangeRules | PositionLine) or type(line) in position.game.move_types):
        raise Refusal(
            "bad-line",
            f"{with_article(type_of(line))} line cannot cite a rule",
            help=['take "rule" out'],
            field="rule",
        )
    rule, player = _cited(position, line)
    if rule.when == EVENT:
        if not isinstance(line, Adjust):
            raise Refusal(
                "bad-line", f"{rule.title} is an event: enter it alone, as  {rule.id}", field="rule"
            )
        if rule.declared.set and (fault := position.game.rules_timing_fault(position.state)):
            yield fault
        return
    if rule.when:
        how = (
            f"is an action: enter it as  {rule.id}"
            if rule.when == ACTION
            else f"applies by itself, at {rule.when}"
        )
        message = f"only a rule that is applied by hand can be cited, and {rule.title} {how}"
        raise Refusal("bad-line", message, help=["check which rule was meant"], field="rule")
    for fault in condition_faults(position.state, rule, player):
        yield _CitationFault(fault.code, fault.message, source=fault.source, **fault.data)


def cite(position: Position, line: Line, breaches: tuple[Refusal, ...], ctx: Context) -> str | None:
    """Count the use of the rule that the line cites. Returns its id, unless it did not apply."""
    if isinstance(line, Custom):
        return None
    rule, player = _cited(position, line)
    if rule.when == EVENT:
        happen(position.state, EVENT, ctx, only=rule.id)
        return rule.id
    count_use(position.state, rule.id, player.seat if player else None)
    ctx.emit(RuleUsed(player.name if player else "", rule.id, rule.declared))
    return None if any(isinstance(each, _CitationFault) for each in breaches) else rule.id


def stays_irregular(line: Line, adds_or_deletes_a_rule: bool) -> bool:
    """Whether the line does more than a rule that is applied by hand can cover."""
    return adds_or_deletes_a_rule or (isinstance(line, PositionLine) and bool(line.irregular or line.left))
