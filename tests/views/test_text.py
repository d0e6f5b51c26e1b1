import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thorganby_cli.render.text import clipped, display_width, side_by_side, text_table, wrapped


def test_columns_count_wide_combining_and_escaped_characters():
    assert [display_width(text) for text in ("Ann", "\u82b1\u5b50", "e\u0301", "\x1b")] == [3, 4, 1, 4]


@pytest.mark.parametrize(
    "emoji",
    ["\u2764\ufe0f", "\U0001f44d\U0001f3fd", "\U0001f1ec\U0001f1e7", "\U0001f469\u200d\U0001f33e"],
    ids=["variation selector", "skin tone", "flag", "joined"],
)
def test_an_emoji_takes_two_columns_and_is_never_cut(emoji):
    assert display_width(emoji) == 2
    assert clipped(emoji * 5, 8) == emoji * 2 + "..."


def test_wide_names_keep_a_table_straight():
    assert text_table([["\u82b1\u5b50", "1"], ["Bo", "10"]], 80, right=[1]) == [
        "\u82b1\u5b50   1",
        "Bo    10",
    ]


def test_clipping_never_splits_a_wide_character():
    assert clipped("\u82b1" * 5, 8) == "\u82b1\u82b1..."


def test_blocks_share_a_row_only_if_they_fit():
    blocks = [["aa", "a"], ["bb"], ["cc"]]
    assert side_by_side(blocks, 7) == ["aa   bb", "a", "", "cc"]
    assert side_by_side(blocks, 6) == ["aa", "a", "", "bb", "", "cc"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("ab\u82b1\x1b", max_size=50), max_size=12), st.integers(30, 80))
def test_wrapping_fits_and_loses_nothing(words, width):
    lines = wrapped(" ".join(words), width, "help: ")
    assert max(map(display_width, lines)) <= width
    assert "".join(lines).replace(" ", "") == "help:" + "".join(words)
