"""The passages of a game's printed sheets, as plain text."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from thorganby_cli.engine.diagnostics import as_key
from thorganby_cli.engine.words import amounts, capitalised, listed, plural
from thorganby_cli.rulesets.declarations import value_at


def _in_words(value: object) -> str:
    return amounts(value) if isinstance(value, dict) else str(value)


@cache
def _text_templates(game_folder: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(game_folder / "views/templates/sheets"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(bold=_in_words, unbroken=str, listed=listed, plural=plural)
    return templates


def passages_in_words(
    game_folder: Path, rules: Any, context: dict[str, Any], names: Iterable[str]
) -> list[str]:
    """Each of these macros of the game's `passages.html`, as one paragraph."""
    shared = {
        "rules": rules,
        "mark": lambda *keys: "",
        "value": lambda key: _in_words(value_at(rules, as_key(key))),
    }
    macros = _text_templates(game_folder).get_template("passages.html").make_module(shared | context)
    paragraphs = (" ".join(getattr(macros, name)().split()) for name in names)
    return list(map(capitalised, paragraphs))
