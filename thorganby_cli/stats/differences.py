"""How figures differ between groups of games, for a comparison of rule sets and for `--vary`."""

from itertools import groupby
from math import comb, inf

from msgspec import Struct

from thorganby_cli.stats.contract import Measure
from thorganby_cli.stats.groups import Figure, GroupTally, figure, measure_sums
from thorganby_cli.stats.intervals import ALPHA, ENOUGH_GAMES, Sums, difference
from thorganby_cli.stats.numbers import rounded


class FigureDifference(Struct, kw_only=True):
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
    differences: list[FigureDifference]


class Movement(Struct):
    """A figure that differs among several groups."""

    section: str
    measure: str
    subject: str
    spread: float
    """The figure's highest value minus its lowest."""
    clear: bool
    """As for a `FigureDifference`, with the correction for every figure and every pair of groups."""


def movements_among(groups: list[GroupTally]) -> list[Movement]:
    """The figures that differ among the groups: clear ones first, then by spread / width of its interval."""
    figures: dict[tuple[Measure, str], list[Sums]] = {}
    for group in groups:
        for measure, subject, sums in measure_sums(group):
            if sums.n:
                figures.setdefault((measure, subject), []).append(sums)
    pairs = sum(comb(len(every), 2) for every in figures.values())
    ranked = []
    for (measure, subject), every in figures.items():
        every.sort(key=lambda sums: sums.value)
        lowest, highest = every[0], every[-1]
        if spread := rounded(highest.value - lowest.value):
            found = _difference(measure, subject, lowest, highest, ALPHA / pairs)
            width = inf if found.high is None or found.low is None else found.high - found.low
            movement = Movement(measure.topic.id, measure.id, subject, spread, found.clear)
            ranked.append(((found.clear, spread / width if width else inf), movement))
    return [movement for _, movement in sorted(ranked, key=lambda each: each[0], reverse=True)]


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
) -> FigureDifference:
    ends = difference(measure.kind, first, second)
    corrected = (
        difference(measure.kind, first, second, corrected_alpha)
        if min(first.n, second.n) >= ENOUGH_GAMES
        else None
    )
    return FigureDifference(
        first=figure(measure, subject, first),
        second=figure(measure, subject, second),
        value=rounded(second.value - first.value) if first.n and second.n else None,
        low=rounded(ends[0]) if ends else None,
        high=rounded(ends[1]) if ends else None,
        clear=corrected is not None and not rounded(corrected[0]) <= 0 <= rounded(corrected[1]),
    )
