"""Confidence intervals for measurements, with the game as the independent unit.

`alpha` is the significance level: 0.05 for a 95% interval.
"""

from functools import lru_cache
from math import exp, hypot, inf, lgamma, log, log1p, pi, sqrt
from statistics import NormalDist

from msgspec import Struct

from thorganby_cli.stats.contract import MeasureKind

ALPHA = 0.05
MOST_VALUES = 19
"""Up to this many games, their values say more than an interval does."""
ENOUGH_GAMES = MOST_VALUES + 1
"""With fewer games, figures are given but nothing is concluded from them."""

Interval = tuple[float, float]

_ROUNDING = 1e-10
_NEARLY_NORMAL = 300


class Sums(Struct):
    """Running sums over measurements, each `x` out of `y`. They are enough to compute an interval."""

    n: int = 0
    x: float = 0
    y: float = 0
    xx: float = 0
    xy: float = 0
    yy: float = 0
    least: float = inf
    most: float = -inf
    values: list[float] = []
    """The values of the first `MOST_VALUES` games."""
    nonzero: int = 0
    """The number of games whose value is not 0."""
    is_constant: bool = False
    """Whether the rules leave the value no room to vary."""

    @classmethod
    def of_games(cls, some: int, games: int) -> "Sums":
        """The sums of a proportion that is 1 in `some` of the games, and 0 in the rest."""
        return cls(games, some, games, some, some, games, nonzero=some)

    def add(self, x: float, y: float = 1) -> None:
        if y:
            self.n += 1
            self.nonzero += x != 0
            self.x += x
            self.y += y
            self.xx += x * x
            self.xy += x * y
            self.yy += y * y
            value = x / y
            self.least = min(self.least, value)
            self.most = max(self.most, value)
            if self.n <= MOST_VALUES:
                self.values.append(value)

    @property
    def value(self) -> float:
        return self.x / self.y

    @property
    def variance(self) -> float:
        """The variance of `value`, from the spread between games. If each `y` is 1, it is s² / n."""
        value = self.value
        spread = self.xx - 2 * value * self.xy + value * value * self.yy
        if self.n < 2 or spread <= _ROUNDING * self.xx:
            return 0
        return spread * self.n / (self.n - 1) / self.y**2


def interval(kind: MeasureKind, sums: Sums, alpha: float = ALPHA) -> Interval | None:
    """Return the confidence interval, or None if there are too few games."""
    if sums.n < (2 if kind == "mean" else 1):
        return None
    if sums.is_constant and sums.least == sums.most:  # a waiver can make even a constant vary
        return sums.value, sums.value
    if kind == "mean":
        return _t_interval(sums.value, sums.variance, sums.n - 1, alpha)
    return wilson(sums.value, sums.n if kind == "proportion" else _effective_size(sums, alpha), alpha)


def difference(kind: MeasureKind, first: Sums, second: Sums, alpha: float = ALPHA) -> Interval | None:
    """Return the interval of the second value minus the first: Welch's for means, else Newcombe's."""
    before, after = interval(kind, first, alpha), interval(kind, second, alpha)
    if before is None or after is None:
        return None
    change = second.value - first.value
    if kind == "mean":
        a, b = first.variance, second.variance
        freedom = (a + b) ** 2 / (a * a / (first.n - 1) + b * b / (second.n - 1)) if a + b else 1
        return _t_interval(change, a + b, freedom, alpha)
    return (
        change - hypot(second.value - after[0], before[1] - first.value),
        change + hypot(after[1] - second.value, first.value - before[0]),
    )


def wilson(p: float, n: float, alpha: float = ALPHA) -> Interval:
    """Return Wilson's interval for the proportion `p` of `n` trials."""
    pull = _normal(alpha) ** 2 / n
    centre, half = p + pull / 2, sqrt(pull * max(p * (1 - p), 0) + pull * pull / 4)
    return (centre - half) / (1 + pull) if p > 0 else 0.0, (centre + half) / (1 + pull) if p < 1 else 1.0


def _effective_size(sums: Sums, alpha: float) -> float:
    """Return the effective sample size: the number of independent trials that these games are worth.

    The lower bound assumes that all trials within a game have the same result, and is used when the games
    show no spread. The upper bound is the actual number of trials.
    """
    least = sums.y**2 / sums.yy
    if not (variance := sums.variance):
        return least
    size = min(sums.value * (1 - sums.value) / variance, sums.y)
    # A small sample often lacks the rare extreme game, so assume the widest spread for one of its games.
    size = sums.n / ((sums.n - 1) / size + 1 / least)
    return max(least, size * (_normal(alpha) / student_t(sums.n - 1, alpha)) ** 2)


def _t_interval(value: float, variance: float, freedom: float, alpha: float) -> Interval:
    half = student_t(freedom, alpha) * sqrt(variance)
    return value - half, value + half


def _normal(alpha: float) -> float:
    return -NormalDist().inv_cdf(alpha / 2)


@lru_cache(maxsize=1024)
def student_t(freedom: float, alpha: float) -> float:
    """Return the two-sided critical value of Student's t, for these degrees of freedom."""
    t = _normal(alpha)
    if freedom > _NEARLY_NORMAL:  # Fisher's expansion in powers of 1 / freedom
        terms = ((t**3 + t) / 4, (5 * t**5 + 16 * t**3 + 3 * t) / 96)
        third = (3 * t**7 + 19 * t**5 + 17 * t**3 - 15 * t) / 384
        return t + (terms[0] + (terms[1] + third / freedom) / freedom) / freedom
    scale = lgamma((freedom + 1) / 2) - lgamma(freedom / 2) - log(freedom * pi) / 2
    # The tail is convex and t starts too small, so Newton's steps rise to the answer and never pass it.
    while True:
        density = exp(scale - (freedom + 1) / 2 * log1p(t * t / freedom))
        tail = density * t / freedom * _beta_series(freedom / 2, freedom / (freedom + t * t))
        step = (tail - alpha / 2) / density
        t += step
        if step < _ROUNDING * t:
            return t


def _beta_series(a: float, x: float) -> float:
    """The hypergeometric series F(a + 1/2, 1; a + 1; x), of which the t distribution's tail is a multiple."""
    total = term = 1.0
    while term > 1e-16 * total:
        term *= x * (a + 0.5) / (a + 1)
        total += term
        a += 1
    return total
