from thorganby_cli.games.definition import AnyGame
from tools.reference.markdown import escaped, page, sentence

_OPENING = """\
Where a rulebook is silent, the referee decides as follows. These rulings are **ours, not the designers'**.
Those that you can change are among the [keys](keys.md)."""


def rulings_page(games: list[AnyGame]) -> str:
    blocks = []
    for game in games:
        blocks.append(f"## {game.title}")
        for source, texts in game.rulings().items():
            blocks += [f"**{sentence(source)}**", "\n".join(f"- {escaped(sentence(text))}" for text in texts)]
    return page("Our rulings", "the rulings.py and codes.py files", _OPENING, *blocks)
