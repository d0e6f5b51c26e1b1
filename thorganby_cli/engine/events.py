"""What follows from a line. Events are data, and are worded only when they are printed."""

from collections import Counter
from typing import ClassVar

from msgspec import Struct

Goods = dict[str, int]


class Stash(Struct, eq=False, gc=False):
    """One player's goods in one place. The place of their main holdings is the empty string."""

    owner: str
    place: str = ""
    goods: Goods = {}

    def copy(self) -> "Stash":
        return Stash(self.owner, self.place, self.goods.copy())


class Event(Struct, gc=False):
    """Something that happened, other than goods changing hands.

    A subclass has its own fields, and words them in `text`. The ledger also lists the four values below, so a
    subclass gives those that apply, as fields or properties.
    """

    kind: ClassVar[str]

    @property
    def player(self) -> str:
        return ""

    @property
    def subject(self) -> str:
        """The id of the building, tile or goal concerned."""
        return ""

    @property
    def amount(self) -> int:
        return 0

    @property
    def place(self) -> str:
        return ""

    @property
    def is_secret(self) -> bool:
        """Whether the table may not see the event until the secrets of its round are revealed."""
        return False

    @property
    def restates_move(self) -> bool:
        """Whether the sentence of its move says as much, so that a ledger need not show both."""
        return False

    @property
    def text(self) -> str:
        raise NotImplementedError


class Reason(Struct, frozen=True):
    """Why goods change hands. Each `{}` in the wording stands for one of the transfer's details."""

    kind: str
    wording: str


class Transfer(Struct, gc=False):
    """Goods that changed hands. A missing source or target is the common supply."""

    reason: Reason
    goods: Goods
    source: Stash | None
    target: Stash | None
    subject: str
    details: tuple[object, ...]

    @property
    def kind(self) -> str:
        return self.reason.kind

    @property
    def player(self) -> str:
        return next((stash.owner for stash in (self.source, self.target) if stash), "")

    @property
    def text(self) -> str:
        return self.reason.wording.format(*self.details)

    def changes(self) -> list[tuple[Stash, str, int]]:
        """Each stash and good that changed, and by how much."""
        ends = ((self.source, -1), (self.target, 1))
        return [(end, good, sign * n) for end, sign in ends if end for good, n in self.goods.items() if n]


Events = list[Event | Transfer]


def net_goods(events: Events) -> dict[tuple[str, str, str], int]:
    """By owner, place and good: what the events changed, all told."""
    net = Counter[tuple[str, str, str]]()
    for event in events:
        for stash, good, change in event.changes() if isinstance(event, Transfer) else ():
            net[stash.owner, stash.place, good] += change
    return {key: change for key, change in net.items() if change}


class Context(Struct, gc=False):
    """What a move uses while it is applied: the number of its line, and the events so far."""

    line: int = 0
    events: Events = []

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def transfer(
        self,
        reason: Reason,
        goods: Goods,
        source: Stash | None,
        target: Stash | None,
        subject: str = "",
        details: tuple[object, ...] = (),
    ) -> None:
        """Move goods. Nothing else changes a stash, so the events account for every token."""
        if not goods:
            return
        for good, count in goods.items():
            if source is not None:
                source.goods[good] -= count
            if target is not None:
                target.goods[good] = target.goods.get(good, 0) + count
        self.events.append(Transfer(reason, goods, source, target, subject, details))
