"""The marks that corrections and undos leave on the lines that they strike out and add."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, get_args
from zlib import crc32

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Header, Line, Positive, Signed
from thorganby_cli.record.source import as_utf8, data_lines, decoded
from thorganby_cli.record.syntax import is_data, locate_object, void_reason

KEY = "correction"
"""Where a mark is stored: as a field of a struck-out line, and in the `meta` of an added line."""
NOTE_ADDED = {"note_added": True}
"""In the `meta` of an exported line: a correction added to its note, though the export has no marks."""
_AMENDMENTS = "amendments"
_QUOTED_KEY = f'"{KEY}"'.encode()
_UNDO_REASON = re.compile(r"undo ([0-9]{1,9})")
_ENDS_A_COMMENT = rf'(?s)(# void .*) # ("{KEY}":\{{"number".*\}})\s*'

AddedNote = Literal["added later", "let stand", "re-aimed", "turn shifted"]
"""The labels that a correction adds to a line's `note`, before a colon and its reason.

Stored records hold them and `own_note` looks for them, so they are part of the format: do not reword them.
"""


class Total(Struct):
    name: str
    total: Signed


class EarlierResult(Struct):
    """The result of a game before a correction changed it."""

    players: Annotated[list[Total], Meta(min_length=1)]
    winners: list[str]

    def with_names(self, names: list[str]) -> "EarlierResult":
        """The result with the players' current names, in case any was corrected later."""
        if len(names) != len(self.players):
            return self
        now = {old.name: new for old, new in zip(self.players, names, strict=True) if old.name not in names}
        players = [Total(now.get(each.name, each.name), each.total) for each in self.players]
        return EarlierResult(players, [now.get(name, name) for name in self.winners])


class Undo(Struct):
    """What `undo` stores when it reverts a correction, so that a redo can restore that."""

    number: Positive
    """Entries and corrections share one count of undos."""
    mark: "Mark"
    """The mark of the correction."""
    restored: list[Positive]
    """The lines that the correction had struck out."""
    layout: str = ""
    """The record's `layout_digest` just after the undo."""


class Mark(Struct, omit_defaults=True):
    """What a correction stores on its lines. The fields from `why` on are only on its first line."""

    number: Positive
    """Corrections are numbered in the order in which they were made, which is not that of their lines."""
    time: str
    reverts: int = 0
    """The number of the correction that this one takes back."""
    why: str = ""
    digest: str = ""
    """The record's digest just after the correction, to tell whether anything has been entered since."""
    renames: dict[str, str] = {}
    mends: bool = False
    """Whether the record had an error before the correction."""
    amends: bool = False
    """Whether the correction was made after the game had ended."""
    before: EarlierResult | None = None
    undo: Undo | None = None

    def in_brief(self) -> "Mark":
        """The mark for each line but the first."""
        return Mark(self.number, self.time, self.reverts)


def may_have_marks(data: bytes) -> bool:
    return _QUOTED_KEY in as_utf8(data)


def read_mark(value: object) -> Mark | None:
    try:
        return None if value is None else msgspec.convert(value, Mark, strict=False)
    except msgspec.ValidationError:
        return None  # another tool uses the same key


def with_mark(line: Line, mark: Mark) -> Line:
    return replace(line, meta={**(line.meta or {}), KEY: msgspec.to_builtins(mark)})


def without_mark(meta: dict[str, Any] | None) -> dict[str, Any] | None:
    if not (meta and read_mark(meta.get(KEY))):
        return meta
    return {key: value for key, value in meta.items() if key != KEY} or None


def with_amendments(header: Header, marks: list[Mark]) -> Header:
    """The header with these amendments in its `meta`, for an export, which has no marks on its lines."""
    kept = [
        Mark(n, each.time, why=each.why, amends=True, before=each.before) for n, each in enumerate(marks, 1)
    ]
    if not kept:
        return header
    return replace(header, meta={**(header.meta or {}), _AMENDMENTS: msgspec.to_builtins(kept)})


def amendments_in(header: Header) -> list[Mark]:
    listed = (header.meta or {}).get(_AMENDMENTS)
    return [*filter(None, map(read_mark, listed))] if isinstance(listed, list) else []


def as_field(mark: object) -> str:
    return f'"{KEY}":{msgspec.json.encode(mark).decode()}'


def split_comment(text: str) -> tuple[str, str]:
    """Split a line that was struck out as a comment into its text and the mark at its end, if any."""
    match = re.fullmatch(_ENDS_A_COMMENT, text)
    return (match[1], match[2]) if match else (text, "")


def _fields(raw: bytes) -> dict[str, Any]:
    try:
        text = decoded(raw)
        if is_data(text):
            return locate_object(text)[0]
        return locate_object(f'{{"void":"",{field}}}')[0] if (field := split_comment(text)[1]) else {}
    except Refusal:
        return {}


def _marked_lines(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The numbered lines that contain `KEY`, found without splitting the record into lines."""
    text, number, start, end = as_utf8(data), 1, 0, 0
    while (found := text.find(_QUOTED_KEY, end)) >= 0:
        number += text.count(b"\n", start, found)
        start, end = text.rfind(b"\n", 0, found) + 1, text.find(b"\n", found) + 1 or len(text)
        yield number, text[start:end]


def _live_lines(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The numbered lines that are not blank, comments or struck out."""
    for number, raw in data_lines(data):
        is_struck = b"void" in raw and void_reason(_fields(raw)) is not None
        if raw.strip()[:1] not in (b"", b"#") and not is_struck:
            yield number, raw.strip()


def _is_added(raw: bytes) -> bool:
    meta = _fields(raw).get("meta") if _QUOTED_KEY in raw else None
    return isinstance(meta, dict) and KEY in meta


def digest(data: bytes) -> str:
    """A checksum of the lines that count, apart from those that corrections added."""
    return _checksum(raw for _, raw in _live_lines(data) if not _is_added(raw))


def layout_digest(data: bytes) -> str:
    """A checksum of all the lines that count, with their numbers."""
    return _checksum(b"%d %s" % line for line in _live_lines(data))


def _checksum(parts: Iterable[bytes]) -> str:
    total = 0
    for part in parts:
        total = crc32(part, total)
    return f"{total:08x}"


def undo_reason(number: int) -> str:
    """The `void` of an undone entry. Undos are numbered, since the file does not show their order."""
    return f"undo {number}"


def undone_entries(data: bytes) -> dict[int, list[int]]:
    """The lines of each entry that was undone, by the number of its undo."""
    entries: dict[int, list[int]] = {}
    for number, raw in data_lines(data):
        if b"undo" not in raw or KEY in (fields := _fields(raw)):  # a correction may give any reason
            continue
        if match := _UNDO_REASON.fullmatch(void_reason(fields) or ""):
            entries.setdefault(int(match[1]), []).append(number)
    return entries


class Trail:
    """What the marks in a record say, up to line `until`."""

    def __init__(self, data: bytes, until: int | None = None) -> None:
        self._data = data
        self.marks: dict[int, Mark] = {}
        self.struck: dict[int, int] = {}
        """For each line that a correction struck out, that correction's number."""
        self.added: dict[int, int] = {}
        """For each line that a correction added, that correction's number."""
        for number, raw in _marked_lines(data):
            if until is not None and number > until:
                break
            fields = _fields(raw)
            if void_reason(fields) is not None:
                self._add_mark(self.struck, number, fields.get(KEY))
            if isinstance(meta := fields.get("meta"), dict):
                self._add_mark(self.added, number, meta.get(KEY))

    def _add_mark(self, lines: dict[int, int], number: int, value: object) -> None:
        if mark := read_mark(value):
            lines[number] = mark.number
            if mark.why or mark.number not in self.marks:
                self.marks[mark.number] = mark

    def struck_by(self, mark: Mark) -> list[int]:
        return [line for line, number in self.struck.items() if number == mark.number]

    def added_by(self, mark: Mark) -> list[int]:
        return [line for line, number in self.added.items() if number == mark.number]

    @property
    def undos(self) -> dict[int, Mark]:
        """The reverts that `undo` made, by the number of the undo."""
        return {mark.undo.number: mark for mark in self.marks.values() if mark.undo}

    @property
    def next_number(self) -> int:
        return max(self.marks, default=0) + 1

    @property
    def standing(self) -> list[Mark]:
        """The corrections that have not been taken back, oldest first."""
        reverted = {mark.reverts for mark in self.marks.values()}
        return [self.marks[number] for number in sorted(self.marks) if number not in reverted]

    @property
    def latest(self) -> Mark | None:
        """The correction that a revert would take back."""
        return next((mark for mark in reversed(self.standing) if not mark.reverts), None)

    @property
    def just_made(self) -> Mark | None:
        """The latest correction, if no entry made since is still in the record."""
        latest = self.latest
        return latest if latest and latest.digest == digest(self._data) else None

    @property
    def renamed(self) -> set[int]:
        """The lines that were struck out only to be written again with other names."""
        return {line for line, number in self.struck.items() if self.marks[number].renames}


def own_note(line: Line) -> str:
    """The line's `note`, without what corrections have added to it."""
    if not (line.meta or {}).keys() & {KEY, *NOTE_ADDED}:
        return line.note or ""
    return re.split(f"(?:^|; )(?:{'|'.join(get_args(AddedNote))}): ", line.note or "")[0]
