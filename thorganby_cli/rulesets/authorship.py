"""Which keys are an author's own. That is stored in the rules, so a header keeps it like any change."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Key


def credited(rules: Any, author: str, keys: list[Key]) -> Any:
    """The rules, with these keys as the author's."""
    authorship = authorship_without(rules, keys)
    if own := [*authorship.get(author, ()), *map(".".join, keys)]:
        authorship[author] = own
    return replace(rules, authorship=authorship)


def authorship_without(rules: Any, keys: Iterable[Key]) -> dict[str, list[str]]:
    gone = set(map(".".join, keys))
    kept = {name: [key for key in own if key not in gone] for name, own in rules.authorship.items()}
    return {name: own for name, own in kept.items() if own}


def author_of(rules: Any, key: Key) -> str | None:
    dotted = ".".join(key)
    return next((name for name, own in rules.authorship.items() if dotted in own), None)
