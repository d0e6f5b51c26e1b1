"""`expect` lines: the table's count against the referee's, or a line that must be refused."""

from collections.abc import Callable, Iterator
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.custom.scoring import score_items, score_of
from thorganby_cli.engine.codes import CODES
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.lines import Expect, Line, is_pin
from thorganby_cli.engine.names import Names, fold, refuse_repeats, suggest
from thorganby_cli.engine.words import listed, plural, quoted
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import reader_for
from thorganby_cli.referee.diagnosis import codes_of
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.shared_moves import SharedMove, with_place

REFUSED = "refused"
_OF_SPELLING = ("bad-line", "bad-header", "unknown-name", "ambiguous-name")
"""Codes that a typo can cause. `refused` passes on one only if `code` names it, so no typo passes a test."""
BOARD = "board"
NOTHING = "nothing"
_MOST_PLACES = 8


class Subject(Struct, frozen=True):
    """What a figure counts: a field of `expect`, and the good, score item or place within it."""

    field: str
    player: str = ""
    name: str = ""
    place: str = ""

    def __str__(self) -> str:
        if self.field == BOARD:
            whose = f"{self.player}'s" if self.player else "the"
            return f"{whose} board at {self.name}"
        if not self.player:
            return f"the {self.field}"
        what = f"points for {self.name}" if self.field == "items" else self.name or self.field
        return f"{self.player}'s {what}{f' on {self.place}' if self.place else ''}"


class CheckedValue(Struct):
    subject: Subject
    table: Any
    referee: Any

    def as_data(self) -> dict[str, Any]:
        """One of the `differences` in a mismatch's `data`."""
        return {
            "field": self.subject.field,
            "name": self.subject.name or None,
            "at": self.subject.place or None,
            "expected": self.table,
            "actual": self.referee,
        }


def by_id(names: Names, typed: dict[str, int]) -> dict[str, int]:
    """Figures by id. Unlike an amount in a move, a 0 counts."""
    if typed.keys() <= names.keys():
        return typed
    counted = {names[name]: count for name, count in typed.items()}
    if len(counted) != len(typed):
        refuse_repeats(names, typed)
    return counted


def figures(position: Position, line: Expect, agreeing: bool = True) -> Iterator[CheckedValue]:
    """Each figure of a checkpoint; without `agreeing`, the goods and items that agree are left out."""
    game, state = position.game, position.state
    if line.player is not None:
        player = state.player(line.player)
        stash = game.stash(state, player, line)
        for good, count in by_id(game.goods(state.rules), line.holds).items():
            if agreeing or count != stash.goods.get(good, 0):
                yield CheckedValue(
                    Subject("holds", player.name, good, stash.place), count, stash.goods.get(good, 0)
                )
        if line.items or line.score is not None:
            items = score_of(state, player)
            for item, count in by_id(score_items(state), line.items).items():
                if agreeing or count != items[item]:
                    yield CheckedValue(Subject("items", player.name, item), count, items[item])
            if line.score is not None:
                yield CheckedValue(Subject("score", player.name), line.score, sum(items.values()))
    if line.status is not None:
        yield CheckedValue(Subject("status"), line.status, position.status)
    if line.winners is not None:
        named = {state.names[name] for name in line.winners}
        yield CheckedValue(
            Subject("winners"), [name for name in state.names if name in named], position.winners()
        )
    if line.board is not None:
        yield from _places(position, line.player, line.board)


def _places(position: Position, typed: str | None, board: dict[str, str]) -> Iterator[CheckedValue]:
    """The figures of a board. It is compared whole: a place that it leaves out must hold nothing."""
    player = None if typed is None else position.state.player(typed)
    actual = position.game.pieces(position.state, player) or {}
    places = {fold(place): place for place in (*board, *actual)}
    expected = {places[fold(place)]: things for place, things in board.items()}
    for place in places.values():
        table, referee = expected.get(place, NOTHING), actual.get(place, NOTHING)
        subject = Subject(BOARD, player.name if player else "", place)
        yield CheckedValue(subject, referee if _things(table) == _things(referee) else table, referee)


def _things(text: str) -> list[str]:
    return sorted(map(fold, text.split("+")))


def differences(position: Position, line: Expect) -> list[CheckedValue]:
    return [figure for figure in figures(position, line, agreeing=False) if figure.table != figure.referee]


def in_words(value: object) -> str:
    return (listed(value) or "nobody") if isinstance(value, list) else str(value)


class Mismatch(Refusal):
    """A checkpoint's figures that are `wrong`."""

    wrong: list[CheckedValue]


def expected_code(game: AnyGame, typed: str) -> str:
    codes = Names("code", codes_of(game))
    if not codes.matches(typed):
        message = f"{quoted(typed)} is not an error code of {game.title}"
        raise Refusal("bad-line", message, help=suggest(typed, codes), field="code")
    return codes[typed]


def outcome_fault(game: AnyGame, line: Expect, check: Callable[[Line], Refusal | None]) -> Refusal | None:
    """The mismatch if `check` does not refuse the line in `refused` as expected. `code` must be an id."""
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


class ExpectMove(SharedMove[Expect]):
    """A checkpoint. `line` looks its names up in the position, so ask for it before play goes on."""

    position: Position
    wrong: list[CheckedValue]

    @classmethod
    def resolve(cls, position: Position, line: Expect) -> Self:
        wrong = differences(position, line)  # raises a refusal for an unknown name
        if line.code is not None:
            line = replace(line, code=expected_code(position.game, line.code))
        return cls(line, position, wrong)

    def faults(self, position: Position) -> list[Refusal]:
        return [_mismatch(self.typed, self.wrong)] if self.wrong else []

    def advise(self, position: Position, refusal: Refusal) -> None:
        holds = {each.subject.name: each.table for each in self.wrong if each.subject.field == "holds"}
        if self.typed.player and holds:
            player = position.state.player(self.typed.player)
            if others := [*position.game.other_ways_to_count(position.state, player, holds)]:
                refusal.remedies = [*others, *(refusal.remedies or [CODES["mismatch"].mend])]

    def apply(self, position: Position, ctx: Context) -> None:
        """A checkpoint changes nothing."""

    def line(self) -> Expect:
        game, state, line = self.position.game, self.position.state, self.typed
        if line.player is not None:
            player = state.player(line.player)
            line = with_place(line, game.stash(state, player, line))
            holds = by_id(game.goods(state.rules), line.holds)
            items = by_id(score_items(state), line.items)
            line = replace(line, player=player.name, holds=holds, items=items)
        if line.winners is not None:
            line = replace(line, winners=[state.names[name] for name in line.winners])
        return line


def _mismatch(line: Expect, wrong: list[CheckedValue]) -> Refusal:
    whose = "pin" if is_pin(line) else "table"
    help = ["if the new result is right, run `thorganby pin --update` on the record"] if is_pin(line) else []
    places = [f for f in wrong if f.subject.field == BOARD]  # they come last
    untold = len(places[_MOST_PLACES:])
    message = "; ".join(
        f"{f.subject}: the {whose} has {in_words(f.table)}, the referee {in_words(f.referee)}"
        for f in wrong[: len(wrong) - untold]
    )
    message += f"; and {plural(untold, 'more place')}" if untold else ""
    found = [each.as_data() for each in wrong]
    refusal = Mismatch(
        "mismatch", message, help=help, player=wrong[0].subject.player or None, differences=found
    )
    refusal.wrong = wrong
    return refusal
