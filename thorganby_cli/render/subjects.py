"""What a game provides so that its rules can be looked up."""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from msgspec import Struct

from thorganby_cli.engine.diagnostics import Key

S = TypeVar("S")


class Subject(Struct, frozen=True):
    """Something that can be looked up, and where to find its rule."""

    kind: str
    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    """Other words that people use for it."""
    passages: tuple[str, ...] = ()
    """Macros of the game's `sheets/passages.html`, which words the rules for the printed sheets too."""
    lines: tuple[str, ...] = ()
    """What to say after the passages. An empty line is left out."""
    keys: tuple[str | Key, ...] = ()
    """The keys that it rests on. A table stands for all its keys."""
    settings: tuple[str | Key, ...] = ()
    """Further keys, which no passage covers. Each is shown with its value and its meaning."""
    source: str = ""
    """The part of the rulebook that has the rule, apart from the values of `keys`."""
    moments: tuple[str, ...] = ()
    """The moments whose custom rules bear on it."""


class Reference(Generic[S]):
    """A game's own subjects. Its keys, codes, moves, goods and score can be looked up without any."""

    def subjects(self, rules: Any, state: S | None) -> Iterator[Subject]:
        """Yield every subject. `state` is None if no game is in play."""
        return iter(())

    def passage_context(self, rules: Any) -> dict[str, Any]:
        """The variables that the passages need beside `rules`."""
        return {}

    def pieces_at(self, state: S, place: str) -> list[tuple[str, str]]:
        """The kind and the id of the subject that stands or lies at a place, in each area that has it."""
        return []

    def reminder(self, state: S, player: str | None, words: list[str]) -> str:
        """One line on the last thing that an unfinished entry names, or "". `words` follow the player."""
        return ""
