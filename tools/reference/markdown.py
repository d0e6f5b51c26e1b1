"""Writing Markdown."""

import re
from collections.abc import Iterable, Sequence


def page(title: str, source: str, *blocks: str) -> str:
    notice = f"<!-- Written by `make docs` from {source}. Edit the text there. -->"
    return "\n\n".join([f"{notice}\n# {title}", *filter(None, blocks)]) + "\n"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head, *body = (f"| {' | '.join(map(escaped, row))} |" for row in (headings, *rows))
    return "\n".join([head, "|---" * len(headings) + "|", *body])


def escaped(text: str) -> str:
    """Plain text as Markdown. What is in backticks is code already."""
    return re.sub(r"`[^`]*`|[*<\\]", lambda match: match[0] if len(match[0]) > 1 else f"\\{match[0]}", text)


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
