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
from thorganby_cli.engine.codes import CODES
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import Unseen
from thorganby_cli.engine.words import line_numbers, listed
from thorganby_cli.record.source import read_file
from thorganby_cli.record.writer import create
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import paragraphs
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, enter
from thorganby_cli.scorekeeping.importing.drafts import END_ROUND
from thorganby_cli.scorekeeping.importing.importer import Imported, import_game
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
    it lists them all and writes nothing. It never overwrites a file.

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
    if of_an_option := next((each for each in imported.errors if not each.line), None):
        output.complain(
            of_an_option.message, *(t for t in of_an_option.help if t != CODES["bad-header"].mend)
        )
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
            said = [f"Taken for a title: {line_numbers(imported.titles)}."] if imported.titles else []
            if imported.record:
                output.show([*paragraphs(said, output.width()), *_written(imported, replay, file)])
            else:
                output.warn(
                    paragraphs([*said, *imported.remarks, _not_written(imported, gaps)], output.width())
                )
    return 0 if imported.record else RECORD_ERROR


def _not_written(imported: Imported, gaps: bool) -> str:
    faults = f"{len(imported.errors)} faults" if imported.errors[1:] else "fault"
    way_on = "" if gaps or not imported.is_read else ", or add --gaps to write the record with gaps in it"
    return f"Nothing was written. Mend the {faults} in the source and import it again{way_on}."


def _written(imported: Imported, replay: Replay, file: str) -> list[str]:
    referee = sound(replay)
    position, said, commands = referee.position, [*imported.remarks], []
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
    return [*paragraphs([*filter(None, said)], output.width()), *commands]  # a command is never wrapped
