"""A refusal as the rules raise it, and a diagnostic as users get it."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

Key = tuple[str, ...]
"""The path to a value of the rules, such as `("house", "cost")`."""


class Code(Struct, frozen=True, kw_only=True):
    """What `explain` and the manual say of an error code."""

    refuses: str
    source: str
    mend: str
    ruling: str = ""
    """What we decided where the rulebook is silent."""
    keys: tuple[str, ...] = ()
    """The keys of the rules that bear on it."""
    waived: str = ""
    """What happens when the table lets it stand; empty if it cannot be waived."""


class Refusal(Exception):
    """A broken rule. `source`, `ruling` and `keys` replace those of its code; `data` holds its figures."""

    def __init__(
        self,
        code: str,
        message: str,
        /,
        *,
        help: Iterable[str] = (),
        source: str = "",
        ruling: str = "",
        keys: Iterable[str | Key] | None = None,
        **data: Any,
    ) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.help = list(help)
        self.source = source
        self.ruling = ruling
        self.keys = None if keys is None else [as_key(key) for key in keys]
        self.data = data
        self.waivers: tuple[str, ...] = ()
        """What the refused line allows already. The referee fills it in."""

    def __str__(self) -> str:
        return self.message


class Diagnostic(Struct, kw_only=True):
    """An error or a warning about one line. `data` holds the figures of the message."""

    severity: Literal["error", "warning"]
    code: str
    line: int
    message: str
    rule: str
    help: list[str]
    data: dict[str, Any]


class CannotRun(Exception):
    """The command could not do its job at all: a missing file, a failed write, a wrong argument."""


def as_key(key: str | Key) -> Key:
    return tuple(key.split(".")) if isinstance(key, str) else key
