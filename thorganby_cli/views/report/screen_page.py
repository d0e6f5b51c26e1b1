"""The second screen: a public page of the table as it stands, which keeps itself up to date."""

from thorganby_cli.engine.diagnostics import Diagnosis
from thorganby_cli.engine.lines import Expect
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.ledger import net_changes
from thorganby_cli.views.report.game_page import table_html
from thorganby_cli.views.report.steps import Steps


class SecondScreen:
    """Keeps the last good table, to show while the record has an error."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._shown: Steps | None = None
        self._moves = 0

    def read(self, data: bytes) -> Diagnosis | None:
        """Take the record as it is now, and return its error."""
        replay = Replay(data)
        if not replay.referee:
            return replay.errors[0]
        moves = [each.number for each in replay.referee.played if not isinstance(each.line, Expect)]
        # An error that a correction has made far up would otherwise take the table back by rounds.
        if replay.ok or len(moves) >= self._moves:
            self._moves = len(moves)
            # The step before the last is drawn too, to tell what is new.
            self._shown = Steps(data, self._file, secrets=False, first=moves[-2] if moves[1:] else 0)
        return next(iter(replay.errors), None)

    def html(self, trouble: str = "") -> str | None:
        """There is no page until the record has had a sound header."""
        steps = self._shown
        if not steps or not (referee := steps.replay.referee):
            return None
        last = next(entry for entry in steps.entries if entry.line == steps.lines[-1])
        news = {
            "last": last,
            "gains": net_changes([last]),
            "announcement": referee.game.screen_view().announcement(referee.state),
        }
        return table_html("screen", steps, referee, reloads=True, trouble=trouble, **news)
