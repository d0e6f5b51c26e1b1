"""Nothing of anyone's is lost, and ordinary files read as they were typed."""

import io
import subprocess
from datetime import time
from pathlib import Path

import openpyxl
import pytest

from tests.helpers import needs, run
from tests.openings import TOWN_OPENING

SHEET = "Game,Little Town\nPlayers,Zo\u00eb,Bo\nBoard,A\nMarket,first-game\nRound,Player,Entry"
OUTPUTS = [
    "report game.jsonl -o",
    "sheets --game little-town -o",
    "stats game.jsonl -o",
    "journal game.jsonl -o",
    "export game.jsonl --table moves -o",
    "export game.jsonl --table moves --json -o",
    "check game.jsonl --junit",
    "simulate --game little-town --bots random --games 1 --vary rent=1,2 -o",
]
OTHERS = ["<!doctype html><title>Mine</title>", "file,notes\n", "game,notes\n", '{"file":1}', "<testsuites/>"]


def workbook(*rows, **more_tabs):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for tab, some in [
        (book.active, rows),
        *((book.create_sheet(name), some) for name, some in more_tabs.items()),
    ]:
        for row in some:
            tab.append(row)
    book.save(data)
    return data.getvalue()


def rules_with(sheet, name="goals.csv", encoding="utf-8"):
    Path(name).write_bytes(sheet.encode(encoding) if isinstance(sheet, str) else sheet)
    text = f'game = "little-town"\nedition = "standard"\nname = "Caf\u00e9"\ngoals = "{name}"\n'
    Path("mine.toml").write_text(text, encoding)
    return run("rules", "check", "mine.toml", "--json").json


@pytest.mark.parametrize("command", OUTPUTS)
def test_only_our_own_output_is_replaced_without_force_and_a_record_never(saved, command):
    saved(*TOWN_OPENING)
    for own in OTHERS:
        Path("out").write_text(own)
        assert (run(*command.split(), "out").status, Path("out").read_text()) == (2, own)
    assert run(*command.split(), "out", "--force").status == 0
    assert run(*command.split(), "out").status == 0
    run("new", "friday", "--game", "thorganby", "--players", "Ann,Bo")
    assert run(*command.split(), "friday", "--force").status == 2


class TestColumns:
    def test_notes_and_times_are_kept(self, imported):
        rows = ",Notes,Time\n1,Zo\u00eb,b5,unclear,19:05\n,,,too cheap,19:06\n,Bo,f5,,\n"
        assert imported(SHEET + rows, name="game.csv").status == 0
        lines = run("export", "made.jsonl").objects[1:]
        assert [(line.get("note") or line.get("text"), line.get("time")) for line in lines] == [
            ("unclear", "19:05"),
            ("too cheap", "19:06"),
            (None, None),
        ]

    @pytest.mark.parametrize(("heading", "named"), [("Uses", '"Uses"'), ("Notes,", "column 5")])
    def test_any_other_that_is_filled_is_refused_by_name(self, imported, heading, named):
        cells = "," * heading.count(",") + "e4"
        done = imported(f"{SHEET},{heading}\n1,Bo,b5,{cells}\n", "--gaps", name="game.csv")
        assert (done.status, named in done.stderr, Path("made.jsonl").exists()) == (1, True, False)

    def test_one_that_is_empty_or_starts_with_a_hash_is_not(self, imported):
        assert imported(f"{SHEET},Uses,#\n1,Zo\u00eb,b5,,7\n", name="game.csv").status == 0


class TestExportedSheets:
    def edited(self, old, new):
        run("rules", "export", "standard", "--csv", ".")
        text = Path("buildings.csv").read_text("utf-8-sig")
        assert old in text
        Path("buildings.csv").write_text(text.replace(old, new), "utf-8")
        return run("rules", "check", "rules.toml", "--json").json

    @pytest.mark.parametrize(
        ("old", "new", "change"),
        [
            ("4,1 wheat,4 coins", "4,,4 coins", {"bakery": {"takes": {}}}),
            ("1 wheat,,,5", "1 wheat,,,", {"wheat-field": {"copies": False}}),
            ("\npier,", "\n#pier,", {"pier": False}),
        ],
    )
    def test_what_is_seen_is_in_force(self, old, new, change):
        assert self.edited(old, new)["changes"] == {"buildings": change}
        Path("again.toml").write_text(run("rules", "export", "rules.toml").stdout, "utf-8")
        assert run("rules", "check", "again.toml", "--json").json["changes"] == {"buildings": change}

    def test_a_cell_that_is_needed_cannot_be_cleared(self):
        (fault,) = self.edited("Pier,3 wood,5", "Pier,3 wood,")["diagnostics"]
        assert (fault["data"]["key"], fault["data"]["column"]) == ("buildings.pier.vp", "vp")


class TestAsSaved:
    @pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
    def test_text_in_any_usual_encoding(self, imported, encoding):
        assert imported(f"{SHEET}\n1,Zo\u00eb,b5\n".encode(encoding), name="game.csv").status == 0
        assert imported("Thorganby: Zo\u00eb, Bo\nnote: \u20ac5".encode(encoding)).status == 0
        header, note = run("export", "made.jsonl").objects
        assert (header["players"], note["text"]) == (["Zo\u00eb", "Bo"], "\u20ac5")
        changes = rules_with("id,vp,text\ncorner,2,\u00c0 c\u00f4t\u00e9", encoding=encoding)["changes"]
        assert (changes["name"], changes["goals"]["corner"]["text"]) == ("Caf\u00e9", "\u00c0 c\u00f4t\u00e9")

    def test_a_workbook_is_imported(self, imported):
        rows = [row.split(",") for row in f"{SHEET},Time".splitlines()]
        data = workbook(["just a title"], game=[*rows, [1, "Zo\u00eb", "b5", time(19, 5)]])
        assert imported(data, name="game.xlsx").status == 0
        assert run("export", "made.jsonl").objects[1] == {
            "type": "place",
            "player": "Zo\u00eb",
            "at": "B5",
            "time": "19:05",
        }
        assert "several sheets" in imported(workbook(*rows, other=rows), name="game.xlsx").stderr
        assert "game.xlsx:6: " in imported(workbook(*rows, [1, "Bo", "#NAME?"]), name="game.xlsx").stderr

    def test_a_workbook_gives_components_from_the_sheet_of_their_name(self):
        data = workbook(["id"], ["bar"], goals=[["id", "vp", "text"], ["corner", 2.0, "own a\ncorner"]])
        assert rules_with(data, "parts.xlsx")["changes"]["goals"] == {
            "corner": {"vp": 2, "text": "own a\ncorner"}
        }

    def test_a_workbook_gives_components_from_the_sheet_with_ids_or_else_with_names(self):
        by_name, by_id = [["name", "vp"], ["Well", 5]], [["id", "vp"], ["well", 6]]
        for tabs, points in [({"deck": by_name}, 5), ({"testers": [["name"], ["Ann"]], "deck": by_id}, 6)]:
            Path("parts.xlsx").write_bytes(workbook(["just a title"], **tabs))
            Path("mine.toml").write_text('game = "little-town"\nbuildings = "parts.xlsx"\n')
            changes = run("rules", "check", "mine.toml", "--json").json["changes"]
            assert changes["buildings"]["well"]["vp"] == points

    @pytest.mark.parametrize("stray", ["C700000", "CQ1048576", "XFD1048576"])
    def test_a_workbook_with_a_cell_far_from_its_table_is_too_large(self, stray):
        book = openpyxl.Workbook()
        book.active["A1"], book.active[stray] = "id", 1
        book.save(data := io.BytesIO())
        (found,) = rules_with(data.getvalue(), "parts.xlsx")["diagnostics"]
        assert (found["code"], found["data"]["limit"]) == ("too-large", 2_000_000)

    def test_cells_are_read_as_typed(self):
        found = rules_with('id,vp,text\nOBJ-01,2,\'Tis a corner\n#TODO?,,\ntwo,1,"one line\nand another"\n')
        texts = {id_: goal["text"] for id_, goal in found["changes"]["goals"].items()}
        assert texts == {"OBJ-01": "'Tis a corner", "two": "one line\nand another"}
        assert "one line and another" in run("sheets", "--rules", "mine.toml").stdout

    @pytest.mark.parametrize(
        ("line", "names"),
        [
            ("Players: Sam B., Sam K.", ["Sam B.", "Sam K."]),
            ("Thorganby with Ann and Bo Jr.", ["Ann", "Bo Jr."]),
            ("Players: Ann, Bo (2)", ["Ann", "Bo (2)"]),
            ("Players: _ann, bo_", ["_ann", "bo_"]),
            ("Thorganby with Ann and Bo.", ["Ann", "Bo"]),
        ],
    )
    def test_names_stay_as_typed(self, imported, line, names):
        assert imported(f"{line}\nnote: hello", "--game", "thorganby").status == 0
        assert run("export", "made.jsonl").objects[0]["players"] == names


@needs("bash")
@pytest.mark.parametrize("name", ["Friday night.jsonl", "$(touch x) it's.jsonl", "-first.jsonl"])
def test_every_printed_command_names_its_file_as_one_word(name):
    said = run("new", "--game", "thorganby", "--players", "Ann,Bo", "--", name).stdout
    Path(name).write_text(Path(name).read_text() + '{"type":"house","player":"Ann"}\n')
    said += run("add", "--", name, "note: hello").stderr
    Path(name).unlink()
    Path("notes.txt").write_text("Thorganby: Ann, Bo\nnote: hello")
    said += run("import", "notes.txt", f"--output={name}").stdout
    commands = [line.partition(": thorganby ")[2] for line in said.splitlines() if ": thorganby " in line]
    assert len(commands) == 4
    for command in commands:
        done = subprocess.run(["bash", "-c", f"printf '%s\\n' {command}"], capture_output=True, text=True)
        assert done.stdout.splitlines()[1].removeprefix("./") == name


def test_the_hook_takes_a_staged_name_that_starts_with_a_dash(saved):
    assert run("check", "--require=complete", saved(*TOWN_OPENING, name="-first.jsonl")).status == 0
