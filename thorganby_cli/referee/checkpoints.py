"""`expect` lines: the table's count against the referee's."""

from collections.abc import Iterator
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Expect, is_pin
from thorganby_cli.engine.names import Names, refuse_repeats
from thorganby_cli.engine.words import listed
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.shared_moves import SharedMove, with_place


class Subject(Struct, frozen=True):
    """What a figure counts: a field of `expect`, and the good or score item within it."""

    field: str
    player: str = ""
    name: str = ""
    place: str = ""

    def __str__(self) -> str:
        if not self.player:
            return f"the {self.field}"
        what = f"points for {self.name}" if self.field == "items" else self.name or self.field
        return f"{self.player}'s {what}{f' on {self.place}' if self.place else ''}"


class CheckedValue(Struct):
    subject: Subject
    table: Any
    referee: Any


def by_id(names: Names, typed: dict[str, int]) -> dict[str, int]:
    """Figures by id. Unlike an amount in a move, a 0 counts."""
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
            items = game.score(state, player)
            for item, count in by_id(game.score_items_under(state.rules), line.items).items():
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


def differences(position: Position, line: Expect) -> list[CheckedValue]:
    return [figure for figure in figures(position, line, agreeing=False) if figure.table != figure.referee]


def in_words(value: object) -> str:
    return (listed(value) or "nobody") if isinstance(value, list) else str(value)


class ExpectMove(SharedMove[Expect]):
    """A checkpoint. `resolve` replaces each name in its line with the id."""

    @classmethod
    def resolve(cls, position: Position, line: Expect) -> Self:
        game, state = position.game, position.state
        if line.player is not None:
            player = state.player(line.player)
            line = with_place(line, game.stash(state, player, line))
            holds = by_id(game.goods(state.rules), line.holds)
            items = by_id(game.score_items_under(state.rules), line.items)
            line = replace(line, player=player.name, holds=holds, items=items)
        if line.winners is not None:
            line = replace(line, winners=[state.names[name] for name in line.winners])
        return cls(line)

    def faults(self, position: Position) -> Iterator[Refusal]:
        if wrong := differences(position, self.typed):
            yield _mismatch(self.typed, wrong)

    def apply(self, position: Position, ctx: Context) -> None:
        """A checkpoint changes nothing."""


def _mismatch(line: Expect, wrong: list[CheckedValue]) -> Refusal:
    whose = "pin" if is_pin(line) else "table"
    help = ["if the new result is right, run `thorganby pin --update` on the record"] if is_pin(line) else []
    message = "; ".join(
        f"{f.subject}: the {whose} has {in_words(f.table)}, the referee {in_words(f.referee)}" for f in wrong
    )
    found = [
        {
            "field": f.subject.field,
            "name": f.subject.name or None,
            "at": f.subject.place or None,
            "expected": f.table,
            "actual": f.referee,
        }
        for f in wrong
    ]
    return Refusal("mismatch", message, help=help, player=wrong[0].subject.player or None, differences=found)
