"""A judged record as `--json` and the Python API give it: its verdict, amendments and result."""

from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import asdict, replace

from thorganby_cli.engine.diagnostics import Diagnosis, Diagnostic, Refusal
from thorganby_cli.engine.state import Player, Status
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.referee.diagnosis import diagnose
from thorganby_cli.referee.replay import Replay
from thorganby_cli.referee.requirements import unmet


class Verdict(Struct, kw_only=True):
    """The fields that every result has. `game` is None if the record does not name one."""

    file: str
    game: str | None
    ok: bool
    status: Status
    irregular: bool
    partial: bool = False
    amended: bool = False
    diagnostics: list[Diagnosis]


def verdict_of(replay: Replay) -> Verdict:
    return Verdict(
        file=replay.file,
        game=replay.game.id if replay.game else None,
        ok=replay.ok,
        status=replay.status,
        irregular=replay.irregular,
        partial=replay.partial,
        amended=bool(replay.amendments),
        diagnostics=list(replay.diagnostics),
    )


def verdict_under(replay: Replay, required: list[str], strict: bool) -> Verdict:
    """Apply `--require` and `--strict`. They can fail a record, but do not change its `status`."""
    found = [_as_error(d) if strict and d.severity == "warning" else d for d in replay.diagnostics]
    if required and replay.referee and replay.ok:
        found = sorted(found + unmet(replay.referee, required), key=lambda diagnostic: diagnostic.line)
    return replace(verdict_of(replay), ok=all(d.severity != "error" for d in found), diagnostics=found)


def _as_error(warning: Diagnosis) -> Diagnosis:
    error = warning.with_remedies(*warning.remedies, "--strict makes this warning an error")
    error.severity = "error"
    return error


def unreadable(file: str, problem: str) -> Verdict:
    """The verdict on a file that could not be read. Its diagnostic is on line 0."""
    diagnostic = diagnose(Refusal("unreadable", problem), 0)
    return Verdict(
        file=file, game=None, ok=False, status="invalid", irregular=False, diagnostics=[diagnostic]
    )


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
        """True only if the result is `ok`, so that `assert replay(path)` is a test."""
        return self.ok

    def __repr__(self) -> str:
        """Start with the first error, since a test runner cuts the rest short."""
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


def amendment_fields(replay: Replay) -> list[dict[str, Any]]:
    """The amendments, oldest first. `before` is None if the record had an error, and so no result."""
    return [
        {"time": mark.time, "why": mark.why, "before": to_builtins(mark.before)} for mark in replay.amendments
    ]


def to_the_minute(time: str) -> str:
    """`2026-03-01 19:05`, from the time of a mark."""
    return time[:16].replace("T", " ")


def amendments_in_words(replay: Replay) -> list[str]:
    texts = []
    for mark in replay.amendments:
        was = "the record had an error"
        if before := mark.before:
            totals = listed(f"{player.name} {player.total}" for player in before.players)
            won = "shared the win" if len(before.winners) > 1 else "won"
            was = f"{listed(before.winners)} {won}: {totals}"
        when = to_the_minute(mark.time)
        texts.append(
            f"corrected after the game had ended, on {when} ({quoted(mark.why)}). Before that, {was}."
        )
    return texts
