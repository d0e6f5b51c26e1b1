"""`--public`: two records that differ only in their secrets look the same."""

import re

import pytest

from tests.helpers import record, run
from tests.openings import ROUND_ONE, SETUP, TOWN, TOWN_OPENING, adjust, plan
from tests.short_games import town

VIEWS = [["state"], ["state", "--json"], ["replay"], ["replay", "--json"], ["report", "-o", "-"]]
HANDS = [
    ["no-coins", "six-coins", "fish-building", "use-four", "spend-fresh"],
    ["wood-three", "all-fish", "stone-three", "double-food", "vp-from-two"],
]
TILE_LAID = ROUND_ONE[:4]


def shown(lines, *flags):
    made = [run(command, "-", *options, *flags, stdin=record(*lines)) for command, *options in VIEWS]
    return [(each.status, each.stdout, each.stderr) for each in made]


def dealt(hand):
    return [TOWN | {"goals": {"Ann": hand}}, *TOWN_OPENING[1:]]


def swap(**halves):
    return {"type": "swap-goal", "player": "Ann", **halves}


def declare(goal):
    return {"type": "goal", "player": "Ann", "goal": goal}


def note(text):
    return {"type": "note", "text": text}


GOAL_SECRETS = {
    "dealt": dealt,
    "swapped": lambda hand: [*TOWN_OPENING, swap(discard=hand[2], draw=hand[0], note=hand[1][:6])],
    "dealt twice": lambda hand: dealt([hand[0]] * 5),
    "in a struck header": lambda hand: [dealt(hand)[0] | {"void": hand[0]}, *TOWN_OPENING],
    "declared too soon": lambda hand: [*dealt(hand), declare(hand[2]) | {"void": f"not {hand[2]} yet"}],
    "listed by a refusal": lambda hand: [*dealt(hand), declare("three-joined")],
    "on a broken line": lambda hand: [*TOWN_OPENING, f'{{"type":"swap-goal","draw":"{hand[0]}"'],
    "in a position": lambda hand: [*TOWN_OPENING, {"type": "position", "players": {"Ann": {"hand": hand}}}],
    "in notes": lambda hand: [
        *TOWN_OPENING,
        note(f"Ann is after {hand[0].replace('-', ' ').title()}"),
        note("a good game") | {"tags": [hand[0]]},
        {"type": "exclude", "why": f"{hand[0]} is too easy"},
        adjust("Ann", wood=1) | {"why": f"for {hand[1]}", "meta": {"hand": hand}},
    ],
}
PLAN_SECRETS = {
    "made": lambda n: [*TILE_LAID, plan("Ann", farm=n) | {"note": f"all {n}"}, note(f"Ann sent {n}")],
    "replaced": lambda n: [*TILE_LAID, plan("Ann", farm=n) | {"void": f"not {n}"}, *ROUND_ONE[4:]],
    "refused": lambda n: [*TILE_LAID, plan("Ann", farm=n + 5)],
    "with a waiver": lambda n: [*TILE_LAID, plan("Ann", farm=n) | {"allow": ["too-many-settlers"]}],
    "parked": lambda n: [*TILE_LAID, note(f"ann plan farm {n}") | {"parked": True}, *ROUND_ONE[4:]],
    "stopped": lambda n: [*TILE_LAID, plan("Ann", farm=n), {"type": "stop"}],
    "in a position": lambda n: [
        *TILE_LAID,
        {"type": "position", "players": {"Ann": {"plan": plan("Ann", farm=n)["send"]}}},
    ],
}
WITH_AN_ERROR = ("dealt twice", "listed by a refusal", "on a broken line", "refused")


@pytest.mark.parametrize(
    ("name", "game", "secrets"),
    [pytest.param(name, game, HANDS, id=f"goals {name}") for name, game in GOAL_SECRETS.items()]
    + [pytest.param(name, game, [1, 2], id=f"plan {name}") for name, game in PLAN_SECRETS.items()],
)
def test_a_secret_makes_no_difference_in_public(name, game, secrets):
    one, other = map(game, secrets)
    whole = run("replay", "-", "--secrets", stdin=record(*one))
    assert whole.status == (name in WITH_AN_ERROR)
    assert whole != run("replay", "-", "--secrets", stdin=record(*other))
    assert shown(one, "--public") == shown(other, "--public")


def test_the_goods_that_a_position_changes_are_public():
    position = {"type": "position", "players": {"Ann": {"hand": HANDS[0], "holds": {"wood": 7}}}}
    text = run("replay", "-", "--public", stdin=record(*TOWN_OPENING, position)).stdout
    assert ("the table's count" in text, "Ann's hand" in text) == (True, False)


def test_a_hand_is_counted_and_a_declared_goal_is_shown():
    lines = [*dealt(HANDS[0]), declare("no-coins"), note("Ann got no-coins early")]
    for status, text, _ in shown(lines, "--public"):
        assert (status, "no-coins" in text, "fish-building" in text) == (0, True, False)
    ann = run("state", "-", "--public", "--json", stdin=record(*lines)).json["players"][0]
    assert ([goal["goal"] for goal in ann["goals"]], ann["secret_goals"]) == (["no-coins"], 4)
    assert "no-coins early" in run("replay", "-", "--public", stdin=record(*lines)).stdout


def test_plans_are_shown_from_the_last_one_on():
    def plans(line):
        state = run("state", "-", "--public", "--json", "--line", line, stdin=record(*ROUND_ONE)).json
        return [(p["plan"], p["secret_plan"]) for p in state["players"]], state["turn"]["players"]

    assert plans(5) == ([(None, True), (None, False)], ["Bo"])
    assert plans(6) == ([({"Ann:D5": 2}, False), ({"Bo:D5": 1}, False)], ["Ann"])
    assert shown(ROUND_ONE, "--public")[:4] == shown(ROUND_ONE)[:4]


def test_an_error_that_holds_no_secret_keeps_its_message():
    made = run("state", "-", "--public", stdin=record(*SETUP, {"type": "produce"}))
    assert made.status == 1
    assert "-:4: error[wrong-phase]: this is not the time for production" in made.stderr


def test_the_page_of_a_folder_does_not_depend_on_hands_or_reasons(saved):
    def page(goal, *options):
        rest = ["no-coins", "six-coins", "all-fish", "stone-three"]
        saved(*town(goals={"Ann": [goal, *rest]}), name="1.jsonl")
        saved(*town("B2"), {"type": "exclude", "why": f"Bo saw {goal}"}, name="2.jsonl")
        made = run("report", ".", "-o", "-", *options)
        assert made.status == 0, made.stderr
        return made.stdout

    assert page("use-four") != page("wood-three")
    assert page("use-four", "--public") == page("wood-three", "--public")


def test_a_public_export_has_the_played_lines_without_meta():
    meta = {"meta": {"hand": HANDS[0]}}
    lines = [dealt(HANDS[0])[0] | meta, "# no-coins", TOWN_OPENING[1] | meta, swap(discard="no-coins")]
    assert run("export", "-", "--public", stdin=record(*lines)).objects == [*TOWN_OPENING[:2], swap()]


def test_a_public_export_of_a_generated_game_is_still_marked():
    header = TOWN | {"meta": {"generated": True, "hand": HANDS[0]}}
    assert run("export", "-", "--public", stdin=record(header)).objects == [
        TOWN | {"meta": {"generated": True}}
    ]


def test_a_public_table_keeps_the_numbers_of_the_lines():
    data = record("# Friday", *TOWN_OPENING)
    public, whole = (run("export", "-", "--table", "moves", *flag, stdin=data) for flag in (["--public"], []))
    assert (public.status, public) == (0, whole)


@pytest.mark.parametrize(
    "line",
    [declare("use-four"), adjust("Ann", wood=-9) | {"why": "for use-four"}],
    ids=["a goal", "a reason"],
)
def test_an_error_on_a_line_that_may_tell_keeps_only_its_place_and_code(line):
    made = run("state", "-", "--public", stdin=record(*dealt(HANDS[0]), line))
    assert re.search(
        r"^-:6: error\[(goal-not-met|cannot-pay)\]: the details may tell", made.stderr, re.MULTILINE
    )
    assert "use-four" not in made.stderr


def test_an_error_that_holds_no_secret_quotes_its_line_without_meta():
    line = {"type": "place", "player": "Ann", "at": "B5", "meta": {"hand": HANDS[0]}}
    errors = run("state", "-", "--public", stdin=record(*dealt(HANDS[0]), line)).stderr
    assert ('"at":"B5"' in errors, "no-coins" in errors) == (True, False)


def ledger(lines, flag="--public"):
    return {
        each["line"]: each for each in run("replay", "-", flag, "--json", stdin=record(*lines)).json["ledger"]
    }


def test_a_warning_stands_with_its_own_entry_and_tells_no_secret():
    def lines(goal):
        return [
            *dealt(HANDS[0]),
            swap(discard=goal, allow=["goal-unavailable"]),
            adjust("Ann", wood=-9) | {"allow": ["cannot-pay"]},
        ]

    entries = ledger(lines("all-fish"))
    assert entries == ledger(lines("wood-three"))
    assert {
        number: [found["code"] for found in each["diagnostics"]]
        for number, each in entries.items()
        if each.get("diagnostics")
    } == {6: ["goal-unavailable"], 7: ["cannot-pay"]}


def test_the_ledger_says_which_entries_are_secret_and_keeps_the_others_whole():
    lines = [TOWN, TOWN_OPENING[1], adjust("Bo", wood=1), swap(discard="no-coins")]
    entries, whole = ledger(lines), ledger(lines, "--secrets")
    assert [entries[2], entries[3]] == [whole[2], whole[3]]
    assert [(each["kind"], each["player"]) for each in entries[4]["events"]] == [("secret", "Ann")]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        (TOWN_OPENING[1] | {"note": "for no-coins"}, '{"type":"place","player":"Ann","at":"B5"}'),
        (swap(discard="no-coins"), ""),
        ({"type": "expect", "refused": declare("no-coins"), "code": "goal-not-met"}, ""),
        (note("a slow start"), ""),
    ],
)
def test_a_struck_line_is_shown_without_its_reason_unless_it_may_tell(line, text):
    fields = ledger([TOWN, line | {"void": "she has no-coins"}])[2]["fields"]
    assert (fields["text"], fields["why"]) == (text, "not shown in public")


def test_a_parked_entry_stays_hidden_after_its_round():
    lines = [*TILE_LAID, note("a hd4 hd5") | {"parked": True}, *ROUND_ONE[4:]]
    assert "hd4" not in run("replay", "-", "--public", stdin=record(*lines)).stdout
