"""Saying why nothing was written to a record."""

import sys

from thorganby_cli.cli import output
from thorganby_cli.cli.output import is_terminal
from thorganby_cli.cli.shell_words import command_on
from thorganby_cli.cli.statuses import RECORD_ERROR
from thorganby_cli.engine.diagnostics import SetRule
from thorganby_cli.record.source import oversize_line
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import wrapped
from thorganby_cli.scorekeeping.echo import can_be_balanced, hints_text, refusal_text
from thorganby_cli.scorekeeping.entries import EntryRefused
from thorganby_cli.scorekeeping.logbook import InvalidRecord, can_be_mended
from thorganby_cli.scorekeeping.offers import alternatives, guidance, with_waivers
from thorganby_cli.views.diagnostics import diagnostics_text


def at_a_terminal() -> bool:
    return is_terminal(sys.stdin) and is_terminal(sys.stdout)


def errors_text(replay: Replay) -> list[str]:
    return diagnostics_text(replay.file, replay.data, replay.errors, output.width())


def print_invalid(invalid: InvalidRecord) -> int:
    replay, file = invalid.replay, invalid.replay.file
    lines = errors_text(replay)
    if can_be_mended(replay):
        line = replay.diagnostics[-1].line
        mend = f"{command_on('fix', file)} --line {line} --why TEXT, and --with ENTRY, --void or --allow"
        lines.append(f"Nothing was written. Mend the record first: {mend}")
        if replay.referee:
            lines.append(f"To search for the slip: {command_on('fix', file, '--suggest')}")
    else:
        why = "is too large" if oversize_line(replay.data) else "is not a game record"
        lines.append(f"Nothing was written: {file} {why}.")
    output.warn(lines)
    return RECORD_ERROR


def print_refused(file: str, refused: EntryRefused, referee: Referee | None) -> int:
    """Say why an entry was refused, and what could be entered instead."""
    entry, found, width = refused.entry, refused.diagnostic, output.width()
    lines = refusal_text(file, refused, width)
    rules = [f"{each.key}={each.value}" for each in found.remedies if isinstance(each, SetRule)]
    # A command is never wrapped, since it is there to be copied.
    lines += [
        f"   {'or:' if n else 'run:':5} {command_on('fix', file, '--set', rule)}"
        for n, rule in enumerate(rules)
    ]
    if referee:
        hints = (
            alternatives(referee.position, refused)
            + guidance(referee.position, found)
            + with_waivers(referee.position, entry)
        )
        if can_be_balanced(found):
            lines += wrapped("if the table's count is right, add --adjust WHY", width, "   help: ")
        if found.code == "mismatch":
            search = "to search for an earlier slip, enter it at the prompt of `log`, and type .suggest"
            lines += wrapped(search, width, "   help: ")
        if hints:
            lines += ["You could enter:", *hints_text(hints, width)]
    output.warn([*lines, "Nothing was written."])
    return RECORD_ERROR
