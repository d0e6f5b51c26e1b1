"""Turning a refusal into a diagnosis: its rule, whose rule that is, and the remedies."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from thorganby_cli.engine.codes import CODES
from thorganby_cli.engine.diagnostics import Citation, Code, Diagnosis, Refusal, Severity, as_key
from thorganby_cli.engine.names import Names, suggest
from thorganby_cli.engine.remedies import Waive
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.rulesets.origins import cite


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
            message = f"{quoted(typed)} is not a code that can be waived in {game.title}"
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
        found.remedies = [f"the table let it stand: {code.waived}"]
    elif code.waived and severity == "error" and refusal.code not in refusal.waivers:
        found.remedies = [*found.remedies, Waive(refusal.code, code.waived, bool(refusal.waivers))]
    if keys:
        found.data = {**refusal.data, "keys": [".".join(key) for key in keys]}
    return found
