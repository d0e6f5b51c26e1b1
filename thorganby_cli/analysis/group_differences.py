"""How the figures of one group differ from those of another."""

from itertools import groupby

from msgspec import Struct

from thorganby_cli.analysis.intervals import ALPHA, Sums, difference
from thorganby_cli.analysis.summary import ENOUGH_GAMES, Figure, figure, measure_sums, rounded
from thorganby_cli.analysis.tally import GroupTally
from thorganby_cli.engine.measures import Measure


class Difference(Struct, kw_only=True):
    """The second figure minus the first, with a 95% interval."""

    first: Figure
    second: Figure
    value: float | None
    low: float | None
    high: float | None
    clear: bool
    """Whether both groups have enough games, and this is significant after Bonferroni's correction."""


class ComparedSection(Struct):
    id: str
    title: str
    differences: list[Difference]


def differences_between(first: GroupTally, second: GroupTally) -> list[ComparedSection]:
    """Compare each figure that both groups have. The groups' games must be independent."""
    pairs = [
        (measure, subject, sums, second.sums[measure.id, subject])
        for measure, subject, sums in measure_sums(first)
        if (measure.id, subject) in second.sums
    ]
    corrected_alpha = ALPHA / len(pairs)
    return [
        ComparedSection(topic.id, topic.title, [_difference(*pair, corrected_alpha) for pair in some])
        for topic, some in groupby(pairs, lambda pair: pair[0].topic)
    ]


def _difference(
    measure: Measure, subject: str, first: Sums, second: Sums, corrected_alpha: float
) -> Difference:
    ends = difference(measure.kind, first, second)
    corrected = (
        difference(measure.kind, first, second, corrected_alpha)
        if min(first.n, second.n) >= ENOUGH_GAMES
        else None
    )
    return Difference(
        first=figure(measure, subject, first),
        second=figure(measure, subject, second),
        value=rounded(second.value - first.value) if first.n and second.n else None,
        low=rounded(ends[0]) if ends else None,
        high=rounded(ends[1]) if ends else None,
        clear=corrected is not None and not rounded(corrected[0]) <= 0 <= rounded(corrected[1]),
    )
