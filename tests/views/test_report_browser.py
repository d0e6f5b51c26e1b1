"""The report in a real Chromium."""

import json
import re
import signal
import sys
from pathlib import Path
from subprocess import PIPE, Popen

import pytest

from tests.helpers import RECORDS, posix, record, run
from tests.openings import SHARED_SHED, TOWN_OPENING, WHOLE_GAME, plan
from thorganby_cli.report.second_screen import SecondScreen

TUTORIAL = RECORDS / "little-town" / "tutorial.jsonl"
VILLAGE = RECORDS / "thorganby" / "tutorial.jsonl"
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 657}}
# A name can hold no colon.
MARKUP = '</script></title></style></svg><img src=x onerror=alert(1)><b id="made">\'&lt;{{7*7}}'


@pytest.fixture(scope="module")
def surprises():
    return []


@pytest.fixture(scope="module")
def tab(browser, surprises):
    """Gives the one tab that has these options, since a new one takes longer than most tests."""
    tabs = {}

    def note_unless_the_report(request):
        if not re.fullmatch(r"file:.*/report.html(\?\d+)?", request.url):
            surprises.append(request.url)

    def with_options(**options):
        if (key := repr(options)) not in tabs:
            page = tabs[key] = browser.new_page(offline=True, **options)
            page.on("request", note_unless_the_report)
            for event in ("console", "pageerror", "dialog"):
                page.on(event, lambda what: surprises.append(str(what)))
        return tabs[key]

    return with_options


@pytest.fixture
def opened(tab, surprises, tmp_path):
    """Opens the report of a path or of lines. No page may ask for anything, or write to the console."""
    file = tmp_path / "report.html"

    def open_report(source, fragment="", flags=(), **options):
        path, typed = ("-", record(*source)) if isinstance(source, list) else (source, b"")
        made = run("report", path, "-o", file, *flags, stdin=typed)
        assert made.stdout.startswith("Wrote"), made.stderr
        page = tab(**options)
        page.emulate_media(media="screen")
        page.goto(file.as_uri() + fragment)
        return page

    surprises.clear()
    yield open_report
    assert surprises == []


def line_of(page):
    return int(page.inner_text("[aria-current] a"))


def on_board(page):
    """The tooltips of the pieces that are drawn."""
    drawn = page.locator(".area [data-steps]:visible .piece title")
    return sorted(drawn.all_text_contents())


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def is_in_sight(page, selector):
    box = page.locator(selector).bounding_box()
    return -1 <= box["y"] <= page.viewport_size["height"] - box["height"]


def overflows(page, selector):
    is_cut = "part => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight"
    return page.eval_on_selector_all(selector, f"parts => parts.some({is_cut})")


def printed_table(page):
    page.evaluate("() => { window.print = () => {} }")
    page.click("#print")
    page.emulate_media(media="print")
    return page


def pages_printed(page):
    page.emulate_media(media="print")
    return len(re.findall(rb"/Type /Page\b", page.pdf()))


def test_keys_buttons_and_the_slider_step_through_the_game(opened):
    page = opened(TUTORIAL)
    assert line_of(page) == 42  # the last move; the checkpoint after it is no step
    for key, line in [
        ("ArrowRight", 42),
        ("Home", 3),
        ("ArrowLeft", 3),
        ("ArrowRight", 6),
        ("Shift+ArrowRight", 17),  # the last meal would clear the workers away
        ("ArrowRight", 18),
        ("Shift+ArrowLeft", 17),
        ("End", 42),
    ]:
        page.keyboard.press(key)
        assert line_of(page) == line, key
    for button, line in [("First move", 3), ("Next round", 17), ("Previous move", 14), ("Last move", 42)]:
        page.get_by_role("button", name=button).click()
        assert line_of(page) == line, button
    page.get_by_role("slider").fill("2")
    assert page.inner_text("#now") == "Round 1, line 7 · Bo places a worker on F5"
    page.get_by_role("slider").press("ArrowRight")
    assert (line_of(page), page.get_by_role("slider").input_value()) == (8, "3")


def test_links_and_the_ledger_lead_to_their_line(opened):
    page = opened(TUTORIAL, "#line-12")
    assert line_of(page) == 12
    page.click("#line-13 p")
    assert page.inner_text("#now").startswith("Round 1, line 13")
    page.click("#remarks a")
    assert "struck out: it was F4" in page.inner_text("#now")


def test_little_towns_board_follows_the_moves(opened):
    page = opened(TOWN_OPENING)
    page.keyboard.press("Home")
    assert on_board(page) == []
    page.keyboard.press("ArrowRight")
    assert on_board(page) == ["Ann's worker"]
    assert page.locator(".counts").first.inner_text().split()[:2] == ["3", "wood"]  # three forests by B5
    worker = page.locator(".area [data-steps]:visible use").bounding_box()
    b5 = page.locator(".square").nth(4 * 9 + 1).bounding_box()
    assert all(b5[at] < worker[at] < b5[at] + b5["width"] for at in "xy")


def test_thorganbys_board_follows_the_moves(opened):
    page = opened(SHARED_SHED)
    assert on_board(page) == [
        "Ann's 1 settler",
        "Ann's cart with 1 log",
        "Bo's 1 log",
        "Bo's 1 settler",
        "Logging Shed",
    ]
    page.keyboard.press("ArrowLeft")
    assert "Ann's 1 log; Bo's 1 log" in on_board(page)  # five tokens share four places
    page.keyboard.press("Home")
    assert on_board(page) == []
    assert "Ann" in page.inner_text(".tabs [aria-pressed=true]")  # the common area is still empty


@pytest.mark.parametrize("path", [VILLAGE, TUTORIAL], ids=["thorganby", "little-town"])
def test_the_scores_at_a_step_are_the_referees_at_that_line(opened, path):
    page = opened(path)
    last = int(page.get_by_role("slider").input_value())
    for step in range(0, last + 1, last // 5):
        page.get_by_role("slider").fill(str(step))
        players = run("score", path, "--line", line_of(page), "--json").json["players"]
        assert page.locator(".points b:visible").all_inner_texts() == [str(p["total"]) for p in players]


def test_without_script_it_shows_the_end_and_the_whole_ledger(opened):
    live, plain = opened(VILLAGE), opened(VILLAGE, java_script_enabled=False)
    assert plain.locator("#controls").is_hidden()
    assert plain.inner_text(".beside") == live.inner_text(".beside")
    assert plain.locator(".area:visible").count() == 3
    assert set(on_board(plain)) > set(on_board(live)) != set()
    assert plain.locator("#entries").bounding_box()["height"] > plain.viewport_size["height"]


def named_with_markup(lines):
    """Ann's name, the title, a note, a correction and a refused line are all markup."""
    header, *moves = (line | {"player": MARKUP} if line.get("player") == "Ann" else line for line in lines)
    header = header | {"players": [MARKUP, "Bo"], "title": MARKUP, "place": MARKUP, "rules": {"name": MARKUP}}
    remarks = [{"type": "note", "text": MARKUP + "\u202e" + "w" * 300}, {"type": MARKUP, "void": MARKUP}]
    return [header, *moves, *remarks, {"type": MARKUP}]


@pytest.mark.parametrize(
    ("lines", "building"),
    [(SHARED_SHED, "logging-shed"), (TOWN_OPENING, "gold-mine")],
    ids=["hexes", "squares"],
)
def test_markup_in_a_game_stays_text(opened, lines, building):
    lines = named_with_markup(lines)
    lines[0]["rules"]["buildings"] = {building: {"name": MARKUP}}
    page = opened(lines, **PHONE)
    assert page.locator("img, #made").count() == 0
    assert page.locator("script").count() == 1
    assert page.inner_text("h1") == page.locator(".name bdi").first.text_content() == MARKUP
    assert f"{MARKUP}\\u202e" in page.inner_text("#remarks")
    assert any(title.startswith(f"{MARKUP}'s") for title in on_board(page))
    page.keyboard.press("Home")
    assert MARKUP in page.text_content("#now")
    assert fits(page)


def test_markup_in_a_folder_stays_text(opened, saved):
    name = MARKUP.replace('"', "")
    saved(TUTORIAL.read_text().replace('"rounds":2', f'"name":"{name}","rounds":2'))
    saved("not a record", name="<img src=x>.jsonl")
    page = opened(".", **PHONE)
    assert page.locator("img, #made").count() == 0
    assert name in page.inner_text("#versions h3")
    assert "<img src=x>.jsonl" in page.inner_text("#games")
    assert fits(page)


def test_a_game_of_a_folder_is_replayed_within_the_page(opened, saved):
    saved(TUTORIAL.read_text())
    page = opened(".")
    page.click("#games a")
    replay = page.frame_locator("iframe")
    replay.locator("input[type=range]:visible").wait_for()  # its own script has run
    page.wait_for_function("() => document.activeElement.matches('iframe')")
    page.keyboard.press("Home")
    assert replay.locator("input[type=range]").input_value() == "0"
    page.click("text=Back to the journal")
    assert page.is_visible("#games")


def test_a_remark_opens_its_game_at_its_line_and_back_returns_to_it(opened, saved):
    saved(*TOWN_OPENING[:3], {"type": "note", "text": "Wood is scarce."}, *TOWN_OPENING[3:])
    page = opened(".", **PHONE)
    assert page.locator("main > section").first.get_attribute("id") == "findings"
    for leave in (page.go_back, page.get_by_text("Back to the journal").click):
        page.click("#feedback a")
        replay = page.frame_locator("iframe")
        replay.locator("#line-4[aria-current]").wait_for(state="attached")
        replay.locator("[data-go=next]").click()
        assert page.url.endswith("#replay-1&line-5")
        leave()
        page.wait_for_selector("#feedback:visible")
        assert is_in_sight(page, "#feedback a")


def test_an_open_replay_prints_as_its_own_page_does(opened, saved):
    alone = pages_printed(opened(saved(WHOLE_GAME.read_text())))
    page = opened(".")
    page.click("#games a")
    page.frame_locator("iframe").locator("input[type=range]:visible").wait_for()
    assert abs(pages_printed(page) - alone) <= 1


def test_the_policy_stops_any_other_script(opened, surprises):
    page = opened(TOWN_OPENING)
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'), {text: 'document.title = 1'}))"
    )
    assert page.title() == "Little Town: Ann and Bo"
    assert "Content Security Policy" in surprises.pop()


MEASURE = """() => {
  const texts = [...document.querySelectorAll(".shown text")].filter((text) => text.getClientRects().length);
  const boxes = ["#now", ".areas"].map((part) => document.querySelector(part).getBoundingClientRect());
  return [
    Math.min(...texts.map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().d)),
    boxes.every((box) => box.top >= 0 && box.bottom <= innerHeight),
  ];
}"""


@pytest.mark.parametrize("game", ["thorganby", "little-town"])
def test_the_move_and_a_board_that_can_be_read_are_on_screen_together(opened, game):
    page = opened(RECORDS / game / "legal" / "plain-01.jsonl", **PHONE)
    for width, height in [(1366, 657), (820, 1100), (390, 720)]:
        page.set_viewport_size({"width": width, "height": height})
        page.tap("[data-go=earlier]")
        smallest_text, together = page.evaluate(MEASURE)
        assert smallest_text >= 11
        assert together
        assert fits(page)
    assert page.inner_text("#move ul") == page.inner_text("[aria-current] ul")
    page.evaluate("document.documentElement.style.fontSize = '32px'")
    page.keyboard.press("ArrowLeft")
    assert page.evaluate(MEASURE)[0] >= 22
    assert fits(page)


def test_a_tap_tells_of_all_that_is_on_a_hex(opened):
    page = opened(SHARED_SHED, **PHONE)
    page.tap(".shown .building")
    assert page.inner_text("#tip").splitlines()[:3] == ["M13: forest", "Logging Shed", "Bo's 1 settler"]
    page.tap("h1")
    assert page.locator("#tip").is_hidden()


def test_the_address_holds_the_step_and_what_is_followed(opened):
    page = opened(TUTORIAL)
    page.keyboard.press("Home")
    page.get_by_label("Player", exact=True).select_option(label="Bo")
    page.get_by_label("Good").select_option("fish")
    ledger = run("replay", TUTORIAL, "--player", "Bo", "--good", "fish", "--json").json["ledger"]
    lines = [entry["line"] for entry in ledger if entry["events"]]
    assert page.locator("#entries a:visible").all_inner_texts() == list(map(str, lines))
    page.click("[data-go=next]")
    page.click("[data-go=next]")
    page.reload()
    assert (line_of(page), page.inner_text("#following")[:19]) == (lines[1], "Following Bo's fish")


def test_back_leaves_the_replay_and_a_section_keeps_the_step(opened):
    page = opened(TUTORIAL)
    page.goto("about:blank")
    page = opened(TUTORIAL)
    for key in ("Home", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    page.click("nav >> text=Final score")
    page.reload()
    page.wait_for_function("() => scrollY > 0")
    assert line_of(page) == 7
    assert is_in_sight(page, "#score")
    page.go_back()
    assert page.url == "about:blank"


def test_following_a_good_keeps_its_checkpoints(opened):
    counts = [{"type": "expect", "player": "Ann", "holds": holds} for holds in ({"wood": 2}, {"fish": 0})]
    page = opened([*TOWN_OPENING, *counts], "#line-2&good=wood")
    assert (page.is_visible("#line-6"), page.is_visible("#line-7")) == (True, False)
    page.get_by_label("Player", exact=True).select_option(label="Bo")
    assert not page.is_visible("#line-6")


@pytest.mark.parametrize("path", [VILLAGE, TUTORIAL], ids=["thorganby", "little-town"])
def test_the_ledger_covers_nothing_at_any_scroll_position(opened, path):
    page = opened(path, **LAPTOP)
    for top in range(0, page.evaluate("document.documentElement.scrollHeight"), 150):
        page.evaluate("top => scrollTo(0, top)", top)
        ledger, game, results = (
            page.locator(part).bounding_box() for part in ("#ledger", "#game", "#results")
        )
        assert ledger["x"] >= game["x"] + game["width"]
        assert ledger["y"] + ledger["height"] <= results["y"]


def test_a_phone_shows_the_result_the_error_a_whole_plan_and_four_scores(opened):
    text = (RECORDS / "thorganby" / "legal" / "plain-03.jsonl").read_text().replace("Fay", "Francesca-Maria")
    lines = [json.loads(line) for line in text.splitlines() if line.startswith("{")]
    lines[0]["title"] = "Thursday at the Black Swan, with the new carts and the longer market"
    page = opened([*lines, {"type": "house", "player": "Bo"}], **PHONE)
    page.evaluate("new Promise(requestAnimationFrame)")
    assert all(is_in_sight(page, part) for part in ("h1", ".outcome", "header .error"))
    longest = max(range(len(lines)), key=lambda index: len(lines[index].get("send", ())))
    page.click(f"#line-{longest + 1} p")
    assert page.inner_text("#now").endswith(page.inner_text("[aria-current] p"))
    assert is_in_sight(page, "#now")
    assert not overflows(page, "#now, #move, #score .wide")


def test_next_round_lands_where_the_settlers_are_still_out(opened):
    page = opened(SHARED_SHED, "#line-1")
    page.click("[data-go=later]")
    assert page.inner_text("#now") == "Round 1, line 7 · the buildings produce"
    assert "Ann's 2 settlers" in on_board(page)
    page.click(".tabs button:has-text('Bo')")
    assert "Bo's 1 settler" in on_board(page)


def test_it_prints_the_whole_ledger_and_no_controls(opened):
    page = opened(WHOLE_GAME)
    page.emulate_media(media="print")
    assert page.locator("#controls").is_hidden()
    assert page.eval_on_selector("#entries", "pane => pane.scrollHeight <= pane.clientHeight")
    assert 3 < pages_printed(page) < 20


def test_it_prints_every_area_at_the_step_on_one_page(opened):
    page = printed_table(opened(SHARED_SHED, "#line-10"))
    assert page.locator(".area:visible").count() == 3
    for text in ("Round 2: Bo to plan", "Plan: made", "Active: Bo", "Era 1:"):
        assert text in page.inner_text("#state")
    assert page.locator(".strip:visible .facts").all_inner_texts() == ["Plan: 1 to common:M13"]
    assert page.inner_text("body").count("common:M13") == 1
    assert pages_printed(page) == 1


def test_the_printed_table_has_what_only_a_position_holds(opened):
    header = SHARED_SHED[0] | {"rules": {"carts": {"count": 2}}}
    lines = [
        header,
        *SHARED_SHED[1:9],
        plan("Ann", M13=2),
        plan("Bo", M13=2),  # Bo is active and fills the shed, so Ann's are lost
        {"type": "produce"},
        {"type": "cart", "player": "Ann", "to": "M13", "cart": 2},
        {"type": "rules", "set": {"touch_sides": 1}, "why": "too tight"},
    ]
    page = opened(lines)
    assert "this round" not in page.inner_text("#game")
    printed_table(page)
    ann = page.locator(".players .card").first.inner_text()
    for text in ("Cart 2 at M13", "Cart 2 this round: 1 step", "Lost this round: 2", "Plan: 2 to common:M13"):
        assert text in ann
    assert all(text in page.inner_text("#paper") for text in ("carts.count = 2", "touch_sides = 1"))


def test_a_hand_is_printed_only_on_its_strip_and_only_if_asked_for(opened):
    hand = ["no-coins", "all-fish", "use-four", "wood-three", "stone-three"]
    lines = [TOWN_OPENING[0] | {"goals": {"Ann": hand}}, *TOWN_OPENING[1:]]
    assert printed_table(opened(lines)).locator(".strip:visible").count() == 0
    page = printed_table(opened(lines, flags=["--secrets"]))
    assert "all-fish" in page.locator(".strip:visible").first.inner_text()
    assert "vp)" not in page.inner_text(".players")


@pytest.mark.parametrize(
    "size", [{"viewport": {"width": 700, "height": 400}}, PHONE], ids=["small window", "phone"]
)
def test_a_followed_page_shows_the_whole_of_a_large_board(tab, tmp_path, size):
    screen, file = SecondScreen("game.jsonl"), tmp_path / "report.html"
    assert screen.read((RECORDS / "thorganby" / "legal" / "plain-03.jsonl").read_bytes()) is None
    file.write_text(screen.html())
    page = tab(**size)
    page.goto(file.as_uri())
    assert page.locator(".shown .hex").count() >= 24
    assert not overflows(page, ".shown .pane")
    page.goto("about:blank")


@posix
def test_a_followed_page_keeps_up_without_reloading(tab, surprises, saved):
    path, file = Path(saved(*TOWN_OPENING[:2])), Path("report.html").resolve()
    command = [sys.executable, "-m", "thorganby_cli", "report", path, "-o", file, "--follow"]
    with Popen(command, stdout=PIPE, stderr=PIPE, text=True) as follower:
        try:
            assert follower.stdout.readline().startswith("Wrote")
            page = tab()
            page.emulate_media(media="screen")
            page.goto(file.as_uri())
            page.evaluate("window.sameDocument = true")
            saved(*TOWN_OPENING)
            page.wait_for_selector("#move:has-text('Bo places a worker on B2')")
        finally:
            follower.send_signal(signal.SIGINT)
        assert (follower.stderr.read(), follower.wait()) == ("", 130)
    page.wait_for_selector(".error:has-text('no longer following')")
    assert page.evaluate("window.sameDocument")
    assert "Ann's Gold Mine: 2 coins" in on_board(page)
    page.goto("about:blank")
    assert surprises == []
