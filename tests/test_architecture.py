"""Imports run one way, and shared code knows no game."""

import ast
from graphlib import TopologicalSorter

import pytest

from tests.helpers import ROOT

PACKAGE = "thorganby_cli"
LAYERS = [
    *[
        "version",
        "engine",
        "rulesets",
        "custom",
        "contracts",
        "render",
        "games",
        "record",
        "rules_files",
        "referee",
        "views",
    ],
    *["shorthand", "scorekeeping", "corrections", "slips", "importing", "stats", "journal", "simulation"],
    *["comparing", "report", "sheets", "serving", "api", "api_bots", "cli"],
]
GAME_PACKAGES = [path.parent.name for path in (ROOT / PACKAGE).glob("games/*/game.py")]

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


def layer_of(module):
    """A tool's contract is what a game implements, so it comes before the games."""
    return "contracts" if module[1:] == ("contract",) else module[0]


def game_of(module):
    return module[1] if module[:1] == ("games",) and module[1:2] and module[1] in GAME_PACKAGES else None


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_below_it(layer):
    edges = [(module, other) for module in LAYERED if layer_of(module) == layer for other in IMPORTS[module]]
    assert [edge for edge in edges if LAYERS.index(layer_of(edge[1])) > LAYERS.index(layer)] == []


def test_every_module_is_in_a_layer():
    assert set(map(layer_of, LAYERED)) == set(LAYERS)


def test_there_is_no_cycle_even_through_imports_inside_functions():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(MODULES)


@pytest.mark.parametrize("game", GAME_PACKAGES)
def test_a_game_is_imported_only_by_itself(game):
    assert {game_of(module) for module, others in IMPORTS.items() if game in map(game_of, others)} == {game}
