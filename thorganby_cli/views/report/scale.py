"""An axis with round numbers at its ends."""

from collections.abc import Sequence
from math import ceil, floor, log10

from msgspec import Struct


class Scale(Struct):
    ticks: list[float]

    def place(self, value: float) -> float:
        """Return the value's position, from 0 at the first tick to 100 at the last."""
        return 100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


def scale_for(values: Sequence[float], parts: int, finest: float = 0.01) -> Scale:
    """Return a scale that includes 0 and every value, with about `parts` intervals between ticks."""
    low, high = min([0, *values]), max([0, *values])
    if low == high:
        high += 1
    rough = max((high - low) / parts, finest)
    power = 10.0 ** floor(log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    return Scale([round(step * n, 6) for n in range(floor(low / step), ceil(high / step) + 1)])
