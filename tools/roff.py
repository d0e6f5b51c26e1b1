"""The few man macros that the pages need. Each function returns whole lines, or text within a line."""

import re
from collections.abc import Iterable

from thorganby_cli.version import VERSION

# Unescaped, troff would print these as typographic marks, which a shell does not understand.
_ASCII = {"\\": r"\e", "-": r"\-", "'": r"\(aq", '"': r"\(dq", "`": r"\(ga", "~": r"\(ti", "^": r"\(ha"}


def literal(text: str) -> str:
    return "".join(_ASCII.get(c, c) if c.isascii() else rf"\[u{ord(c):04X}]" for c in text)


def bold(text: str) -> str:
    return rf"\fB{literal(text)}\fR"


def italic(text: str) -> str:
    return rf"\fI{literal(text)}\fR"


def prose(text: str) -> str:
    """A paragraph on one line, with what is in backticks in bold."""
    parts = re.split("`([^`]*)`", " ".join(text.split()))
    return _not_a_request("".join((bold if index % 2 else literal)(part) for index, part in enumerate(parts)))


def _not_a_request(line: str) -> str:
    """troff would take a line that starts with a dot for a command."""
    return rf"\&{line}" if line.startswith(".") else line


def paragraphs(texts: Iterable[str]) -> list[str]:
    return [line for text in texts for line in (".PP", prose(text))]


def example(lines: Iterable[str]) -> list[str]:
    return [".PP", ".EX", *(_not_a_request(literal(line)) for line in lines), ".EE"]


def item(term: str, *body: str) -> list[str]:
    return [".TP", term, *filter(None, body)]


def reference(name: str, section: int = 1) -> str:
    return f"{bold(name)}({section})"


def page(name: str, section: int, summary: str, sections: dict[str, list[str]]) -> str:
    """Return a whole page. It has no date, so that it changes only when the program does."""
    lines = [
        r".\" Written by `make docs` from the program's own help and types. Edit those.",
        f'.TH {literal(name.upper())} {section} "" "thorganby {VERSION}" "Thorganby Manual"',
        ".nh",
        ".ad l",
        ".SH NAME",
        rf"{literal(name)} \- {prose(summary[0].lower() + summary[1:].rstrip('.'))}",
    ]
    for title, body in sections.items():
        if body:
            lines += [f".SH {title}", *(body[1:] if body[0] == ".PP" else body)]
    return "\n".join(lines) + "\n"
