"""What `serve` tells each link of the plans and the hands."""

import json

from tests.serving.hosting import serving_in_process
from tests.serving.test_serve import TILE, book_after, visitors
from tests.serving.visitor import Visitor


def test_a_plan_is_in_no_response_to_anyone_else_until_the_last_is_in(tmp_path):
    book, seen = book_after(tmp_path, *TILE), []
    with serving_in_process(book.path) as links:
        ann = Visitor(links["players"]["Ann"])
        for taps in (["Ann/D4"], ["Ann/D5", "settlers: 1"]):
            ann.tap(*taps).press()
            others = [Visitor(links["players"]["Bo"]).tap("Bo/D4"), Visitor(links["table"])]
            others += [Visitor(links["scorekeeper"], seat) for seat in (None, 0, 1)]
            seen.append([(each.part("state"), each.part("news"), each.shown["offered"]) for each in others])
            assert not any("Ann:D" in each.text for each in others)
            assert "Ann:D" in ann.text
            ann.press("Take back")
        assert seen[0] == seen[1]
        ann.tap("Ann/D4").press()
        bo = Visitor(links["players"]["Bo"]).tap("sends nobody").press()
        assert "Ann takes 2 logs" in bo.part("news")
        assert ["Take back" in each.look().buttons("act") for each in (ann, bo)] == [False, False]


def test_a_hand_is_shown_only_to_its_owner(tmp_path):
    header = {
        "type": "game",
        "format": 2,
        "game": "little-town",
        "edition": "standard",
        "players": ["Ann", "Bo"],
    }
    hand = ["no-coins", "six-coins", "all-fish", "use-four", "collect-five"]
    (path := tmp_path / "game.jsonl").write_text(
        json.dumps(header | {"board": "A", "market": "first-game", "goals": {"Ann": hand}}) + "\n"
    )
    with serving_in_process(path) as links:
        pages = [*visitors(links), Visitor(links["table"]), Visitor(links["scorekeeper"], 0)]
        assert [each.part("state").count("secret goal") for each in pages] == [1, 2, 2, 2]


def test_a_swap_shows_its_goals_to_its_player_alone(tmp_path):
    book = book_after(tmp_path, game="little-town", options=("--set", "goal_swaps=true"))
    with serving_in_process(book.path) as links:
        ann, bo = visitors(links)
        assert "discard: no-coins" in ann.tap("swap goal\N{HORIZONTAL ELLIPSIS}", "discard: no coins").part(
            "panel"
        )
        ann.press()
        book.add("a adj -3coins : a test")
        assert ("no-coins" in ann.look().part("panel"), "no-coins" in bo.look().text) == (False, False)
