"""What a game adds so that bots can play it: a dealer, and the features that bots may leave alone."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice, takewhile
from random import Random
from typing import Any, Generic, TypeVar

from msgspec import Struct

from thorganby_cli.custom.actions import Custom
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.lines import Line, Stop
from thorganby_cli.engine.moves import AnyGameMove, legal_among
from thorganby_cli.engine.state import AnyState, BaseState

RANDOM = "random"
_ADDS_A_PART = 0.8
_BATCH = 200
"""The random bot picks among this many moves at a time, since a tile can have thousands."""
S = TypeVar("S", bound=BaseState[Any, Any])
T = TypeVar("T")

Seats = Mapping[str, str]
"""The name of each player's bot, clockwise from the first player."""


class Decision(Struct, frozen=True):
    """What a programmer's bot, or the random one, is asked to decide."""

    what: str
    """The decision in words that complete "it was asked for ..."."""
    allows: Callable[[Any], bool] = lambda move: True
    """Whether one of the bot's legal moves answers the decision."""
    passes: type[Line] | None = None
    """If the bot may pass: the type of the line that comes next, which counts as a pass too."""
    drawn: str | None = None
    """The tile that the bot has drawn."""


OwnBot = Callable[[Decision], AnyGameMove | None]
"""A programmer's bot or the random one. Its move belongs to a copy of the game; None is a pass."""


class BotFailed(Exception):
    """A programmer's bot cannot go on. The message says why, and becomes that of a `stop` line."""

    def __init__(self, player: str, how: str) -> None:
        super().__init__(f"the bot of {player} {how}".encode(errors="replace").decode())


class Dealer(Generic[S]):
    """Runs one game between bots. This base class asks whoever is next to move, and has only the random bot.

    A game's own dealer also shuffles, keeps the secrets, and has bots that know the game.
    """

    def __init__(self, game: AnyGameRules, rules: Any, seats: Seats, seed: str) -> None:
        self.game, self.rules, self.seats, self.seed = game, rules, seats, seed
        self.random = Random(seed)

    def setup(self) -> dict[str, Any]:
        """The game's own fields of the header. Raises `CannotRun` if the rules cannot be set up."""
        return {}

    def lines(self, state: S, own_bots: Mapping[int, OwnBot], drawn: str | None = None) -> Iterator[Line]:
        """The rest of the game. Each line is played on `state` before the next is asked for.

        `own_bots` are by seat. `drawn` is a tile that has been drawn already, and is the next to be placed.
        Where the rules leave no legal move, it yields a `Stop` that says why, and the caller must stop.
        """
        bots = self.with_random_bots(state, own_bots)
        while not state.finished:
            move = bots[state.player(self.game.turn(state).players[0]).seat](Decision("its move"))
            yield move.line() if move else Stop("there is no legal move")

    def next_line(self, state: S, seat: int, drawn: str | None) -> Line | None:
        """What the built-in bot in that seat would play now, if anything."""
        move = None if state.finished else self.with_random_bots(state, {})[seat](Decision("its move"))
        return move.line() if move else None

    def with_random_bots(self, state: S, own_bots: Mapping[int, OwnBot]) -> dict[int, OwnBot]:
        """The bots that are asked for each `Decision`: a programmer's, and the random ones."""
        seats = (player.seat for player in state.players if self.seats[player.name] == RANDOM)
        return {
            seat: partial(random_move, self.game, state, seat, Random(f"{self.seed}/{seat}"))
            for seat in seats
        } | dict(own_bots)


def random_move(
    game: AnyGameRules, state: AnyState, seat: int, random: Random, decision: Decision
) -> AnyGameMove | None:
    """The random bot's move: a type of move or a pass, then a move, and then perhaps further parts."""
    state = game.secrets().known_state(state, seat)
    player = state.players[seat]

    def any_legal(moves: Iterable[AnyGameMove]) -> AnyGameMove | None:
        allowed = takewhile(decision.allows, moves)  # a decision allows all of a group, or none
        return next(legal_among(state, _in_shuffled_batches(random, allowed)), None)

    kinds = [kind for kind in game.moves if kind.line_type is not Custom or state.rules.custom]
    choices = [*kinds, None] if decision.passes else [*kinds]
    # Sorting by these draws picks each in proportion to its weight.
    for kind in sorted(choices, key=lambda kind: random.expovariate(2 ** -(kind.rarity if kind else 0))):
        if kind is None:
            break
        if kind.timing_fault(state, player):
            continue
        sources = shuffled(random, [kind.usual, kind.groups])
        most = None if kind.is_owed else _BATCH  # custom rules may forbid all but the last of an owed move
        groups = (
            group
            for each in sources
            for group in _in_shuffled_batches(random, islice(each(state, player), most))
        )
        if move := next(filter(None, map(any_legal, groups)), None):
            while random.random() < _ADDS_A_PART and (longer := any_legal(move.extensions(state))):
                move = longer
            return move
    return None


def _in_shuffled_batches(random: Random, things: Iterator[T]) -> Iterator[T]:
    while batch := shuffled(random, islice(things, _BATCH)):
        yield from batch


def names_own_bot(name: object) -> bool:
    """Whether the name is that of a programmer's bot, as `module:function`."""
    return isinstance(name, str) and bool(re.fullmatch(r"[\w.-]+:[\w.]+", name))


def shuffled(random: Random, things: Iterable[T]) -> list[T]:
    mixed = list(things)
    random.shuffle(mixed)
    return mixed


class Feature(Struct, frozen=True):
    id: str
    deed: str
    """The feature in words that complete "bots never ...". `{}` stands for the subjects."""
    event: str
    """The kind of event or transfer that shows that the feature was used."""
    spoils: tuple[str, ...]
    """The ids of the measures that mislead if the feature is never used."""


FeatureOf = tuple[Feature, str]
"""A feature, and the building or card that it is about, if any."""
