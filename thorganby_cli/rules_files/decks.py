"""The columns `era` and `copies` of a spreadsheet, which put each row's tiles into the eras of the rules."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from thorganby_cli.engine.coercion import BadValue
from thorganby_cli.engine.diagnostics import Key
from thorganby_cli.engine.lines import Count
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.ruleset import RulesTable
from thorganby_cli.engine.words import plural

ERA = "era"
COPIES = "copies"


class Tiles(RulesTable):
    """A row's two cells. A blank one is None."""

    era: list[Annotated[int, Meta(ge=1, le=100)]] | None = None
    copies: list[Count] | None = None


class Deck(Struct):
    """The eras as a rules file gives them, while the rows of a spreadsheet change their tiles."""

    eras: list[dict[str, Any]]
    table: str
    """The key of an era that counts the spreadsheet's tiles."""
    names: Names

    @classmethod
    def of(cls, eras: Any, table: str, names: Names) -> "Deck | None":
        """A deck with a copy of the eras. None if they are malformed, which the merge reports."""
        if not isinstance(eras, list) or not all(isinstance(era, dict) for era in eras):
            return None
        copied = [{table if fold(key) == table else key: part for key, part in era.items()} for era in eras]
        for era in copied:
            if not isinstance(counts := era.get(table, {}), dict):
                return None
            era[table] = {_id(names, typed): count for typed, count in counts.items()}
            if len(era[table]) < len(counts):
                return None
        return cls(copied, table, names)

    def take_out(self, id_: str) -> dict[int, Any]:
        """Remove a component's tiles, and return their count by the number of each era."""
        id_, piles = _id(self.names, id_), (era[self.table] for era in self.eras)
        return {number: pile.pop(id_) for number, pile in enumerate(piles, 1) if id_ in pile}

    def deal(self, id_: str, tiles: Tiles, key: Key, *, keeps_blanks: bool) -> None:
        """Put a row's tiles into their eras. Raise `BadValue` if its two cells do not go together."""
        before = self.take_out(id_)
        for number, count in _counts(tiles, before if keeps_blanks else {}, key).items():
            if count:
                self.eras += [{self.table: {}} for _ in range(number - len(self.eras))]
                self.eras[number - 1][self.table][_id(self.names, id_)] = count


def _id(names: Names, typed: str) -> str:
    """The id for a name. One that is unknown or ambiguous is left for the merge to report."""
    matches = names.matches(typed)
    return matches[0] if len(matches) == 1 else typed


def _counts(tiles: Tiles, before: dict[int, Any], key: Key) -> dict[int, Any]:
    """A row's tiles by the number of each era. `before` gives the values of blank cells."""
    eras = [*before] if tiles.era is None else tiles.era
    copies = tiles.copies
    if copies is None:
        copies = [*before.values()] if len(before) == len(eras) else [before.get(era, 1) for era in eras]
    if len(set(eras)) < len(eras):
        raise BadValue((*key, ERA), "names an era twice", [f"name it once, and give the number in {COPIES}"])
    if not eras and tiles.era is None and any(copies):
        raise BadValue((*key, ERA), "is missing", ["write the era of these copies, or none for no era"])
    if not eras or len(copies) <= 1:
        return dict.fromkeys(eras, copies[0] if copies else 0)
    if len(copies) != len(eras):
        problem = f"has {len(copies)} numbers for {plural(len(eras), 'era')}"
        raise BadValue((*key, COPIES), problem, ["write one number, or one for each era"])
    return dict(zip(eras, copies, strict=True))
