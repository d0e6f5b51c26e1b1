"""The chart of the score over time, and the scales that all charts use.

x is in percent and y in pixels, so that text keeps its size on a phone.
"""

from collections.abc import Mapping, Sequence
from itertools import groupby
from math import ceil, floor, log10

from msgspec import Struct

from thorganby_cli.render.svg import Point

_HEIGHT = 240
_TAG_HEIGHT = 20
_MOST_LABELS = 10
_MOST_ROUNDS_BY_STEP = 8


class Scale(Struct):
    ticks: list[float]

    def place(self, value: float) -> float:
        """Return the value's position, from 0 at the first tick to 100 at the last."""
        return 100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


def scale_for(values: Sequence[float], parts: int, finest: float = 0.01) -> Scale:
    """Return a scale that includes 0 and every value, with about `parts` intervals between ticks."""
    low, high = min([0, *values]), max([0, *values])
    if low == high:
        high += 1
    rough = max((high - low) / parts, finest)
    power = 10.0 ** floor(log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    return Scale([round(step * n, 6) for n in range(floor(low / step), ceil(high / step) + 1)])


class ScoreSeries(Struct):
    lines: list[list[Point]]
    """One for each stretch of play that was logged."""
    dots: list[Point]
    """One for each round that was tallied."""
    tag_at: float
    """The height of the player's tag, which is moved aside where lines end close together."""


class ScoreChart(Struct):
    height: int
    levels: list[tuple[int, float]]
    """Each labelled score, and its height."""
    rounds: list[tuple[int, float, float]]
    """Each labelled round, and where it begins and ends."""
    series: list[ScoreSeries]
    by_round: dict[int, Sequence[int | None]]
    """The scores at the end of each round. None is a score that was not counted."""


def score_chart(
    scores: list[list[int]], rounds: list[int], tallied: Mapping[int, list[int | None]]
) -> ScoreChart:
    """Lay out the chart from each step's scores and round. A long game gets a point per round, not step.

    `tallied` has the steps at which tallies kept the score. No line is drawn to or from them.
    """
    ends = {round: step for step, round in enumerate(rounds)}
    steps = sorted({0, *ends.values(), *tallied}) if len(ends) > _MOST_ROUNDS_BY_STEP else range(len(scores))
    scale = scale_for([points for step in steps for points in scores[step]], parts=6, finest=1)
    runs = [list(run) for is_tallied, run in groupby(steps, tallied.__contains__) if not is_tallied]
    last_tallies = {rounds[step]: step for step in tallied}
    counted = {step: tallied[step] for step in last_tallies.values()}
    height = max(_HEIGHT, _TAG_HEIGHT * len(scores[0]))

    def x(step: int) -> float:
        return 100 * step / max(len(scores) - 1, 1)

    def y(points: float) -> float:
        return height * (1 - scale.place(points) / 100)

    def middle(round: int) -> float:
        return (x(max(rounds.index(round) - 1, 0)) + x(ends[round])) / 2

    tags = _spread_out([y(points) for points in scores[-1]], height)
    every = ceil(len(ends) / _MOST_LABELS)
    return ScoreChart(
        height=height,
        levels=[(int(tick), y(tick)) for tick in scale.ticks],
        rounds=[
            (n, x(max(rounds.index(n) - 1, 0)), x(end)) for n, end in ends.items() if n and n % every == 0
        ],
        series=[
            ScoreSeries(
                [_corners([(x(step), y(scores[step][seat])) for step in run]) for run in runs],
                [
                    (middle(rounds[step]), y(points))
                    for step, each in counted.items()
                    if (points := each[seat]) is not None
                ],
                tag,
            )
            for seat, tag in enumerate(tags)
        ],
        by_round={round: tallied.get(step, scores[step]) for round, step in ends.items()},
    )


def _corners(points: list[Point]) -> list[Point]:
    """Drop the inner points of each horizontal run."""
    stretches = (list(level) for _, level in groupby(points, lambda point: point[1]))
    return [point for level in stretches for point in dict.fromkeys((level[0], level[-1]))]


def _spread_out(heights: list[float], lowest: float) -> list[float]:
    """Move the tags' heights apart, so that no two tags overlap."""
    moved = heights.copy()
    order = sorted(range(len(heights)), key=heights.__getitem__)
    free = 0.0
    for place, seat in enumerate(order):
        room_below = _TAG_HEIGHT * (len(order) - 1 - place)
        moved[seat] = min(max(heights[seat], free), lowest - room_below)
        free = moved[seat] + _TAG_HEIGHT
    return moved
