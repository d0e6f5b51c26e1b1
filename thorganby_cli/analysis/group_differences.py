"""How the figures of one group differ from those of another."""

from itertools import groupby

from msgspec import Struct

from thorganby_cli.analysis.intervals import ALPHA, Sums, difference
from thorganby_cli.analysis.summary import ENOUGH_GAMES, Figure, entries, figure, tidy
from thorganby_cli.analysis.tally import GroupTally
from thorganby_cli.engine.measures import Measure


class Difference(Struct, kw_only=True):
    """The second figure less the first, with a 95% interval."""

    first: Figure
    second: Figure
    value: float | None
    low: float | None
    high: float | None
    clear: bool
    """Both have enough games, and chance does not explain it even among so many figures compared."""


class ComparedSection(Struct):
    id: str
    title: str
    differences: list[Difference]


def differences_between(first: GroupTally, second: GroupTally) -> list[ComparedSection]:
    """Each figure that two groups of one game both have. Their games must be independent of each other."""
    pairs = [
        (measure, subject, sums, second.sums[measure.id, subject])
        for measure, subject, sums in entries(first)
        if (measure.id, subject) in second.sums
    ]
    strict = ALPHA / len(pairs)
    return [
        ComparedSection(topic.id, topic.title, [_difference(*pair, strict) for pair in some])
        for topic, some in groupby(pairs, lambda pair: pair[0].topic)
    ]


def _difference(measure: Measure, subject: str, first: Sums, second: Sums, strict: float) -> Difference:
    ends = difference(measure.kind, first, second)
    wide = difference(measure.kind, first, second, strict) if min(first.n, second.n) >= ENOUGH_GAMES else None
    return Difference(
        first=figure(measure, subject, first),
        second=figure(measure, subject, second),
        value=tidy(second.value - first.value) if first.n and second.n else None,
        low=tidy(ends[0]) if ends else None,
        high=tidy(ends[1]) if ends else None,
        clear=wide is not None and not tidy(wide[0]) <= 0 <= tidy(wide[1]),
    )
