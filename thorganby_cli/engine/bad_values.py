"""What can be wrong with one value of a line or of the rules, with the path to that value."""

from collections.abc import Callable, Iterable
from typing import Any

from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.lines import LARGEST_NUMBER
from thorganby_cli.engine.names import repeated_key
from thorganby_cli.engine.words import quoted

INVALID: Any = object()
"""Replaces a value whose fault has been reported, so that later checks skip it."""


class BadValue(Exception):
    """`problem` continues a sentence that starts with the key. `name` is the entry at fault, if it is one."""

    def __init__(self, key: Key, problem: str, help: Iterable[str] = (), *, name: str | None = None) -> None:
        super().__init__(f"{quoted('.'.join(key))} {problem}")
        self.key = key
        self.help = list(help)
        self.name = name

    def refusal(self) -> Refusal:
        """The refusal for this fault in a rule set."""
        return Refusal("bad-rules", str(self), help=self.help, key=".".join(self.key))


OnFault = Callable[[BadValue], None]
"""Receives each fault as it is found. It may raise, to stop the search."""


class MissingKey(BadValue):
    """`wanted` says what kind of value to give, if that helps."""

    def __init__(self, key: Key, wanted: str = "", help: Iterable[str] = ()) -> None:
        super().__init__(key, f"is missing: give {wanted}" if wanted else "is missing", help)


class UnknownKey(BadValue):
    """`meant` is the key that it is taken for, if it looks like a misspelling."""

    def __init__(self, key: Key, help: Iterable[str], meant: Key | None) -> None:
        super().__init__(key, "is not known here", help)
        self.meant = meant


class RepeatedKey(BadValue):
    """Two spellings of one key in the table at `key`."""

    def __init__(self, key: Key, first: str, second: str) -> None:
        super().__init__(key, "has a key twice", name=second)
        self.first, self.second = first, second

    def refusal(self) -> Refusal:
        return repeated_key(self.first, self.second)


class NumberTooLarge(BadValue):
    def __init__(self, key: Key) -> None:
        super().__init__(key, "is too large")

    def refusal(self) -> Refusal:
        return too_large(quoted(".".join(self.key)), key=".".join(self.key))


class BadReference(BadValue):
    """A name that matches none of the `known` ids, or several."""

    def __init__(self, key: Key, name: str, cause: Refusal, known: Iterable[str]) -> None:
        super().__init__(key, f"is wrong: {cause.message}", cause.help, name=name)
        self.known = list(known)
        if not (self.known or self.help):
            self.help = ["the rules define none yet: add it, or take this out"]

    def refusal(self) -> Refusal:
        refusal = super().refusal()
        refusal.data.update(name=self.name, known=self.known)
        return refusal


def too_large(what: str, **data: Any) -> Refusal:
    message = f"{what} is past the limit of {LARGEST_NUMBER:,}"
    return Refusal("too-large", message, help=["check the number for a slip"], limit=LARGEST_NUMBER, **data)
