"""Shorthand never guesses: an entry is written as the move that was meant, or is refused."""

# ruff: noqa: E501 - a table reads best with a row on a line

import json
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from tests.helpers import numbered, run
from tests.scorekeeping.scorebook import SETTLED, Book
from thorganby_cli.games import GAMES
from thorganby_cli.referee.replay import Replay
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, enter
from thorganby_cli.shorthand.formatting import entry_for
from thorganby_cli.simulation.bot_games import Matchup, play, record_of

FOUR_TURNS = ["b5", "f5", "c5", "h6"]  # the first player then has 4 wood


def town(tmp_path, players, *entries):
    book = Book(tmp_path, "little-town", players=players)
    book.add(*entries)
    return book


def place(player, at, **more):
    return {"type": "place", "player": player, "at": at, **more}


def build(player, building, at, **more):
    return {"type": "build", "player": player, "building": building, "at": at, **more}


@pytest.mark.parametrize(
    ("players", "before", "entry", "line"),
    [
        ("Ann G,Bo", ["d2", "f5"], "Ann G d4", place("Ann G", "D4")),
        ("Ann G,Bo", ["d2", "f5"], "a go d4", build("Ann G", "gold-mine", "D4")),
        ("Ann G,Bo", ["d2", "f5"], "Ann G Gold Mine d4", build("Ann G", "gold-mine", "D4")),
        ("Ann Green,Ann Black", [], "Ann G d4", place("Ann Green", "D4")),
        ("Ann,Bo", ["d2"], "b d4", place("Bo", "D4")),
        ("Gil,Bo", [], "g d4", place("Gil", "D4")),  # he cannot pay for the Gold Mine
        ("Mark,Maria", [], "mark d4", place("Mark", "D4")),
        ("Marco,Bo", [], "mar d4", place("Marco", "D4")),  # the Marketplace was not dealt
        ("Wheat,Bo", FOUR_TURNS, "Wheat Field d4", build("Wheat", "wheat-field", "D4")),
        ("C3PO,Bo", [], "c3", place("C3PO", "C3")),
        ("P1,P2", [], "P1 d4", place("P1", "D4")),
        ("Place,Bo", [], "Place d4", place("Place", "D4")),
        ("Home,Common", [], "home d4", place("Home", "D4")),
        ("Endre,Stoppard", [], "stop", {"type": "stop"}),
    ],
)
def test_an_entry_with_one_reading_is_taken(tmp_path, players, before, entry, line):
    assert town(tmp_path, players, *before).written(entry) == [line]


@pytest.mark.parametrize(
    ("players", "before", "entry", "readings"),
    [
        (
            "Barney,Jo",
            FOUR_TURNS,
            "barn d4",
            ["Barney places a worker on D4", "Barney builds the Barn on D4"],
        ),
        ("Barn,Jo", FOUR_TURNS, "barn d4", ["places a worker on D4", "builds the Barn on D4"]),
        ("Goldie,Jo", [], "gold d4", ["places a worker on D4", "builds the Gold Mine on D4"]),
        ("Gil,Jo", ["d2", "f5"], "g d4", ["places a worker on D4", "builds the Gold Mine on D4"]),
        ("Ann Green,Jo", ["d2", "f5"], "Ann G d4", ["builds the Gold Mine on D4", "places a worker on D4"]),
        ("Ann,Ann G", ["d2", "f5"], "Ann G d4", ["Ann G places a worker", "Ann builds the Gold Mine"]),
        ("Christopher G,Jo", ["d2", "f5"], "Chris G d4", ["builds the Gold Mine", "places a worker on D4"]),
        ("Stoppard,Jo", [], "stop d4", ["places a worker on D4", "a line of type stop"]),
    ],
)
def test_an_entry_with_two_readings_is_refused_with_both(tmp_path, players, before, entry, readings):
    said = town(tmp_path, players, *before).refused(entry)
    assert "error[ambiguous-name]" in said
    assert [reading for reading in readings if reading not in said] == []


def test_each_reading_is_offered_in_words_that_mean_only_it(tmp_path):
    book = town(tmp_path, "Barney,Jo", *FOUR_TURNS)
    said = book.refused("barn d4")
    assert "b d4 Barney places" in said
    assert "b barn d4 Barney builds" in said
    assert "b d4 note: slow Barney places" in book.refused("barn d4 note: slow")


def test_build_without_a_building_is_no_worker(tmp_path):
    assert "give the building" in town(tmp_path, "Ann,Cy").refused("a build d4")


class TestAmounts:
    @pytest.fixture
    def book(self, tmp_path):
        """Bo's cart stands on his 2 logs, and his storage is 2 over."""
        book = Book(tmp_path)
        book.add(*SETTLED, "a fo m13 n13 m14 n14", "a -", "b -", ".", "b lo n13", "a -", "b n13", "b c n13")
        book.add("b adj +8gr : a test")
        return book

    def test_a_word_that_begins_a_good_and_an_action_is_refused(self, book):
        said = book.refused("b d 1gr lo")
        assert "discards 1 grain and then loads 2 logs" in said
        assert "discards 1 grain and 1 log" in said

    @pytest.mark.parametrize("entry", ["b d 1gr 1lo", "b d gr logs", "b discard 1Grain Logs"])
    def test_a_good_needs_no_number(self, book, entry):
        assert [line["goods"] for line in book.written(entry)] == [{"grain": 1, "logs": 1}]

    def test_a_count_after_its_good_is_never_adjusted_to(self, book):
        assert "could mean 3 of them" in book.refused("b = logs 3", "--adjust", "a recount")

    def test_h_after_a_hex_may_be_home_or_a_house(self, book):
        book.add("b d 2gr", "rules carts.speed=3 : a test")
        said = book.refused("b c m13 h")
        assert "then builds a house" in said
        assert "then moves the cart to home" in said


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("a d 1gr c", "1 grain and 1 clay"),
        ("a d pig i", "could mean"),
        ("a adj +Pig Iron : a test", "adjusted by 1 pig and 1 iron"),
    ],
)
def test_goods_that_begin_alike_are_never_chosen_between(tmp_path, entry, said):
    goods = ["coal", "clay", "pig", "iron", "pig-iron"]
    rules = tmp_path / "rules.toml"
    rules.write_text("\n".join(['game = "thorganby"', *(f'goods.{good}.tier = "raw"' for good in goods)]))
    book = Book(tmp_path, "thorganby", "--rules", rules)
    book.add(*SETTLED, "a fo m13 n13 m14 n14", "a -", "b -", f"a adj +12gr +1{' +1'.join(goods)} : a test")
    assert said in book.refused(entry)


@pytest.mark.parametrize("comma", ["\uff0c", "\u3001", ";", "\u060c"])
def test_players_are_parted_by_any_comma(tmp_path, comma):
    assert Book(tmp_path, players=f"太郎{comma}花子,Bo").lines()[0]["players"] == ["太郎", "花子", "Bo"]


NAMES = [
    *["Ann", "Ann G", "Ann Green", "Anna", "A", "B", "Bo", "Bo B", "Mary Ann", "Jo Barn", "G", "Gil"],
    *["Bar", "Barn", "Barney", "Baker", "Gold", "Goldie", "Gold Mine", "Wheat", "Well", "Churchill", "Shop"],
    *["Mill", "Millie", "Farm", "Forest", "Log", "Mine", "Sawyer", "F", "M", "L", "H", "D4", "C3PO"],
    *["End", "Endre", "Stop", "Noteboom", "Buy", "Feed", "Cart", "Act", "Discard", "Settle", "Plan", "Place"],
]


def spellings(referee, line, dice):
    """Ways in which a person could type the line: any start of the name, or none, and any start of a tile."""
    name, state = line.player, referee.state
    _, *words = entry_for(referee.position, line).split()
    if tile := getattr(line, "building", None):
        title = state.rules.title(tile)
        words[0] = dice.choice([title, tile, tile[: dice.randint(1, len(tile))]])
    # A name in full is always that name, so nobody is taken to mean a longer one, or a building, by it.
    start = name[: dice.randint(1, len(name))].strip()
    yield [name, *words]
    if not state.names.matches(start) and not any(
        state.names.matches(" ".join([start, *words][:n])) for n in (2, 3)
    ):
        yield [start, *words]
    is_turn = isinstance(line, referee.game.shorthand().turns)
    if is_turn and not (tile and state.names.matches(words[0]) and words[0] not in (title, tile)):
        yield words


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(8))
def test_among_awkward_names_an_entry_is_what_was_meant_or_is_refused(game, seed):
    dice = Random(f"{game} {seed}")
    edition = {"thorganby": "0.1-a", "little-town": "standard"}[game]
    data = record_of(play(Matchup(game=game, edition=edition, bots=["random"] * 3, seed=seed), 1))
    first = dice.randrange(len(NAMES))
    neighbours = [NAMES[(first + step) % len(NAMES)] for step in dice.sample(range(4), 3)]
    for seat, name in enumerate(neighbours, 1):
        data = data.replace(f"Random{seat}".encode(), name.encode())
    whole = Replay(data).referee
    referee, written = whole.fresh(), 0
    for number, line in numbered(whole.played[:45]):
        for words in spellings(referee, line, dice) if hasattr(line, "player") else ():
            try:
                lines = enter(referee.copy(), Request(" ".join(words)), number)
            except EntryRefused:
                continue
            assert [replace(each, meta=None) for each in lines] == [line], words
            written += 1
        assert enter(referee, Request(entry_for(referee.position, line)), number) == [line]
    assert written > 20


SHELLS = {
    "bash": ["bash", "-c"],
    "zsh": ["zsh", "-fc"],
    "fish": ["fish", "--no-config", "-c"],
    "pwsh": ["pwsh", "-NoProfile", "-Command"],
    "cmd": ["cmd", "/c"],
}
UNQUOTED = {
    "thorganby": [
        ("seat:1 lo d4 name:Old-Yard fa d5", '@1 lo d4 =Old-Yard fa d5'),
        ("b lo d4 fa d5 note: a bit late", "b lo d4 fa d5 # a bit late"),
        ("a fo -1x2 0x2 -1x3 0x3", "a fo -1,2 0,2 -1,3 0,3"),
        ("a hd4/1", "a hd4/1"),
        ("b -", "b -"),
        ("produce", ">"),
        ("a adjust +2:lo -1gr at:cart:1 allow:cannot-pay why: a bet note: lost", "a adj +2*lo -1gr @cart:1 !cannot-pay : a bet # lost"),
        ("a = 0lo at:-1x2", "a = 0lo @-1,2"),
        ("a only 2lo 2gr // 2bu", "a == 2lo 2gr // 2bu"),
        ("rules house.cost.logs=4 buildings.mill.terrain=forest+field : try it", 'rules house.cost={logs=4,grain=6} buildings.mill.terrain=["forest","field"] : try it'),
        (".", "."),
    ],
    "little-town": [
        ("a wheat d3 coins:wo", "a wheat d3 $wo"),
        ("b wheat d4 coins", "b wheat d4 $"),
        ("a swap all-f -", "a swap all-f ?"),
        ("= unfinished /", "= unfinished /"),
    ],
}  # fmt: skip


@pytest.mark.parametrize("game", UNQUOTED)
def test_the_spellings_without_quotes_mean_what_the_marks_do(tmp_path, game):
    books = []
    for column in (0, 1):
        (tmp_path / str(column)).mkdir()
        books.append(Book(tmp_path / str(column), game))
        books[-1].add(*(row[column] for row in UNQUOTED[game]))
    assert books[0].lines() == books[1].lines()
    assert len(books[0].lines()) == len(UNQUOTED[game]) + 1


@pytest.mark.parametrize(
    "shell", [name for name in SHELLS if shutil.which(name) and (name == "cmd") == (sys.platform == "win32")]
)
def test_a_shell_passes_those_spellings_on_unchanged(tmp_path, shell):
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    (tmp_path / "at").touch()  # something for a wildcard to match
    words = " ".join(row[0] for rows in UNQUOTED.values() for row in rows)
    command = f"{Path(sys.executable)} echo.py {words}"
    done = subprocess.run([*SHELLS[shell], command], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == words.split()


def test_new_says_which_edition_it_chose_and_when_to_choose_another(tmp_path):
    town = ["--game", "little-town", "--players", "Ann,Bo", "--board", "A", "--market", "first-game"]
    said = " ".join(run("new", tmp_path / "1.jsonl", *town).stdout.split())
    assert "The edition is standard" in said
    assert "--edition iello" in said
    assert "edition is" not in run("new", tmp_path / "2.jsonl", *town, "--edition", "iello").stdout
