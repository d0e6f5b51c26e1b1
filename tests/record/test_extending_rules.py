"""`extends` and `author`."""

import json
from pathlib import Path

import pytest

from tests.helpers import RECORDS, run, slashed
from thorganby_cli.rules_files.loading import read_rules_file

GAME = 'game = "thorganby"'
EDITION = 'edition = "0.1-a"'


def faults(file):
    found = run("rules", "check", file, "--json").json["diagnostics"]
    return [(slashed(each["data"].get("file", file)), each["line"], each["message"]) for each in found]


def origins(source):
    values = run("rules", "show", source, "--json").json["values"]
    return {each["key"]: each["author"] or each["origin"] for each in values}


def test_the_header_gets_the_changes_of_the_whole_chain(saved):
    saved('game = "little-town"', 'edition = "iello"', "rent = 2", "rounds = 5", name="old/v1.toml")
    saved('extends = "v1.toml"', "buildings.hut = { cost = {}, vp = 1 }", "rounds = 4", name="old/v2.toml")
    saved(r"Extends = '..\old\v2.toml'", "buildings.hut.vp = 2", name="new/v3.toml")
    file = read_rules_file("new/v3.toml")
    assert (file.game.id, file.edition) == ("little-town", "iello")
    assert file.changes == {"rent": 2, "buildings": {"hut": {"cost": {}, "vp": 2}}}


def test_faults_and_warnings_are_in_the_file_that_sets_the_key(saved):
    saved(GAME, "", "house.max = -1", name="v1.toml")
    saved('extends = "v1.toml"', "carts.speed = 2", name="v2.toml")
    assert run("rules", "check", "v2.toml").stderr.splitlines()[:2] == [
        'v1.toml:3: error[bad-rules]: "house.max" must be from 0 to 1,000,000, not -1',
        "   3 | house.max = -1",
    ]
    assert "3 | house.max = -1" in run("sheets", "--rules", "v2.toml").stderr
    saved(GAME, "", "carts.capacity = 0", EDITION, name="v1.toml")
    assert [fault[:2] for fault in faults("v2.toml")] == [("v1.toml", 3)]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('extends = "./b.toml"', "makes a loop: b.toml -> b.toml"),
        ('extends = "gone.toml"', 'there is no file "gone.toml"'),
        ('extends = "a"', 'did you mean "a.toml"?'),
        (r'extends = "old\a.toml"', "in a path, write /"),
        (r'extends = "old\new.toml"', "in a path, write /"),
        (r'extends = "C:\Users\a.toml"', "in a path, write /"),
        ('extends = "."', "there is no file"),
        ('extends = "0.1-a"', 'write edition = "0.1-a"'),
        ('extends = ["a.toml"]', "must be the name of one rules file"),
        ('extend = "a.toml"\n' + GAME, 'did you mean "extends"?'),
        ('game = "little-town"\nextends = "a.toml"', "builds on a.toml, which is for thorganby"),
        ("author = 3\n" + GAME, "must be a name"),
    ],
)
def test_a_bad_line_about_the_file_is_refused(saved, line, words):
    saved(GAME, name="a.toml")
    done = run("rules", "check", saved(line, name="b.toml"), columns=200)
    assert (done.status, done.stderr.startswith("b.toml:1: error[bad-rules]")) == (1, True)
    assert words in done.stderr


def test_a_loop_is_reported_where_it_closes(saved):
    for name, other in ("ab", "bc", "cb"):
        saved(GAME, f'extends = "{other}.toml"', name=f"{name}.toml")
    assert faults("a.toml") == [("c.toml", 2, '"extends" makes a loop: b.toml -> c.toml -> b.toml')]


def test_a_chain_has_at_most_100_files(saved):
    saved(GAME, name="1.toml")
    for number in range(2, 102):
        saved(f'extends = "{number - 1}.toml"', name=f"{number}.toml")
    assert len(read_rules_file("100.toml").layers) == 100
    assert "more than 100 files" in faults("101.toml")[0][2]


def test_a_chain_counts_what_each_file_inherits_towards_its_size(saved):
    saved(GAME, EDITION, f'name = "{"x" * 200_000}"', name="0.toml")
    for number in range(1, 11):
        saved(f'extends = "{number - 1}.toml"', name=f"{number}.toml")
    assert faults("9.toml") == []
    assert "more than 2 MiB" in faults("10.toml")[0][2]


def test_an_entry_can_be_added_again_without_one_of_its_keys(saved):
    saved('game = "little-town"', 'edition = "standard"', "buildings.wheat-field = false", name="a.toml")
    saved('extends = "a.toml"', "buildings.wheat-field = { cost = {}, vp = 1 }", name="b.toml")
    changes = run("rules", "check", "b.toml", "--json").json["changes"]
    assert changes["buildings"]["wheat-field"]["copies"] is False


def test_compare_takes_the_keys_of_every_file(saved):
    saved(GAME, "scoring.house = 5", name="a.toml")
    saved('extends = "a.toml"', "scoring.raw = 1", name="b.toml")
    saved(GAME, "scoring.house = 5", "scoring.raw = 1", name="both.toml")
    chain, both, one = (
        run("compare", RECORDS / "thorganby" / "harbour.jsonl", "--rules", name, "--json").json
        for name in ("b.toml", "both.toml", "a.toml")
    )
    assert chain == both != one


def test_an_author_has_the_keys_that_the_file_names_until_they_change(saved):
    saved("id,settlers", "Farm,2", name="b.csv")
    carts = "carts = { capacity = 4, count = 2, speed = 1 }"
    saved(GAME, 'author = "Ann"', carts, "house.max = 7", 'buildings = "b.csv"', name="a.toml")
    saved('extends = "a.toml"', 'author = "Bo"', "house.max = 7", name="b.toml")
    saved('extends = "b.toml"', "carts = { capacity = 4, count = 3 }", name="c.toml")
    keys = [
        "carts.capacity",
        "carts.count",
        "carts.speed",
        "house.max",
        "buildings.farm.settlers",
        "house.cost",
    ]
    assert [*map(origins("a.toml").get, keys)] == ["Ann", "Ann", "Ann", "Ann", "Ann", "ours"]
    run("new", "g.jsonl", "--rules", "c.toml", "--set", "carts.speed=2", "--players", "Ann,Bo")
    assert [*map(origins("g.jsonl").get, keys)] == ["Ann", "changed", "changed", "Bo", "Ann", "ours"]
    with Path("g.jsonl").open("a") as record:
        record.write('{"type":"rules","set":{"house":{"max":2}},"why":"try"}\n')
    assert origins("g.jsonl")["house.max"] == "changed"


def test_an_authored_export_is_the_same_game_and_rests_on_no_number_of_ours(saved):
    saved('author = "Ann"', run("rules", "export", "0.1-a").stdout, name="a.toml")
    assert run("rules", "diff", "0.1-a", "a.toml", "--json").json["differences"] == []
    assert "no changes" in run("rules", "check", "a.toml").stdout
    assert run("rules", "show", "a.toml", "--changed", "--json").json["values"] == []
    for name, flags in {"ours": ("--game", "thorganby"), "anns": ("--rules", "a.toml")}.items():
        run("new", name, *flags, "--players", "Ann,Bo")
        assert ("provisional" in run("score", name).stdout) == (name == "ours")
    assert set(json.loads(Path("anns").read_text())["rules"]) == {"authorship"}
    assert (
        "(Ann's)" in run("add", "anns", '{"type":"settle","player":"Ann","buildings":[]}', columns=200).stderr
    )
