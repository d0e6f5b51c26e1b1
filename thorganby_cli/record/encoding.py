"""Turning bytes into text. Input is UTF-8, or UTF-16 with a byte-order mark.

Bad bytes are kept as lone surrogates, so that they are reported on their line and written back unchanged.
"""

import codecs
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

_UTF8 = "utf-8"


class Encoding(Struct, frozen=True):
    """How a file was saved."""

    name: str = _UTF8
    mark: bytes = b""
    errors: str = "surrogateescape"
    """The error handler that keeps its bad bytes."""
    truncated: bool = False
    """Whether it ends in half a UTF-16 code unit, as it may after a crash."""


def decode(data: bytes) -> tuple[str, Encoding]:
    """Return the text, without its mark, and the encoding. Half a code unit is padded with a zero byte."""
    if data.isascii():  # as most records are: this saves the import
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
    """Return the file as UTF-8 with no mark and LF line ends. Bad bytes stay bad, on the same line."""
    if not data[:1].isascii():  # it may start with a mark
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
            text = decoder.decode(b"", final=True)  # it would wait for three bytes, but a line can be shorter
        if text:
            yield text
    yield decoder.decode(b"", final=True)


def _on_bad_bytes(error: Any) -> tuple[str | bytes, int]:
    """Keep bad UTF-8, to be refused. In UTF-16, replace the bad character."""
    return codecs.lookup_error("surrogateescape" if error.encoding == _UTF8 else "replace")(error)
