"""Random custom rules, made from all that a game's vocabulary offers."""

from thorganby_cli.custom.vocabulary import ACROSS_PLAYERS, ACTION, END, ROUND_END, SETUP

_SETS = {
    "thorganby": [{"storage.spaces": 3}, {"house": {"cost": {"logs": 1}}}, {"carts.speed": 3}],
    "little-town": [{"rent": 2}, {"hunger_vp": 1}, {"buildings.bakery.makes": {"coins": 1}}],
}


def random_custom_rules(game, rules, dice):
    """One rule that is applied by hand, one action that anyone can afford, and some at any moment."""
    vocabulary = game.custom_vocabulary
    rules_by_id = {"by-hand": {"text": "Anything that the table agrees on."}}
    if ACTION in vocabulary.moments:
        rules_by_id["gift"] = {"text": "Take a good.", "when": ACTION, "gain": {"any": 1}}
    for number in range(dice.randint(1, 6)):
        when = dice.choice(list(vocabulary.moments))
        rules_by_id[f"rule-{number}"] = {"text": f"Rule {number}.", "when": when} | _fields(
            game, rules, when, dice
        )
    return rules_by_id


def _fields(game, rules, when, dice):
    vocabulary = game.custom_vocabulary
    moment, fields = vocabulary.moments[when], {}
    names = [name for name in vocabulary.terms if name != "tied"] + list(moment.terms)
    if moment.each_terms and dice.random() < 0.4:
        fields["each"], names = "building", [*names, *moment.each_terms]

    def formula(depth=2):
        if depth and dice.random() < 0.6:
            form = dice.choice(
                ["{} + {}", "{} - {}", "{} // {}", "{} % {}", "min({}, {})", "{} < {}", "{} or {}"]
            )
            return f"({form.format(formula(depth - 1), formula(depth - 1))})"
        if not depth and dice.random() < 0.1:
            return f"{dice.choice(list(ACROSS_PLAYERS))}({dice.choice(['score', 'held()', 'uses()'])})"
        term = (vocabulary.terms | vocabulary.occasion_terms)[name := dice.choice(names)]
        if term.takes == "custom rule":
            return f"{name}()"
        if (kind := term.takes or term.gives) and (ids := list(vocabulary.ids(rules, kind))):
            return f"{name}('{dice.choice(ids)}')" if term.takes else f"({name} == '{dice.choice(ids)}')"
        return str(dice.randint(0, 3)) if kind else name

    def amounts(goods):
        chosen = dice.sample(goods, dice.randint(1, min(len(goods), 2)))
        return {good: dice.choice([1, 2, f"{formula()} % 3"]) for good in chosen}

    if "set" in moment.fields and dice.random() < 0.3:
        condition = "players > 1" if when == SETUP else formula()
        return fields | {"if": condition, "set": dice.choice(_SETS[game.id])}
    if "forbid" in moment.fields and (dice.random() < 0.4 or "gain" not in moment.fields):
        return {"if": f"round % 3 == 2 and {formula()}", "forbid": True}
    if dice.random() < 0.5:
        fields["if"] = formula()
    if dice.random() < 0.2:
        fields["for_most"] = formula()
    if when == END:
        return fields | {"gain": amounts(["vp"])}
    goods = [*vocabulary.groups(rules)["any"][:3], "vp", *(["any"] if when == ACTION else [])]
    fields["gain"] = amounts(goods)
    if dice.random() < 0.5:
        fields["pay"] = amounts(goods)
        options = {"unpaid": {"vp": -1}} if when != ACTION else {}
        options |= {"to": "owner"} if "own" in moment.terms else {}
        options |= {"from": "common"} if "from" in moment.fields else {}
        fields |= {name: value for name, value in options.items() if dice.random() < 0.5}
    options = {"limit": 2, **({"first": True} if "first" in moment.fields else {})}
    fields |= {name: value for name, value in options.items() if dice.random() < 0.2}
    if when == ROUND_END and dice.random() < 0.2:
        fields |= {"if": "round >= 3", "ends": True}
    return fields
