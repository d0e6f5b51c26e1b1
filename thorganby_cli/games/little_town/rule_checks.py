"""What makes a rule set unplayable, beyond the range of each value."""

from thorganby_cli.engine.ruleset import bad_rules, check_ids, refer, refer_amounts
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.little_town.board import COLUMNS, GRASS, MOST_ROWS, TERRAINS
from thorganby_cli.games.little_town.conditions import CONDITIONS
from thorganby_cli.games.little_town.ruleset import GOODS, TOKENS, Building, Rules

_MOST_PLAYERS = 12
_PLAYER_COUNTS = {str(count) for count in range(1, _MOST_PLAYERS + 1)}


def check_rules(rules: Rules) -> None:
    for table in ("boards", "buildings", "goals"):
        check_ids(getattr(rules, table), (table,))
    for count in rules.setup:
        if count not in _PLAYER_COUNTS:
            raise bad_rules(("setup", count), f"must be a number of players, from 1 to {_MOST_PLAYERS}")
    for name, rows in rules.boards.items():
        _check_board(name, rows)
    for id_, building in rules.buildings.items():
        _check_building(id_, building)
    for id_, goal in rules.goals.items():
        if id_ not in CONDITIONS and not goal.text.strip():
            problem = "is missing: the referee knows no such condition, so say in words what the goal asks"
            raise bad_rules(("goals", id_, "text"), problem)
    rules.stock = refer_amounts(TOKENS, rules.stock, ("stock",))
    rules.first_game = [refer(rules.building_names, name, ("first_game",)) for name in rules.first_game]
    check_ids(rules.first_game, ("first_game",))


def _check_board(name: str, rows: list[str]) -> None:
    key = ("boards", name)
    if not 1 <= len(rows) <= MOST_ROWS or not 1 <= len(rows[0]) <= len(COLUMNS):
        raise bad_rules(key, f"must have 1 to {MOST_ROWS} rows of 1 to {len(COLUMNS)} squares")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            problem = f"is no rectangle: row {number} has {len(row)} squares, and row 1 has {len(rows[0])}"
            raise bad_rules(key, problem)
        for letter in row:
            if letter != GRASS and letter.upper() not in TERRAINS:
                help = ["write . for grass, F for forest, M for mountain and L for lake"]
                raise bad_rules(key, f"has {quoted(letter)} in row {number}", help)
    rows[:] = [row.upper() for row in rows]


def _check_building(id_: str, building: Building) -> None:
    key = ("buildings", id_)
    building.cost = refer_amounts(TOKENS, building.cost, (*key, "cost"))
    building.takes = refer_amounts(TOKENS, building.takes, (*key, "takes"))
    building.makes = refer_amounts(GOODS, building.makes, (*key, "makes"))
    if building.special == "trade" and not building.amount:
        raise bad_rules((*key, "amount"), "must be at least 1: it is the number of resources traded")
