"""What is drawn at every step of a game. Each piece is stored once, with the steps at which it shows."""

from collections.abc import Iterable

from msgspec import Struct


class Piece(Struct, frozen=True):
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


class Appearance(Struct):
    piece: Piece
    steps: str
    """The steps at which it shows: `0-4 7 9-12`."""
    at_end: bool


class Timeline:
    def __init__(self) -> None:
        self.steps = 0
        self._spans: dict[Piece, list[list[int]]] = {}

    def add_step(self, pieces: Iterable[Piece]) -> None:
        """Add a step at which exactly these pieces show."""
        step = self.steps
        for piece in pieces:
            spans = self._spans.setdefault(piece, [])
            if spans and spans[-1][1] >= step - 1:
                spans[-1][1] = step
            else:
                spans.append([step, step])
        self.steps += 1

    def appearances(self, slot: str) -> list[Appearance]:
        found = [
            Appearance(piece, " ".join(map(_span, spans)), spans[-1][1] == self.steps - 1)
            for piece, spans in self._spans.items()
            if piece.slot == slot
        ]
        return sorted(found, key=lambda appearance: appearance.piece.order)


def _span(span: list[int]) -> str:
    first, last = span
    return str(first) if first == last else f"{first}-{last}"
