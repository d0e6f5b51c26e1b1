"""Asking each player for goals that they have met and not declared, while those can still score."""

from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.little_town.conditions import goals_lapse
from thorganby_cli.games.little_town.moves.goals import DeclareMove
from thorganby_cli.games.little_town.moves.hands import undeclared
from thorganby_cli.games.little_town.state import State
from thorganby_cli.shorthand.contract import LastQuestion


def last_questions(state: State, is_over: bool) -> list[LastQuestion]:
    """Goals that lapse are asked for before the last meal, and others once the game is over."""
    is_last_meal = not is_over and (state.round, state.phase) == (state.rules.rounds, "round-end")
    if not (is_last_meal if goals_lapse(state) else is_over):
        return []
    questions = []
    for player in state.present:
        if goals := [move.goal for move in DeclareMove.legal(state, player)]:
            held = plural(undeclared(state, player), "undeclared goal")
            lead = f"{player.name} holds {held}, and could declare {listed(goals, 'or')}."
            questions.append(LastQuestion(player.name, "goal", lead, f"{player.name} declares", goals))
    return questions
