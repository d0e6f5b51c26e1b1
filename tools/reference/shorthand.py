from collections.abc import Iterable

from thorganby_cli.cli.prompt.commands import COMMANDS, SPELLINGS
from thorganby_cli.engine.diagnostics import Hint
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.shorthand.parsing import GRAMMAR
from thorganby_cli.shorthand.positions import position_grammar
from tools.reference.markdown import page, table

_OPENING = """\
What `log`, `add`, `fix` and `import` read, as `help all` lists it at the prompt. `a` stands for a player, and
any unique prefix of a name will do. An entry may also be a [line of JSON](lines.md). To learn it, start with
[Keeping score](../scorekeeper.md)."""


def shorthand_page(games: list[AnyGame]) -> str:
    blocks = []
    for game in games:
        blocks += [f"## {game.title}", _table([*game.shorthand().grammar, *position_grammar(game)])]
    blocks += ["## Either game", _table([*GRAMMAR, *SPELLINGS])]
    blocks += ["## Commands at the prompt", _table(command.hint for command in COMMANDS)]
    return page("Shorthand", "the hints that the prompt shows", _OPENING, *blocks)


def _table(hints: Iterable[Hint]) -> str:
    rows = ([f"`{f'{hint.player} {hint.typed}'.strip()}`", hint.meaning] for hint in hints)
    return table(["Type", "For"], rows)
