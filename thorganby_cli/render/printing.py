"""What a printed page needs: the job, and lettering that fits its space.

Text is wrapped and shrunk, but never cut. Lengths are in millimetres, except for those in ems, which are
multiples of the font size.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeVar
from unicodedata import normalize

from markupsafe import Markup, escape
from msgspec import Struct

from thorganby_cli.custom import survey
from thorganby_cli.custom.compiling import Rule
from thorganby_cli.engine.diagnostics import Key, as_key
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.ruleset import CUSTOM
from thorganby_cli.engine.words import amount, listed, quoted
from thorganby_cli.render.svg import printable
from thorganby_cli.render.text import display_width
from thorganby_cli.rulesets.authorship import author_of
from thorganby_cli.rulesets.declarations import value_at
from thorganby_cli.rulesets.identity import identify
from thorganby_cli.rulesets.origins import Origin, origin, origin_in_words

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
T = TypeVar("T")

SIGNS: dict[Origin, str] = {"ours": "†", "changed": "‡", "author": "*"}
_VERSION_DIGITS = 6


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


def is_legible(lines: Iterable[TextLine]) -> bool:
    return all(line.size >= LEGIBLE for line in lines)


def _largest_size(paragraph: Paragraph, width: float) -> float:
    text = " ".join(paragraph.phrases)
    on_one_line = width / max(ems(text), 1)
    is_worth_wrapping = (
        on_one_line < _BEFORE_WRAPPING * paragraph.size or on_one_line < LEGIBLE <= paragraph.size
    )
    if len(paragraph.phrases) == 1 and not is_worth_wrapping:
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


class PrintJob:
    """One set of printable sheets. If `state` is given, they are for that record's players and boards."""

    def __init__(self, game: AnyGameRules, edition: str, rules: Any, state: Any = None) -> None:
        self.game = game
        self.edition = edition
        self.rules = rules
        self.state = state
        self.version = f"{edition} · {identify(game, edition, rules).id[:_VERSION_DIGITS]}"
        self.omissions: list[str] = []
        self.custom_rules = survey.custom_rules(game, rules)
        counts = [len(state.players)] if state else game.player_counts(rules)
        self.variants = survey.starting_rules(game, rules, counts) or {rules: []}
        """The rules once each `setup` rule has set its values, with the numbers of players who start so."""
        self._good_titles = {
            id_: name
            for goods in map(game.goods, (*self.variants, rules))
            for id_, name in goods.display.items()
            if goods.matches(name) == [id_]
        }

    def good_title(self, good: str) -> str:
        """The good's name; or its id, if it has no name that tells it from the other goods."""
        return self._good_titles.get(good, good)

    def by_title(self, goods: Mapping[str, int]) -> dict[str, int]:
        return {self.good_title(good): count for good, count in goods.items()}

    def amount(self, count: int, good: str) -> str:
        return amount(count, self.good_title(good))

    def amounts(self, goods: Mapping[str, int]) -> str:
        terms = [self.amount(count, good) for good, count in goods.items() if count]
        return listed(terms, most=len(terms)) or "nothing"

    def in_bold(self, value: object) -> Markup:
        """Format a number, a name or amounts of goods."""
        text = self.amounts(value) if isinstance(value, dict) else str(value)
        return Markup("<b>{}</b>").format(unbroken(text))

    def rules_about(self, building: str) -> list[Rule]:
        return survey.rules_naming(self.game, self.rules, "building", building)

    def whose(self, rule: Rule) -> str:
        author = author_of(self.rules, (CUSTOM, rule.id, "text"))
        return f"{author}'s" if author else "The designer's"

    def omit(self, what: str) -> None:
        if what not in self.omissions:
            self.omissions.append(what)

    def capped(self, count: int, most: int, what: str) -> int:
        if count > most:
            self.omit(f"only {most} of the {count} {what} are printed")
        return min(count, most)

    def first(self, things: Iterable[T], what: str, most: int) -> list[T]:
        every = list(things)
        return every[: self.capped(len(every), most, what)]

    def lettered(
        self, name: str, paragraphs: Iterable[Paragraph], width: float, height: float
    ) -> list[TextLine]:
        """Fit a piece's text into a box, and warn, by the piece's `name`, if the print is very small."""
        lines = set_in_box(tuple(paragraphs), width, height)
        if not is_legible(lines):
            self.omit(f"{quoted(name)} has so much text that some is smaller than 5 points on its pieces")
        return lines

    def mark(self, *keys: str | Key) -> Markup:
        """Return the footnote signs for these keys' values, or with no key, the sign for our ruling."""
        origins = {origin(self.game, self.edition, self.rules, as_key(key)) for key in keys} or {"ours"}
        signs = "".join(sign for whose, sign in SIGNS.items() if whose in origins)
        return Markup("<sup>{}</sup>").format(signs) if signs else Markup()

    def value(self, key: str | Key) -> Markup:
        """Format a rules value, a number or amounts of goods, with its footnote sign."""
        return self.in_bold(value_at(self.rules, as_key(key))) + self.mark(key)

    def legend(self) -> dict[str, str]:
        words = {whose: origin_in_words(self.game, whose) for whose in SIGNS}
        words["author"] = listed((f"{name}'s" for name in self.rules.authorship), "or")
        return {SIGNS[whose]: text for whose, text in words.items() if text}
