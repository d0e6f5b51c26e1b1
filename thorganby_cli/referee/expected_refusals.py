"""`expect` with `refused`: a test that the referee refuses a line."""

from collections.abc import Callable

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Expect, Line
from thorganby_cli.engine.names import Names, suggest
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import reader_for
from thorganby_cli.referee.diagnosis import codes_of

REFUSED = "refused"
_OF_SPELLING = ("bad-line", "bad-header", "unknown-name", "ambiguous-name")
"""A test must name these to pass on them, or a slip in typing it would make it pass for ever."""


def expected_code(game: AnyGame, typed: str) -> str:
    codes = Names("code", codes_of(game))
    if not codes.matches(typed):
        message = f"{quoted(typed)} is not an error code of {game.title}"
        raise Refusal("bad-line", message, help=suggest(typed, codes), field="code")
    return codes[typed]


def outcome_fault(game: AnyGame, line: Expect, check: Callable[[Line], Refusal | None]) -> Refusal | None:
    """The mismatch, unless `check` refuses the line as expected. The `code` must be an id."""
    if line.refused is None:
        return None
    try:
        refusal = check(reader_for(game).from_fields(line.refused))
    except Refusal as unreadable:
        refusal = unreadable
    code = refusal.code if refusal else None
    if code and (code == line.code if line.code else code not in _OF_SPELLING):
        return None
    wanted = f"with {line.code}" if line.code else "for breaking a rule"
    outcome = f"refuses it with {code}: {refusal.message}" if refusal else "accepts it"
    change = f'give "code":"{code}"' if refusal else "strike out this checkpoint"
    return Refusal(
        "mismatch",
        f"the line should be refused {wanted}, and the referee {outcome}",
        help=[f'check the line in "refused" and the moves before it; if the referee is right, {change}'],
        player=None,
        differences=[{"field": REFUSED, "name": None, "at": None, "expected": line.code, "actual": code}],
    )
