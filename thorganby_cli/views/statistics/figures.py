"""One figure in words. Tables, charts and sentences all use these, so they cannot disagree."""

from thorganby_cli.analysis.statistics.summary import Figure
from thorganby_cli.engine.measures import MeasureKind

_MOST_VALUES_IN_A_CELL = 6


def number(value: float, kind: MeasureKind) -> str:
    """Format a mean as it is, and anything else in percent, with a decimal if it is near 0 or 100."""
    if kind == "mean":
        return f"{value:z.{2 if abs(value) < 1 else 1}f}" if value else "0"
    percent = value * 100
    return f"{percent:z.{1 if 0 < abs(percent) < 1 or 99 < abs(percent) < 100 else 0}f}"


def _with_unit(value: float, kind: MeasureKind) -> str:
    return number(value, kind) + ("" if kind == "mean" else "%")


def value_text(figure: Figure) -> str:
    return "-" if figure.value is None else _with_unit(figure.value, figure.kind)


def each_value(figure: Figure) -> list[str]:
    return [_with_unit(value, figure.kind).removesuffix(".0") for value in figure.values]


def spread_text(figure: Figure, before_values: str = "", if_same: str = "[same]") -> str:
    """The interval of many games, or else the values or the range of a few."""
    if figure.value is None or figure.n == 1:
        return ""
    if figure.is_few and figure.kind == "proportion":
        return f"({round(figure.value * figure.n, 1):g} of {figure.n})"
    values = each_value(figure)
    if len(set(values)) > 1:
        each_fits = 2 < len(values) <= _MOST_VALUES_IN_A_CELL
        shown = ", ".join(values) if each_fits else f"{values[0]} to {values[-1]}"
        return f"({before_values}{shown})"
    if values or figure.low is None or figure.high is None or figure.low == figure.high:
        return if_same
    return f"[{number(figure.low, figure.kind)}, {number(figure.high, figure.kind)}]"


def unlisted_values(figure: Figure) -> str:
    """The values of a few games, if `spread_text` has room for only their range."""
    values = each_value(figure) if figure.kind != "proportion" else []
    return " ".join(values) if len(values) > _MOST_VALUES_IN_A_CELL and len(set(values)) > 1 else ""
