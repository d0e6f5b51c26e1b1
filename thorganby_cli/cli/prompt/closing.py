"""The closing questions: each player's rating of the game, and a remark."""

import re

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import ask
from thorganby_cli.cli.prompt.entering import RefusalMenu, make_entry
from thorganby_cli.cli.prompt.open_record import OpenRecord
from thorganby_cli.engine.abbreviations import split_list
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import BEST_RATING, Note
from thorganby_cli.record.reader import as_json
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import Faint, Heading
from thorganby_cli.scorekeeping.entries import Request, as_bytes

_RATINGS = {str(rating): rating for rating in range(1, BEST_RATING + 1)}
_TAG = re.compile(r"(?:^|\s)tag:(\S+)", re.IGNORECASE)


def offer(referee: Referee) -> list[str]:
    """The offer to ask for ratings. It is no question, since a last count or an undo may come first."""
    ended_at = referee.position.ended_at
    if not ended_at or any(
        each.number > ended_at and isinstance(each.line, Note) and each.line.rating for each in referee.played
    ):
        return []
    return [Heading("Ask each player for a rating and a remark? Type y, now or after the last counts.")]


def is_answer(text: str, referee: Referee) -> bool:
    return text.lower() in ("y", "yes", "n", "no") and bool(offer(referee))


def ask_everyone(record: OpenRecord) -> None:
    names = [player.name for player in record.referee().state.present]
    output.show([Faint("Enter skips a question. In a remark, tag:carts files it under carts.")])
    for name in names:
        while (rating := ask(f"{name}'s rating, from 1 to {BEST_RATING} (best)")) not in ("", *_RATINGS):
            output.show([f"Type a number from 1 to {BEST_RATING}, or Enter."])
        remark = ""
        try:
            remark = ask(f"{name}'s remark")
        finally:  # the rating is kept even if the scorekeeper gives up here
            if rating or remark:
                _save(record, name, _RATINGS.get(rating), as_bytes(remark).decode(errors="replace"))


def _save(record: OpenRecord, name: str, rating: int | None, remark: str) -> None:
    tags = tuple(tag for typed in _TAG.findall(remark) for tag in split_list(typed.rstrip(".")))
    outcome = make_entry(record, Request(as_json(Note(_TAG.sub("", remark).strip(), name, tags, rating))))
    if isinstance(outcome, RefusalMenu):
        raise CannotRun(f"{name}'s answers were not saved: {outcome.found.message}")
    output.show(outcome.text())
