"""Statistics as CSV: one figure in each row, with the columns that identify its group."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from thorganby_cli.analysis.summary import Group
from thorganby_cli.render.text import visible
from thorganby_cli.views.statistics import changes_in_words

Cell = str | float | None

_COLUMNS = (
    *("game", "rules", "rules_name", "edition", "changes", "players", "generated", "irregular", "games"),
    *("too_few", "section", "measure", "subject", "label", "kind", "value", "n", "low", "high", "bots"),
)
# Where the list separator is a semicolon, a spreadsheet starts a cell after each one, in quotes or not.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])')


def statistics_csv(groups: Iterable[Group]) -> Iterator[str]:
    yield _line(_COLUMNS)
    for group in groups:
        rules = group.rules
        about = (
            *(group.game, rules.id, rules.name, rules.edition, ", ".join(changes_in_words(rules))),
            *(group.players, group.generated, group.irregular, group.games, group.too_few),
        )
        for section in group.sections:
            for f in section.figures:
                figure = (f.measure, f.subject, f.label, f.kind, f.value, f.n, f.low, f.high)
                yield _line((*about, section.id, *figure, " ".join(group.bots)))


def _line(cells: Iterable[Cell]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(map(_escaped, cells))
    return text.getvalue()


def _escaped(cell: Cell) -> Cell:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(cell, bool):
        return str(cell).lower()
    return _FORMULA.sub(r"\1'", visible(cell)) if isinstance(cell, str) else cell
