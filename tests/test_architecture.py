"""Imports run one way, and only drawings know which game it is."""

import ast
from graphlib import TopologicalSorter

import pytest

from tests.helpers import ROOT
from thorganby_cli.games import GAMES

PACKAGE = "thorganby_cli"
LAYERS = [
    "version",
    "core",
    "games",
    "rules",
    "record",
    "referee",
    "table",
    "analysis",
    "views",
    "api",
    "cli",
]
GAME_PACKAGES = [game.replace("-", "_") for game in GAMES]
DRAWINGS = [("views", "drawings"), ("views", "sheets"), ("views", "report")]
MODULES = {
    tuple(part for part in path.relative_to(ROOT / PACKAGE).with_suffix("").parts if part != "__init__"): path
    for path in (ROOT / PACKAGE).rglob("*.py")
}


def imported(nodes):
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == PACKAGE:
            module = tuple(node.module.split(".")[1:])
            yield from (
                (*module, each.name) if (*module, each.name) in MODULES else module for each in node.names
            )


TREES = {module: ast.parse(path.read_text(encoding="utf-8")) for module, path in MODULES.items()}
IMPORTS = {module: set(imported(ast.walk(tree))) for module, tree in TREES.items()}
LAYERED = [module for module in MODULES if module not in ((), ("__main__",))]


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_below_it(layer):
    edges = [(module, other) for module in LAYERED if module[0] == layer for other in IMPORTS[module]]
    assert [edge for edge in edges if LAYERS.index(edge[1][0]) > LAYERS.index(layer)] == []


def test_every_module_is_in_a_layer():
    assert {module[0] for module in LAYERED} == set(LAYERS)


def test_there_is_no_cycle_even_through_imports_inside_functions():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(MODULES)


@pytest.mark.parametrize("game", GAME_PACKAGES)
def test_a_game_is_imported_only_by_itself_and_its_drawings(game):
    users = {
        module for module, others in IMPORTS.items() if any(other[:2] == ("games", game) for other in others)
    }
    outside = {module for module in users if module[:2] != ("games", game)}
    assert {module[:3] for module in outside} == {(*package, game) for package in DRAWINGS}
