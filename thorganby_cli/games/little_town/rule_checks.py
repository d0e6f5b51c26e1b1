"""The faults of a rule set that the declarations in `ruleset.py` cannot express."""

from collections import Counter
from collections.abc import Iterator

from thorganby_cli.engine.coercion import BadValue
from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.ruleset import ANY, RuleValues
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.little_town.board import COLUMNS, GRASS, MOST_ROWS, TERRAINS
from thorganby_cli.games.little_town.conditions import CONDITIONS

_MOST_PLAYERS = 12
_PLAYER_COUNTS = {str(count) for count in range(1, _MOST_PLAYERS + 1)}


def check_rules(values: RuleValues) -> Iterator[BadValue]:
    for (key,) in values.fields(("setup", ANY)):
        if key[-1] not in _PLAYER_COUNTS:
            yield BadValue(key, f"must be a number of players, from 1 to {_MOST_PLAYERS}")
    for key, rows in values.each("boards", ANY):
        yield from _check_board(rows, key)
    for key, special, amount in values.fields(("buildings", ANY), "special", "amount"):
        if special == "trade" and not amount:
            yield BadValue((*key, "amount"), "must be at least 1: it is the number of resources traded")
    for key, text in values.fields(("goals", ANY), "text"):
        if key[-1] not in CONDITIONS and not text.strip():
            problem = "is missing: the referee knows no such condition, so say in words what the goal asks"
            yield BadValue((*key, "text"), problem)
    for building, count in Counter(id_ for _, id_ in values.each("first_game", ANY)).items():
        if count > 1:
            yield BadValue(("first_game",), f"holds {quoted(building)} twice")


def _check_board(rows: list[str], key: Key) -> Iterator[BadValue]:
    """Check a board's size and letters, and rewrite its rows in capitals."""
    if not 1 <= len(rows) <= MOST_ROWS or not 1 <= len(rows[0]) <= len(COLUMNS):
        yield BadValue(key, f"must have 1 to {MOST_ROWS} rows of 1 to {len(COLUMNS)} squares")
        return
    # Only the first uneven row is reported, since it may be row 1 that is wrong.
    uneven = next((number for number, row in enumerate(rows, 1) if len(row) != len(rows[0])), None)
    reported: set[str] = set()
    for number, row in enumerate(rows, 1):
        if number == uneven:
            problem = f"is no rectangle: row {number} has {len(row)} squares, and row 1 has {len(rows[0])}"
            yield BadValue(key, problem)
        wrong = [letter for letter in row if letter != GRASS and letter.upper() not in TERRAINS]
        if wrong and wrong[0] not in reported:
            reported.add(wrong[0])
            help = ["write . for grass, F for forest, M for mountain and L for lake"]
            yield BadValue(key, f"has {quoted(wrong[0])} in row {number}", help)
    rows[:] = [row.upper() for row in rows]
