"""Mistakes never stop the game."""

from random import Random

import pytest

from tests.helpers import run
from tests.scorekeeping.scorebook import SETTLED, THREE_ROUNDS, Book
from thorganby_cli.scorekeeping.entries import EntryRefused, Request
from thorganby_cli.scorekeeping.logbook import Logbook


def fix(book, number, *args):
    done = book.run("fix", "--line", number, "--why", "a slip", *args)
    assert done.status == 0, done
    assert book.verdict()["ok"]
    return " ".join(done.stdout.split())


def test_a_wrong_hex_noticed_at_once(book):
    book.add("b saw m13")
    assert "Bo places the sawmill on common M13" in book.run("undo").stdout
    book.add("b saw m14")
    assert [(line["at"], "void" in line) for line in book.stored()[-2:]] == [("M13", True), ("M14", False)]


def test_a_forgotten_line_noticed_three_rounds_later(book):
    book.add("b saw m13", "a -", "b -", ".")
    shown = fix(book, book.number(type="end-round"), "--before", "a c n13")
    assert "+ Ann moves the cart to N13" in shown
    assert "Ann 3 3" in shown
    assert "Later lines have new numbers" in shown
    assert {"type": "cart", "player": "Ann", "to": "N13", "note": "added later: a slip"} in book.lines()
    assert book.run("state", "--json").json["players"][0]["carts"][0]["at"] == "N13"


def test_a_fix_lists_every_later_line_that_it_breaks_and_can_waive_them(book):
    book.add("a = 4lo", "a = 4gr", "a = 2lo !mismatch", "a = 4lo 4gr")
    last = len(book.stored())
    change = ("--line", book.number(type="plan", player="Ann"), "--why", "a slip", "--with", "a -")
    said = book.refused(*change, command="fix")
    assert "2 lines would be illegal" in said
    assert f"{last - 3} [mismatch]" in said
    assert f"{last} [mismatch]" in said
    assert "logs -2" in said
    assert book.run("fix", *change, "--allow-later").status == 0
    assert book.lines()[-1]["allow"] == ["mismatch"]
    assert book.lines()[-1]["note"] == "let stand: a slip"
    assert book.verdict()["irregular"]


def test_a_tile_in_the_wrong_place_on_which_others_have_built(book):
    change = ("--with", "a fo n15 m15 n14 m14")  # one row down, typed in another order
    number = book.number(type="terrain")
    said = book.refused("--line", number, "--why", "a slip", *change, "--allow-later", command="fix")
    assert "[no-terrain]" in said
    assert "--reaim" in said
    fix(book, number, *change, "--reaim")
    assert "N13" not in book.run("export").stdout
    assert book.number(type="build", at="N14") < book.number(type="cart", to="N14")
    assert book.holds("Bo") == {"logs": 4 + 2 + 1, "grain": 2 + 2}  # the start, home work, the carted share
    assert not book.verdict()["irregular"]


def test_a_little_town_building_in_the_wrong_place(tmp_path):
    book = Book(tmp_path, "little-town")
    book.add("a b5", "b f5", "a gold g3 $", "b h3 g3")
    fix(book, 4, "--with", "a gold g4 $", "--reaim")
    assert book.lines()[-1]["use"] == ["G4"]
    assert book.holds("Bo")["coins"] == 3 - 1 + 2


def test_an_illegal_move_that_the_table_lets_stand(book):
    assert "allow:wrong-terrain" in book.refused("b farm m13")
    book.add("b farm m13 !wrong-terrain")
    assert [(d["severity"], d["code"]) for d in book.verdict()["diagnostics"]] == [
        ("warning", "wrong-terrain")
    ]


def test_tokens_that_do_not_match_the_count(book):
    said = book.refused("a = 3lo 4gr 9")
    assert "the table has 3, the referee 4" in said
    assert "lines 2 (+2) and 7 (+2)" in said
    assert book.run("add", "a = 3lo 4gr 9", "--balance", "a recount").status == 0
    assert [line.get("change") for line in book.lines()[-3:]] == [{"logs": -1}, {"vp": 9 - 3}, None]
    book.run("undo")
    assert book.holds("Ann") == {"logs": 4, "grain": 4}


def test_an_entry_cut_short_by_ctrl_c_leaves_no_trace_on_the_next(book):
    def interrupt(*_):
        raise KeyboardInterrupt

    logbook = Logbook(str(book.path))
    with pytest.raises(KeyboardInterrupt):
        logbook.add(Request("b saw m13"), interrupt)
    with pytest.raises(EntryRefused, match="not the time"):
        logbook.add(Request("a -"))


def test_undo_shows_a_broken_line_as_it_stands(book):
    book.path.write_bytes(book.path.read_bytes() + b'{"type":"pla')
    assert '{"type":"pla' in book.run("undo").stdout
    assert book.verdict()["ok"]


def test_a_house_rule_agreed_in_mid_game(book):
    book.add("rules house.cost={logs=4} : cheaper houses", "b saw m13", "a -", "b -", "a h")
    assert book.holds("Ann") == {"grain": 4}
    assert book.verdict()["irregular"]


def test_a_game_that_ends_early(book):
    book.add("stop : the last bus")
    assert book.run("score", "--json").json["winners"] == ["Ann", "Bo"]  # three buildings each
    assert "error[game-over]" in book.refused("b saw m13")


def test_several_changes_are_made_as_one(book):
    cart = book.number(type="cart", to="N13")
    assert "cart-at-home" in book.refused("--line", cart, "--why", "x", "--void", command="fix")
    fix(
        book, cart, "--void", "--also", f"{cart + 1} void", "--also", f"{book.number(to='home')} with b c m13"
    )
    assert book.holds("Bo")["logs"] == 6


def test_a_dry_run_and_a_refused_entry_write_nothing(book):
    before = book.path.read_bytes()
    assert "logs -2" in fix(book, book.number(type="plan"), "--with", "a -", "--dry-run")
    assert "no-terrain" in book.refused("--line", 2, "--why", "x", "--with", "a lo a1 fa d5", command="fix")
    assert "no header" in book.refused("--line", 1, "--why", "x", "--void", command="fix").replace(
        "not start with a", "no"
    )
    for args in (["--line", 999, "--void"], ["--line", 2], ["--line", 2, "--void", "--with", "a -"]):
        assert book.run("fix", "--why", "x", *args).status == 2
    assert book.path.read_bytes() == before


def test_the_header_can_be_corrected(book):
    header = (
        '{"type":"game","format":2,"game":"thorganby","edition":"0.1-a","players":["Ann","Bo"],"title":"T"}'
    )
    fix(book, 1, "--with", header)
    assert book.lines()[0]["title"] == "T"


@pytest.mark.parametrize("damage", [b'{"type":"plan","pla', b'{"text":"\xff"}', b"\0\0\0", b"x" * 300_000])
def test_a_broken_line_stops_add_and_is_voided_into_a_comment(book, damage):
    number = len(book.stored()) + 1
    book.path.write_bytes(book.path.read_bytes() + damage)
    assert f"thorganby fix {book.path} --line {number}" in book.refused("b saw m13")
    fix(book, number, "--void")
    assert book.path.read_text().splitlines()[number - 1].startswith('# void "a slip": ')
    book.add("b saw m13")


def test_a_breach_typed_in_an_editor_can_be_allowed(book):
    with book.path.open("a") as file:
        file.write('{"type":"build","player":"Bo","building":"farm","area":"common","at":"M13"}\n')
    fix(book, len(book.stored()), "--allow")
    assert book.lines()[-1]["allow"] == ["wrong-terrain"]


def test_undo_takes_whole_entries_and_redo_gives_them_back_in_order(book):
    whole, count = book.path.read_bytes(), len(book.lines())
    for _ in range(2):
        book.run("undo")
    assert len(book.lines()) == count - 3  # the end of the round; then the step with its produce
    for _ in range(2):
        assert book.run("undo", "--redo").status == 0
    assert book.path.read_bytes() == whole
    assert "no undo" in book.refused("--redo", command="undo")


def test_redo_is_refused_after_a_new_entry_and_the_header_is_never_undone(tmp_path):
    book = Book(tmp_path)
    assert "no entry" in book.refused(command="undo")
    book.add(SETTLED[0])
    book.run("undo")
    book.add(SETTLED[1])
    assert "entered since" in book.refused("--redo", command="undo")


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_add_undo_and_fix_keeps_every_entry(tmp_path, seed):
    book, dice = Book(tmp_path), Random(seed)
    for _ in range(60):
        before, at = book.stored(), ("--line", dice.randint(1, len(book.stored())), "--why", "why")
        entry = dice.choice([*THREE_ROUNDS, "# a note", "a adj +lo : a gift"])
        command = dice.choice(
            [("add", entry)] * 6
            + [("undo",), ("undo", "--redo"), ("fix", *at, "--void"), ("fix", *at, "--before", entry)]
            + [("fix", "--revert"), ("fix", "--rename", "Ann=Bo", "--rename", "Bo=Ann", "--why", "why")]
            + [("fix", *at, "--with", entry, "--allow-later", "--reaim")]
        )
        book.run(*command)
        unstruck = {"void": None, "correction": None}
        after = iter(line | unstruck for line in book.stored())
        assert all(line | unstruck in after for line in before), command
        assert book.verdict()["ok"], command


class TestNew:
    def test_it_never_overwrites(self, book):
        before = book.path.read_bytes()
        assert book.run("new", "--game", "thorganby", "--players", "Cy,Di").status == 2
        assert book.path.read_bytes() == before

    @pytest.mark.parametrize(
        ("options", "said"),
        [
            ("--players Ann,Bo", "--game is missing"),
            ("--game thorganby", "--players is missing"),
            ("--game thorganby --players Ann", "names 1 player"),
            ("--game thorganby --players Ann,Bo --market first-game", "no market"),
            ("--game little-town --players Ann,Bo --board A", "--market is missing"),
            ("--game little-town --players Ann,Bo --board A --market bakery,bar", "market"),
        ],
    )
    def test_it_writes_nothing_unless_the_header_is_sound(self, tmp_path, options, said):
        done = run("new", tmp_path / "game.jsonl", *options.split())
        assert (done.status, list(tmp_path.iterdir())) == (2, [])
        assert said in done.stderr

    @pytest.mark.parametrize("typed", ["Ann, Bo and Cy", "Ann, Bo, and Cy", " Ann ,Bo,Cy,"])
    def test_players_are_listed_as_people_write_them(self, tmp_path, typed):
        assert Book(tmp_path, players=typed).lines()[0]["players"] == ["Ann", "Bo", "Cy"]

    def test_players_without_commas_are_told_so_and_no_json_is_shown(self, tmp_path):
        for players, said in (("Ann Bo", "put commas"), ("Ann,ann", "the same name")):
            done = run("new", tmp_path / "game.jsonl", "--game", "thorganby", "--players", players)
            assert said in done.stderr
            assert "{" not in done.stderr

    def test_log_starts_a_record_in_an_empty_file_and_new_leaves_it(self, book, tmp_path):
        empty = tmp_path / "empty.jsonl"
        empty.touch()
        assert run("new", empty, "--game", "thorganby", "--players", "Ann,Bo").status == 2
        assert "thorganby new" in run("log", empty, stdin=SETTLED[0]).stderr
        assert run("log", empty, stdin=book.run("export", "--shorthand").stdout).status == 0
        assert run("export", empty).stdout == book.run("export").stdout

    def test_a_rules_file_goes_into_the_header_as_its_changes(self, tmp_path):
        rules = tmp_path / "rules.toml"
        rules.write_text(
            'game = "thorganby"\ntouch_sides = 2\nscoring.house = 3\nboards.hills.mountain = ["a1"]'
        )
        header = Book(tmp_path, "thorganby", "--rules", rules, "--board", "hills,standard").lines()[0]
        assert header["rules"] == {"scoring": {"house": 3}, "boards": {"hills": {"mountain": ["A1"]}}}
        assert header["boards"] == {"Ann": "hills"}
