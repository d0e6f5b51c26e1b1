"""The forms in which people save and type a record give the same result as the clean file."""

import codecs
import json

import pytest

from tests.helpers import record, run
from tests.openings import SETUP, SHARED_SHED, TOWN, TOWN_OPENING, adjust, forest
from tests.verdicts import accepted, error_in, refused
from thorganby_cli import replay

GAMES = pytest.mark.parametrize("lines", [SHARED_SHED, TOWN_OPENING], ids=["thorganby", "little-town"])


def each_line(change):
    return lambda text: "".join(f"{change(line)}\n" for line in text.splitlines()).encode()


def each_object(change=lambda fields: fields, **style):
    return each_line(lambda line: json.dumps(change(json.loads(line)), **style))


def deeply(key=lambda key: key, value=lambda value: value):
    def change(thing):
        if isinstance(thing, dict):
            return {key(name): change(part) for name, part in thing.items()}
        return [change(part) for part in thing] if isinstance(thing, list) else value(thing)

    return each_object(change)


def texts(change):
    """Players keep their spelling, because the header's is the one shown."""
    return deeply(change, lambda v: change(v) if isinstance(v, str) and v not in ("Ann", "Bo") else v)


def numbers(change):
    return deeply(value=lambda value: change(value) if type(value) is int else value)


SAME_LINES = {
    "UTF-8 mark": lambda text: text.encode("utf-8-sig"),
    "UTF-8 mark twice": lambda text: codecs.BOM_UTF8 + text.encode("utf-8-sig"),
    "a mark on each line": each_line(lambda line: f"\ufeff{line}"),
    "UTF-16 LE": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r", 1).replace("\n", "\r\n", 2).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "# after the object": each_line(lambda line: f'{line} # Bo\'s "best" move {{['),
    "// after the object": each_line(lambda line: f"{line}// see https://example.com"),
    "indented and padded": each_line(lambda line: f" \t{line}\t "),
    "compact": each_object(separators=(",", ":")),
    "no-break spaces": each_object(separators=(",\u00a0", "\u202f:\u3000")),
    "zero-width spaces": each_object(separators=("\u200b,", ":\u2060")),
    "sorted keys": each_object(sort_keys=True),
    "escaped letters": each_line(lambda line: line.replace("Ann", "\\u0041nn")),
    "2.0": numbers(float),
    '"2"': numbers(str),
    '" +02.0 "': numbers(lambda number: f" +0{number}.0 "),
    "nulls": each_object(lambda fields: fields | dict.fromkeys(["note", "time", "meta", "void", "allow"])),
    "an empty allow": each_object(lambda fields: fields | {"allow": []}),
    "note, time and meta": each_object(
        lambda fields: fields | {"note": "a: b # c", "time": "late", "meta": {"a": [1e300], "A": 10**30}}
    ),
    "capitals": texts(str.upper),
    "padded names": texts(lambda name: f" {name}\u00a0"),
    "spaces for dashes": texts(lambda name: name.replace("-", " ")),
    "underscores": texts(lambda name: name.replace("-", "_")),
    "en dashes": texts(lambda name: name.replace("-", "\u2013")),
    "full-width letters": texts(lambda name: name.replace("e", "\uff45")),
}
MORE_LINES = {
    "blank lines": each_line(lambda line: f"\n \t\u00a0\u200b\n{line}\n"),
    "comment lines": each_line(lambda line: f'# "one\n  // {{two\n{line}'),
    "fences": lambda text: f"```jsonl\n{text}```\n~~~\n".encode(),
    "struck-out lines": each_line(lambda line: f'{{"void":"a slip",{line[1:]}\n{line}'),
}


@GAMES
@pytest.mark.parametrize("form", SAME_LINES | MORE_LINES)
def test_a_form_gives_the_clean_result(form, lines):
    saved = (SAME_LINES | MORE_LINES)[form](record(*lines).decode())
    assert saved != record(*lines)
    assert replay(saved) == accepted(*lines)


@GAMES
@pytest.mark.parametrize("form", SAME_LINES)
def test_a_form_keeps_the_line_numbers(form, lines):
    error = error_in(SAME_LINES[form](record(*lines, adjust("Bo", vp=1), adjust("Cy", vp=1)).decode()))
    assert (error.code, error.line) == ("unknown-name", len(lines) + 2)


def test_every_physical_line_counts():
    assert refused("```", "", "# remark", {"void": "slip"}, TOWN, "", adjust("Cy")).line == 7


@pytest.mark.parametrize("character", "\u2028\u2029\x85\x0b\x0c\x1c")
def test_only_cr_and_lf_end_a_line(character):
    note = {"type": "note", "text": f"a{character}b"}
    assert refused(TOWN, f"# a{character}b", note, adjust("Cy")).line == 4


@pytest.mark.parametrize(
    ("header", "typed"),
    [
        ("Zo\u00eb", "ZOE\u0308"),
        ("Strau\u00df", "STRAUSS"),
        ("Mary Ann", "mary_ann"),
        ("Mary-Ann", "Mary \u2014 Ann"),
        ("\u0410\u043d\u044f", "\u0430\u043d\u044f"),
        ("Ann", "A\u200bnn "),
    ],
)
def test_a_player_is_shown_as_the_header_spells_them(header, typed):
    first = accepted(TOWN | {"players": [header, "Bo"]}, adjust(typed, wood=1)).players[0]
    assert (first.name, first.holds["wood"]) == (header, 1)


def test_a_display_name_stands_for_its_id():
    assert accepted(*SETUP, adjust("Ann", **{"metal ingots": 2})).players[0].holds["ingots"] == 2


def test_a_minus_sign_is_not_a_dash_between_words():
    def board(*hexes):
        return accepted(*SETUP, forest("Ann", *hexes)).board

    negative = board("-1,2", "-1,3", "-1,4", "-1,5")
    assert negative != board("1,2", "1,3", "1,4", "1,5")
    assert negative == board("\u22121,2", "\u20131,3", " -1,4", "-1, 5")


def test_an_amount_of_0_is_as_if_not_named():
    assert accepted(TOWN, adjust("Ann", wood=1, gold=0)) == accepted(TOWN, adjust("Ann", wood=1))


def test_the_date_is_kept_as_typed():
    entry = run("replay", "-", "--json", stdin=record(TOWN | {"date": "01/02/24"})).json["ledger"][0]
    assert entry["fields"]["date"] == "01/02/24"


@pytest.mark.parametrize(
    "text",
    [
        "caf\u00e9 \u0418\u0432\u0430\u043d \u65e5\u672c \ud55c \U0001f3b2 \u00a9",
        "\x1b[31mred\x1b[0m \x9b2J \x07",
        "a\0b\nc\td\re",
        "<b>bold</b> [bold]x[/] **y** =1+1",
        "",
    ],
)
def test_free_text_is_kept_and_never_reaches_the_terminal_as_controls(text):
    data = record(TOWN, {"type": "note", "text": text})
    assert run("replay", "-", "--json", stdin=data).json["ledger"][1]["fields"]["text"] == text
    shown = run("replay", "-", stdin=data)
    assert shown.status == 0
    assert shown.stdout.replace("\n", "").isprintable()
