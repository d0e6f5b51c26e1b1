"""What the reader refuses: each with its code, its line and its cause."""

import codecs
import json

import pytest

from tests.helpers import record, run
from tests.openings import HEADER, SETUP, TOWN, adjust
from tests.verdicts import accepted, error_in, refused, said

NOTE = '{"type":"note","text":"caf\u00e9"}'
PLACE = {"type": "place", "player": "Ann", "at": "B5"}
TEXT = record(TOWN, NOTE).decode()


def buy(goods):
    return f'{{"type":"buy","player":"Ann","goods":{goods}}}'


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        (TEXT.encode("cp1252"), 2, "0xE9"),
        (record(TOWN) + b"# caf\xe9\n", 2, "0xE9"),
        (record(TOWN) + b'{"type":"stop"} # caf\xe9\n', 2, "0xE9"),
        (TEXT.encode("utf-16-le"), 1, "UTF-16 without a mark"),
        (TEXT.encode("utf-32"), 1, "UTF-32"),
        (TEXT.encode("utf-16")[:-1], 2, "not UTF-8"),
        (codecs.BOM_UTF16_LE + "# \ud800\n".encode("utf-16-le", "surrogatepass"), 1, "not UTF-8"),
        (b"PK\x03\x04\x14\0\0\0", 1, "not text"),
    ],
)
def test_bad_encoding_says_which_setting_mends_it(data, line, cause):
    error = error_in(data)
    assert (error.code, error.line) == ("bad-encoding", line)
    assert cause in error.message
    assert "Encoding: UTF-8" in said(error)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{\u201ctype\u201d:\u201cstop\u201d}", "curly quote"),
        ('{"type":"note","text":"hello\u201d}', "curly quote"),
        ("{'type':'stop'}", "single quote"),
        ('{"type":"stop",}', "comma before the closing"),
        ('{"type":"stop","allow":["mismatch", ]}', "comma before the closing"),
        ('{"type":"stop"},', "comma after the object"),
        ("{", "join the lines"),
        ('[{"type":"stop"}]', "JSON array"),
        ("[", "JSON array"),
        ("[Round 2]", "start a title or a remark with #"),
        ("Ann place B5", "is not a JSON object"),
        ("null", "is not a JSON object"),
        ('{"type":"stop"}{"type":"stop"}', "two objects"),
        ('{"type":"stop"}, {"type":"stop"}', "two objects"),
        ('{"type":"stop"} late', '"late" follows the object'),
        ('{"type":"note" "text":"a"}', "column 16"),
        ('{type:"stop"}', "without double quotes"),
        ('{"type":"note","text":"a\tb"}', "tab"),
        (r'{"type":"note","text":"C:\games"}', "backslash"),
        (r'{"type":"note","text":"\ud83c"}', "half of a character"),
        (r'{"type":"stop","\ud83c":1,"\ud83c":2}', "half of a character"),
        (buy('{"wood":NaN}'), "NaN"),
        (buy('{"wood":-Infinity}'), "Infinity"),
        ('{"type":"stop","meta":{"a":NaN}}', "NaN"),
        ('{"type":"note","text":"a","text":"b"}', '"text" is given twice'),
        (r'{"type":"note","text":"a","text":"\u003a"}', '"text" is given twice'),
        ('{"type":"note","text":"a","Text ":"b"}', '"text" is given twice'),
        ('{"type":"stop","type":"stop"}', '"type" is given twice'),
        ('{"type":"stop","meta":{"a":1,"a":1}}', '"a" is given twice'),
        (buy('{"wood":1,"wood":1}'), '"wood" is given twice'),
        (buy('{"wood":1,"WOOD":0}'), '"wood" is given twice'),
        (buy('{"gold":1,"Gold":1}'), '"gold" is given twice'),
        (buy('{"wood":1,"gold":0,"Gold":0}'), '"gold" is given twice'),
        ('{"type":"expect","player":"Ann","items":{"Wood":1,"wood":0}}', '"Wood" is given twice'),
        (json.dumps(PLACE | {"use": [{"at": "A2", "give": {"fish": 1, "Fish": 1}}]}), "given twice"),
    ],
)
def test_bad_json(line, cause):
    error = refused(TOWN, line)
    assert error.code == "bad-json"
    assert cause in said(error)
    assert run("check", "-", "--json", stdin=record(TOWN, line)).json["diagnostics"][0]["code"] == "bad-json"


def test_an_id_and_its_display_name_are_one_key():
    assert refused(*SETUP, adjust("Ann", **{"ingots": 1, "Metal Ingots": 1})).code == "bad-json"


def test_a_last_line_cut_off_at_any_byte_is_called_so():
    last = '{"type":"expect","note":"caf\u00e9, \\"b\\"","meta":{"a":[true,null,-1.5]},"score":10}'.encode()
    for end in range(1, len(last)):
        error = error_in(record(TOWN) + last[:end])
        assert (error.code, error.line) == ("bad-json", 2)
        assert "cut it off" in said(error), last[:end]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Friday's game\n" + TEXT, "start a title or a remark with #"),
        (json.dumps(TOWN, indent=2), "join the lines"),
        (json.dumps([TOWN, PLACE], indent=2), "JSON array"),
        (json.dumps(TOWN)[:-1] + ',"board":"B"}', "given twice"),
    ],
)
def test_bad_json_at_the_top(text, cause):
    error = error_in(text.encode())
    assert (error.code, error.line) == ("bad-json", 1)
    assert cause in said(error)


@pytest.mark.parametrize(
    "data", [b"", b"\n\n", codecs.BOM_UTF8, b"# soon\n", record(TOWN | {"void": "a slip"})]
)
def test_a_record_with_nothing_in_it(data):
    error = error_in(data)
    assert (error.code, error.line) == ("bad-header", 1)
    assert "no header" in error.message


@pytest.mark.parametrize("header", [HEADER, TOWN], ids=lambda header: header["game"])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"type": "place"}, "does not start with a header"),
        ({"type": None}, "does not start with a header"),
        ({"format": None}, '"format" is missing'),
        ({"edition": None}, '"edition" is missing'),
        ({"players": None}, '"players" is missing'),
        ({"game": None}, "names no game"),
        ({"game": "thorgenby"}, 'did you mean "thorganby"'),
        ({"edition": "deluxe"}, 'edition "deluxe"'),
        ({"format": 3, "field-of-the-future": 1}, "install a newer"),
        ({"format": 0}, "no format 0"),
        ({"players": ["Ann"]}, "1 player, and these rules are for 2, 3 or 4"),
        ({"players": list("ABCDE")}, "5 players"),
        ({"players": ["Mary Ann", "mary-ann"]}, "the same name"),
        ({"players": ["Ann", " \u200b"]}, "not empty"),
        ({"players": ["Ann", "B:o"]}, '"B:o"'),
    ],
)
def test_bad_header(header, change, cause):
    with_nulls = header | change
    for fields in (with_nulls, {name: value for name, value in with_nulls.items() if value is not None}):
        error = refused("# a remark", fields)
        assert error.code == "bad-header"
        assert cause in said(error)


def test_a_second_header_is_refused_unless_the_first_is_struck_out():
    error = refused(TOWN, PLACE, TOWN)
    assert (error.code, error.message) == ("bad-header", "this is a second header")
    assert accepted(HEADER | {"void": "wrong game"}, TOWN).game == "little-town"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"player": "Ann"}, 'no "type"'),
        (PLACE | {"type": "place."}, 'did you mean "place"'),
        (PLACE | {"type": "pl\u00e1ce"}, 'did you mean "place"'),
        (PLACE | {"type": 3}, "no line of type 3"),
        ({"type": "produce"}, 'no line of type "produce"'),
        (PLACE | {"uses": []}, 'did you mean "use"'),
        (PLACE | {"viod": "slip"}, 'did you mean "void"'),
        (PLACE | {"colour": None}, '"colour" is not known'),
        (PLACE | {"use": [{"at": "A2", "gives": {}}]}, '"use.1.gives" is not known'),
        ({"type": "place", "player": "Ann"}, '"at" is missing'),
        (PLACE | {"at": None}, '"at" is missing'),
        (PLACE | {"player": 1}, '"player" must be text'),
        (PLACE | {"use": "A2"}, "must be a list"),
        (PLACE | {"note": 5}, '"note" must be text'),
        (PLACE | {"meta": []}, '"meta" must be an object'),
        (PLACE | {"void": True}, '"void" must be text'),
        (buy('{"wood":true}'), "whole number, not true"),
        (buy('{"wood":2.5}'), "whole number, not 2.5"),
        (buy('{"wood":"N/A"}'), 'whole number, not "N/A"'),
        (buy('{"wood":"1,000"}'), "whole number"),
        (buy('{"wood":-1}'), "from 0 to 1,000,000, not -1"),
        (buy('["wood"]'), "must be an object"),
    ],
)
def test_bad_line(line, cause):
    error = refused(TOWN, line)
    assert error.code == "bad-line"
    assert cause in said(error)


def test_an_unknown_field_of_the_header_is_bad_line():
    error = refused(TOWN | {"titel": "Friday"})
    assert (error.code, error.help) == ("bad-line", ['did you mean "title"?'])


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        (PLACE | {"player": "Anne"}, "Ann"),
        (adjust("Ann", wod=1), "wood"),
        ({"type": "build", "player": "Ann", "building": "bakry", "at": "B5"}, "bakery"),
        ({"type": "goal", "player": "Ann", "goal": "no-coin"}, "no-coins"),
        ({"type": "expect", "player": "Ann", "items": {"goal": 0}}, "goals"),
        ({"type": "expect", "winners": ["Bob"]}, "Bo"),
    ],
)
def test_an_unknown_name_gets_a_suggestion(line, meant):
    error = refused(TOWN, line)
    assert error.code == "unknown-name"
    assert f'did you mean "{meant}"?' in error.help


def test_a_display_name_that_two_things_share_is_ambiguous():
    header = HEADER | {"rules": {"goods": {"logs": {"name": "Timber"}, "planks": {"name": "Timber"}}}}
    error = refused(header, adjust("Ann", timber=1))
    assert (error.code, error.data["matches"]) == ("ambiguous-name", ["logs", "planks"])


@pytest.mark.parametrize("name", ["Home", "COMMON"])
def test_only_thorganby_keeps_the_names_of_its_areas_from_players(name):
    assert refused(HEADER | {"players": ["Ann", name]}).code == "bad-header"
    assert run("check", "-", stdin=record(TOWN | {"players": ["Ann", name]})).status == 0


@pytest.mark.parametrize(
    ("odd", "cause"),
    [
        ('{"type":"note","text":"a","text":"b"}', '"text" is given twice'),
        ('{"type":"note","text":"a"}{"type":"note","text":"a"}', "two objects"),
        ('{"type":"note",\n"text":"a"}', "ends before its object does"),
    ],
)
@pytest.mark.parametrize("blanks", [0, 1])
def test_an_odd_line_is_refused_among_lines_that_are_read_in_one_step(odd, cause, blanks):
    usual = '{"type":"note","text":"a"}'
    error = error_in(record(TOWN, usual, *[""] * blanks, usual, odd, usual))
    assert (error.code, error.line) == ("bad-json", 4 + blanks)
    assert cause in error.message
