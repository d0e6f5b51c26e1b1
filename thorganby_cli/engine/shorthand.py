"""What a game adds to the shorthand, so that its moves can be typed at the table."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from thorganby_cli.engine.diagnostics import Hint
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.remedies import SetRule
from thorganby_cli.engine.state import BaseState, P

if TYPE_CHECKING:
    from thorganby_cli.engine.clauses import Clause

S = TypeVar("S", bound=BaseState[Any, Any])

UNSEEN = ("unseen", "?")
"""The words for a move that nobody saw."""


class Question(Struct, frozen=True):
    """What `new` must be told, beside the game and the players. `option` is the flag that answers it."""

    option: str
    text: str
    choices: list[str]
    default: str = ""
    """What a header means that leaves the answer out. Only `log` asks a question that has one."""


class TableQuestion(Struct, frozen=True):
    """A question about a rule on which tables differ, and which the header does not state."""

    text: str
    key: str
    answers: dict[str, SetRule]
    """By what is typed at the prompt. Each says what the entry would then mean."""


class Consequences(Struct, frozen=True):
    """The codes of the refusals that an earlier wrong entry can cause, by what it has left in doubt."""

    of_goods: tuple[str, ...] = ("cannot-pay",)
    """Of a player's holdings, which a checkpoint settles."""
    of_pieces: tuple[str, ...] = ()
    """Of whatever else is the player's own, which it does not."""
    of_a_missing_tile: tuple[str, ...] = ()
    of_a_misplaced_tile: tuple[str, ...] = ()
    tile_phases: tuple[str, ...] = ()
    """Those in which an entry may put a tile on the board."""
    piece_names: tuple[str, ...] = ()
    """Each `kind` of unknown name that may be right on another table, since it names a piece."""
    own_places: tuple[str, ...] = ()
    """How the name of a place starts that is another place for each player."""


class Shorthand(ABC, Generic[S, P]):
    """It turns words into lines and back. Whether a line is legal is left to the referee."""

    grammar: ClassVar[tuple[Hint, ...]]
    example_setting: ClassVar[str] = "KEY=VALUE"
    """One change to the game's rules, to show how a `rules` entry is typed."""
    after_implied: ClassVar[tuple[type[Line], ...]]
    """The types of line before which the `implied` lines are written."""
    announces_implied: ClassVar[bool] = False
    """Whether they are read aloud as soon as they are due, so that the table has carried them out."""
    implied_entry: ClassVar[Hint]
    """The entry that writes only the implied lines. It is offered when a checkpoint may need them first."""
    asked_keys: ClassVar[tuple[str, ...]] = ()
    """The key of each `table_question`. A header keeps one that is set, even to the edition's value."""
    keywords: ClassVar[Mapping[str, str]] = {}
    """The game's own words that start an entry for the whole table, each with a mark that means the same."""
    turns: ClassVar[tuple[type[Line], ...]]
    """The lines that only the player whose turn it is may make. Their entries need not name the player."""
    secret_plan: ClassVar[type[Line] | None] = None
    """The line that each player makes in secret, once a round. The last one reveals them all."""
    consequences: ClassVar[Consequences] = Consequences()

    @abstractmethod
    def questions(self, rules: Any, players: list[str]) -> list[Question]: ...

    @abstractmethod
    def setup(self, rules: Any, players: list[str], answers: dict[str, str]) -> dict[str, Any]:
        """The game's own fields of a new header, from the options of `new`."""

    @abstractmethod
    def vocabulary(self, state: S) -> list[Names]:
        """The names that a move can hold."""

    def clauses(self) -> "Sequence[Clause]":
        """The parts of a position, in the order in which `.sync` asks for them."""
        return ()

    def rewordings(self, state: S, words: list[str], index: int) -> list[str]:
        """If that word can be read in several ways, unambiguous words for each. The usual one is first."""
        return []

    @abstractmethod
    def read(self, state: S, player: P, words: list[str]) -> Iterable[Line]:
        """The lines of a player's entry. Each is played before the next is asked for."""

    @abstractmethod
    def end_round(self, state: S) -> list[Line]:
        """What `.` stands for."""

    def read_keyword(self, state: S, mark: str, words: list[str]) -> Line:
        """The line for an entry that starts with one of `keywords`."""
        raise NotImplementedError

    @abstractmethod
    def write(self, state: S, line: Line) -> list[str]:
        """The words of a canonical move, after its player, in the position before it."""

    @abstractmethod
    def describe(self, state: S, line: Line) -> str:
        """What a move does, in the words that follow its player's name."""

    def read_place(self, state: S, player: P, word: str) -> str:
        """The `at` of a checkpoint or an adjustment, as a record spells it."""
        return word

    def write_place(self, state: S, place: str) -> str:
        return place

    def continuation(self, state: S, before: Line, line: Line) -> list[str]:
        """The words that add a move to the entry of the one before it, if any do."""
        return []

    @abstractmethod
    def implied(self, state: S) -> list[Line]:
        """The lines that are due and involve no choice, so that nobody has to type them."""

    def due_before(self, state: S, line: Line) -> list[Line]:
        """The `implied` lines, if an entry of this line writes them first."""
        return self.implied(state) if isinstance(line, self.after_implied) else []

    @abstractmethod
    def completions(self, state: S, player: P, words: list[str]) -> Iterator[Hint]:
        """The words that may follow these, in this position."""

    def completions_after_implied(self, state: S, player: P, words: list[str]) -> Iterator[Hint]:
        """Only those for an entry that writes the `implied` lines first. The state is the one after them."""
        return self.completions(state, player, words)

    @abstractmethod
    def examples(self, state: S) -> Iterator[Hint]:
        """Entries that would be legal now."""

    def remarks(self, state: S, line: Line) -> list[str]:
        """What the scorekeeper may have overlooked in the line just played."""
        return []

    def table_question(self, state: S, line: Line, names_its_player: bool) -> TableQuestion | None:
        """The rule on which tables differ, if the meaning of this entry depends on one.

        A checkpoint is asked about only when it is to be balanced.
        """
        return None

    @abstractmethod
    def aim(self, old: Line, new: Line) -> Callable[[Line], Line] | None:
        """If a correction moves a piece, return a function that rewrites later lines to use its new place."""
