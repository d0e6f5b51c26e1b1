"""A record as text to edit. Every byte that an edit does not touch stays as it was."""

import re
from typing import Any

from thorganby_cli.core.diagnostics import Refusal
from thorganby_cli.core.lines import Line
from thorganby_cli.record.reader import as_json, encode
from thorganby_cli.record.source import LONGEST_LINE, decoded, encoding_of
from thorganby_cli.record.syntax import is_data, locate_object, void_reason

_LINES = re.compile(r"([^\r\n]*)(\r\n|\r|\n)|([^\r\n]+)")
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")
_LONGEST_COMMENT = LONGEST_LINE // 8  # in characters, of up to four bytes each


class Document:
    """Lines keep the numbers that they had when it was read, whatever is inserted."""

    def __init__(self, data: bytes) -> None:
        self._mark, self._encoding = encoding_of(data)
        body = data[len(self._mark) :]
        self._errors = "surrogateescape"
        if self._encoding != "utf-8":
            self._errors = "surrogatepass"
            body += b"\0" * (len(body) % 2)  # completes a character that a crash cut in half
        found = _LINES.findall(body.decode(self._encoding, self._errors))
        self._texts: list[str] = [ended or last for ended, _, last in found]
        self._ends: list[str] = [end for _, end, _ in found]
        self._newline = next((end for end in reversed(self._ends) if end), "\n")
        self._inserted: dict[int, list[str]] = {}

    def __len__(self) -> int:
        return len(self._texts)

    def text(self, number: int) -> str:
        return self._texts[number - 1]

    def raw(self, number: int) -> bytes:
        """The line as the reader takes it."""
        return self.text(number).encode("utf-8", self._errors)

    def fields(self, number: int) -> dict[str, Any] | None:
        """The line's object as typed, struck out or not; None for a comment. A broken line is refused."""
        text = decoded(self.raw(number))
        return locate_object(text)[0] if is_data(text) else None

    def is_live(self, number: int) -> bool:
        """Whether the referee reads the line, be it sound or not."""
        try:
            fields = self.fields(number)
        except Refusal:
            return True
        return fields is not None and void_reason(fields) is None

    def insert(self, before: int, line: Line) -> None:
        self._inserted.setdefault(before, []).append(as_json(line))

    def append(self, line: Line) -> None:
        self.insert(len(self) + 1, line)

    def strike(self, number: int, why: str) -> None:
        """Strike a line out. One that is not a JSON object cannot carry `void`, and becomes a comment."""
        text = self.text(number)
        try:
            fields, _, end = locate_object(decoded(self.raw(number)))
            struck = text[: end - 1] + _void(why, bool(fields)) + text[end - 1 :]
            decoded(struck.encode())
        except Refusal:
            text = _UNWRITABLE.sub(lambda match: _escaped(match[0]), f"void {encode(why).decode()}: {text}")
            struck, *more = (
                f"# {text[at : at + _LONGEST_COMMENT]}" for at in range(0, len(text), _LONGEST_COMMENT)
            )
            self._inserted.setdefault(number + 1, [])[:0] = more
        self._texts[number - 1] = struck

    def restore(self, number: int, why: str) -> None:
        """Take back a `strike`."""
        before, _, after = self.text(number).rpartition(_void(why, True))
        self._texts[number - 1] = before + after

    def to_bytes(self) -> bytes:
        parts: list[str] = []
        for number, (text, end) in enumerate(zip(self._texts, self._ends, strict=True), 1):
            parts += (new + self._newline for new in self._inserted.get(number, ()))
            parts.append(text + (end or self._newline))
        parts += (new + self._newline for new in self._inserted.get(len(self) + 1, ()))
        return self._mark + "".join(parts).encode(self._encoding, self._errors)


def _void(why: str, after_a_field: bool) -> str:
    return f'{"," * after_a_field}"void":{encode(why).decode()}'


def _escaped(character: str) -> str:
    """A zero or undecodable byte, or half of a UTF-16 pair, in a form that a comment can hold."""
    is_byte = "\udc80" <= character <= "\udcff"
    return f"\\x{ord(character) & 0xFF:02x}" if is_byte else ascii(character)[1:-1]
