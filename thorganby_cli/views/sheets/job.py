"""What is to be printed, whose values it shows, and what had to be left out."""

from collections.abc import Iterable
from typing import Any, TypeVar

from markupsafe import Markup

from thorganby_cli.core.diagnostics import Key, as_key
from thorganby_cli.core.game import AnyGame
from thorganby_cli.core.words import amounts
from thorganby_cli.rules.merging import value_at
from thorganby_cli.rules.origins import Origin, origin, origin_in_words
from thorganby_cli.views.svg import escaped

T = TypeVar("T")

SIGNS: dict[Origin, str] = {"ours": "†", "changed": "‡"}
MOST_ROWS = 120


class Job:
    """`state` is that of a record, whose players and boards are then the ones printed."""

    def __init__(self, game: AnyGame, edition: str, rules: Any, state: Any = None) -> None:
        self.game = game
        self.edition = edition
        self.rules = rules
        self.state = state
        self.omissions: list[str] = []

    def omit(self, what: str) -> None:
        if what not in self.omissions:
            self.omissions.append(what)

    def capped(self, count: int, most: int, what: str) -> int:
        if count > most:
            self.omit(f"only {most} of the {count} {what} are printed")
        return min(count, most)

    def first(self, things: Iterable[T], what: str, most: int = MOST_ROWS) -> list[T]:
        every = list(things)
        return every[: self.capped(len(every), most, what)]

    def mark(self, *keys: str | Key) -> Markup:
        """The signs for these keys' values. With no key, the sign for a ruling of ours."""
        origins = {origin(self.game, self.edition, self.rules, as_key(key)) for key in keys} or {"ours"}
        signs = "".join(sign for whose, sign in SIGNS.items() if whose in origins)
        return Markup("<sup>{}</sup>").format(signs) if signs else Markup()

    def value(self, key: str | Key) -> Markup:
        """A number or amounts of the rules, with its sign."""
        value = value_at(self.rules, as_key(key))
        text = amounts(value) if isinstance(value, dict) else value
        return Markup("<b>{}</b>").format(escaped(text)) + self.mark(key)

    def legend(self) -> dict[str, str]:
        return {sign: origin_in_words(self.game, whose) for whose, sign in SIGNS.items()}
