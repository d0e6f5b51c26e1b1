"""What an amended result was before."""

from typing import Any

from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.record.trail import EarlierResult
from thorganby_cli.referee.replay import Replay


def amendment_fields(replay: Replay) -> list[dict[str, Any]]:
    """Oldest first. `before` is None if the record had an error, and so no result."""
    names = list(replay.referee.state.names) if replay.referee else []
    return [
        {"time": mark.time, "why": mark.why, "before": mark.before and _outcome(mark.before, names)}
        for mark in replay.amendments
    ]


def _outcome(before: EarlierResult, names: list[str]) -> dict[str, Any]:
    """A name that has been corrected since is given as it is now."""
    seats = zip(before.players, names, strict=False)
    now = {old.name: new for old, new in seats if old.name not in names and len(names) == len(before.players)}
    return {
        "players": [{"name": now.get(each.name, each.name), "total": each.total} for each in before.players],
        "winners": [now.get(name, name) for name in before.winners],
    }


def to_the_minute(time: str) -> str:
    """`2026-03-01 19:05`, from the time of a mark."""
    return time[:16].replace("T", " ")


def amendments_in_words(replay: Replay) -> list[str]:
    texts = []
    for each in amendment_fields(replay):
        was = "the record had an error"
        if before := each["before"]:
            totals = listed(f"{player['name']} {player['total']}" for player in before["players"])
            won = "shared the win" if before["winners"][1:] else "won"
            was = f"{listed(before['winners'])} {won}: {totals}"
        when = to_the_minute(each["time"])
        texts.append(
            f"corrected after the game had ended, on {when} ({quoted(each['why'])}). Before that, {was}."
        )
    return texts
