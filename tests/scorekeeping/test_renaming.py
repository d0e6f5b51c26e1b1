"""`fix --rename` and `fix --shift-turns`: the right moves under the wrong names."""

import json

import pytest

from tests.helpers import RECORDS, run
from tests.openings import HEADER, ROUND_ONE
from tests.scorekeeping.scorebook import THREE_ROUNDS, Book
from tests.short_games import town
from thorganby_cli import replay


def rename(file, *pairs):
    return run("fix", file, *(f"--rename={pair}" for pair in pairs), "--why", "misheard")


@pytest.mark.parametrize(
    "name", ["thorganby/legal/untidy-01", "little-town/legal/untidy-02", "thorganby/harbour"]
)
def test_moves_stay_with_their_seats_when_two_names_are_swapped(tmp_path, name):
    path = tmp_path / "game.jsonl"
    path.write_bytes((RECORDS / f"{name}.jsonl").read_bytes())
    assert run("pin", path).status == 0
    before, export = replay(path), run("export", path).objects
    first, second, *others = (player.name for player in before.players)
    assert rename(path, f"{first}={second}", f"{second}={first}").status == 0
    after = replay(path)
    assert [player.name for player in after.players] == [second, first, *others]
    assert [(p.total, p.holds) for p in after.players] == [(p.total, p.holds) for p in before.players]
    assert run("check", path, "--require", "pinned").status == 0
    assert run("fix", path, "--revert").status == 0
    assert run("export", path).objects == export


def test_no_result_has_the_old_name(saved):
    hand = ["no-coins", "six-coins", "all-fish", "use-four", "stone-three"]
    file = saved(*town(goals={"bo": hand}), {"type": "expect", "winners": ["BO"]})
    assert rename(file, "bo= Robert ").status == 0
    for command in ("export", "export --shorthand", "score", "score --json", "state --json", "check"):
        assert "Bo" not in run(*command.split(), file).stdout.replace("Book", "")
    assert run("export", file).objects[0]["goals"] == {"Robert": hand}
    assert [entry["type"] for entry in run("replay", file, "--json").json["ledger"]].count("void") == 1


def test_a_swap_after_the_end_says_who_had_won(saved):
    rename(file := saved(*town()), "Ann=Bo", "Bo=Ann")
    assert (replay(file).winners, replay(file).amendments[0]["before"]["winners"]) == (["Ann"], ["Bo"])


def test_names_in_places_boards_and_a_hand_over_are_renamed(saved):
    header = HEADER | {
        "boards": {"Ann": "hill", "Bo": "hill"},
        "rules": {"boards": {"hill": {"forest": ["D4"], "field": ["D5"]}}},
    }
    ending = [{"type": "produce", "order": ["ann:d5"]}, {"type": "leave", "player": "Bo", "to": "De"}]
    file = saved(header, *ROUND_ONE[1:-2], *ending, {"type": "expect", "player": "de", "score": 2})
    assert rename(file, "Ann=A=B", "De=Dee").status == 0
    lines = run("export", file).objects
    assert (lines[0]["boards"], lines[4]["send"][0]["to"]) == ({"A=B": "hill", "Bo": "hill"}, "A=B:D5")
    assert (lines[6]["order"], lines[7]["to"], lines[8]["player"]) == (["A=B:D5"], "Dee", "Dee")
    assert rename(file, "A=B=Ann").status == 0


@pytest.mark.parametrize("game", ["thorganby", "little-town"])
def test_names_in_a_position_are_renamed(saved, game):
    whole = RECORDS / game / "legal" / "plain-03.jsonl"
    file = saved(*whole.read_text(encoding="utf-8").splitlines()[:70])
    cut = saved(*run("export", file, "--position").stdout.splitlines(), name="cut.jsonl")
    first, second, *_ = (player.name for player in replay(file).players)
    for each in (file, cut):
        assert rename(each, f"{first}={second}", f"{second}={first}").status == 0
    assert run("export", cut, "--position").objects == run("export", file, "--position").objects


def test_it_mends_a_record_whose_header_alone_is_misspelt(saved):
    file = saved(*town(players=["Anm", "Bo"]))
    assert rename(file, "Anm=Ann").status == 0
    assert replay(file).status == "finished"


@pytest.mark.parametrize(
    ("pairs", "status", "said"),
    [
        (["Ann=bo"], 1, "also rename bo=Ann"),
        (["Ann=Cy", "Bo=cy"], 1, "same name"),
        (["Ann="], 1, "cannot be called"),
        (["Ann=home"], 1, "cannot be called"),
        (["Cy=Di"], 2, 'no player "Cy"'),
        (["Ann"], 2, "not OLD=NEW"),
        (["Ann=Cy", "ann=Di"], 2, "two new names"),
    ],
)
def test_a_bad_name_writes_nothing(saved, tmp_path, pairs, status, said):
    file = saved(*ROUND_ONE)
    before = (tmp_path / file).read_bytes()
    done = rename(file, *pairs)
    assert (done.status, (tmp_path / file).read_bytes()) == (status, before)
    assert said in done.stderr


def test_undo_still_takes_a_whole_entry_and_redo_cannot_bring_an_old_name_back(tmp_path):
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS)
    book.run("undo")
    rename(book.path, "Ann=Bo", "Bo=Ann")
    book.refused("--redo", command="undo")
    book.run("undo")  # the rename, which leaves struck-out copies among the entry's lines
    book.run("undo")  # the cart's step, with the production that it wrote
    assert book.lines()[-1]["type"] == "plan"


def turns(book):
    return " ".join(f"{line['player'][0]}:{line.get('at', 'fed')}" for line in book.lines()[1:])


def test_inserting_a_missed_turn_offers_to_pass_the_later_ones_on(tmp_path):
    book = Book(tmp_path, "little-town", players="Ann,Bo,Cy")
    book.add("b2", "c2", "d2", "e2")
    missed = ["--line", 3, "--before", "b h2", "--why", "missed"]
    assert "--shift-turns" in book.refused(*missed, command="fix")
    assert book.run("fix", *missed, "--shift-turns").status == 0
    assert turns(book) == "A:B2 B:H2 C:C2 A:D2 B:E2"
    assert book.run("fix", "--revert").status == 0
    assert turns(book) == "A:B2 B:C2 C:D2 A:E2"


def test_a_turn_entered_twice_shifts_the_later_ones_back(tmp_path):
    book = Book(tmp_path, "little-town", players="Ann,Bo,Cy")
    book.add("b2", "c2", "d2", "a ?")
    assert book.run("fix", "--line", 3, "--void", "--shift-turns", "--why", "twice").status == 0
    assert [(line["type"], line["player"]) for line in book.lines()[2:]] == [
        ("place", "Bo"),
        ("unseen", "Cy"),
    ]


def test_shifted_turns_cross_the_end_of_a_round(saved):
    header = town(rules={"rounds": 2, "start_player": "stays", "setup": {"2": {"workers": 2, "coins": 0}}})[0]
    right, wrong = saved(header, name="right.jsonl"), saved(header)
    assert run("log", right, stdin="b2\nh2\nc2\nd2\ne2\nf2\ng2").status == 0
    assert run("log", wrong, stdin="b2\nc2\nd2\ne2\nf2\ng2").status == 0
    assert run("fix", wrong, "--line", 3, "--before", "h2", "--shift-turns", "--why", "missed").status == 0
    fixed = [
        {k: v for k, v in line.items() if k not in ("note", "meta")} for line in run("export", wrong).objects
    ]
    assert json.dumps(fixed) == json.dumps(run("export", right).objects)
