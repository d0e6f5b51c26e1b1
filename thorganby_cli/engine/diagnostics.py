"""Refusals, remedies and diagnostics. All stay data until printed, as JSON or as shorthand."""

from collections.abc import Iterable
from copy import copy
from typing import Any, Literal

from msgspec import Struct, json

Key = tuple[str, ...]
"""The path to a value of the rules, such as `("house", "cost")`."""


Severity = Literal["error", "warning"]


SHORTHAND = "the shorthand"
"""The source that a refusal cites if the entry's words could not be read."""


def as_key(key: str | Key) -> Key:
    return tuple(key.split(".")) if isinstance(key, str) else key


class Amend(Struct, frozen=True):
    """Give the refused line these fields. An empty value takes a field out."""

    when: str
    """The condition under which this remedy applies, such as "if Ann paid 3 coins for the missing stone"."""
    fields: dict[str, Any]


class AddFirst(Struct, frozen=True):
    """Put this line before the refused one."""

    when: str
    line: dict[str, Any]


class SetRule(Struct, frozen=True):
    """Say in the header that the table has played by this rule from the start."""

    when: str
    key: str
    value: str


class Waive(Struct, frozen=True):
    """Add a waiver, so that the broken rule is accepted."""

    code: str
    effect: str
    has_waivers: bool
    """Whether the line has an "allow" already. A second would be a repeated key."""


class Worded(Struct, frozen=True):
    """Advice with one wording for a line of JSON, and another, or none, for shorthand."""

    for_json: str
    for_shorthand: str = ""


Remedy = str | Amend | AddFirst | SetRule | Waive | Worded


def for_json(remedy: Remedy) -> str:
    """The remedy for someone who edits the record."""
    match remedy:
        case Amend():
            steps = [
                f'write "{name}":{json.encode(value).decode()}' if value else f'leave out "{name}"'
                for name, value in remedy.fields.items()
            ]
            return f"{remedy.when}, {' and '.join(steps)}"
        case AddFirst():
            return f"{remedy.when}, add {json.encode(remedy.line).decode()} first"
        case SetRule():
            return f"{remedy.when}, give `fix` or `import` the option --set {remedy.key}={remedy.value}"
        case Waive():
            waiver = f'"{remedy.code}" to "allow"' if remedy.has_waivers else f'"allow":["{remedy.code}"]'
            return f"if the table allowed it, add {waiver} ({remedy.effect})"
        case Worded():
            return remedy.for_json
    return remedy


def in_shorthand(remedies: Iterable[Remedy]) -> list[str]:
    """The remedies for someone who types shorthand, without those that are offered as whole entries."""
    worded = (for_json(each) if isinstance(each, SetRule) else each for each in remedies)
    texts = (each.for_shorthand if isinstance(each, Worded) else each for each in worded)
    return [text for text in texts if text and isinstance(text, str)]


class Code(Struct, frozen=True, kw_only=True):
    """What `explain` and the manual say of an error code."""

    refuses: str
    source: str
    mend: str | Worded
    ruling: str = ""
    """What we decided where the rulebook is silent."""
    keys: tuple[str, ...] = ()
    """The keys of the rules that affect this code."""
    waived: str = ""
    """What happens when the table lets it stand; empty if it cannot be waived."""


class Hint(Struct, frozen=True):
    """Something to type, and what it means. `player` is whose initial goes before it, if anyone's."""

    typed: str
    meaning: str
    player: str = ""
    mends: str = ""
    """The code of the refusal that typing this hint resolves."""


class Refusal(Exception):
    """A broken rule. `source`, `ruling` and `keys` override those of its `Code`; `data` is for programs."""

    def __init__(
        self,
        code: str,
        message: str,
        /,
        *,
        help: Iterable[Remedy] = (),
        source: str = "",
        ruling: str = "",
        keys: Iterable[str | Key] | None = None,
        size: int = 0,
        **data: Any,
    ) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.remedies = list(help)
        self.source = source
        self.ruling = ruling
        self.keys = None if keys is None else [as_key(key) for key in keys]
        self.size = size
        """The number of tokens by which the rule is broken. The search for a slip compares guesses by it."""
        self.player: str | None = data.get("player")
        self.choices: list[Hint] = data.get("choices", [])
        """For an entry with several meanings: an entry for each."""
        self.data = data
        self.file = ""
        """The file that is at fault, if that is not the one being checked."""
        self.waivers: tuple[str, ...] = ()
        """What the refused line allows already. The referee fills it in."""

    @property
    def help(self) -> list[str]:
        return [*map(for_json, self.remedies)]

    def place_in(self, file: str) -> None:
        """Say which file is at fault, unless that is known already."""
        self.file = self.data["file"] = self.file or file

    def __str__(self) -> str:
        return self.message


class WrongPhase(Refusal):
    """A line that comes at the wrong time. The message is the `fault`, and then whose turn it is."""

    def __init__(self, fault: str, turn: str, /, **more: Any) -> None:
        super().__init__("wrong-phase", f"{fault}. {turn}", **more)
        self.fault = fault


class UnknownName(Refusal):
    """A name that matches nothing of its `kind`."""

    def __init__(self, message: str, /, *, name: str, kind: str = "word", **more: Any) -> None:
        super().__init__("unknown-name", message, name=name, kind=kind, **more)
        self.name, self.kind = name, kind


class AmbiguousName(Refusal):
    """A name that `matches` several things."""

    def __init__(self, message: str, /, *, name: str, matches: list[str], **more: Any) -> None:
        super().__init__("ambiguous-name", message, name=name, matches=matches, **more)
        self.name, self.matches = name, matches


class Deduction(Refusal):
    """A breach that the referee deduces from the secret parts of earlier lines."""


class Diagnostic(Struct, kw_only=True):
    """An error or a warning about one line. `data` holds the figures of the message."""

    severity: Severity
    code: str
    line: int
    message: str
    rule: str
    help: list[str]
    data: dict[str, Any]


class CitedKey(Struct, frozen=True):
    key: Key
    setting: str
    """`key = value`."""
    whose: str


class Citation(Struct, frozen=True):
    """Where a rule comes from."""

    source: str = ""
    ruling: str = ""
    """What we decided where the rulebook is silent."""
    author: str = ""
    keys: tuple[CitedKey, ...] = ()

    def parts(self) -> list[str]:
        ruling = self.ruling and f"our ruling, not {self.author}: {self.ruling}"
        return [*filter(None, (self.source, ruling)), *(f"{key.setting} ({key.whose})" for key in self.keys)]


class Diagnosis:
    """An error or a warning about one line, with its citation and remedies still as data."""

    def __init__(
        self, severity: Severity, line: int, refusal: Refusal, citation: Citation | None = None
    ) -> None:
        self.severity = severity
        self.line, self.refusal = line, refusal
        self.code, self.message, self.data = refusal.code, refusal.message, refusal.data
        self.remedies = refusal.remedies
        self.has_own_remedies = bool(refusal.remedies)
        """Whether the refusal gave any. If not, it is shown with its code's general remedy."""
        self.citation = citation or Citation()

    @property
    def rule(self) -> str:
        return "; ".join(self.citation.parts())

    @property
    def help(self) -> list[str]:
        return [*map(for_json, self.remedies)]

    def with_remedies(self, *remedies: Remedy) -> "Diagnosis":
        other = copy(self)
        other.remedies = list(remedies)
        return other

    def diagnostic(self) -> Diagnostic:
        """The diagnosis in the form that `--json` and the Python API give."""
        return Diagnostic(**{field: getattr(self, field) for field in Diagnostic.__struct_fields__})


class BadText(Exception):
    """A fault that stops the reading of a rules file, a spreadsheet or an import, with its line."""

    def __init__(self, line: int, refusal: Refusal) -> None:
        super().__init__(line, refusal)
        self.line, self.refusal = line, refusal


class CannotRun(Exception):
    """The command could not do its job at all: a missing file, a failed write, a wrong argument."""
