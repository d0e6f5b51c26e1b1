"""Reading a file or a pipe, and splitting it into physical lines.

Input is UTF-8, or UTF-16 with a byte-order mark. Bad bytes are kept as lone surrogates, so that they are
reported on their line and written back unchanged.
"""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any

from msgspec import Struct

from thorganby_cli.engine.diagnostics import CannotRun, Refusal

_UTF8 = "utf-8"
_AS_TEXT = "save it again as plain text (in Notepad: File, Save as, Encoding: UTF-8)"
_NO_CONTROLS = rb"[^\x00-\x08\x0e-\x1f]*+"

# Each is a pattern for the start of a line, a message and a remedy.
_KNOWN_DAMAGE = (
    (
        rb"(?:<{7,}|>{7,}|\|{7,})(?: |\s*\Z)|={7}\s*\Z",
        "the line marks a merge conflict: two versions of the file were joined",
        "keep the lines of one version, and delete the other's and every <<<<<<<, ======= and >>>>>>> line",
    ),
    (
        rb'"\{""|"[^"=]*+=[^"]*+""|"(?:#|//).*"[,;\s]*\Z|[,;]{2,}\s*\Z|sep=.\s*\Z',
        "the file was saved by a spreadsheet, which adds quotes and separators of its own",
        "go back to the original, or copy the cells into a text editor and save it there",
    ),
    (
        rb"\{\\rtf",
        "the file was saved as rich text (RTF), not as plain text",
        "in TextEdit choose Format, Make Plain Text; in WordPad or Word, save it as plain text (UTF-8)",
    ),
    (
        rb"PK\x03\x04",
        "the file is not text: it is a zip archive, such as a Word document (.docx) or a spreadsheet (.xlsx)",
        f"unpack it, or open it in the program that made it and {_AS_TEXT}",
    ),
    (
        rb"\xd0\xcf\x11\xe0",
        "the file is not text: it is a Word document (.doc) or a spreadsheet (.xls)",
        f"open it in the program that made it and {_AS_TEXT}",
    ),
    (rb"%PDF-", "the file is a PDF, not plain text", "use the text file from which it was printed"),
    (rb"\x1f\x8b", "the file is not text: it is compressed with gzip", "unpack it first"),
    (
        rb"(?i)\s*<(?:!doctype |html\b|\?xml )",
        "the file is a web page or XML, not plain text",
        "if it was downloaded, fetch the raw file; if a word processor saved it, save it as plain text",
    ),
    (
        # UTF-16 and UTF-32 have no more than three zero bytes in a row.
        rb"%s(?:\x00{4}\x00*+%s|\x00++)\Z" % (_NO_CONTROLS, _NO_CONTROLS),
        "the line has zero bytes in place of text, as a crash or a power cut leaves in a file being saved",
        "take them out (in a record, with `thorganby fix --void`), and enter again whatever is missing",
    ),
)
LARGEST_RECORD = 16 << 20
LONGEST_LINE = 256 << 10
STANDARD_INPUT = "-"
LINE_END = re.compile(r"\r\n?|\n")

_CHUNK = 64 << 10
_BRACE = ord("{")
_UNCLOSED = rb"\s*\{(?!.*\}\s*+(#|//))"  # an object with no comment after it
# Blank lines and short ASCII comments, which cannot have an error. The bound keeps re's stack small.
_FILLER = re.compile(rb"(?:\n++|[ \t]{0,999}+(?:(?:#|//)[\t -~]{0,999}+)?\n){0,999}")


class Encoding(Struct, frozen=True):
    """How a file was saved."""

    name: str = _UTF8
    mark: bytes = b""
    errors: str = "surrogateescape"
    """The error handler that keeps the file's bad bytes."""
    truncated: bool = False
    """Whether the file ends in half a UTF-16 code unit, as it may after a crash."""


def decode(data: bytes) -> tuple[str, Encoding]:
    """Return the text, without a byte-order mark, and its encoding. Half a code unit is padded with 0."""
    if data.isascii():  # most records are, and need not wait for the import
        return data.decode(), Encoding()
    import webencodings

    name = webencodings.decode(data[:3], _UTF8)[1].name
    mark = "\ufeff".encode(name)
    if name == _UTF8:
        encoding = Encoding(name, mark if data.startswith(mark) else b"")
    else:
        encoding = Encoding(name, mark, "surrogatepass", truncated=len(data) % 2 == 1)
    text, _ = webencodings.decode(data + b"\0" if encoding.truncated else data, _UTF8, encoding.errors)
    return text, encoding


def as_utf8(data: bytes) -> bytes:
    """Return the file as UTF-8 with LF line ends and no byte-order mark. Bad bytes stay on their line."""
    if not data[:1].isascii():  # the file may start with a byte-order mark
        text, encoding = decode(data)
        if encoding.truncated:
            data = text[:-1].encode(_UTF8, encoding.errors) + b"\xff"
        else:
            data = text.encode(_UTF8, encoding.errors)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data


def decode_stream(chunks: Iterable[bytes]) -> Iterator[str]:
    """Yield the text of each chunk as soon as it arrives."""
    import webencodings

    codecs.register_error(__name__, _on_bad_bytes)
    decoder = webencodings.IncrementalDecoder(_UTF8, errors=__name__)
    for chunk in chunks:
        text = decoder.decode(chunk)
        if not decoder.encoding and chunk.endswith((b"\n", b"\r")):
            # The decoder waits for three bytes to find a byte-order mark, but a line can be shorter.
            text = decoder.decode(b"", final=True)
        if text:
            yield text
    yield decoder.decode(b"", final=True)


def _on_bad_bytes(error: Any) -> tuple[str | bytes, int]:
    """Keep bad UTF-8 so that its line is refused later. In UTF-16, replace the bad character."""
    return codecs.lookup_error("surrogateescape" if error.encoding == _UTF8 else "replace")(error)


def with_cause(refusal: Refusal, *lines: bytes) -> Refusal:
    """Return the refusal, reworded to name the cause if one of the lines shows known damage."""
    for raw in lines:
        for pattern, message, help in _KNOWN_DAMAGE:
            if re.match(pattern, raw):
                return Refusal(refusal.code, message, help=[help], **refusal.data)
    return refusal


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
