"""Filling a game's templates."""

from functools import partial
from pathlib import Path
from typing import Any

from thorganby_cli.engine.names import fold
from thorganby_cli.games import game_named
from thorganby_cli.render.html import in_ascii, templates_in
from thorganby_cli.render.lettering import Paragraph, ems, set_in_box, table_font_size, unbroken
from thorganby_cli.render.print_job import PrintJob, in_bold
from thorganby_cli.scorekeeping.importing.sources import COLUMNS
from thorganby_cli.scorekeeping.shorthand.parsing import GRAMMAR
from thorganby_cli.views.rules.export import toml_value
from thorganby_cli.views.sheets.sample_games import sample_game


def sheets_html(job: PrintJob, paper: str | None) -> str:
    """Render the sheets as one self-contained HTML file, in ASCII."""
    templates = templates_in(Path(__file__).parent / "templates", job.game.folder / "views/templates/sheets")
    templates.filters.update(
        bold=in_bold, ems=ems, fold=fold, table_font_size=table_font_size, toml=toml_value, unbroken=unbroken
    )
    templates.globals.update(job=job, rules=job.rules, mark=job.mark, value=job.value, paper=paper)
    templates.globals.update(Paragraph=Paragraph, set_in_box=set_in_box)
    contents = game_named(job.game.id).sheets_view().contents(job, partial(sample_game, job))
    return in_ascii(templates.get_template("sheets.html").render(contents, scoresheet=_scoresheet(job)))


def _scoresheet(job: PrintJob) -> dict[str, Any]:
    """Its labels and columns are those that `import` reads."""
    shorthand = game_named(job.game.id).shorthand()
    fields = {
        "Game": job.game.title,
        "Players": ", ".join(job.state.names) if job.state else "",
        "Edition": job.edition,
        "Date": "",
        **{question.option.capitalize(): "" for question in shorthand.questions(job.rules, [])},
    }
    shared = [hint for hint in GRAMMAR if hint.typed.startswith(("= AMOUNTS", "?", "note:"))]
    grammar = [*shorthand.grammar, *shared]
    return {"fields": fields, "columns": COLUMNS, "grammar": grammar}
