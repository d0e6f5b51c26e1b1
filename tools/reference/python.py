import inspect
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

import thorganby_cli
from thorganby_cli import (
    BadRules,
    Diagnostic,
    Game,
    Option,
    Player,
    Refused,
    Result,
    Turn,
    bot,
    play_out,
    replay,
    sample,
)
from tools.docstrings import field_note
from tools.reference.markdown import page

_OPENING = """\
Import these, and `__version__`, from `thorganby_cli`; its submodules are private. All are typed. The results
are msgspec structs, with the fields of [the JSON](../json.md), so `msgspec.to_builtins` makes plain data of
them. [For the programmer](../programmer.md) has examples."""
_IN_ORDER: tuple[Any, ...] = (
    replay,
    Game,
    Refused,
    BadRules,
    play_out,
    bot,
    sample,
    Result,
    Player,
    Turn,
    Option,
    Diagnostic,
)


def python_page() -> str:
    assert {each.__name__ for each in _IN_ORDER} == set(thorganby_cli.__all__) - {"__version__"}
    blocks = [block for each in _IN_ORDER for block in _blocks(each)]
    return page("The Python API", "its docstrings", _OPENING, *blocks)


def _blocks(thing: Any) -> Iterator[str]:
    yield f"## `{thing.__name__ if isinstance(thing, type) else _call(thing.__name__, thing)}`"
    yield inspect.getdoc(thing) or ""
    if thing is Game:
        yield "\n".join(_members(thing))
    elif isinstance(thing, type) and issubclass(thing, Struct):
        yield f"Fields: {', '.join(f'`{name}`' for name in thing.__struct_fields__)}."


def _members(kind: type) -> Iterator[str]:
    yield f"- `{_call(kind.__name__, vars(kind)['__init__'])}`: {_on_one_line(vars(kind)['__init__'])}"
    for name, member in vars(kind).items():
        if not name.startswith("_"):
            text = field_note(kind, name) or _on_one_line(member)
            yield f"- `{_call(name, member) if callable(member) else name}`: {text}"


def _call(name: str, function: Callable[..., object]) -> str:
    parameters = inspect.signature(function).parameters.values()
    bare = (str(each.replace(annotation=each.empty)) for each in parameters if each.name != "self")
    return f"{name}({', '.join(bare)})"


def _on_one_line(member: object) -> str:
    return " ".join((inspect.getdoc(member) or "").split())
