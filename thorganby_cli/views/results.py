"""A judged record as data: what `--json` and the Python API both give."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from thorganby_cli.core.diagnostics import Diagnostic, Refusal
from thorganby_cli.core.results import Player, Status
from thorganby_cli.referee.replay import Replay
from thorganby_cli.referee.verdicts import diagnose


class Verdict(Struct, kw_only=True):
    """What every result says. `game` is None if the record does not name one."""

    file: str
    game: str | None
    ok: bool
    status: Status
    irregular: bool
    diagnostics: list[Diagnostic]


class Result(Verdict, kw_only=True):
    """A verdict, with the table and the score. After an error they are as they stood before that line."""

    round: int
    board: dict[str, Any]
    players: list[Player]
    winners: list[str]


def verdict_of(replay: Replay) -> Verdict:
    return Verdict(
        file=replay.file,
        game=replay.game.id if replay.game else None,
        ok=replay.ok,
        status=replay.status,
        irregular=replay.irregular,
        diagnostics=list(replay.diagnostics),
    )


def result_of(replay: Replay) -> Result:
    referee = replay.referee
    return Result(
        **asdict(verdict_of(replay)),
        round=referee.state.round if referee else 0,
        board=referee.game.board(referee.state) if referee else {},
        players=referee.position.players() if referee else [],
        winners=replay.winners,
    )


def unreadable(file: str, problem: str) -> Verdict:
    """The verdict on a file that could not be read. Its diagnostic is on line 0."""
    diagnostic = diagnose(Refusal("unreadable", problem), 0)
    return Verdict(
        file=file, game=None, ok=False, status="invalid", irregular=False, diagnostics=[diagnostic]
    )
