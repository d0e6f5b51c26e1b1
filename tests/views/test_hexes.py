from thorganby_cli.games.thorganby.views.text_hexes import panels


def test_neighbours_share_borders_and_each_row_is_half_a_hex_further_right():
    (drawing,) = panels({(13, 13): ["M13"], (14, 13): ["N13"], (13, 14): ["M14"]}, 10, 80)
    assert drawing == [
        " _.-' '-._ _.-' '-._",
        "|   M13   |   N13   |",
        " '-._ _.-' '-._ _.-'",
        "     |   M14   |",
        "      '-._ _.-'",
    ]


def test_empty_rows_are_counted_instead_of_drawn():
    (drawing,) = panels({(0, 0): ["a"], (-500, 1000): ["b"]}, 8, 80)
    assert drawing[2:5] == [" '-. .-'", "(999 empty rows)", " .-' '-."]
