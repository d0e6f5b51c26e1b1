"""A record of format 1 keeps its result, and what is entered into it is judged as in format 2."""

import json
from pathlib import Path

import pytest

from tests.helpers import ROOT, record, run
from tests.openings import ROUND_ONE, SETUP, TOWN, TOWN_OPENING, adjust
from thorganby_cli import replay

OLD = TOWN | {"format": 1}
HAND = ["no-coins", "all-fish", "use-four", "wood-three", "stone-three"]
# Ann's new tile is known, so the only goal that she can discard next is one that the header gave her.
SWAPS = [
    OLD | {"goals": {"Ann": HAND}},
    {"type": "swap-goal", "player": "Ann", "draw": "six-coins"},
    {"type": "swap-goal", "player": "Ann", "discard": "double-food"},
]


def codes(result):
    return [(each.severity, each.code) for each in result.diagnostics]


def test_a_line_that_only_warned_is_read_as_waived():
    result = replay(record(*SWAPS))
    assert (result.irregular, codes(result)) == (True, [("warning", "goal-unavailable")])
    assert codes(replay(record(SWAPS[0] | {"format": 2}, *SWAPS[1:]))) == [("error", "goal-unavailable")]


def test_a_line_that_was_refused_with_the_same_code_still_is():
    lines = [*SWAPS[:2], {"type": "swap-goal", "player": "Bo", "discard": "six-coins"}]
    assert codes(replay(record(*lines))) == [("error", "goal-unavailable")]


def test_what_is_entered_or_corrected_is_judged_strictly(saved):
    file = saved(*SWAPS[:2])
    assert run("add", file, "a swap double-food -").status == 1
    assert run("add", file, "a swap double-food - allow:goal-unavailable").status == 0
    assert Path(file).read_bytes().startswith(record(*SWAPS[:2]))
    file = saved(SWAPS[0], {"type": "swap-goal", "player": "Ann"}, SWAPS[2])
    assert replay(file).diagnostics == []
    assert run("fix", file, "--line", 2, "--with", "a swap - six", "--why", "she showed it").status == 1


@pytest.mark.parametrize(
    "change", [["--set", "rent=2"], ["--rename", "Bo=Cy"], ["--line", 4, "--before", "a b5"]], ids=str
)
def test_a_correction_leaves_the_old_lines_their_meaning(saved, change):
    file = saved(*SWAPS, TOWN_OPENING[2] | {"void": "false"})
    assert run("fix", file, *change, "--why", "a slip").status == 0
    assert codes(replay(file)) == [("warning", "goal-unavailable")]


def test_any_text_in_void_strikes_a_line_out_and_undo_passes_over_it(saved):
    file = saved(OLD, TOWN_OPENING[1], TOWN_OPENING[2] | {"void": ""}, TOWN_OPENING[2] | {"void": "false"})
    assert (replay(file).irregular, codes(replay(file))) == (False, [("warning", "empty-void")])
    assert "Ann places" in run("undo", file).stdout


@pytest.mark.parametrize(
    ("comment", "marks"),
    [
        ("# A generated game, not a real playtest.", ["generated"]),
        ("# A made-up game to read, not a real playtest. Follow it.", ["generated"]),
        ("# Friday, with a made-up rule", []),
    ],
)
def test_only_the_comments_that_releases_wrote_mark_a_game(saved, comment, marks):
    text = record(comment, OLD, *TOWN_OPENING[1:])
    assert run("log", "piped.jsonl", stdin=text).status == 0
    assert run("import", "-", "-o", "imported.jsonl", stdin=text).status == 0
    for data in (text, Path("piped.jsonl").read_bytes(), Path("imported.jsonl").read_bytes()):
        assert run("journal", "-", "--json", stdin=data).json["games"][0]["marks"] == marks
    assert all(b'"format":2' in Path(name).read_bytes() for name in ("piped.jsonl", "imported.jsonl"))


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("parked: a x (unknown-name)", 1),
        ("parked: a x (line 4 of the source; bad-line)", 1),
        ("parked: on the street (again)", 0),
    ],
)
def test_only_the_notes_that_releases_wrote_are_parked_entries(saved, text, status):
    assert run("check", saved(OLD, {"type": "note", "text": text}), "--require", "complete").status == status


def test_a_final_table_that_is_entered_has_its_starting_buildings_though_a_stored_one_has_not(saved):
    header = {"type": "game", "format": 1, "game": "thorganby", "edition": "0.1-b", "players": ["Ann", "Bo"]}
    assert [each.total for each in replay(saved(header, {"type": "position", "finished": True})).players] == [
        0,
        0,
    ]
    assert run("add", saved(header), "position finished").status == 0
    assert [each.total for each in replay("game.jsonl").players] == [3, 3]


@pytest.mark.parametrize(("format", "totals"), [(1, [2, 0]), (2, [2 + 3, 3])])
def test_only_format_2_adds_starting_buildings_however_a_player_is_spelt(format, totals):
    header = SETUP[0] | {"format": format, "edition": "0.1-b"}
    table = {"type": "position", "finished": True, "players": {"ann": {"houses": 1}}}
    result = replay(record(header, table))
    assert (codes(result), [each.total for each in result.players]) == ([], totals)


def test_a_stored_game_that_was_joined_with_empty_homes_keeps_them(saved):
    header = {"type": "game", "format": 1, "game": "thorganby", "edition": "0.1-b", "players": ["Ann", "Bo"]}
    result = replay(saved(header, {"type": "position", "round": 3}, {"type": "position", "finished": True}))
    assert (result.status, result.irregular, [each.total for each in result.players]) == (
        "finished",
        False,
        [0, 0],
    )


SIX_COINS = [adjust("Ann", coins=3), adjust("Ann", coins=-3)]
CLAIM = {"type": "goal", "player": "Ann", "goal": "six-coins"}


def test_a_goal_that_was_met_before_it_can_have_been_drawn_only_warned():
    swap = {"type": "swap-goal", "player": "Ann", "discard": "use-four"}
    assert codes(replay(record(SWAPS[0], *SIX_COINS, swap, CLAIM))) == [("warning", "goal-not-met")]
    assert codes(replay(record(SWAPS[0], swap, *SIX_COINS, CLAIM))) == []


def test_past_an_error_the_lines_are_read_as_if_it_had_been_allowed():
    lines = [SWAPS[0], *SIX_COINS, {"type": "swap-goal", "player": "Ann", "discard": "three-joined"}, CLAIM]
    found = run("check", "-", "--json", "--keep-going", stdin=record(*lines)).json["diagnostics"]
    assert [(each["line"], each["severity"]) for each in found] == [(4, "error"), (5, "warning")]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ('{"type":"swap-goal","void":"', "bad-json"),
        ({"type": "position", "rond": 2}, "bad-line"),
        ({"type": "position", "finished": True, "players": {"Zed": {}}}, "unknown-name"),
    ],
)
def test_a_faulty_line_is_an_error_at_its_number(line, code):
    result = replay(record(*(SETUP[0] | {"format": 1}, *SETUP[1:]), '# {"void":""}', line))
    assert [(each.line, each.code) for each in result.diagnostics] == [(5, code)]


def test_a_faulty_header_is_an_error():
    assert codes(replay(record(OLD | {"playres": []}))) == [("error", "bad-line")]


def test_an_empty_void_warns_at_its_line_even_above_the_header():
    result = replay(record(OLD | {"format": 2, "void": ""}, OLD))
    assert [(each.line, each.code) for each in result.diagnostics] == [(1, "empty-void")]


@pytest.mark.parametrize(
    ("lines", "ignored", "rest"),
    [
        (SETUP, {"phase": "plan"}, {"finished": True}),
        (SETUP, {"last_round": 9}, {"finished": True, "round": 5}),
        (ROUND_ONE[:6], {"players": {"ann": {"lost": 2, "houses": 1}}}, {"players": {"Ann": {"houses": 1}}}),
        (
            TOWN_OPENING,
            {"players": {"Bo": {"holds": {}}, "ann": {"workers": 2, "fed": False, "holds": {"vp": 7}}}},
            {"finished": True, "players": {"Bo": {"holds": {}}, "Ann": {"holds": {"vp": 7}}}},
        ),
    ],
    ids=["phase", "last_round", "lost", "workers and fed"],
)
def test_a_field_that_contradicts_its_position_is_ignored(lines, ignored, rest):
    def result(format, fields):
        header = lines[0] | {"format": format} | ({"rules": {"eras": []}} if "board" not in lines[0] else {})
        return replay(record(header, *lines[1:], {"type": "position", **fields}))

    old, without = result(1, rest | ignored), result(2, rest)
    assert (codes(old), old.status, old.players) == ([], without.status, without.players)
    assert codes(result(2, rest | ignored)) == [("error", "bad-line")]


def test_a_parked_entry_is_exported_without_its_mark():
    note = {"type": "note", "text": "parked: a goal six (goal-not-met)"}
    exported = run("export", "-", stdin=record(OLD, note)).objects[1]
    assert exported == note | {"text": "a goal six (goal-not-met)", "parked": True}


@pytest.mark.parametrize("format", [1, 2])
def test_a_corrected_header_keeps_its_format(saved, format):
    file = saved(TOWN | {"format": format})
    assert run("fix", file, "--set", "rent=2", "--why", "a slip").status == 0
    assert [json.loads(line)["format"] for line in Path(file).read_text().splitlines()] == [format, format]


def test_no_other_module_knows_of_the_format():
    sources = (ROOT / "thorganby_cli").rglob("*.py")
    knowing = [
        path.name
        for path in sources
        if "format == 1" in (text := path.read_text("utf-8")) or "format=1" in text
    ]
    assert knowing == ["format_1.py"]
