import codecs
import csv

import pytest

from tests.helpers import record, run
from tests.short_games import town
from thorganby_cli.render.csv_lines import csv_line


def test_text_stays_text_and_numbers_stay_numbers():
    row = ["=1+1", " @a", "a;-b", 'say "a,b"', "two\nlines", -3, 0.5, None, True]
    assert csv_line(row) == '\'=1+1,\' @a,a;\'-b,"say ""a,b""",two\\nlines,-3,0.5,,true'


def test_a_file_has_a_byte_order_mark_and_the_rows_of_standard_output(tmp_path):
    game, target = record(*town(rules={"name": "Été"})), tmp_path / "figures.csv"
    printed = run("stats", "-", "--csv", stdin=game).stdout
    for flags in (["--csv"], []):  # the second replaces the first
        done = run("stats", "-", *flags, "-o", target, stdin=game)
        assert (done.status, done.stdout) == (0, "")
        assert target.read_bytes() == codecs.BOM_UTF8 + printed.replace("\n", "\r\n").encode()
    assert next(csv.DictReader(printed.splitlines()))["rules_name"] == "Été"


@pytest.mark.parametrize("name", ["game.jsonl", "sheet.csv", "book.xlsx"])
def test_what_is_not_such_a_table_is_never_overwritten(tmp_path, name):
    target = tmp_path / name
    target.write_text("round,player,entry\n")
    done = run("stats", "-", "-o", target, stdin=record(*town()))
    assert (done.status, target.read_text()) == (2, "round,player,entry\n")
    assert "will not" in done.stderr
