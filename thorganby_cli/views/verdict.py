"""A judged record as data: what `--json` and the Python API both give."""

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Diagnosis, Refusal
from thorganby_cli.engine.results import Status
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
