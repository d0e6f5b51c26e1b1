"""The rules to print, footnote signs for their values, and a list of what did not fit on the pages."""

from collections.abc import Iterable
from typing import Any, TypeVar

from markupsafe import Markup

from thorganby_cli.engine.diagnostics import Key, as_key
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.words import amount, listed, quoted
from thorganby_cli.render.lettering import LEGIBLE, Paragraph, TextLine, set_in_box, unbroken
from thorganby_cli.rulesets.declarations import value_at
from thorganby_cli.rulesets.identity import identify
from thorganby_cli.rulesets.origins import Origin, origin, origin_in_words

T = TypeVar("T")

SIGNS: dict[Origin, str] = {"ours": "†", "changed": "‡", "author": "*"}
_VERSION_DIGITS = 6


def in_bold(value: object) -> Markup:
    """Format a number, a name or amounts of goods."""
    if isinstance(value, dict):
        goods = [amount(count, good) for good, count in value.items() if count]
        value = listed(goods, most=len(goods)) or "nothing"
    return Markup("<b>{}</b>").format(unbroken(str(value)))


class PrintJob:
    """One set of printable sheets. If `state` is given, they are for that record's players and boards."""

    def __init__(self, game: AnyGameRules, edition: str, rules: Any, state: Any = None) -> None:
        self.game = game
        self.edition = edition
        self.rules = rules
        self.state = state
        self.version = f"{edition} · {identify(game, edition, rules).id[:_VERSION_DIGITS]}"
        self.omissions: list[str] = []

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
        if any(line.size < LEGIBLE for line in lines):
            self.omit(f"{quoted(name)} has so much text that some is smaller than 5 points on its pieces")
        return lines

    def mark(self, *keys: str | Key) -> Markup:
        """Return the footnote signs for these keys' values, or with no key, the sign for our ruling."""
        origins = {origin(self.game, self.edition, self.rules, as_key(key)) for key in keys} or {"ours"}
        signs = "".join(sign for whose, sign in SIGNS.items() if whose in origins)
        return Markup("<sup>{}</sup>").format(signs) if signs else Markup()

    def value(self, key: str | Key) -> Markup:
        """Format a rules value, a number or amounts of goods, with its footnote sign."""
        return in_bold(value_at(self.rules, as_key(key))) + self.mark(key)

    def legend(self) -> dict[str, str]:
        words = {whose: origin_in_words(self.game, whose) for whose in SIGNS}
        words["author"] = listed((f"{name}'s" for name in self.rules.authorship), "or")
        return {SIGNS[whose]: text for whose, text in words.items() if text}
