"""Looking rules up: `explain NAME`, `? NAME`, and the reminder under an entry."""

import pytest

from tests.helpers import ROOT, posix, run
from tests.scorekeeping.scorebook import Book
from tests.scorekeeping.terminal import Terminal
from thorganby_cli.cli.rule_sources import named_source
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.lookup import answers_text, known_names, look_up, reminder

V2 = ROOT / "examples" / "v0.2.toml"
SETUP = ["a lo d4 fa d5", "b lo d4 fa d5"]
TILE = "a forest m13 n13 m14 n14"


def answers(*args):
    done = run("explain", *args, "--json")
    assert done.status == 0, done.stderr
    return done.json["answers"]


def origins(answer):
    return {key: credit["origin"] for credit in answer["whose"] for key in credit["keys"]}


def position_of(path):
    return Replay(path.read_bytes(), str(path)).referee.position


@pytest.fixture
def village(tmp_path):
    book = Book(tmp_path, "thorganby", "--edition", "0.1-a")
    book.add(*SETUP)
    return book


@pytest.mark.parametrize(
    ("game", "name", "found"),
    [
        ("thorganby", "timber", [("building", "timber-camp")]),
        ("thorganby", "shed", [("building", "logging-shed")]),
        ("thorganby", "Deep Mi", [("building", "deep-mine")]),
        ("thorganby", "mine", [("building", "mine")]),
        ("thorganby", "sm", [("building", "smelter"), ("building", "smithy")]),
        ("thorganby", "house", [("topic", "house")]),
        ("thorganby", "variety", [("score item", "variety")]),
        ("thorganby", "6", [("section", "6")]),
        ("thorganby", "section 1", [("section", "1")]),
        ("thorganby", "carts.speed", [("key", "carts.speed")]),
        ("thorganby", "must-t", [("code", "must-touch")]),
        ("little-town", "rent", [("topic", "rent")]),
        ("little-town", "all-f", [("goal", "all-fish")]),
        ("little-town", "end of round", [("section", "End of Round")]),
    ],
)
def test_what_a_name_finds(game, name, found):
    assert [(each["kind"], each["id"]) for each in answers(*name.split(), "--game", game)] == found


@pytest.mark.parametrize("name", ["timber", "house", "variety", "6", "logs", "feed", "gold"])
def test_text(name, snapshot):
    assert run("explain", name).stdout == snapshot


@pytest.mark.parametrize(
    "rules",
    [
        "0.1-a",
        "0.1-c",
        "iello",
        V2,
        ROOT / "examples/harbour.toml",
        *sorted(ROOT.glob("examples/ideas/*.toml")),
    ],
    ids=lambda rules: getattr(rules, "stem", rules),
)
def test_every_name_has_an_answer_in_plain_text(rules):
    rule_set = named_source(str(rules)).rule_set
    for name, kind in known_names(rule_set).items():
        if kind not in ("key", "code") or rules == "iello":
            found = look_up(name, rule_set)
            assert found, name
            assert all(each.lines for each in found), name
            assert "</" not in "".join(answers_text(found, 80)), name


def test_a_record_answers_with_the_rules_now_in_force(village):
    village.add("rules carts.speed=5 : faster")
    (cart,) = answers("cart", "--record", village.path)
    assert (origins(cart)["carts.speed"], origins(cart)["carts.capacity"]) == ("changed", "ours")
    assert "5 steps" in cart["lines"][0]
    assert origins(*answers("cart", "--rules", "0.1-a"))["carts.speed"] == "rulebook"


def test_each_player_has_their_own_next_house(tmp_path):
    book = Book(tmp_path, "thorganby", "--edition", "0.1-a", "--set", "house.cost_step={logs=1}")
    book.add(*SETUP, TILE, "a -", "b -", "a adj +9lo +9gr : test", "a h")
    (house,) = answers("house", "--record", book.path)
    assert "7 logs and 6 grain for Ann; 6 logs and 6 grain for Bo" in house["lines"][-1]


def test_a_building_has_the_custom_rules_that_name_it_and_a_rule_has_its_author(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text(
        'game = "thorganby"\nauthor = "Kim"\n[custom.tithe]\ntext = "Farms pay."\nwhen = "round-end"\n'
        "if = \"owns('farm') > 0\"\npay = { grain = 1 }\n"
    )
    told = {name: "Farms pay." in str(answers(name, "--rules", rules)) for name in ("farm", "grain", "mine")}
    assert told == {"farm": True, "grain": True, "mine": False}
    assert origins(*answers("tithe", "--rules", rules)) == {"custom.tithe.text": "author"}


def test_a_place_gives_the_rule_of_its_piece(village):
    village.add(TILE)
    found = [answers(place, "--record", village.path)[0]["id"] for place in ("b:d5", "hd4", "m13")]
    assert found == ["farm", "logging-shed", "forest"]


@pytest.mark.parametrize("name", ["timbr", "", "?", "[" * 5000])
def test_an_unknown_name_is_an_error(name):
    status, out, err = run("explain", name)
    assert (status, out) == (2, "")
    assert ("timber-camp" in err) == (name == "timbr")


def test_a_hand_changes_no_answer(tmp_path):
    header = '{"type":"game","format":2,"game":"little-town","edition":"standard","players":["Ann","Bo"],'
    header += '"board":"A","market":"first-game"'
    hand = ',"goals":{"Ann":["no-coins","all-fish","six-coins","use-four","wood-three"]}'
    paths = tmp_path / "plain.jsonl", tmp_path / "hand.jsonl"
    for path, more in zip(paths, ("", hand), strict=True):
        path.write_text(f"{header}{more}}}\n")
    plain, with_hand = map(position_of, paths)
    assert with_hand.state.player("Ann").known
    for name in ("goal", "goals", "no-coins", "score"):
        assert look_up(name, plain) == look_up(name, with_hand)


@pytest.mark.usefixtures("orchard")
def test_a_game_with_no_reference_has_its_keys_moves_goods_and_score():
    kinds = [answers(name, "--game", "orchard")[0]["kind"] for name in ("pie_vp", "bake", "apples", "pies")]
    assert kinds == ["key", "move", "good", "score item"]


@pytest.mark.parametrize(
    ("before", "entry", "start"),
    [
        ([], "a saw", "Sawmill: "),
        ([], "a saw hd", "Sawmill: "),
        ([], "a forest m13", ""),
        ([], "a m", ""),
        ([TILE], "a hd4", "Logging Shed: 2 settlers"),
        ([TILE], "a hd4 hd5/1", "Farm: 2 settlers"),
        ([TILE], "a 99999999999999999999,1", ""),
        ([TILE], "a - # the farm", ""),
        ([TILE, "a -", "b -"], "b h", "Bo's next house: 6 logs and 6 grain"),
        ([TILE, "a -", "b -"], "b c h", ""),
        ([TILE, "a -", "b -"], "b saw", "Sawmill: "),
    ],
)
def test_the_reminder_is_of_what_the_entry_names(village, before, entry, start):
    for each in before:
        village.add(each)
    text = reminder(position_of(village.path), entry)
    assert (text[: len(start)], bool(text)) == (start, bool(start))


def test_the_reminder_in_little_town_has_the_cost_or_the_rent(tmp_path):
    book = Book(tmp_path, "little-town")
    book.add("b5", "f5")
    assert "costs 1 wood and 1 stone" in reminder(position_of(book.path), "gold")
    book.add("gold g6 coins:st")
    assert "1 coin to Ann" in reminder(position_of(book.path), "h6 g6")
    assert reminder(position_of(book.path), "b f") == ""


def test_the_reminder_of_a_custom_action_is_its_text(tmp_path):
    book = Book(tmp_path, "thorganby", "--rules", V2)
    book.add("a lo d4 lo e4 fa d5", "b lo d4 fa d5 fa e5", TILE, "a -", "b -")
    position = position_of(book.path)
    assert reminder(position, "a mark").endswith(position.state.rules.custom["market"].text)


@posix
def test_the_prompt_answers_under_the_table_and_reminds_while_typing(village):
    terminal = Terminal("log", village.path)
    terminal.enters("? shed")
    terminal.sees("Logging Shed (building)", "settlers  stored", scrolled=0)
    terminal.enters("help variety")
    terminal.sees("variety (score item)", scrolled=0)
    terminal.child.send("a saw")
    terminal.sees("Sawmill: 2 settlers", scrolled=0)
    terminal.child.send("\x15")  # Ctrl-U clears the line
    assert terminal.status("\x04") == 0
