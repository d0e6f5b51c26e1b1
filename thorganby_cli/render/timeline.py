"""What is drawn at every step of a game. Each piece is stored once, with the steps at which it shows."""

from collections import defaultdict
from itertools import starmap

from msgspec import Struct


class Piece(Struct, frozen=True, gc=False, cache_hash=True):
    """Something to draw. Its fields are plain values, so two pieces that look the same are equal."""

    slot: str
    """Where on the page it goes."""
    order: int
    """Within a slot, pieces are drawn in this order."""

    @property
    def macro(self) -> str:
        """The name of the template's macro that draws it."""
        return type(self).__name__.lower()


class Fact(Piece, frozen=True):
    """A labelled line of text beside the board."""

    label: str
    text: str


class Count(Piece, frozen=True):
    """How many of a good a player holds."""

    good: str
    count: int


class Appearance(Struct):
    piece: Piece
    steps: str
    """The steps at which it shows: `0-4 7 9-12`."""
    at_end: bool
    is_new: bool
    """Whether the last step brought it."""


class Timeline:
    def __init__(self) -> None:
        self.steps = 0
        self._showing: set[Piece] = set()
        self._changes: defaultdict[str, dict[Piece, list[int]]] = defaultdict(dict)
        """By slot, the steps at which each piece comes and goes, in turn."""

    def add_step(self, pieces: list[Piece]) -> None:
        """Add a step at which exactly these pieces show."""
        showing = set(pieces)
        for piece in [*sorted(showing - self._showing, key=pieces.index), *(self._showing - showing)]:
            self._changes[piece.slot].setdefault(piece, []).append(self.steps)
        self._showing = showing
        self.steps += 1

    def appearances(self, slot: str) -> list[Appearance]:
        found = []
        for piece, changes in self._changes[slot].items():
            spans = zip(changes[::2], [*changes[1::2], self.steps], strict=False)
            at_end = piece in self._showing
            is_new = at_end and 0 < changes[-1] == self.steps - 1
            found.append(Appearance(piece, " ".join(starmap(_span, spans)), at_end, is_new))
        return sorted(found, key=lambda appearance: appearance.piece.order)


def _span(comes: int, goes: int) -> str:
    return str(comes) if goes == comes + 1 else f"{comes}-{goes - 1}"
