"""The parts of a rule set that players may leave alone. If bots always do, some figures mislead."""

from msgspec import Struct


class Feature(Struct, frozen=True):
    id: str
    deed: str
    """As in "bots never ...". `{}` stands for the subjects."""
    event: str
    """The kind of event or transfer that shows its use."""
    spoils: tuple[str, ...]
    """The ids of the measures that mislead if it is never used."""


FeatureOf = tuple[Feature, str]
"""A feature, and the building or card that it is about, if any."""
