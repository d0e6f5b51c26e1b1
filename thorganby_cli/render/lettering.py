"""Fitting text into a box by wrapping and shrinking it. No text is cut, and no word is broken.

Lengths are in millimetres, except for those in ems, which are multiples of the font size.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from unicodedata import normalize

from markupsafe import Markup, escape
from msgspec import Struct

from thorganby_cli.render.svg import printable
from thorganby_cli.render.text import display_width

LEGIBLE = 1.8
"""The smallest font size that is easy to read: about 5 points."""

_LINE_HEIGHT, _ASCENT = 1.12, 0.88
_SHRINK = 0.96
_ROUNDING = 1e-9
_BEFORE_WRAPPING = 0.7  # a lone phrase, such as a name, shrinks this far to stay on one line
_PAGE_WIDTH, _CELL_PADDING = 184, 2.4  # as in sheets.css
_COLUMN_EMS = 23  # a column of the player aid, less room for a footnote sign and a comma

# Upper bounds for Helvetica, Arial and Liberation Sans, plain or bold, which all have the same widths.
_EMS = {
    character: ems
    for ems, characters in {
        0.28: " ',./I\\ijl|·",
        0.39: "!()-:;[]`ft*r{}",
        0.56: '"z#$0123456789J_aceksvxy†‡',
        0.62: "+<=>^~\u00d7?FLTZbdghnopqu",
        0.73: "EPSVXY&ABCDHKNRU",
        0.89: "GOQwM%m",
    }.items()
    for character in characters
}
_OTHER_EMS = 1.05

# A line may end after a space, after a hyphen between words, or before a Chinese or Japanese character.
_SPACE = re.compile(r"(?<= )(?! )")
_BREAK = re.compile(rf"{_SPACE.pattern}|(?<=\w-)(?=[^\W\d])|(?<=\w)(?=[\u3041-\u30fa\u4e00-\u9fff])")


class Paragraph(Struct, frozen=True):
    """Text to fit. Each phrase stays on one line if it can, and `size` is the largest font size wanted."""

    phrases: tuple[str, ...]
    size: float
    bold: bool = False


class TextLine(Struct, frozen=True):
    text: str
    baseline: float
    size: float
    bold: bool


def ems(text: str) -> float:
    """Return an upper bound on the text's width, in ems."""
    letters = normalize("NFD", printable(text).rstrip(" "))
    return sum(_EMS.get(letter, _OTHER_EMS) for letter in letters if letter in _EMS or display_width(letter))


def _widest_word(text: str) -> float:
    return max(map(ems, _BREAK.split(text)))


@lru_cache(maxsize=256)
def set_in_box(paragraphs: tuple[Paragraph, ...], width: float, height: float) -> list[TextLine]:
    """Wrap and shrink the paragraphs until they fit. Baselines are measured from the middle of the box.

    To save height, no paragraph shrinks below `LEGIBLE` until all of them have reached it.
    """
    limits = [_largest_size(paragraph, width) for paragraph in paragraphs]
    largest, scale = max(paragraph.size for paragraph in paragraphs), 1.0
    while True:
        lines, used = [], 0.0
        for paragraph, limit in zip(paragraphs, limits, strict=True):
            size = min(max(paragraph.size * scale, min(LEGIBLE, largest * scale)), limit)
            for text in _wrapped(paragraph.phrases, width / size + _ROUNDING):
                lines.append((text, used + _ASCENT * size, size, paragraph.bold))
                used += _LINE_HEIGHT * size
        if used <= height:
            return [TextLine(text, baseline - used / 2, size, bold) for text, baseline, size, bold in lines]
        scale *= _SHRINK


def _largest_size(paragraph: Paragraph, width: float) -> float:
    text = " ".join(paragraph.phrases)
    on_one_line = width / max(ems(text), 1)
    if len(paragraph.phrases) == 1 and on_one_line >= _BEFORE_WRAPPING * paragraph.size:
        return on_one_line
    return width / max(_widest_word(text), 1)


def _wrapped(phrases: tuple[str, ...], room: float) -> Iterator[str]:
    pieces = [f"{line} " for phrase in phrases for line in phrase.split("\n")]
    for gap in (_SPACE, _BREAK):
        pieces = [part for piece in pieces for part in (gap.split(piece) if ems(piece) > room else [piece])]
    line = ""
    for piece in filter(None, pieces):
        if line and ems(line + piece) > room:
            yield line.rstrip(" ")
            line = ""
        line += piece
    yield line.rstrip(" ")


def unbroken(text: str) -> Markup:
    """Escape the text, and shrink any word that is too wide for a column of the page."""
    smaller = Markup('<span style="font-size:{:.3f}em">{}</span>')
    return Markup().join(
        smaller.format(_COLUMN_EMS / ems(word), printable(word))
        if ems(word) > _COLUMN_EMS
        else printable(word)
        for word in _BREAK.split(text)
    )


class FittedTable:
    """Writes the rows of an HTML table, and measures their cells so that the print can shrink to fit."""

    def __init__(self) -> None:
        self._widest_words: list[list[float]] = []

    def row(self, *cells: object, tag: str = "td") -> Markup:
        contents = [escape(printable(cell)) for cell in cells]
        self._widest_words.append([_widest_word(content.striptags()) for content in contents])
        tagged = (Markup("<{0}>{1}</{0}>").format(tag, content) for content in contents)
        return Markup("<tr>{}</tr>").format(Markup().join(tagged))

    def font_size(self) -> float:
        """The largest font size at which the widest word of every column fits across the page."""
        widths = [min(max(column), _COLUMN_EMS + 1) for column in zip(*self._widest_words, strict=True)]
        return (_PAGE_WIDTH - _CELL_PADDING * len(widths)) / sum(widths)
