"""The docstrings under a class's fields, which Python itself does not keep."""

import ast
import inspect
from functools import cache
from itertools import pairwise


def field_note(owner: type, name: str) -> str:
    """On one line; empty if the field has none."""
    for kind in owner.__mro__:
        if kind.__module__.startswith("thorganby_cli") and (note := _notes(kind).get(name)):
            return " ".join(note.split())
    return ""


def _notes(kind: type) -> dict[str, str]:
    notes = {}
    for pair in pairwise(_classes(inspect.getfile(kind))[kind.__name__].body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(note))):
                notes[name] = note
    return notes


@cache
def _classes(path: str) -> dict[str, ast.ClassDef]:
    with open(path, encoding="utf-8") as source:
        return {node.name: node for node in ast.parse(source.read()).body if isinstance(node, ast.ClassDef)}
