import re
import tomllib

import pytest

from tests.helpers import record, run

GAME = 'game = "thorganby"'
EDITION = 'edition = "0.1-a"'
HEADER = {
    "type": "game",
    "format": 2,
    "game": "thorganby",
    "edition": "0.1-a",
    "players": ["Ann", "Bo"],
    "rules": {"touch_sides": 3},
}
CHANGE = {"type": "rules", "set": {"house": {"max": 5}}, "why": "too many"}


def export(game, edition):
    return run("rules", "export", "--game", game, "--edition", edition).stdout


def values(*args, **options):
    return {each["key"]: each for each in run("rules", "show", *args, "--json", **options).json["values"]}


@pytest.mark.parametrize(
    ("game", "edition"), [("thorganby", "0.1-a"), ("little-town", "standard"), ("little-town", "iello")]
)
def test_an_export_holds_every_value_and_changes_nothing(game, edition):
    text = export(game, edition)
    checked = run("rules", "check", "-", "--json", stdin=text).json
    assert (checked["edition"], checked["changes"], checked["diagnostics"]) == (edition, {}, [])
    parsed = tomllib.loads(text)
    for key, setting in values(edition).items():
        written = parsed
        for name in key.split("."):
            written = written[name]
        assert written == setting["value"]
        assert setting["meaning"], key


def test_an_export_explains_each_key_and_marks_whose_it_is():
    text = export("thorganby", "0.1-a")
    assert re.search(r"# the sides that a new .*\ntouch_sides = 2 +# section 7\n", text)
    assert re.search(r"\ncapacity = 4 +# ours\n", text)
    assert re.search(r"\ngoals = 4 +# ours\n", export("little-town", "iello"))


def test_the_blank_export_lacks_only_the_goods_of_a_house():
    checked = run("rules", "check", "-", "--json", stdin=export("thorganby", "0.1-blank")).json
    assert {fault["data"]["key"] for fault in checked["diagnostics"]} == {"house.cost"}
    assert checked["diagnostics"][0]["help"] == ["the rules define none yet: add it, or take this out"]


@pytest.mark.parametrize(
    ("keys", "faults"),
    [
        ("settlers = 2", ["buildings.kiln.makes"]),
        ("settlers = 0", []),
        ("settlers = 2, makes = {}", []),
        ('settlers = "two"', ["buildings.kiln.settlers"]),
    ],
)
def test_only_a_building_that_is_never_staffed_may_leave_out_makes(saved, keys, faults):
    file = saved(GAME, f'buildings.kiln = {{ terrain = "forest", vp = 1, {keys} }}', name="mine.toml")
    found = run("rules", "check", file, "--json").json["diagnostics"]
    assert [each["data"]["key"] for each in found if each["severity"] == "error"] == faults
    if not faults:
        assert run("rules", "export", file, "--csv", "set").status == 0
        assert run("rules", "diff", file, "set/rules.toml", "--json").json["differences"] == []


def test_a_warning_is_not_put_on_the_line_of_another_component(saved):
    file = saved(GAME, "buildings.farm.vp = 2", "buildings.mill.settlers = 0", EDITION, name="mine.toml")
    found = run("rules", "check", file, "--json").json["diagnostics"]
    lines = {each["data"]["key"]: each["line"] for each in found}
    assert lines == {"buildings.bakery.takes": 0, "buildings.mill.settlers": 3}


def test_check_gives_file_line_and_key_of_each_fault(saved):
    done = run("rules", "check", saved(GAME, "touch_side = 3", "house.max = -1", name="mine.toml"))
    assert (done.status, done.stdout) == (1, "mine.toml: invalid, 2 errors\n")
    assert done.stderr.splitlines() == [
        'mine.toml:2: error[bad-rules]: "touch_side" is not known here',
        "   2 | touch_side = 3",
        '   help: did you mean "touch_sides"?',
        'mine.toml:3: error[bad-rules]: "house.max" must be from 0 to 1,000,000, not -1',
        "   3 | house.max = -1",
    ]


def test_a_files_name_and_author_are_not_counted_as_changes(saved):
    file = saved(
        GAME, 'name = "Bigger carts"', 'author = "Ann"', "carts.capacity = 6", EDITION, name="mine.toml"
    )
    assert run("rules", "check", file).stdout == "mine.toml: ok, 1 change to thorganby 0.1-a\n"


def test_a_warning_fails_only_a_strict_check(saved):
    file = saved(GAME, 'goods.salt.tier = "raw"', EDITION, name="mine.toml")
    done = run("rules", "check", file)
    assert (done.status, done.stdout) == (0, "mine.toml: ok, 1 change to thorganby 0.1-a; 1 warning\n")
    assert done.stderr.startswith("mine.toml:2: warning[cannot-work]: nothing makes salt (goods.salt)\n")
    assert run("rules", "check", file, "--strict").status == 1


def test_a_missing_file_does_not_stop_the_rest(saved):
    done = run("rules", "check", "gone.toml", saved(GAME, name="mine.toml"), "--json")
    assert (done.status, [each["ok"] for each in done.objects]) == (2, [False, True])


def test_show_marks_each_value(saved):
    file = saved(GAME, "carts.count = 2", "buildings.smithy = false", "eras = []", name="mine.toml")
    shown = values(file)
    origins = {key: shown[key]["origin"] for key in ("carts.count", "carts.capacity", "carts.speed")}
    assert origins == {"carts.count": "changed", "carts.capacity": "ours", "carts.speed": "rulebook"}
    assert (shown["buildings.smithy"]["origin"], shown["buildings.smithy"]["value"]) == ("changed", None)
    text = run("rules", "show", file, "--changed").stdout
    assert re.search(r"changed +carts.count +2  \(was 1\)\n", text)
    assert re.search(r"changed +buildings.smithy +\(deleted\)\n", text)
    assert "carts.speed" not in text


def test_show_takes_an_edition_by_name_or_by_flags():
    assert values("iello") == values("--game", "little-town", "--edition", "iello")
    assert values("Little Town")["start_player"]["value"] == "stays"
    assert values("0.1-blank")["terrains"]["value"] == []


def test_show_gives_the_rules_in_force_in_a_record(saved):
    assert list(values(saved(HEADER, CHANGE), "--changed")) == ["touch_sides", "house.max"]
    assert list(values("game.jsonl", "--changed", "--line", 1)) == ["touch_sides"]


def test_standard_input_may_hold_either_kind_of_file():
    assert list(values("-", "--changed", stdin=record("# mine", HEADER))) == ["touch_sides"]
    assert list(values("-", "--changed", stdin=f"house = {{ max = 1 }}\n{GAME}")) == ["house.max"]


def test_a_record_with_an_error_shows_the_rules_before_that_line(saved):
    done = run("rules", "show", saved(HEADER, {"type": "produce"}, CHANGE), "--changed")
    assert (done.status, "touch_sides" in done.stdout, "house.max" in done.stdout) == (1, True, False)
    assert "game.jsonl:2: error[wrong-phase]" in done.stderr


def test_diff_compares_any_two(saved):
    file = saved(GAME, "touch_sides = 3", 'goods.salt.tier = "raw"', name="mine.toml")
    assert run("rules", "diff", saved(HEADER, CHANGE), file, "--json").json["differences"] == [
        {"key": "house.max", "before": 5, "after": 7},
        {"key": "goods.salt", "before": None, "after": {"tier": "raw"}},
    ]
    assert run("rules", "diff", file, "0.1-a").stdout.splitlines()[2:] == [
        "touch_sides  3 -> 2",
        'goods.salt   removed: { tier = "raw" }',
    ]
    assert "the same rules" in run("rules", "diff", "thorganby", "0.1-c").stdout


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["diff", "0.1-a", "iello"], "iello is for Little Town"),
        (["show", "gone.toml"], "there is no file gone.toml"),
        (["show"], "name a rules file"),
        (["show", "bad.toml"], "bad.toml:2: error[bad-rules]"),
        (["export", "--game", "chess"], 'no game "chess"'),
    ],
)
def test_what_gives_no_rules_cannot_run(saved, args, words):
    saved(GAME, "rent = 1", name="bad.toml")
    done = run("rules", *args)
    assert (done.status, done.stdout) == (2, "")
    assert words in done.stderr


def test_with_json_the_faults_are_json(saved):
    done = run("rules", "show", saved(GAME, "rent = 1", name="bad.toml"), "--json")
    assert (done.status, done.stderr, done.json["diagnostics"][0]["line"]) == (2, "", 2)


def test_a_file_cannot_steer_the_terminal(saved):
    file = saved(GAME, 'goods."\\u001b[2J" = { tier = "raw", name = "\\u009b" }', name="mine.toml")
    for args in (["check", file], ["show", file], ["diff", "0.1-a", file]):
        done = run("rules", *args)
        assert "\\x1b[2J" in done.stdout + done.stderr
        assert not re.search("[\x1b\x9b]", done.stdout + done.stderr)
