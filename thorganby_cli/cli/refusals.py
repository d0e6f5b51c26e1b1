"""What the commands that write to a record have in common."""

import sys

from thorganby_cli.cli import output
from thorganby_cli.cli.shell_words import command_on
from thorganby_cli.cli.statuses import RECORD_ERROR
from thorganby_cli.cli.terminal import is_terminal
from thorganby_cli.engine.remedies import SetRule
from thorganby_cli.record.source import oversize_line
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import wrapped
from thorganby_cli.scorekeeping.entries import EntryRefused
from thorganby_cli.scorekeeping.logbook import InvalidRecord
from thorganby_cli.scorekeeping.offers import alternatives, guidance, with_waivers
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.scorekeeping.entries import can_be_balanced, hints_text, refusal_text


def at_a_terminal() -> bool:
    return is_terminal(sys.stdin) and is_terminal(sys.stdout)


def errors_text(invalid: InvalidRecord) -> list[str]:
    replay = invalid.replay
    return diagnostics_text(replay.file, replay.data, replay.errors, output.width())


def print_invalid(invalid: InvalidRecord) -> int:
    if not invalid.can_be_mended:
        why = "is too large" if oversize_line(invalid.replay.data) else "is not a game record"
        output.warn([*errors_text(invalid), f"Nothing was written: {invalid.replay.file} {why}."])
        return RECORD_ERROR
    file, line = invalid.replay.file, invalid.replay.diagnostics[-1].line
    mend = f"{command_on('fix', file)} --line {line} --why TEXT, and --with ENTRY, --void or --allow"
    search = (
        [f"To search for the slip: {command_on('fix', file, '--suggest')}"] if invalid.replay.referee else []
    )
    output.warn([*errors_text(invalid), f"Nothing was written. Mend the record first: {mend}", *search])
    return RECORD_ERROR


def print_refused(file: str, refused: EntryRefused, referee: Referee | None) -> int:
    """Say why, and the ways on for someone who is not at the prompt."""
    entry, found, width = refused.entry, refused.diagnostic, output.width()
    lines = refusal_text(file, refused, width)
    rules = [f"{each.key}={each.value}" for each in found.remedies if isinstance(each, SetRule)]
    # A command is never wrapped, since it is there to be copied.
    lines += [
        f"   {'or:' if n else 'run:':5} {command_on('fix', file, '--set', rule)}"
        for n, rule in enumerate(rules)
    ]
    if referee:
        ways = (
            alternatives(referee.position, refused)
            + guidance(referee.position, found)
            + with_waivers(referee.position, entry)
        )
        if can_be_balanced(found):
            lines += wrapped("if the table's count is right, add --balance WHY", width, "   help: ")
        if found.code == "mismatch":
            search = "to search for an earlier slip, enter it at the prompt of `log`, and type .suggest"
            lines += wrapped(search, width, "   help: ")
        if ways:
            lines += ["You could enter:", *hints_text(ways, width)]
    output.warn([*lines, "Nothing was written."])
    return RECORD_ERROR
