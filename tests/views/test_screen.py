"""The prompt's screen, and the lines to read aloud."""

import pytest

from tests.helpers import RECORDS, numbered
from tests.scorekeeping.scorebook import THREE_ROUNDS, Book
from thorganby_cli.games.thorganby.hexes import label
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import display_width
from thorganby_cli.scorekeeping.echo import News
from thorganby_cli.scorekeeping.screen import screen_text


def book_with(folder, rules):
    (folder / "rules.toml").write_text(f'game = "thorganby"\n{rules}')
    return Book(folder, "thorganby", "--rules", folder / "rules.toml")


def positions(game, every):
    path = RECORDS / game / "legal" / "plain-03.jsonl"
    whole = Replay(path.read_bytes()).referee
    referee = whole.fresh()
    for index, (number, line) in enumerate(numbered(whole.played)):
        referee.play(number, line)
        if index % every == 0:
            yield referee


@pytest.mark.parametrize(("game", "every"), [("thorganby", 29), ("little-town", 11)])
@pytest.mark.parametrize(("width", "height"), [(80, 21), (40, 9), (200, 60), (5, 0)])
def test_it_fills_the_terminal_and_never_overflows(game, every, width, height):
    for referee in positions(game, every):
        lines = screen_text(referee, News(["the news"]), width, height)
        assert len(lines) == height
        assert all(display_width(line) <= width for line in lines)
        if width >= 80:
            rows = [line.lstrip("> ").split()[:2] for line in lines]
            assert all([each.name, str(each.total)] in rows for each in referee.position.standings())
            assert lines[-1] == "the news"


def test_every_hex_of_the_common_area_has_its_label_at_80_by_24():
    for referee in positions("thorganby", 29):
        text = "".join(screen_text(referee, News(), 80, 21))
        assert all(label(hex_) in text for hex_ in referee.state.common.terrain)


def test_an_area_too_large_is_drawn_around_its_newest_tile(tmp_path):
    book = book_with(tmp_path, "eras = []")
    book.add("a lo d4 fa d5", "b lo d4 fa d5")
    for row in range(1, 24, 2):
        book.add(f"forest m{row} n{row} m{row + 1} n{row + 1}", "a -", "b -", ".")
    text = "\n".join(screen_text(Replay(book.path.read_bytes()).referee, News(), 80, 21))
    assert "The common area, in part" in text
    assert "|M24for|N24for|" in text


def test_the_reveal_says_when_the_order_of_production_matters(tmp_path):
    book = book_with(tmp_path, "settlers.tent = 4")
    book.add("a lo d4 fa d5", "b lo d4 fa d5", "a adj -2lo : a test", "a saw he4")
    book.add("a hd4 he4", "b hd5")
    referee = Replay(book.path.read_bytes()).referee
    # Ann has no logs, so her Sawmill works only after her Shed.
    assert referee.game.screen_view().announcement(referee.state) == [
        "Ann takes 2 logs and 2 planks at home; pays 2 logs.",
        "Bo takes 2 grain at home.",
        "The order matters to Ann. Ann may change it: produce HEX...",
    ]


def test_the_reveal_follows_a_redirect(tmp_path):
    def aloud():
        referee = Replay(book.path.read_bytes()).referee
        return referee.game.screen_view().announcement(referee.state)

    book = book_with(tmp_path, "redirect_lost = true")
    book.add(*THREE_ROUNDS[:7], "a n13", "b n13")  # Bo is active, and fills the Shed
    assert aloud()[1:] == [
        "Ann takes nothing; loses 2 settlers at N13.",
        "Ann may first redirect lost settlers.",
    ]
    book.add("a redirect hd5")
    assert aloud() == ["Bo takes 2 logs on N13.", "Ann takes 2 grain at home."]


def test_a_worker_suggests_its_owner_where_names_start_alike(tmp_path):
    book = Book(tmp_path, "little-town", players="Mark,Maria,Ann")
    book.add("b5", "f5", "b2")
    rows = screen_text(Replay(book.path.read_bytes()).referee, News(), 80, 21)
    squares = {row[1]: row.split("|")[1:] for row in rows if "|" in row}
    assert [squares[y][x].strip() for x, y in ((1, "5"), (5, "5"), (1, "2"))] == ["@Mk", "@Mi", "@A"]
    assert any("Maria" in row and row.endswith("@Mi") for row in rows)
