"""A judged record as the Python API gives it."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from thorganby_cli.engine.diagnostics import Diagnostic
from thorganby_cli.engine.results import Player, Status
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.amendments import amendment_fields
from thorganby_cli.views.verdict import verdict_of


class Result(Struct, kw_only=True):
    """A verdict, with the board and the players. After an error they are as they stood before that line."""

    file: str
    game: str | None
    ok: bool
    status: Status
    irregular: bool
    partial: bool = False
    amended: bool = False
    diagnostics: list[Diagnostic]
    round: int
    board: dict[str, Any]
    players: list[Player]
    winners: list[str]
    amendments: list[dict[str, Any]] = []

    def __bool__(self) -> bool:
        """True only if it is `ok`, so that `assert replay(path)` is a test."""
        return self.ok

    def __repr__(self) -> str:
        """The first error comes first, since a test runner cuts the rest short."""
        for each in self.diagnostics:
            if each.severity == "error":
                return f"<{each.code} at line {each.line}: {each.message} (Result for {self.file})>"
        return f"<Result for {self.file}: ok, {self.status}, round {self.round}, winners {self.winners}>"


def result_of(replay: Replay) -> Result:
    referee, verdict = replay.referee, asdict(verdict_of(replay))
    verdict["diagnostics"] = [each.diagnostic() for each in replay.diagnostics]
    return Result(
        **verdict,
        round=referee.state.round if referee else 0,
        board=referee.game.board(referee.state) if referee else {},
        players=referee.position.players() if referee else [],
        winners=replay.winners,
        amendments=amendment_fields(replay),
    )
