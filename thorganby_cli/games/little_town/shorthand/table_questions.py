"""The two rules on which the rulebook and the boxed game differ, and which change what an entry means."""

from collections.abc import Mapping

from thorganby_cli.engine.diagnostics import SHORTHAND, Refusal
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.lines import Expect, Line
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
    if isinstance(line, Expect) and line.player and _counts_the_track(line.holds):
        return _what_the_track_holds(state, [state.player(line.player)], with_totals=False)
    if isinstance(line, lines.PositionLine) and (table := _set_out(state, line)):
        counted = [table.player(name) for name, part in line.players.items() if _counts_the_track(part.holds)]
        for was, player in zip(state.players, table.players, strict=True):
            gained = printed_points(table, player) - printed_points(state, was)
            if gained and player.track_just_counted and player not in counted:
                raise _count_the_track_again(player)
        return _what_the_track_holds(table, counted, with_totals=True)
    return None


def _who_starts(state: State) -> TableQuestion | None:
    if state.rules.start_player != "stays" or state.round < 2 or turns_taken(state) or not state.present[1:]:
        return None
    stays, passes = "if the start marker stays", "if it passes on, as in the boxed game"
    if state.absent or state.skipped_rounds:
        answers = {
            "no": SetRule(stays, START_PLAYER, "stays"),
            "yes": SetRule(passes, START_PLAYER, "passes"),
        }
        return TableQuestion("Does the start marker pass on after each round", START_PLAYER, answers)
    if state.round > 2:  # whoever started round 2 has shown which rule is played
        return None
    first, second, *_ = state.names
    answers = {
        first: SetRule(f"{stays}, so that this is {first}'s turn", START_PLAYER, "stays"),
        second: SetRule(f"{passes}, so that this is {second}'s", START_PLAYER, "passes"),
    }
    return TableQuestion("Who starts round 2", START_PLAYER, answers)


def _set_out(state: State, line: lines.PositionLine) -> State | None:
    """None if the line is impossible. The referee will say why."""
    from thorganby_cli.games.little_town.position.arranging import arrange

    table = state.copy()
    try:
        list(arrange(table, line, Context()))
    except Refusal:
        return None
    return table


def _counts_the_track(holds: Mapping[str, int] | None) -> bool:
    return POINTS in map(fold, holds or ())


def _count_the_track_again(player: Player) -> Refusal:
    return Refusal(
        "ambiguous-name",
        f"{player.name}'s track was counted before these buildings or goals were given, "
        "so it may or may not include their points",
        help=[f"give all that {player.name} holds again, with the vp, in this same position"],
        source=SHORTHAND,
        player=player.name,
    )


def _what_the_track_holds(table: State, counted: list[Player], *, with_totals: bool) -> TableQuestion | None:
    if table.rules.score_when != "end" or not any(printed_points(table, player) for player in counted):
        return None

    def totals(on_the_track: list[Player]) -> str:
        twice = {each: printed_points(table, each) for each in on_the_track}
        scores = (
            f"{each.name} {sum(score(table, each).values()) - twice.get(each, 0)}" for each in table.players
        )
        return f" ({listed(scores)})" if with_totals else ""

    answers = {
        "yes": SetRule(f"if they are, as in the boxed game{totals(counted)}", SCORE_WHEN, "at-once"),
        "no": SetRule(f"if they are added at the end{totals([])}", SCORE_WHEN, "end"),
    }
    return TableQuestion("Are the points of buildings and goals already on the track", SCORE_WHEN, answers)
