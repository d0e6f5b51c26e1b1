"""What `known_to` hides from each viewer, and what it must not hide."""

import json

import pytest
from msgspec import to_builtins

from tests.defaults.test_secrets import HAND, OTHER_HAND, with_plan
from tests.helpers import record
from tests.openings import ROUND_ONE, SETUP, SHARED_SHED, TOWN, TOWN_OPENING, adjust, plan
from thorganby_cli.engine.secrets import NOT_SHOWN
from thorganby_cli.referee.knowledge import TABLE, keeps_a_secret, known_to, secret_lines, told
from thorganby_cli.referee.replay import Replay

DEALT = TOWN | {"goals": {"Ann": HAND, "Bo": OTHER_HAND}}
SWAP = {"type": "swap-goal", "player": "Ann", "discard": "all-fish", "draw": "spend-fresh"}
STOP = {"type": "stop"}


def replayed(*lines, **options):
    replay = Replay(record(*lines), **options)
    assert replay.ok, replay.diagnostics
    return replay


def last_line(viewer, *lines):
    return to_builtins(known_to(replayed(*lines).referee, viewer).played[-1])


def note(text, **fields):
    return {"type": "note", "text": text, **fields}


@pytest.mark.parametrize(
    ("before", "line", "is_hidden"),
    [
        (SETUP, note("a slow start"), False),
        (ROUND_ONE[:4], note("nobody has planned"), False),
        (ROUND_ONE[:5], note("a slow round"), True),
        (ROUND_ONE[:6], note("both have planned"), False),
        (SETUP, note("a hd4", parked=True), True),
        ([TOWN], note("a slow start"), False),
        ([TOWN], note("ALL, FISH!"), True),
        ([TOWN], note("a sw"), False),
        ([TOWN], note("a sw fi", parked=True), True),
        ([TOWN], note("Ann Lee GO fi", parked=True), True),
        ([TOWN], note("a all-fish", parked=True), True),
        ([TOWN], note("a b5 use s", parked=True), False),
    ],
)
def test_a_note_is_hidden_only_if_it_may_tell(before, line, is_hidden):
    assert last_line(TABLE, *before, line)["text"] == (NOT_SHOWN if is_hidden else line["text"])


def test_only_the_tags_that_name_a_goal_are_hidden():
    assert list(last_line(TABLE, TOWN, note("fun", tags=["pace", "all-fish"]))["tags"]) == ["pace"]


def test_a_swap_and_its_remark_are_known_to_its_player_alone():
    swap = SWAP | {"note": "too hard"}
    assert last_line(0, DEALT, swap) == swap
    assert last_line(1, DEALT, swap) == {"type": "swap-goal", "player": "Ann", "note": NOT_SHOWN}


def test_meta_goes_with_a_lines_secrets():
    assert "meta" not in last_line(TABLE, DEALT, SWAP | {"meta": {"drew": "spend-fresh"}})


@pytest.mark.parametrize(
    ("viewer", "hands"), [(0, [HAND, None]), (1, [None, OTHER_HAND]), (TABLE, [None, None])]
)
def test_a_position_gives_each_their_own_hand_and_everyones_goods(viewer, hands):
    parts = {name: {"hand": hand, "holds": {"wood": 1}} for name, hand in DEALT["goals"].items()}
    known = last_line(viewer, TOWN, {"type": "position", "players": parts})["players"]
    assert [(part.get("hand"), part["holds"]) for part in known.values()] == [
        (hand, {"wood": 1}) for hand in hands
    ]


@pytest.mark.parametrize(
    ("viewer", "held", "discarded"),
    [(0, [*HAND, "spend-fresh"], ("all-fish",)), (1, OTHER_HAND, ()), (TABLE, [], ())],
)
def test_the_state_has_only_the_goals_that_the_viewer_has_held(viewer, held, discarded):
    state = known_to(replayed(DEALT, SWAP).referee, viewer).position.state
    assert (set(state.held_by), state.discarded) == (set(held), discarded)
    assert [player.whole_hand for player in state.players] == [viewer == 0, viewer == 1]


def test_the_tables_header_has_no_hands():
    assert known_to(replayed(DEALT).referee, TABLE).header.goals is None


def position(**fields):
    return {"type": "position", **fields}


@pytest.mark.parametrize(
    ("lines", "secret"),
    [
        (SHARED_SHED[:10], {10}),  # the plans of round 1 are known
        ([*ROUND_ONE[:5], position(round=2)], {5}),
        ([*ROUND_ONE[:5], position(phase="actions"), position(round=2)], set()),
        ([DEALT, TOWN_OPENING[1], SWAP], {1, 3}),
        ([DEALT, SWAP, STOP], set()),
    ],
)
def test_the_secret_lines_are_those_since_the_last_reveal(lines, secret):
    assert secret_lines(replayed(*lines)) == secret


def test_the_flags_decide_whatever_the_point_of_the_game():
    going, over = replayed(TOWN, SWAP), replayed(TOWN, SWAP, STOP)
    lines = {2: going.referee.played[0].line}
    assert (secret_lines(going, True), secret_lines(over, False)) == (set(), {2})
    assert (told(going, lines, True), told(over, lines, False)) == (
        lines,
        {2: "Ann's swap-goal, not yet revealed"},
    )


def test_a_line_is_told_as_far_as_it_is_known():
    goal = {"type": "goal", "player": "Bo", "goal": "six-coins"}
    lines = [adjust("Bo", coins=3) | {"why": "for all-fish"}, goal, position(players={"Ann": {"hand": HAND}})]
    replay = replayed(DEALT, *lines)
    found = told(replay, {each.number: each.line for each in replay.referee.played})
    assert to_builtins([*found.values()]) == [
        lines[0] | {"why": NOT_SHOWN},
        goal,
        position(players={"Ann": {}}),
    ]


UNPLAYED = {
    json.dumps(SWAP): True,
    json.dumps(TOWN_OPENING[1]): False,
    json.dumps(DEALT): True,
    json.dumps(TOWN | {"Goals": {"Ann": HAND}}): True,
    json.dumps(TOWN): False,
    json.dumps(TOWN | {"type": "Game"}): False,
    json.dumps({"type": "expect", "refused": {"Type": "goal", "goal": "all-fish"}}): True,
    json.dumps(SWAP).upper()[:-1]: True,
    json.dumps(SWAP)[:-1]: True,
    json.dumps(TOWN)[:-1]: False,
    json.dumps(TOWN_OPENING[1])[:-1]: False,
    '# the "goal" tiles are thin': False,
}


@pytest.mark.parametrize(("text", "is_hidden"), UNPLAYED.items(), ids=range(len(UNPLAYED)))
def test_a_line_that_was_not_played_is_hidden_if_its_kind_may_tell(text, is_hidden):
    assert told(replayed(TOWN), {2: text}) == {2: NOT_SHOWN if is_hidden else text}


def test_a_struck_plan_is_told_once_its_round_has_been_revealed():
    text = json.dumps(plan("Ann", farm=1))
    assert told(replayed(*ROUND_ONE), {5: text, 9: text}) == {5: text, 9: NOT_SHOWN}


def test_a_test_of_a_refusal_is_told_only_by_its_kind():
    claim = {"type": "goal", "player": "Bo", "goal": "six-coins"}
    replay = replayed(DEALT, {"type": "expect", "refused": claim, "code": "goal-not-met"})
    assert told(replay, {2: replay.referee.played[0].line}) == {2: "expect, not yet revealed"}


STRUCK = {"void": "a slip"}


@pytest.mark.parametrize(
    ("lines", "until", "is_kept"),
    [
        ([TOWN, SWAP | STRUCK], None, True),
        ([SETUP[0] | STRUCK, *SETUP], None, False),
        ([TOWN, TOWN_OPENING[1] | STRUCK], None, False),
        ([TOWN, TOWN_OPENING[1], SWAP], 2, False),
        ([TOWN, adjust("Ann", coins=-3), {"type": "goal", "player": "Ann", "goal": "no-coins"}], None, False),
        ([*ROUND_ONE[:4], plan("Ann", farm=1) | STRUCK, *ROUND_ONE[4:]], None, False),
        ([*ROUND_ONE, plan("Ann", farm=1) | STRUCK], None, True),
        ([DEALT, TOWN_OPENING[1], STOP], 2, False),
        ([DEALT, TOWN_OPENING[2], STOP], None, False),  # it was stopped, past an error
        ([*with_plan("D4"), note("a pause")], 5, True),
        ([*SHARED_SHED[:10], note("a pause")], 10, True),
    ],
)
def test_a_record_keeps_a_secret_only_while_it_holds_one(lines, until, is_kept):
    assert keeps_a_secret(Replay(record(*lines), until=until)) == is_kept


def test_a_record_with_no_header_has_nothing_to_hide():
    replay = Replay(record(note("no header")))
    assert (keeps_a_secret(replay), secret_lines(replay), told(replay, {1: "a"})) == (False, set(), {1: "a"})
