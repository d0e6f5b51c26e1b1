"""What the scorekeeper may have overlooked in the line just played."""

from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.words import plural
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.moves.redirection import RedirectMove
from thorganby_cli.games.thorganby.moves.storage import overflow
from thorganby_cli.games.thorganby.state import State


def remarks(state: State, line: Line) -> list[str]:
    if isinstance(line, lines.Plan | lines.Unseen):
        able = (player for player in state.present if any(RedirectMove.legal(state, player)))
        return [f"{player.name} may redirect {plural(player.lost, 'lost settler')}" for player in able]
    if not isinstance(line, lines.Produce | lines.Cart):
        return []
    return [
        f"{player.name} has {plural(excess, 'good')} too many for storage"
        for player in state.present
        if (excess := overflow(state.rules, player)) > 0
        and getattr(line, "player", player.name) == player.name
    ]
