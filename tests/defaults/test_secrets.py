"""Until the game ends, nothing made for people tells a hand or a plan."""

import re

import pytest

from tests.helpers import record, run
from tests.openings import ROUND_ONE, TOWN, TOWN_OPENING, plan
from thorganby_cli.referee.knowledge import REFEREE, TABLE, known_to
from thorganby_cli.referee.replay import Replay

HAND = ["no-coins", "all-fish", "use-four", "wood-three", "stone-three"]
OTHER_HAND = ["six-coins", "double-food", "three-joined", "vp-from-two", "collect-five"]
VIEWS = ["state", "replay", "score", "moves", "check", "journal", "report -o -"]


def with_hand(hand):
    return [
        TOWN | {"goals": {"Ann": hand}},
        *TOWN_OPENING[1:3],
        {"type": "note", "text": f"she has {hand[0]}"},
    ]


def with_plan(to):
    return [*ROUND_ONE[:4], plan("Ann", **{to: 2})]


PAIRS = {"hands": (with_hand(HAND), with_hand(OTHER_HAND)), "plans": (with_plan("D4"), with_plan("D5"))}


def shown(view, lines, *options):
    command, *rest = view.split()
    return run(command, "-", *rest, *options, stdin=record(*lines))


@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
@pytest.mark.parametrize("view", VIEWS)
def test_a_secret_makes_no_difference_by_default(pair, view):
    one, other = (shown(view, lines) for lines in pair)
    assert (one.status, one) == (0, other)


@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
@pytest.mark.parametrize("view", ["state", "replay", "report -o -"])
def test_it_says_so_and_shows_them_if_asked_or_once_the_game_is_over(pair, view):
    assert re.search("are (secret, and )?hidden", shown(view, pair[0]).stdout)
    assert shown(view, pair[0]) == shown(view, pair[0], "--public")
    assert shown(view, pair[0], "--secrets") != shown(view, pair[1], "--secrets")
    assert shown(view, [*pair[0], {"type": "stop"}]) != shown(view, [*pair[1], {"type": "stop"}])


def test_programs_get_everything_unless_they_ask_for_less():
    for view in ("export", "state --json", "replay --json"):
        assert "all-fish" in shown(view, with_hand(HAND)).stdout
    assert "all-fish" not in shown("state --json", with_hand(HAND), "--public").stdout


@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
@pytest.mark.parametrize("form", ["", "--shorthand", "--position", "--table moves", "--table changes"])
def test_a_public_export_is_the_same_whatever_the_secret(pair, form):
    one, other = (shown(f"export {form} --public", lines) for lines in pair)
    assert (one.status, one) == (0, other)
    assert "Ann" in one.stdout


@pytest.mark.parametrize("view", ["journal", "stats", "score"])
def test_the_reason_for_an_exclusion_tells_no_secret(view):
    lines = [*with_hand(HAND), {"type": "exclude", "why": "Ann showed all-fish"}]
    assert "all-fish" not in shown(view, lines).stdout
    assert "all-fish" in shown(view, [*lines, {"type": "stop"}]).stdout


def test_a_game_with_no_secret_is_shown_whole():
    assert shown("replay", TOWN_OPENING) == shown("replay", TOWN_OPENING, "--secrets")


def test_an_earlier_line_hides_nothing_that_has_since_been_revealed():
    assert "Ann:D5" in shown("replay", ROUND_ONE, "--line", 5).stdout.partition("Ann sends")[2]


@pytest.mark.parametrize("entry", ["b goal all-fish", "b goal six-coins"])
def test_a_claim_is_refused_alike_whoever_holds_the_goal(saved, entry):
    one, other = (run("add", saved(*with_hand(hand)), entry) for hand in (HAND, OTHER_HAND))
    assert (one.status, one) == (1, other)


@pytest.mark.parametrize(
    "entry", ["a goal six-coins", "a swap six-coins -", "b swap all-fish -", "b swap - all-fish"]
)
def test_no_refusal_lists_a_hand_or_says_who_has_a_goal(saved, entry):
    done = run("add", saved(*with_hand(HAND)), entry)
    assert done.status == 1
    assert "use-four" not in done.stderr
    assert entry[0] == "a" or "Ann" not in done.stderr


def test_a_test_of_a_refusal_is_secret_too():
    claim = {"type": "goal", "player": "Bo", "goal": "all-fish"}
    lines = [*with_hand(HAND), {"type": "expect", "refused": claim, "code": "goal-unavailable"}]
    for view in ("replay --public", "replay --public --json", "report -o -"):
        assert "all-fish" not in shown(view, lines).stdout


def test_undo_and_fix_name_a_secret_line_without_showing_it(saved):
    swap = {"type": "swap-goal", "player": "Ann", "discard": "all-fish", "draw": "six-coins"}
    file = saved(*with_hand(HAND), swap)
    for command, *rest in (["fix", "--set", "rent=2"], ["undo"], ["undo", "--redo"]):
        done = run(command, file, *rest)
        assert (done.status, "all-fish" in done.stdout) == (0, False)


@pytest.mark.parametrize(
    ("viewer", "hands"), [(0, ["Ann"]), (1, ["Bo"]), (TABLE, []), (REFEREE, ["Ann", "Bo"])]
)
def test_a_viewer_knows_only_their_own_hand(viewer, hands):
    known = known_to(Replay(record(TOWN | {"goals": {"Ann": HAND, "Bo": OTHER_HAND}})).referee, viewer)
    assert (
        list(known.header.goals or ()) == [p.name for p in known.position.state.players if p.known] == hands
    )


@pytest.mark.parametrize("timing", ["ever", "when-declared"])
def test_the_others_cannot_tell_which_goal_was_drawn(timing):
    def known_to_bo(draw):
        header = TOWN | {"rules": {"goal_timing": timing}}
        met = {
            "type": "position",
            "players": {"Ann": {"met": ["collect-five"], "just_met": ["collect-five"]}},
        }
        swap = {"type": "swap-goal", "player": "Ann", "discard": "all-fish", "draw": draw}
        replay = Replay(record(header, met, swap))
        assert replay.ok
        position = known_to(replay.referee, 1).position
        return [move.line() for move in position.legal_moves()], position.state.named_at

    assert known_to_bo("collect-five") == known_to_bo("six-coins")


@pytest.mark.parametrize(("viewer", "last"), [(0, "Plan"), (1, "Terrain")])
def test_a_viewer_knows_only_their_own_plan(viewer, last):
    assert type(known_to(Replay(record(*with_plan("D4"))).referee, viewer).played[-1]).__name__ == last


@pytest.mark.parametrize("view", ["journal", "stats"])
def test_json_gives_the_whole_reason_for_an_exclusion(view):
    lines = [*with_hand(HAND), {"type": "exclude", "why": "Ann showed all-fish"}]
    assert "Ann showed all-fish" in shown(view, lines, "--json").stdout
