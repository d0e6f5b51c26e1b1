"""What a game offers its custom rules: the moments at which they apply, and the names in their formulas."""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any, ClassVar, cast

from msgspec import Struct

from thorganby_cli.engine.events import Context, Goods, Stash
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import CUSTOM_RULE
from thorganby_cli.engine.state import BasePlayer

SETUP, ROUND_START, ROUND_END, END, ACTION = "setup", "round-start", "round-end", "end", "action"
EVENT = "event"
TERM = "term"
"""In a rule's `named`, the kind of a name from the vocabulary, such as `round` or `held`."""
AMOUNTS = ("pay", "gain", "unpaid")
ANY_GOOD = "any"
Value = Callable[[Any], Any]
"""A formula as a function of a `Scene`. True and false are 1 and 0."""


class Occasion(Struct, kw_only=True, frozen=True):
    """The building, tile or square that a moment is about."""

    building: str = ""
    terrain: str = ""
    area: str = ""
    place: str = ""
    """An id that no other place has, for `uses_here`."""
    owner: int | None = None
    """The seat of whoever placed it, if that is known."""
    beside: Callable[[int], Iterable[Iterable[str]]] = lambda seat: ()
    """Gives, for each neighbouring hex or square, the ids of what is there, as that seat would name it."""
    details: Any = None
    """What else the game's own terms need to know of the moment."""
    stash_for: Callable[[Any], Stash] | None = None
    """Gives the place where a player's gains land, if that is not their holdings."""


NO_OCCASION = Occasion()


class Scene(Struct):
    """All that a formula can see, as it is worked out for one player."""

    state: Any
    player: Any
    rule: str
    occasion: Occasion = NO_OCCASION
    tied: int = 1
    scores: dict[int, int] = {}
    """By seat, the scores that have been worked out already."""

    def score(self, player: BasePlayer) -> int:
        """The player's score as if the game ended now, without the rules of the moment `end`."""
        if player.seat not in self.scores:
            self.scores[player.seat] = sum(self.state.game.score(self.state, player).values())
        return self.scores[player.seat]


class Term(Struct, frozen=True):
    """A name in a formula. `value` takes the scene, and for a function also an id or None."""

    meaning: str
    value: Callable[..., Any]
    takes: str = ""
    """For a function: the kind of id in its brackets."""
    is_optional: bool = False
    """Whether those brackets may be empty."""
    gives: str = ""
    """The kind of id that it stands for, unless it is a number."""


class Moment(Struct, frozen=True):
    """A point in play at which a rule can apply."""

    meaning: str
    fields: tuple[str, ...]
    """The fields that such a rule may have, beside its text and conditions."""
    terms: tuple[str, ...] = ()
    """The names that are known only at some moments, and are at this one."""
    each_terms: tuple[str, ...] = ()
    """The further names with `each`. Without any, the moment has no `each`."""


def goods_in(scene: Scene, name: str | None) -> list[str]:
    """The goods that a good or a group stands for, or all of them."""
    return vocabulary_of(scene.state).groups(scene.state.rules).get(name or ANY_GOOD, [name or ""])


def _held(scene: Scene, name: str | None) -> int:
    return sum(scene.player.holds.goods.get(good, 0) for good in goods_in(scene, name))


def _uses(scene: Scene, rule: str | None, seats: Iterable[int | None]) -> int:
    return sum(scene.state.custom.uses.get((rule or scene.rule, seat), 0) for seat in seats)


def _beside(scene: Scene, id_: str) -> int:
    return sum(id_ in things for things in scene.occasion.beside(scene.player.seat))


TERMS = {
    "round": Term("the round, from 1", lambda scene: scene.state.round),
    "players": Term("the number of players at the start", lambda scene: len(scene.state.players)),
    "seat": Term("the player's seat, from 1", lambda scene: scene.player.seat + 1),
    "active": Term(
        "whether the player starts this round",
        lambda scene: vocabulary_of(scene.state).starter(scene.state) == scene.player.seat,
    ),
    "score": Term(
        "their score as if the game ended now, without `end` rules", lambda scene: scene.score(scene.player)
    ),
    "held": Term(
        "how many they hold of a good or a group of goods; or of all", _held, "good", is_optional=True
    ),
    "kinds": Term(
        "how many different goods they hold",
        lambda scene: sum(count > 0 for good, count in scene.player.holds.goods.items() if good != POINTS),
    ),
    "owns": Term(
        "how many of that building they own; or of all",
        lambda scene, id_: sum(
            id_ in (None, each.building)
            for each in vocabulary_of(scene.state).owned(scene.state, scene.player)
        ),
        "building",
        is_optional=True,
    ),
    "different": Term(
        "how many different buildings they own",
        lambda scene: len(
            {each.building for each in vocabulary_of(scene.state).owned(scene.state, scene.player)}
        ),
    ),
    "uses": Term(
        "their uses so far of this rule, or of the one named",
        lambda scene, rule: _uses(scene, rule, [scene.player.seat]),
        CUSTOM_RULE,
        is_optional=True,
    ),
    "round_uses": Term(
        "the same, in this round",
        lambda scene, rule: scene.state.custom.round_uses.get((rule or scene.rule, scene.player.seat), 0),
        CUSTOM_RULE,
        is_optional=True,
    ),
    "all_uses": Term(
        "everyone's uses so far",
        lambda scene, rule: _uses(scene, rule, [None, *range(len(scene.state.players))]),
        CUSTOM_RULE,
        is_optional=True,
    ),
    "phase": Term(
        "the phase, as the prompt shows it",
        lambda scene: scene.state.game.turn(scene.state).phase,
        gives="phase",
    ),
    "tied": Term("in an amount: how many players share `for_most`", lambda scene: scene.tied),
}
ACROSS_PLAYERS = {
    "rank": Term(
        "1, and 1 more for each player for whom it is higher",
        lambda values: 1 + sum(each > values[0] for each in values),
    ),
    "level": Term(
        "how many players, with this one, have the same value", lambda values: values.count(values[0])
    ),
    "highest": Term("its highest value for any player", max),
    "lowest": Term("its lowest value for any player", min),
    "total": Term("its sum over all the players", sum),
    "left": Term("its value for the next player clockwise", lambda values: values[1 % len(values)]),
    "right": Term("its value for the player before", lambda values: values[-1]),
}
"""Functions of a formula. `value` takes its value for this player, and then for each other, clockwise."""
OCCASION_TERMS = {
    "uses_here": Term(
        "everyone's uses so far, on this hex or square, of this rule or of the one named",
        lambda scene, rule: scene.state.custom.place_uses.get((rule or scene.rule, scene.occasion.place), 0),
        CUSTOM_RULE,
        is_optional=True,
    ),
    "building": Term("the building concerned", lambda scene: scene.occasion.building, gives="building"),
    "own": Term("whether this player placed it", lambda scene: scene.occasion.owner == scene.player.seat),
    "beside": Term(
        "the 6 hexes or 8 squares around it that have that terrain or building", _beside, "neighbour"
    ),
}


EVENT_MOMENT = Moment(
    "to every player, when the table enters it, as for a card that is drawn", (*AMOUNTS, "first", "set")
)


def largest_group(places: set[int], neighbours: Callable[[int], Iterable[int]]) -> int:
    """The size of the largest set of these places that are joined to each other."""
    left, largest = set(places), 0
    while left:
        group = [left.pop()]
        for place in group:
            joined = left.intersection(neighbours(place))
            left -= joined
            group += joined
        largest = max(largest, len(group))
    return largest


class Vocabulary:
    """This base suits any game: it has rules that are applied by hand, and those of the final score."""

    moments: ClassVar[Mapping[str, Moment]] = {END: Moment("whenever a score is worked out", ("gain",))}
    phases: ClassVar[tuple[str, ...]] = ()
    terms: ClassVar[Mapping[str, Term]] = TERMS
    occasion_terms: ClassVar[Mapping[str, Term]] = {}
    """The terms that only some moments have."""
    note: ClassVar[str] = ""
    """For the manual: the groups of goods, and any other ids that its formulas take."""
    track_item: ClassVar[str] = "adjustments"
    """The item of the game's own score that counts the `vp` in `player.track`."""

    def __init__(self, game: AnyGameRules) -> None:
        self.game = game

    def moments_with(self, name: str) -> list[str]:
        """The moments at which one of the `occasion_terms` is known."""
        return [
            when if name in moment.terms else f"{when} with each"
            for when, moment in self.moments.items()
            if name in (*moment.terms, *moment.each_terms)
        ]

    def groups(self, rules: Any) -> Mapping[str, list[str]]:
        """The goods that `any` and each other group stand for."""
        return {ANY_GOOD: [good for good in self.game.goods(rules) if good != POINTS]}

    def ids(self, rules: Any, kind: str) -> Names:
        """The names of a kind that a term takes or gives."""
        if kind == "good":
            goods = self.game.goods(rules)
            return reduce(
                Names.including, [group for group in self.groups(rules) if group not in goods], goods
            )
        if kind == CUSTOM_RULE:
            return cast(Names, rules.custom_names)
        return Names(kind, self.phases if kind == "phase" else ())

    def taken_words(self, rules: Any) -> list[Names]:
        """The words of the game's shorthand, other than its moves' verbs, that a rule's id must not be."""
        return [self.game.goods(rules)]

    def starter(self, state: Any) -> int:
        """The seat of the player who starts this round."""
        return 0

    def owned(self, state: Any, player: Any) -> list[Occasion]:
        """Each building that the player owns."""
        return []

    def in_common(self, player: Any) -> list[Stash]:
        """The player's goods that a rule with `from` takes, in the order in which it takes them."""
        return []

    def available(self, state: Any, goods: Goods) -> Goods:
        """As much of the goods as the supply can give."""
        return goods

    def after_transfer(self, state: Any, player: Any, ctx: Context) -> None:
        """Update whatever depends on the player's goods."""


def vocabulary_of(state: Any) -> Vocabulary:
    vocabulary: Vocabulary = state.game.custom_vocabulary
    return vocabulary
