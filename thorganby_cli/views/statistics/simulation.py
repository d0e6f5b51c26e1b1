"""A simulation as text: the figures of one rule set, or the differences between two."""

from collections.abc import Iterator

from thorganby_cli.analysis.simulation.series import Series, Simulation
from thorganby_cli.analysis.statistics.group_differences import ComparedSection, FigureDifference
from thorganby_cli.analysis.statistics.outcomes import ITEM, SEATS
from thorganby_cli.analysis.statistics.summary import ENOUGH_GAMES, Figure
from thorganby_cli.engine.measures import MeasureKind
from thorganby_cli.engine.words import plural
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
from thorganby_cli.views.statistics.figures import number, value_text
from thorganby_cli.views.statistics.text import (
    HOW_TO_READ,
    changes_in_brief,
    group_heading,
    rules_title,
    section_text,
)
from thorganby_cli.views.statistics.variation import title, too_few, values_in_words, variation_text

_INDENT = "  "
_NOT_PEOPLE = (
    "Bots are not people. They do not bluff, bargain or learn, and they follow a few rules of thumb: "
    "take what follows as a question for the next playtest, not as its answer."
)
_MIXED = "The seats have different bots, so the figures by seat compare bots, not seats."
_SAME_RULES = "A and B have the same values, so any change is chance."
_SAME_ROWS = "Some rows have the same rules, so any difference between those is chance."
_HOW_TO_COMPARE = (
    "The change is B minus A, with its 95% interval from 20 games; a percentage changes in percentage "
    "points. A * marks a change that chance does not explain, even among so many figures. Figures for single "
    "components are listed only if marked; --json has them all."
)


def cautions(simulation: Simulation) -> Iterator[str]:
    yield _NOT_PEOPLE
    if len(set(simulation.bots)) > 1:
        yield _MIXED
    if len(simulation.series) > len({series.rules.id for series in simulation.series}):
        yield _SAME_RULES if simulation.movements is None else _SAME_ROWS
    yield from _unused(simulation)


def _unused(simulation: Simulation) -> Iterator[str]:
    """Name each thing that the bots never did, and under which rule sets if not under all."""
    names = (
        ["A", "B"] if simulation.movements is None else [values_in_words(s.varied) for s in simulation.series]
    )
    under: dict[str, list[str]] = {}
    for name, series in zip(names, simulation.series, strict=False):
        for unused in series.unused:
            under.setdefault(unused.text, []).append(name)
    for text, where in under.items():
        yield text if len(where) == len(simulation.series) else f"Under {'; '.join(where)}: {text}"


def simulation_text(simulation: Simulation, width: int) -> list[str]:
    warned = styled(Caution, paragraphs(cautions(simulation), width))
    if simulation.movements is not None:
        return stacked(variation_text(simulation, warned, width))
    blocks = [_overview(simulation, width), warned]
    groups = [series.group for series in simulation.series if series.group]
    if simulation.differences is not None:
        blocks += _comparison(simulation.differences, min(group.games for group in groups), width)
    elif len(simulation.series) > 1:
        blocks.append([Caution("Without a finished game on each side, there is nothing to compare.")])
    elif not groups:
        blocks.append([Caution("No game was finished, so there are no figures.")])
    else:
        blocks += styled(Faint, wrapped(HOW_TO_READ, width)), group_heading(groups[0], "", width)
        blocks += [section_text(section, width) for section in groups[0].sections]
    return stacked(blocks)


def _overview(simulation: Simulation, width: int) -> list[str]:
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
    text = f"{plural(series.played, 'game')} of {rules_title(series.rules)}, seed {series.seed}"
    yield from wrapped(text, width, lead)
    hang = " " * len(lead)
    # A single series has its changes above its figures.
    if letter and (changes := changes_in_brief(series.rules)):
        yield from wrapped(changes, width, hang)
    for why, count in series.stopped.items():
        yield from styled(Caution, wrapped(f"{count} stopped early, and not counted: {why}", width, hang))


def _comparison(sections: list[ComparedSection], games: int, width: int) -> Iterator[list[str]]:
    every = [difference for section in sections for difference in section.differences]
    clear = sum(difference.clear for difference in every)
    if games < ENOUGH_GAMES:
        verdict = too_few(games)
    elif clear:
        verdict = f"Of {len(every)} figures, {clear} clearly changed."
    else:
        verdict = (
            f"None of {len(every)} figures clearly changed; a change within its interval is still possible."
        )
    yield [*wrapped(verdict, width), *styled(Faint, wrapped(_HOW_TO_COMPARE, width))]
    for section in sections:
        shown = [each for each in section.differences if each.clear or _always_shown(section, each.first)]
        if shown:
            rows = [("", "A", "B", "change", "", "n", ""), *map(_row, shown)]
            yield [Heading(section.title), *text_table(rows, width, {1, 2, 3, 5, 6}, _INDENT)]


def _always_shown(section: ComparedSection, figure: Figure) -> bool:
    return not figure.subject or section.id == SEATS.id or figure.measure == ITEM.id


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
