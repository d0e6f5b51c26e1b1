"""What is drawn at every step of a game. Each piece is stored once, with the steps at which it shows."""

from collections import defaultdict
from itertools import islice, starmap
from typing import TypeVar

from msgspec import Struct

from thorganby_cli.engine.words import noun_for

K = TypeVar("K")
V = TypeVar("V")


class Piece(Struct, frozen=True, gc=False, cache_hash=True):
    """Something to draw. Its fields are plain values, so two pieces that look the same are equal."""

    slot: str
    """Where on the page the piece goes."""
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


class SecretFact(Fact, frozen=True):
    """A fact that is not printed in the open. The game's `paper_facts` give it for a player's strip."""


class PaperFact(Struct):
    """A fact that only the printed table needs. Without a `seat`, it is about the whole table."""

    label: str
    text: str
    seat: int | None = None
    is_secret: bool = False


class Count(Piece, frozen=True):
    """How many of a good a player holds."""

    good: str
    count: int

    @property
    def noun(self) -> str:
        return noun_for(self.count, self.good)


class Appearance(Struct):
    piece: Piece
    steps: str
    """The steps at which the piece shows: `0-4 7 9-12`."""
    at_end: bool
    is_new: bool
    """Whether the piece appeared at the last step."""


class Drawn:
    """Tracks how many items of each growing dict have been drawn, so that a step draws only the new ones."""

    def __init__(self) -> None:
        self._lengths: dict[str, int] = {}

    def added(self, name: str, items: dict[K, V]) -> list[tuple[K, V]]:
        """The items that the dict has gained since the last call with that name."""
        count, self._lengths[name] = len(items) - self._lengths.get(name, 0), len(items)
        return [*islice(reversed(items.items()), count)][::-1]


class Timeline:
    def __init__(self) -> None:
        self.steps = 0
        self._showing: set[Piece] = set()
        self._lasting: list[Piece] = []
        self._changes: defaultdict[str, dict[Piece, list[int]]] = defaultdict(dict)
        """By slot, the steps at which each piece comes and goes, in turn."""

    def add_step(self, pieces: list[Piece], lasting: list[Piece], *, afresh: bool) -> None:
        """Add a step. `pieces` show only in this step, and `lasting` ones until a step starts `afresh`."""
        before, now = self._showing, [*lasting, *pieces]
        if afresh:
            before, self._lasting = before.union(self._lasting), []
        came = [piece for piece in dict.fromkeys(now) if piece not in before]  # each once, in order
        for piece in (*came, *before.difference(now)):
            self._changes[piece.slot].setdefault(piece, []).append(self.steps)
        self._showing = set(pieces)
        self._lasting += lasting
        self.steps += 1

    def appearances(self, slot: str) -> list[Appearance]:
        found = []
        for piece, changes in self._changes[slot].items():
            spans = zip(changes[::2], [*changes[1::2], self.steps], strict=False)
            at_end = len(changes) % 2 == 1
            is_new = at_end and 0 < changes[-1] == self.steps - 1
            found.append(Appearance(piece, " ".join(starmap(_span, spans)), at_end, is_new))
        return sorted(found, key=lambda appearance: appearance.piece.order)


def _span(comes: int, goes: int) -> str:
    return str(comes) if goes == comes + 1 else f"{comes}-{goes - 1}"
