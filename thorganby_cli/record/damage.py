"""Recognising damage that another program or a crash has done to a file."""

import re

from thorganby_cli.engine.diagnostics import Refusal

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


def with_cause(refusal: Refusal, *lines: bytes) -> Refusal:
    """Return the refusal, reworded to name the cause if one of the lines shows known damage."""
    for raw in lines:
        for pattern, message, help in _KNOWN_DAMAGE:
            if re.match(pattern, raw):
                return Refusal(refusal.code, message, help=[help], **refusal.data)
    return refusal
