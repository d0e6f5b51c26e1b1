"""Games between bots under the rules being printed, from which a rulebook takes its example."""

from collections.abc import Iterator
from typing import Any

from thorganby_cli.analysis.simulation.bot_games import remaining_lines
from thorganby_cli.engine.bots import Seats
from thorganby_cli.engine.diagnostics import CannotRun, Refusal
from thorganby_cli.engine.lines import FORMAT
from thorganby_cli.games import game_named
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.game_views import PlayedLine
from thorganby_cli.render.print_job import PrintJob
from thorganby_cli.rulesets.differences import changes_between
from thorganby_cli.rulesets.editions import edition


def sample_game(job: PrintJob, seats: Seats, seed: str) -> Iterator[PlayedLine[Any]]:
    """Raises `CannotRun` if the bots cannot play under these rules."""
    game = game_named(job.game.id)
    dealer = game.dealer(job.rules, seats, seed)
    changes = changes_between(edition(game, job.edition), job.rules)
    header = game.header_type(
        format=FORMAT, game=game.id, edition=job.edition, players=[*seats], rules=changes, **dealer.setup()
    )
    try:
        referee = Referee(game, header)
        for number, line in enumerate(remaining_lines(referee, dealer, {}), 2):
            yield PlayedLine(line, referee.play(number, line).events, referee.state)
    except Refusal as refusal:
        raise CannotRun(refusal.message) from None
