"""Changes to the rules, typed as `KEY=VALUE` words. They mean what they do after `--set`."""

import json
import re
from typing import Any

from thorganby_cli.engine.abbreviations import misread
from thorganby_cli.engine.diagnostics import CannotRun, Key
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.syntax import check_depth
from thorganby_cli.referee.position import Position
from thorganby_cli.rulesets.assignments import Assignment, assigned_changes, read_assignment
from thorganby_cli.rulesets.declarations import declaration_at

_BARE = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")


def read_settings(position: Position, words: list[str]) -> dict[str, Any]:
    """A word with no = goes on with the value before it, as in `house.cost=2 logs, 1 grain`."""
    like = f"write it like  {position.game.shorthand().example_setting}"
    if not words:
        raise misread("say which rule changes", like)
    settings: list[str] = []
    for word in words:
        check_depth("{" * word.partition("=")[0].count(".") + word)
        if settings and (word[0] in "={[" or "=" not in word or settings[-1].endswith("=")):
            word = f"{settings.pop()} {word}"
        settings.append(word)
    assignments: dict[str, Assignment] = {}
    for typed in settings:
        try:
            assignment = read_assignment(typed.removesuffix(","))
        except CannotRun:
            raise misread(f"{quoted(typed)} is not KEY=VALUE", like) from None
        if assignments.setdefault(assignment.key, assignment) is not assignment:
            raise misread(f"{quoted(assignment.key)} is given twice", "keep the one that is right")
    return assigned_changes(position.game, position.state.rules, assignments.values())


def write_setting(game: AnyGame, key: Key, value: Any) -> str:
    """The word for one value, with no character that a shell would take for its own, where that can be."""
    declared = declaration_at(game.rules_type, key)
    names = value if isinstance(value, list | dict) else [value]
    text = json.dumps(value, separators=(",", ":"))
    if names and all(isinstance(name, str) and _BARE.fullmatch(name) for name in names):
        if not isinstance(value, dict):
            text = "+".join(names)
        elif declared and not declared.is_table:
            text = "+".join(f"{count}{name}" for name, count in value.items())
    return f"{'.'.join(key)}={text}"
