"""What an amended result was before."""

from typing import Any

from msgspec import to_builtins

from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.referee.replay import Replay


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
