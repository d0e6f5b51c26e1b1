"""Figures in words, and the sentences that open the statistics."""

from collections.abc import Iterator

from thorganby_cli.engine.words import listed, plural
from thorganby_cli.stats.contract import MeasureKind
from thorganby_cli.stats.groups import Figure, Group, measures_of, seat_finding
from thorganby_cli.stats.intervals import wilson
from thorganby_cli.stats.observation import ITEM_EDGE, WINS

_MOST_VALUES_IN_A_CELL = 6
_FEWEST_FOR_A_RATE = 3
_BEYOND_DOUBT = 0.001
_MOST_PAIRS = 6


def number(value: float, kind: MeasureKind) -> str:
    """Format a mean as it is, and anything else in percent, with a decimal if it is near 0 or 100."""
    if kind == "mean":
        return f"{value:z.{2 if abs(value) < 1 else 1}f}" if value else "0"
    percent = value * 100
    return f"{percent:z.{1 if 0 < abs(percent) < 1 or 99 < abs(percent) < 100 else 0}f}"


def _with_unit(value: float, kind: MeasureKind) -> str:
    return number(value, kind) + ("" if kind == "mean" else "%")


def value_text(figure: Figure) -> str:
    return "-" if figure.value is None else _with_unit(figure.value, figure.kind)


def each_value(figure: Figure) -> list[str]:
    return [_with_unit(value, figure.kind).removesuffix(".0") for value in figure.values]


def spread_text(figure: Figure, before_values: str = "", if_same: str = "[same]") -> str:
    """The interval of many games, or else the values or the range of a few."""
    if figure.value is None or figure.n == 1:
        return ""
    if figure.is_few and figure.kind == "proportion":
        return f"({round(figure.value * figure.n, 1):g} of {figure.n})"
    values = each_value(figure)
    if len(set(values)) > 1:
        each_fits = 2 < len(values) <= _MOST_VALUES_IN_A_CELL
        shown = ", ".join(values) if each_fits else f"{values[0]} to {values[-1]}"
        return f"({before_values}{shown})"
    if values or figure.low is None or figure.high is None or figure.low == figure.high:
        return if_same
    return f"[{number(figure.low, figure.kind)}, {number(figure.high, figure.kind)}]"


def unlisted_values(figure: Figure) -> str:
    """The values of a few games, if `spread_text` has room for only their range."""
    values = each_value(figure) if figure.kind != "proportion" else []
    return " ".join(values) if len(values) > _MOST_VALUES_IN_A_CELL and len(set(values)) > 1 else ""


def highlights(group: Group) -> list[str]:
    figures = [figure for section in group.sections for figure in section.figures if figure.n]
    by_measure = {
        measure.id: [f for f in figures if f.measure == measure.id] for measure in measures_of(group.game)
    }
    found = list(_seats(group, by_measure[WINS.id]))
    for measure in measures_of(group.game):
        if measure.highlight:
            found += _measured(group, measure.highlight, by_measure[measure.id])
    return [*found, *_partners(group), *_winners_gain(group, by_measure[ITEM_EDGE.id])]


def _measured(group: Group, template: str, figures: list[Figure]) -> Iterator[str]:
    for figure in figures:
        if figure.kind != "proportion" or figure.n >= _FEWEST_FOR_A_RATE:
            text = _sentence(template, figure)
            if figure.is_few and not group.too_few:
                text += f" That is from {plural(figure.n, 'game')}. {_doubt(group)}"
            yield text


def _sentence(template: str, figure: Figure) -> str:
    spread = spread_text(figure, before_values="by game: ", if_same="")
    return f"{template.format(value_text(figure))} {spread}".rstrip() + "."


def _doubt(group: Group) -> str:
    return f"{'Another seed or more' if group.bots else 'More'} games could overturn this."


def _seats(group: Group, wins: list[Figure]) -> Iterator[str]:
    """Name each seat whose interval of wins leaves out an even share, as its chart shows."""
    if len(wins) < 2:
        return
    even = 1 / group.players
    if group.too_few:
        for seat in wins:
            if seat.value == 1 and seat.n >= _FEWEST_FOR_A_RATE:
                yield f"{seat.subject.capitalize()} won all {seat.n} games, which may be luck."
        return
    odd = [seat for seat in wins if not (seat.low or 0) <= even <= (seat.high or 0)]
    for seat in odd:
        name, more = seat.subject.capitalize(), (seat.value or 0) > even
        low, high = wilson(seat.value or 0, seat.n, _BEYOND_DOUBT)
        doubt = f" {_doubt(group)}" if low <= even <= high else ""
        if not group.irregular and (finding := seat_finding(seat, group.players)):
            yield finding + doubt
        elif more or group.players > 2:  # with two seats, the other's sentence says the same
            rate = f"{value_text(seat)} of {seat.n} games, where {even:.0%} is even"
            yield f"{name} won {'more' if more else 'less'} than its share: {rate}.{doubt}"
    if not odd:
        yield f"No seat clearly wins more than its share: each interval includes {even:.0%}. {_doubt(group)}"


def _partners(group: Group) -> Iterator[str]:
    pairs = [f"{listed(pair.players)} {plural(pair.times, 'time')}" for pair in group.partners[:_MOST_PAIRS]]
    if pairs:
        most = ", most first" if len(group.partners) > _MOST_PAIRS else ""
        yield f"Who worked together{most}: {'; '.join(pairs)}."


def _winners_gain(group: Group, gains: list[Figure]) -> Iterator[str]:
    ranked = sorted(gains, key=lambda figure: -(figure.value or 0))
    if len(ranked) > 1 and (ranked[0].value or 0) > max(ranked[1].value or 0, 0):
        best, second = ranked[:2]
        close = not group.too_few and (best.low or 0) <= (second.high or 0)
        text = _sentence(f'Winners gained most from "{best.subject}": {{}} points above the average', best)
        yield f"{text} {_doubt(group)}" if close else text
