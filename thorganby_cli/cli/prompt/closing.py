"""The closing questions: what a player has yet to declare, their rating of the game, and a remark."""

import re
from collections.abc import Iterator
from contextlib import suppress

import typer

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import ask, ring_bell
from thorganby_cli.cli.prompt.entering import RefusalMenu, make_entry
from thorganby_cli.cli.prompt.open_record import OpenRecord
from thorganby_cli.engine.abbreviations import meanings, seat_word, split_list
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import BEST_RATING, Leave, Line, Note, PositionLine
from thorganby_cli.engine.names import Names
from thorganby_cli.record.reader import as_json
from thorganby_cli.referee.knowledge import public_position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import Bad, Faint, Heading, styled, wrapped
from thorganby_cli.scorekeeping.entries import Request, as_bytes
from thorganby_cli.shorthand.contract import LastQuestion

_RATINGS = {str(rating): rating for rating in range(1, BEST_RATING + 1)}
_TAG = re.compile(r"(?:^|\s)tag:(\S+)", re.IGNORECASE)


def offer(referee: Referee) -> list[str]:
    """The offer to ask for ratings. It waits for no answer, since a count or an undo may come first."""
    if not (ended_at := referee.position.ended_at):
        return []
    raters = {None, *(player.name for player in referee.state.present)}  # a leaver was asked on leaving
    since = (each.line for each in referee.played if each.number > ended_at)
    if any(isinstance(line, Note) and line.rating and line.player in raters for line in since):
        return []
    return [Heading("Ask each player for a rating and a remark? Type y, now or after the last counts.")]


def is_answer(text: str, referee: Referee) -> bool:
    return text.lower() in ("y", "yes", "n", "no") and bool(offer(referee))


def last_questions(referee: Referee) -> list[LastQuestion]:
    """The game's questions, if this is the moment for them. They depend on no secret."""
    position = referee.position
    return referee.game.shorthand().last_questions(public_position(position).state, position.over)


def ask_after_entry(record: OpenRecord, lines: list[Line], were_due: bool) -> None:
    """Ask what cannot wait, after an entry of these lines.

    `were_due` says that the `last_questions` were due before the entry, and so have been asked.
    """
    with suppress(KeyboardInterrupt, typer.Abort):
        if leavers := [line.player for line in lines if isinstance(line, Leave)]:
            _ask_for_ratings(record, leavers)
        if not (were_due or isinstance(lines[-1], PositionLine)):  # a position gives the whole table
            for question in last_questions(record.referee()):
                _ask_to_declare(record, question)


def _ask_to_declare(record: OpenRecord, question: LastQuestion) -> None:
    player = seat_word(question.player, record.referee().state.names)
    output.show(wrapped(question.lead, output.width(), hang="   "))
    while typed := ask(f"{question.text} (Enter for none)", question.choices):
        for word in _names_in(typed, Names("name", question.choices)):
            outcome = make_entry(record, Request(f"{player} {question.verb} {word}"))
            if isinstance(outcome, RefusalMenu):
                ring_bell()
                output.show(styled(Bad, wrapped(f"Not entered: {outcome.found.message}", output.width())))
            else:
                output.show(outcome.text())
        if all(each.player != question.player for each in last_questions(record.referee())):
            return


def _names_in(typed: str, names: Names) -> Iterator[str]:
    """Each name, as one word. Words that together begin a name are that name, and not several."""
    for part in split_list(typed):
        words = part.split()
        while words:
            count = max(
                (n for n in range(1, len(words) + 1) if meanings(" ".join(words[:n]), names)),
                default=len(words),
            )
            yield "-".join(words[:count])
            del words[:count]


def ask_everyone(record: OpenRecord) -> None:
    _ask_for_ratings(record, [player.name for player in record.referee().state.present])


def _ask_for_ratings(record: OpenRecord, names: list[str]) -> None:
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
