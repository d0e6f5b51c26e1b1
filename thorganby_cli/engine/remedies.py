"""Remedies for a refusal. They stay data until printed, so each can be shown as JSON or as shorthand."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, json


class Amend(Struct, frozen=True):
    """Give the refused line these fields. An empty value takes a field out."""

    when: str
    """When that is right, such as "if Ann paid 3 coins for the missing stone"."""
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
    """Let the breach stand."""

    code: str
    effect: str
    has_waivers: bool
    """Whether the line has an "allow" already. A second would be a repeated key."""


class Worded(Struct, frozen=True):
    """Advice that is put one way for a line of JSON, and another way, or not at all, for shorthand."""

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
            return f"if the table let it stand, add {waiver} ({remedy.effect})"
        case Worded():
            return remedy.for_json
    return remedy


def in_shorthand(remedies: Iterable[Remedy]) -> list[str]:
    """The remedies for someone who types shorthand, without those that are offered as whole entries."""
    worded = (for_json(each) if isinstance(each, SetRule) else each for each in remedies)
    texts = (each.for_shorthand if isinstance(each, Worded) else each for each in worded)
    return [text for text in texts if text and isinstance(text, str)]
