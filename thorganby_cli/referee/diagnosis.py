"""Turning a refusal into a diagnosis: its rule, whose rule that is, and the remedies."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from thorganby_cli.engine.codes import CODES
from thorganby_cli.engine.diagnostics import (
    SHORTHAND,
    Citation,
    Code,
    Diagnosis,
    Refusal,
    Severity,
    UnknownName,
    Waive,
    Worded,
    as_key,
)
from thorganby_cli.engine.names import Names, suggest
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.referee.position import Position
from thorganby_cli.rulesets.origins import cite

_FAULTS_OF_FORM = ("bad-encoding", "bad-json", "bad-header", "bad-line", "bad-rules", "too-large", "required")
_MOST_LINES = 6


@cache
def codes_of(game: AnyGame | None) -> Mapping[str, Code]:
    return {**CODES, **game.own_codes()} if game else CODES


@cache
def waivable(game: AnyGame) -> Names:
    return Names("code", (name for name, code in codes_of(game).items() if code.waived))


def read_waivers(game: AnyGame, allow: tuple[str, ...]) -> tuple[str, ...]:
    names = waivable(game)
    for typed in allow:
        if not names.matches(typed):
            message = f"{quoted(typed)} is not a code that can be allowed in {game.title}"
            raise Refusal("bad-line", message, help=suggest(typed, names), field="allow")
    return tuple(dict.fromkeys(names[typed] for typed in allow))


def diagnose(
    refusal: Refusal,
    line: int,
    severity: Severity = "error",
    game: AnyGame | None = None,
    edition: str = "",
    rules: Any = None,
) -> Diagnosis:
    code = codes_of(game)[refusal.code]
    keys = [as_key(key) for key in code.keys] if refusal.keys is None else refusal.keys
    citation = Citation(
        source=refusal.source or code.source,
        ruling=(refusal.ruling or ("" if refusal.source else code.ruling)) if game else "",
        author=game.author if game else "",
        keys=tuple(cite(game, edition, rules, key) for key in keys) if game and rules else (),
    )
    found = Diagnosis(severity, line, refusal, citation)
    found.remedies = refusal.remedies or [code.mend]
    if code.waived and refusal.code in refusal.waivers and severity == "warning":
        found.remedies = [f"the table allowed it: {code.waived}"]
    elif code.waived and severity == "error" and refusal.code not in refusal.waivers:
        found.remedies = [*found.remedies, Waive(refusal.code, code.waived, bool(refusal.waivers))]
    if keys:
        found.data = {**refusal.data, "keys": [".".join(key) for key in keys]}
    return found


def diagnose_in(position: Position, refusal: Refusal, line: int, severity: Severity = "error") -> Diagnosis:
    """Diagnose under the rules in force, and with what the position suggests as the cause."""
    state = position.state
    found = diagnose(refusal, line, severity, position.game, position.edition, state.rules)
    if isinstance(refusal, UnknownName):
        for name in Names("player", state.former_names).matches(refusal.name):
            found.remedies = [f"{state.players[state.former_names[name]].name} has taken over {name}'s seat"]
    if severity == "error" and may_follow_from_unseen(position, refusal):
        moves, them = ("moves at lines", "them") if position.unseen[1:] else ("move at line", "it")
        cause = f"a likely cause is the unseen {moves} {listed(position.unseen, most=_MOST_LINES)}"
        advice = (
            f"{cause}: fill {them} in with fix --with, or say how the table stands with .sync at the prompt"
        )
        found.remedies = [Worded(f"{advice} (a position line)", advice), *found.remedies]
        found.data = {**found.data, "unseen": list(position.unseen)}
    return found


def may_follow_from_unseen(position: Position, refusal: Refusal) -> bool:
    """Whether a move that nobody saw may explain the refusal. It cannot explain a slip in typing."""
    is_mistyped = refusal.source == SHORTHAND or (
        isinstance(refusal, UnknownName) and refusal.kind == "player"
    )
    return bool(position.unseen) and not is_mistyped and refusal.code not in _FAULTS_OF_FORM
