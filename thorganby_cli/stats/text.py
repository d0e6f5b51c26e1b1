"""The statistics as text, and as rows of a table."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from thorganby_cli.engine.words import plural
from thorganby_cli.games import game_named
from thorganby_cli.referee.position import IRREGULAR_MEANS
from thorganby_cli.render.csv_lines import Cell
from thorganby_cli.render.text import (
    Bad,
    Caution,
    Faint,
    Heading,
    display_width,
    paragraphs,
    stacked,
    styled,
    text_table,
    wrapped,
)
from thorganby_cli.stats.groups import Figure, Group, Section
from thorganby_cli.stats.intervals import ENOUGH_GAMES
from thorganby_cli.stats.playtests import SetApart, Statistics
from thorganby_cli.stats.words import highlights, spread_text, unlisted_values, value_text

_INDENT = "  "
_MOST_NAMED = 5
HOW_TO_READ = (
    f"n is the number of games behind a figure. From {ENOUGH_GAMES} games, its 95% interval follows in "
    "square brackets; about one interval in 20 misses the true value. With fewer, the games' own values "
    "or their range follow in round brackets. [same] means that every game gave that value."
)
COLUMNS = (
    *("game", "rules", "rules_name", "edition", "changes", "players", "generated", "irregular", "games"),
    *("too_few", "section", "measure", "subject", "label", "kind", "value", "n", "low", "high", "bots"),
    *("values", "without"),
)


def statistics_text(statistics: Statistics, width: int) -> list[str]:
    """The findings of every group come first, and then their tables."""
    groups = statistics.groups
    blocks = [records_text(statistics, width)]
    if not groups:
        return stacked([*blocks, [Caution("There is no finished game, so there are no figures.")]])
    leads = [f"Group {number}: " if len(groups) > 1 else "" for number in range(1, len(groups) + 1)]
    common = common_cautions(groups)
    blocks.append(styled(Caution, paragraphs(common, width)))
    blocks += [_opening(group, lead, width, common) for group, lead in zip(groups, leads, strict=True)]
    blocks.append(styled(Faint, wrapped(HOW_TO_READ, width)))
    explained: set[tuple[str, str]] = set()
    for group, lead in zip(groups, leads, strict=True):
        if len(groups) > 1:
            blocks.append(_title(group, lead, width))
        blocks.append(_untouched(group, width))
        for section in group.sections:
            explain = (group.game, section.id) not in explained
            blocks.append(section_text(section, width, explain, bool(group.partial or group.stopped)))
            explained.add((group.game, section.id))
    return stacked(blocks)


def records_text(statistics: Statistics, width: int) -> list[str]:
    """Say how many records were counted, and why the others were set apart."""
    lines: list[str] = [Heading(account(statistics))]
    for heading, records in set_apart(statistics):
        if records[0].reason == "generated" and not records[0].pooled:  # their groups describe them
            lines.append(_INDENT + heading)
            continue
        style = Bad if records[0].reason in ("unreadable", "invalid") else str
        lines += styled(style, wrapped(f"{heading}:", width, _INDENT))
        named = records if len(records) <= _MOST_NAMED + 1 else records[:_MOST_NAMED]
        for record in named:
            lines += wrapped(record_in_words(record), width, _INDENT * 2, _INDENT * 3)
        if more := len(records) - len(named):
            lines.append(Faint(f"{_INDENT * 2}and {more} more; --json names them all"))
    return lines + (wrapped(hint, width) if (hint := pool_hint(statistics)) else [])


def account(statistics: Statistics) -> str:
    pooled = sum(record.pooled for record in statistics.set_apart)
    parts = [plural(statistics.regular, "regular playtest"), *([f"{pooled} pooled"] if pooled else [])]
    parts.append(f"{len(statistics.set_apart) - pooled} set apart")
    return f"{plural(statistics.records, 'record')}: {', '.join(parts)}"


def set_apart(statistics: Statistics) -> Iterator[tuple[str, list[SetApart]]]:
    """Each sort of record that is not a regular playtest, under a heading that says how it was counted."""
    records = sorted(statistics.set_apart, key=lambda record: record.pooled)
    for (reason, pooled), group in groupby(records, lambda record: (record.reason, record.pooled)):
        if pooled and reason == "stopped":
            how = "pooled in the figures that go by the round"
        elif pooled:
            how = (
                f"pooled with the {'generated' if reason == 'generated' else 'regular'} games of their rules"
            )
        else:
            how = "counted in separate groups" if reason in ("generated", "irregular") else "not counted"
        some = list(group)
        yield f"{len(some)} {reason}, {how}", some


def pool_hint(statistics: Statistics) -> str:
    if not statistics.poolable or any(record.pooled for record in statistics.set_apart):
        return ""
    return (
        f"With --pool, {plural(statistics.poolable, 'irregular or stopped game')} would count with the rest."
    )


def record_in_words(record: SetApart) -> str:
    if record.reason == "unreadable":  # the detail names the file
        return record.detail
    return ": ".join(filter(None, (record.file, record.detail)))


def bots_in_words(bots: Sequence[str], rotated: bool, without: str | None) -> str:
    if len(set(bots)) == 1:
        text = plural(len(bots), f"{bots[0]} bot")
    else:
        text = f"bots {'in rotating seats' if rotated else 'by seat'}: {', '.join(bots)}"
    return f"{text}, one player without {without}" if without else text


def group_title(group: Group) -> str:
    return f"{game_named(group.game).title}, {group.rules.title}, {group_size(group)}"


def group_size(group: Group) -> str:
    sort = ("generated " if group.generated else "") + ("irregular " if group.irregular else "")
    games, players = plural(group.games, f"{sort}game"), plural(group.players, "player")
    players = bots_in_words(group.bots, group.rotated, group.without) if group.bots else players
    return f"{players}, {games}" + (f" and {group.stopped} stopped" if group.stopped else "")


def cautions(group: Group) -> Iterator[str]:
    """Yield the reasons to treat this group's figures with care."""
    if group.generated:
        yield "Generated or made-up games, not playtests: people will play otherwise."
    if len(set(group.bots)) > 1 and not group.rotated:
        yield "Each bot kept its seat, so the figures by seat cannot tell a good seat from a good bot."
    if group.irregular:
        yield f"Irregular games: {IRREGULAR_MEANS}."
    if group.partial:
        yield f"Partial records: {group.partial}. Their final tables count, and their moves do not."
    if group.too_few:
        yield (
            f"Too few games to conclude anything: at least {ENOUGH_GAMES} of a kind are needed. "
            "The findings say only what happened, and more games could overturn any of them."
        )


def common_cautions(groups: list[Group]) -> list[str]:
    """The cautions that apply to all of several groups, and so are printed only once."""
    first, *others = (list(cautions(group)) for group in groups)
    return [caution for caution in first if others and all(caution in other for other in others)]


def pooled_in_words(group: Group) -> str:
    parts = [f"{group.pooled} of the games had an allowed breach or an adjustment"] if group.pooled else []
    if group.stopped:
        parts.append("a stopped game counts only in the figures that go by the round")
    return f"Pooled: {'; '.join(parts)}." if parts else ""


def group_heading(group: Group, lead: str, width: int) -> list[str]:
    return stacked([_opening(group, lead, width), _untouched(group, width)])


def _title(group: Group, lead: str, width: int) -> list[str]:
    title = wrapped(lead + group_title(group), width)
    return styled(Heading, [*title, "=" * max(map(display_width, title))])


def _opening(group: Group, lead: str, width: int, said: Sequence[str] = ()) -> list[str]:
    lines = _title(group, lead, width)
    if changes := group.rules.changes_in_brief:
        lines += wrapped(changes, width, "Changes: ")
    for caution in [*cautions(group), pooled_in_words(group)]:
        if caution and caution not in said:
            lines += styled(Caution, wrapped(caution, width))
    return lines + paragraphs(highlights(group), width, "- ")


def _untouched(group: Group, width: int) -> list[str]:
    lines = paragraphs(untouched_in_words(group), width, _INDENT, _INDENT * 2)
    return [Heading("What never happened"), *lines] if lines else []


def untouched_in_words(group: Group) -> Iterator[str]:
    for text, things in groupby(group.untouched, lambda thing: thing.text):
        by_chances = groupby(sorted(things, key=lambda thing: -thing.n), lambda thing: thing.n)
        for n, some in by_chances:
            subjects = ", ".join(thing.subject for thing in some)
            yield f"{text.capitalize()}, in {plural(n, 'game')} where it was possible: {subjects}"


def section_text(section: Section, width: int, explain: bool = True, partial: bool = False) -> list[str]:
    whole = [figure for figure in section.figures if not figure.subject]
    rows = [(f.label, value_text(f), spread_text(f), f"n={f.n}  {unlisted_values(f)}") for f in whole]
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
        (value_text(f), spread_text(f), "" if one_n else f"n={f.n}") if f else ("-", "", "")
        for f in map(figures.get, subjects)
    ]
    values, intervals, _ = (max(map(len, part)) for part in zip(*cells, strict=True))
    lines = [f"{first.label}, n={first.n}" if one_n else first.label]
    lines += [f"{value:>{values}} {ends:{intervals}} {n}".rstrip() for value, ends, n in cells]
    widest = max(map(len, lines))
    return [line.ljust(widest) for line in lines]


def statistics_rows(groups: Iterable[Group]) -> Iterator[tuple[Cell, ...]]:
    for group in groups:
        rules = group.rules
        about = (
            *(group.game, rules.id, rules.name, rules.edition, ", ".join(rules.settings)),
            *(group.players, group.generated, group.irregular, group.games, group.too_few),
        )
        for section in group.sections:
            for f in section.figures:
                figure = (f.measure, f.subject, f.label, f.kind, f.value, f.n, f.low, f.high)
                yield (*about, section.id, *figure, " ".join(group.bots), str(f.values), group.without)
