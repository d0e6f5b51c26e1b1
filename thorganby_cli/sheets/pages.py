"""The printable sheets, made from a game's templates."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from thorganby_cli.engine.diagnostics import CannotRun, Refusal
from thorganby_cli.engine.names import fold
from thorganby_cli.games import game_named
from thorganby_cli.importing.sources import COLUMNS
from thorganby_cli.render.game_views import PlayedLine
from thorganby_cli.render.html import in_ascii, templates_in
from thorganby_cli.render.printing import (
    FittedTable,
    Paragraph,
    PrintJob,
    ems,
    is_legible,
    set_in_box,
    unbroken,
)
from thorganby_cli.rules_files.export import toml_value
from thorganby_cli.rules_files.text import fields_in_words
from thorganby_cli.rulesets.values import changes_between, edition
from thorganby_cli.shorthand.parsing import CHECKPOINT_HINT, NOTE_HINT, UNSEEN_HINT
from thorganby_cli.simulation.bot_games import dealt, remaining_lines
from thorganby_cli.simulation.contract import Seats


def sample_game(job: PrintJob, seats: Seats, seed: str) -> Iterator[PlayedLine[Any]]:
    """A game between bots. Raises `CannotRun` if they cannot play under these rules."""
    game = game_named(job.game.id)
    changes = changes_between(edition(game, job.edition), job.rules)
    try:
        referee, dealer = dealt(game, job.edition, changes, seats, seed)
        for number, line in enumerate(remaining_lines(referee, dealer, {}), referee.header_number + 1):
            yield PlayedLine(line, referee.play(number, line).events, referee.state)
    except Refusal as refusal:
        raise CannotRun(refusal.message) from None


def sheets_html(job: PrintJob, paper: str | None) -> str:
    """Render the sheets as one self-contained HTML file, in ASCII."""
    templates = templates_in(Path(__file__).parent / "templates", job.game.folder / "views/templates/sheets")
    templates.filters.update(ems=ems, fold=fold, toml=toml_value, fields=fields_in_words, unbroken=unbroken)
    templates.filters.update(amounts=job.amounts, bold=job.in_bold)
    templates.tests.update(legible=is_legible)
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
