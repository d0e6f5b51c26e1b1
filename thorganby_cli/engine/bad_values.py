"""What can be wrong with one value of a line or of the rules, with the path to that value."""

from collections.abc import Callable, Iterable
from typing import Any

from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.lines import LARGEST_NUMBER
from thorganby_cli.engine.words import quoted

INVALID: Any = object()
"""Replaces a value whose fault has been reported, so that later checks skip it."""


class BadValue(Refusal):
    """A refusal of the value at `key`. `problem` continues a sentence that starts with the key.

    If the value is a table or a list, `name` may say which of its entries is at fault.
    """

    def __init__(self, key: Key, problem: str, help: Iterable[str] = (), *, name: str | None = None) -> None:
        dotted = ".".join(key)
        super().__init__("bad-rules", f"{quoted(dotted)} {problem}", help=help, key=dotted)
        self.key = key
        self.name = name


class MissingKey(BadValue):
    """A required key that is not given. `wanted` says what kind of value to give, if that helps."""

    def __init__(self, key: Key, wanted: str = "", help: Iterable[str] = ()) -> None:
        super().__init__(key, f"is missing: give {wanted}" if wanted else "is missing", help)


class UnknownKey(BadValue):
    """A key that is not declared. `meant` is the key of which it looks like a misspelling, if any."""

    def __init__(self, key: Key, help: Iterable[str], meant: Key | None = None) -> None:
        super().__init__(key, "is not known here", help)
        self.meant = meant


OnFault = Callable[[BadValue], None]
"""Receives each fault as it is found, and may raise to stop the search."""


def refuse(fault: BadValue) -> None:
    """An `OnFault` that stops at the first fault."""
    raise fault


def at_key(key: Key, refusal: Refusal, name: str | None = None) -> BadValue:
    """A refusal that has a code and a message of its own, as a fault of the value at `key`."""
    fault = BadValue(key, "", refusal.help, name=name)
    fault.code, fault.message, fault.data = refusal.code, refusal.message, refusal.data
    return fault


def too_large(what: str, **data: Any) -> Refusal:
    message = f"{what} is past the limit of {LARGEST_NUMBER:,}"
    return Refusal("too-large", message, help=["check the number for a slip"], limit=LARGEST_NUMBER, **data)
