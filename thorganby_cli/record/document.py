"""A record as text to edit. Every byte that an edit does not touch stays as it was."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import Any

from thorganby_cli.engine.diagnostics import CannotRun, Refusal
from thorganby_cli.engine.lines import Line
from thorganby_cli.record.reader import as_json, encode
from thorganby_cli.record.source import LINE_END, LONGEST_LINE, decode, decoded
from thorganby_cli.record.syntax import is_a_reason, is_data, locate_object, void_reason
from thorganby_cli.record.trail import KEY, Mark, as_field, split_comment

_BLOCK = 4096  # characters
_UNWRITABLE = "[\0\ud800-\udfff]"
_VOID_COMMENT = r'# void "(?:[^"\\]|\\.)*+": '
_LONGEST_COMMENT = LONGEST_LINE // 8  # in characters, of up to four bytes each


class Document:
    """A record that is being edited. Line numbers refer to the file as it was read, even after insertions."""

    def __init__(self, data: bytes) -> None:
        text, self._encoding = decode(data)
        last = max(text.rfind("\n"), text.rfind("\r"))
        self._newline = "\n" if last < 0 else "\r\n" if text.endswith("\r\n", 0, last + 1) else text[last]
        self._text = text if last == len(text) - 1 else text + self._newline
        self._length = _line_ends(self._text)
        self._starts: dict[int, list[int]] = {}
        self._changed: dict[int, str] = {}
        self._inserted: dict[int, list[str]] = {}
        self._removed: set[int] = set()

    def __len__(self) -> int:
        return self._length

    @cached_property
    def _blocks(self) -> list[tuple[int, int]]:
        """A sparse index of (line number, offset). Indexing each of millions of lines would take seconds."""
        blocks, number, start = [(1, 0)], 1, 0
        while end := LINE_END.search(self._text, start + _BLOCK):
            number, start = number + _line_ends(self._text[start : end.end()]), end.end()
            blocks.append((number, start))
        return blocks

    def _start(self, number: int) -> int:
        if number > self._length:
            return len(self._text)
        first, start = self._blocks[bisect_right(self._blocks, (number, len(self._text))) - 1]
        if first not in self._starts:
            ends = LINE_END.finditer(self._text, start, start + _BLOCK)
            self._starts = {first: [start, *map(re.Match.end, ends)]}
        return self._starts[first][number - first]

    def _as_read(self, number: int) -> str:
        return self._text[self._start(number) : self._start(number + 1)].rstrip("\r\n")

    def text(self, number: int) -> str:
        return self._changed[number] if number in self._changed else self._as_read(number)

    def raw(self, number: int) -> bytes:
        """The line as UTF-8, which is what the reader expects."""
        return self.text(number).encode("utf-8", self._encoding.errors)

    def fields(self, number: int) -> dict[str, Any] | None:
        """The line's object, even if struck out, or None for a comment. A broken line is refused."""
        text = decoded(self.raw(number))
        return locate_object(text)[0] if is_data(text) else None

    def is_live(self, number: int) -> bool:
        """Whether the referee reads the line, valid or not: it is neither a comment nor struck out."""
        try:
            fields = self.fields(number)
        except Refusal:
            return True
        return fields is not None and not is_a_reason(void_reason(fields) or "")

    def insert(self, before: int, line: Line) -> None:
        text = as_json(line)
        if len(text.encode()) > LONGEST_LINE:
            raise CannotRun(f"a line would be longer than {LONGEST_LINE >> 10} KiB, so nothing was written")
        self._inserted.setdefault(before, []).append(text)

    def append(self, line: Line) -> None:
        self.insert(len(self) + 1, line)

    def append_comment(self, text: str) -> None:
        self._inserted.setdefault(len(self) + 1, []).extend(_as_comments(text))

    def remove(self, number: int) -> None:
        """Delete a line. What a user entered is struck out instead."""
        self._removed.add(number)

    def strike(self, number: int, why: str, mark: Mark | None = None) -> None:
        """Strike a line out. One that is not a JSON object cannot carry `void`, and becomes a comment."""
        text, marks = self.text(number), [as_field(mark)] if mark else []
        why = why if is_a_reason(why) else f"struck out: {why}"
        try:
            fields, _, end = locate_object(decoded(self.raw(number)))
            struck = text[: end - 1] + ",".join([_void(why, bool(fields)), *marks]) + text[end - 1 :]
            decoded(struck.encode())
        except Refusal:
            struck, *more = _as_comments(f"void {encode(why).decode()}: {text}")
            struck = " # ".join([struck, *marks])
            self._inserted.setdefault(number + 1, [])[:0] = more
        self._changed[number] = struck

    def restore(self, number: int) -> None:
        """Undo a `strike`, even if an editor has since reformatted or reordered the fields."""
        text, fields = self.text(number), self.fields(number)
        if fields is None:
            comment = split_comment(text)[0]
            if len(comment) > _LONGEST_COMMENT or not (lead := re.match(_VOID_COMMENT, comment)):
                raise CannotRun(
                    f"line {number} is too long to restore, or was edited: restore it in an editor"
                )
            self._changed[number] = comment[lead.end() :]
            return
        added = _void(void_reason(fields) or "", after_a_field=True)
        added += f",{as_field(fields[KEY])}" if KEY in fields else ""
        before, found, after = text.rpartition(added + "}")
        kept = {name: value for name, value in fields.items() if name not in ("void", KEY)}
        self._changed[number] = f"{before}}}{after}" if found else as_json(kept)
        if not self.is_live(number):
            raise CannotRun(f'line {number} has been edited since: take its "void" out in an editor')

    def encoded(self, texts: list[str]) -> bytes:
        """Encode lines with this file's encoding and line ends."""
        return "".join(text + self._newline for text in texts).encode(self._encoding.name)

    def to_bytes(self) -> bytes:
        parts, copied = [], 0
        for number in sorted({*self._changed, *self._inserted, *self._removed}):
            start = self._start(number)
            inserted = (new + self._newline for new in self._inserted.get(number, ()))
            parts += [self._text[copied:start], *inserted]
            if number in self._removed:
                copied = self._start(number + 1)
            else:
                parts.append(self.text(number))
                copied = start + len(self._as_read(number))
        parts.append(self._text[copied:])
        return self._encoding.mark + "".join(parts).encode(self._encoding.name, self._encoding.errors)


def _line_ends(text: str) -> int:
    return text.count("\r") + text.count("\n") - text.count("\r\n")


def _void(why: str, after_a_field: bool) -> str:
    comma = "," if after_a_field else ""
    return f'{comma}"void":{encode(why).decode()}'


def _as_comments(text: str) -> list[str]:
    text = re.sub(_UNWRITABLE, lambda match: _escaped(match[0]), text)
    return [f"# {text[at : at + _LONGEST_COMMENT]}" for at in range(0, len(text), _LONGEST_COMMENT)]


def _escaped(character: str) -> str:
    """Escape a zero byte, an undecodable byte or a lone surrogate, so that a comment can hold it."""
    is_byte = "\udc80" <= character <= "\udcff"
    return f"\\x{ord(character) & 0xFF:02x}" if is_byte else ascii(character)[1:-1]
