"""What a fault leaves unknown, and so which later refusals may merely follow from it."""

from collections.abc import Iterable
from operator import or_

from msgspec import Struct
from msgspec.structs import astuple, replace

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Expect, Line
from thorganby_cli.engine.names import fold
from thorganby_cli.referee.position import Position

_TIMING = ("out-of-turn", "wrong-phase", "game-over")
_NOTHING: frozenset[str] = frozenset()


def is_of_timing(refusal: Refusal) -> bool:
    return refusal.code in _TIMING or "heading" in refusal.data


def is_of_wording(refusal: Refusal, position: Position) -> bool:
    """Whether the words are wrong in any position. The two codes also serve for words that depend on it."""
    is_piece = refusal.data.get("kind") in position.game.shorthand().consequences.piece_names
    depends = is_piece or refusal.data.keys() & {"player", "choices", "heading"}
    return refusal.code in ("bad-line", "unknown-name") and not depends


def is_of_holdings(refusal: Refusal, position: Position) -> bool:
    """Whether it is about what a player has. Its cause may then be any earlier entry of theirs."""
    may = position.game.shorthand().consequences
    return refusal.code in ("mismatch", *may.of_goods, *may.of_pieces) and not is_of_wording(
        refusal, position
    )


class Doubts(Struct, frozen=True):
    counts: frozenset[str] = _NOTHING
    """The players whose next checkpoint may differ."""
    goods: frozenset[str] = _NOTHING
    """Those whose holdings are unknown until a checkpoint agrees."""
    pieces: frozenset[str] = _NOTHING
    """Those who have made a move that is unknown."""
    board: bool = False
    """Whether a tile may be missing."""
    rounds: frozenset[int] = frozenset()
    """Those in which the order of the turns is unknown."""
    subjects: frozenset[str] = _NOTHING
    """The places, rules and names of pieces that earlier faults were about."""

    def __or__(self, more: "Doubts") -> "Doubts":
        return Doubts(*map(or_, astuple(self), astuple(more)))

    def after(self, line: Line) -> "Doubts":
        if isinstance(line, Expect) and line.player in self.counts and line.holds and not line.allow:
            return replace(self, counts=self.counts - {line.player}, goods=self.goods - {line.player})
        return self

    def explain(self, refusal: Refusal, position: Position, players: Iterable[str]) -> bool:
        """`players` are those whom the refusal may concern."""
        code, may = refusal.code, position.game.shorthand().consequences
        if is_of_wording(refusal, position):
            word = fold(str(refusal.data.get("name", "")))
            return bool(word) and any(each.startswith(f"name:{word}") for each in self.subjects)
        if self.subjects & subjects_of(refusal, position):
            return True
        if is_of_timing(refusal):
            return position.state.round in self.rounds
        if code == "mismatch":
            fields = {each["field"] for each in refusal.data["differences"] if not each["at"]}
            pieces_change_goods = "cannot-pay" in may.of_pieces
            in_doubt = self.counts | (
                self.pieces if pieces_change_goods or "holds" not in fields else _NOTHING
            )
        else:
            in_doubt = (self.goods if code in may.of_goods else _NOTHING) | (
                self.pieces if code in may.of_pieces else _NOTHING
            )
        return not in_doubt.isdisjoint(players) or (self.board and code in may.of_a_missing_tile)


def subjects_of(refusal: Refusal, position: Position) -> set[str]:
    """Two refusals with a subject in common most likely have one cause."""
    may = position.game.shorthand().consequences
    if is_of_timing(refusal):
        return {f"rule:{key}" for key in refusal.keys or () if position.state.round > 1}
    if is_of_wording(refusal, position) or refusal.code not in (
        *may.of_a_missing_tile,
        *may.of_a_misplaced_tile,
    ):
        return set()
    if str(refusal.data.get("name")).startswith(may.own_places):
        return {refusal.message}  # it says whose place
    named = [refusal.data.get(field) for field in ("at", "name", "to")]
    places = [each for value in named for each in (value if isinstance(value, list) else [value])]
    return {fold(each).rpartition(":")[2] for each in places if isinstance(each, str)}
