"""Writing a page of HTML."""

from pathlib import Path

from thorganby_cli.cli import output
from thorganby_cli.cli.finder import SUFFIX
from thorganby_cli.cli.replacing import require_replaceable
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.writer import overwrite

_GENERATOR = b'<meta name="generator" content="thorganby">'
"""The mark by which our own pages are recognised. Each page's template has it."""


def write_page(html: str, target: str | None, next_step: str, force: bool) -> None:
    """Write the page to `target` and print `next_step`, or write it to standard output."""
    if target is None or target == "-":
        output.show(html.splitlines())
    else:
        save_page(Path(target), html, force)
        with output.after_saving(f"{target} itself is saved"):
            output.show([f"Wrote {target}. {next_step}"])


def save_page(path: Path, html: str, force: bool = False) -> None:
    require_page_name(path, force)
    overwrite(str(path), f"{html}\n".encode("ascii"))


def require_page_name(path: Path, force: bool) -> None:
    if path.suffix.lower() == SUFFIX:
        raise CannotRun(f"will not write {path}: that is a record's name; give one that ends in .html")
    if path.suffix.lower() == ".pdf":
        raise CannotRun(f"will not write {path}: the page is HTML; name it .html, and print it to PDF")
    require_replaceable(path, "a page", _is_ours, force)


def _is_ours(page: bytes) -> bool:
    head, end_of_head, _ = page.partition(b"</head>")
    return bool(end_of_head) and _GENERATOR in head
