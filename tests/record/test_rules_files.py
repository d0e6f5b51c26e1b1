import json

import pytest

from tests.helpers import RECORDS, ROOT
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.rules_files.loading import (
    BadRulesFile,
    parse_rules,
    read_rules_file,
    rule_set,
    warnings_on,
)
from thorganby_cli.rulesets.values import flattened

CLEAN = """\
game = "thorganby"
edition = "0.1-a"
touch_sides = 3
lost_may_build = true
overfill = "trim"
[house]
cost = { logs = 7, ingots = 6 }
[buildings.logging-shed]
terrain = ["forest", "field"]
"""
CHANGES = {
    "touch_sides": 3,
    "lost_may_build": True,
    "overfill": "trim",
    "house": {"cost": {"logs": 7, "ingots": 6}},
    "buildings": {"logging-shed": {"terrain": ["forest", "field"]}},
}
SAVED_AS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16-le": ("\ufeff" + CLEAN).encode("utf-16-le"),
    "utf-16-be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed-line-ends": CLEAN.replace("\n", "\r\n", 2).replace("3\n", "3\r"),
    "no-final-newline": CLEAN.rstrip(),
    "blank-lines": CLEAN.replace("\n", "\n \n\n"),
    "trailing-spaces": CLEAN.replace("\n", " \t\n"),
    "hash-comments": CLEAN.replace("\n", ' # it\'s "so" [\n'),
    "slash-comments": "// mine\n" + CLEAN.replace("\n", " // it's {\n"),
    "fence": f"```toml\n{CLEAN}```\n",
    "tilde-fence": f"  ~~~\n{CLEAN}  ~~~",
    "no-break-spaces": CLEAN.replace(" ", "\u00a0"),
    "zero-width-spaces": CLEAN.replace(" =", "\u200b ="),
    "capitals": CLEAN.upper(),
    "full-width": CLEAN.replace("trim", "\uff54\uff52\uff49\uff4d"),
    "numbers-as-text": CLEAN.replace("= 3", '= "3"').replace("= 7", '= "7"'),
    "decimal-point": CLEAN.replace("= 3", "= 3.0"),
    "long-dash": CLEAN.replace("logging-shed", "logging\u2013shed").replace("touch_sides", "touch-sides"),
    "display-names": CLEAN.replace("ingots", '"Metal Ingots"').replace("logging-shed", '" Logging Shed"'),
    "key-order": "touch_sides = 3\n" + CLEAN.replace("touch_sides = 3\n", ""),
    "null": CLEAN.replace('"0.1-a"', "null") + "name = null\n",
    "no-edition": CLEAN.replace('edition = "0.1-a"', ""),
    "the-edition's-own-values": CLEAN + "vp = 1\n[carts]\nspeed = 1\n",
}


def parsed(text):
    return parse_rules(text.encode() if isinstance(text, str) else text, "mine.toml")


def refusal(text):
    with pytest.raises(BadRulesFile) as bad:
        parsed(text)
    return bad.value.diagnostics


def faults(body, game="thorganby"):
    """The line and key of each fault. The body starts on line 2."""
    return [(fault.line, fault.data.get("key")) for fault in refusal(f'game = "{game}"\n{body}')]


@pytest.mark.parametrize("kind", SAVED_AS)
def test_however_it_was_saved_it_gives_the_same_changes(kind):
    assert parsed(SAVED_AS[kind]).changes == CHANGES


@pytest.mark.parametrize(
    "name", ["a // b # c", "Caf\u00e9\u00a0\u9a87 \U0001f469\u200d\U0001f52c", "TRUE", ""]
)
def test_text_is_kept_as_typed(name):
    assert parsed(f'game = "thorganby"\nname = "{name}"').changes == {"name": name}


def test_a_fence_inside_a_long_text_is_text():
    assert parsed('game = "thorganby"\nname = """a\n```\n"b" // c"""').rules.name == 'a\n```\n"b" // c'


def test_deleting_adding_and_emptying_reach_the_header():
    text = 'game = "little town"\n[buildings]\nBar = false\nbakery.takes = {}\nhut = { cost = {}, vp = 1 }'
    expected = {"bar": False, "bakery": {"takes": {}}, "hut": {"cost": {}, "vp": 1}}
    assert parsed(text).changes == {"buildings": expected}


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("name = \u201cmine\u201d", "bad-rules", "curly quote"),
        ("overfill = trim", "bad-rules", "without quotes"),
        ("house.cost = { logs: 7 }", "bad-rules", "a colon"),
        ("My new rules", "bad-rules", "not key = value"),
        ("house = { max = 3,\nrent = 1", "bad-rules", "not closed"),
        ('game = "thorganby"', "bad-rules", "given twice"),
        ('Game = "thorganby"', "bad-rules", "given twice"),
        ('{"type":"game"}', "bad-rules", "this is JSON"),
        ('name = "mine', "bad-rules", "not TOML"),
        ("touch_sides = nan", "bad-rules", "not a whole number"),
        ("touch_sides = 1979-05-27", "bad-rules", "must be a whole number"),
        ('edition = "0.1-a."', "bad-rules", 'no Thorganby edition "0.1-a."'),
        ('name = "caf\udc81"', "bad-encoding", "not UTF-8"),
        ("house.max = 1000001", "too-large", "1,000,000"),
        ("house.max = " + "9" * 5000, "too-large", "too long for a number"),
        ("eras = " + "[" * 5000, "too-large", "nested more than 32"),
        ("a." * 5000 + "a = 1", "too-large", "nested more than 32"),
        ("# " + "x" * (256 << 10), "too-large", "256 KiB"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_what_cannot_be_read_is_refused_with_its_line_and_cause(line, code, words):
    (fault,) = refusal(f'game = "thorganby"\n{line}\n'.encode(errors="surrogateescape"))
    assert (fault.line, fault.code) == (2, code)
    assert words in fault.message


def test_an_empty_file_names_no_game():
    assert [fault.message for fault in refusal("")] == ['"game" is missing']


def test_a_file_is_no_larger_than_a_record_and_its_changes_fit_in_a_header():
    text = "x" * 200_000
    assert "16 MiB" in refusal(f"# {text}\n" * 90)[0].message
    long_texts = f'game = "little-town"\nname = "{text}"\ngoals.use-four.text = "{text}"'
    assert "do not fit in a record's header" in refusal(long_texts)[0].message


def test_every_fault_is_reported_once_with_its_line_and_key():
    body = """\
touch_side = 3
carts = { speed = "fast", count = -1 }
players = { min = 5 }
[buildings."Metal Works"]
terrain = ["forrest", "swamp"]
setlers = 2
takes = { logz = 1 }
makes = { bred = 1 }
vp = 1.5
[boards.standard]
field = ["D4"]
[[eras]]
terrain = { forest = true }
[[eras]]
buildings = { metal-works = 1, oven = 2 }
"""
    works = "buildings.Metal Works"
    assert faults(body) == [
        (2, "touch_side"),
        (3, "carts.count"),
        (3, "carts.speed"),
        (4, "players.min"),
        (6, f"{works}.terrain"),
        (6, f"{works}.terrain"),
        (7, f"{works}.setlers"),
        (8, f"{works}.takes"),
        (9, f"{works}.makes"),
        (10, f"{works}.vp"),
        (12, "boards.standard.field"),
        (14, "eras.1.terrain.forest"),
        (16, "eras.2.buildings"),
    ]


def test_every_fault_in_little_town():
    body = """\
rounds = 0
first_game = [
  "bakery",
  7,
]
boards.C = ["..", "."]
setup.two = { workers = 1, houses = 1, goals = 1, coins = 1 }
buildings."Gold Mine".cost = { gold = 1 }
buildings.palace = false
goals.mine = { vp = 1 }
"""
    assert faults(body, "little-town") == [
        (2, "rounds"),
        (5, "first_game.2"),
        (7, "boards.C"),
        (8, "setup.two"),
        (9, "buildings.gold-mine.cost"),
        (10, "buildings.palace"),
        (11, "goals.mine.text"),
    ]


def test_a_broken_thing_does_not_make_a_fault_of_what_refers_to_it():
    assert faults("goods.salt = 3\nhouse.cost = { salt = 1 }") == [(2, "goods.salt")]
    assert faults("buildings.kiln = 3\neras = [{ buildings = { kiln = 1 } }]") == [(2, "buildings.kiln")]
    assert faults('terrains = "marsh"\nbuildings.farm.terrain = ["marsh"]') == [(2, "terrains")]


@pytest.mark.parametrize(
    ("body", "key"),
    [
        ('terrains = ["forest", 7, "mountain"]', "terrains.2"),
        ('boards.standard.forrest = ["D4"]', "boards.standard.forrest"),
        ('boards.standard.mountain = ["D5", "E5"]', "boards.standard.mountain"),
        ('terrain_shapes = [["A1", "B1", "C1", "D"]]', "terrain_shapes"),
        ("eras = [{ terrain = { sea = 1 } }]", "eras.1.terrain"),
        ("eras = [{ xyz = 1 }]", "eras.1.xyz"),
        ('players = { min = 5, max = "six" }', "players.max"),
        ('goods.ingots = 3\nhouse.cost = { "Metal Ingots" = 1 }', "goods.ingots"),
        ('good.salt.tier = "raw"\nhouse.cost = { salt = 1 }', "good"),
        ("hose = 3", "hose"),
    ],
)
def test_a_fault_that_only_follows_from_another_is_not_reported(body, key):
    assert faults(body) == [(2, key)]


def test_one_fault_does_not_hide_another_in_the_same_table():
    hut = 'buildings.hut = { cost = { gold = 1 }, special = "trade" }'
    assert [key for _, key in faults(hut, "little-town")] == [
        f"buildings.hut.{name}" for name in ("vp", "cost", "amount")
    ]
    assert faults('goods.ore.tier = 1\ngoods."a:b".tier = "raw"') == [(2, "goods.ore.tier"), (3, "goods")]
    assert faults('boards.standard.mountain = ["A", "B", "D4"]') == [(2, "boards.standard.mountain")] * 3


def test_the_search_stops_at_200_faults():
    assert len(faults("\n".join(f"goods.g{number}.tier = 1" for number in range(300)))) == 200


@pytest.mark.parametrize("game", GAMES)
def test_a_wrong_type_at_any_key_is_one_fault_at_that_key(game):
    keys = {
        leaf[:length]
        for leaf in flattened(rule_set(game, game_named(game).editions[0]).rules)
        for length in range(1, len(leaf) + 1)
    }
    for key in sorted(map(".".join, keys)):
        assert faults(f"{key} = 1.5", game) == [(2, key)]


def test_a_dot_in_a_name_does_not_end_the_search():
    body = 'goods."st. john".tier = 3\n"house.max" = 2\ncarts.count = -1'
    assert sorted(faults(body)) == [(2, "goods.st. john.tier"), (3, "house.max"), (4, "carts.count")]


def test_an_empty_name_is_a_fault():
    assert faults('buildings.farm.terrain = [""]') == [(2, "buildings.farm.terrain")]


def test_what_a_misspelt_table_holds_is_checked_too():
    assert faults("[scorring]\nhouse = true") == [(2, "scorring"), (3, "scoring.house")]


def test_deleting_a_good_points_at_each_value_of_the_edition_that_needs_it():
    assert faults("\ngoods.ore = false") == [(3, "buildings.mine.makes"), (3, "buildings.smelter.takes")]


def test_two_spellings_of_one_key_are_a_fault_of_the_second():
    assert faults("[house]\nmax = 1\nMAX = 2\ncost = 3") == [(4, "house.MAX"), (5, "house.cost")]
    assert faults('house.cost = { ingots = 1, "Metal Ingots" = 2 }') == [(2, "house.cost.Metal Ingots")]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("[scoring]\ntouch_sides = 1", "above the first [heading]"),
        ("[boards.standard]\nscoring.house = 5", "above the first [heading]"),
        ("buildings.smithy = false", 'copy all of "eras"'),
        ("eras.1.terrain.forest = 2", "a list is replaced whole"),
        ("players = 5", "its keys are min and max"),
        ('boards.standard.mountain = ["D5"]', "write field = []"),
    ],
)
def test_a_likely_slip_is_one_fault_with_the_way_to_mend_it(body, words):
    (fault,) = refusal(f'game = "thorganby"\n{body}')
    assert words in fault.help[-1]


def test_flags_fill_in_what_the_file_leaves_out(saved):
    chosen = rule_set("Little Town", "IELLO", saved("rent = 2", name="mine.toml"))
    assert (chosen.game.id, chosen.edition, chosen.changes) == ("little-town", "iello", {"rent": 2})
    assert (chosen.rules.rent, chosen.rules.start_player) == (2, "passes")
    assert (rule_set("thorganby").edition, rule_set("thorganby").changes) == ("0.1-c", {})
    assert rule_set(None, None, saved(CLEAN, name="mine.toml")).changes == CHANGES


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("little-town", None, "mine.toml"), "--game says little-town, but mine.toml is for thorganby"),
        ((None, "0.1-blank", "mine.toml"), "--edition says 0.1-blank, but mine.toml is for 0.1-a"),
        ((None, None, None), "name a game"),
        (("thorganby", "iello", None), "no Thorganby edition"),
        (("thorganby", "0.1-blank", None), "only a base"),
        ((None, None, "gone.toml"), "cannot read gone.toml"),
    ],
)
def test_flags_that_contradict_the_file_or_name_nothing_cannot_run(saved, flags, words):
    saved(CLEAN, name="mine.toml")
    with pytest.raises(CannotRun, match=words):
        rule_set(*flags)


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.toml")), ids=lambda path: path.name)
def test_the_examples_warn_only_of_the_dearer_house(path):
    warned = [each.data["key"] for each in warnings_on(read_rules_file(str(path)))]
    assert warned == (["house.cost"] if path.name == "dearer-houses.toml" else [])


def test_the_harbour_game_is_recorded_under_the_harbour_example():
    example = read_rules_file(str(ROOT / "examples" / "harbour.toml"))
    header = json.loads((RECORDS / "thorganby" / "harbour.jsonl").read_text().splitlines()[1])
    assert (header["edition"], header["rules"]) == ("0.1-blank", example.changes)
    usual = rule_set("thorganby").rules
    for components in ("terrains", "goods", "buildings"):
        assert set(getattr(example.rules, components)).isdisjoint(getattr(usual, components))


def test_toml_1_1_is_read_on_every_python():
    text = b'game = "thorganby"\nname = "\\x41"\nhouse = {\n  max = 3,\n}\n'
    assert parse_rules(text, "mine.toml").changes == {"name": "A", "house": {"max": 3}}
