"""The few things in a group's figures that a designer would act on, as sentences."""

from collections.abc import Iterator

from thorganby_cli.analysis.statistics.intervals import wilson
from thorganby_cli.analysis.statistics.outcomes import ITEM_EDGE, WINS
from thorganby_cli.analysis.statistics.summary import Figure, Group, measures_of, seat_finding
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.views.statistics.figures import spread_text, value_text

_FEWEST_FOR_A_RATE = 3
_BEYOND_DOUBT = 0.001
_MOST_PAIRS = 6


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
