from thorganby_cli.engine.words import amounts
from thorganby_cli.games.little_town.conditions import OF_A_TURN, wording
from thorganby_cli.games.little_town.descriptions import effect_in_words
from thorganby_cli.games.little_town.game import GAME
from thorganby_cli.rulesets.values import edition
from tools.reference.markdown import page, table

_OPENING = """\
They are the same in both editions, and were [not checked against a printed copy](../games.md#little-town).
`a -> b` takes `a` and gives `b`. † marks a goal about a turn or a meal, for `goal_timing`."""


def components_page() -> str:
    rules = edition(GAME, GAME.default_edition)
    buildings = (
        [f"`{id_}`", amounts(each.cost), str(each.vp), effect_in_words(each) or "none"]
        for id_, each in rules.buildings.items()
    )
    goals = (
        [f"`{id_}`{'†' * (id_ in OF_A_TURN)}", str(each.vp), wording(rules, id_)]
        for id_, each in rules.goals.items()
    )
    return page(
        "Little Town's buildings and goals",
        "the edition file and conditions.py",
        _OPENING,
        table(["Building", "Cost", "Points", "Effect"], buildings),
        table(["Goal", "Points", "Condition"], goals),
    )
