"""Rendering HTML templates, with users' text escaped."""

from pathlib import Path
from types import CodeType

from jinja2 import BytecodeCache, Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

from thorganby_cli.engine.words import amounts, duration, listed, plural, shortened
from thorganby_cli.render import svg


class _Compiled(BytecodeCache):
    """Keeps compiled templates in memory, since compiling one takes longer than rendering it."""

    def __init__(self) -> None:
        self._code: dict[str, CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get(bucket.key)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.code


_COMPILED = _Compiled()


def templates_in(*folders: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(folders),
        bytecode_cache=_COMPILED,
        optimized=False,  # folding constants takes longer than it saves
        autoescape=True,
        finalize=svg.printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        amounts=amounts, duration=duration, listed=listed, plural=plural, short=shortened
    )
    templates.globals.update(svg=svg)
    return templates


def in_ascii(html: str) -> str:
    """Replace characters outside ASCII with references, so that the locale makes no difference."""
    return html.encode("ascii", "xmlcharrefreplace").decode()
