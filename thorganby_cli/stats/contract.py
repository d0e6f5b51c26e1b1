"""What a game counts for the statistics. Each game gives one measurement of each measure."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import ClassVar, Generic, Literal, TypeVar

from msgspec import Struct

from thorganby_cli.engine.events import Events
from thorganby_cli.engine.lines import Line

S = TypeVar("S")

MeasureKind = Literal["proportion", "share", "mean"]
"""A proportion is of games, a share is of things within games, and a mean is over games."""

Question = Literal["worth", "bot", "seat", "too-strong", "board", "unused", "runaway", "forced"]
"""What the answers are about, the most important first."""

MeasureKey = tuple[str, str]
"""A measure's id, and the seat, building or goal that it is about, if any."""

Measurement = tuple[MeasureKey, tuple[float, float]]
"""A numerator and a denominator. A denominator of 0 means that the measure did not apply in this game."""


def seat_name(seat: int) -> str:
    return f"seat {seat + 1}"


def pair_name(first: int, second: int) -> str:
    return f"seats {first + 1} and {second + 1}"


class MeasureTopic(Struct, frozen=True):
    """A section of the statistics."""

    id: str
    title: str


class Measure(Struct, frozen=True):
    topic: MeasureTopic
    id: str
    kind: MeasureKind
    label: str
    meaning: str
    unit: str = "games"
    """What n counts."""
    untouched: str = ""
    """What to say of a subject that is 0 in every game or nearly so, with `{}` for "never" or "seldom"."""
    question: Question | None = None
    """The question that the measure answers. Every measure with `untouched` answers `unused`."""
    answer: str = ""
    """For the question `forced`: a clause in lower case, with `{}` for the figure."""
    open_choice: tuple[float, float] = (0, 0.5)
    """For the question `forced`: the range of values in which the players have a real choice."""
    at_the_end: bool = False
    """Whether the final table shows the measure. A partial game counts for only such measures."""
    by_round: bool = False
    """Whether the measure is independent of the game's length. A stopped game counts for only these."""
    secret: bool = False
    """Whether the measure tells what the players kept hidden. A public page leaves it out."""
    highlight: str = ""
    """A sentence for the opening of the statistics, with `{}` for the figure and no full stop."""
    omits_zeros: bool = False
    """Whether a game may leave out a subject for which it has 0, since it cannot know every subject."""

    def covers(self, *, partial: bool, stopped: bool) -> bool:
        """Whether such a game counts for the measure."""
        return (self.at_the_end or not partial) and (self.by_round or not stopped)

    def of(self, amount: float, subject: str = "", *, when: object = True) -> Measurement:
        """The measurement of a proportion or a mean. The game counts only `when` it had the chance."""
        return (self.id, subject), ((amount, 1) if when else (0, 0))

    def out_of(self, part: float, whole: float, subject: str = "") -> Measurement:
        """The measurement of a share."""
        return (self.id, subject), (part, whole)


def main_owner_wins(topic: MeasureTopic) -> Measure:
    """The measure of whether a building is too strong, for a game to list among its own."""
    return Measure(
        topic,
        "main-owner-wins",
        "share",
        "Main owner won",
        "win rate of the players who owned more of it than the table's average",
        "games with such a player",
        question="too-strong",
        at_the_end=True,
    )


def wins_of_main_owners(owned: Mapping[str, int], wins: Mapping[str, float]) -> tuple[float, int]:
    """The wins and the number of the players who own more than the average. `owned` has every player."""
    average = sum(owned.values()) / len(owned)
    shares = [wins[player] for player, count in owned.items() if count > average]
    return sum(shares), len(shares)


class Meter(Generic[S]):
    """Counts through one game. This base counts nothing, which leaves the measures that every game has."""

    measures: ClassVar[tuple[Measure, ...]] = ()

    def setup(self, state: S) -> dict[str, object]:
        """What the header chose beside the rules, as plain data with no player's name in it."""
        return {}

    def without_labels(self, line: Line) -> Line:
        """A canonical move without what makes no difference to the game, such as a name for a piece."""
        return line

    def watch(self, state: S, line: Line, events: Events) -> None:
        """Take note of the header, or of a line just accepted."""

    def partners(self) -> Counter[tuple[int, int]]:
        """How often each pair of seats worked together, in a game where they can."""
        return Counter()

    def constants(self, state: S) -> Iterator[MeasureKey]:
        """The shares and proportions that these rules leave no room to vary, which get no interval."""
        return iter(())

    def measurements(self, state: S, wins: Mapping[str, float]) -> Iterator[Measurement]:
        """The measurements at the end of the game. `wins` has each player's part of the win."""
        return iter(())
