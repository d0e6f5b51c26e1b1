import random

import pytest
from scipy import stats

from thorganby_cli.stats.intervals import Sums, difference, interval, student_t


def sums(measurements):
    total = Sums()
    for measurement in measurements:
        total.add(*measurement if isinstance(measurement, tuple) else (measurement,))
    return total


def successes(count, games):
    return sums([1] * count + [0] * (games - count))


@pytest.mark.parametrize("alpha", [0.05, 0.0125, 0.0001])
def test_student_agrees_with_scipy(alpha):
    for freedom in (1, 1.3, 2, 3, 7.5, 19, 60, 300, 301, 5000, 10**7):
        assert student_t(freedom, alpha) == pytest.approx(stats.t.isf(alpha / 2, freedom), rel=1e-7)


@pytest.mark.parametrize("games", [1, 2, 7, 20, 263])
def test_a_proportion_has_wilsons_interval(games):
    for count in {0, 1, games // 3, games}:
        expected = stats.binomtest(count, games).proportion_ci(method="wilson")
        assert interval("proportion", successes(count, games)) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("games", [2, 3, 30, 1000])
def test_means_have_students_interval_and_their_difference_welchs(games):
    dice = random.Random(games)
    first, second = [dice.gauss(40, 9) for _ in range(games)], [dice.gauss(-3, 2) for _ in range(11)]
    assert interval("mean", sums(first)) == pytest.approx(
        tuple(stats.ttest_1samp(first, 0).confidence_interval())
    )
    welch = stats.ttest_ind(second, first, equal_var=False).confidence_interval()
    assert difference("mean", sums(first), sums(second)) == pytest.approx(tuple(welch))


@pytest.mark.parametrize(
    ("second", "first", "expected"),
    [
        ((56, 70), (48, 80), (0.0524, 0.3339)),
        ((9, 10), (3, 10), (0.1705, 0.8090)),
        ((0, 10), (0, 20), (-0.1611, 0.2775)),
    ],
)
def test_a_difference_of_proportions_has_newcombes_interval(second, first, expected):
    """The worked examples of Newcombe (1998), Statistics in Medicine 17, 873-890, method 10."""
    assert difference("proportion", successes(*first), successes(*second)) == pytest.approx(
        expected, abs=5e-5
    )


def test_one_game_gives_a_mean_no_interval_and_no_game_gives_nothing():
    assert interval("mean", sums([3])) is None
    assert interval("share", sums([(0, 0)])) is None
    assert difference("mean", sums([3]), sums([1, 2])) is None


def test_rounding_is_not_taken_for_spread():
    low, high = interval("mean", sums([100 / 3] * 1000))
    assert low == high


def test_trials_that_go_together_within_a_game_count_as_one():
    all_or_nothing = sums([(50, 50)] * 6 + [(0, 50)] * 14)
    assert interval("share", all_or_nothing) == pytest.approx(interval("proportion", successes(6, 20)))
    assert interval("share", sums([(0, 50)] * 20)) == pytest.approx(interval("proportion", successes(0, 20)))


def test_with_many_games_a_share_has_the_interval_of_the_bootstrap_over_games():
    dice = random.Random(1)
    games = [_game(dice, 2, 6) for _ in range(600)]
    expected = stats.bootstrap(
        tuple(zip(*games, strict=True)),
        lambda x, y, axis: x.sum(axis) / y.sum(axis),
        paired=True,
        n_resamples=3000,
        rng=1,
    ).confidence_interval
    assert interval("share", sums(games)) == pytest.approx(tuple(expected), abs=0.002)


def _game(dice, a, b):
    """Each game has its own length and its own chance, which is a / (a + b) on average."""
    chance, trials = dice.betavariate(a, b), dice.randint(5, 40)
    return sum(dice.random() < chance for _ in range(trials)), trials


@pytest.mark.parametrize(
    ("a", "b", "games"), [(2, 6, 5), (2, 6, 20), (0.5, 9.5, 20), (0.2, 3.8, 20), (50, 50, 20)]
)
def test_shares_and_their_differences_cover_the_truth(a, b, games):
    """950 of 1000, less two standard errors of the trial itself."""
    dice = random.Random(0)
    samples = [sums(_game(dice, a, b) for _ in range(games)) for _ in range(1000)]
    shares = [interval("share", sample) for sample in samples]
    changes = [difference("share", samples[i - 1], samples[i]) for i in range(1000)]
    assert sum(low <= a / (a + b) <= high for low, high in shares) >= 935
    assert sum(low <= 0 <= high for low, high in changes) >= 935
