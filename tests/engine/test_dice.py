from collections import Counter

import pytest

from thorganby_cli.engine.dice import Dice


def test_a_tile_is_drawn_in_proportion_to_its_count():
    dice = Dice("draw")
    drawn = Counter(dice.draw({"farm": 1, "none": 0, "mill": 3, "mine": 6}) for _ in range(10_000))
    assert drawn == pytest.approx({"farm": 1000, "mill": 3000, "mine": 6000}, abs=150)


@pytest.mark.parametrize("scale", [1, 10**12])
def test_a_handful_has_the_size_asked_for_and_comes_out_of_the_bag(scale):
    dice = Dice("handful")
    for _ in range(500):
        bag = {good: dice.between(0, 4 * scale) for good in "abcd"}
        count = dice.between(0, sum(bag.values()))
        taken = dice.handful(bag, count)
        assert sum(taken.values()) == count
        assert all(0 < taken[good] <= bag[good] for good in taken)


def test_every_order_and_both_ends_of_a_range_come_up():
    dice = Dice("all")
    assert len({tuple(dice.shuffled("abc")) for _ in range(100)}) == 6
    assert {dice.between(2, 4) for _ in range(100)} == {2, 3, 4}
