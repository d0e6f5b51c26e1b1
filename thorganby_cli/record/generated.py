"""The mark that keeps a generated or made-up game from counting as a playtest."""

import re

from msgspec.structs import replace

from thorganby_cli.engine.lines import Header
from thorganby_cli.record.encoding import as_utf8

GENERATED = "generated"
_COMMENT = re.compile(rb"^[^\S\n]*+(?:#|//).*(?:generated game|made-up)", re.IGNORECASE | re.MULTILINE)


def is_marked(header: Header) -> bool:
    return GENERATED in (header.meta or ())


def marked(header: Header) -> Header:
    """Return the header with the mark in its `meta`, which an export keeps although it drops comments."""
    return replace(header, meta={GENERATED: True, **(header.meta or {})})


def says_generated(comment: bytes) -> bool:
    return bool(_COMMENT.match(comment))


def is_generated(data: bytes, header: Header, header_number: int) -> bool:
    """Whether the header, or a comment above it, marks the game as generated."""
    if is_marked(header):
        return True
    text = as_utf8(data)
    comment = _COMMENT.search(text)
    return comment is not None and text.count(b"\n", 0, comment.start()) < header_number - 1
