"""From a line to its shortest words."""

from thorganby_cli.engine.abbreviations import shortest, write_amounts
from thorganby_cli.engine.lines import Line, Unseen
from thorganby_cli.engine.words import amounts, listed
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.moves.building_effects import square_named
from thorganby_cli.games.little_town.moves.substitution import substitution_for
from thorganby_cli.games.little_town.ruleset import GOODS
from thorganby_cli.games.little_town.shorthand.meals import NO_MEAL, describe_meal, sensible_meals
from thorganby_cli.games.little_town.shorthand.reading import ACTIVATE, COINS, MARKS, SECRET
from thorganby_cli.games.little_town.state import State


def write(state: State, line: Line) -> list[str]:
    rules = state.rules
    match line:
        case lines.Place():
            return [line.at.lower(), *_uses(line.use)]
        case lines.Activate():
            return [shortest("activate", rules.building_names, ACTIVATE), line.at.lower(), *_uses(line.use)]
        case lines.Build():
            lacking = substitution_for(
                rules, state.player(line.player).holds.goods, rules.buildings[line.building].cost
            )
            coins = (
                [COINS]
                if lacking and lacking == line.substitute
                else write_amounts(line.substitute, GOODS, f"{COINS}:")
            )
            return [shortest(line.building, rules.building_names, ACTIVATE), line.at.lower(), *coins]
        case Unseen():
            return ["unseen"]
        case lines.Buy():
            return ["b", *write_amounts(line.goods, GOODS)]
        case lines.Feed() if sensible_meals(state, state.player(line.player)) == [line.pay]:
            return ["f"]
        case lines.Feed():
            return ["f", *(write_amounts(line.pay, GOODS) or [NO_MEAL])]
        case lines.Declare():
            return ["g", shortest(line.goal, rules.goal_names)]
        case lines.SwapGoal() if line.discard or line.draw:
            return [
                "s",
                *(shortest(goal, rules.goal_names) if goal else SECRET for goal in (line.discard, line.draw)),
            ]
    return ["s"]


def describe(state: State, line: Line) -> str:
    match line:
        case lines.Place() | lines.Activate():
            deed = "places a worker" if isinstance(line, lines.Place) else "activates the building"
            return f"{deed} on {line.at}" + (
                f", using {listed(map(square_named, line.use))}" if line.use else ""
            )
        case lines.Build():
            return f"builds the {state.rules.title(line.building)} on {line.at}"
        case lines.Buy():
            return f"buys {amounts(line.goods)}"
        case lines.Feed():
            return describe_meal(state, line.pay)
        case lines.Declare():
            return f"declares {line.goal}"
    return "swaps a goal"


def _uses(uses: lines.Uses) -> list[str]:
    words = []
    for use in uses:
        if isinstance(use, str):
            words.append(use.lower())
        else:
            words.append(use.at.lower())
            for mark, field in MARKS.items():
                words += write_amounts(getattr(use, field), GOODS, mark)
    return words
