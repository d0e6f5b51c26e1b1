"""`new`: start a record."""

import os
import re
from datetime import date as Date
from typing import Annotated, Any

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import RecordToWrite, as_text
from thorganby_cli.cli.refusals import at_a_terminal
from thorganby_cli.cli.setup_options import with_setup_options
from thorganby_cli.cli.statuses import CANNOT_RUN
from thorganby_cli.engine.abbreviations import misread, pick, split_list
from thorganby_cli.engine.codes import CODES
from thorganby_cli.engine.diagnostics import CannotRun, Diagnosis, Refusal
from thorganby_cli.engine.lines import FORMAT
from thorganby_cli.engine.shorthand import Question
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.games import GAMES
from thorganby_cli.record.rules_files import RuleSet, rule_set
from thorganby_cli.render.text import wrapped
from thorganby_cli.scorekeeping.logbook import InvalidRecord, start

_GAME = Question("game", "Game", list(GAMES))
_PLAYERS = Question("players", "Players, clockwise from the first, with commas between", [])


@with_setup_options
def new(
    file: RecordToWrite,
    game: Annotated[str | None, Option(metavar="G", help=f"{listed(GAMES, 'or')}.")] = None,
    players: Annotated[str | None, Option(metavar="Ann,Bo", help="Clockwise from the first player.")] = None,
    edition: Annotated[
        str | None, Option(metavar="E", help="An edition; by default the game's first.")
    ] = None,
    rules: Annotated[
        str | None, Option(metavar="FILE", help="A rules file; its changes go into the header.")
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="A title for the game.")] = None,
    date: Annotated[str | None, Option(metavar="TEXT", help="When it was played; by default today.")] = None,
    place: Annotated[str | None, Option(metavar="TEXT", help="Where it was played.")] = None,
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
    status = begin(file, answers, edition, rules, title=title, date=date, place=place)
    with output.after_saving(f"{file} itself is started"):
        output.show([] if status else [f"Started {file}. Now keep score with: thorganby log {file}"])
    return status


def begin(
    file: str,
    given: dict[str, str],
    edition: str | None = None,
    rules: str | None = None,
    **details: str | None,
) -> int:
    """Write the header. After an invalid answer, ask again, offering the old answer to edit."""
    given = {option: as_text(f"--{option}", typed) for option, typed in given.items()}
    details = {option: typed and as_text(f"--{option}", typed) for option, typed in details.items()}
    asked: dict[str, str] = {}

    def answer(question: Question) -> str:
        if question.option in given:
            return given[question.option]
        if not at_a_terminal():
            choices = f" ({listed(question.choices, 'or', most=3)})" if question.choices else ""
            raise CannotRun(f"--{question.option} is missing{choices}")
        from thorganby_cli.cli.prompt.asking import ask

        while not (typed := ask(question.text, question.choices, asked.get(question.option, ""))):
            output.show(["This needs an answer. Tab lists any choices, and Ctrl-C gives up."])
        asked[question.option] = typed
        return typed

    details["date"] = details.get("date") or Date.today().isoformat()
    while True:
        try:
            chosen = rule_set(given.get("game") if rules else pick(answer(_GAME), GAMES), edition, rules)
            for option in given.keys() - {"game", "players", *chosen.game.setup_options}:
                raise CannotRun(f"{chosen.game.title} has no {option}: leave out --{option}")
            questions = [_PLAYERS, *chosen.game.shorthand().questions(chosen.rules)]
            start(file, _header(chosen, given | {q.option: answer(q) for q in questions}) | details)
        except Refusal as refusal:
            output.complain(refusal.message, *refusal.help)
        except InvalidRecord as invalid:
            _complain(invalid.replay.diagnostics[-1])
        else:
            if edition is None and rules is None:
                note = chosen.game.edition_notes.get(chosen.edition)
                text = f"The edition is {chosen.edition}{f': {note}' if note else ''}."
                output.show(wrapped(text, output.width()))
            return 0
        if not asked:
            return CANNOT_RUN
        asked.update(given)  # the fault may lie in an option
        given = {}


def _complain(found: Diagnosis) -> None:
    """Report a bad header without quoting it or advising on its syntax, since the user did not type it."""
    help = [text for text in found.help if text != CODES["bad-header"].mend]
    output.complain(found.message, *help)


def _names(typed: str) -> list[str]:
    """Split `Ann,Bo,Cy` or `Ann, Bo and Cy`."""
    *names, last = split_list(typed) or [""]
    return [name.strip() for name in (*names, *re.split(r"(?:^|\s)and\s", last)) if name.strip()]


def _header(chosen: RuleSet, answers: dict[str, str]) -> dict[str, Any]:
    players = _names(answers["players"])
    if len(players) == 1 and " " in players[0] and players[0] == answers["players"].strip():
        raise misread(f"{quoted(players[0])} is one name", "put commas between the players")
    return {
        "type": "game",
        "format": FORMAT,
        "game": chosen.game.id,
        "edition": chosen.edition,
        "players": players,
        "rules": chosen.changes or None,
        **chosen.game.shorthand().setup(chosen.rules, players, answers),
    }
