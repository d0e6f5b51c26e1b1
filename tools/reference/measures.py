from collections.abc import Iterable, Iterator

from thorganby_cli.games.definition import AnyGame
from thorganby_cli.stats import observation
from thorganby_cli.stats.contract import Measure
from tools.reference.markdown import page, table

_OPENING = """\
The figures of `stats` and `simulate`, with the ids that JSON and CSV give them.
[Statistics](../statistics.md) explains the three kinds. † marks a measure that also counts partial games, and
‡ one that also counts stopped games under `--pool`. A measure of a seat, score item, building or other
component has a figure for each, and one of a rule that is not in use has none."""


def measures_page(games: list[AnyGame]) -> str:
    shared = (*observation.MEASURES, observation.BROKEN, observation.TIMES_BROKEN)
    blocks = ["## In every game", *_topics(shared)]
    for game in games:
        blocks += [f"## In {game.title}", *_topics(game.meter().measures)]
    return page("Measures", "observation.py and the stats.py files", _OPENING, *blocks)


def _topics(measures: Iterable[Measure]) -> Iterator[str]:
    for topic in dict.fromkeys(each.topic for each in measures):
        yield f"**{topic.title}** (`{topic.id}`)"
        rows = (_row(each) for each in measures if each.topic == topic)
        yield table(["Id", "Label", "Kind", "Meaning"], rows)


def _row(measure: Measure) -> list[str]:
    marks = "†" * measure.at_the_end + "‡" * measure.by_round
    counted = "" if measure.unit == "games" else f"; n counts {measure.unit}"
    return [f"`{measure.id}`{marks}", measure.label, measure.kind, measure.meaning + counted]
