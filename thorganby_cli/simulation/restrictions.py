"""Restricted play: what one player can be made to do without."""

from typing import Any

from thorganby_cli.custom.vocabulary import ACTION
from thorganby_cli.engine.names import Names
from thorganby_cli.games.definition import AnyGame


def restrictions(game: AnyGame, rules: Any) -> Names:
    """What `Matchup.without` can name under these rules: the game's own restrictions, and custom actions."""
    own = game.dealer(rules, {}, "").restrictions()
    actions = {id_: rule.title(id_) for id_, rule in rules.custom.items() if rule.moment == ACTION}
    return Names("thing to do without", own | actions, own | actions)
