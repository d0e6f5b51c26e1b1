"""docs/errors.md, from what `thorganby explain` prints."""

import re
from itertools import groupby

from thorganby_cli.games import GAMES, game_named
from thorganby_cli.views.explain import Explanation, explanation_rows, explanations, scope

_OPENING = """\
<!-- Written by `make docs` from the codes.py files. Edit those. -->
# Error codes

Every diagnostic has one of these codes, and `thorganby explain CODE` prints its entry.
[The record](record.md#diagnostics) explains diagnostics and waivers.
"""


def errors_page() -> str:
    found = explanations([game_named(id_) for id_ in GAMES])
    groups = {scope(game): list(group) for game, group in groupby(found, lambda each: each.game)}
    lines = [_OPENING, "| In | Codes |", "|---|---|"]
    for title, group in groups.items():
        links = (f"[`{each.code}`](#{_anchor(each)})" for each in group)
        lines.append(f"| {title} | {', '.join(links)} |")
    for title, group in groups.items():
        lines += ["", f"## In {title}"]
        for each in group:
            lines += ["", f"### {_heading(each)}", ""]
            lines += (
                f"- **{label.capitalize()}** {_escaped(text)}" for label, text in explanation_rows(each)
            )
    return "\n".join(lines) + "\n"


def _heading(found: Explanation) -> str:
    """Two games may share a code, and each entry needs an anchor of its own."""
    return f"{found.code} in {scope(found.game)}" if found.game else found.code


def _anchor(found: Explanation) -> str:
    return _heading(found).lower().replace(" ", "-")


def _escaped(text: str) -> str:
    """Plain text as Markdown. What is in backticks is code already."""
    return re.sub(r"`[^`]*`|[*<\\]", lambda match: match[0] if len(match[0]) > 1 else f"\\{match[0]}", text)
