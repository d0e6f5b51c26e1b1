"""Custom rules in shorthand, in `.sync`, and in the search for a slip."""

import pytest

from tests.games.thorganby.village import with_common
from tests.helpers import ROOT, run
from tests.scorekeeping.scorebook import Book
from thorganby_cli.shorthand.positions import PositionQuestions

V2 = ROOT / "examples" / "v0.2.toml"
# Ann then holds 6 logs, 2 grain and 2 coins, and Bo 2 logs, 6 grain and 2 coins.
FIRST_ROUND = ["a lo d4 lo e4 fa d5", "b lo d4 fa d5 fa e5", "a forest m13 n13 m14 n14", "a hd4", "b hd5"]


@pytest.fixture
def book(tmp_path):
    book = Book(tmp_path, "thorganby", "--rules", V2)
    book.add(*FIRST_ROUND, "produce")
    return book


@pytest.mark.parametrize(
    ("entry", "line"),
    [
        ("a market", {"type": "custom", "player": "Ann", "rule": "market"}),
        (
            "a trade b -2lo +1gr",
            {
                "type": "adjust",
                "player": "Ann",
                "with": "Bo",
                "change": {"logs": -2, "grain": 1},
                "rule": "trade",
            },
        ),
        (
            "rules carts.speed=2 rule:trade",
            {"type": "rules", "set": {"carts": {"speed": 2}}, "rule": "trade"},
        ),
    ],
)
def test_an_entry_writes_its_line_and_leaves_the_game_regular(book, entry, line):
    assert book.written(entry) == [line]
    assert not book.verdict()["irregular"]


def test_an_exchange_must_say_who_gives(book):
    assert "-2lo or +2lo" in book.refused("a", "trade", "b", "2lo")


def test_the_export_reads_back(book, tmp_path):
    book.add("a market", "a pedlar +1pl", "a trade b -1lo +1gr", "b house allow:no-free-settler rule:trade")
    source, copy = tmp_path / "game.txt", tmp_path / "copy.jsonl"
    source.write_text(book.run("export", "--shorthand").stdout)
    assert run("import", source, "-o", copy).status == 0
    assert run("state", copy, "--json").json["players"] == book.run("state", "--json").json["players"]


def test_a_forgotten_action_is_suggested(book):
    book.add(".")
    with book.path.open("a") as record:
        record.write('{"type":"expect","player":"Ann","holds":{"logs":3,"coins":4}}\n')
    assert "Ann uses market" in book.run("fix", "--suggest").stdout


def test_compare_reaches_a_rules_numbers(book):
    book.add("a market")  # Ann now has the most coins
    found = book.run("compare", "--set", "custom.richest.gain.vp=9").stdout
    assert "richest +5" in found


def synced(game, **answers):
    """The entry that `.sync` makes. Each answer goes to the clause of that word, and the rest are Enter."""
    questions, asked = PositionQuestions(game.position, final=False), []
    for topic in questions.topics:
        if questions.applies(topic):
            asked.append(topic.clause.word)
            questions.answer(topic, answers.get(topic.clause.word, ""))
    return questions.entry, asked


def test_sync_asks_who_placed_a_new_common_building_and_for_the_rules_points():
    custom = {"rent": {"text": "Rent.", "when": "produce", "pay": {"vp": 1}, "to": "owner"}}
    common = "forest m13 n13 m14 n14 logging-shed m13 sawmill n13"
    _, asked = synced(with_common("logging-shed", custom=custom), common=common)
    assert {"placed", "points"} <= set(asked)
    assert not {"placed", "points", "uses", "set"} & set(
        synced(with_common("logging-shed"), common=common)[1]
    )


def test_a_position_entry_gives_a_rules_points_and_who_placed_a_building(book):
    common = "common forest m13 n13 m14 n14 chapel n13"
    book.add(f"position round 5 plan / placed n13 b / {common} / a points 2worship -1upkeep")
    book.add("a n13/2", "b -", "produce")
    items = book.run("score", "--json").json["players"][0]["items"]
    assert (items["worship"], items["upkeep"], book.holds("Bo")["coins"]) == (3, -1, 3)
