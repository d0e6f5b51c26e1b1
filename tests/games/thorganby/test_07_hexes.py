import pytest

from tests.driver import refused
from tests.games.thorganby.village import Village
from thorganby_cli.games.thorganby.hexes import STEPS, every_shape, label, labels, read_hex, rotations


def test_m13_has_six_neighbours():
    assert labels(read_hex("M13") + step for step in STEPS) == ["M12", "N12", "L13", "N13", "L14", "M14"]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        (" m13 ", "M13"),
        ("1,1", "A1"),
        ("26, 1", "Z1"),
        ("27,1", "27,1"),
        ("0,1", "0,1"),
        ("1,0", "1,0"),
        ("\u22121,2", "-1,2"),
        ("-1000000,1000000", "-1000000,1000000"),
        ("1000000,-1000000", "1000000,-1000000"),
    ],
)
def test_a_hex_is_written_with_a_letter_where_it_has_one(typed, written):
    assert label(read_hex(typed)) == written


@pytest.mark.parametrize("typed", ["", "M", "13", "M0", "M-1", "AA1", "13M", "1,2,3", "1.5,2", "M13x"])
def test_anything_else_is_not_a_hex(typed):
    with refused("unknown-name", "is not a hex", "such as M13", name=typed, kind="hex"):
        Village().build("mill", typed)


@pytest.mark.parametrize(
    "typed", ["A1000001", "-1000001,1", "1," + "9" * 5000], ids=["row", "column", "long"]
)
def test_a_hex_past_a_million_is_too_large(typed):
    with refused("too-large"):
        Village().build("mill", typed)


def test_four_hexes_can_lie_in_44_ways():
    assert len(every_shape()) == 44  # the fixed polyhexes of size 4


@pytest.mark.parametrize(("shape", "ways"), [("A1 B1 C1 D1", 3), ("B2 B1 C2 A3", 2), ("A1 B1 C1 C2", 6)])
def test_a_symmetric_shape_has_fewer_turns(shape, ways):
    assert len(rotations([read_hex(typed) for typed in shape.split()])) == ways
