"""Legal games under random rules, for property tests. Everything follows from the seed.

`random_game(game, seed)` gives the referee of a game that is over: `.header`, `.played` (numbers and typed
lines), `.fresh()` to play it again. `random_record(game, seed)` gives the same game as a record's bytes.
"""

from random import Random

from tests.random_custom_rules import random_custom_rules
from thorganby_cli.games import game_named
from thorganby_cli.rulesets.values import as_data, rules_for
from thorganby_cli.simulation.bot_games import Matchup, play, record_of


def _thorganby(dice, rules):
    number, pick = dice.randint, dice.choice
    terrains, raw = ["forest", "field", "mountain"], ["logs", "grain", "ore"]
    kinds = list(rules.buildings)
    starting = {"logging-shed", "farm"}.union(*(setup.buildings for setup in rules.board_setup.values()))

    def some(names, most):
        return {name: number(1, most) for name in dice.sample(names, number(1, 3))}

    def extras():
        options = {"size": number(2, 4), "cost": some(raw, 1), "storage": number(1, 4), "settlers": 0}
        options["text"] = "Whoever works here says so aloud."
        return {key: value for key, value in options.items() if dice.random() < 0.2}

    return {
        "players": {"min": 1, "max": 5},
        "starting_buildings": {"min": number(0, 2), "max": number(2, 4)},
        "starting_goods": pick(["produced", some([*raw, "planks", "flour"], 6)]),
        "era_advance": pick(["together", "per-pile", "free"]),
        "eras": pick(
            [[], *3 * [[{"terrain": some(terrains, 1), "buildings": some(kinds, 2)} for _ in "12"]]]
        ),
        "terrain_shapes": pick(
            [[["A1", "B1", "C1", "D1"]], [["A1", "B1", "A2", "B2"], ["A1", "B1", "C1", "C2"]]]
        ),
        "touch_sides": number(0, 4),
        "touch_one_tile": True,
        "home_terrain_limit": number(0, 3),
        "layout_counts": False,
        "final_rounds": "one",
        "settlers": {"tent": number(1, 7), "per_house": number(0, 3), "max": number(4, 15)},
        "commit": "one-per-lap",
        "overfill": "trim",
        "same_round_chains": False,
        "common_inputs": "hex-only",
        "carts": {"count": number(0, 3), "capacity": number(0, 6), "speed": number(0, 3)},
        "carts_move": "own-turn",
        "house": {
            "cost": some(raw, 2),
            "cost_step": pick([{}, some(raw, 1)]),
            "max": number(0, 7),
            "settlers": number(0, 3),
        },
        "lost_may_build": True,
        "storage": {"spaces": number(0, 12), "per_house": number(0, 3)},
        "variety_counts_raw": not rules.variety_counts_raw,
        "scoring": {"house": number(-1, 4), "raw": number(-1, 1), "variety_kinds": number(1, 5)},
        "buildings": {
            kind: {"settlers": number(1, 4), "batches": number(1, 5), "terrain": dice.sample(terrains, 2)}
            | extras()
            for kind in dice.sample([kind for kind in kinds if kind not in starting], 4)
        },
        "boards": {"hills": {"forest": ["B2"], "mountain": ["C2", "B3"], "field": ["C3"]}},
        "board_setup": {
            pick(list(rules.boards)): {
                "buildings": dice.sample(["farm", "farm", "logging-shed"], number(0, 3))
            }
            | pick([{}, {"goods": some(raw, 3)}])
        },
        "seats": [{}, {"goods": some(raw, 2)}, {"vp": number(-1, 3)}],
        "adjacency": {
            "never": [dice.choices(terrains, k=2) for _ in range(number(0, 3))],
            "same": number(0, 3),
        },
        "placement_bonus": {area: {pick(terrains): some(raw, 2)} for area in ("common", "home")},
        "tile_choice": "pick",
        "redirect_lost": True,
        "share": "goods" if rules.share == "batches" else "batches",
        "goods": {good: {"space": number(0, 3)} for good in dice.sample([*raw, "planks", "flour"], 3)}
        | {pick(raw): {"vp": number(-1, 3)}},
        "tie_break": dice.sample(["advanced", "intermediate", "raw", "houses", "buildings"], number(0, 3)),
        "objectives": {
            "hoarder": {"vp": 2, "needs": {"goods": some(raw, 3)}},
            "miller": {"vp": 3, "needs": {"houses": number(0, 1), "buildings": {pick(kinds[:5]): 1}}},
            "own-idea": {"vp": number(-1, 2)},
        },
        "objective_claims": "each",
    }


def _little_town(dice, rules):
    number, pick = dice.randint, dice.choice
    tokens = ["wood", "stone", "fish", "wheat", "coins"]

    def some():
        return {good: number(1, 2) for good in dice.sample(tokens, number(0, 2))}

    return {
        "rounds": number(1, 5),
        "market_size": pick([0, 5, 24]),
        "substitute_coins": number(1, 4),
        "rent": number(0, 3),
        "hunger_vp": number(0, 5),
        "coins_per_vp": number(1, 5),
        "start_player": pick(["stays", "passes"]),
        "buy_ahead": pick([True, False]),
        "may_starve": True,
        "score_when": pick(["end", "at-once"]),
        "supply": "limited",
        "stock": {good: number(0, 15) for good in tokens},
        "setup": {
            str(players): {
                "workers": number(1, 5),
                "houses": number(0, 8),
                "goals": number(0, 3),
                "coins": number(0, 20),
            }
            for players in range(1, 6)
        },
        "boards": {"C": ["".join(dice.choices(".FML", [8, 1, 1, 1], k=6)) for _ in range(5)]},
        "buildings": {
            "residence": {"cost": some(), "copies": 4},
            "pawnshop": {"cost": some(), "takes": some(), "amount": number(1, 3), "copies": 3},
            "wheat-field": {"takes": some(), "copies": number(0, 8)},
            "bakery": {"cost": some(), "takes": some(), "makes": some()},
        },
        "goals": {"own-idea": {"vp": 2, "text": "anything that the table agrees on"}},
        "goal_timing": "when-declared",
        "goal_swaps": False,
        "watchtower_counts_workers": False,
    }


def _orchard(dice, rules):
    def fruit(most):
        return {name: dice.randint(1, most) for name in dice.sample(["apples", "pears"], dice.randint(1, 2))}

    return {"most_players": 6, "basket": dice.randint(1, 4), "tree": fruit(15), "pie": fruit(3)}


_CHANGES = {"thorganby": _thorganby, "little-town": _little_town, "orchard": _orchard}
_COMPONENTS = ("terrains", "goods", "buildings", "boards", "board_setup")


def random_matchup(game_id, seed, bots=("random", "random", "sensible")):
    """The seeds take the editions in turn. Each key of the rules is changed or left, at even odds.

    An odd seed also has custom rules.
    """
    dice, game = Random(f"{game_id} {seed}"), game_named(game_id)
    edition = game.editions[seed % len(game.editions)]
    is_blank = edition in game.blank_editions
    whole = (
        dice.choice([name for name in game.editions if name not in game.blank_editions])
        if is_blank
        else edition
    )
    possible = _CHANGES[game_id](dice, rules_for(game, whole))
    changes = {key: value for key, value in possible.items() if dice.random() < 0.5}
    if changes.get("market_size") == 24 and "buildings" in changes:
        changes["market_size"] = 22  # two tiles have become piles
    if is_blank:  # it borrows the components of a whole edition
        lender = rules_for(game, whole, changes)
        changes |= {key: as_data(getattr(lender, key)) for key in _COMPONENTS} | {"eras": possible["eras"]}
    rules = rules_for(game, edition, changes)
    players = dice.choice(game.player_counts(rules))
    if seed % 2:
        changes["custom"] = random_custom_rules(game, rules, Random(f"custom {game_id} {seed}"))
    return Matchup(
        game=game_id, edition=edition, changes=changes, bots=dice.choices(bots, k=players), seed=seed
    )


def random_game(game_id, seed, watch=None):
    """`watch(referee, played)` is called after the header and after each line."""
    return play(random_matchup(game_id, seed), 1, watch)


def random_record(game_id, seed):
    return record_of(random_game(game_id, seed))
