"""The served pages in a browser, on phones of 390 by 720 and a screen of 1366 by 657."""

import pytest

from tests.scorekeeping.scorebook import SETTLED, Book
from tests.serving.hosting import LAPTOP, opened, serving, tap

SMALLEST_TARGET = """Math.min(...[...document.querySelectorAll("button, summary, .offered use")]
    .map(each => each.getBoundingClientRect()).filter(box => box.width)
    .flatMap(box => [box.width, box.height]))"""
SPILLS = (
    "document.documentElement.scrollWidth > innerWidth || document.documentElement.scrollHeight > innerHeight"
)


@pytest.fixture
def folder(tmp_path):
    (records := tmp_path / "records").mkdir()
    return records


def types(book):
    return [line["type"] for line in book.lines()]


def test_a_round_is_played_by_tapping_and_a_double_tap_writes_once(browser, folder):
    book = Book(folder)
    book.add(*SETTLED)
    with serving(book.path) as links:
        (ann, bo), screen = (
            (opened(browser, each) for each in links["players"].values()),
            opened(browser, links["table"], LAPTOP),
        )
        tap(ann, "button", "forest")
        for at in ("M13", "N13", "M14", "N14"):
            tap(ann, f'[data-place="common/{at}"]')
            assert ann.evaluate(SMALLEST_TARGET) >= 43.9
        tap(ann, "button", "Confirm")
        for page, place in ((ann, "Ann/D4"), (bo, "Bo/D5")):
            tap(page, f'.offered[data-place="{place}"]')
            page.get_by_role("button", name="Confirm").dblclick()
        screen.get_by_text("Bo takes 2 grain").wait_for()
        for page in (ann, bo):
            tap(page, "button", "I'm done")
        tap(ann, "button", "My count is right")
        bo.get_by_text("It differs").click()
        bo.get_by_label("logs").fill("9")
        tap(bo, "button", "Send my count")
        assert [(page.errors, page.evaluate(SPILLS)) for page in (ann, bo, screen)] == [([], False)] * 3
    assert types(book)[3:] == ["terrain", "plan", "plan", "produce", "end-round", "expect", "expect"]
    assert book.lines()[-1]["holds"]["logs"] == 9


def test_a_phone_says_when_it_is_out_of_date_and_catches_up(browser, folder):
    book = Book(folder, "little-town")
    with serving(book.path) as links:
        bo = opened(browser, links["players"]["Bo"])
    bo.wait_for_selector("#offline")
    book.add("a b5")
    with serving(book.path):
        bo.wait_for_selector(".offered")
        assert (bo.is_hidden("#offline"), bo.evaluate(SMALLEST_TARGET) >= 43.9) == (True, True)
        tap(bo, '[data-place="/F5"]')
        tap(bo, "button", "Confirm")
    assert book.lines()[-1] == {"type": "place", "player": "Bo", "at": "F5"}


def test_names_and_remarks_stay_text_and_nothing_is_loaded_from_elsewhere(browser, folder):
    name = "<img src=x>"
    book = Book(folder, players=f"{name},Bo")
    with serving(book.path) as links:
        keeper, player = opened(browser, links["scorekeeper"]), opened(browser, links["players"][name])
        keeper.get_by_label("Any entry").fill("stop")
        tap(keeper, "button", "Enter")
        player.get_by_label("4", exact=True).check()
        player.get_by_label("A remark").fill("</script>")
        tap(player, "button", "Send")
        assert [
            (page.locator("img").count(), name in page.inner_text("#news")) for page in (keeper, player)
        ] == [(0, True)] * 2
        loaded = player.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
        assert all(each.startswith(links["players"][name]) for each in loaded)
    assert book.lines()[-1] == {"type": "note", "text": "</script>", "player": name, "rating": 4}
