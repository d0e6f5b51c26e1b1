"""What an editor, a sync tool or another terminal did to a record while the prompt was waiting."""

from collections import Counter

from msgspec import Struct

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.record.document import Document
from thorganby_cli.record.source import data_lines
from thorganby_cli.record.syntax import is_data, locate_object, void_reason
from thorganby_cli.record.trail import KEY

_WHY = "not in the copy that was restored"


class _Written(Struct):
    number: int
    text: str
    """A form of the line that ignores its spacing, and whether it is struck out."""
    is_live: bool


class OutsideChange(Struct):
    """What changed, as line numbers: `added` in the new copy, and the other fields in the old one."""

    added: list[int]
    struck: list[int]
    lost: list[int]
    """The lines of which the new copy has no trace."""


def _written(data: bytes) -> list[_Written]:
    found = []
    for number, raw in data_lines(data):
        if is_data(text := raw.decode(errors="replace")):
            try:
                fields = locate_object(text)[0]
            except Refusal:
                found.append(_Written(number, text.strip(), True))
            else:
                kept = {name: value for name, value in fields.items() if name not in ("void", KEY)}
                found.append(_Written(number, ascii(kept), void_reason(fields) is None))
    return found


def _unpaired(lines: list[_Written], others: list[_Written]) -> list[_Written]:
    """The lines that are left when each of the others has been paired with one."""
    spare, left = Counter(line.text for line in others), []
    for line in lines:
        spare[line.text] -= 1
        if spare[line.text] < 0:
            left.append(line)
    return left


def outside_change(old: bytes, new: bytes) -> OutsideChange:
    before, after = _written(old), _written(new)
    live_before = [line for line in before if line.is_live]
    live_after = [line for line in after if line.is_live]
    struck_before = [line for line in before if not line.is_live]
    struck_after = [line for line in after if not line.is_live]
    gone = _unpaired(live_before, live_after)
    lost = _unpaired(gone, _unpaired(struck_after, struck_before))
    return OutsideChange(
        added=[line.number for line in _unpaired(live_after, live_before)],
        struck=[line.number for line in gone if line not in lost],
        lost=[line.number for line in lost],
    )


def restore_old_copy(old: bytes, new: bytes) -> bytes:
    """The old copy, followed by the lines that only the new one has, as comments, so that nothing is lost."""
    document, other = Document(old), Document(new)
    for line in _unpaired(_written(new), _written(old)):
        document.append_comment(f"{_WHY}: {other.text(line.number)}")
    return document.to_bytes()
