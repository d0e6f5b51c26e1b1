"""Matching names as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache

from thorganby_cli.engine.diagnostics import AmbiguousName, CannotRun, Refusal, UnknownName
from thorganby_cli.engine.words import listed, quoted

CURLY_QUOTES = "\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_UNSEEN = dict.fromkeys(map(ord, INVISIBLE))
_JOINTS = re.compile(r"[\s_-]+")
_MINUS = "\u2212"
_LONGEST_SUGGESTED = 80  # difflib is quadratic in the length of a word
_LONGEST_NORMALISED = 1000  # unicodedata is quadratic in the length of a run of accents


def plain(text: str) -> str:
    """The text in one Unicode form, with ASCII dashes, no invisible characters and no outer spaces."""
    if not text.isascii() and len(text) <= _LONGEST_NORMALISED:
        text = unicodedata.normalize("NFKC", text.translate(_UNSEEN))
        text = "".join("-" if c == _MINUS or unicodedata.category(c) == "Pd" else c for c in text)
    return text.strip()


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """The form in which two names that match are equal."""
    return _JOINTS.sub("-", plain(plain(name).casefold()))


def nearest(typed: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known name that is most like the typed one, if any is near."""
    by_fold = {fold(name): name for name in known}
    matches = get_close_matches(fold(typed)[:_LONGEST_SUGGESTED], by_fold, n=1, cutoff=likeness)
    return by_fold[matches[0]] if matches else None


def did_you_mean(typed: str, known: Iterable[str]) -> list[str]:
    """Help that offers the nearest name, if any is near."""
    name = nearest(typed, known)
    return [] if name is None else [f"did you mean {quoted(name)}?"]


def suggest(typed: str, known: Iterable[str]) -> list[str]:
    """Help for a name that matches nothing: the nearest name, or else all of them."""
    names = list(dict.fromkeys(known))
    return did_you_mean(typed, names) or ([f"write one of: {listed(names, 'or')}"] if names else [])


class Names(dict[str, str]):
    """The ids of one kind of thing. Indexing by any spelling gives the id, or raises a `Refusal`.

    This is a dict so that the usual case, an exact id, costs one look-up.
    """

    def __init__(self, kind: str, ids: Iterable[str], display: Mapping[str, str] | None = None) -> None:
        self.kind = kind
        self.display = display or {}
        self.spellings: dict[str, list[str]] = {}
        for name, shown in self.display.items():
            self.spellings.setdefault(fold(shown), []).append(name)
        for name in ids:
            self.add(name)

    def add(self, id_: str) -> None:
        self[id_] = id_
        # An id outranks another thing's display name, or the id could not be written at all.
        self.spellings[fold(id_)] = [id_]

    def matches(self, typed: str) -> list[str]:
        return self.spellings.get(fold(typed), [])

    def including(self, name: str) -> "Names":
        more = Names(self.kind, [*self, name])
        more.spellings = self.spellings | more.spellings
        return more

    def __missing__(self, typed: str) -> str:
        found = self.matches(typed)
        if len(found) > 1:
            raise ambiguous(typed, found)
        if not found:
            message = f"there is no {self.kind} {quoted(typed)}"
            raise UnknownName(message, help=suggest(typed, self), name=typed, kind=self.kind)
        return found[0]


def chosen(names: Names, typed: str) -> str:
    """The id of something that a command's argument names."""
    try:
        return names[typed]
    except Refusal as refusal:
        raise CannotRun("; ".join([refusal.message, *refusal.help])) from None


def ambiguous(typed: str, found: list[str]) -> Refusal:
    message = f"{quoted(typed)} could mean {listed(found, 'or')}"
    return AmbiguousName(message, help=["write the one that was meant"], name=typed, matches=found)


def repeated_key(first: str, second: str) -> Refusal:
    same = "" if first == second else f" (also as {quoted(second)})"
    message = f"the key {quoted(first)} is given twice{same}"
    return Refusal("bad-json", message, help=["keep the one that is right"], key=first)


def repeats(typed: Iterable[str], names: Names | None = None) -> Iterator[tuple[str, str]]:
    """Each key of an object that names the same thing as an earlier key, after that earlier key."""
    seen: dict[str, str] = {}
    for key in typed:
        found = names.matches(key) if names else []
        first = seen.setdefault(fold(found[0] if len(found) == 1 else key), key)
        if first != key:
            yield first, key


def refuse_repeats(names: Names | None, typed: Iterable[str]) -> None:
    """Refuse two keys of one object that name the same thing."""
    for first, second in repeats(typed, names):
        raise repeated_key(first, second)
