"""Rendering HTML templates, with users' text escaped."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from thorganby_cli.engine.words import amounts, listed, plural, shortened
from thorganby_cli.render import svg


def templates_in(*folders: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(folders),
        autoescape=True,
        finalize=svg.printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(amounts=amounts, listed=listed, plural=plural, short=shortened)
    templates.globals.update(svg=svg)
    return templates


def in_ascii(html: str) -> str:
    """Replace characters outside ASCII with references, so that the locale makes no difference."""
    return html.encode("ascii", "xmlcharrefreplace").decode()
