import json
from pathlib import Path

import pytest

from tests.helpers import RECORDS, run
from tests.scorekeeping.scorebook import ANN_AND_BO
from thorganby_cli.rules_files.loading import rule_set
from thorganby_cli.rulesets.assignments import read_assignment

TOWN = ("simulate", "--game", "little-town", "--bots", "random", "--jobs", 1, "--set", "rounds=1")
HARBOUR = RECORDS / "thorganby" / "harbour.jsonl"


pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.mark.parametrize(
    ("typed", "changes"),
    [
        (["house.cost.logs=7"], {"house": {"cost": {"logs": 7, "grain": 6}}}),
        (
            ["House.Cost.Grain = 0", "house.cost.metal ingots=1"],
            {"house": {"cost": {"logs": 6, "ingots": 1}}},
        ),
        (["house.cost=1 log", "house={max=3}"], {"house": {"cost": {"logs": 1}, "max": 3}}),
        (["touch_sides=1", "touch-sides=2", "overfill=trim"], {"overfill": "trim"}),
        (["players.min=5", "players.max=5"], {"players": {"min": 5, "max": 5}}),
        (["lost_may_build=yes", "name=1, or 2"], {"lost_may_build": True, "name": "1, or 2"}),
        (["starting_goods.ore=2"], {"starting_goods": {"ore": 2}}),
        (["starting_goods=produced"], {}),
        (["seats.2.goods.ore=1", "seats.2.vp=2"], {"seats": [{}, {"goods": {"ore": 1}, "vp": 2}]}),
        (['adjacency.never=[[forest,"field"]]'], {"adjacency": {"never": [["forest", "field"]]}}),
        (["buildings.smithy=false", "eras=[]"], {"buildings": {"smithy": False}, "eras": []}),
        (["goods.salt.tier=raw", "goods.salt.vp=1"], {"goods": {"salt": {"tier": "raw", "vp": 1}}}),
    ],
    ids=str,
)
def test_set_changes_only_its_key(typed, changes):
    assert rule_set("thorganby", "0.1-a", assignments=[*map(read_assignment, typed)]).changes == changes


def test_set_changes_one_item_of_a_list_and_leaves_the_edition_alone():
    eras = rule_set("thorganby", "0.1-a", assignments=[read_assignment("eras.3.terrain.forest=2")]).rules.eras
    usual = rule_set("thorganby", "0.1-a").rules.eras
    assert (eras[:2], eras[2].terrain, usual[2].terrain) == (
        usual[:2],
        {"mountain": 1, "forest": 2},
        {"mountain": 1},
    )


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("house.max", "takes KEY=VALUE"),
        ("house.maxx=1", 'did you mean "max"?'),
        ("house.max.x=1", '"house.max.x" is not known'),
        ("house.max=many", 'must be a whole number, not "many"'),
        ("house.cost.lgos=1", 'did you mean "logs"?'),
        ("buildings.fram.vp=1", 'did you mean "farm"?'),
        ("eras.4.terrain.forest=1", 'has 3 items, and no item "4"'),
        ("house=3", "must be a table"),
        ("edition=0.1-b", "choose it with --edition"),
        ("author=Ann", "write it in a rules file"),
    ],
)
def test_a_bad_set_says_what_is_wrong_and_starts_nothing(typed, words):
    done = run("new", "g.jsonl", *ANN_AND_BO, "--set", typed, columns=300)
    assert (done.status, words in done.stderr, Path("g.jsonl").exists()) == (2, True, False)


def test_among_several_sets_the_error_names_the_one_at_fault():
    done = run("sheets", "--game", "thorganby", "--set", "house.max=3", "--set", "House.Cost.lgos=1")
    assert done.stderr.startswith("thorganby: error: --set House.Cost.lgos=1: ")


def test_set_goes_over_the_file_in_new_import_and_sheets():
    Path("a.toml").write_text('game = "thorganby"\nhouse.cost = { logs = 1, ore = 2 }')
    flags = ("--rules", "a.toml", "--set", "house.cost.logs=17")
    run("new", "new.jsonl", *flags, "--players", "Ann,Bo")
    settle = (
        (RECORDS / "thorganby" / "tutorial.jsonl").read_text().partition('{"type":"settle"')[2].split("\n")[0]
    )
    run("import", "-", "-o", "import.jsonl", *flags, "--players", "Ann,Bo", stdin='{"type":"settle"' + settle)
    for name in ("new.jsonl", "import.jsonl"):
        assert json.loads(Path(name).read_text().split("\n")[0])["rules"] == {
            "house": {"cost": {"logs": 17, "ore": 2}}
        }
    assert "17 Logs" in run("sheets", *flags).stdout.replace("&#160;", " ")
    assert run("sheets", "new.jsonl", "--set", "house.max=1").status == 2


def test_in_compare_set_goes_over_each_records_own_rules():
    town = RECORDS / "little-town" / "tutorial.jsonl"
    ours, other = run("compare", HARBOUR, town, "--set", "scoring.house=5", "--json", "-j", 1).objects
    assert (ours["outcome"], other["outcome"]) == ("winners-change", "skipped")
    (fault,) = run("compare", HARBOUR, "--set", "house.cost.fish=99", "--json").json["diagnostics"]
    assert run("compare", HARBOUR, "--set", "house.cost.fish=1", "--json").json["overruled"] == []
    assert fault["data"]["cost"] == {"fish": 99, "clay": 2}
    assert 'did you mean "house"?' in run("compare", HARBOUR, "--set", "scoring.hose=5", columns=200).stderr
    assert run("compare", HARBOUR).status == 2


def test_each_combination_is_a_series_that_can_be_repeated_alone():
    varied = ("--vary", "Rent=0,2", "--vary", "buildings.bar.cost={wood=1,stone=1},2 fish")
    series = run(*TOWN, *varied, "--games", 1, "--json").json["series"]
    costs = [{"wood": 1, "stone": 1}, {"fish": 2}]
    assert [each["varied"] for each in series] == [
        {"rent": r, "buildings.bar.cost": c} for r in (0, 2) for c in costs
    ]
    sets = ("--set", "rent=2", "--set", "buildings.bar.cost=2 fish")
    assert run(*TOWN, *sets, "--seed", 4, "--games", 1, "--json").json["series"] == [
        series[3] | {"varied": {}}
    ]


def test_the_figures_that_move_most_are_those_that_the_key_drives():
    flags = (*TOWN, "--vary", "hunger_vp=0,500,1000", "--games", 20)
    result = run(*flags, "--json", "-o", "page.html").json
    first = result["movements"][0]
    assert (first["measure"], first["clear"]) in {("points", True), ("hunger-points", True), ("score", True)}
    assert not any(each["clear"] for each in result["movements"] if each["measure"] in ("moves", "rounds"))
    page = Path("page.html").read_text()
    assert page.count("<span>500</span>") == page.count("<figure>") >= 6


def test_the_text_has_a_row_for_each_value_and_claims_nothing_from_few_games():
    done = run(*TOWN, "--vary", "hunger_vp=0,500", "--games", 2, "--all", columns=400)
    assert [line.split()[0] for line in done.stdout.splitlines() if line.startswith(("  0 ", "  500 "))] == [
        "0",
        "500",
    ]
    assert "Too few games to conclude anything: 2" in done.stdout
    assert "In every row: rounds = 1" in done.stdout


def test_users_text_stays_text_in_the_page():
    run(*TOWN, "--vary", "name=<i>a,b", "--games", 1, "-o", "page.html")
    page = Path("page.html").read_text()
    assert ("<i>" in page, "&lt;i&gt;a" in page, "Some rows have the same rules" in page) == (
        False,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--vary", "rent=1,x"], '--vary rent=x: "rent" must be a whole number'),
        (["--vary", "rent=1..3"], "list its values, with commas between"),
        (["--vary", "rent=,"], "takes KEY=V1,V2"),
        (["--vary", "rent=1", "--vary", "RENT=2"], "names rent twice"),
        (["--vary", "rent=" + "1," * 11, "--vary", "hunger_vp=" + "1," * 10], "11 x 10 rule sets"),
        (["--vary", "rent=1,2", "--against", "a.toml"], "one rule set"),
        (["--vary", "rent=1,2,3", "--seed", 999_999], "lower --seed"),
        (["--vary", "rent=1,2", "-o", "a.toml"], "not a page that thorganby wrote"),
        (["--vary", "rent=1,2", "-o", "gone/a.html"], "a folder that exists"),
        (["-o", "a.html"], "add --vary"),
    ],
)
def test_what_cannot_be_varied_is_refused_before_any_game(flags, words):
    Path("a.toml").write_text('game = "little-town"')
    done = run(*TOWN, *flags, "--out", "games", columns=300)
    assert (done.status, words in done.stderr, Path("games").exists()) == (2, True, False)


def test_a_value_that_cannot_work_is_warned_of():
    done = run(
        "simulate", "--game", "thorganby", "--vary", "touch_sides=17,2", "--games", 1, "-j", 1, columns=300
    )
    assert done.stderr.startswith("thorganby: warning: with touch_sides = 17, ")


@pytest.mark.parametrize(
    ("first", "warned"), [("", True), ('extends = "mine.toml"', False), ("rent = 3", False)]
)
def test_against_says_when_the_second_file_drops_changes_of_the_first(first, warned):
    Path("mine.toml").write_text('game = "little-town"\nname = "Mine"\nrent = 2')
    Path("change.toml").write_text(f'{first}\ngame = "little-town"\nhunger_vp = 1')
    said = " ".join(
        run(*TOWN, "--rules", "mine.toml", "--against", "change.toml", "--games", 1).stderr.split()
    )
    assert bool(said) == warned
    assert not warned or 'not name: rent. To compare only its changes, put extends = "mine.toml"' in said


def test_compare_names_the_assignment_whose_value_has_the_wrong_type():
    done = run("compare", HARBOUR, "--set", "house.max=3", "--set", "scoring.house=x")
    assert (done.status, "--set scoring.house=x:" in done.stderr, "house.max" in done.stderr) == (
        2,
        True,
        False,
    )
