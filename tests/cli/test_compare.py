"""The harbour game ends with Ann on 15 (3 houses) and Bo on 20 (1 house, 3 sailcloth)."""

import json
from pathlib import Path

import pytest

from tests.helpers import RECORDS, ROOT, run

HARBOUR = (RECORDS / "thorganby" / "harbour.jsonl").read_text().splitlines()
BASE = 'game = "thorganby"'
EXAMPLE = (ROOT / "examples" / "harbour.toml").read_text()


@pytest.fixture
def compare(saved):
    def compare(rules, *flags, lines=HARBOUR):
        return run("compare", saved(*lines), "--rules", saved(rules, name="mine.toml"), *flags)

    return compare


def with_changes(**changes):
    header = json.loads(HARBOUR[1])
    header["rules"] |= changes
    return [HARBOUR[0], header, *(line for line in HARBOUR[2:] if '"expect"' not in line)]


def totals(ending):
    return [player["total"] for player in ending["players"]]


def test_the_same_rules_change_nothing(compare):
    done = compare(EXAMPLE, "--json")
    assert (done.status, done.json["outcome"], totals(done.json["after"])) == (0, "same", [15, 20])


def test_scores_change_in_spite_of_the_checkpoints_and_nothing_is_written(compare):
    done = compare(f"{BASE}\nscoring.advanced = 3", "--json")
    assert (done.status, done.json["outcome"]) == (0, "scores-change")
    assert (totals(done.json["before"]), totals(done.json["after"])) == ([15, 20], [15, 23])
    assert Path("game.jsonl").read_text().splitlines() == HARBOUR
    assert sorted(path.name for path in Path().iterdir()) == ["game.jsonl", "mine.toml"]


def test_a_new_winner_is_shown_with_the_items_that_moved(compare):
    assert compare(f"{BASE}\nscoring.house = 5").stdout.splitlines() == [
        "game.jsonl: the winner changes; before, Bo wins; after, Ann wins",
        "   Ann  15  ->  24  houses +9, rank 2 -> 1",
        "   Bo   20  ->  23  houses +3, rank 1 -> 2",
    ]


def test_the_first_illegal_move_is_named_with_its_cause(compare):
    line = next(number for number, text in enumerate(HARBOUR, 1) if '"load"' in text)
    done = compare(f"{BASE}\ncarts.capacity = 2")
    assert (done.status, done.stdout.splitlines()) == (
        1,
        [f"game.jsonl: becomes illegal, cart-full at line {line}", "   before: Ann 15 and Bo 20; Bo wins"],
    )
    assert f"game.jsonl:{line}: error[cart-full]" in done.stderr
    assert "allow" not in done.stderr


def test_the_records_own_changes_stay_unless_the_file_names_the_key(compare):
    lines = with_changes(scoring={"house": 3, "advanced": 1})
    done = compare(f"{BASE}\nscoring.house = 2", "--json", lines=lines).json
    assert (totals(done["before"]), totals(done["after"])) == ([18, 18], [15, 17])


def test_the_file_goes_on_top_of_the_records_own_components(compare):
    done = compare(EXAMPLE.replace("vp = 1", "vp = 0"), "--json").json
    assert totals(done["after"]) == [12, 16]


def test_the_files_edition_is_the_base(compare):
    lines = (RECORDS / "little-town" / "legal" / "plain-01.jsonl").read_text().splitlines()
    assert compare('game = "little-town"\nedition = "standard"', "--json", lines=lines).json["ok"]
    done = compare('game = "little-town"\nedition = "iello"', "--json", lines=lines).json
    assert (done["outcome"], done["after"]) == ("illegal", None)


def test_changes_that_do_not_suit_the_files_edition_are_a_fault_of_the_header(compare):
    (fault,) = compare(f'{BASE}\nedition = "0.1-a"', "--json").json["diagnostics"]
    assert (fault["code"], fault["line"]) == ("bad-rules", 2)


def test_a_record_that_is_already_invalid_is_not_blamed_on_the_file(compare):
    done = compare(BASE, lines=[*HARBOUR, {"type": "produce"}])
    assert (done.status, "invalid under its own rules, game-over" in done.stdout) == (1, True)


def test_an_unfinished_game_is_provisional(compare):
    assert "provisional" in compare(BASE, lines=HARBOUR[:10]).stdout


def test_other_games_are_skipped_and_a_missing_record_outranks_the_rest(compare):
    done = compare(BASE, RECORDS / "little-town" / "legal" / "plain-01.jsonl", "gone.jsonl")
    assert done.status == 2
    assert done.stdout.endswith("3 records: 1 the same, 1 unreadable, 1 of another game\n")
    assert compare('game = "little-town"').status == 2


def test_a_faulty_rules_file_stops_the_command(compare):
    done = compare(f"{BASE}\nrent = 2")
    assert (done.status, done.stdout, "mine.toml:2: error[bad-rules]" in done.stderr) == (2, "", True)


@pytest.mark.parametrize("game", ["thorganby", "little-town"])
def test_a_file_with_no_keys_leaves_every_legal_record_as_it_was(saved, game):
    file = saved(f'game = "{game}"', name="mine.toml")
    done = run("compare", RECORDS / game / "legal", "--rules", file, "--json")
    assert {each["outcome"] for each in done.objects} == {"same"}


def test_other_processes_give_the_same_results(saved):
    for number in range(70):
        saved(*HARBOUR, name=f"games/{number}.jsonl")
    args = ("compare", "games", "--rules", saved(BASE, "scoring.house = 5", name="mine.toml"))
    done = run(*args, "--jobs", 2)
    assert done == run(*args, "--jobs", 1)
    assert done.stdout.endswith("70 records: 70 with other winners\n")


def test_it_names_the_records_own_changes_that_the_file_overrules(compare):
    lines = with_changes(scoring={"house": 3, "advanced": 1})
    rules = f"{BASE}\nscoring = {{ house = 2, advanced = 1, raw = 1 }}"
    assert compare(rules, "--json", lines=lines).json["overruled"] == ["scoring.house"]
    assert "overrules the record's own scoring.house;" in compare(rules, lines=lines).stdout


def test_a_file_of_another_edition_is_named_as_the_cause(compare):
    (error,) = compare(f'{BASE}\nedition = "0.1-a"', "--json").json["diagnostics"]
    assert "builds on edition 0.1-blank, and the rules file on 0.1-a" in error["help"][0]
