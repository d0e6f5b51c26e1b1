"""What a game uses to declare the keys of its rules, and to check them against each other.

A key is a field of a `RulesTable`. Its type gives its range, and `About` gives the rest:

    speed: Annotated[Count, About("a cart's steps in a round", "section 9")]

Released edition files are frozen, so a key that is added later has a default.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, Literal

from msgspec import Struct, field

from thorganby_cli.engine.coercion import INVALID
from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.lines import Positive, Signed
from thorganby_cli.engine.names import Names, fold

ANY = "*"
"""In a pattern of keys: every entry of a table, or every item of a list."""
AUTHORSHIP = "authorship"
"""The key that says who wrote the other keys. Lists of rules leave it out, since it is not a rule."""
CUSTOM = "custom"
"""The key of the table of custom rules."""
CUSTOM_RULE = "custom rule"
"""The kind of name that a custom rule has."""


class About(Struct, frozen=True):
    """What a key means, where its value comes from, and how it may change."""

    meaning: str = ""
    source: str = ""
    """The rulebook's section, if that gives the first edition's value. Otherwise the value is ours."""
    source_for: tuple[str, ...] = ()
    """For a key of a component: the ids to which `source` applies, if not to all."""
    fixed: bool = False
    """A `rules` line cannot change this key, or any key inside it."""
    deletable: bool = False
    """`false` deletes an entry of this table."""
    deletable_in_play: bool = False
    """A `rules` line may delete an entry too."""
    cosmetic: bool = False
    """This top-level key does not affect play, so the rules' id leaves it out."""
    needed_unless_zero: str = ""
    """For a key of a component: a new one may leave it out only if this other key of it is 0."""
    dealt_in: str = ""
    """For a table of components: the top-level list of eras, each of which counts its tiles under the
    table's name. The table's spreadsheet may then have the columns `era` and `copies`."""


class Defines:
    """Marks text that defines an id."""


class RefersTo:
    """Marks text that names something. The text is checked, and rewritten as that thing's id.

    `ids` is either fixed names, or the top-level key that defines the ids. With a key, `kind` is the word for
    one of its entries, such as "building".
    """

    def __init__(self, ids: str | Names, kind: str = "") -> None:
        self.ids = ids
        self.kind = kind


Id = Annotated[str, Defines()]


class RulesTable(Struct, kw_only=True, forbid_unknown_fields=True):
    """A table of the rules. Games in play share one rule set, so nothing may modify it."""


class Component(RulesTable, kw_only=True):
    """A building, good or goal. Without a display name it goes by its id."""

    name: Annotated[str, About("its display name")] = ""


MOST_CUSTOM_RULES = 200
Formula = Signed | str
"""A whole number, or the text of a formula."""


class CustomRule(Component, kw_only=True):
    """A rule that the designer declares."""

    text: Annotated[str, About("the rule in the designer's words")]
    when: Annotated[
        str | None, About("the moment at which it applies; without one, the table applies it by hand")
    ] = None
    if_: Annotated[str | None, About("a formula: the rule applies to a player only while it is true")] = (
        field(default=None, name="if")
    )
    for_most: Annotated[
        str | None, About("a formula: the rule applies only to the players for whom it is highest")
    ] = None
    each: Annotated[
        Literal["building"] | None,
        About('"building": it applies once for each building that the player owns'),
    ] = None
    pay: Annotated[dict[str, Formula], About("the goods and vp that the player pays")] = {}
    to: Annotated[
        Literal["owner"] | None, About('"owner": the payment goes to whoever placed the building')
    ] = None
    from_: Annotated[
        Literal["common"] | None, About('"common": the payment comes from their goods on common hexes')
    ] = field(default=None, name="from")
    unpaid: Annotated[dict[str, Formula], About("gained for each good that the player could not pay")] = {}
    gain: Annotated[dict[str, Formula], About("the goods and vp that the player gains")] = {}
    limit: Annotated[Positive | None, About("the most uses by one player in one round; for an action, 1")] = (
        None
    )
    forbid: Annotated[bool, About("whether the move is refused")] = False
    set: Annotated[dict[str, Any], About("other values of keys, as --set means them")] = {}
    first: Annotated[bool, About("whether the player starts the next round")] = False
    ends: Annotated[bool, About("whether the game ends with this round")] = False

    @property
    def moment(self) -> str | None:
        """The id of the moment that `when` names, however the designer spelt it. Compare only this."""
        return self.when and fold(self.when)

    def title(self, id_: str) -> str:
        """What to call the rule that has this id."""
        return self.name or id_


# Shared code reads each key as an attribute, and Python does not allow these in a class body.
setattr(CustomRule, "if", property(lambda rule: rule.if_))
setattr(CustomRule, "from", property(lambda rule: rule.from_))


class BaseRules(RulesTable, kw_only=True, eq=False, dict=True):
    """A whole rule set. It has a `__dict__` so that a game can cache what it derives from the values."""

    name: Annotated[str, About("a label for these rules")]
    authorship: Annotated[
        dict[str, list[str]],
        About("the keys that are an author's own; `author` in a rules file fills it in", fixed=True),
    ] = {}

    custom: Annotated[
        dict[Id, CustomRule],
        About("rules that the designer declares", deletable=True, deletable_in_play=True),
    ] = {}

    @cached_property
    def custom_names(self) -> Names:
        return names_of(CUSTOM_RULE, self.custom)


class Advice(Struct, frozen=True):
    """Something in valid rules that cannot work as meant in play, and the key to look at."""

    key: Key
    message: str
    help: str = ""


def names_of(kind: str, components: Mapping[str, Component]) -> Names:
    return Names(kind, components, {id_: part.name for id_, part in components.items() if part.name})


def entry_names(kind: str, table: dict[str, Any]) -> Names:
    """Like `names_of`, for a table that is still plain data."""
    display = {id_: entry.get("name") for id_, entry in table.items() if isinstance(entry, dict)}
    return Names(kind, table, {id_: name for id_, name in display.items() if name and isinstance(name, str)})


class RuleValues:
    """A rule set as plain data, while it is checked.

    Only values without a fault are given, so that no check reports a fault that follows from another.
    """

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values

    def each(self, *pattern: str) -> Iterator[tuple[Key, Any]]:
        """The key and the value of each match. A check may rewrite a list or table in place."""
        return (match for match in _matches(self._values, pattern, ()) if _is_valid(match[1]))

    def fields(self, pattern: Key, *names: str) -> Iterator[tuple[Any, ...]]:
        """The key and these fields of each table that matches, whatever is wrong with its other fields."""
        for key, table in _matches(self._values, pattern, ()):
            if _is_valid(fields := [table[name] for name in names]):
                yield key, *fields

    def names(self, reference: RefersTo) -> Names | None:
        """What the reference can name. None if a fault leaves that unknown."""
        if isinstance(reference.ids, Names):
            return reference.ids
        ids = self._values[reference.ids]
        if isinstance(ids, dict):
            return entry_names(reference.kind, ids)
        return Names(reference.kind, ids) if _is_valid(ids) else None


def _matches(value: Any, pattern: Key, key: Key) -> Iterator[tuple[Key, Any]]:
    if value is INVALID or value is None:
        return
    if not pattern:
        yield key, value
    elif pattern[0] != ANY:
        yield from _matches(value[pattern[0]], pattern[1:], (*key, pattern[0]))
    else:
        for name, part in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _matches(part, pattern[1:], (*key, str(name)))


def _is_valid(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(_is_valid, value.values()))
    return all(map(_is_valid, value)) if isinstance(value, list) else value is not INVALID
