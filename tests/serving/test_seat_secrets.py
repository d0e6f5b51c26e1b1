"""What `serve` tells each link of the plans and the hands."""

import json

import pytest

from tests.defaults.test_secrets import HAND, OTHER_HAND
from tests.helpers import record
from tests.openings import TOWN, plan
from tests.serving.hosting import serving_in_process
from tests.serving.test_serve import TILE, book_after, visitors
from tests.serving.visitor import Visitor, request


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


def test_the_news_tells_a_plan_to_its_player_and_only_its_making_to_the_others(tmp_path):
    with serving_in_process(book_after(tmp_path, *TILE, "a hd4").path) as links:
        pages = [*visitors(links), Visitor(links["table"]), Visitor(links["scorekeeper"], 0)]
        assert ["Ann has made a secret plan" in each.part("news") for each in pages] == [
            False,
            True,
            True,
            True,
        ]
        assert ["Ann:D4" in each.part("news") + each.part("panel") for each in pages] == [
            True,
            False,
            False,
            False,
        ]


@pytest.mark.parametrize(
    ("entries", "is_offered"), [(["b -", ".", "b lo n13"], True), (["position round 2 plan"], False)]
)
def test_only_a_plan_that_was_revealed_is_offered_again(tmp_path, entries, is_offered):
    book = book_after(tmp_path, *TILE, "a hd4", *entries)
    with serving_in_process(book.path) as links:
        assert ("as last round" in Visitor(links["scorekeeper"], 0).part("panel")) == is_offered


def test_a_link_is_shown_no_other_seat(tmp_path):
    with serving_in_process(book_after(tmp_path, *TILE, "a hd4").path) as links:
        asking = [*links["players"].values(), links["table"], links["scorekeeper"]]
        assert [request(link, "/view", {"seat": 0})[0] for link in asking] == [200, 403, 403, 200]
        assert [request(links["scorekeeper"], "/view", {"seat": seat})[0] for seat in (-1, 2)] == [403, 403]


def dealt(folder, hand):
    (path := folder / "game.jsonl").write_bytes(record(TOWN | {"goals": {"Ann": hand}}))
    return path


def test_the_scorekeeper_is_offered_nothing_that_depends_on_a_hand(tmp_path):
    seen = []
    for hand in (HAND, OTHER_HAND):
        with serving_in_process(dealt(tmp_path, hand)) as links:
            pages = [visitors(links)[0], Visitor(links["scorekeeper"], 0)]
            seen.append(
                [list(each.tap("swap goal\N{HORIZONTAL ELLIPSIS}").buttons("draft")) for each in pages]
            )
    assert [one == other for one, other in zip(*seen, strict=True)] == [False, True]


def test_a_refusal_tells_the_hand_only_to_its_owner(tmp_path):
    swap = {"act": "move", "line": {"type": "swap-goal", "player": "Ann", "discard": "six-coins"}}
    with serving_in_process(dealt(tmp_path, HAND)) as links:
        own, keepers = (each.send(swap) for each in (visitors(links)[0], Visitor(links["scorekeeper"], 0)))
    assert ("By the record, that cannot be" in keepers, "six-coins" in keepers) == (True, False)
    assert "six-coins" in own


def test_an_error_in_a_plan_is_shown_without_its_details(tmp_path):
    book = book_after(tmp_path, *TILE)
    book.path.write_bytes(book.path.read_bytes() + record(plan("Ann", farm=7)))
    with serving_in_process(book.path) as links:
        assert "Line 5 of the record has an error: the details may tell" in visitors(links)[1].part("trouble")
