"""Statistics as CSV: one figure in each row, with the columns that identify its group."""

from collections.abc import Iterable, Iterator

from thorganby_cli.analysis.statistics.summary import Group
from thorganby_cli.render.csv_lines import Cell
from thorganby_cli.views.statistics.text import changes_in_words

COLUMNS = (
    *("game", "rules", "rules_name", "edition", "changes", "players", "generated", "irregular", "games"),
    *("too_few", "section", "measure", "subject", "label", "kind", "value", "n", "low", "high", "bots"),
    "values",
)


def statistics_rows(groups: Iterable[Group]) -> Iterator[tuple[Cell, ...]]:
    for group in groups:
        rules = group.rules
        about = (
            *(group.game, rules.id, rules.name, rules.edition, ", ".join(changes_in_words(rules))),
            *(group.players, group.generated, group.irregular, group.games, group.too_few),
        )
        for section in group.sections:
            for f in section.figures:
                figure = (f.measure, f.subject, f.label, f.kind, f.value, f.n, f.low, f.high)
                yield (*about, section.id, *figure, " ".join(group.bots), str(f.values))
