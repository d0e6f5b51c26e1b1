"""What followed from a line. The ledger, the prompt, the statistics and the report all read these."""

from msgspec import Struct

Goods = dict[str, int]


class Stash(Struct, eq=False, gc=False):
    """One player's goods in one place. The place of their main holdings is the empty string."""

    owner: str
    place: str = ""
    goods: Goods = {}

    def copy(self) -> "Stash":
        return Stash(self.owner, self.place, self.goods.copy())


class Effect(Struct, gc=False):
    """Something that happened. `text` is for people; the other fields are for programs."""

    kind: str
    text: str
    player: str = ""
    subject: str = ""
    """The id of the building, tile or goal concerned."""
    amount: int = 0
    place: str = ""


class SecretEffect(Effect):
    """One that `--public` leaves out, until the secrets of its round are revealed."""


class SecretSubject(str):
    """Marks one of a position's facts as secret. A change to that fact is a `SecretEffect`."""


class Transfer(Struct, gc=False):
    """Goods that changed hands. A missing end is the common supply."""

    kind: str
    text: str
    goods: Goods
    source: Stash | None
    target: Stash | None
    subject: str = ""

    def changes(self) -> list[tuple[Stash, str, int]]:
        """Each stash and good that changed, and by how much."""
        ends = ((self.source, -1), (self.target, 1))
        return [(end, good, sign * n) for end, sign in ends if end for good, n in self.goods.items() if n]
