"""Laying out plain text by the columns that it takes on a terminal."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import count, zip_longest
from unicodedata import normalize

# Controls, line separators, marks that reorder text, and bytes of a file name that were not text.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_FIRST_COMBINING_MARK = "\u0300"
_WIDEST_PROSE = 100
_LEAST_ROOM = 20
_GAP = "  "
_COLUMN_GAP = 2


class Heading(str):
    """A line that a terminal may show in bold. No style carries meaning that the words lack."""


class Faint(str):
    """A less important line, which a terminal may dim."""


class Bad(str):
    """A line that reports an error."""


class Caution(str):
    """A line that warns."""


def visible(text: str) -> str:
    """Escape each character that a terminal would treat as a control."""
    return text if text.isprintable() else re.sub(_UNSAFE, lambda match: ascii(match[0])[1:-1], text)


def display_width(text: str) -> int:
    """Count the terminal columns that the text takes."""
    text = visible(text)
    if _is_one_column_each(text):
        return len(text)
    import wcwidth

    return wcwidth.width(text)


def _is_one_column_each(text: str) -> bool:
    """True of ASCII, and of such text as `José` and `§4`, which can do without the slow import of wcwidth."""
    return text.isascii() or max(text) < _FIRST_COMBINING_MARK


def _graphemes(text: str) -> Iterable[str]:
    if _is_one_column_each(text):
        return text
    import wcwidth

    return wcwidth.iter_graphemes(text)


def padded(text: str, width: int, right: bool = False) -> str:
    space = " " * (width - display_width(text))
    return space + text if right else text + space


def split_to_width(text: str, width: int) -> Iterator[str]:
    """Split the text into parts no wider than `width`, never inside an emoji or before an accent."""
    start = end = used = 0
    for grapheme in _graphemes(text):
        used += (step := display_width(grapheme))
        if used > width and end > start:
            yield text[start:end]
            start, used = end, step
        end += len(grapheme)
    yield text[start:]


def clipped(text: str, width: int, mark: str = "...") -> str:
    return text if display_width(text) <= width else next(split_to_width(text, width - len(mark))) + mark


def wrapped_json(json: str, width: int, most: int) -> list[str]:
    """Wrap JSON into at most `most` rows, breaking after a comma where there is one."""
    width = max(width, _LEAST_ROOM)
    rows: list[str] = []
    while display_width(json) > width and len(rows) < most - 1:
        row = next(split_to_width(json, width))
        rows.append(row[: row.rfind(",") + 1] or row)
        json = json[len(rows[-1]) :]
    return [*rows, clipped(json, width)]


def wrapped(text: str, width: int, lead: str = "", hang: str | None = None) -> list[str]:
    """Wrap a paragraph after `lead`. Later lines start with `hang`, or else line up with the first."""
    # textwrap counts characters, not columns, and wcwidth.wrap takes quadratic time over a long word.
    hang = " " * display_width(lead) if hang is None else hang
    width = max(min(width, _WIDEST_PROSE), display_width(hang) + _LEAST_ROOM)
    if display_width(lead + text) <= width:
        return [(lead + text).rstrip(" ")]
    room = width - display_width(hang)
    lines, line, used, gap = [], lead, display_width(lead), ""
    for word in text.split(" "):
        for piece in split_to_width(word, room) if display_width(word) > room else (word,):
            if gap and used + 1 + display_width(piece) > width:
                lines.append(line.rstrip(" "))
                line, used, gap = hang, display_width(hang), ""
            line += gap + piece
            used += len(gap) + display_width(piece)
            gap = " "
    return [*lines, line]


def paragraphs(texts: Iterable[str], width: int, lead: str = "", hang: str | None = None) -> list[str]:
    """Wrap each text, and keep its style."""
    return [type(text)(line) for text in texts for line in wrapped(text, width, lead, hang)]


def text_table(
    rows: Sequence[Sequence[str]], width: int, right: Container[int] = (), indent: str = ""
) -> list[str]:
    """Align rows in columns. `right` lists those to align right. The last column wraps, unless listed."""
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = [padded(cell, widths[index], index in right) for index, cell in enumerate(row)]
        if len(row) - 1 in right:
            lines.append((indent + _GAP.join(cells)).rstrip(" "))
        else:
            lines += wrapped(row[-1], width, indent + _GAP.join([*cells[:-1], ""]))
    return lines


def stacked(blocks: Iterable[list[str]]) -> list[str]:
    """Join the blocks that are not empty, with a blank line between them."""
    return [line for block in blocks if block for line in ("", *block)][1:]


def side_by_side(blocks: Iterable[list[str]], width: int, gap: int = 3) -> list[str]:
    """Lay the blocks out in rows, as many to a row as fit."""
    rows: list[list[str]] = []
    for block in filter(None, blocks):
        start = max(map(display_width, rows[-1])) + gap if rows else width
        if start + max(map(display_width, block)) > width:
            rows.append(block)
            continue
        pairs = zip_longest(rows[-1], block, fillvalue="")
        rows[-1] = [type(left)((padded(left, start) + right).rstrip(" ")) for left, right in pairs]
    return stacked(rows)


def styled(style: type[str], lines: Iterable[str]) -> list[str]:
    return [style(line) for line in lines]


def tags_for(names: list[str]) -> list[str]:
    """Each name's initial. Names that share one add a letter that differs: Mark is Mk, and Maria Mi."""
    spelled = ["".join(filter(str.isalnum, normalize("NFC", name).title())) or name for name in names]
    tags: list[str] = []
    for seat, name in enumerate(spelled):
        rivals = [other for other in spelled[:seat] + spelled[seat + 1 :] if other[0] == name[0]]
        tags.append(_with_second_letter(name, rivals, tags) if rivals else name[0])
    return tags


def _with_second_letter(name: str, rivals: list[str], taken: list[str]) -> str:
    def shared(place: int) -> tuple[int, bool]:
        """The sort key of a letter: best is one that no rival has in that place, and that starts a word."""
        return sum(rival[place : place + 1] == name[place] for rival in rivals), name[place].islower()

    for place in sorted(range(1, len(name)), key=shared):
        if (tag := name[0] + name[place]) not in taken:
            return tag
    return next(tag for number in count(1) if (tag := f"{name[0]}{number}") not in taken)


def breadth(block: list[str]) -> int:
    return max(map(display_width, block), default=0)


def packed(blocks: Iterable[list[str]], width: int, height: int) -> tuple[list[str], int]:
    """Lay the blocks out in columns, in as few lines as possible. Also return how many did not fit."""
    sized = [(block, breadth(block)) for block in blocks if block]
    columns, left_out = _columns(sized, width, height)
    if not left_out:
        lowest = max((len(block) for block, _ in sized), default=0)
        tries = (_columns(sized, width, lower) for lower in range(lowest, height + 1))
        columns = next((each for each, missing in tries if not missing), columns)
    return side_by_side([[*map(str, column)] for column in columns], width, _COLUMN_GAP), left_out


def _columns(sized: list[tuple[list[str], int]], width: int, height: int) -> tuple[list[list[str]], int]:
    """Put each block under the first column that has room for it, or else in a new column."""
    columns: list[list[str]] = [[] for _ in sized]
    widths, left_out = [0] * len(sized), 0
    for block, wide in sized:
        for n, column in enumerate(columns):
            others = sum(each + _COLUMN_GAP for at, each in enumerate(widths) if each and at != n)
            if len(column) + len(block) <= height and others + max(widths[n], wide) <= width:
                column += block
                widths[n] = max(widths[n], wide)
                break
        else:
            left_out += 1
    return columns, left_out


def window(lines: list[str], middle: int, height: int) -> list[str]:
    """At most `height` of the lines, around the one at `middle`."""
    start = max(0, min(middle - height // 2, len(lines) - height))
    return lines[start : start + max(height, 0)]
