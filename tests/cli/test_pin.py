import json
import shutil
from pathlib import Path

import pytest

from tests.helpers import RECORDS, record, run
from tests.openings import HEADER, ROUND_ONE, SETUP, SHARED_SHED, TOWN_OPENING, adjust
from thorganby_cli.scorekeeping.pinning import pin_file

STOP = {"type": "stop"}


def lines(file):
    return [json.loads(line) for line in Path(file).read_text().splitlines()]


def edit(file, old, new):
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new, 1))


def test_undo_takes_back_all_that_pin_wrote_and_no_more(saved):
    file = saved(*SETUP, {"type": "expect", "player": "Ann", "score": 2})
    run("pin", file)
    run("undo", file)
    assert ["void" in line for line in lines(file)] == [False] * 4 + [True] * 3


def test_it_pins_each_player_and_the_game_once(saved):
    file = saved(*SETUP, adjust("Bo", vp=1), STOP)
    before = Path(file).read_bytes()
    assert run("pin", file) == (0, "game.jsonl: pinned, 3 checkpoints written\n", "")
    ann, bo, game = lines(file)[-3:]
    assert (ann["player"], bo["score"] - ann["score"]) == ("Ann", 1)
    assert {good: count for good, count in ann["holds"].items() if count} == {"logs": 2, "grain": 2}
    assert ann["holds"]["planks"] == 0
    assert ann["board"] == {
        "home:D4": "forest + logging-shed",
        "home:E4": "forest",
        "home:D5": "field + farm",
        "home:E5": "field",
        "cart:1": "at home",
    }
    assert game.pop("meta") == {"pinned": True}
    assert game == {"type": "expect", "status": "stopped", "winners": ["Bo"], "board": {}}
    after = Path(file).read_bytes()
    assert after.startswith(before)
    for flags in ([], ["--update"]):
        assert run("pin", file, *flags) == (0, "game.jsonl: already pinned\n", "")
        assert Path(file).read_bytes() == after


@pytest.mark.parametrize("game", ["thorganby", "little-town"])
def test_every_legal_record_can_be_pinned(game, tmp_path):
    folder = shutil.copytree(RECORDS / game / "legal", tmp_path / "games")
    assert run("check", folder, "--require", "pinned").status == 1
    assert run("pin", folder).status == 0
    assert run("check", folder, "--require", "pinned").status == 0
    assert {each["outcome"] for each in run("pin", folder, "--json").objects} == {"unchanged"}


def test_a_changed_result_fails_until_it_is_updated(saved):
    file = saved(*SETUP, adjust("Bo", logs=1))
    run("pin", file)
    edit(file, '"logs": 1', '"logs": 2')
    stale = Path(file).read_bytes()
    for command in ("check", "pin"):
        status, _, err = run(command, file)
        assert status == 1
        assert "Bo's logs: the pin has 3, the referee 4" in err
        assert "pin --update" in err
    assert Path(file).read_bytes() == stale
    status, out, _ = run("pin", file, "--update")
    assert status == 0
    assert "1 pin struck out and 1 written\n   line 6: Bo's logs: was 3, now 4\n" in out
    assert ["void" in line for line in lines(file)[4:]] == [False, True, False, False]
    assert run("check", file, "--require", "pinned").status == 0


def test_a_pin_in_mid_record_is_judged_at_its_own_line(saved):
    file = saved(*SETUP, adjust("Bo", logs=1))
    run("pin", file)
    with open(file, "ab") as stream:
        stream.write(record(*ROUND_ONE[3:]))
    assert run("check", file, "--require", "pinned").status == 1
    edit(file, '"logs": 1', '"logs": 2')
    result = run("pin", file, "--update", "--json").json
    found = [(c["line"], c["player"], c["name"], c["pinned"], c["actual"]) for c in result["changes"]]
    assert (6, "Bo", "logs", 3, 4) in found
    assert (result["outcome"], result["written"]) == ("updated", 3)
    assert [number for number, line in enumerate(lines(file), 1) if "void" in line] == [6]


def test_a_pin_of_something_that_is_gone_is_struck_out(saved):
    file = saved(*TOWN_OPENING, {"type": "expect", "player": "Cy", "score": 1, "meta": {"pinned": True}})
    status, out, _ = run("pin", file, "--update")
    assert status == 0
    assert "Cy" in out
    assert "void" in lines(file)[5]


@pytest.mark.parametrize("meta", [None, {"pinned": False}, {"pinned": 1}])
def test_a_persons_checkpoint_is_never_touched(saved, meta):
    wrong = {"type": "expect", "player": "Ann", "holds": {"logs": 9}}
    file = saved(*SETUP, wrong | {"meta": {"pinned": True}}, wrong | {"meta": meta})
    before = Path(file).read_bytes()
    status, out, err = run("pin", file, "--update")
    assert (status, out) == (1, "game.jsonl: refused, and left as it is\n")
    assert err.startswith("game.jsonl:5: error[mismatch]: Ann's logs: the table has 9")
    assert Path(file).read_bytes() == before


def test_a_pin_that_someone_waived_is_theirs(saved):
    waived = {"type": "expect", "player": "Ann", "score": 99, "meta": {"pinned": True}, "allow": ["mismatch"]}
    file = saved(*SETUP, waived, waived | {"allow": []})
    assert run("pin", file, "--update").status == 0
    assert ["void" in line for line in lines(file)[3:5]] == [False, True]


def test_a_correction_strikes_out_the_pins_that_it_changes(saved):
    file = saved(*SETUP, adjust("Bo", logs=1))
    run("pin", file)
    assert run("fix", file, "--line", 4, "--void", "--why", "a slip").status == 0
    assert ["void" in line for line in lines(file)[3:]] == [True, False, True, False]
    assert run("pin", file).stdout == "game.jsonl: pinned, 1 checkpoint written\n"


def test_the_encoding_and_line_ends_stay(saved):
    path = Path(saved())
    path.write_bytes(record("# Zo\u00eb", *SETUP).decode().replace("\n", "\r\n").rstrip().encode("utf-16"))
    assert run("pin", path).status == 0
    text = path.read_bytes().decode("utf-16")
    assert (text.count("\r\n"), text.count("\n")) == (7, 7)


def test_a_line_entered_since_the_record_was_read_is_kept(saved):
    file = saved(*SETUP, STOP)
    pin_file(file, record(*SETUP), update=False)
    assert (lines(file)[3], lines(file)[-1]["status"]) == (STOP, "stopped")


def test_a_score_too_large_to_read_back_is_not_written(saved):
    file = saved(*SETUP, *[adjust("Bo", vp=900_000)] * 2)
    assert run("pin", file).status == 1
    assert len(lines(file)) == 5


def test_one_failure_does_not_stop_the_rest(saved):
    Path(saved(HEADER, name="a.jsonl")).chmod(0o444)
    saved("rubbish", name="b.jsonl")
    saved(HEADER, name="c.jsonl")
    status, out, err = run("pin", ".", "-", stdin=record(HEADER))
    assert status == 2
    assert out.endswith("4 records: 1 pinned, 1 refused, 2 failed\n")
    assert "read-only" in err
    assert "standard input" in err


@pytest.mark.parametrize(
    ("game", "old", "new", "said"),
    [
        (SETUP, '"D5"', '"E5"', "Ann's board at home:D5: the pin has field + farm, the referee field"),
        (ROUND_ONE, '"N14"', '"O13"', "the board at common:N14: the pin has forest, the referee nothing"),
        (
            SHARED_SHED,
            '"goods"',
            '"void": "a slip", "goods"',
            "the pin has at M13 + 1 logs, the referee at M13",
        ),
        ([*ROUND_ONE, adjust("Bo", ore=1) | {"at": "N13"}], '"ore": 1', '"ore": 2', "the referee 2 ore"),
        (TOWN_OPENING, '"G6"', '"H6"', "Ann's board at G6: the pin has gold-mine, the referee nothing"),
    ],
)
def test_a_change_on_the_board_alone_fails_until_it_is_updated(saved, game, old, new, said):
    file = saved(*game)
    run("pin", file)
    edit(file, old, new)
    (error,) = run("check", file, "--json").json["diagnostics"]
    assert said in error["message"]
    assert {each["field"] for each in error["data"]["differences"]} == {"board"}
    assert run("pin", file, "--update", "--json").json["outcome"] == "updated"
    assert run("check", file, "--require", "pinned").status == 0


def test_pins_without_a_board_stay_valid_but_the_record_must_be_pinned_again(saved):
    file = saved(*ROUND_ONE)
    run("pin", file)
    saved(*({name: value for name, value in line.items() if name != "board"} for line in lines(file)))
    assert run("check", file).status == 0
    assert run("check", file, "--require", "pinned").status == 1
    assert [run("pin", file, "--json").json["written"] for _ in "12"] == [3, 0]
    assert run("check", file, "--require", "pinned").status == 0


def test_a_board_may_be_spelt_and_ordered_in_any_way(saved):
    count = {"type": "expect", "player": "ann", "board": {"g6": "Gold Mine", "b5": "worker", "a1": "nothing"}}
    assert run("check", saved(*TOWN_OPENING, count)).status == 0


@pytest.mark.parametrize("whose", ["Ann", None])
def test_update_adds_the_one_board_that_is_not_pinned(saved, whose):
    file = saved(*SETUP)
    run("pin", file)
    pinned = lines(file)
    for pin in pinned[-3:]:
        if pin.get("player") == whose:
            del pin["board"]
    assert run("pin", saved(*pinned), "--update").status == 0
    boards = [line.get("player") for line in lines(file) if "board" in line and "void" not in line]
    assert whose in boards
