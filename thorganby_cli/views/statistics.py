"""Statistics as text."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby

from thorganby_cli.analysis.playtests import Reason, SetApart, Statistics
from thorganby_cli.analysis.summary import ENOUGH_GAMES, Figure, Group, Section
from thorganby_cli.engine.measures import MeasureKind
from thorganby_cli.engine.words import listed, plural, shortened
from thorganby_cli.games import game_named
from thorganby_cli.render.text import (
    Bad,
    Caution,
    Faint,
    Heading,
    display_width,
    stacked,
    styled,
    text_table,
    wrapped,
)
from thorganby_cli.rulesets.identity import RulesIdentity

_INDENT = "  "
_MOST_NAMED = 5
_MOST_CHANGES = 12
HOW_TO_READ = (
    "Each figure has its 95% interval in brackets, and n is the number of games behind it. "
    "[same] means that every game gave that value, and [?] that one game gives no interval. "
    "About one interval in 20 misses the true value, so a few will look surprising by chance."
)


def statistics_text(statistics: Statistics, width: int) -> list[str]:
    groups = statistics.groups
    blocks = [records_text(statistics, width)]
    if not groups:
        return stacked([*blocks, [Caution("There is no finished game, so there are no figures.")]])
    if len(groups) > 1:
        rows = [(str(number), group_title(group)) for number, group in enumerate(groups, 1)]
        blocks.append([Heading("Groups, which are never pooled"), *text_table(rows, width, {0}, _INDENT)])
    blocks.append(styled(Faint, wrapped(HOW_TO_READ, width)))
    explained: set[tuple[str, str]] = set()
    for number, group in enumerate(groups, 1):
        place = f"Group {number} of {len(groups)}: " if len(groups) > 1 else ""
        blocks.append(group_heading(group, place, width))
        for section in group.sections:
            explain = (group.game, section.id) not in explained
            blocks.append(section_text(section, width, explain, bool(group.partial)))
            explained.add((group.game, section.id))
    return stacked(blocks)


def records_text(statistics: Statistics, width: int) -> list[str]:
    """Say how many records were counted, and why the others were set apart."""
    regular, apart = plural(statistics.regular, "regular playtest"), len(statistics.set_apart)
    lines: list[str] = [Heading(f"{plural(statistics.records, 'record')}: {regular}, {apart} set apart")]
    for reason, records in groupby(statistics.set_apart, lambda record: record.reason):
        lines += _set_apart(reason, list(records), width)
    return lines


def _set_apart(reason: Reason, records: list[SetApart], width: int) -> list[str]:
    style = Bad if reason in ("unreadable", "invalid") else str
    lines = [style(f"{_INDENT}{len(records)} {reason}, {treatment(reason)}:")]
    named = records if len(records) <= _MOST_NAMED + 1 else records[:_MOST_NAMED]
    for record in named:
        lines += wrapped(record_in_words(record), width, _INDENT * 2, _INDENT * 3)
    if more := len(records) - len(named):
        lines.append(Faint(f"{_INDENT * 2}and {more} more; --json names them all"))
    return lines


def treatment(reason: Reason) -> str:
    return "counted in separate groups" if reason in ("generated", "irregular") else "not counted"


def record_in_words(record: SetApart) -> str:
    if record.reason == "unreadable":  # the detail names the file
        return record.detail
    return ": ".join(filter(None, (record.file, record.detail)))


def rules_title(rules: RulesIdentity) -> str:
    """`edition 0.1-a`, or `Cheap houses (edition 0.1-a with 1 change)`."""
    text = f"edition {rules.edition}"
    if rules.changes:
        text += f" with {plural(len(rules.changes), 'change')}"
    return f"{rules.name} ({text})" if rules.name else text


def changes_in_words(rules: RulesIdentity) -> list[str]:
    return [
        f"no {key}" if value is None else f"{key} = {json.dumps(value, ensure_ascii=False)}"
        for key, value in rules.changes.items()
    ]


def changes_in_brief(rules: RulesIdentity) -> str:
    return listed(map(shortened, changes_in_words(rules)), most=_MOST_CHANGES)


def bots_in_words(bots: Sequence[str]) -> str:
    return plural(len(bots), f"{bots[0]} bot") if len(set(bots)) == 1 else f"bots by seat: {', '.join(bots)}"


def group_title(group: Group) -> str:
    sort = ("generated " if group.generated else "") + ("irregular " if group.irregular else "")
    games, players = plural(group.games, f"{sort}game"), plural(group.players, "player")
    players = bots_in_words(group.bots) if group.bots else players
    return f"{game_named(group.game).title}, {rules_title(group.rules)}, {players}, {games}"


def cautions(group: Group) -> Iterator[str]:
    """Yield the reasons to treat this group's figures with care."""
    if group.generated:
        yield "Generated or made-up games, not playtests: people will play otherwise."
    if group.irregular:
        yield "Irregular games: the players waived a rule, made an adjustment or changed the rules in play."
    if group.partial:
        yield f"Partial records: {group.partial}. Their final tables count, and their moves do not."
    if group.too_few:
        yield (
            f"Too few games to conclude anything: {group.games}, and at least {ENOUGH_GAMES} are needed. "
            "The figures say only what happened."
        )


def group_heading(group: Group, place: str, width: int) -> list[str]:
    title = wrapped(place + group_title(group), width)
    lines = styled(Heading, [*title, "=" * max(map(display_width, title))])
    if changes := changes_in_brief(group.rules):
        lines += wrapped(changes, width, "Changes: ")
    for caution in cautions(group):
        lines += styled(Caution, wrapped(caution, width))
    for conclusion in conclusions(group):
        lines += wrapped(conclusion, width)
    if group.untouched:
        lines += ["", Heading("What never happened")]
    for text in untouched_in_words(group):
        lines += wrapped(text, width, _INDENT, _INDENT * 2)
    return lines


def conclusions(group: Group) -> list[str]:
    if group.findings or group.too_few or group.irregular or group.players == 1:
        return group.findings
    return ["No seat clearly wins more than its share; an advantage within its interval is still possible."]


def untouched_in_words(group: Group) -> Iterator[str]:
    for text, things in groupby(group.untouched, lambda thing: thing.text):
        by_chances = groupby(sorted(things, key=lambda thing: -thing.n), lambda thing: thing.n)
        for n, some in by_chances:
            subjects = ", ".join(thing.subject for thing in some)
            yield f"{text.capitalize()}, in {plural(n, 'game')} where it was possible: {subjects}"


def number(value: float, kind: MeasureKind) -> str:
    """Format a mean as it is, and anything else in percent, with a decimal if it is near 0 or 100."""
    if kind == "mean":
        return f"{value:z.{2 if abs(value) < 1 else 1}f}" if value else "0"
    percent = value * 100
    return f"{percent:z.{1 if 0 < abs(percent) < 1 or 99 < abs(percent) < 100 else 0}f}"


def value_text(figure: Figure) -> str:
    if figure.value is None:
        return "-"
    return number(figure.value, figure.kind) + ("" if figure.kind == "mean" else "%")


def interval_text(figure: Figure) -> str:
    if figure.low is None or figure.high is None:
        return "[?]" if figure.n else ""
    if figure.low == figure.high:
        return "[same]"
    return f"[{number(figure.low, figure.kind)}, {number(figure.high, figure.kind)}]"


def section_text(section: Section, width: int, explain: bool = True, partial: bool = False) -> list[str]:
    whole = [figure for figure in section.figures if not figure.subject]
    rows = [(f.label, value_text(f), interval_text(f), f"n={f.n}") for f in whole]
    grids = _grids([figure for figure in section.figures if figure.subject], width, partial)
    lines = [Heading(section.title), *stacked([text_table(rows, width, {1}, _INDENT), *grids])]
    # A row's label explains itself, but a column's heading is short and needs a legend.
    labels = {figure.measure: figure.label for figure in section.figures if figure.subject and explain}
    for measure, label in labels.items():
        legend = section.legend[measure]
        unit = "" if legend.unit == "games" else f"; n is {legend.unit}"
        text = f"{label}: {legend.meaning}{unit}"
        lines += styled(Faint, wrapped(text, width, f"{_INDENT}* "))
    return lines


def _grids(figures: list[Figure], width: int, partial: bool) -> Iterator[list[str]]:
    """A row for each subject and a column for each measure, in as many tables as the width needs."""
    subjects = list(dict.fromkeys(figure.subject for figure in figures))
    seen = {figure.subject for figure in figures if figure.n}
    names = ["", *(subject for subject in subjects if subject in seen)]
    left = len(_INDENT) + max(map(display_width, names))
    tables: list[list[list[str]]] = []
    for _, some in groupby(figures, lambda figure: figure.measure):
        if column := _column({figure.subject: figure for figure in some if figure.n}, names[1:]):
            if not tables or left + sum(3 + len(each[0]) for each in (*tables[-1], column)) > width:
                tables.append([])
            tables[-1].append(column)
    for each in tables:
        rows = [(name, "   ".join(cells)) for name, *cells in zip(names, *each, strict=True)]
        yield [
            f"{_INDENT}{name}{' ' * (left + 1 - display_width(name))}{cells}".rstrip() for name, cells in rows
        ]
    if absent := [subject for subject in subjects if subject not in seen]:
        why = "Not possible, or not recorded," if partial else "Not possible"
        yield wrapped(f"{why} in these games: {', '.join(absent)}", width, _INDENT, _INDENT * 2)


def _column(figures: dict[str, Figure], subjects: list[str]) -> list[str]:
    """Return a heading and cells of equal width. If all cells have the same n, the heading gives it."""
    if not figures:
        return []
    first, *others = figures.values()
    one_n = all(figure.n == first.n for figure in others)
    cells = [
        (value_text(f), interval_text(f), "" if one_n else f"n={f.n}") if f else ("-", "", "")
        for f in map(figures.get, subjects)
    ]
    values, intervals, _ = (max(map(len, part)) for part in zip(*cells, strict=True))
    lines = [f"{first.label}, n={first.n}" if one_n else first.label]
    lines += [f"{value:>{values}} {ends:{intervals}} {n}".rstrip() for value, ends, n in cells]
    widest = max(map(len, lines))
    return [line.ljust(widest) for line in lines]
