"""Filling a game's templates."""

from thorganby_cli.engine.names import fold
from thorganby_cli.games import module_for, python_name
from thorganby_cli.render.html import in_ascii, templates_of
from thorganby_cli.render.lettering import Paragraph, ems, table_font_size, whole
from thorganby_cli.render.print_job import PrintJob

_PACKAGE = __name__.rpartition(".")[0]


def sheets_html(job: PrintJob, paper: str | None = None) -> str:
    """One page of HTML that needs no other file. It is ASCII, and so the same in every locale."""
    templates = templates_of(_PACKAGE)
    templates.filters.update(ems=ems, fold=fold, table_font_size=table_font_size, whole=whole)
    templates.globals.update(
        job=job, rules=job.rules, mark=job.mark, value=job.value, paper=paper, Paragraph=Paragraph
    )
    contents = module_for(job.game.id, _PACKAGE).contents(job)
    return in_ascii(templates.get_template(f"{python_name(job.game.id)}/sheets.html").render(contents))
