"""Turning a refusal into a diagnostic: its rule, whose rule that is, and the ways on."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

from thorganby_cli.engine.codes import CODES
from thorganby_cli.engine.diagnostics import Code, Diagnostic, Refusal, as_key
from thorganby_cli.engine.game import AnyGame
from thorganby_cli.engine.names import Names, suggest
from thorganby_cli.engine.words import quoted
from thorganby_cli.rulesets.origins import cite

WAIVER_HELP = "if the table let it stand"


@cache
def codes_of(game: AnyGame | None) -> Mapping[str, Code]:
    return {**CODES, **game.codes} if game else CODES


@cache
def waivable(game: AnyGame) -> Names:
    return Names("code", (name for name, code in codes_of(game).items() if code.waived))


def read_waivers(game: AnyGame, allow: tuple[str, ...]) -> tuple[str, ...]:
    names = waivable(game)
    for typed in allow:
        if not names.matches(typed):
            message = f"{quoted(typed)} is not a code that can be waived in {game.title}"
            raise Refusal("bad-line", message, help=suggest(typed, names), field="allow")
    return tuple(dict.fromkeys(names[typed] for typed in allow))


def diagnose(
    refusal: Refusal,
    line: int,
    severity: Literal["error", "warning"] = "error",
    game: AnyGame | None = None,
    edition: str = "",
    rules: Any = None,
) -> Diagnostic:
    code = codes_of(game)[refusal.code]
    rule = [refusal.source or code.source]
    if game and (ruling := refusal.ruling or ("" if refusal.source else code.ruling)):
        rule.append(f"our ruling, not {game.author}: {ruling}")
    keys = [as_key(key) for key in code.keys] if refusal.keys is None else refusal.keys
    if game and rules:
        rule += [cite(game, edition, rules, key) for key in keys]
    help = refusal.help or [code.mend]
    if code.waived and severity == "warning":
        help = [f"the table let it stand: {code.waived}"]
    elif code.waived and refusal.code not in refusal.waivers:
        # A second "allow" on the line would be a repeated key.
        waiver = f'"{refusal.code}" to "allow"' if refusal.waivers else f'"allow":["{refusal.code}"]'
        help = [*help, f"{WAIVER_HELP}, add {waiver} ({code.waived})"]
    data = {**refusal.data, "keys": [".".join(key) for key in keys]} if keys else refusal.data
    return Diagnostic(
        severity=severity,
        code=refusal.code,
        line=line,
        message=refusal.message,
        rule="; ".join(rule),
        help=help,
        data=data,
    )
