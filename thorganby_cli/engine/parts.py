"""The parts of a line, as data. A field is annotated with a `Part`, which says what its value means:

    to: Annotated[str, COMMON_HEX]

The tools work from these alone. A slip is a line with one part changed. Renaming a player, re-aiming later
lines and relabelling a board are each one `PlaceMap`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.names import Names

T = TypeVar("T", bound=Struct)


class SlipKind(Struct, frozen=True):
    """A way in which a scorekeeper gets a line wrong."""

    why: str
    """The reason that a correction of this slip leaves in the record."""
    rarity: float
    """An estimate of how rare the slip is, used only for ranking. Adding 1 makes it half as likely."""


OFF_BY_ONE = SlipKind("off by one", 1)
OFF_BY_TWO = SlipKind("off by two", 1.5)
PART_LEFT_OUT = SlipKind("a part was left out", 1)
NEIGHBOUR = SlipKind("one place off", 2)
MIXED_UP = SlipKind("mixed up with another", 3)
PART_TOO_MANY = SlipKind("a part did not happen", 3)
ANOTHER_MOVE = SlipKind("it was another move", 6)


class Variation(NamedTuple):
    """What a value may have been meant to be, and the difference in words."""

    kind: SlipKind
    value: Any
    difference: str


class Location(NamedTuple):
    """A hex or square in an area, and the part that names it. A player is an area with no label."""

    area: str
    label: str
    part: "Part"


PlaceMap = Callable[[Location], tuple[str, str]]
"""A function that gives the new area and label of each place."""


class Field(NamedTuple):
    """One field of a line, or of an object in it. `owner` is the player whom the field concerns, if any."""

    holder: Any
    name: str
    value: Any
    owner: str


class Word(Struct, frozen=True):
    """A word of shorthand, in full, and what to say of it when it is offered."""

    text: str
    meaning: str = ""
    short: str | None = None
    """The shortest spelling, unless `among` decides that. Empty for a word that may be left out."""
    name: str = ""
    """The id that the word stands for, if it is one of the names in `among`."""
    among: tuple[Names, ...] = ()


class Part:
    """What one field means. This base class has no variations, no places and no words."""

    puts = False
    """Whether a move puts a piece at these places."""
    follows = False
    """Whether these places follow a piece that a correction has moved."""

    def alternatives(self, state: Any, line: Any, value: Any) -> Iterable[tuple[SlipKind, Any]]:
        """The values that could have been written down as this one. They need not be legal."""
        return ()

    def in_words(self, value: Any) -> str:
        return str(value)

    def variations(self, state: Any, line: Any, value: Any) -> Iterator[Variation]:
        for kind, other in self.alternatives(state, line, value):
            if other != value:
                yield Variation(kind, other, f"{self.in_words(other)}, not {self.in_words(value)}")

    def mapped(self, field: Field, place_map: PlaceMap) -> dict[str, Any]:
        """The fields of the holder that change when its places are mapped."""
        return {}

    def paired(self, was: list[Location], now: list[Location]) -> Iterable[tuple[Location, Location]]:
        """For a piece that has moved: where each of its places went."""
        return zip(was, now, strict=True)

    def vocabulary(self, state: Any) -> list[Names]:
        """The names that the value can hold."""
        return []

    def read(self, state: Any, words: list[str]) -> Any:
        """Take the value's words from the front of the list, which is not empty."""
        raise TypeError(f"a move with a {type(self).__name__} must have its own `read`")

    def words(self, state: Any, value: Any) -> list[Word]:
        raise TypeError(f"a move with a {type(self).__name__} must have its own `words`")


def _parts_of(holder: type) -> dict[str, Part]:
    hints = get_type_hints(holder, include_extras=True).items()
    return {
        name: each
        for name, hint in hints
        for each in getattr(hint, "__metadata__", ())
        if isinstance(each, Part)
    }


parts_of: Callable[[type], dict[str, Part]] = cache(_parts_of)
"""The part of each field that has one."""


class PlayerName(Part):
    def mapped(self, field: Field, place_map: PlaceMap) -> dict[str, Any]:
        return {field.name: place_map(Location(field.value, "", self))[0]}


class Inner(Part):
    """An object whose own fields have parts."""

    def variations(self, state: Any, line: Any, value: Any) -> Iterator[Variation]:
        for name, part in parts_of(type(value)).items():
            for each in part.variations(state, line, getattr(value, name)):
                yield each._replace(value=replace(value, **{name: each.value}))

    def in_words(self, value: Any) -> str:
        """Describe the object by its first part."""
        name, part = next(iter(parts_of(type(value)).items()))
        return part.in_words(getattr(value, name))

    def mapped(self, field: Field, place_map: PlaceMap) -> dict[str, Any]:
        return {field.name: mapped(field.value, place_map, field.owner)}


PLAYER, INNER = PlayerName(), Inner()


class Each(Part):
    """A list of parts. `is_ordered` says whether their order can change what a move does in that state."""

    def __init__(self, item: Part = INNER, is_ordered: Callable[[Any], bool] = lambda state: False) -> None:
        self.item, self.is_ordered = item, is_ordered

    def variations(self, state: Any, line: Any, value: Any) -> Iterator[Variation]:
        for index, item in enumerate(value):
            before, after = value[:index], value[index + 1 :]
            yield Variation(PART_TOO_MANY, before + after, f"without {self.item.in_words(item)}")
            for each in self.item.variations(state, line, item):
                yield each._replace(value=before + type(value)([each.value]) + after)

    def mapped(self, field: Field, place_map: PlaceMap) -> dict[str, Any]:
        items = (_mapped_value(self.item, field._replace(value=item), place_map) for item in field.value)
        return {field.name: type(field.value)(items)}


class Keyed(Part):
    """A table whose keys are parts. Where they are players, each is the owner of their value."""

    def __init__(self, key: Part, value: Part | None = None) -> None:
        self.key, self.value = key, value or Part()

    def mapped(self, field: Field, place_map: PlaceMap) -> dict[str, Any]:
        table = {}
        for key, value in field.value.items():
            inner = field._replace(value=value, owner=key if self.key is PLAYER else field.owner)
            table[_mapped_value(self.key, field._replace(value=key), place_map)] = _mapped_value(
                self.value, inner, place_map
            )
        return {field.name: table}


def _mapped_value(part: Part, field: Field, place_map: PlaceMap) -> Any:
    return part.mapped(field, place_map).get(field.name, field.value)


def mapped(holder: T, place_map: PlaceMap, owner: str = "") -> T:
    """A line, or an object in one, with each of its places and players mapped."""
    owner, changes = getattr(holder, "player", None) or owner, {}
    for name, part in parts_of(type(holder)).items():
        if value := getattr(holder, name):
            changes.update(part.mapped(Field(holder, name, value, owner), place_map))
    return replace(holder, **changes)


def places_in(line: Struct) -> list[Location]:
    found = []

    def note(place: Location) -> tuple[str, str]:
        found.append(place)
        return place.area, place.label

    mapped(line, note)
    return [place for place in found if place.label]


def renamed(line: T, names: Mapping[str, str]) -> T:
    """The line with other names for the players, wherever it names them or their homes."""
    return mapped(line, lambda place: (names.get(place.area, place.area), place.label))


def reaiming(old: Struct, new: Struct) -> PlaceMap | None:
    """The map that points later lines at a piece's new place, if a correction moves a piece."""
    was, now = ([place for place in places_in(line) if place.part.puts] for line in (old, new))
    if type(old) is not type(new) or len(was) != len(now) or was == now:
        return None
    moved = {before[:2]: after[:2] for before, after in was[0].part.paired(was, now)}
    return lambda place: moved.get(place[:2], place[:2]) if place.part.follows else place[:2]
