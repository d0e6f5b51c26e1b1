"""Writing a page of HTML, never over a record or anything else that is not a page."""

from pathlib import Path

from thorganby_cli.cli import output
from thorganby_cli.cli.finder import SUFFIX
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.writer import overwrite

_HTML_START = b"<!doctype html"


def write_page(html: str, target: str | None, next_step: str) -> None:
    """Write the page to `target` and print `next_step`, or write it to standard output."""
    if target is None or target == "-":
        output.show(html.splitlines())
    else:
        save_page(Path(target), html)
        with output.after_saving(f"{target} itself is saved"):
            output.show([f"Wrote {target}. {next_step}"])


def save_page(path: Path, html: str) -> None:
    require_page_name(path)
    overwrite(str(path), f"{html}\n".encode("ascii"))


def require_page_name(path: Path) -> None:
    if path.suffix.lower() == SUFFIX:
        raise CannotRun(f"will not write {path}: that is a record's name; give one that ends in .html")
    if path.suffix.lower() == ".pdf":
        raise CannotRun(f"will not write {path}: the page is HTML; name it .html, and print it to PDF")
    if path.is_file():
        with path.open("rb") as existing:
            if existing.read(len(_HTML_START)).lower() not in (_HTML_START, b""):
                raise CannotRun(f"will not overwrite {path}, which is not an HTML page; give another name")
