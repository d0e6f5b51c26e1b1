"""What a game adds to the shorthand, so that its moves can be typed at the table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from thorganby_cli.engine.abbreviations import misread, pick, shortest_words
from thorganby_cli.engine.diagnostics import Hint
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import AnyGameMove
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.parts import Word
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


class Shorthand(Generic[S, P]):
    """Turns words into lines and back. Whether a line is legal is left to the referee.

    As it stands, it reads each move as a verb and then its parts. A game adds its shorter forms.
    """

    own_forms: ClassVar[tuple[type[Line], ...]] = ()
    """The lines that the game reads in forms of its own, and not by their verb."""
    own_grammar: ClassVar[tuple[Hint, ...]] = ()
    """Examples of those forms, and of any verb that needs one."""
    example_setting: ClassVar[str] = "KEY=VALUE"
    """One change to the game's rules, to show how a `rules` entry is typed."""
    announces_implied: ClassVar[bool] = False
    """Whether the `implied` lines are read aloud as soon as they are due, so that the table has done them."""
    implied_entry: ClassVar[Hint] = Hint(".", "end the round")
    """The entry that writes only the implied lines. It is offered when a checkpoint may need them first."""
    asked_keys: ClassVar[tuple[str, ...]] = ()
    """The key of each `table_question`. A header keeps one that is set, even to the edition's value."""
    keywords: ClassVar[Mapping[str, str]] = {}
    """The game's own words that start an entry for the whole table, each with a mark that means the same."""
    turns: ClassVar[tuple[type[Line], ...]] = ()
    """The lines that only the player whose turn it is may make. Their entries need not name the player."""
    chained: ClassVar[tuple[type[Line], ...]] = ()
    """The lines of which one entry can hold several."""
    secret_plan: ClassVar[type[Line] | None] = None
    """The line that each player makes in secret, once a round. The last one reveals them all."""

    def __init__(self, moves: Mapping[type, type[AnyGameMove]]) -> None:
        self.moves = moves
        self.by_verb = {
            kind.verb_word().text: kind for line, kind in moves.items() if line not in self.own_forms
        }
        self.verbs = Names("verb", self.by_verb)

    @property
    def after_implied(self) -> tuple[type[Line], ...]:
        """The types of line before which the `implied` lines are written."""
        return ()

    @property
    def grammar(self) -> list[Hint]:
        """How to type each move. A verb that has no example is explained by its line's docstring."""
        shown = {hint.typed.split()[0] for hint in self.own_grammar}
        others = (kind for verb, kind in self.by_verb.items() if not shown & {verb, kind.short_verb})
        return [
            *self.own_grammar,
            *(Hint(kind.usage(), kind.line_type.__doc__ or "", "a") for kind in others),
        ]

    def questions(self, rules: Any, players: list[str]) -> list[Question]:
        return []

    def setup(self, rules: Any, players: list[str], answers: dict[str, str]) -> dict[str, Any]:
        """The game's own fields of a new header, from the options of `new`."""
        return {}

    def vocabulary(self, state: S) -> list[Names]:
        """The names that a move can hold."""
        in_use = {verb: kind for verb, kind in self.by_verb.items() if kind.is_in_use(state)}
        parts = (part for kind in in_use.values() for part in kind.own_parts().values())
        return [Names("verb", in_use), *(names for part in parts for names in part.vocabulary(state))]

    def clauses(self) -> "Sequence[Clause]":
        """The parts of a position, in the order in which `.sync` asks for them."""
        return ()

    def rewordings(self, state: S, words: list[str], index: int) -> list[str]:
        """If that word can be read in several ways, unambiguous words for each. The usual one is first."""
        return []

    def read(self, state: S, player: P, words: list[str]) -> Iterable[Line]:
        """The lines of a player's entry. Each is played before the next is asked for."""
        return [self.by_verb[pick(words[0], self.verbs)].read(state, player, words[1:])]

    def end_round(self, state: S) -> list[Line]:
        """What `.` stands for."""
        raise misread("in this game, no entry ends a round")

    def read_keyword(self, state: S, mark: str, words: list[str]) -> Line:
        """The line for an entry that starts with one of `keywords`."""
        raise NotImplementedError

    def write(self, state: S, line: Line) -> list[str]:
        """The shortest words of a canonical move or `unseen`, after its player. `state` is before it."""
        if not (kind := self.moves.get(type(line))):
            return [UNSEEN[0]]
        return shortest_words(kind.resolve(state, kind.actor(state, line), line).words(state))

    def read_place(self, state: S, player: P, word: str) -> str:
        """The `at` of a checkpoint or an adjustment, as a record spells it."""
        return word

    def write_place(self, state: S, place: str) -> str:
        return place

    def continuation(self, state: S, before: Line, move: AnyGameMove) -> list[Word]:
        """The words that add a move to the entry of the line before it, if the two belong together."""
        return []

    def implied(self, state: S) -> list[Line]:
        """The lines that are due and involve no choice, so that nobody has to type them."""
        return []

    def due_before(self, state: S, line: Line) -> list[Line]:
        """The `implied` lines, if an entry of this line writes them first."""
        return self.implied(state) if isinstance(line, self.after_implied) else []

    def remarks(self, state: S, line: Line) -> list[str]:
        """What the scorekeeper may have overlooked in the line just played."""
        return []

    def table_question(self, state: S, line: Line, names_its_player: bool) -> TableQuestion | None:
        """The rule on which tables differ, if the meaning of this entry depends on one.

        A checkpoint is asked about only when it is to be balanced.
        """
        return None
