"""Rounding and writing the numbers of the statistics."""

from thorganby_cli.stats.contract import MeasureKind

_DIGITS = 6


def rounded(value: float) -> float:
    """Round away the last digits, which depend on the order of the games, and turn -0.0 into 0.0."""
    return round(value, _DIGITS) + 0.0


def number(value: float, kind: MeasureKind) -> str:
    """Format a mean as it is, and anything else in percent, with a decimal if it is near 0 or 100."""
    if kind == "mean":
        return f"{value:z.{2 if abs(value) < 1 else 1}f}" if value else "0"
    percent = value * 100
    return f"{percent:z.{1 if 0 < abs(percent) < 1 or 99 < abs(percent) < 100 else 0}f}"


def with_unit(value: float, kind: MeasureKind) -> str:
    return number(value, kind) + ("" if kind == "mean" else "%")
