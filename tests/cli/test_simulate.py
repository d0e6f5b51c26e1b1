import json
import os
import signal
import subprocess
import time
import tracemalloc

import pexpect
import pytest

from tests.helpers import PROGRAM, posix, run, run_process
from thorganby_cli.games import GAMES

QUICK = ("simulate", "--bots", "random", "--jobs", 1)
TOWN = (*QUICK, "--game", "little-town")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hungry.toml").write_text('game = "little-town"\nname = "Hungry"\nhunger_vp = 9\n')
    (tmp_path / "same.toml").write_text('game = "little-town"\n')
    (tmp_path / "stuck.toml").write_text('game = "thorganby"\ntouch_sides = 18\n')
    return tmp_path


def saved(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize("game", GAMES)
def test_the_records_check_and_give_stats_the_same_figures(game):
    result = run(*QUICK, "--game", game, "--players", 3, "--games", 5, "--out", "a/b", "--json")
    assert (result.status, result.stderr) == (0, "")
    assert [verdict["status"] for verdict in run("check", "a", "--json").objects] == ["finished"] * 5
    statistics = run("stats", "a", "--json").json
    assert statistics["regular"] == 0
    assert statistics["groups"] == [result.json["series"][0]["group"]]


def test_a_record_says_how_it_was_made(folder):
    run(
        "simulate",
        "--rules",
        "hungry.toml",
        "--bots",
        "Sensible, random",
        "--games",
        2,
        "--seed",
        7,
        "--out",
        "o",
    )
    comment, header, *_ = (folder / "o" / "little-town-2p-seed7-00002.jsonl").read_text().splitlines()
    header = json.loads(header)
    assert comment == "# A generated game, not a real playtest."
    assert header["meta"] == {
        "generated": {
            "seed": 7,
            "number": 2,
            "bots": ["random", "sensible"],
            "lineup": ["sensible", "random"],
        }
    }
    assert (header["players"], header["rules"]) == (
        ["Random1", "Sensible2"],
        {"name": "Hungry", "hunger_vp": 9},
    )


@pytest.mark.parametrize("game", GAMES)
def test_the_same_games_at_any_jobs_and_hash_seed(game, folder):
    flags = ("simulate", "--game", game, "--bots", "sensible,random", "--games", 16, "--json")
    one, two = (run_process(*flags, "-j", n, "--out", n, env={"PYTHONHASHSEED": n}) for n in "12")
    assert (one.status, one.stdout) == (0, two.stdout)
    assert saved(folder / "1") == saved(folder / "2")
    assert len({data.split(b"\n", 2)[2] for data in saved(folder / "1").values()}) == 16


def test_another_seed_gives_other_games():
    first, second = (run(*TOWN, "--games", 3, "--seed", seed, "--json").json["series"][0] for seed in (1, 2))
    assert first["group"] != second["group"]


def test_out_repeats_itself_but_overwrites_nothing(folder):
    assert run(*TOWN, "--games", 2, "--out", "o").status == run(*TOWN, "--games", 3, "--out", "o").status == 0
    before = saved(folder / "o")
    result = run(*QUICK, "--rules", "hungry.toml", "--games", 3, "--out", "o")
    assert (result.status, saved(folder / "o")) == (2, before)
    assert "is not this game, and is left as it is" in result.stderr


def test_the_text_warns_of_bots_and_of_too_few_games():
    flags = ("simulate", "--game", "thorganby", "--bots", "sensible,random", "--games", 2)
    brief, full = flat(run(*flags).stdout), flat(run(*flags, "--all").stdout)
    for words in ("Bots are not people", "Too few games"):
        assert words in brief
        assert words in full
    assert "Wins and scores by bot" in full


def test_stopped_games_are_counted_and_kept_out_of_the_figures():
    (series,) = run(*QUICK, "--rules", "stuck.toml", "--games", 3, "--json").json["series"]
    assert (series["played"], list(series["stopped"].values()), series["group"]) == (3, [3], None)
    assert "3 stopped early, and not counted" in run(*QUICK, "--rules", "stuck.toml", "--games", 3).stdout
    assert "nothing to compare" in run(*QUICK, "--against", "stuck.toml", "--games", 3).stdout


def test_a_long_heading_keeps_the_count_of_stopped_games():
    raised = [f"--set=goods.{good}.vp=3" for good in ("logs", "grain", "ore", "planks", "flour", "ingots")]
    done = run(*QUICK, *raised, "--against", "stuck.toml", "--games", 3, columns=40)
    assert "  ...\n" in done.stdout
    assert "3 stopped early" in done.stdout


def test_a_comparison_finds_the_real_change_and_no_other():
    flags = (*QUICK, "--games", 40, "--json")
    result = run(*flags, "--against", "hungry.toml").json
    assert result == run(*flags, "--rules", "same.toml", "--rules", "hungry.toml").json
    assert result["series"][1] == run(*flags, "--rules", "hungry.toml", "--seed", 2).json["series"][0]
    clear = {
        (each["first"]["measure"], each["first"]["subject"]): each
        for section in result["differences"]
        for each in section["differences"]
        if each["clear"]
    }
    # Random bots play alike whatever hunger costs, so only points can change.
    assert clear["points", "track"]["high"] < 0
    assert ("points", "buildings") not in clear
    text = run(*QUICK, "--games", 40, "--against", "hungry.toml", "--all").stdout
    assert "B: 40 games of Hungry (edition standard with 1 change), seed 2" in text
    assert any("Each player: track" in line and line.endswith("*") for line in text.splitlines())


def test_stats_keeps_the_games_of_other_bots_apart():
    for seed, bots in enumerate(["random", "sensible,random", "sensible,random"]):
        run("simulate", "--game", "little-town", "--games", 1, "--bots", bots, "--seed", seed, "--out", "all")
    groups = [(group["games"], group["bots"]) for group in run("stats", "all", "--json").json["groups"]]
    assert groups == [(2, ["sensible", "random"]), (1, ["random", "random"])]
    assert (
        "Group 2: Little Town, edition standard, 2 random bots, 1 generated game"
        in run("stats", "all").stdout
    )


def test_it_warns_of_what_cannot_work_and_of_two_equal_sides(folder):
    (folder / "dear.toml").write_text('game = "thorganby"\nhouse.cost = { logs = 20 }')
    done = run("simulate", "--rules", "dear.toml", "--rules", "dear.toml", "--games", 1, "--bots", "random")
    assert "dear.toml:2: warning[cannot-work]: a house cannot be afforded" in done.stderr
    assert "A and B have the same values" in done.stdout


def test_a_rule_set_does_not_differ_from_itself():
    assert "None of" in run(*QUICK, "--games", 40, "--against", "same.toml").stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "name a game with --game"),
        ("--game thorganby --players 5", "these rules are for 2, 3 or 4 players, not 5"),
        ("--game thorganby --bots clever", 'there is no Thorganby bot "clever"'),
        ("--game thorganby --bots random,random --players 3", "names 2 bots for 3 players"),
        ("--game thorganby --games 0", "--games"),
        ("--game thorganby --edition 0.1-blank", "only a base"),
        ("--rules same.toml --against stuck.toml", "is for Little Town, and stuck.toml for Thorganby"),
        ("--rules same.toml --rules same.toml --against same.toml", "3 files are given"),
        ("--rules missing.toml", "missing.toml"),
        ("--rules same.toml --games 1 --out same.toml", "it is not a folder"),
    ],
)
def test_wrong_arguments_get_a_clear_error(flags, message):
    result = run("simulate", *flags.split())
    assert (result.status, result.stdout) == (2, "")
    assert message in result.stderr


def test_memory_does_not_grow_with_the_games():
    def peak(games):
        tracemalloc.start()
        run(*TOWN, "--games", games, "--json")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(5)
    assert peak(80) < peak(20) + 300_000  # keeping each game would take over a megabyte


@posix
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_reports_the_games_played_so_far(jobs, folder):
    command = [
        *PROGRAM,
        "simulate",
        "--game",
        "little-town",
        "--games",
        "99999",
        "--out",
        "o",
        "--json",
        "-j",
        jobs,
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0
    ) as process:
        while process.poll() is None and not any(folder.glob("o/*")):
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
        stdout, stderr = process.communicate(timeout=60)
    result = json.loads(stdout)
    assert (process.returncode, stderr, result["interrupted"]) == (130, b"", True)
    assert result["series"][0]["group"]["games"] == len(saved(folder / "o")) > 0
    assert run("check", "o").status == 0


@posix
def test_a_terminal_shows_progress():
    with pexpect.spawn(
        PROGRAM[0],
        [*PROGRAM[1:], "simulate", "--game", "little-town", "--games", "99999"],
        env={**os.environ, "TERM": "xterm"},
    ) as child:
        child.expect(r"\r\d+ of 99,999 games \[-+\] [\d:]+ to go")
        child.sendintr()
        child.expect("Interrupted: 99999 games were asked for")
        child.expect(pexpect.EOF)
    assert child.exitstatus == 130


MARKET = """
game = "thorganby"
eras = [{ buildings = { farm = 2 } }]
starting_goods = { ore = 2 }
custom.trade.text = "Two players may swap goods."
custom.market = { text = "Sell ore.", when = "action", pay = { ore = 3 }, gain = { vp = 9 } }
"""


def with_a_market(folder, *args):
    (folder / "market.toml").write_text(MARKET)
    return run("simulate", "--rules", "market.toml", "--games", 2, "--jobs", 1, *args)


def unused_actions(series):
    return [
        id_ for each in series["unused"] if each["feature"] == "custom-actions" for id_ in each["subjects"]
    ]


def test_rules_that_are_applied_by_hand_are_named(folder):
    assert with_a_market(folder, "--json").json["series"][0]["by_hand"] == ["trade"]
    assert "applied by hand, so these games leave out trade." in flat(with_a_market(folder).stdout)
    assert run(*TOWN, "--games", 1, "--json").json["series"][0]["by_hand"] == []


def test_set_and_vary_reach_the_numbers_of_a_custom_rule(folder):
    def unused(*args):
        return [unused_actions(series) for series in with_a_market(folder, "--json", *args).json["series"]]

    assert unused() == [["market"]]
    assert unused("--set", "custom.market.pay.ore=2") == [[]]
    assert unused("--vary", "custom.market.pay.ore=2,3") == [[], ["market"]]
