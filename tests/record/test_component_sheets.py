import re
from pathlib import Path

import pytest

from tests.helpers import RECORDS, ROOT, run
from thorganby_cli.rules_files.loading import BadRulesFile, parse_rules, read_rules_file

CLEAN = 'id,name,terrain,settlers,takes,vp\nmill,,"field, forest",3,"2 grain, 1 log",\nfarm,Caf\u00e9,,,,-1\n'
CHANGES = {
    "mill": {"terrain": ["field", "forest"], "settlers": 3, "takes": {"grain": 2, "logs": 1}},
    "farm": {"name": "Caf\u00e9", "vp": -1},
}
SAVED_AS = {
    "clean": CLEAN,
    "excel": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "unicode-text": re.sub(",(?! )", "\t", CLEAN).encode("utf-16"),
    "semicolons": "sep=;\n" + re.sub(",(?! )", ";", CLEAN).replace('"', "").replace("3", "3,00"),
    "titles-and-gaps": "Buildings,,\n,,\n" + CLEAN.replace("\n", ",,\n,,,\n"),
    "exponents": CLEAN.replace("3", "3.00E+00"),
    "headings": CLEAN.replace("id,name,terrain", " ID ,Name,TERRAIN"),
    "remarks": CLEAN.replace("vp\n", "vp,Notes,# art\n#old,x\n").replace("-1", "'-1,dull,todo"),
}


pytestmark = pytest.mark.usefixtures("empty_folder")


def changes(text, table="buildings", more=""):
    Path("sheet.csv").write_bytes(text.encode() if isinstance(text, str) else text)
    return parse_rules(f'game = "thorganby"\n{table} = "sheet.csv"\n{more}'.encode(), "a.toml").changes[table]


def faults(text):
    with pytest.raises(BadRulesFile) as bad:
        changes(text)
    return bad.value.diagnostics


@pytest.mark.parametrize("kind", SAVED_AS)
def test_however_it_was_saved_it_gives_the_same_changes(kind):
    assert changes(SAVED_AS[kind]) == CHANGES


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "2 logs, 1 ingots",
            "2 Logs and 1 metal ingot",
            "2 x logs + ingot",
            "logs x2; ingots",
            "2logs\n1 ingot",
        ),
        *(
            "logs: 2, Metal Ingots = 1",
            "2\u00d7 logs & ingots 1",
            "{ logs = 2, ingots = 1 }",
            "2 logs, ingot, 0 ore,",
        ),
    ],
)
def test_amounts_are_read_as_people_write_them(typed):
    assert changes(f'id,takes\nmill,"{typed}"') == {"mill": {"takes": {"logs": 2, "ingots": 1}}}


def test_it_merges_as_the_table_would():
    text = "id,takes,vp,delete\nLogging Shed,,2,no\nmill,nothing,,\nsawmill,,,\nsmithy,1 ore,1,yes"
    assert changes(text, more="eras = []") == {
        "logging-shed": {"vp": 2},
        "mill": {"takes": {}},
        "smithy": False,
    }


def test_a_table_in_an_entry_has_columns_and_a_cell_can_name_what_another_sheet_adds():
    Path("goods.csv").write_text("id,tier,vp\neggs,raw,0\n")
    text = "id,vp,Needs Goods,needs.buildings\ncook,4,1 egg,2 bakeries"
    needs = {"goods": {"eggs": 1}, "buildings": {"bakery": 2}}
    assert changes(text, "objectives", 'goods = "goods.csv"') == {"cook": {"vp": 4, "needs": needs}}


def test_every_fault_has_its_line_row_and_column():
    text = """\
id,name,terrain,settlers,takes,vp
mill,"Two
lines",swamp,two,,
farm,,,1.000,"1 ore, 2 ore",#REF!
kiln,,field,0,,
MILL,,,,,
,,field,,,
mine,,,,1 ore, 1 log,1
smithy,,,,2,
bakery,,,,1 flour or 1 grain,
"""
    assert [(each.line, each.data["row"], each.data["column"]) for each in faults(text)] == [
        *((2, 2, "settlers"), (2, 2, "terrain"), (4, 3, "settlers"), (4, 3, "takes"), (4, 3, "vp")),
        *((5, 4, "vp"), (6, 5, "id"), (7, 6, "id"), (8, 7, None), (9, 8, "takes"), (10, 9, "takes")),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,setlers\nmill,3", 'row 1, column "setlers": buildings have no such key'),
        ("id,vp,VP\nmill,3,4", "two columns"),
        ("settlers,vp\n2,3", 'no column "id"'),
        ("", 'no column "id"'),
        ("id,vp\nmill,#REF!", "for a formula"),
        ('id,vp\nmill,"1,200"', "decimals or thousands"),
        ("id,vp\nmill,3\nTotal,3", "a row of totals"),
        ("id,delete\nmill,perhaps", "yes or no"),
        ('id,name\nmill,"Mill', "double quote"),
        (b"id,name\nmill,\x81\x8d", "not UTF-8"),
        ("id,vp" + "," * 255, "256 columns"),
        ("id,vp\n" + "#,1\n" * 5001, "5,000 rows"),
        ("id,vp\n" + "\n" * (1 << 20), "1 MiB"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_sheet_that_cannot_be_read_is_one_fault(text, words):
    (fault,) = faults(text)
    assert (fault.data["file"], words in fault.message) == ("sheet.csv", True)


AWKWARD = r"""
game = "little-town"
goals.no-coins = false
goals.total = { vp = 1, text = "none" }
buildings.bakery = { takes = {}, name = "" }
buildings.pawnshop.name = "=1+1;-2"
buildings.bar.name = "'tis \"2\"\n\u202e"
buildings.barn.name = "12-May"
buildings."#1, a hut" = { cost = {}, vp = -1, name = " hut " }
"""


@pytest.mark.parametrize(
    "source",
    ["0.1-a", "iello", RECORDS / "thorganby" / "harbour.jsonl", "awkward.toml", "cards.toml"],
    ids=str,
)
def test_an_export_reads_back_unchanged(source):
    Path("awkward.toml").write_text(AWKWARD)
    Path("cards.toml").write_text(
        f"extends = '{ROOT / 'examples' / 'harbour.toml'}'\ngoods.'salt and 2' = {{ tier = 'raw', vp = 0 }}\n"
        "objectives.cook = { vp = 1, needs = { houses = 1, goods = { 'salt and 2' = 2, fish = 1 } } }"
    )
    assert run("rules", "export", source, "--csv", "set").status == 0
    Path("one.toml").write_text(run("rules", "export", source).stdout, "utf-8")
    for file in ("set/rules.toml", "one.toml"):
        assert run("rules", "diff", source, file, "--json").json["differences"] == []


def test_an_export_has_amounts_in_words_and_overwrites_nothing():
    run("rules", "export", "0.1-a", "--csv", ".")
    assert 'bakery,Bakery,field,4,4,"1 flour, 1 log",1 bread,1' in Path("buildings.csv").read_text("utf-8")
    Path("rules.toml").unlink()
    done = run("rules", "export", "--game", "thorganby", "--csv", ".")
    assert (done.status, "already exists" in done.stderr, Path("rules.toml").exists()) == (2, True, False)


@pytest.mark.parametrize("as_csv", [False, True])
def test_the_blank_exports_examples_make_a_game_once_uncommented(as_csv):
    done = run("rules", "export", "0.1-blank", *(("--csv", ".") if as_csv else ()))
    if not as_csv:
        Path("rules.toml").write_text(done.stdout)
    for path in Path().iterdir():
        path.write_text(re.sub(r"(?m)^#(?=\S)", "", path.read_text("utf-8")), "utf-8")
    assert {*read_rules_file("rules.toml").changes} == {
        "terrains",
        "goods",
        "buildings",
        "boards",
        "eras",
        "objectives",
    }
    done = run("simulate", "--rules", "rules.toml", "--games", 1, "--jobs", 1, "--json")
    assert (done.stderr, done.json["series"][0]["stopped"]) == ("", {})
