"""Figures in words, and the sentences that open the statistics."""

from collections.abc import Iterator

from thorganby_cli.engine.words import listed, plural
from thorganby_cli.stats.answers import answers_in_words
from thorganby_cli.stats.groups import Figure, Group, measures_of
from thorganby_cli.stats.numbers import number, with_unit
from thorganby_cli.stats.observation import ITEM_EDGE, WINS

_MOST_VALUES_IN_A_CELL = 6
_FEWEST_FOR_A_RATE = 3
_MOST_PAIRS = 6


def value_text(figure: Figure) -> str:
    return "-" if figure.value is None else with_unit(figure.value, figure.kind)


def each_value(figure: Figure) -> list[str]:
    return [with_unit(value, figure.kind).removesuffix(".0") for value in figure.values]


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
    """The answers, and then a few other figures in sentences."""
    figures = [figure for section in group.sections for figure in section.figures if figure.n]
    by_measure = {
        measure.id: [f for f in figures if f.measure == measure.id] for measure in measures_of(group.game)
    }
    found = [*answers_in_words(group.answers), *_seat_that_always_won(group, by_measure[WINS.id])]
    answered = {answer.measure for answer in group.answers}
    for measure in measures_of(group.game):
        if measure.highlight and measure.id not in answered:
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


def _seat_that_always_won(group: Group, wins: list[Figure]) -> Iterator[str]:
    if group.too_few and len(wins) > 1:
        for seat in wins:
            if seat.value == 1 and seat.n >= _FEWEST_FOR_A_RATE:
                yield f"{seat.subject.capitalize()} won all {seat.n} games, which may be luck."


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
