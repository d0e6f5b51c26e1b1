"""What a game keeps from the other players."""

from collections.abc import Mapping
from typing import ClassVar, Generic

from thorganby_cli.engine.moves import S


class Secrets(Generic[S]):
    """As it stands, it describes a game that has none."""

    fields: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """Each type of line that can give a secret away, and the fields that hold one."""
    effects: ClassVar[tuple[str, ...]] = ()
    """The kinds of effect that can give one away, besides each `SecretEffect`."""

    def public_state(self, state: S) -> S:
        """The state as an onlooker knows it. It is for showing, not for playing on."""
        return state

    def are_revealed(self, state: S, round: int) -> bool:
        """Whether the secrets of that round's lines are known to all by now."""
        return False

    def may_be_in(self, state: S, text: str) -> bool:
        """Whether a note, from a round that is not revealed, may give a secret away."""
        return False
