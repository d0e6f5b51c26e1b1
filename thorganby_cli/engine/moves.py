"""A move is resolved once, judged without changing anything, and then applied."""

from collections.abc import Iterable, Iterator, Mapping
from inspect import get_annotations
from itertools import islice
from typing import Any, ClassVar, Generic, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.abbreviations import following, misread
from thorganby_cli.engine.coercion import fields_of
from thorganby_cli.engine.diagnostics import Code, Hint, Refusal
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.lines import Line, PlayerLine, type_of
from thorganby_cli.engine.parts import Part, Word, parts_of
from thorganby_cli.engine.state import AnyState, BaseState, Option, P
from thorganby_cli.engine.words import listed

T = TypeVar("T")
S = TypeVar("S", bound=BaseState[Any, Any])
L = TypeVar("L", bound=Line)
REQUIRED = ("line_type", "resolve", "candidates", "apply", "line", "sentence")
MOST_LISTED = 10


class Move(Struct, Generic[T, L], eq=False, gc=False):
    """A line with its names resolved. It is valid only for the state in which it was resolved."""

    line_type: ClassVar[type[Line]]
    after_the_end: ClassVar[bool] = False
    """Whether the move is still legal once the game is over."""

    def faults(self, state: T, /) -> Iterable[Refusal]:
        """Yield each rule that the move breaks. The caller stops at the first one that is not waived."""
        return ()

    def advise(self, state: T, refusal: Refusal) -> None:
        """Add to a fault the remedies that are slow to find. Listing the legal moves skips this."""

    def apply(self, state: T, ctx: Context, /) -> None:
        """Change the state. This never refuses: a player who lacks goods pays what they have."""
        raise NotImplementedError

    def line(self) -> L:
        """The canonical line."""
        raise NotImplementedError

    def is_legal(self, state: T) -> bool:
        return not any(self.faults(state))


class GameMove(Move[S, L], Generic[S, P, L]):
    """One type of move in one game's rulebook. This class and its line are all that the tools know of it.

    A move must have the members in `REQUIRED`. The others have defaults that suit an optional move, which is
    typed as its verb and then its parts.
    """

    player: P

    codes: ClassVar[Mapping[str, Code]] = {}
    """The codes of this move's refusals, in addition to those that the game lists."""
    verb: ClassVar[str] = ""
    """The first word of the move's entry, if that is not the type of its line."""
    short_verb: ClassVar[str | None] = None
    synonyms: ClassVar[tuple[str, ...]] = ()
    """Other words for the verb. Give the one in `sentence`, unless that is the verb with an s."""
    is_owed: ClassVar[bool] = False
    """Whether play waits for a move of this kind. Any other is optional."""
    rarity: ClassVar[float] = 0
    """How rarely players make an optional move. Adding 1 halves how often."""
    mends: ClassVar[str] = ""
    """The code of the refusal that making this move resolves."""
    may_cause: ClassVar[tuple[str, ...]] = ()
    """The codes of the refusals that a slip in the move can cause, however long after."""

    @classmethod
    def actor(cls, state: S, line: Any) -> P:
        """Whose move a line is. Override it for a type of line that names no player."""
        seat = state.seats.get(line.player)  # most names are spelt exactly, and this is quicker
        player: P = state.player(line.player) if seat is None else state.players[seat]
        if state.absent and player.seat in state.absent:
            raise Refusal("has-left", f"{player.name} has left the game", player=player.name)
        return player

    @classmethod
    def may_follow_the_end(cls, state: S) -> bool:
        return cls.after_the_end

    @classmethod
    def advise_after_the_end(cls, refusal: Refusal) -> None:
        """Add to `game-over` the reason, if other rules would let this type of move follow the end."""

    @classmethod
    def timing_fault(cls, state: S, player: P) -> Refusal | None:
        """Why the player cannot make any move of this type now. It outranks every other fault."""
        return None

    @classmethod
    def resolve(cls, state: S, player: P, line: L) -> Self:
        """The move that the line describes. Raises a `Refusal` for an unknown name."""
        raise NotImplementedError

    @classmethod
    def candidates(cls, state: S, player: P) -> Iterable[Self]:
        """Moves in their shortest form. They include every legal move, and may include illegal ones."""
        raise NotImplementedError

    def extensions(self, state: S) -> Iterable[Self]:
        """This move with one more part, such as a good, in every way that may be legal."""
        return ()

    @classmethod
    def legal(cls, state: S, player: P) -> Iterator[Self]:
        if cls.timing_fault(state, player) is None:
            yield from legal_among(state, cls.candidates(state, player))

    @classmethod
    def groups(cls, state: S, player: P) -> Iterable[Iterable[Self]]:
        """The candidates, in groups that start with the same word. Override it where there are hundreds."""
        return ([move] for move in cls.candidates(state, player))

    @classmethod
    def usual(cls, state: S, player: P) -> Iterable[Iterable[Self]]:
        """The moves to offer a player, grouped as in `groups`. They need not be in their shortest form."""
        return cls.groups(state, player)

    def usual_extensions(self, state: S) -> Iterable[Self]:
        """The extensions to offer a player."""
        return self.extensions(state)

    def may_become_legal(self, state: S) -> bool:
        """Whether the move is legal, or lacks only further parts."""
        return self.is_legal(state)

    @classmethod
    def is_in_use(cls, state: S) -> bool:
        """Whether the rules have this move. Only then can its verb be abbreviated."""
        return True

    @classmethod
    def sentence(cls, state: S, line: L) -> str:
        """What a canonical line does, in the words that follow its player's name."""
        raise NotImplementedError

    @classmethod
    def verb_word(cls) -> Word:
        return Word(cls.verb or type_of(cls.line_type), short=cls.short_verb)

    @classmethod
    def own_parts(cls) -> dict[str, Part]:
        """The parts of the move's line, other than the player."""
        return {name: part for name, part in parts_of(cls.line_type).items() if name != "player"}

    @classmethod
    def usage(cls) -> str:
        return " ".join([cls.verb_word().text, *(name.upper() for name in cls.own_parts())])

    @classmethod
    def read(cls, state: S, player: P, words: list[str]) -> Line:
        """The line for the words that follow the verb."""
        words, values = list(words), dict[str, Any](player=player.name)
        for name, part in cls.own_parts().items():
            if words:
                values[name] = part.read(state, words)
        if words or any(
            field.required and name not in values for name, field in fields_of(cls.line_type).items()
        ):
            names = [
                name for part in cls.own_parts().values() for each in part.vocabulary(state) for name in each
            ]
            raise misread(
                f"write it as  {cls.usage()}", *([f"with one of: {listed(names, 'or')}"] if names else [])
            )
        return cls.line_type(**values)

    def words(self, state: S) -> list[Word]:
        """The move's entry in shorthand, without the player."""
        line = self.line()
        given = ((part, getattr(line, name)) for name, part in self.own_parts().items())
        first, *rest = [
            self.verb_word(),
            *(word for part, value in given if value is not None for word in part.words(state, value)),
        ]
        return [
            replace(
                first,
                meaning=f"such as: {self.sentence(state, line)}" if rest else self.sentence(state, line),
            ),
            *rest,
        ]

    def as_hint(self, state: S) -> Hint:
        """The move's whole entry, with every word in full."""
        line, typed = self.line(), " ".join(word.text for word in self.words(state))
        return Hint(
            typed, self.sentence(state, line), line.player if isinstance(line, PlayerLine) else "", self.mends
        )

    def next_words(self, state: S, typed: list[str]) -> list[Word] | None:
        """The move's words that may follow the typed ones. None if no move of its group starts that way."""
        return following(self.words(state), typed)

    @classmethod
    def options(cls, state: S, player: P) -> Iterator[Option]:
        """The player's legal moves of this type, summed up for `moves`. The timing is already checked."""
        for move in islice(cls.legal(state, player), 1):
            sentence = cls.sentence(state, move.line())
            yield cls.option(player, f"for instance: {sentence}" if cls.own_parts() else sentence)

    @classmethod
    def option(cls, player: P, text: str, /, **data: Any) -> Option:
        return Option(type_of(cls.line_type), player.name, text, data)


M = TypeVar("M", bound=Move[Any, Any])
AnyMove = Move[Any, Any]
AnyGameMove = GameMove[Any, Any, Any]


def as_move(state: AnyState, line: Line) -> AnyGameMove:
    """One of the game's own lines as a move, whether or not it is legal. An unknown name is refused."""
    kind: type[AnyGameMove] = state.game.move_types[type(line)]
    return kind.resolve(state, kind.actor(state, line), line)


def legal_among(state: object, moves: Iterable[M]) -> Iterator[M]:
    return (move for move in moves if move.is_legal(state))


def refuse_incomplete(kind: type[AnyGameMove]) -> None:
    """Raise `TypeError` if a type of move lacks a member, so that the game fails as it is imported."""
    classes = [each for each in kind.__mro__ if each not in GameMove.__mro__]
    own = [vars(each) for each in classes]
    lacking = [name for name in REQUIRED if not any(name in members for members in own)]
    declared = {name for each in classes for name in get_annotations(each)}
    lacking += sorted(name for name in declared if not hasattr(kind, name))
    if not lacking and not any("words" in members for members in own):
        fields = fields_of(kind.line_type).items()
        lacking += [
            f"a part for {name}"
            for name, field in fields
            if field.required and name not in parts_of(kind.line_type)
        ]
    if lacking:
        raise TypeError(f"{kind.__name__} must have {listed(lacking)}")


def first_legal(state: object, groups: Iterable[Iterable[M]]) -> Iterator[M]:
    """The first legal move of each group."""
    return (move for group in groups for move in islice(legal_among(state, group), 1))
