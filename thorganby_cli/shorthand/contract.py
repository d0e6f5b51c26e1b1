"""What a game adds to the shorthand: its own forms of entry, and the clauses of a position."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from thorganby_cli.custom.actions import Custom
from thorganby_cli.engine.abbreviations import (
    UNSEEN,
    join_names,
    meanings,
    misread,
    pick,
    player_word,
    read_amounts,
    read_count,
    read_player,
    shortest_words,
)
from thorganby_cli.engine.coercion import whole_number
from thorganby_cli.engine.diagnostics import Hint, SetRule
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.moves import AnyGameMove, as_move
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import AnyState, BaseState, P
from thorganby_cli.engine.tallies import not_set_out

S = TypeVar("S", bound=BaseState[Any, Any])

AND = "&"
"""In plain words, what stands between two parts of a move."""
OWNERS = re.compile("['\u2019]s$")
"""The ending of `Ann's`."""
Fields = dict[str, Any]
"""A position as JSON gives it, or one player's part of it."""


class Question(Struct, frozen=True):
    """What `new` must be told, beside the game and the players. `option` is the flag that answers it."""

    option: str
    text: str
    choices: list[str]
    default: str = ""
    """The answer that a header implies by leaving it out. Only `log` asks a question that has a default."""


class TableQuestion(Struct, frozen=True):
    """A question about a rule on which tables differ, and which the header does not state."""

    text: str
    key: str
    answers: dict[str, SetRule]
    """The answers, by what is typed at the prompt. Each says what the entry would then mean."""


class LastQuestion(Struct, frozen=True):
    """What the prompt asks a player as the game ends. Each word of the answer is entered after the `verb`."""

    player: str
    verb: str
    lead: str
    """What is said before the question."""
    text: str
    choices: list[str]


def custom_verb(state: AnyState, word: str) -> str | None:
    """The custom rule whose id this is. A display name is no verb, since it may be any word."""
    return next((id_ for id_ in state.rules.custom_names.matches(word) if fold(id_) == fold(word)), None)


class Shorthand(Generic[S, P]):
    """Turns words into lines and back. Whether a line is legal is left to the referee.

    This base class reads each move as a verb and then its parts. A game adds its shorter forms.
    """

    own_forms: ClassVar[tuple[type[Line], ...]] = ()
    """The lines that the game reads in forms of its own, and not by their verb."""
    own_grammar: ClassVar[tuple[Hint, ...]] = ()
    """Examples of the `own_forms`, and of any verb that needs one."""
    example_setting: ClassVar[str] = "KEY=VALUE"
    """One change to the game's rules, to show how a `rules` entry is typed."""
    announces_implied: ClassVar[bool] = False
    """Whether the `implied` lines are read aloud as soon as they are due, so that the table has done them."""
    implied_entry: ClassVar[Hint] = Hint(".", "end the round")
    """The entry that writes only the implied lines, offered when a checkpoint may need them first."""
    asked_keys: ClassVar[tuple[str, ...]] = ()
    """The key of each `table_question`. A header keeps one that is set, even to the edition's value."""
    keywords: ClassVar[Mapping[str, str]] = {}
    """The game's own words that start an entry for the whole table, each with a mark that means the same."""
    own_synonyms: ClassVar[Mapping[str, str]] = {}
    """Plain words, each with the shorthand for it, or with "" if it is passed over."""
    turns: ClassVar[tuple[type[Line], ...]] = ()
    """The lines that only the player whose turn it is may make. Their entries need not name the player."""
    turns_follow_turns: ClassVar[bool] = False
    """Whether one of the `turns` comes straight after another, so that a missed one shifts all the rest."""
    chained: ClassVar[tuple[type[Line], ...]] = ()
    """The lines of which one entry can hold several."""
    secret_plan: ClassVar[type[Line] | None] = None
    """The line that each player makes in secret, once a round. The last one reveals them all."""

    def __init__(self, moves: Mapping[type, type[AnyGameMove]]) -> None:
        self.moves = moves
        self.by_verb = {
            kind.verb_word().text: kind
            for line, kind in moves.items()
            if line not in (*self.own_forms, Custom)
        }
        self.verbs = Names("verb", self.by_verb)

    @cached_property
    def synonyms(self) -> Mapping[str, str]:
        """The game's own, and the word with which each move's sentence starts."""
        said = {word: verb for verb, kind in self.by_verb.items() for word in kind.synonyms}
        return {**said, **self.own_synonyms}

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
        return [
            Names("verb", in_use),
            state.rules.custom_names,
            *(names for part in parts for names in part.vocabulary(state)),
        ]

    def clauses(self) -> "Sequence[Clause]":
        """The parts of a position, in the order in which `.sync` asks for them."""
        return ()

    def rewordings(self, state: S, words: list[str], index: int) -> list[str]:
        """If that word can be read in several ways, unambiguous words for each. The usual one is first."""
        return []

    def read(self, state: S, player: P, words: list[str]) -> Iterable[Line]:
        """The lines of a player's entry. Each is played before the next is asked for."""
        return [self.by_verb[pick(words[0], self.verbs)].read(state, player, words[1:])]

    def read_move(self, state: S, player: P, words: list[str]) -> Iterable[Line]:
        """As `read`, but the whole id of a custom action is a verb too, and beats any prefix."""
        if state.tallies and not state.finished:
            raise not_set_out(state)
        if not (id_ := custom_verb(state, words[0])):
            return self.read(state, player, words)
        signed = {sign: [word[1:] for word in words[1:] if word[0] == sign] for sign in "-+"}
        if sum(map(len, signed.values())) < len(words) - 1:
            raise misread(
                f"after {id_}, give only the goods that were chosen",
                "write - before each that is paid, and + before each that is gained",
            )
        pay, gain = (read_amounts(signed[sign], state.game.goods(state.rules)) for sign in "-+")
        return [Custom(player=player.name, rule=id_, pay=pay, gain=gain)]

    def plain_forms(self, state: S, player: P | None, words: list[str]) -> Iterable[list[str]]:
        """Each way to put a move into shorthand, from plain words whose synonyms have been replaced.

        A number may be left apart from its good.
        """
        kind = self.by_verb.get(fold(words[0]))
        if kind and not kind.own_parts():  # its sentence may go on, as in `bakes a pie`
            return [[word for word in words if not word.isalpha() or meanings(word, *self.vocabulary(state))]]
        return [words]

    def plain_place(self, words: list[str]) -> list[str]:
        """The plain words of a checkpoint or an adjustment, with any place written as `at:PLACE`."""
        return words

    def end_round(self, state: S) -> list[Line]:
        """The lines that the entry `.` stands for."""
        raise misread("in this game, no entry ends a round")

    def read_keyword(self, state: S, mark: str, words: list[str]) -> list[Line]:
        """The lines for an entry that starts with one of `keywords`."""
        raise NotImplementedError

    def write(self, state: S, line: Line) -> list[str]:
        """The shortest words of a canonical move or `unseen`, after its player. `state` is before it."""
        if type(line) not in self.moves:
            return [UNSEEN[0]]
        return shortest_words(as_move(state, line).words(state))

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

    def tip(self, state: S) -> str:
        """A few words on a short entry that would save typing now."""
        return ""

    def remarks(self, state: S, line: Line) -> list[str]:
        """What the scorekeeper may have overlooked in the line just played."""
        return []

    def last_questions(self, state: S, is_over: bool) -> list[LastQuestion]:
        """Questions for the players, if this is their last chance to declare something that scores."""
        return []

    def table_question(self, state: S, line: Line, names_its_player: bool) -> TableQuestion | None:
        """The rule on which tables differ, if the meaning of this entry depends on one.

        A checkpoint is asked about only when it is to be balanced.
        """
        return None


class Clause(Struct, frozen=True, kw_only=True):
    word: str
    example: str
    """What may follow the word."""
    meaning: str
    of_a_player: bool = False
    read: Callable[[Any, Fields, str, list[str]], None]
    """Adds the words to the line, given the state, the line so far, the player if any, and the words."""
    write: Callable[[Any, Any, str], list[str] | None]
    """Given the state, a canonical line and the player: the words, or None if the line leaves this out."""
    question: str = ""
    final_question: str = ""
    """The question on the score pad. Here and in `question`, `{}` is the player."""
    applies: Callable[[Any], object] = lambda state: True
    """Whether the question is worth asking of the table as it has been answered so far."""
    has_amounts: bool = True
    """Whether a number belongs to the word after it."""


def part_of(fields: Fields, player: str) -> Fields:
    """Where a clause's field goes: in the player's part, or else in the line itself."""
    part: Fields = fields.setdefault("players", {}).setdefault(player, {}) if player else fields
    return part


def set_field(fields: Fields, player: str, field: str, value: Any) -> None:
    part = part_of(fields, player)
    if field in part:
        raise misread(f"{f'{player} {field}'.strip()} is given twice", "keep the one that is right")
    part[field] = value


def value_in(line: Any, player: str, field: str) -> Any:
    return getattr(line.players.get(player) if player else line, field, None)


def field_clause(
    field: str, read: Callable[[Any, list[str]], Any], write: Callable[[Any, Any], list[str]], **about: Any
) -> Clause:
    """A clause that gives one field, and is named after it."""

    def read_field(state: Any, fields: Fields, player: str, words: list[str]) -> None:
        set_field(fields, player, field, read(state, words))

    def write_field(state: Any, line: Any, player: str) -> list[str] | None:
        value = value_in(line, player, field)
        return None if value is None else write(state, value)

    return Clause(word=fold(field), read=read_field, write=write_field, **about)


def split_count(word: str) -> tuple[int | None, str]:
    """The count, if any, and the name in a word such as `2farm`."""
    match = re.fullmatch(r"([0-9]{1,3})(?![0-9])[*:]?(.*)", word, re.DOTALL)
    if match and not match[2]:
        raise misread(f"{word} counts nothing", "write the number and the name as one word")
    return (int(match[1]), match[2]) if match else (None, word)


def count_clause(field: str, **about: Any) -> Clause:
    return field_clause(field, lambda _, words: read_count(words), lambda _, count: [str(count)], **about)


def player_clause(field: str, **about: Any) -> Clause:
    def read(state: AnyState, words: list[str]) -> str:
        if not words:
            raise misread("name a player")
        return read_player(" ".join(words), state.names)

    return field_clause(
        field, read, lambda state, name: [player_word(name, state.names)], example="b", **about
    )


def names_clause(field: str, names: Callable[[Any], Names], **about: Any) -> Clause:
    def read(state: AnyState, words: list[str]) -> list[str]:
        return [pick(word, names(state)) for word in join_names(words, names(state))]

    return field_clause(field, read, lambda _, ids: [*map(fold, ids)], **about)


def round_clause(phases: dict[str, str], **about: Any) -> Clause:
    """The `round` clause. `phases` maps each word that may follow the number to its phase."""
    names = Names("phase", phases)

    def read(state: AnyState, fields: Fields, player: str, words: list[str]) -> None:
        if not words or len(words) > 2:
            raise misread("give the round's number, and then its phase unless it is just starting")
        if words[1:] or whole_number(words[0]) is None:
            *words, phase = words
            fields["phase"] = phases[pick(phase, names)]
        if words:
            fields["round"] = read_count(words)

    def write(state: AnyState, line: Any, player: str) -> list[str] | None:
        phase = [word for word in phases if phases[word] == line.phase]
        return [*([str(line.round)] if line.round else []), *phase[:1]] or None

    return Clause(word="round", has_amounts=False, read=read, write=write, **about)


def _mark_clause(field: str, meaning: str) -> Clause:
    def read(state: AnyState, words: list[str]) -> bool:
        if words:
            raise misread(f"nothing follows the word {field}", "put / between the parts of a position")
        return True

    return field_clause(field, read, lambda state, value: [], example="", meaning=meaning)


ENDINGS = (
    _mark_clause("finished", "this is the final table"),
    _mark_clause("stopped", "the game ended early, and is scored as it stands"),
)
