"""The statistics of a report: a chart for each measure, with a row for each figure."""

from itertools import groupby

from msgspec import Struct

from thorganby_cli.analysis.statistics.outcomes import WINS
from thorganby_cli.analysis.statistics.summary import Figure, Group, Legend, Section
from thorganby_cli.views.report.scale import Scale, scale_for


class Chart(Struct):
    label: str
    legend: Legend
    figures: list[Figure]
    scale: Scale
    ticks: list[tuple[float, str]]
    """Each tick's position, in percent, and its label."""
    mark: float | None
    """The position of the reference line: an even share of the wins, or 0."""
    one_n: bool
    """Whether all figures have the same n."""


def charts(group: Group, section: Section) -> list[Chart]:
    """Return a chart for each measure that applied in at least one game."""
    measured = groupby((figure for figure in section.figures if figure.n), lambda figure: figure.measure)
    return [_chart(group, section.legend[measure], list(figures)) for measure, figures in measured]


def _chart(group: Group, legend: Legend, figures: list[Figure]) -> Chart:
    first = figures[0]
    values = [
        value
        for f in figures
        for value in (f.value, *(f.values if f.is_few else (f.low, f.high)))
        if value is not None
    ]
    if first.kind == "mean":
        scale = scale_for(values, parts=3)
        labels = [f"{tick:,.10g}" for tick in scale.ticks]
    else:
        scale = scale_for([1, *values], parts=2)
        labels = [f"{tick:.0%}" for tick in scale.ticks]
    mark = 1 / group.players if first.measure == WINS.id else 0 if scale.ticks[0] < 0 else None
    return Chart(
        label=first.label,
        legend=legend,
        figures=figures,
        scale=scale,
        ticks=list(zip(map(scale.place, scale.ticks), labels, strict=True)),
        mark=None if mark is None else scale.place(mark),
        one_n=all(figure.n == first.n for figure in figures),
    )


def absent(section: Section) -> list[str]:
    """The subjects and measures that have no row in any chart."""
    names = {figure.subject or figure.label: False for figure in section.figures}
    names |= {figure.subject or figure.label: True for figure in section.figures if figure.n}
    return [name for name, seen in names.items() if not seen]
