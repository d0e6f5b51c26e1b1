"""`check --rules`. The harbour game ends with Bo on 20, of which 6 are for his 3 sailcloth."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.helpers import RECORDS, run
from tests.promises.surface import STORED

HARBOUR = (RECORDS / "thorganby" / "harbour.jsonl").read_text().splitlines()
MOVES = [line for line in HARBOUR if '"expect"' not in line]
TOWN = RECORDS / "little-town" / "legal" / "plain-01.jsonl"
BASE = 'game = "thorganby"'


@pytest.fixture
def check(saved):
    def check(rule, *flags):
        return run("check", "game.jsonl", *flags, "--rules", saved(BASE, rule, name="mine.toml"))

    run("pin", saved(*MOVES))
    return check


def errors(done):
    return [(each["code"], each["line"]) for each in done.json["diagnostics"]]


def test_a_pin_fails_only_if_the_file_changes_the_result(check):
    before = Path("game.jsonl").read_bytes()
    assert check("scoring.advanced = 2", "--require", "finished,pinned,regular", "--strict").status == 0
    done = check("scoring.advanced = 3", "--json")
    assert (done.status, errors(done)) == (1, [("mismatch", len(MOVES) + 2)])
    score = done.json["diagnostics"][0]["data"]["differences"][-1]
    assert (score["field"], score["expected"], score["actual"]) == ("score", 20, 23)
    assert Path("game.jsonl").read_bytes() == before


def test_the_advice_for_accepting_a_new_result_works(check):
    assert "fix --set" in check("scoring.advanced = 3", "--json").json["diagnostics"][0]["help"][0]
    assert run("fix", "game.jsonl", "--set", "scoring.advanced=3", "--why", "v2").status == 0
    assert run("pin", "game.jsonl", "--update").status == 0
    assert check("scoring.advanced = 3").status == 0


def test_an_illegal_move_is_quoted_as_the_record_has_it_and_no_waiver_is_offered(check, saved):
    saved("", "# a remark", *(line.replace('"load"', '"LOAD"') for line in MOVES))
    line = next(number for number, text in enumerate(MOVES, 3) if '"load"' in text)
    done = check("carts.capacity = 2")
    assert f"game.jsonl:{line}: error[cart-full]" in done.stderr
    assert (done.status, '"LOAD"' in done.stderr, "allow" in done.stderr) == (1, True, False)


def test_a_header_that_does_not_suit_the_file_is_quoted_as_the_record_has_it(check):
    assert errors(check('edition = "0.1-a"', "--json")) == [("bad-rules", 2)]
    assert "0.1-blank" in check('edition = "0.1-a"').stderr.partition("rule:")[0]


@pytest.mark.parametrize("lines", [[*MOVES, {"type": "produce"}], MOVES[2:], []])
def test_a_records_own_fault_is_reported_as_without_the_file(check, saved, lines):
    plain = run("check", saved(*lines), "--json")
    assert (plain.status, check("", "--json")) == (1, plain)


def test_require_and_strict_judge_the_game_under_the_file(check, saved):
    first = next(index for index, text in enumerate(MOVES) if '"load"' in text)
    saved(*MOVES[:first], json.loads(MOVES[first]) | {"allow": ["cart-full"]})
    assert errors(check("", "--json")) == [("unused-allow", first + 1)]
    assert errors(check("carts.capacity = 2", "--json")) == [("cart-full", first + 1)]
    statuses = [
        check("carts.capacity = 2", *flag).status for flag in ([], ["--strict"], ["--require=regular"])
    ]
    assert statuses == [0, 1, 1]


def test_a_record_of_another_game_is_reported_as_skipped(check):
    done = check("", TOWN, "--junit", "report.xml")
    assert (done.status, f"{TOWN}: skipped" in done.stdout) == (0, True)
    report = ElementTree.parse("report.xml").getroot()
    assert (report.get("tests"), report.get("skipped")) == ("2", "1")
    assert report.find("*/testcase[skipped]").get("file") == str(TOWN)
    assert check("", TOWN, "--json").objects[1] == run("compare", TOWN, "--rules", "mine.toml", "--json").json
    assert run("check", TOWN, "--rules", "mine.toml").status == 2


def test_a_faulty_or_missing_rules_file_stops_the_command(check):
    done = check("scoring.house = true", "--json")
    assert (done.status, done.json["file"], errors(done)) == (2, "mine.toml", [("bad-rules", 2)])
    assert run("check", "game.jsonl", "--rules", "gone.toml")[:2] == (2, "")


def test_other_processes_give_the_same_results(check, saved):
    for number in range(35):
        saved(*HARBOUR, name=f"games/{number}.jsonl")
        saved(*TOWN.read_text().splitlines(), name=f"games/{number}-town.jsonl")
    one, two = (check("scoring.house = 5", "games", "--json", "--jobs", jobs) for jobs in (1, 2))
    assert (one, [each["status"] for each in one.objects].count("invalid")) == (two, 36)


@pytest.mark.parametrize("game", ["thorganby", "little-town"])
def test_a_file_with_no_keys_changes_no_verdict_in_either_format(saved, game):
    paths = (STORED, RECORDS / game, "--json", "--jobs", 1, "--keep-going")
    plain = run("check", *paths).objects
    under = run("check", *paths, "--rules", saved(f'game = "{game}"', name="mine.toml")).objects
    judged = [[each for each in found if each["game"] == game] for found in (plain, under)]
    assert judged[0] == judged[1] != []
