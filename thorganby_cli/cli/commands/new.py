"""`new`: start a record."""

import os
from datetime import date as Date
from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import RecordToWrite, Sets, as_text, assignments
from thorganby_cli.cli.refusals import at_a_terminal
from thorganby_cli.cli.setup_options import (
    Edition,
    GameName,
    Place,
    Players,
    RulesFile,
    Title,
    with_setup_options,
)
from thorganby_cli.cli.shell_words import command_on
from thorganby_cli.cli.statuses import CANNOT_RUN
from thorganby_cli.engine.diagnostics import CannotRun, Diagnosis, Refusal
from thorganby_cli.render.text import paragraphs, wrapped
from thorganby_cli.scorekeeping.headers import defaults_taken, edition_note, header_fields, missing
from thorganby_cli.scorekeeping.logbook import InvalidRecord, start
from thorganby_cli.shorthand.contract import Question


@with_setup_options
def new(
    file: RecordToWrite,
    game: GameName = None,
    players: Players = None,
    edition: Edition = None,
    rules: RulesFile = None,
    sets: Sets = None,
    title: Title = None,
    date: Annotated[str | None, Option(metavar="TEXT", help="When it was played; by default today.")] = None,
    place: Place = None,
    **setup: str | None,
) -> int:
    """Start a record. It never overwrites a file.

    At a terminal, it asks for what is missing.

    \b
    Example:
      thorganby new game.jsonl --game thorganby --players Ann,Bo
    """
    if os.path.exists(file):
        raise CannotRun(f"{file} already exists, and is left as it is")
    options = {"game": game, "players": players, **setup}
    answers = {option: answer for option, answer in options.items() if answer is not None}
    status = begin(file, answers, edition, rules, sets, title=title, date=date, place=place)
    if status == 0:
        with output.after_saving(f"{file} itself is started"):
            output.show([f"Started {file}. Now keep score with: {command_on('log', file)}"])
    return status


def begin(
    file: str,
    given: dict[str, str],
    edition: str | None = None,
    rules: str | None = None,
    sets: list[str] | None = None,
    *,
    asks_all: bool = False,
    **details: str | None,
) -> int:
    """Write the header. After an invalid answer, ask again, offering the old answer to edit."""
    given = {option: as_text(f"--{option}", typed) for option, typed in given.items()}
    details = {option: typed and as_text(f"--{option}", typed) for option, typed in details.items()}
    asked: dict[str, str] = {}

    def answer(question: Question) -> str:
        if not at_a_terminal():
            raise CannotRun(missing(question))
        from thorganby_cli.cli.prompt.asking import ask

        text = f"{question.text}, or Enter for {question.default}" if question.default else question.text
        while not (typed := ask(text, question.choices, asked.get(question.option, "")) or question.default):
            output.show(["This needs an answer. Tab lists any choices, and Ctrl-C gives up."])
        asked[question.option] = typed
        return typed

    details["date"] = details.get("date") or Date.today().isoformat()
    while True:
        try:
            chosen, fields = header_fields(given, edition, rules, answer, assignments(sets), asks_all)
            start(file, fields | details)
        except Refusal as refusal:
            output.complain(refusal.message, *refusal.help)
        except InvalidRecord as invalid:
            _complain(invalid.replay.diagnostics[-1])
        else:
            if edition is None and rules is None and "edition" not in asked:
                output.show(wrapped(edition_note(chosen), output.width()))
            output.show(paragraphs(defaults_taken(chosen, fields, given | asked), output.width()))
            return 0
        if not asked:
            return CANNOT_RUN
        stopped_early = "edition" in asked and "players" not in asked | given
        asked.update(given)  # the fault may lie in an option
        given = {"game": asked["game"]} if stopped_early else {}


def _complain(found: Diagnosis) -> None:
    """Report a bad header without quoting it or advising on its syntax, since the user did not type it."""
    is_about_syntax = found.code == "bad-header" and not found.has_own_remedies
    output.complain(found.message, *([] if is_about_syntax else found.help))
