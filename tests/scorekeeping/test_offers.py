"""Every entry that is offered for a position is one that would be accepted."""

import json
import re
from random import Random

import pytest

from tests.helpers import numbered
from tests.random_games import random_game
from tests.scorekeeping.scorebook import SETTLED, Book
from thorganby_cli.games import GAMES
from thorganby_cli.scorekeeping import offers
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, enter
from thorganby_cli.shorthand.formatting import entry_for

MARKS = [*'+-$?/=@:!"', "==", "c:"]
NEEDS_QUOTES = re.compile(r"""[$!#<>?@*"'`{}\[\](),;&|%^~\\]|(^| )=\S""")


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(2))
def test_what_is_offered_after_any_slip_is_accepted_and_needs_no_quotes(game, seed):
    played, dice = random_game(game, seed), Random(seed)
    referee, offered, earlier = played.fresh(), 0, []
    for number, line in numbered(played.played[:40]):
        words = entry_for(referee.position, line).split()
        assert not NEEDS_QUOTES.search(" ".join(words))
        earlier.append(" ".join(words))
        words.insert(dice.randrange(len(words) + 1), dice.choice(words + MARKS))
        hints = offers.examples(referee.position)
        assert hints
        for slip in (" ".join(words), ".", dice.choice(earlier)):
            try:
                enter(referee.copy(), Request(slip), number)
            except EntryRefused as refused:
                hints += offers.alternatives(referee.position, refused) + offers.guidance(
                    referee.position, refused.diagnostic
                )
                hints += offers.with_waivers(referee.position, slip) if slip == "." else []
        for typed in {hint.typed for hint in hints}:
            assert enter(referee.copy(), Request(typed), number)
            assert not NEEDS_QUOTES.search(typed)
            offered += 1
        referee.play(number, line)
    assert offered


def test_full_storage_is_answered_with_a_discard_of_just_the_excess(tmp_path):
    book = Book(tmp_path)
    # Bo has 4 logs and 2 grain; 5 more and his Farm's 2 make 13, in 12 spaces. Production is still to come.
    book.add(*SETTLED, "b adj +5gr : a test", "a fo m13 n13 m14 n14", "a -", "b hd5")
    assert "b discard 1grain discards 1 grain" in book.refused(".")
    book.add("b discard 1g", ".")


def test_a_waiver_is_offered_only_with_every_code_that_the_entry_needs(tmp_path):
    book = Book(tmp_path, "little-town")
    assert "b church d4 allow:out-of-turn allow:cannot-pay" in book.refused("b church d4")
    assert "allow:" not in book.refused("b church a1")  # a mountain, which no waiver mends


def test_a_meal_that_is_offered_says_who_goes_hungry(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text('game = "little-town"\nsetup.2 = { workers = 1, coins = 0 }')
    book = Book(tmp_path, "little-town", "--rules", rules)
    book.add("b5", "f5")  # Ann has only wood
    assert "served nothing, leaving 1 hungry" in book.refused("a f 1fi")
    assert "leaving 1 hungry" in book.refused('{"type":"feed","player":"Ann","pay":{"fish":1}}')


@pytest.mark.parametrize(
    "spelling", [{"player": "ann"}, {"building": "Wheat Field"}, {"at": "d04"}, {"substitute": {"wood": 0}}]
)
def test_a_refused_line_is_offered_amended_in_shorthand_however_it_was_spelt(tmp_path, spelling):
    line = {"type": "build", "player": "Ann", "building": "wheat-field", "at": "D4"} | spelling
    said = Book(tmp_path, "little-town").refused(json.dumps(line))
    assert re.search(r"You could enter: a wh\w* d4 coins if Ann paid 3 coins", said)
