"""`serve`, through its requests."""

import json
import os
import socket
import subprocess
import sys
from random import Random
from urllib.parse import urlsplit

import pytest

from tests.helpers import ROOT, run
from tests.scorekeeping.scorebook import SETTLED, Book
from tests.serving.hosting import serving
from tests.serving.visitor import Visitor, request

TILE = [*SETTLED, "a fo m13 n13 m14 n14"]
ACTIONS = [*TILE, "a hd4", "b hd5"]


@pytest.fixture
def folder(tmp_path):
    (records := tmp_path / "records").mkdir()
    return records


def book_after(folder, *entries, game="thorganby", options=()):
    book = Book(folder, game, *options)
    book.add(*entries)
    return book


def visitors(links):
    return [Visitor(link) for link in links["players"].values()]


def types(book):
    return [line["type"] for line in book.lines()]


def test_it_starts_a_game_and_its_links_survive_a_restart(folder):
    path = folder / "game.jsonl"
    with serving(path, "--game", "thorganby", "--players", "Ann,Bo") as links:
        assert (list(links), list(links["players"])) == (["table", "scorekeeper", "players"], ["Ann", "Bo"])
        assert urlsplit(links["table"]).hostname == "127.0.0.1"
    with serving(path) as again:
        assert again == links
    with serving(path, "--new-links") as new:
        assert (request(links["table"])[0], request(new["table"])[0]) == (404, 200)
    assert [each.name for each in folder.iterdir() if not each.name.startswith(".")] == ["game.jsonl"]
    (key,) = (folder.parent / "state").rglob("*.json")
    assert os.name == "nt" or key.stat().st_mode & 0o077 == 0


def test_only_its_own_links_pages_and_origin_get_in(folder):
    book = book_after(folder, *ACTIONS)
    before, house = (
        book.path.read_bytes(),
        {"act": "move", "round": 1, "line": {"type": "cart", "player": "Ann", "to": "M13"}},
    )
    with serving(book.path) as links:
        ann, bo = links["players"].values()
        statuses = [
            request(ann[:-1] + "!"),
            request(ann.rpartition("/")[0], "/"),
            request(ann, "/../game.jsonl"),
            request(ann, "/live.html"),
            request(ann, Host="example.com"),
            request(ann, "/act", {"act": house}, Origin="http://example.com"),
            request(ann, "/act", {"act": house}, **{"Content-Type": "text/plain"}),
            request(ann, "/act", b" " * 20_000),
            request(ann, "/act", b"[" * 9000),
            request(links["table"], "/act", {"act": house, "seat": 0}),
            request(bo, "/act", {"act": house, "seat": 0}),
            request(bo, "/view", {"seat": 0}),
            request(ann, "/act", {"act": {"act": "type", "text": "stop"}}),
            request(ann, "/act", {"act": {"act": "undo"}}),
        ]
        assert [status for status, _ in statuses] == [404] * 4 + [403, 403, 415, 413, 400] + [403] * 5
        others = [
            house["line"],
            {"type": "end-round"},
            {"type": "adjust", "player": "Bo", "change": {"vp": 9}, "why": "x"},
            {"type": "house", "player": "Bo", "allow": ["cannot-pay", "no-free-settler"]},
        ]
        assert all(Visitor(bo).send(house | {"line": line}) for line in others)
    assert book.path.read_bytes() == before


def test_a_checkpoint_that_tests_a_secret_is_not_in_the_news(folder):
    book = book_after(folder, *TILE)
    plan = {"type": "plan", "player": "Ann", "send": [{"to": "Ann:D4", "settlers": 9}]}
    check = {"type": "expect", "player": "Ann", "refused": plan, "code": "occupied", "allow": ["mismatch"]}
    book.add(json.dumps(check))
    with serving(book.path) as links:
        assert "9" not in Visitor(links["players"]["Bo"]).part("news")


def test_the_same_tap_writes_once_even_after_a_restart_or_an_undo(folder):
    book = book_after(folder, *TILE, "a -", "b -", "a adj +20lo +20gr : a test")
    with serving(book.path) as links:
        ann = visitors(links)[0].tap("builds a house")
        assert "6 logs" in ann.part("panel")
        confirm = ann.buttons("act")["Confirm"]
        assert [ann.send(confirm), ann.send(confirm)] == ["", ""]
    with serving(book.path):
        ann.send(confirm)
        assert types(book).count("house") == 1
        keeper = Visitor(links["scorekeeper"])
        undo = {"act": "undo", "seen": keeper.shown["version"]}
        assert [bool(keeper.send(undo)), bool(keeper.send(undo)), ann.send(confirm)] == [False, True, ""]
    assert types(book)[-1] == "adjust"


def test_a_stale_tap_is_judged_now_and_never_lands_in_another_round(folder):
    book = book_after(folder, *TILE)
    with serving(book.path) as links:
        ann, bo = visitors(links)
        plans = [
            each.tap(place).buttons("act")["Confirm"] for each, place in ((ann, "Ann/D4"), (bo, "Bo/D4"))
        ]
        book.add("b -")
        assert ann.send(plans[0]) == ""
        book.add(".", "b lo n13")
        assert "moved on" in bo.send(plans[1])
    assert types(book)[-1] == "build"


def test_the_round_ends_when_everyone_is_done_and_each_then_counts(folder):
    book = book_after(folder, *ACTIONS)
    with serving(book.path) as links:
        ann, bo = visitors(links)
        ann.press("I'm done").tap("common/M13").press()  # a further move takes her word back
        bo.look().press("I'm done")
        assert types(book)[-1] == "cart"
    with serving(book.path):
        assert "take 2 logs" in ann.look().press("I'm done").part("closing")
        ann.press("My count is right")
        assert bo.look().send({"act": "count", "holds": {"logs": 3}, "is_disputed": True}) == ""
        assert "Disputed" in Visitor(links["scorekeeper"]).part("news")
        assert (ann.part("closing"), bo.part("closing")) == ("", "")
    assert types(book)[-3:] == ["end-round", "expect", "expect"]
    assert (book.lines()[-2]["holds"]["logs"], book.lines()[-1]["allow"]) == (4, ["mismatch"])


def test_a_player_with_too_many_goods_is_not_done(folder):
    book = book_after(folder, *ACTIONS, "a adj +7ore : a test")
    with serving(book.path) as links:
        ann = visitors(links)[0]
        assert "I'm done" not in ann.buttons("act")
        assert "I'm done" in ann.tap("discards 1 ore").press().buttons("act")


def test_the_order_of_production_is_asked_for_only_when_it_matters(folder):
    entries = [*SETTLED, "a sawmill he4", "a adj -2lo : a test", "a hd4 he4", "b -"]
    book = book_after(folder, *entries, options=("--set", "settlers.tent=4"))
    with serving(book.path) as links:
        ann, bo = visitors(links)
        assert ("Waiting for Ann" in bo.part("news"), "I'm done" in bo.buttons("act")) == (True, False)
        ann.tap("Ann/E4").press()
        assert "I'm done" in bo.look().buttons("act")
    assert book.lines()[-1] == {"type": "produce", "order": ["Ann:E4"]}


def test_nobody_feeds_while_a_residence_may_still_be_used(folder):
    table = "position round 1 feed / a buildings residence b5 well c5"
    book = book_after(
        folder, table, game="little-town", options=("--edition", "standard", "--market", "unknown")
    )
    with serving(book.path) as links:
        ann, bo = visitors(links)
        meal = bo.tap("feeds nothing, leaving 5 hungry").buttons("act")["Confirm"]
        assert "Ann must first" in bo.send(meal)
        ann.press("I'm done")
        assert bo.send(meal) == ""


def test_a_move_can_be_taken_back_until_it_is_built_on(folder):
    book = book_after(folder, *TILE)
    with serving(book.path) as links:
        ann, bo = visitors(links)
        take_back = ann.buttons("act")["Take back"]
        bo.tap("Bo/D4").press()
        assert "no longer" in ann.send(take_back)
        ann.tap("Ann/D4").press().tap("common/M13").press()
        bo.look().tap("common/N13").press()
        ann.look().press("Take back")
    assert [line.get("player") for line in book.lines() if line["type"] == "cart"] == ["Bo"]


def test_the_scorekeeper_types_anything_and_is_offered_to_allow_it(folder):
    book = book_after(folder, *ACTIONS)
    with serving(book.path) as links:
        keeper = Visitor(links["scorekeeper"], seat=1)
        assert "Allow it" in keeper.send({"act": "type", "text": "Ann builds a house"})
        assert (
            keeper.send({"act": "type", "text": "a house", "allow": ["cannot-pay", "no-free-settler"]}) == ""
        )
        keeper.tap("common/M13").press()
        assert keeper.send({"act": "type", "text": "stop"}) == ""
        assert visitors(links)[0].send({"act": "rate", "rating": 4, "remark": "<b>Slow</b>"}) == ""
        assert "rating" not in visitors(links)[0].part("closing")
    assert types(book)[-4:] == ["house", "cart", "stop", "note"]
    assert book.lines()[-1] == {"type": "note", "text": "<b>Slow</b>", "player": "Ann", "rating": 4}


def test_a_record_with_an_error_is_shown_as_such_and_left_alone(folder):
    book = book_after(folder, *TILE)
    with serving(book.path) as links:
        ann = visitors(links)[0]
        confirm, good = ann.tap("Ann/D4").buttons("act")["Confirm"], book.path.read_bytes()
        book.path.write_bytes(broken := good + b'{"type":"house","player":"Bo"}\n')
        assert "has an error" in ann.send(confirm)
        assert "has an error" in Visitor(links["scorekeeper"]).send({"act": "undo"})
        assert ("Line 5" in ann.part("trouble"), book.path.read_bytes()) == (True, broken)
        book.path.write_bytes(good)
        assert ann.send(confirm) == ""


@pytest.mark.parametrize("other", ["thorganby", "little-town"])
def test_a_record_that_is_replaced_by_another_game_is_left_alone(folder, other):
    path = folder / "game.jsonl"
    with serving(path, "--game", "thorganby", "--players", "Ann,Bo,Cy") as links:
        (elsewhere := folder / "elsewhere").mkdir()
        path.write_bytes(replaced := Book(elsewhere, other).path.read_bytes())
        for visitor in visitors(links):
            assert "serve` again" in visitor.part("trouble")
            assert "serve` again" in visitor.send({"act": "rate", "rating": 3})
    assert path.read_bytes() == replaced


def test_a_number_of_any_size_in_a_tap_is_refused(folder):
    book = book_after(folder, *ACTIONS)
    before = book.path.read_bytes()
    with serving(book.path) as links:
        ann, huge = visitors(links)[0], 10**400
        assert "moved on" in ann.send({"act": "done", "moment": "", "round": huge})
        assert "moved on" in ann.send({"act": "move", "line": {"type": "cart", "cart": huge}})
        assert "no longer" in ann.send({"act": "takeback", "number": -huge, "mark": ""})
    assert book.path.read_bytes() == before


def test_a_tap_on_a_piece_gives_its_rule(folder):
    with serving(book_after(folder, *ACTIONS).path) as links:
        assert "Logging Shed" in Visitor(links["table"]).look(place="Bo/D4").part("rule")
        assert "Grain" in visitors(links)[0].look(name="grain").part("rule")
        assert "6 logs" in visitors(links)[0].look(name="Houses").part("rule")


@pytest.mark.parametrize(
    "options",
    [
        ("--rules", str(ROOT / "examples/v0.2.toml"), "--set", "custom.winter.if=round == 7"),
        ("--game", "little-town", "--edition", "iello", "--board", "A", "--market", "first-game"),
    ],
    ids=["thorganby", "little-town"],
)
def test_a_whole_game_of_random_taps_checks(folder, options):
    path, dice = folder / "game.jsonl", Random(1)
    with serving(path, "--players", "Ann,Bo,Cy", *options) as links:
        players = visitors(links)
        for _ in range(1500):
            player = dice.choice(players).look()
            if "How was the game" in player.text:
                break
            while (ways := [*player.shown["offered"], *player.buttons("draft")]) and dice.random() < 0.85:
                if "Confirm" in player.tap(dice.choice(ways)).buttons("act") and dice.random() < 0.6:
                    break
            acts = player.buttons("act")
            if label := next((each for each in ("Confirm", "I'm done") if each in acts), None):
                assert "Not entered" not in player.send(acts[label])
    verdict = run("check", path, "--json").json
    assert (verdict["status"], verdict["diagnostics"], verdict["irregular"]) == ("finished", [], False)


def test_no_other_command_imports_the_server():
    command = [sys.executable, "-X", "importtime", "-m", "thorganby_cli", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True).stderr.split()
    assert [name in imported for name in ("typer", "starlette", "uvicorn", "segno")] == [True] + [False] * 3


@pytest.mark.parametrize(
    ("options", "listens_on", "in_links"), [((), "127.0.0.1", "127.0.0.1"), (("--lan",), "", "192.0.2.7")]
)
def test_only_lan_listens_beyond_this_computer_and_says_so(
    folder, monkeypatch, options, listens_on, in_links
):
    """Whatever address is asked for, the socket is opened on loopback, and nothing is served."""
    asked, create_server = [], socket.create_server

    def on_loopback(address):
        asked.append(address[0])
        return create_server(("127.0.0.1", 0))

    monkeypatch.setattr(socket, "create_server", on_loopback)
    monkeypatch.setattr("thorganby_cli.cli.commands.serve._lan_address", lambda: "192.0.2.7")
    monkeypatch.setattr(
        "thorganby_cli.serving.links.user_state_path", lambda *_, **__: folder.parent / "state"
    )
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    done = run("serve", Book(folder).path, "--json", *options)
    assert (asked, urlsplit(done.json["players"]["Ann"]).hostname) == ([listens_on], in_links)
    assert ("keys, and travel unencrypted" in done.stderr) == bool(options)
