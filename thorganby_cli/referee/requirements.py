"""The checks of `--require` (finished, pinned, regular, complete), and the pins that a record needs."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from thorganby_cli.engine.diagnostics import Diagnosis, Refusal
from thorganby_cli.engine.lines import PINNED, Expect, is_move, is_parked, is_pin
from thorganby_cli.engine.names import Names
from thorganby_cli.referee.checkpoints import BOARD, Subject, figures
from thorganby_cli.referee.diagnosis import diagnose_in
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee

Shortfall = tuple[int, str, str]
"""The line, what is wrong there, and the remedy."""


def missing_pins(referee: Referee) -> list[Expect]:
    """The pins that the record needs at its end for the whole result to be pinned."""
    position = referee.position
    pinned: set[Subject] = set()
    for line in (each.line for each in reversed(referee.played)):
        if is_move(line):
            break
        if is_pin(line):
            pinned.update(_subjects(position, line))
    return [pin for pin in _pins(position) if not pinned.issuperset(_subjects(position, pin))]


def _subjects(position: Position, pin: Expect) -> Iterator[Subject]:
    """The subjects that the pin states. Its board is one subject, so even an empty board must be pinned."""
    yield from (figure.subject for figure in figures(position, pin) if figure.subject.field != BOARD)
    if pin.board is not None:
        yield Subject(BOARD, position.state.names[pin.player] if pin.player else "")


def _pins(position: Position) -> list[Expect]:
    """The pins of the position: one for each player, and one for the game."""
    game, state = position.game, position.state
    fields: list[dict[str, Any]] = [
        {"player": player.name, "holds": player.holds, "score": player.total, "items": player.items}
        for player in position.players()
    ]
    fields.append({"status": position.status, "winners": position.winners() if position.over else None})
    return [
        game.expect_type(**each, board=game.pieces(state, owner), meta={PINNED: True})
        for each, owner in zip(fields, [*state.players, None], strict=True)
    ]


class Unmet(Refusal):
    def __init__(self, requirement: str, message: str, help: str) -> None:
        source = f"check --require {requirement}"
        super().__init__("required", message, help=[help], source=source, requirement=requirement)
        self.requirement = requirement


def _finished(referee: Referee) -> Shortfall | None:
    position = referee.position
    if position.status == "finished":
        return None
    if position.stopped:
        return referee.latest.number, "the game was stopped early", "keep it apart from the finished games"
    return referee.latest.number, "the game is not finished", "`thorganby moves` says what comes next"


def _pinned(referee: Referee) -> Shortfall | None:
    if not missing_pins(referee):
        return None
    return referee.latest.number, "the result is not pinned", "run `thorganby pin` on the record"


def _regular(referee: Referee) -> Shortfall | None:
    if not referee.position.irregular:
        return None
    first = referee.position.irregularities[0]
    return (
        first.line,
        f"the game is irregular: the players {first.deed}",
        "keep it apart from the regular games",
    )


def _complete(referee: Referee) -> Shortfall | None:
    parked = [each.number for each in referee.played if is_parked(each.line)]
    if not (found := sorted([*referee.position.gaps, *parked])):
        return None
    if found[0] in parked:
        return found[0], "an entry is parked", "enter it with fix --with, or strike it out with fix --void"
    return (
        found[0],
        "the record is partial",
        "fill in the moves with fix, or keep it apart from the complete games",
    )


_TESTS: dict[str, Callable[[Referee], Shortfall | None]] = {
    "finished": _finished,
    "pinned": _pinned,
    "regular": _regular,
    "complete": _complete,
}
REQUIREMENTS = Names("requirement", _TESTS)


def unmet(referee: Referee, required: Iterable[str]) -> list[Diagnosis]:
    """An error for each requirement that a sound record does not meet."""
    errors = []
    for name in required:
        if shortfall := _TESTS[name](referee):
            line, message, help = shortfall
            refusal = Unmet(name, message, help)
            errors.append(diagnose_in(referee.position, refusal, line))
    return errors
