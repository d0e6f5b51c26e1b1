"""A whole deck of Thorganby's buildings in one spreadsheet."""

from pathlib import Path

import pytest

from thorganby_cli.rules_files.loading import BadRulesFile, parse_rules, warnings_on

pytestmark = pytest.mark.usefixtures("empty_folder")

FIRST_SHEET = """\
Name,Era,Copies,Terrain,Settlers,Takes,Makes,VP,Text
Logging Shed,1,2,Forest,2,,2 logs,1,
Farm,none,,field,2,,2 grain,1,
Quarry,2,,mountain,2,1 log,2 grain,1,
Baker's Hut,"1, 2","1, 3",any,0,,,2,"Warm, and smells good."
"""
BLANK = 'edition = "0.1-blank"\n'
GOODS = 'goods = { logs.tier = "raw", grain.tier = "raw" }\n'
ERAS = "eras = [{ terrain.forest = 1, buildings = { Mill = 2, farm = 3 } }, { buildings.smithy = 1 }]\n"


def read(sheet, more=""):
    Path("deck.csv").write_text(sheet)
    return parse_rules(f'game = "thorganby"\nbuildings = "deck.csv"\n{more}'.encode(), "a.toml")


def faults(sheet, more=""):
    with pytest.raises(BadRulesFile) as bad:
        read(sheet, more)
    return [each.data for each in bad.value.diagnostics]


def test_a_first_sheet_gives_the_ids_terrains_eras_and_text():
    file = read(FIRST_SHEET, BLANK + GOODS)
    hut = file.rules.buildings["bakers-hut"]
    assert file.rules.terrains == hut.terrain == ["forest", "field", "mountain"]
    assert (hut.name, hut.text) == ("Baker's Hut", "Warm, and smells good.")
    assert [era.buildings for era in file.rules.eras] == [
        {"logging-shed": 2, "bakers-hut": 1},
        {"quarry": 1, "bakers-hut": 3},
    ]
    assert [each.data["key"] for each in warnings_on(file)] == ["boards", "eras"]


def test_a_first_sheet_without_goods_is_one_fault_that_names_them():
    (fault,) = faults(FIRST_SHEET, BLANK)
    assert (fault["key"], sorted(fault["names"]), fault["row"]) == ("goods", ["grain", "logs"], 2)


def test_a_first_sheet_without_a_required_column_is_one_fault():
    assert len(faults("name,terrain,settlers\nHut,field,0\nWell,field,0", BLANK + GOODS)) == 1


def test_any_needs_some_terrain():
    (fault,) = faults("name,terrain,settlers,vp\nHut,any,0,1\nWell,any,0,1", BLANK + GOODS)
    assert fault["key"] == "terrains"


def test_a_terrain_called_any_is_only_itself():
    more = 'terrains = ["forest", "field", "mountain", "any"]'
    assert read("name,terrain\nMill,any", more).rules.buildings["mill"].terrain == ["any"]


@pytest.mark.parametrize(
    ("sheet", "first", "second"),
    [
        ("name,era\nMill,2", {"farm": 3}, {"smithy": 1, "mill": 2}),
        ("name,copies\nMill,5", {"farm": 3, "mill": 5}, {"smithy": 1}),
        ("name,era,copies\nMill,,\nFarm,,0\nMine,2,", {"mill": 2}, {"smithy": 1, "mine": 1}),
        ('name,era,copies\nMill,"1, 2",4\nFarm,none,', {"mill": 4}, {"smithy": 1, "mill": 4}),
        ("name,era,delete\nSmithy,,yes", {"mill": 2, "farm": 3}, {}),
    ],
)
def test_a_row_changes_only_its_own_tiles(sheet, first, second):
    eras = read(sheet, ERAS).rules.eras
    assert [(era.terrain, era.buildings) for era in eras] == [({"forest": 1}, first), ({}, second)]


def test_copies_need_no_era_where_there_is_one_pile():
    assert [era.buildings for era in read("name,copies\nMill,2", "eras = []").rules.eras] == [{"mill": 2}]


def test_a_whole_sheet_takes_the_editions_other_buildings_out_of_the_eras():
    sheet = "name,era,terrain,settlers,vp\nHut,1,any,0,1\nFarm,,field,0,1"
    eras = read(sheet, "whole_sheets = true").rules.eras
    assert [era.buildings for era in eras if era.buildings] == [{"hut": 1}]


@pytest.mark.parametrize(
    ("cells", "column"),
    [
        ("0,1", "era"),
        ("first,1", "era"),
        ("101,1", "era"),
        ('"1, 1",1', "era"),
        (",2", "era"),
        ("1,-1", "copies"),
        ('1,"1, 2"', "copies"),
    ],
)
def test_a_bad_cell_is_one_fault_in_its_column(cells, column):
    (fault,) = faults(f"name,era,copies\nMine,{cells}", ERAS)
    assert (fault["row"], fault["column"]) == (2, column)
