"""The results of `simulate` in full, and the wording that its one screen and its page share."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from thorganby_cli.engine.words import listed, plural, shortened
from thorganby_cli.games import game_named
from thorganby_cli.render.text import (
    Caution,
    Faint,
    Heading,
    paragraphs,
    stacked,
    styled,
    text_table,
    wrapped,
)
from thorganby_cli.rules_files.export import toml_value
from thorganby_cli.simulation.series import Series, Simulation
from thorganby_cli.stats.answers import answers_in_words
from thorganby_cli.stats.contract import MeasureKind
from thorganby_cli.stats.differences import ComparedSection, FigureDifference, Movement
from thorganby_cli.stats.groups import Figure, Legend, Section
from thorganby_cli.stats.intervals import ENOUGH_GAMES
from thorganby_cli.stats.numbers import number
from thorganby_cli.stats.observation import ITEM, SEATS
from thorganby_cli.stats.seating import BOTS
from thorganby_cli.stats.text import HOW_TO_READ, bots_in_words, group_heading, section_text
from thorganby_cli.stats.words import value_text

HOW_TO_READ_MOVEMENTS = (
    f"n is the number of games behind a figure. From {ENOUGH_GAMES} games it has its 95% interval, in square "
    "brackets, and with fewer the games' own values or their range. Unless it says "
    '"may be chance", its highest and lowest values differ by more than chance explains, even among so many. '
    "Each measure is shown for the seat or component that moves most; --json has every figure."
)
_IN_TEXT = 6
_LONGEST_VALUE = 30
_INDENT = "  "
_NOT_PEOPLE = (
    "Bots are not people. They do not bluff, bargain or learn, and they follow a few rules of thumb: "
    "take what follows as a question for the next playtest, not as its answer."
)
NO_GAME = "No game was finished, so there are no figures."
_SAME_RULES = "A and B have the same values, so any change is chance."
_SAME_ROWS = "Some rows have the same rules, so any difference between those is chance."
_HOW_TO_COMPARE = (
    f"The change is B minus A, with its 95% interval from {ENOUGH_GAMES} games; a percentage changes in "
    "percentage points. A * marks a change that chance does not explain, even among so many figures. "
    "Figures for single components are listed only if marked; --json has them all."
)


def values_in_words(values: dict[str, Any]) -> str:
    return ", ".join(f"{key} = {_value(value)}" for key, value in values.items())


def _value(value: Any) -> str:
    return shortened(value if isinstance(value, str) else toml_value(value), _LONGEST_VALUE)


def row_names(simulation: Simulation) -> list[str]:
    """A and B; or each row's values, with its number if another row has the same."""
    if not simulation.is_varied:
        return ["A", "B"]
    names = [", ".join(map(_value, series.varied.values())) for series in simulation.series]
    return [f"{name} (row {row})" if names.count(name) > 1 else name for row, name in enumerate(names, 1)]


def title(simulation: Simulation) -> str:
    bots = bots_in_words(simulation.bots, rotated=True, without=simulation.without)
    return f"{game_named(simulation.game).title}, {bots}"


def overview(simulation: Simulation) -> Iterator[str]:
    first, last = simulation.series[0], simulation.series[-1]
    shared = {
        key: value
        for key, value in first.rules.changes.items()
        if all(series.rules.changes.get(key, ...) == value for series in simulation.series)
    }
    rules = replace(first.rules, changes=shared)
    games, rows = plural(simulation.games, "game"), plural(len(simulation.series), "row")
    yield f"{games} for each of {rows}, from {rules.title}, seeds {first.seed} to {last.seed}"
    if shared:
        yield f"In every row: {rules.changes_in_brief}"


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
    """Whether several series clearly differ."""
    games = [group.games for group in simulation.groups]
    if simulation.movements is not None:
        return _variation_verdict(simulation.movements, games)
    if simulation.differences is not None:
        return _comparison_verdict(simulation.differences, min(games))
    return Caution("Without a finished game on each side, there is nothing to compare.")


def _variation_verdict(movements: list[Movement], games: list[int]) -> str:
    if len(games) < 2:
        return "Without a finished game in two rows, there is nothing to compare."
    if clear := sum(movement.clear for movement in movements):
        return f"{plural(clear, 'figure')} clearly moved."
    if min(games) < ENOUGH_GAMES:
        return too_few(min(games))
    return "No figure clearly moved, so what follows may be chance; a smaller change is still possible."


def _comparison_verdict(sections: list[ComparedSection], games: int) -> str:
    every = [difference for section in sections for difference in section.differences]
    if games < ENOUGH_GAMES:
        return too_few(games)
    if clear := sum(difference.clear for difference in every):
        return f"Of {len(every)} figures, {clear} clearly changed."
    return f"None of {len(every)} figures clearly changed; a change within its interval is still possible."


def moving_most(simulation: Simulation, most: int) -> Section:
    """The figures that move most, as a section in which each series is a subject."""
    movements = across_sections(simulation.movements or [])
    clear = sum(movement.clear for movement in movements)
    keys = ", then ".join(simulation.series[0].varied)
    section = Section(id="varied", title=f"The figures that move most, by {keys}", legend={}, figures=[])
    for movement in movements[: min(most, max(clear, _IN_TEXT))]:
        for name, topic, figure in figures_of(simulation, movement):
            label = ": ".join(filter(None, (figure.label, figure.subject))) + doubt(movement)
            legend = topic.legend[figure.measure]
            section.legend[figure.measure] = Legend(f"{legend.meaning} ({topic.title})", legend.unit)
            section.figures.append(replace(figure, subject=name, label=label))
    return section


def across_sections(ranked: list[Movement]) -> list[Movement]:
    """Each measure's top movement. The sections take turns, since the figures of one move together."""
    taken: Counter[str] = Counter()
    turns: dict[str, tuple[bool, int, Movement]] = {}
    for movement in ranked:
        if movement.measure not in turns:
            taken[movement.section] += 1
            turns[movement.measure] = (not movement.clear, taken[movement.section], movement)
    return [turn[-1] for turn in sorted(turns.values(), key=lambda turn: turn[:2])]


def figures_of(simulation: Simulation, movement: Movement) -> list[tuple[str, Section, Figure]]:
    """For each series that has the figure which moved: its name, and the figure with its section."""
    return [
        (name, section, figure)
        for name, series in zip(row_names(simulation), simulation.series, strict=True)
        for section in (series.group.sections if series.group else [])
        for figure in section.figures
        if (figure.measure, figure.subject) == (movement.measure, movement.subject) and figure.n
    ]


def doubt(movement: Movement) -> str:
    return "" if movement.clear else " (may be chance)"


def variation_heading(simulation: Simulation, width: int) -> list[str]:
    heading = styled(Heading, wrapped(title(simulation), width))
    heading += paragraphs(overview(simulation), width, "  ")
    return heading + styled(Caution, paragraphs(shortfalls(simulation), width, "  "))


def _variation_text(simulation: Simulation, cautions: list[str], width: int) -> Iterator[list[str]]:
    yield variation_heading(simulation, width)
    yield cautions
    yield wrapped(verdict(simulation), width)
    if (section := moving_most(simulation, _IN_TEXT)).figures:
        name, *rows = section_text(section, width)
        yield [*styled(Heading, wrapped(name, width)), *rows]
        yield styled(Faint, wrapped(HOW_TO_READ_MOVEMENTS, width))


def cautions(simulation: Simulation) -> Iterator[str]:
    yield _NOT_PEOPLE
    yield from cautions_on_the_rules(simulation)
    yield from under_each(simulation, lambda series: (unused.text for unused in series.unused))


def cautions_on_the_rules(simulation: Simulation) -> Iterator[str]:
    if len(simulation.series) > len({series.rules.id for series in simulation.series}):
        yield _SAME_ROWS if simulation.is_varied else _SAME_RULES
    yield from under_each(simulation, _left_out)


def under_each(simulation: Simulation, texts_of: Callable[[Series], Iterable[str]]) -> Iterator[str]:
    """Each text once, after the rule sets to which it applies unless it applies to all."""
    names = [values_in_words(each.varied) for each in simulation.series] if simulation.is_varied else "AB"
    under: dict[str, list[str]] = {}
    for name, series in zip(names, simulation.series, strict=False):
        for text in texts_of(series):
            under.setdefault(text, []).append(name)
    for text, where in under.items():
        yield text if len(where) == len(simulation.series) else f"Under {'; '.join(where)}: {text}"


def _left_out(series: Series) -> Iterator[str]:
    if series.by_hand:
        rules = listed(series.by_hand)
        yield f"Bots cannot play a rule that is applied by hand, so these games leave out {rules}."


def simulation_text(simulation: Simulation, width: int) -> list[str]:
    """The full output, for --all."""
    warned = styled(Caution, paragraphs(cautions(simulation), width))
    groups = simulation.groups
    if simulation.is_varied:
        blocks = list(_variation_text(simulation, warned, width))
    else:
        blocks = [series_heading(simulation, width), warned]
        if simulation.differences is not None:
            blocks += _comparison(simulation.differences, verdict(simulation), width)
        elif len(simulation.series) > 1:
            blocks.append([verdict(simulation)])
        elif not groups:
            blocks.append([Caution(NO_GAME)])
        else:
            blocks += styled(Faint, wrapped(HOW_TO_READ, width)), group_heading(groups[0], "", width)
            blocks += [section_text(section, width) for section in groups[0].sections]
    if len(simulation.series) > 1:
        answers = under_each(simulation, lambda series: answers_in_words(series.answers))
        blocks.append(paragraphs(answers, width, "- "))
    return stacked(blocks)


def series_heading(simulation: Simulation, width: int) -> list[str]:
    lines = styled(Heading, wrapped(title(simulation), width))
    for letter, series in zip("AB", simulation.series, strict=False):
        lines += _series(series, letter if len(simulation.series) > 1 else None, width)
    if simulation.interrupted:
        each = " each" if len(simulation.series) > 1 else ""
        lines += styled(
            Caution, wrapped(f"Interrupted: {simulation.games} games{each} were asked for.", width)
        )
    return lines


def _series(series: Series, letter: str | None, width: int) -> Iterator[str]:
    """Describe a series. It has a `letter` if it is one of two."""
    lead = f"{_INDENT}{letter}: " if letter else _INDENT
    text = f"{plural(series.played, 'game')} of {series.rules.title}, seed {series.seed}"
    yield from wrapped(text, width, lead)
    hang = " " * len(lead)
    # A single series has its changes above its figures.
    if letter and (changes := series.rules.changes_in_brief):
        yield from wrapped(changes, width, hang)
    for why, count in series.stopped.items():
        yield from styled(Caution, wrapped(f"{count} stopped early, and not counted: {why}", width, hang))


def _comparison(sections: list[ComparedSection], verdict: str, width: int) -> Iterator[list[str]]:
    yield [*wrapped(verdict, width), *styled(Faint, wrapped(_HOW_TO_COMPARE, width))]
    for section in sections:
        shown = [each for each in section.differences if each.clear or _always_shown(section, each.first)]
        if shown:
            rows = [("", "A", "B", "change", "", "n", ""), *map(_row, shown)]
            yield [Heading(section.title), *text_table(rows, width, {1, 2, 3, 5, 6}, _INDENT)]


def _always_shown(section: ComparedSection, figure: Figure) -> bool:
    return not figure.subject or section.id in (SEATS.id, BOTS.id) or figure.measure == ITEM.id


def _row(difference: FigureDifference) -> tuple[str, ...]:
    first, second, kind = difference.first, difference.second, difference.first.kind
    low, high = difference.low, difference.high
    return (
        f"{first.label}: {first.subject}" if first.subject else first.label,
        value_text(first),
        value_text(second),
        "-" if difference.value is None else _signed(difference.value, kind),
        ""
        if low is None or high is None or first.is_few or second.is_few
        else f"[{_signed(low, kind)}, {_signed(high, kind)}]",
        str(first.n) if first.n == second.n else f"{first.n}/{second.n}",
        "*" if difference.clear else "",
    )


def _signed(value: float, kind: MeasureKind) -> str:
    text = number(value, kind)
    return f"+{text}" if float(text) > 0 else text
