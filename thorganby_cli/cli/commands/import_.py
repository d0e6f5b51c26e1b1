"""`import`: a record from shorthand that was written down elsewhere."""

import os
from contextlib import suppress
from typing import Annotated

from msgspec.structs import asdict, replace
from typer import Argument, Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import AsJson, Sets, as_text, assignments
from thorganby_cli.cli.setup_options import (
    Edition,
    GameName,
    Place,
    Players,
    RulesFile,
    Title,
    with_setup_options,
)
from thorganby_cli.cli.shell_words import command_on
from thorganby_cli.cli.statuses import CANNOT_RUN, RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import Unseen
from thorganby_cli.engine.words import line_numbers, listed
from thorganby_cli.importing.entering import END_ROUND
from thorganby_cli.importing.importer import Imported, import_game
from thorganby_cli.record.source import read_file
from thorganby_cli.record.writer import create
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import paragraphs
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, enter
from thorganby_cli.scorekeeping.logbook import sound
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.verdict import unreadable, verdict_of


@with_setup_options
def import_(
    source: Annotated[
        str,
        Argument(
            metavar="SOURCE", help="A text of entries, a .csv, .tsv, .xlsx or .ods, or - for standard input."
        ),
    ],
    file: Annotated[str, Option("--output", "-o", metavar="FILE", help="The record to make.")],
    game: GameName = None,
    players: Players = None,
    edition: Edition = None,
    rules: RulesFile = None,
    sets: Sets = None,
    title: Title = None,
    date: Annotated[str | None, Option(metavar="TEXT", help="When it was played.")] = None,
    place: Place = None,
    gaps: Annotated[
        bool,
        Option(
            "--gaps", help="Write it in spite of faults: keep each bad entry as text, and its move as unseen."
        ),
    ] = False,
    as_json: AsJson = False,
    **setup: str | None,
) -> int:
    """Make a record of a game from paper, a phone or a spreadsheet.

    The source has one entry of shorthand on each line, or the columns round, player, entry, notes and time.
    The header comes from the options, or from a first line such as "Thorganby: Ann, Bo". If there are faults,
    it lists them and writes nothing. It never overwrites a file.

    \b
    Example:
      thorganby import notes.txt -o game.jsonl --game thorganby --players Ann,Bo
    """
    if os.path.lexists(file):
        raise CannotRun(f"{file} already exists, and is left as it is")
    given = {
        "game": game,
        "players": players,
        "edition": edition,
        "title": title,
        "date": date,
        "place": place,
    }
    options = {
        name: as_text(f"--{name}", typed) for name, typed in (given | setup).items() if typed is not None
    }
    try:
        data = read_file(source)
    except CannotRun as error:
        if not as_json:
            raise
        output.show_json(asdict(unreadable(source, str(error))) | {"output": None})
        return CANNOT_RUN
    imported = import_game(
        data, source, options | ({} if rules is None else {"rules": rules}), gaps, assignments(sets)
    )
    if option_error := next((each for each in imported.errors if not each.line), None):
        output.complain(option_error.message, *option_error.refusal.help)
        return CANNOT_RUN
    replay = Replay(imported.record, source)
    if imported.record:
        sound(replay)
        create(file, imported.record)
    with output.after_saving(f"{file} itself is written" if imported.record else "nothing was written"):
        if as_json:
            game_id = imported.game.id if imported.game else None
            verdict = replace(verdict_of(replay), game=game_id, diagnostics=imported.diagnostics)
            output.show_json(asdict(verdict) | {"output": file if imported.record else None})
        else:
            output.warn(diagnostics_text(source, imported.source, imported.diagnostics, output.width()))
            if imported.record:
                output.show(_written_text(imported, replay, file))
            else:
                output.warn(_not_written_text(imported, gaps))
    return 0 if imported.record else RECORD_ERROR


def _remarks(imported: Imported) -> list[str]:
    titles = [f"Taken for a title: {line_numbers(imported.titles)}."] if imported.titles else []
    return [*titles, *filter(None, imported.remarks)]


def _not_written_text(imported: Imported, gaps: bool) -> list[str]:
    said = _remarks(imported)
    if imported.unlisted:
        said.append(
            f"Also refused, perhaps only because of a fault above: {line_numbers(imported.unlisted)}."
        )
    faults = "faults" if len(imported.errors) > 1 else "fault"
    or_gaps = "" if gaps or not imported.is_read else ", or add --gaps to write the record with gaps in it"
    said.append(f"Nothing was written. Mend the {faults} in the source and import it again{or_gaps}.")
    return paragraphs(said, output.width())


def _written_text(imported: Imported, replay: Replay, file: str) -> list[str]:
    referee = sound(replay)
    position, said, commands = referee.position, _remarks(imported), []
    if imported.parked:
        said.append(f"Kept only as text: {line_numbers(imported.parked)} of the source.")
    if unseen := [each.number for each in referee.played if isinstance(each.line, Unseen)]:
        said.append(f"Unseen: {line_numbers(unseen)} of {file}. To fill one in, use: thorganby fix --with")
    said.append(f"Wrote {file}: {referee.game.title}, with {listed(referee.state.names)}.")
    if position.over:
        commands.append(f"{position.turn().text}. For the result: {command_on('score', file)}")
    else:
        commands.append(f"{position.turn().text}. To go on: {command_on('log', file)}")
        with suppress(EntryRefused):
            enter(referee, Request(END_ROUND), 0)
            if position.over:
                commands.append(
                    f"If the game is over, end its last round with: {command_on('add', file, 'end')}"
                )
    return [*paragraphs(said, output.width()), *commands]  # a command is never wrapped
