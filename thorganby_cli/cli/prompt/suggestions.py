"""`.suggest`: search for the slip, and apply a suggestion by its number."""

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.correcting import CorrectionDialogue
from thorganby_cli.cli.suggesting import hide_secrets, searched
from thorganby_cli.corrections.edits import LineEdit
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import Line
from thorganby_cli.record.document import Document
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, lines_for
from thorganby_cli.slips.findings import Mend, findings_text


def suggest(path: str, data: bytes, refused: Request | None) -> list[Mend]:
    """Search the record for its error, or else for why the entry was refused. Returns what was numbered."""
    replay = Replay(data, path)
    if not replay.referee:
        raise CannotRun("the header must be mended before anything can be searched")
    lines = _up_to_the_refusal(replay.referee, refused) if replay.ok and refused else []
    if replay.ok and not lines:
        raise CannotRun(
            ".suggest is for a count or a move that has just been refused, or a record with an error"
        )
    findings = searched(replay.referee, data, lines)
    hide_secrets(findings, replay, None)
    output.show(findings_text(findings, None, output.width(), unwritten=len(Document(data)) + 1))
    output.show(["Type its number to see what a change would do."] if findings.mends else [])
    return findings.mends


def _up_to_the_refusal(referee: Referee, request: Request) -> list[Line]:
    """The entry's lines. There are none if it cannot be read, or if it would now be accepted."""
    try:
        lines_for(referee.position, request)
    except EntryRefused as refused:
        return [*refused.accepted, refused.line] if refused.line else []
    return []


def apply(path: str, data: bytes, mend: Mend, refused: Request | None) -> tuple[bytes, Request | None]:
    """Returns the record as it then is, and the entry to make now, if any."""
    first = mend.changes[0]
    if first.change == "with" and first.line > len(Document(data)):  # the refused entry itself was wrong
        return data, Request(first.shorthand)
    changes = [LineEdit(each.line, each.change, each.shorthand) for each in mend.changes]
    mended = CorrectionDialogue(path, data).offer(changes, mend.why)
    return mended, None if mended == data else refused
