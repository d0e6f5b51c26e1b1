"""What the bots never did under a rule set, and which figures that spoils."""

from msgspec import Struct

from thorganby_cli.analysis.statistics.summary import measures_of
from thorganby_cli.engine.features import Feature, FeatureOf
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.referee.referee import Referee

_MOST_SUBJECTS = 6


class Unused(Struct):
    feature: str
    subjects: list[str]
    """The buildings or cards, if it is about any."""
    spoils: list[str]
    """The ids of the measures."""
    text: str


def features_used(referee: Referee) -> dict[FeatureOf, bool]:
    """Each feature that the game offered, and whether it was used."""
    events = {(event.kind, event.subject) for each in referee.played for event in each.events}
    events |= {(kind, "") for kind, _ in events}
    return {(f, subject): (f.event, subject) in events for f, subject in referee.game.features(referee.state)}


def unused_among(game: str, uses: dict[FeatureOf, bool]) -> list[Unused]:
    subjects: dict[Feature, list[str]] = {}
    for (feature, subject), used in uses.items():
        if not used:
            subjects.setdefault(feature, []).extend([subject] if subject else [])
    labels = {measure.id: quoted(measure.label) for measure in measures_of(game)}
    return [
        Unused(
            feature.id,
            names,
            list(feature.spoils),
            f"Bots never {feature.deed.format(listed(names, 'or', most=_MOST_SUBJECTS))}, so do not trust "
            f"{listed((labels[id_] for id_ in feature.spoils), 'or')}.",
        )
        for feature, names in subjects.items()
    ]
