"""A new record's header, from the answers to a few questions."""

import re
from collections.abc import Callable, Container, Sequence
from typing import Any

from thorganby_cli.engine.abbreviations import misread, pick, split_list
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import FORMAT
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.games import GAMES
from thorganby_cli.rules_files.loading import RuleSet, rule_set
from thorganby_cli.rulesets.assignments import Assignment
from thorganby_cli.rulesets.values import as_changes, edition_names
from thorganby_cli.scorekeeping.entries import EDITION_CHOSEN
from thorganby_cli.shorthand.contract import Question

_GAME = Question("game", "Game", list(GAMES))
_PLAYERS = Question("players", "Players, clockwise from the first, with commas between", [])


def header_fields(
    given: dict[str, str],
    edition: str | None,
    rules: str | None,
    ask: Callable[[Question], str],
    sets: Sequence[Assignment] = (),
    asks_all: bool = False,
) -> tuple[RuleSet, dict[str, Any]]:
    """The rules, and a header that is not yet checked. `given` holds answers by the name of their option.

    A question that has a default is asked only with `asks_all`.
    """

    def answer(question: Question) -> str:
        if question.option in given:
            return given[question.option]
        return ask(question) if asks_all or not question.default else question.default

    chosen = rule_set(given.get("game") if rules else pick(answer(_GAME), GAMES), edition, rules, sets)
    if asks_all and (offered := list(chosen.game.offered_editions)):
        question = Question("edition", "Edition", offered, chosen.edition)
        chosen = rule_set(chosen.game.id, pick(ask(question), edition_names(chosen.game)))
    for option in given.keys() - {"game", "players", *chosen.game.setup_options}:
        raise CannotRun(f"{chosen.game.title} has no {option}: leave out --{option}")
    shorthand = chosen.game.shorthand()
    players = split_names(typed := answer(_PLAYERS))
    if len(players) == 1 and " " in players[0] and players[0] == typed.strip():
        raise misread(f"{quoted(players[0])} is one name", "put commas between the players")
    starting = chosen.game.set_up(chosen.rules, len(players))
    questions = shorthand.questions(starting, players)
    answers = given | {each.option: said for each in questions if (said := answer(each)) != each.default}
    stated = as_changes(chosen.rules, [key for key in chosen.named if key[0] in shorthand.asked_keys])
    return chosen, {
        "type": "game",
        "format": FORMAT,
        "game": chosen.game.id,
        "edition": chosen.edition,
        "players": players,
        "rules": stated | chosen.changes or None,
        "meta": EDITION_CHOSEN if edition and shorthand.asked_keys else None,
        **shorthand.setup(starting, players, answers),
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


def defaults_taken(chosen: RuleSet, header: dict[str, Any], given: Container[str]) -> list[str]:
    """What to say of each question that nobody was asked."""
    return [
        f"{each.text}: {each.default}. For others, give --{each.option}."
        for each in chosen.game.shorthand().questions(chosen.rules, header["players"])
        if each.default and each.option not in given
    ]
