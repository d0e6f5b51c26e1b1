"""A new record's header, from the answers to a few questions."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from thorganby_cli.engine.abbreviations import misread, pick, split_list
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import FORMAT
from thorganby_cli.engine.shorthand import Question
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.games import GAMES
from thorganby_cli.record.rules_files import RuleSet, rule_set
from thorganby_cli.rulesets.assignments import Assignment
from thorganby_cli.rulesets.editions import edition_names

_GAME = Question("game", "Game", list(GAMES))
_PLAYERS = Question("players", "Players, clockwise from the first, with commas between", [])


def header_fields(
    given: dict[str, str],
    edition: str | None,
    rules: str | None,
    ask: Callable[[Question], str],
    sets: Sequence[Assignment] = (),
    offers_editions: bool = False,
) -> tuple[RuleSet, dict[str, Any]]:
    """The rules, and a header that is not yet checked. `given` holds answers by the name of their option."""

    def answer(question: Question) -> str:
        return given[question.option] if question.option in given else ask(question)

    chosen = rule_set(given.get("game") if rules else pick(answer(_GAME), GAMES), edition, rules, sets)
    if offers_editions and (offered := list(chosen.game.offered_editions)):
        question = Question("edition", f"Edition, or Enter for {offered[0]}", offered, offered[0])
        chosen = rule_set(chosen.game.id, pick(ask(question), edition_names(chosen.game)))
    for option in given.keys() - {"game", "players", *chosen.game.setup_options}:
        raise CannotRun(f"{chosen.game.title} has no {option}: leave out --{option}")
    shorthand = chosen.game.shorthand()
    answers = given | {each.option: answer(each) for each in [_PLAYERS, *shorthand.questions(chosen.rules)]}
    players = split_names(answers["players"])
    if len(players) == 1 and " " in players[0] and players[0] == answers["players"].strip():
        raise misread(f"{quoted(players[0])} is one name", "put commas between the players")
    return chosen, {
        "type": "game",
        "format": FORMAT,
        "game": chosen.game.id,
        "edition": chosen.edition,
        "players": players,
        "rules": chosen.changes or None,
        **shorthand.setup(chosen.rules, players, answers),
    }


def split_names(typed: str) -> list[str]:
    """Split `Ann,Bo,Cy` or `Ann, Bo and Cy`."""
    *names, last = split_list(typed) or [""]
    return [name.strip() for name in (*names, *re.split(r"(?:^|\s)and\s", last)) if name.strip()]


def missing(question: Question) -> str:
    choices = f" ({listed(question.choices, 'or', most=3)})" if question.choices else ""
    return f"--{question.option} is missing{choices}"


def edition_note(chosen: RuleSet) -> str:
    """What to say when nobody named the edition."""
    note = chosen.game.edition_notes.get(chosen.edition)
    return f"The edition is {chosen.edition}{f': {note}' if note else ''}."
