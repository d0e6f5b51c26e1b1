"""What a correction is asked to do, and reading that from what was typed."""

import re
from typing import Literal, cast, get_args

from msgspec import Struct

from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.names import Names, chosen
from thorganby_cli.engine.words import quoted
from thorganby_cli.record.document import Document

Action = Literal["with", "before", "void", "allow"]
_VERBS: dict[str, Action] = {"fix": "with", "insert": "before", "void": "void", "allow": "allow"}
"""The word for each action where it comes before the line's number."""
_LINE_NUMBER = re.compile("[0-9]{1,9}")


class LineEdit(Struct, frozen=True):
    """Replace a line `with` an entry, put one `before` it, `void` it, or `allow` what it breaks."""

    number: int
    action: Action
    entry: str = ""

    @property
    def takes_an_entry(self) -> bool:
        return self.action in ("with", "before")


class Options(Struct, frozen=True):
    """The reason for a correction, and what it may do to later lines."""

    why: str = ""
    allow_later: bool = False
    """Waive each later breach that can be waived."""
    reaim: bool = False
    """Point later lines at the new place of a piece that has moved."""
    shift_turns: bool = False
    """Give each later turn that is out of step to whoever is next."""


def read_edit(text: str) -> LineEdit | None:
    """Read `12 with ENTRY` or `fix 12 ENTRY`, and likewise the other actions. The entry may be missing."""
    match text.strip().split(maxsplit=2):
        case [number, action, *entry] if _LINE_NUMBER.fullmatch(number) and action in get_args(Action):
            return LineEdit(int(number), cast(Action, action), *entry)
        case [verb, number, *entry] if _LINE_NUMBER.fullmatch(number) and verb in _VERBS:
            return LineEdit(int(number), _VERBS[verb], *entry)
    return None


def check_edits(document: Document, edits: list[LineEdit]) -> None:
    """Refuse an edit of a line that it cannot apply to, and two edits of the same line."""
    changed = set()
    for edit in edits:
        number, inserts = edit.number, edit.action == "before"
        if not 1 <= number <= len(document) + inserts:
            raise CannotRun(f"there is no line {number}: the record ends at line {len(document)}")
        if inserts:
            continue
        if not document.is_live(number):
            raise CannotRun(f"line {number} is blank, a comment or already struck out")
        if number in changed:
            raise CannotRun(f"line {number} is changed twice")
        changed.add(number)


def read_renames(pairs: list[str], known: Names) -> dict[str, str]:
    """The new name for each player, from texts such as `Bo=Bob`."""
    names: dict[str, str] = {}
    for pair in pairs:
        if "=" not in pair:
            raise CannotRun(f"{quoted(pair)} is not OLD=NEW")
        splits = [(pair[:at], pair[at + 1 :]) for at, sign in enumerate(pair) if sign == "="]
        typed, new = next((split for split in splits if known.matches(split[0])), splits[0])
        if (old := chosen(known, typed)) in names:
            raise CannotRun(f"{old} is given two new names")
        if new.strip() == old:
            raise CannotRun(f"{old} has that name already")
        names[old] = new.strip()
    return names
