from itertools import groupby

from thorganby_cli.games.definition import AnyGame
from thorganby_cli.views.explain import explanations, scope
from tools.reference.markdown import page, table

_OPENING = """\
`thorganby explain CODE` adds the rule's source, our ruling and the keys that change it. A code with nothing
in the last column cannot be [allowed](../record.md#irregular-partial-and-amended-games)."""


def errors_page(games: list[AnyGame]) -> str:
    blocks = []
    for game, group in groupby(explanations(games), lambda each: each.game):
        rows = ([f"`{each.code}`", each.refuses, each.mend, each.waived or ""] for each in group)
        blocks += [f"## In {scope(game)}", table(["Code", "Refuses", "To mend it", "If allowed"], rows)]
    return page("Error codes", "the codes.py files", _OPENING, *blocks)
