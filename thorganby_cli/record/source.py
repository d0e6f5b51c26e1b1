"""Reading a file or a pipe, and splitting it into physical lines."""

import io
import os
import re
import sys
from collections.abc import Iterator
from functools import partial
from typing import IO

from thorganby_cli.engine.diagnostics import CannotRun, Refusal
from thorganby_cli.record.damage import with_cause
from thorganby_cli.record.encoding import as_utf8, decode_stream

LARGEST_RECORD = 16 << 20
LONGEST_LINE = 256 << 10
STANDARD_INPUT = "-"
LINE_END = re.compile(r"\r\n?|\n")

_CHUNK = 64 << 10
_BRACE = ord("{")
_UNCLOSED = rb"\s*\{(?!.*\}\s*+(#|//))"  # an object with no comment after it
# Blank lines and short ASCII comments, which cannot have an error. The bound keeps re's stack small.
_FILLER = re.compile(rb"(?:\n++|[ \t]{0,999}+(?:(?:#|//)[\t -~]{0,999}+)?\n){0,999}")


def read_stream(stream: IO[bytes]) -> bytes:
    """Read the whole stream, or just enough to know that it is too large."""
    data = stream.read(_CHUNK)  # asking for the limit at once would allocate it for every small file
    return data if len(data) < _CHUNK else data + stream.read(LARGEST_RECORD + 1 - _CHUNK)


def read_file(path: str) -> bytes:
    try:
        if path == STANDARD_INPUT:
            return read_stream(sys.stdin.buffer) if sys.stdin else b""
        with open(path, "rb") as stream:
            return read_stream(stream)
    except OSError as error:
        why = "Is a directory" if os.path.isdir(path) else error.strerror  # Windows says "Permission denied"
        raise CannotRun(f"cannot read {path}: {why}") from None


def is_missing(path: str) -> bool:
    """Whether the path does not exist. Any other error is left for the read to report."""
    try:
        os.stat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False


def numbered_lines(data: bytes) -> Iterator[tuple[int, bytes]]:
    return enumerate(io.BytesIO(as_utf8(data)), 1)


def data_lines(data: bytes, until: int | None = None) -> Iterator[tuple[int, bytes]]:
    """Yield numbered lines up to `until`, skipping runs of blank lines and comments, which can be huge."""
    text = as_utf8(data)
    stream, number = io.BytesIO(text), 0
    for raw in stream:
        number += 1
        if until is not None and number > until:
            return
        yield number, raw
        if raw[0] != _BRACE and (filler := _FILLER.match(text, stream.tell())):
            number += filler[0].count(b"\n")
            stream.seek(filler.end())


def data_line_numbers(data: bytes) -> Iterator[int]:
    return (number for number, _ in data_lines(data))


def arriving_lines(stream: io.BufferedIOBase) -> Iterator[str]:
    """Yield each line of a pipe as soon as it is complete. An overlong line is cut short."""
    rest, after_cr, overlong = "", False, False
    # A text stream would hold back a line that ends in CR, to see whether LF follows.
    for text in decode_stream(iter(partial(stream.read1, _CHUNK), b"")):
        *lines, rest = LINE_END.split(rest + (text.removeprefix("\n") if after_cr else text))
        after_cr = text.endswith("\r")
        yield from lines[overlong:]  # without the end of a line that was cut short
        overlong = overlong and not lines
        if len(rest) > LONGEST_LINE and not overlong:
            yield rest
            overlong = True
        rest = "" if overlong else rest
    if rest:
        yield rest


def line_count(data: bytes) -> int:
    text = as_utf8(data)
    return text.count(b"\n") + (text[-1:] not in (b"", b"\n"))


def oversize_line(data: bytes) -> int | None:
    """Return the number of the line on which the record exceeds its size limit, or None."""
    return as_utf8(data[:LARGEST_RECORD]).count(b"\n") + 1 if len(data) > LARGEST_RECORD else None


class Oversize(Refusal):
    """A whole file is too large. The line on which it passes the limit is not at fault."""


def oversize() -> Refusal:
    return Oversize("too-large", f"the file is larger than {LARGEST_RECORD >> 20} MiB", limit=LARGEST_RECORD)


def decoded(raw: bytes) -> str:
    try:
        return _decoded(raw.removesuffix(b"\n"))
    except Refusal as refusal:
        raise with_cause(refusal, raw) from None


def _decoded(raw: bytes) -> str:
    if len(raw) > LONGEST_LINE:
        raise Refusal("too-large", f"the line is longer than {LONGEST_LINE >> 10} KiB", limit=LONGEST_LINE)
    if b"\0" in raw:
        message = "the line has zero bytes: the file is UTF-32, UTF-16 without a mark, or not text at all"
        raise Refusal("bad-encoding", message)
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data" and re.match(_UNCLOSED, raw):
            raise cut_off() from None
        message = f"byte {error.start + 1} of the line (0x{raw[error.start]:02X}) is not UTF-8"
        raise Refusal("bad-encoding", message, byte=error.start + 1) from None


def cut_off() -> Refusal:
    help = [
        "if the object goes on in the next line, join the lines: a record has one object on each",
        "if a crash cut it off, strike it out with `thorganby fix --void` and enter it again",
    ]
    return Refusal("bad-json", "the line ends before its object does", help=help)
