"""What a game adds so that bots can play it: a dealer, and the features that bots may leave alone."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import filterfalse, islice, takewhile
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from thorganby_cli.custom.actions import Custom, CustomMove
from thorganby_cli.custom.scoring import score_of
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.lines import Line, Stop
from thorganby_cli.engine.moves import AnyGameMove, legal_among
from thorganby_cli.engine.state import AnyState, BasePlayer, BaseState

RANDOM = "random"
SEARCH = "search"
_ADDS_A_PART = 0.8
_BATCH = 200
"""The random bot picks among this many moves at a time, since a tile can have thousands."""
_RANDOM_CANDIDATES = 30
S = TypeVar("S", bound=BaseState[Any, Any])
T = TypeVar("T")

Seats = Mapping[str, str]
"""The name of each player's bot, clockwise from the first player."""


class Decision(Struct, frozen=True):
    """What an `OwnBot` is asked to decide."""

    what: str
    """The decision in words that complete "it was asked for ..."."""
    allows: Callable[[Any], bool] = lambda move: True
    """Whether one of the bot's legal moves answers the decision."""
    passes: type[Line] | None = None
    """If the bot may pass: the type of the line that comes next, which counts as a pass too."""
    drawn: str | None = None
    """The tile that the bot has drawn."""


MoveOrPass = AnyGameMove | None
"""A bot's answer to a `Decision`: a move, which may belong to a copy of the game, or None for a pass."""

OwnBot = Callable[[Decision], MoveOrPass]
"""A bot that is asked for each `Decision`: a programmer's, the random one, or the one that searches."""


class BotFailed(Exception):
    """A programmer's bot cannot go on. The message says why, and becomes that of a `stop` line."""

    def __init__(self, player: str, how: str) -> None:
        super().__init__(f"the bot of {player} {how}".encode(errors="replace").decode())


class Dealer(Generic[S]):
    """Runs one game between bots. This base class asks whoever is next to move, and knows no game.

    A game's own dealer also shuffles, keeps the secrets, has bots that know the game, and guides the search.
    """

    policy: ClassVar[str] = RANDOM
    """The bot that stands in for a programmer's, and for the one that searches, in a play-out."""

    def __init__(self, game: AnyGameRules, rules: Any, seats: Seats, seed: str) -> None:
        self.game, self.rules, self.seats, self.seed = game, rules, seats, seed
        self.random = Random(seed)
        self.without: Mapping[int, str] = {}
        """By seat, what a built-in bot does not choose while it has another move."""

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

    def next_line(
        self, state: S, seat: int, own_bots: Mapping[int, OwnBot], drawn: str | None
    ) -> Line | None:
        """What the built-in bot in that seat would play now, if anything."""
        move = None if state.finished else self.with_random_bots(state, own_bots)[seat](Decision("its move"))
        return move.line() if move else None

    def with_random_bots(self, state: S, own_bots: Mapping[int, OwnBot]) -> dict[int, OwnBot]:
        """`own_bots`, and the random bots."""
        seats = (player.seat for player in state.players if self.seats[player.name] == RANDOM)
        return {
            seat: partial(self._random_answer, state, seat, Random(f"{self.seed}/{seat}")) for seat in seats
        } | dict(own_bots)

    def _random_answer(self, state: S, seat: int, random: Random, decision: Decision) -> MoveOrPass:
        ask = partial(random_move, self.game, state, seat, random, decision)
        if seat not in self.without:
            return ask()
        move = ask(partial(self.avoids, state, decision))
        return move if move or decision.passes else ask()

    def restrictions(self) -> dict[str, str]:
        """What a bot can be made to do without, other than custom actions: each id, with its name."""
        return {}

    def involved(self, state: S, decision: Decision, move: AnyGameMove) -> Collection[str]:
        """The restrictions and custom actions that the move involves, as an answer to that decision."""
        return [move.rule.id] if isinstance(move, CustomMove) else []

    def avoids(self, state: S, decision: Decision, move: AnyGameMove) -> bool:
        """Whether the move involves what its player is to do without."""
        return self.without.get(move.player.seat) in self.involved(state, decision, move)

    def avoided_by(self, seat: int) -> frozenset[str]:
        return frozenset([self.without[seat]] if seat in self.without else [])

    def for_play_out(self, seed: str) -> "Dealer[S]":
        """A dealer with another seed, where the `policy` bot stands in for each that this one lacks."""
        seats = {name: bot if self.has_bot(bot) else self.policy for name, bot in self.seats.items()}
        dealer = type(self)(self.game, self.rules, seats, seed)
        dealer.without = self.without
        return dealer

    def has_bot(self, name: str) -> bool:
        """Whether the dealer plays that bot itself."""
        return name in (RANDOM, self.policy)

    def sample(self, known: S, seat: int) -> S:
        """A copy of the state as that player knows it, with a guess in place of each secret."""
        return known.copy()

    def candidates(self, state: S, seat: int, decision: Decision) -> Iterator[MoveOrPass]:
        """Answers for the search to try in a sampled state, starting with the one to play if none is better.

        The search drops repeats and illegal moves, and takes only as many as its effort allows.
        """
        for _ in range(_RANDOM_CANDIDATES):
            if (move := self._random_answer(state, seat, self.random, decision)) or decision.passes:
                yield move

    def lines_from(self, state: S, seat: int, decision: Decision, move: MoveOrPass) -> Iterator[Line]:
        """A play-out: the rest of the game, starting with that answer to the decision."""
        if move:
            yield move.line()
        yield from self.lines(state, {})

    def last_round_to_play(self, state: S, decision: Decision, stage: int) -> int | None:
        """The round after which a play-out is cut short, if any. The search counts its stages from 0."""
        return None

    def estimate(self, state: S, player: BasePlayer) -> float:
        """What the player's position is worth in points. Only the differences between players matter."""
        return sum(score_of(state, player).values())


def random_move(
    game: AnyGameRules,
    state: AnyState,
    seat: int,
    random: Random,
    decision: Decision,
    is_avoided: Callable[[AnyGameMove], bool] = lambda move: False,
) -> MoveOrPass:
    """The random bot's move: a type of move or a pass, then a move, and then perhaps further parts."""
    state = game.secrets().known_state(state, seat)
    player = state.players[seat]

    def any_legal(moves: Iterable[AnyGameMove]) -> AnyGameMove | None:
        allowed = takewhile(decision.allows, moves)  # a decision allows all of a group, or none
        return next(legal_among(state, _in_shuffled_batches(random, filterfalse(is_avoided, allowed))), None)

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
