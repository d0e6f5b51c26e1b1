"""Filling a game's templates."""

from importlib import import_module

from jinja2 import Environment, PackageLoader, StrictUndefined

from thorganby_cli.core.words import amounts, listed, plural, shortened
from thorganby_cli.views import svg
from thorganby_cli.views.sheets.job import Job

_PACKAGE = __name__.rpartition(".")[0]


def sheets_html(job: Job, paper: str | None = None) -> str:
    """One page of HTML that needs no other file. It is ASCII, and so the same in every locale."""
    name = job.game.id.replace("-", "_")
    templates = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        finalize=svg.escaped,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(amounts=amounts, listed=listed, plural=plural, short=shortened)
    templates.globals.update(svg=svg, job=job, rules=job.rules, mark=job.mark, value=job.value, paper=paper)
    contents = import_module(f"{_PACKAGE}.{name}").contents(job)
    html = templates.get_template(f"{name}/sheets.html").render(contents)
    return html.encode("ascii", "xmlcharrefreplace").decode()
