"""The results of `simulate` on one screen, in sentences, with the most important first."""

from collections.abc import Iterator
from itertools import accumulate, islice

from thorganby_cli.engine.words import capitalised, plural
from thorganby_cli.render.text import Caution, Faint, stacked, styled, wrapped
from thorganby_cli.simulation import text
from thorganby_cli.simulation.series import Series, Simulation
from thorganby_cli.stats.answers import answers_in_words
from thorganby_cli.stats.differences import Movement
from thorganby_cli.stats.intervals import ENOUGH_GAMES
from thorganby_cli.stats.words import highlights, value_text

SCREEN_LINES = 30

_MOST_HEADING_LINES = 10
_MOST_MOVEMENTS = 6
_MOST_ROWS = 8
_CLOSING = (
    "Bots are not people: take this as a question for the next playtest. [a, b] is a 95% interval. "
    "--all prints {}every table."
)


def brief_text(simulation: Simulation, width: int, most: int) -> list[str]:
    """At most `most` lines. The sentences that do not fit are counted at the end."""
    heading = _shortened(_heading(simulation, width))
    points = [styled(type(point), wrapped(point, width, "- ")) for point in _points(simulation)]
    room = most - len(heading) - len(_closing(len(points), width)) - 2  # two blank lines
    fitting = sum(lines <= room for lines in accumulate(map(len, points)))
    shown = [line for point in points[:fitting] for line in point]
    return stacked([heading, shown, _closing(len(points) - fitting, width)])


def _shortened(heading: list[str]) -> list[str]:
    """At most ten lines of the heading. Its cautions are the last to be left out."""
    if len(heading) <= _MOST_HEADING_LINES:
        return heading
    by_weight = sorted(range(len(heading)), key=lambda at: at > 0 and not isinstance(heading[at], Caution))
    return [*(heading[at] for at in sorted(by_weight[: _MOST_HEADING_LINES - 1])), Faint("  ...")]


def _closing(left_out: int, width: int) -> list[str]:
    more = f"{plural(left_out, 'more point')} and " if left_out else ""
    return styled(Faint, wrapped(_CLOSING.format(more), width))


def _heading(simulation: Simulation, width: int) -> list[str]:
    if simulation.is_varied:
        return text.variation_heading(simulation, width)
    heading = text.series_heading(simulation, width)
    if len(simulation.series) == 1 and (changes := simulation.series[0].rules.changes_in_brief):
        heading += wrapped(changes, width, "  Changes: ")
    return heading


def _points(simulation: Simulation) -> Iterator[str]:
    yield from map(Caution, text.cautions_on_the_rules(simulation))
    if len(simulation.series) > 1:
        yield from _of_several(simulation)
    elif group := simulation.series[0].group:
        if group.too_few:
            yield Caution(text.too_few(group.games))
            if simulation.without:
                yield f"To learn what {simulation.without} is worth, play at least {ENOUGH_GAMES} games."
        yield from highlights(group) if group.too_few else answers_in_words(group.answers)
    else:
        yield Caution(text.NO_GAME)
    if not simulation.without:
        yield from map(Caution, text.under_each(simulation, _never_done))


def _never_done(series: Series) -> Iterator[str]:
    """What the bots never did, unless the answers have named it as unused."""
    named = {answer.subject for answer in series.answers if answer.question == "unused"}
    return (each.text for each in series.unused if not (each.subjects and named.issuperset(each.subjects)))


def _of_several(simulation: Simulation) -> Iterator[str]:
    """What was asked for under each rule set, the figures that differ, and the faults that only some have."""
    faults = [
        {(each.measure, each.subject) for each in group.answers if each.clear} for group in simulation.groups
    ]

    def own_faults(series: Series) -> Iterator[str]:
        clear = (each for each in series.answers if each.clear and not each.is_asked_for)
        return answers_in_words(
            [each for each in clear if not all((each.measure, each.subject) in some for some in faults)]
        )

    yield from text.under_each(simulation, _asked_for)
    yield text.verdict(simulation)
    movements = text.across_sections(_movements(simulation))[:_MOST_MOVEMENTS]
    yield from (_movement_in_words(simulation, movement) for movement in movements)
    yield from text.under_each(simulation, own_faults)


def _asked_for(series: Series) -> Iterator[str]:
    return (answer.text for answer in series.answers if answer.is_asked_for)


def _movements(simulation: Simulation) -> list[Movement]:
    """The clear changes. If --vary has none, those that come nearest."""
    if simulation.movements is not None:
        return [movement for movement in simulation.movements if movement.clear] or simulation.movements
    return [
        Movement(section.id, each.first.measure, each.first.subject, abs(each.value or 0), True)
        for section in simulation.differences or []
        for each in section.differences
        if each.clear
    ]


def _movement_in_words(simulation: Simulation, movement: Movement) -> str:
    """The figure's value under each rule set that has it."""
    found = text.figures_of(simulation, movement)
    _, section, first = found[0]
    about = f"{first.subject}, {section.legend[first.measure].meaning}" if first.subject else first.label
    keys = ", ".join(simulation.series[0].varied)
    if keys:
        about += f", by {keys}"
    values = (f"{value_text(figure)} {'at' if keys else 'under'} {name}" for name, _, figure in found)
    shown = "; ".join(islice(values, _MOST_ROWS)) + ("; ..." if len(found) > _MOST_ROWS else "")
    return f"{capitalised(about)}{text.doubt(movement)}: {shown}."
