"""The colours of Thorganby's terrains, which the sheets and the report share."""

from collections.abc import Iterable, Mapping
from colorsys import hls_to_rgb

from thorganby_cli.engine.names import fold

_OWN_TINTS = {"forest": "#c2dfb5", "field": "#f8ebb4", "mountain": "#d8d5d6"}
# In degrees: from blue round to orange, which leaves green and yellow to forest and field.
_FIRST_HUE, _HUES = 190, 200


def tints(terrains: Iterable[str], chosen: Mapping[str, str] | None = None) -> dict[str, str]:
    """A pale colour for each name that has none `chosen`. Two spellings of one terrain share theirs."""
    folded = {name: fold(name) for name in terrains}
    others = dict.fromkeys(name for name in folded.values() if name not in _OWN_TINTS)
    known = _OWN_TINTS | {name: _tint(index, len(others)) for index, name in enumerate(others)}
    known |= {fold(name): colour for name, colour in (chosen or {}).items()}
    return {name: known[folded[name]] for name in folded}


def _tint(index: int, count: int) -> str:
    hue = _FIRST_HUE + _HUES * (index + 0.25) / count
    lightness = 0.8 if index % 2 else 0.88  # so that neighbouring hues differ more
    return "#" + bytes(round(255 * part) for part in hls_to_rgb(hue / 360 % 1, lightness, 0.65)).hex()
