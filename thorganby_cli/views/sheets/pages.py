"""The printable sheets, made from a game's templates."""

from functools import partial
from pathlib import Path
from typing import Any

from thorganby_cli.engine.names import fold
from thorganby_cli.games import game_named
from thorganby_cli.render.html import in_ascii, templates_in
from thorganby_cli.render.lettering import FittedTable, Paragraph, ems, set_in_box, unbroken
from thorganby_cli.render.print_job import PrintJob, in_bold
from thorganby_cli.scorekeeping.importing.sources import COLUMNS
from thorganby_cli.scorekeeping.shorthand.parsing import CHECKPOINT_HINT, NOTE_HINT, UNSEEN_HINT
from thorganby_cli.views.rules.export import toml_value
from thorganby_cli.views.sheets.sample_games import sample_game


def sheets_html(job: PrintJob, paper: str | None) -> str:
    """Render the sheets as one self-contained HTML file, in ASCII."""
    templates = templates_in(Path(__file__).parent / "templates", job.game.folder / "views/templates/sheets")
    templates.filters.update(bold=in_bold, ems=ems, fold=fold, toml=toml_value, unbroken=unbroken)
    templates.globals.update(job=job, rules=job.rules, mark=job.mark, value=job.value, paper=paper)
    templates.globals.update(FittedTable=FittedTable, Paragraph=Paragraph, set_in_box=set_in_box)
    contents = game_named(job.game.id).sheets_view().contents(job, partial(sample_game, job))
    return in_ascii(templates.get_template("sheets.html").render(contents, scoresheet=_scoresheet(job)))


def _scoresheet(job: PrintJob) -> dict[str, Any]:
    """The contents of the paper scoresheet, with the labels and columns that `import` reads."""
    shorthand = game_named(job.game.id).shorthand()
    fields = {
        "Game": job.game.title,
        "Players": ", ".join(job.state.names) if job.state else "",
        "Edition": job.edition,
        "Date": "",
        **{question.option.capitalize(): "" for question in shorthand.questions(job.rules, [])},
    }
    grammar = [*shorthand.grammar, CHECKPOINT_HINT, UNSEEN_HINT, NOTE_HINT]
    return {"fields": fields, "columns": COLUMNS, "grammar": grammar}
