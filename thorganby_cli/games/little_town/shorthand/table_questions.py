"""The two rules on which the rulebook and the boxed game differ, and which change what an entry means."""

from contextlib import suppress

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.remedies import SetRule
from thorganby_cli.engine.shorthand import TableQuestion
from thorganby_cli.engine.words import listed
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.moves.turns import turns_taken
from thorganby_cli.games.little_town.scoring import printed_points, score
from thorganby_cli.games.little_town.state import Player, State

START_PLAYER, SCORE_WHEN = ASKED_KEYS = ("start_player", "score_when")


def table_question(state: State, line: Line, names_its_player: bool) -> TableQuestion | None:
    if isinstance(line, lines.Place | lines.Build):
        return None if names_its_player else _who_starts(state)
    if state.rules.score_when != "end":
        return None
    with suppress(Refusal):  # the referee will say what is wrong with the line
        if isinstance(line, lines.PositionLine):
            return _what_the_track_holds(state, line)
    return None


def _who_starts(state: State) -> TableQuestion | None:
    is_due = (state.round, turns_taken(state)) == (2, 0) and state.present[1:] and not state.absent
    if state.rules.start_player != "stays" or not is_due:
        return None
    first, second, *_ = state.names
    answers = {
        first: SetRule(f"if the start marker stays, so that this is {first}'s turn", START_PLAYER, "stays"),
        second: SetRule(
            f"if it passes on, as in the boxed game, so that this is {second}'s", START_PLAYER, "passes"
        ),
    }
    return TableQuestion("Who starts round 2", START_PLAYER, answers)


def _what_the_track_holds(state: State, line: lines.PositionLine) -> TableQuestion | None:
    from thorganby_cli.games.little_town.position import arrange  # few entries need it

    table = state.copy()
    for _ in arrange(table, line, Context()):
        pass
    counted = [
        table.player(name) for name, part in line.players.items() if POINTS in map(fold, part.holds or ())
    ]
    if not any(printed_points(table, player) for player in counted):
        return None

    def totals(on_the_track: list[Player]) -> str:
        twice = {each: printed_points(table, each) for each in on_the_track}
        return listed(
            f"{each.name} {sum(score(table, each).values()) - twice.get(each, 0)}" for each in table.players
        )

    answers = {
        "yes": SetRule(f"if they are, as in the boxed game ({totals(counted)})", SCORE_WHEN, "at-once"),
        "no": SetRule(f"if they are added at the end ({totals([])})", SCORE_WHEN, "end"),
    }
    return TableQuestion("Are the points of buildings and goals already on the track", SCORE_WHEN, answers)
