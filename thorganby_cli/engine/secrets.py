"""What a game keeps from the other players."""

from collections.abc import Mapping
from typing import ClassVar, Generic

from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import S

NOT_SHOWN = "not shown in public"


class Secrets(Generic[S]):
    """What a game keeps secret, and until when. This base class keeps nothing secret."""

    fields: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """Each type of line that can give a secret away, and the fields that hold one."""

    def known_state(self, state: S, seat: int | None) -> S:
        """The state as that player knows it, or an onlooker if `seat` is None. Moves can be judged on it."""
        return state

    def are_kept(self, state: S) -> bool:
        """Whether anything can be secret at this point of the game."""
        return False

    def reveals(self, line: Line) -> bool:
        """Whether all the secrets above this line are known to everyone once it has been played."""
        return False

    def may_be_in(self, state: S, text: str) -> bool:
        """Whether a note among the lines that are not revealed may give a secret away."""
        return False

    def may_be_entered_by(self, state: S, entry: str) -> bool:
        """Whether a parked entry among those lines may have been a secret move."""
        return False
