"""A position in shorthand and from `.sync`, and what the other commands make of it."""

import json

import pytest
from jsonschema import Draft202012Validator

from tests.helpers import posix, record, run
from tests.scorekeeping.scorebook import SETTLED, THREE_ROUNDS, Book
from thorganby_cli.cli.prompt import sync
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.logbook import Logbook
from thorganby_cli.shorthand.positions import PositionQuestions

CLEAR = "\x15"  # Ctrl-U
LATE = (
    "position round 4 plan / common fo m13 n13 m14 n14 saw n13 name:Old / goods n13 b 2pl "
    "/ a home lo d4 fa d5 2houses / a holds 3lo / b cart n13 1pl : joined late"
)
TOWN_LATE = (
    "position round 3 / a buildings bak b1 gold mine c2 / a holds 2wo -3vp / a workers b2 built "
    "/ b goals no-c / next b"
)


def answer(terminal, *pairs):
    """Each answer follows the end of its question, or of the value that is offered for editing."""
    for prompt, keys in pairs:
        terminal.answers(prompt, keys)
    return len(pairs)


def totals(book):
    return [player["total"] for player in book.run("score", "--json").json["players"]]


@posix
def test_four_players_catch_up_on_a_round_in_under_twenty_answers(tmp_path, open_prompt):
    book, whole = Book(tmp_path, players="Ann,Bo,Cy,Di"), tmp_path / "whole.jsonl"
    book.add(*(f"{p} lo d4 fa d5" for p in "abcd"), "fo m13 n13 m14 n14", *(f"{p} hd4" for p in "abcd"), ".")
    whole.write_bytes(book.path.read_bytes())
    missed = ["b lo n13", "a n13/1", "b n13/1", "c hd5", "d hd4", "a c n13 +", "."]
    assert run("log", whole, stdin="\n".join(missed)).status == 0
    terminal, home, cart, store = open_prompt("log", book.path), ("farm d5]:", ""), "[home]:", "2grain]:"
    count = answer(
        terminal,
        *[
            (">", ".sync"),
            ("[2 tile]:", "3"),
            ("[cy]:", ""),
            ("m14 n14]:", "+ lo n13"),
            ("[-]:", "n13 b 1lo"),
        ],
        *[home, (store, ""), (cart, "n13 1lo"), home, (store, ""), (cart, "")],
        *[
            home,
            (store, "4 lx"),
            ("4 lx", f"{CLEAR}4lo 4gr"),
            (cart, ""),
            home,
            (store, "6lo 2gr"),
            (cart, ""),
        ],
    )
    terminal.sees("r3 tile Cy>", "(partial)")
    assert (count, terminal.status("\x04")) == (18, 0)  # one of them a slip
    synced, played = (run("state", path, "--json").json for path in (book.path, whole))
    assert [synced[key] for key in ("turn", "board", "players")] == [
        played[k] for k in ("turn", "board", "players")
    ]


def test_a_home_without_its_starting_buildings_is_queried_at_that_home():
    header = {"type": "game", "format": 2, "game": "thorganby", "edition": "0.1-c", "players": ["Ann", "Bo"]}
    questions, queried = PositionQuestions(Replay(record(header)).referee.position, final=False), []
    answers = {("", "round"): "3", ("Ann", "home"): "lo d4 lo e4 fa d5"}
    for topic in questions.topics:
        faults = questions.answer(topic, answers.get((topic.player, topic.clause.word), ""))
        queried += [(topic.player, topic.clause.word, fault.data["player"]) for fault in faults]
    assert queried == [("Bo", "home", "Bo")]


@posix
def test_a_little_town_game_is_joined_in_round_three(tmp_path, open_prompt):
    book = Book(tmp_path, "little-town")
    terminal = open_prompt("log", book.path)
    terminal.sees("from a game in progress", ".sync final")
    answer(
        terminal,
        *[(">", ".sync"), ("playing]:", "3"), ("[ann]:", "")],
        *[
            ("buildings [-]:", "well c2"),
            ("[3coins]:", "2wo 4c 7vp"),
            ("out [-]:", "b2"),
            ("goals [-]:", "no-c"),
        ],
        *[("buildings [-]:", ""), ("[3coins]:", ""), ("out [-]:", ""), ("goals [-]:", ""), ("[bo]:", "")],
        ("(yes or no):", "no"),
        ("r3 workers Bo>", "c3 c2"),
    )
    terminal.sees("r3 workers Ann>")
    assert totals(book) == [7 + 4 + 3 + 1, 2]  # Bo paid Ann a coin for the Well's 2 points


@posix
def test_a_final_table_is_scored_from_nothing(tmp_path, open_prompt):
    terminal = open_prompt("log", tmp_path / "town.jsonl")
    answer(
        terminal,
        *[
            ("little-town):", "li"),
            ("between:", "Ann,Bo"),
            ("B):", "A"),
            ("dealt:", "unknown"),
            (">", ".sync table"),
        ],
        *[("buildings [-]:", "2wheat statue"), ("[3coins]:", "7c 5vp"), ("goals [-]:", "six")],
        *[("buildings [-]:", "castle d3 bar e3"), ("[3coins]:", "9vp"), ("goals [-]:", "")],
        ("(yes or no):", "n"),
    )
    terminal.sees("Ann wins with 25 points (partial)", "Bo: 20 points")  # 6 + 10 + 2 + 5 + 2, and 4 + 7 + 9


class Answers(list):
    """Stands in for the terminal, and for its history."""

    append_string = list.append

    def give(self, monkeypatch, book, *answers, words=()):
        due, self.asked = iter(answers), []

        def ask(question, choices, default, recalled):
            self.asked.append(question)
            if (typed := next(due)) is None:
                raise KeyboardInterrupt
            return typed

        monkeypatch.setattr(sync, "ask", ask)
        return sync.ask_for_position(Logbook(str(book.path)).referee(), list(words), self)


def test_thorganbys_score_pad_asks_two_questions_of_each_player(tmp_path, monkeypatch):
    book, answers = Book(tmp_path), ("2lo fa saw 2houses", "4pl 2br 10lo", "lo fa house house", "3fl 2fu")
    book.add(Answers().give(monkeypatch, book, *answers, words=["table"]))
    assert totals(book) == [4 + 4 + 4 + 4 + 3 + 3, 2 + 4 + 3 + 4]
    assert book.verdict()["status"] == "finished"


def test_an_impossible_answer_is_asked_again_and_nothing_is_lost(tmp_path, monkeypatch):
    book, answers = Book(tmp_path), Answers()
    book.add(*SETTLED)
    with pytest.raises(KeyboardInterrupt):
        answers.give(monkeypatch, book, "5", "back", "1 plan", "", "", "lo d4 mill d4", "lo d4 mill d5", None)
    assert answers.asked[:3] == ["Round [1 tile]", "Active player [ann]", "Round [5]"]
    assert answers == ["position round 1 plan / ann home lo d4 mill d5"]


def test_keeping_every_value_writes_nothing(tmp_path, monkeypatch):
    book = Book(tmp_path)
    book.add(*THREE_ROUNDS)
    assert Answers().give(monkeypatch, book, *[""] * 10) == ""


def test_an_entry_gives_each_of_its_parts(tmp_path):
    (line,) = Book(tmp_path).written(LATE)
    assert (line["round"], line["phase"], line["why"]) == (4, "plan", "joined late")
    assert line["common"]["buildings"] == [{"building": "sawmill", "at": "N13", "name": "Old"}]
    assert (line["players"]["Ann"]["houses"], line["players"]["Ann"]["holds"]) == (2, {"logs": 3})
    assert line["players"]["Bo"] == {
        "carts": [{"at": "N13", "holds": {"planks": 1}}],
        "on_hexes": {"N13": {"planks": 2}},
    }


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("position", "say how the table stands"),
        ("position houses 2", "is not a part of a position"),
        ("position a holds 1lo / a holds 2lo", "given twice"),
        ("position common saw hd4", "this is the common area"),
        ("position a home d4", "must follow a terrain or a building"),
        ("position goods n13 2lo", "then a player"),
        ("position a cart 2lo", "say where the cart is"),
    ],
)
def test_a_part_that_means_nothing_is_explained(tmp_path, entry, said):
    assert said in Book(tmp_path).refused(entry)


@pytest.mark.parametrize(("game", "entry"), [("thorganby", LATE), ("little-town", TOWN_LATE)])
def test_every_command_makes_sense_of_it(tmp_path, game, entry):
    named = ["--edition", "standard"] if game == "little-town" else []
    book, copy, page = Book(tmp_path, game, *named), tmp_path / "copy.jsonl", tmp_path / "game.html"
    book.add(entry, "position finished")
    shorthand = book.run("export", "--shorthand").stdout
    assert "\n{" not in shorthand
    assert run("log", copy, stdin=shorthand).status == 0
    assert run("export", copy).stdout == book.run("export").stdout
    validator = Draft202012Validator(json.loads(run("schema", "--game", game).stdout))
    for line in [*book.lines(), *book.run("export", "--position").objects]:
        validator.validate(line)
    assert "Partial: some play is not recorded, at lines 2 and 3" in book.run("score").stdout
    assert book.run("report", "-o", page).status == 0
    assert "<b>Partial:</b>" in page.read_text(encoding="utf-8")
    before = totals(book)
    assert book.run("fix", "--rename", "Ann=Bo", "--rename", "Bo=Ann", "--why", "seats").status == 0
    assert (totals(book), book.run("pin").status) == (before, 0)
    assert book.run("check", "--require", "finished,pinned,regular").status == 0


def test_a_record_is_complete_with_no_gap_and_nothing_parked(tmp_path):
    book = Book(tmp_path)
    for entry, said in [
        ('{"type":"note","text":"a x (unknown-name)","parked":true}', "parked"),
        ("a ?", "partial"),
        (LATE, "partial"),
    ]:
        assert book.run("check", "--require", "complete").status == 0
        book.add(entry)
        assert said in book.refused("--require", "complete", command="check")
        book.run("undo")


def test_statistics_count_a_final_table_and_none_of_its_moves(tmp_path):
    for houses in (1, 3):
        (folder := tmp_path / str(houses)).mkdir()
        Book(folder).add(*THREE_ROUNDS, f"position finished / a houses {houses}")
    (group,) = run("stats", tmp_path, "--json").json["groups"]
    figures = {f["measure"]: (f["value"], f["n"]) for each in group["sections"] for f in each["figures"]}
    assert (group["games"], group["partial"], figures["houses"]) == (2, 2, (1, 2))
    assert figures["winning-score"] == (3 + (2 + 6) / 2, 2)
    assert figures["moves"] == figures["made-home"] == figures["lead-changes"] == (None, 0)
    assert "Not possible, or not recorded, in these games: forest" in run("stats", tmp_path).stdout
    assert run("report", tmp_path, "-o", tmp_path / "all.html").status == 0


def test_compare_scores_a_final_table_under_other_rules(tmp_path):
    book, rules = Book(tmp_path), tmp_path / "rules.toml"
    book.add("position finished / a houses 1 / b holds 3pl")
    rules.write_text('game = "thorganby"\n[scoring]\nhouse = 4\n')
    found = book.run("compare", "--rules", rules, "--json").json
    assert (found["partial"], found["before"]["winners"], found["after"]["winners"]) == (
        True,
        ["Bo"],
        ["Ann"],
    )


def test_a_mismatch_is_traced_back_only_to_the_position(tmp_path):
    book = Book(tmp_path)
    book.add(*SETTLED, "position a holds 5lo")
    assert "last agreed at line 4; unchanged since" in book.refused("a = 4lo")


@pytest.mark.parametrize("typed", ["?", ".help", ".board"])
def test_a_call_for_help_explains_the_question_and_asks_it_again(tmp_path, monkeypatch, capsys, typed):
    answers = ("lo fa", "", f"lo fa {typed}", "lo fa mill", "")
    entry = Answers().give(monkeypatch, Book(tmp_path), *answers, words=["table"])
    assert entry == "position finished / ann home lo fa / bo home lo fa mill"
    said = capsys.readouterr().out
    assert (said.count("all tiles at home"), "not a known" in said) == (2, False)


def test_unseen_tiles_that_use_up_an_era_are_written_as_they_were_given(tmp_path):
    book = Book(tmp_path)
    book.add(*SETTLED, f"position round 10 / discarded{' unseen' * 9}")
    assert book.run("state", "--json").json["board"]["tiles_left"] == 24 - 9
