"""A simulation with --vary: a row for each series, under the figures that move most."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from thorganby_cli.analysis.simulation.series import Series, Simulation
from thorganby_cli.analysis.statistics.group_differences import Movement
from thorganby_cli.analysis.statistics.summary import ENOUGH_GAMES, Legend, Section
from thorganby_cli.engine.words import plural, shortened
from thorganby_cli.games import game_named
from thorganby_cli.render.text import Caution, Faint, Heading, paragraphs, styled, wrapped
from thorganby_cli.views.rules.export import toml_value
from thorganby_cli.views.statistics.text import bots_in_words, changes_in_brief, rules_title, section_text

HOW_TO_READ = (
    "n is the number of games behind a figure. From 20 games it has its 95% interval, in square brackets, "
    "and with fewer the games' own values or their range. Unless it says "
    '"may be chance", its highest and lowest values differ by more than chance explains, even among so many. '
    "Each measure is shown for the seat or component that moves most; --json has every figure."
)
_IN_TEXT = 6
_LONGEST_VALUE = 30


def values_in_words(values: dict[str, Any]) -> str:
    return ", ".join(f"{key} = {_value(value)}" for key, value in values.items())


def _value(value: Any) -> str:
    return shortened(value if isinstance(value, str) else toml_value(value), _LONGEST_VALUE)


def row_names(simulation: Simulation) -> list[str]:
    """Name each series by its values, and add its row number if another has the same name."""
    names = [", ".join(map(_value, series.varied.values())) for series in simulation.series]
    return [f"{name} (row {row})" if names.count(name) > 1 else name for row, name in enumerate(names, 1)]


def title(simulation: Simulation) -> str:
    return f"{game_named(simulation.game).title}, {bots_in_words(simulation.bots)}"


def overview(simulation: Simulation) -> Iterator[str]:
    first, last = simulation.series[0], simulation.series[-1]
    shared = {
        key: value
        for key, value in first.rules.changes.items()
        if all(series.rules.changes.get(key, ...) == value for series in simulation.series)
    }
    rules = replace(first.rules, changes=shared)
    games, rows = plural(simulation.games, "game"), plural(len(simulation.series), "row")
    yield f"{games} for each of {rows}, from {rules_title(rules)}, seeds {first.seed} to {last.seed}"
    if shared:
        yield f"In every row: {changes_in_brief(rules)}"


def shortfalls(simulation: Simulation) -> Iterator[str]:
    if simulation.interrupted:
        played = sum(series.played for series in simulation.series)
        yield f"Interrupted after {plural(played, 'game')} in all."
    for series in simulation.series:
        for why, count in series.stopped.items():
            yield f"With {values_in_words(series.varied)}, {count} stopped early, and not counted: {why}"


def too_few(games: int) -> str:
    return f"Too few games to conclude anything: {games}, and at least {ENOUGH_GAMES} are needed."


def verdict(simulation: Simulation) -> str:
    games = [series.group.games for series in simulation.series if series.group]
    clear = sum(movement.clear for movement in simulation.movements or ())
    if len(games) < 2:
        return "Without a finished game in two rows, there is nothing to compare."
    if clear:
        return f"{plural(clear, 'figure')} clearly moved."
    if min(games) < ENOUGH_GAMES:
        return too_few(min(games))
    return "No figure clearly moved, so what follows may be chance; a smaller change is still possible."


def moving_most(simulation: Simulation, most: int) -> Section:
    """The figures that move most, as a section in which each series is a subject."""
    movements = _across_sections(simulation.movements or [])
    clear = sum(movement.clear for movement in movements)
    keys = ", then ".join(simulation.series[0].varied)
    section = Section(id="varied", title=f"The figures that move most, by {keys}", legend={}, figures=[])
    for movement in movements[: min(most, max(clear, _IN_TEXT))]:
        for name, series in zip(row_names(simulation), simulation.series, strict=True):
            _add_figure(section, movement, name, series)
    return section


def _across_sections(ranked: list[Movement]) -> list[Movement]:
    """Keep each measure's top movement, and alternate the sections, whose own figures often move together."""
    taken: Counter[str] = Counter()
    turns: dict[str, tuple[bool, int, Movement]] = {}
    for movement in ranked:
        if movement.measure not in turns:
            taken[movement.section] += 1
            turns[movement.measure] = (not movement.clear, taken[movement.section], movement)
    return [turn[-1] for turn in sorted(turns.values(), key=lambda turn: turn[:2])]


def _add_figure(section: Section, movement: Movement, name: str, series: Series) -> None:
    if not series.group:
        return
    for topic in series.group.sections:
        for figure in topic.figures:
            if (figure.measure, figure.subject) == (movement.measure, movement.subject) and figure.n:
                label = ": ".join(filter(None, (figure.label, figure.subject)))
                if not movement.clear:
                    label += " (may be chance)"
                legend = topic.legend[figure.measure]
                section.legend[figure.measure] = Legend(f"{legend.meaning} ({topic.title})", legend.unit)
                section.figures.append(replace(figure, subject=name, label=label))


def variation_text(simulation: Simulation, cautions: list[str], width: int) -> Iterator[list[str]]:
    heading = styled(Heading, wrapped(title(simulation), width))
    heading += paragraphs(overview(simulation), width, "  ")
    yield heading + styled(Caution, paragraphs(shortfalls(simulation), width, "  "))
    yield cautions
    yield wrapped(verdict(simulation), width)
    if (section := moving_most(simulation, _IN_TEXT)).figures:
        name, *rows = section_text(section, width)
        yield [*styled(Heading, wrapped(name, width)), *rows]
        yield styled(Faint, wrapped(HOW_TO_READ, width))
