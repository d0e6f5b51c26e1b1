"""What the sheets, views, statistics and rules commands make of custom rules."""

import csv
import io
import json
from collections import Counter

import pytest
import tomli
from jsonschema import Draft202012Validator

from tests.helpers import record, run
from tests.views.printed_sheets import HEADER, Parsed, pages, tiles
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.rules_files.export import toml_value

TRADE = {"name": "Fair <b>Trade</b>", "text": "Swap <script>anything</script> & shake hands."}
WAGES = {"name": "Pay Day", "text": "Take a coin.", "when": "round-start", "gain": {"coins": 1}}
TAX = {"text": "Pay 9 fish.", "when": "round-end", "pay": {"fish": 9}, "unpaid": {"vp": -1}}
WINTER = {"text": "Rent is 2 in round 1.", "when": "round-start", "if": "round == 1", "set": {"rent": 2}}
# `houses` is an item of Thorganby's score, and must not be taken for it.
HOUSES = {"text": "Score 2.", "when": "end", "gain": {"vp": 2}}
TOWN = {"custom": {"trade": TRADE, "wages": WAGES, "tax": TAX, "winter": WINTER, "houses": HOUSES}}
SWAP = {"type": "adjust", "player": "Sensible1", "with": "Sensible2", "change": {"vp": 3}, "rule": "trade"}
DROUGHT = {"text": "Farms fail.", "when": "round-start", "set": {"buildings.farm.makes": {"grain": 1}}}


def rules_file(folder, rules, game="thorganby", name="rules.toml"):
    values = {"game": game, "edition": game_named(game).default_edition, **rules}
    path = folder / name
    path.write_text("".join(f"{key} = {toml_value(value)}\n" for key, value in values.items()), "utf-8")
    return path


def sheets(folder, rules, game="thorganby"):
    done = run("sheets", "--rules", rules_file(folder, rules, game))
    assert done.status == 0, done.stderr
    return done.stdout


def report_of(game):
    page = game.with_suffix(".html")
    assert run("report", game, "-o", page).status == 0
    return page.read_text("utf-8")


def text_of(html, title):
    return Parsed("<section" + pages(html, title)[0]).text


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    """Two games of Little Town, as if people had played them. The second has a trade of points."""
    folder = tmp_path_factory.mktemp("custom")
    rules = rules_file(folder, TOWN, "little-town")
    assert run("simulate", "--rules", rules, "--games", 2, "--out", folder / "games", "-j", 1).status == 0
    paths = sorted((folder / "games").glob("*.jsonl"))
    for path, more in zip(paths, ([], [SWAP]), strict=True):
        lines = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.startswith("{")]
        del lines[0]["meta"]
        path.write_bytes(record(*lines, *more))
    return paths


@pytest.mark.parametrize(("game", "title"), [("thorganby", "How to play"), ("little-town", "Player aid")])
def test_a_rule_of_every_moment_is_printed_once(tmp_path, game, title):
    custom = {"by-hand": TRADE}
    for when, moment in game_named(game).custom_vocabulary.moments.items():
        effect = {"gain": {"vp": 1}} if "gain" in moment.fields else {"forbid": True, "if": "false"}
        custom[f"at-{when}"] = {"text": f"Text of {when}.", "when": when, **effect}
    html = sheets(tmp_path, {"custom": custom}, game)
    for page in {title, "Player aid"}:
        assert [text_of(html, page).count(rule["text"]) for rule in custom.values()] == [1] * len(custom)
    assert "script" not in Parsed(html).tags


def test_a_rule_stands_with_its_step_and_has_a_row_of_the_score_pad(tmp_path):
    rule = {"name": "Luck", "text": "Work scores.", "when": "produce", "gain": {"vp": 1}}
    html = sheets(tmp_path, {"custom": {"luck": rule}})
    book = text_of(html, "How to play")
    assert book.index("4. Produce") < book.index("Work scores.") < book.index("5. Carts")
    assert "<td>Luck</td>" in pages(html, "Player aid")[0].partition('class="tally"')[2]


def test_a_tile_has_the_rules_that_name_its_building_in_a_formula_or_a_set(tmp_path):
    toll = {"text": "No Mill " * 40, "when": "build", "if": "building == 'Smithy'", "gain": {"vp": 1}}
    html = sheets(tmp_path, {"custom": {"drought": DROUGHT, "toll": toll}})
    faces = {tile[0]: " ".join(tile) for tile in tiles(html, "Building tiles")}
    assert [name for name, face in faces.items() if "Farms fail." in face] == ["Farm"]
    assert [name for name, face in faces.items() if "toll" in face] == ["Smithy"]


def test_the_print_run_serves_every_number_of_players(tmp_path):
    hut = {"name": "Hut", "terrain": ["forest"], "settlers": 0, "vp": 1}
    piles = [{"terrain": {"forest": 3}}, {"buildings": {"sawmill": 4, "hut": 1}}, {"buildings": {"mill": 1}}]
    changes = {"eras": piles, "buildings": {"hut": hut}, "boards.woodland.forest": ["D4", "E4", "F4", "G4"]}
    duel = {"text": "Other piles.", "when": "setup", "if": "players == 2", "set": changes}
    plain, html = sheets(tmp_path, {}), sheets(tmp_path, {"custom": {"duel": duel}})
    before, after = (Counter((t[0], t[-1]) for t in tiles(each, "Building tiles")) for each in (plain, html))
    assert not before - after
    assert after - before == {("Sawmill", "era 2"): 2, ("Hut", "era 2"): 1, ("Mill", "era 3"): 1}
    assert len(tiles(html, "Terrain tiles")) == len(tiles(plain, "Terrain tiles")) + 2
    assert len(pages(html, "Home of")) == len(pages(plain, "Home of")) + 1


def test_the_worked_round_tells_what_rules_did(tmp_path):
    custom = {
        "drought": DROUGHT,
        "bonus": {"text": "-", "when": "produce", "gain": {"ore": 1}},
        "dawn": {"text": "-", "when": "round-start", "gain": {"logs": 1}},
        "dusk": {"text": "-", "when": "round-end", "gain": {"vp": 2}},
    }
    story = text_of(sheets(tmp_path, {"custom": custom}), "A worked round")
    told = ["Farms fail.", "4. Produce", "gains 1 Ore", "6. Clear up", "Ann gains 2 vp", "Ann gains 1 Log"]
    assert [*map(story.index, told)] == sorted(map(story.index, told))


def test_a_record_gives_its_rules_without_what_a_rule_has_set(tmp_path):
    duel = {"text": "-", "when": "setup", "set": {"rent": 5}}
    rules = rules_file(tmp_path, {"custom": {"duel": duel, "winter": WINTER}}, "little-town")
    run("simulate", "--rules", rules, "--games", 1, "--out", tmp_path / "out", "-j", 1)
    (game,) = (tmp_path / "out").glob("*.jsonl")
    game.write_bytes(b"".join(game.read_bytes().splitlines(keepends=True)[:7]))
    assert run("state", game, "--json").json["custom"]["sets"] == ["winter"]
    assert WINTER["text"] in run("state", game).stdout
    assert run("rules", "diff", rules, game, "--json").json["differences"] == []


def test_the_ledger_names_each_rule_and_its_balances_add_up(games):
    events = [
        event for entry in run("replay", games[1], "--json").json["ledger"] for event in entry["events"]
    ]
    balances = Counter()
    for change in (change for event in events for change in event["changes"]):
        balances[key := (change["player"], change["place"], change["good"])] += change["change"]
        assert balances[key] == change["balance"]
    assert all("Pay Day" in event["text"] for event in events if event["subject"] == "wages")
    assert [event["kind"] for event in events if event["subject"] == "winter"] == ["custom-holds"]


def test_the_score_the_state_and_the_report_name_the_rules(games):
    assert TRADE["name"] in run("score", games[1]).stdout
    points = run("state", games[1], "--json").json["custom"]["points"]
    assert [each["trade"] for each in points.values()] == [3, -3]
    html = report_of(games[1])
    assert all(rule["text"] in Parsed(html).text for rule in TOWN["custom"].values())
    assert "<script>anything" not in html
    assert "<b>Trade" not in html


def test_the_report_has_a_buildings_text_and_rules(tmp_path):
    rules = rules_file(tmp_path, {"buildings": {"farm": {"text": "Smells."}}, "custom": {"drought": DROUGHT}})
    run("simulate", "--rules", rules, "--games", 1, "--out", tmp_path / "out", "-j", 1)
    (game,) = (tmp_path / "out").glob("*.jsonl")
    assert "Farm · Smells. · drought: Farms fail." in Parsed(report_of(game)).text


def test_stats_count_uses_and_amounts_with_0_where_a_game_had_none(games):
    found = run("stats", *games, "--json", "-j", 1).json
    assert found["regular"] == 2
    (group,) = found["groups"]
    values = {
        (f["measure"], f["subject"]): f["values"] for each in group["sections"] for f in each["figures"]
    }
    assert (
        values["rule-uses", "wages"] == values["rule-gained", "wages: coins"] == [8, 8]
    )  # 2 players, 4 rounds
    assert values["rule-winner-uses", "wages"] == [4, 4]
    assert values["rule-seat-uses", "trade: seat 1"] == [0, 1]
    assert values["rule-seat-uses", "trade: seat 2"] == [0, 0]
    assert values["rule-paid", "trade: vp"] == values["rule-gained", "trade: vp"] == [0, 3]
    assert values["points", "trade"] == [0, 0]
    assert values["rule-unpaid", "tax: fish"] == values["rule-paid", "tax: vp"]
    assert ("rule-uses", "houses") not in values


def test_the_item_columns_sum_to_the_total(games):
    rows = list(csv.DictReader(io.StringIO(run("export", *games, "--table", "scores", "-j", 1).stdout)))
    assert len(rows) == 16
    for row in rows:
        assert sum(int(row[name] or 0) for name in row if name.startswith("item_")) == int(row["total"])
        assert not row["item_houses"]


def test_the_journal_has_a_version_for_each_wording(tmp_path):
    long = "A rule whose text is so long that its end would be cut off: pay {}."
    versions = [{"fee": {"text": long.format(1)}, "trade": TRADE}, {"fee": {"text": long.format(2)}}]
    for number, custom in enumerate(versions):
        (tmp_path / f"{number}.jsonl").write_bytes(record(HEADER | {"rules": {"custom": custom}}))
    second = run("journal", tmp_path, "--json").json["versions"][1]
    assert [change["key"] for change in second["changes"]] == ["custom.fee.text", "custom.trade"]
    shown = " ".join(run("journal", tmp_path).stdout.split())
    assert all(text in shown for text in (long.format(1), long.format(2), TRADE["text"]))


def test_show_and_diff_give_a_rule_as_one_item(tmp_path):
    rules = rules_file(tmp_path, TOWN, "little-town")
    expected = {f"custom.{id_}": rule for id_, rule in TOWN["custom"].items()}
    shown = [each for each in run("rules", "show", rules, "--json").json["values"] if "custom" in each["key"]]
    assert {each["key"]: each["value"] for each in shown} == expected
    assert {each["origin"] for each in shown} == {"changed"}
    added = run("rules", "diff", "standard", rules, "--json").json["differences"]
    assert {each["key"]: each["after"] for each in added} == expected
    assert "custom" not in run("rules", "show", "standard").stdout


def test_export_is_a_round_trip(tmp_path):
    rules = rules_file(tmp_path, TOWN, "little-town")
    (tmp_path / "one.toml").write_text(run("rules", "export", rules).stdout, "utf-8")
    run("rules", "export", rules, "--csv", tmp_path / "csv")
    for copy in ("one.toml", "csv/rules.toml"):
        assert run("rules", "diff", rules, tmp_path / copy, "--json").json["differences"] == []


SHRINE = {"terrain": ["forest"], "settlers": 2, "makes": {}, "vp": 1}
IDLE = {"goods": {"coins": {"tier": "raw"}}, "eras": [], "buildings": {"shrine": SHRINE}}
PRAYER = {"text": "-", "when": "produce", "if": "building == 'shrine'", "gain": {"vp": 1}}
MINT = {"text": "-", "when": "round-start", "set": {"buildings.mine.makes": {"coins": 1}}}


@pytest.mark.parametrize(
    ("custom", "keys"),
    [
        ({}, {"goods.coins", "buildings.shrine.makes"}),
        ({"wages": WAGES}, {"buildings.shrine.makes"}),
        ({"mint": MINT}, {"buildings.shrine.makes"}),
        ({"prayer": PRAYER}, {"goods.coins"}),
        ({"trade": TRADE}, set()),
    ],
)
def test_check_warns_only_of_what_no_rule_puts_right(tmp_path, custom, keys):
    verdict = run("rules", "check", rules_file(tmp_path, IDLE | {"custom": custom}), "--json").json
    assert {each["data"]["key"] for each in verdict["diagnostics"]} == keys


def test_check_places_a_faulty_formula_in_the_file_that_has_it(tmp_path):
    base = tmp_path / "base.toml"
    base.write_text('game = "thorganby"\n[custom.toll]\ntext = "-"\nif = "rond > 1"\n', "utf-8")
    rules = rules_file(tmp_path, {"extends": "base.toml"})
    (fault,) = run("rules", "check", rules, "--json").json["diagnostics"]
    assert (fault["data"]["file"], fault["line"], fault["data"]["key"]) == (str(base), 4, "custom.toll.if")


@pytest.mark.parametrize(("key", "is_new"), [("trade", True), ("auction", True), ("storge", False)])
def test_an_unknown_key_points_to_custom_rules_unless_it_is_a_slip(tmp_path, key, is_new):
    in_a_file = run("rules", "check", rules_file(tmp_path, {key: True}))
    for done in (in_a_file, run("sheets", "--set", f"{key}=true")):
        assert (f"[custom.{key}]" in done.stderr) == is_new


def test_the_schema_of_lines_knows_custom_rules(games):
    validator = Draft202012Validator(json.loads(run("schema", "--game", "little-town").stdout))
    header, *lines = run("export", games[1]).objects
    action = {"type": "custom", "player": "Ann", "rule": "market", "pay": {"wood": 1}}
    assert all(map(validator.is_valid, [header, *lines, action]))
    for wrong in ({"if_": "true"}, {"when": "noon"}):
        assert not validator.is_valid(header | {"rules": {"custom": {"tax": TAX | wrong}}})
    assert not validator.is_valid({name: value for name, value in SWAP.items() if name != "rule"})


@pytest.mark.parametrize("game", GAMES)
def test_the_schema_of_a_rules_file_takes_every_export(tmp_path, game):
    schema = json.loads(run("schema", "--rules-file", "--game", game).stdout)
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    run("rules", "export", "--game", game, "--csv", tmp_path)
    validator.validate(tomli.loads((tmp_path / "rules.toml").read_text("utf-8")))
    for edition in game_named(game).editions:
        validator.validate(tomli.loads(run("rules", "export", "--game", game, "--edition", edition).stdout))
    validator.validate({"custom": {"winter": WINTER, "trade": False}})
    assert not validator.is_valid({"custom": {"winter": {"if_": "true"}}})
    assert not validator.is_valid({"trade": True})


def test_the_views_follow_a_rule_that_is_added_cited_and_deleted_in_play(tmp_path, games):
    header = json.loads(games[0].read_text("utf-8").splitlines()[0])
    game = tmp_path / "game.jsonl"
    added = {"type": "rules", "set": {"custom": {"gift": {"text": "Give freely."}}}, "rule": "trade"}
    deleted = {"type": "rules", "set": {"custom": {"gift": False}}, "why": "too kind"}
    game.write_bytes(record(header, added, SWAP | {"rule": "gift"}, deleted))
    for command in ("replay", "state", "score", "journal", "sheets"):
        assert run(command, game).status == 0
    assert "Give freely." in Parsed(report_of(game)).text
