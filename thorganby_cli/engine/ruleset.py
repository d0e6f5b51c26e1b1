"""What the rules of every game have in common."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.effects import Goods
from thorganby_cli.engine.goods import read_goods
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.words import quoted


class RulesTable(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A table of the rules. Rules are shared between games in play, so nothing changes them once checked."""


class Component(RulesTable, kw_only=True):
    """A building, good or goal. Without a display name it goes by its id."""

    name: str = ""


class BaseRules(RulesTable, kw_only=True, eq=False, dict=True):
    """A whole rule set. It has a dict so that a game can cache what it derives from the values."""

    name: str


class KeyNote(Struct, frozen=True):
    """What a key of the rules means. `source` is the rulebook's section, if the rulebook gives its value."""

    meaning: str
    source: str = ""


class Advice(Struct, frozen=True):
    """Something in sound rules that cannot work in play, and the key to look at."""

    key: Key
    message: str
    help: str = ""


def names_of(kind: str, components: Mapping[str, Component]) -> Names:
    return Names(kind, components, {id_: part.name for id_, part in components.items() if part.name})


def bad_rules(key: Key, problem: str, help: Iterable[str] = ()) -> Refusal:
    return Refusal("bad-rules", f"{quoted('.'.join(key))} {problem}", help=help, key=".".join(key))


def refer(names: Names, typed: str, key: Key) -> str:
    """The id of something that the rules refer to at `key`."""
    try:
        return names[typed]
    except Refusal as refusal:
        wrong = bad_rules(key, f"is wrong: {refusal.message}", refusal.help)
        wrong.data.update(name=typed, known=list(names))
        raise wrong from None


def refer_amounts(names: Names, typed: Goods, key: Key) -> Goods:
    for name, count in typed.items():
        if count:
            refer(names, name, key)
    return read_goods(names, typed)


def check_ids(ids: Iterable[str], key: Key) -> None:
    seen: set[str] = set()
    for name in ids:
        if not fold(name) or ":" in fold(name):
            raise bad_rules(key, f'cannot hold {quoted(name)}: an id is not empty and has no ":"')
        if fold(name) in seen:
            raise bad_rules(key, f"holds {quoted(name)} twice")
        seen.add(fold(name))
