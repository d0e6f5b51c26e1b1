"""`make docs`: write the pages that come from the program itself."""

from pathlib import Path

from tools.errors_page import errors_page
from tools.keys_page import keys_page
from tools.man_pages import man_pages

ROOT = Path(__file__).parent.parent


def pages() -> dict[Path, str]:
    return {ROOT / "docs" / "errors.md": errors_page(), ROOT / "docs" / "keys.md": keys_page()} | {
        ROOT / "man" / f"man{name[-1]}" / name: text for name, text in man_pages().items()
    }


def main() -> None:
    wanted = pages()
    for path in set(ROOT.glob("man/man*/*")) - set(wanted):
        path.unlink()
    for path, text in wanted.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
