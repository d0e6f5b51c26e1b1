"""What a game adds to the shorthand, so that its moves can be typed at the table."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from thorganby_cli.core.diagnostics import Diagnostic, Refusal
from thorganby_cli.core.lines import Line
from thorganby_cli.core.state import BaseState, P

S = TypeVar("S", bound=BaseState[Any, Any])


class Hint(Struct, frozen=True):
    """Something to type, and what it means. `player` is whose initial goes before it, if anyone's."""

    typed: str
    meaning: str
    player: str = ""


class Question(Struct, frozen=True):
    """What `new` must be told, beside the game and the players. `option` is the flag that answers it."""

    option: str
    text: str
    choices: list[str]


class Shorthand(ABC, Generic[S, P]):
    """It turns words into lines and back. Whether a line is legal is left to the referee."""

    grammar: ClassVar[tuple[Hint, ...]]
    after_unchosen: ClassVar[tuple[type[Line], ...]]
    """The lines that cannot come until the `unchosen` ones have."""
    unchosen_entry: ClassVar[Hint]
    """The entry that writes them by themselves, for a count that the table took after them."""
    turns: ClassVar[tuple[type[Line], ...]]
    """The lines that only the player whose turn it is may make, and whose entry so need not name them."""
    redrawn: ClassVar[tuple[type[Line], ...]]
    """The lines after which the board is shown again."""

    @abstractmethod
    def questions(self, rules: Any) -> list[Question]: ...

    @abstractmethod
    def setup(self, rules: Any, players: list[str], answers: dict[str, str]) -> dict[str, Any]:
        """The game's own fields of a new header, from the options of `new`."""

    @abstractmethod
    def read(self, state: S, player: P, words: list[str]) -> Iterable[Line]:
        """The lines of a player's entry. Each is played before the next is asked for."""

    @abstractmethod
    def end_round(self, state: S) -> list[Line]:
        """What `.` stands for."""

    def read_order(self, state: S, words: list[str]) -> Line | None:
        """What `>` stands for, in a game that has an order of production."""
        return None

    @abstractmethod
    def write(self, state: S, line: Line) -> list[str]:
        """The words of a canonical move, after its player, in the position before it."""

    def goes_on(self, state: S, before: Line, line: Line) -> list[str]:
        """The words that add a move to the entry of the one before it, if any do."""
        return []

    @abstractmethod
    def unchosen(self, state: S) -> list[Line]:
        """The lines that are due and that nobody has to choose."""

    @abstractmethod
    def completions(self, state: S, player: P, words: list[str]) -> Iterator[Hint]:
        """The words that may follow these, in this position."""

    @abstractmethod
    def examples(self, state: S) -> Iterator[Hint]:
        """Entries that would be legal now."""

    def remarks(self, state: S, line: Line) -> list[str]:
        """What the scorekeeper may have overlooked in the line just played."""
        return []

    def tip(self, diagnostic: Diagnostic) -> Hint | None:
        """The form of entry that mends a refusal, where only the table can say what goes in it."""
        return None

    def mended(self, state: S, line: Line, refusal: Refusal) -> tuple[Line, str] | None:
        """The line that the refusal says would have worked, and how it differs."""
        return None

    @abstractmethod
    def aim(self, old: Line, new: Line) -> Callable[[Line], Line] | None:
        """If a correction moves a tile, what points a later canonical line at its new place."""
