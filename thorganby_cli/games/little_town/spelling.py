"""The one spelling of each line: ids throughout, and nothing that says nothing."""

from typing import Any

from thorganby_cli.engine.goods import read_goods
from thorganby_cli.engine.lines import Line
from thorganby_cli.games.little_town.lines import (
    FIRST_GAME,
    Activate,
    Build,
    Buy,
    Declare,
    Feed,
    Place,
    SwapGoal,
    TownHeader,
    Use,
)
from thorganby_cli.games.little_town.ruleset import GOODS
from thorganby_cli.games.little_town.state import State


def canonical(state: State, line: Line) -> dict[str, Any]:
    goals = state.rules.goal_names
    match line:
        case TownHeader():
            hands = {
                state.names[name]: [goals[goal] for goal in hand] for name, hand in (line.goals or {}).items()
            }
            market = FIRST_GAME if isinstance(line.market, str) else list(state.market)
            return {"board": state.side, "market": market, "goals": hands or None}
        case Place() | Activate():
            return {"at": _label(state, line.at), "use": tuple(_use(state, entry) for entry in line.use)}
        case Build():
            return {
                "building": state.rules.building_names[line.building],
                "at": _label(state, line.at),
                "substitute": read_goods(GOODS, line.substitute),
            }
        case Buy():
            return {"goods": read_goods(GOODS, line.goods)}
        case Feed():
            return {"pay": read_goods(GOODS, line.pay)}
        case Declare():
            return {"goal": goals[line.goal]}
        case SwapGoal():
            return {"discard": line.discard and goals[line.discard], "draw": line.draw and goals[line.draw]}
    return {}


def _label(state: State, typed: str) -> str:
    return state.board.labels[state.board.square(typed)]


def _use(state: State, entry: str | Use) -> str | Use:
    if isinstance(entry, str):
        return _label(state, entry)
    choices = [read_goods(GOODS, typed) for typed in (entry.substitute, entry.give, entry.take)]
    return Use(_label(state, entry.at), *choices) if any(choices) else _label(state, entry.at)
