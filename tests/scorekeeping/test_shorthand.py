"""Each form of entry, and the lines that it writes."""

# ruff: noqa: E501 - a table reads best with a row on a line

import pytest

from tests.scorekeeping.scorebook import SETTLED, THREE_ROUNDS, Book

FOREST = "a fo m13 n13 m14 n14"
PLANNED = [*SETTLED, FOREST, "a -", "b -"]
SHARED = [*PLANNED, ".", "b lo n13", "a n13/1", "b n13/1"]
PRODUCE = {"type": "produce"}


def ann(type_, **fields):
    return {"type": type_, "player": "Ann", **fields}


def bo(type_, **fields):
    return {"type": type_, "player": "Bo", **fields}


def send(*pairs):
    return [{"to": to, "settlers": settlers} for to, settlers in pairs]


SHED_AND_FARM = [{"building": "logging-shed", "at": "D4"}, {"building": "farm", "at": "D5"}]
THORGANBY = [
    ([], "a settle lo d4 fa d5", [ann("settle", buildings=SHED_AND_FARM)]),
    ([], "ANN Logging hD4 farm 4,5", [ann("settle", buildings=SHED_AND_FARM)]),
    (SETTLED, "a forest m13 n13 m14 n14", [ann("terrain", terrain="forest", area="common", at=["M13", "N13", "M14", "N14"])]),
    (SETTLED, "mo hd6 e6 f5 d7", [ann("terrain", terrain="mountain", area="home", at=["D6", "E6", "F5", "D7"])]),
    (SETTLED, "a mill he5", [ann("build", building="mill", area="home", at="E5")]),
    (SETTLED, '@1 mil he5 ="Old Yard"', [ann("build", building="mill", area="home", at="E5", name="Old Yard")]),
    ([*PLANNED, "."], "b lo n13", [bo("build", building="logging-shed", area="common", at="N13")]),
    (SHARED[:-2], "a hd4/1 n13/1", [ann("plan", send=send(("Ann:D4", 1), ("common:N13", 1)))]),
    (SHARED[:-2], "a fa", [ann("plan", send=send(("Ann:D5", 2)))]),
    (SHARED[:-2], "b -", [bo("plan", send=[])]),
    (SHARED, "> n13", [{"type": "produce", "order": ["common:N13"]}]),
    (SHARED, "b c n13 +1lo", [PRODUCE, bo("cart", to="N13"), bo("load", goods={"logs": 1})]),
    (SHARED, "b cart n13 + -lo", [PRODUCE, bo("cart", to="N13"), bo("load", goods={"logs": 1}), bo("unload", goods={"logs": 1})]),
    (SHARED, ".", [PRODUCE, {"type": "end-round"}]),
    (SHARED, '{"Type":"End Round"}', [PRODUCE, {"type": "end-round"}]),
    (PLANNED, "a h !cannot-pay # short", [PRODUCE, ann("house", allow=["cannot-pay"], note="short")]),
    (PLANNED, "a d 1gr !need", [PRODUCE, ann("discard", goods={"grain": 1}, allow=["needless-discard"])]),
    (SETTLED, "a = 2lo 2gr 2 / 2bu", [ann("expect", holds={"logs": 2, "grain": 2}, score=2, items={"buildings": 2})]),
    (SETTLED, "a = 0lo @cart", [ann("expect", holds={"logs": 0}, at="cart")]),
    (SETTLED, "= un /", [{"type": "expect", "status": "unfinished", "winners": []}]),
    (SETTLED, "a adj -lo +2vp : a bet", [ann("adjust", change={"logs": -1, "vp": 2}, why="a bet")]),
    (SETTLED, "rules house.cost={logs = 2} overfill=trim : try it", [
        {"type": "rules", "set": {"house": {"cost": {"logs": 2}}, "overfill": "trim"}, "why": "try it"}
    ]),
    (SETTLED, "stop out of time", [{"type": "stop", "why": "out of time"}]),
    (SETTLED, "stop: the bus: late, again", [{"type": "stop", "why": "the bus: late, again"}]),
    (SETTLED, "stop :late", [{"type": "stop", "why": "late"}]),
    (SETTLED, "note ask: one, or two", [{"type": "note", "text": "ask: one, or two"}]),
    (SETTLED, "a adj +lo, -gr: a swap", [ann("adjust", change={"logs": 1, "grain": -1}, why="a swap")]),
    (SETTLED, "rules overfill=trim :try it", [{"type": "rules", "set": {"overfill": "trim"}, "why": "try it"}]),
    ([], "a lo d4, fa d5", [ann("settle", buildings=SHED_AND_FARM)]),
    (SETTLED, "# tea! [at 5]", [{"type": "note", "text": "tea! [at 5]"}]),
]  # fmt: skip


@pytest.mark.parametrize(("before", "entry", "lines"), THORGANBY, ids=[row[1] for row in THORGANBY])
def test_thorganby_entry(tmp_path, before, entry, lines):
    book = Book(tmp_path)
    book.add(*before)
    assert book.written(entry) == lines


RICH = ["a adj +9wo +9st +9fi +9c : a test"]
PAWNSHOP = [*RICH, "a paw e3", "b b2"]
TOWN = [
    ([], "a b5", ann("place", at="B5")),
    ([], "b5", ann("place", at="B5")),
    (["a b5", "b f5"], "a gold g6 $st", ann("build", building="gold-mine", at="G6", substitute={"stone": 1})),
    (["a b5", "b f5"], "go g6 $", ann("build", building="gold-mine", at="G6", substitute={"stone": 1})),
    ([*RICH, "a bak e3", "b b2"], "a e4 e3 $wh", ann("place", at="E4", use=[{"at": "E3", "substitute": {"wheat": 1}}])),
    (PAWNSHOP, "a e4 e3 -2fi +wo +wh", ann("place", at="E4", use=[{"at": "E3", "give": {"fish": 2}, "take": {"wood": 1, "wheat": 1}}])),
    ([], "b buy st", bo("buy", goods={"stone": 1})),
    (["b buy st"], "b goal no-c", bo("goal", goal="no-coins")),
    ([], "a swap all-f ?", ann("swap-goal", discard="all-fish")),
]  # fmt: skip


@pytest.mark.parametrize(("before", "entry", "line"), TOWN, ids=[row[1] for row in TOWN])
def test_little_town_entry(tmp_path, before, entry, line):
    book = Book(tmp_path, "little-town")
    book.add(*before)
    assert book.written(entry) == [line]


@pytest.mark.parametrize(
    ("before", "entry", "said"),
    [
        (SETTLED, "a f m13 n13 m14 n14", "could mean forest or field"),
        (SETTLED, "a mi he4", "could mean mine or mill"),
        (SETTLED, "zed mill he5", "is not a player"),
        (SETTLED, "mill", "the mill needs one hex"),
        (SETTLED, "a mill e5", "a mil he5 if it is the same hex in Ann's home"),
        (SETTLED, "a adj : why", "say what is adjusted"),
        (SETTLED, "a =", "say what the table counts"),
        (SETTLED, "rules", "say which rule changes"),
        ([*SETTLED, FOREST], "hd4", "an entry starts with its player"),
        (PLANNED, "mill he5", "not the time for a tile"),
        (SETTLED, "a mill", "the mill needs one hex"),
        (SETTLED, "a fo m13 hd6 m14 n14", "a tile lies in one area"),
        (SETTLED, "a hd4", "error[wrong-phase]"),
        (SETTLED, "a", "says nothing that Ann did"),
        (SETTLED, "a adj +lo", "needs a reason"),
        (SETTLED, "a mill he5 : because", "take a reason"),
        (SETTLED, "a mill he5 !overlap", "not a code that can be allowed"),
        (SETTLED, "a = 2000000lo", "error[too-large]"),
        (SETTLED, "rules rent", "is not KEY=VALUE"),
        (SETTLED, '{"type":"note"', "error[bad-json]"),
        (SETTLED, "# \udcff", "error[bad-encoding]"),
        (PLANNED, "b mill he5", ". end the round"),
        (SHARED, "b c n13 +5lo", "error[cannot-pay]"),  # and neither the produce nor the step is written
        (SHARED, "b c m13 +", "nothing to load at M13"),
    ],
)
def test_a_refused_entry_writes_nothing_and_says_why(tmp_path, before, entry, said):
    book = Book(tmp_path)
    book.add(*before)
    assert said in book.refused(entry)


def test_a_payment_for_a_use_must_follow_its_square(tmp_path):
    assert "must follow the square" in Book(tmp_path, "little-town").refused("a b5 coins:wo")


def test_players_with_one_initial_need_more_letters(tmp_path):
    book = Book(tmp_path, players="Ann,Anna,Stop")
    assert "could mean Ann or Anna" in book.refused("a lo d4 fa d5")
    assert "can be read in 2 ways" in book.refused("stop lo d4 fa d5")
    assert [book.written(f"{who} lo d4 fa d5")[0]["player"] for who in ("ann", "@2", "s")] == [
        "Ann",
        "Anna",
        "Stop",
    ]


def test_add_takes_words_that_look_like_options_and_stamps_the_time(tmp_path):
    book = Book(tmp_path)
    book.add(*SHARED, "b c n13 +")
    assert book.run("add", "b", "-1lo").status == 0
    assert book.stored()[-1]["type"] == "unload"
    assert book.stored()[-1]["time"][4] == "-"
    assert book.run("add", "b", "h", "--nonsense").status == 2


def test_the_echo_shows_gains_losses_idle_buildings_and_the_board(tmp_path):
    book = Book(tmp_path)
    assert "LOGGING-SHED" in book.add(*THREE_ROUNDS).stdout
    said = book.add("b fi o13 o14 p13 p14", "a n13", "b n13/1 hd4/1").stdout
    assert "Ann loses 2 of 2" in said
    assert "common:N13 stays idle" in said


class TestMeals:
    @pytest.fixture
    def book(self, tmp_path):
        rules = tmp_path / "rules.toml"
        rules.write_text('game = "little-town"\nsetup.2 = { workers = 2, coins = 0 }')
        book = Book(tmp_path, "little-town", "--rules", rules)
        book.add("a f5", "b b5", "a e5", "b h2")  # Ann has 2 + 2 fish, and Bo none
        return book

    def test_forced_meals_are_written_before_the_next_turn(self, book):
        assert book.written("a b5") == [ann("feed", pay={"fish": 2}), bo("feed"), ann("place", at="B5")]
        book.run("undo")
        assert book.lines()[-1] == bo("place", at="H2")

    def test_the_next_round_s_first_turn_needs_no_name_either(self, book):
        assert book.run("fix", "--set", "start_player=stays").status == 0
        assert book.written("b5") == [ann("feed", pay={"fish": 2}), bo("feed"), ann("place", at="B5")]

    def test_a_dot_writes_them_too(self, book):
        assert book.written(".") == [ann("feed", pay={"fish": 2}), bo("feed")]

    def test_a_choice_is_never_made_for_a_player(self, book):
        book.add("a adj +wh : a test", "b adj +3c : a test")
        assert "a feed 2fish feeds 2 fish a feed 1fish 1wheat feeds 1 fish and 1 wheat" in book.refused("a f")
        assert "b feed 3coins" in book.refused("b f")
        assert "Ann and Bo can feed in more than one way" in book.refused(".")
        assert "error[wrong-phase]" in book.refused("a b5")
        assert "error[wrong-phase]" in book.refused("b5")


def test_little_town_points_at_what_was_overlooked(tmp_path):
    book = Book(tmp_path, "little-town")
    book.add("a b5", "b f5")
    assert "a g g6 coins if Ann paid 3 coins for the missing stone" in book.refused("a gold g6")
    assert "cannot follow a building's square" in book.refused("gold g6 x")
    assert "not used: Gold Mine on G6 (for rent)" in book.add("a gold g6 $", "b h6").stdout


def test_help_for_shorthand_is_in_shorthand(tmp_path):
    book = Book(tmp_path, "little-town")
    book.add(*PAWNSHOP)
    for entry, said in (
        ("a e4 e3", "-2fi +2wo"),
        ("a e4 e3 $", "like coins:wh"),
        ("a goal", "write it as goal GOAL"),
    ):
        refusal = book.refused(entry)
        assert said in refusal
        assert '":' not in refusal
        assert "field" not in refusal.replace("wheat-field", "")
