"""`make docs`: write the pages that come from the program itself."""

from pathlib import Path

from thorganby_cli.games import GAMES, game_named
from tools.man_pages import man_pages
from tools.reference.components import components_page
from tools.reference.errors import errors_page
from tools.reference.formulas import formulas_page
from tools.reference.keys import keys_page
from tools.reference.lines import lines_page
from tools.reference.measures import measures_page
from tools.reference.python import python_page
from tools.reference.rulings import rulings_page
from tools.reference.shorthand import shorthand_page

ROOT = Path(__file__).parent.parent


def pages() -> dict[Path, str]:
    games = [game_named(id_) for id_ in GAMES]
    reference = {
        "errors": errors_page(games),
        "formulas": formulas_page(games),
        "keys": keys_page(games),
        "lines": lines_page(games),
        "little-town": components_page(),
        "measures": measures_page(games),
        "python": python_page(),
        "rulings": rulings_page(games),
        "shorthand": shorthand_page(games),
    }
    return {ROOT / "docs" / "reference" / f"{name}.md": text for name, text in reference.items()} | {
        ROOT / "man" / f"man{name[-1]}" / name: text for name, text in man_pages().items()
    }


def committed() -> set[Path]:
    return {*ROOT.glob("man/man*/*"), *ROOT.glob("docs/reference/*")}


def main() -> None:
    wanted = pages()
    for path in committed() - set(wanted):
        path.unlink()
    for path, text in wanted.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
