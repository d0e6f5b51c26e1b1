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
