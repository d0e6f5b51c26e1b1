"""What each key of the rules means, and which values the rulebook gives."""

from thorganby_cli.engine.ruleset import KeyNote

KEYS = {
    "name": KeyNote("the name of this rule set"),
    "rounds": KeyNote("rounds in a game", "Overview"),
    "market_size": KeyNote("building tiles in the market, beside the piles", "Setup"),
    "substitute_coins": KeyNote("coins that stand in for one resource or meal", "Resource Substitution"),
    "rent": KeyNote("coins paid to the owner for using their building", "Place a Worker"),
    "hunger_vp": KeyNote("points lost for each worker who goes hungry", "End of Round"),
    "coins_per_vp": KeyNote("coins that make one point at the end", "End of Game"),
    "start_player": KeyNote('whether the start marker "stays", or "passes" clockwise after each round'),
    "buy_ahead": KeyNote("whether coins can buy resources before a payment needs them"),
    "may_starve": KeyNote("whether a worker may go hungry while the player holds food"),
    "score_when": KeyNote(
        'building and goal points reach the track at the "end" or "at-once"', "End of Game"
    ),
    "supply": KeyNote('whether the supply is "unlimited", or "limited" to the stock'),
    "stock": KeyNote("the tokens in the box, for a limited supply; one that is not named is 0", "Components"),
    "first_game": KeyNote('the market that "first-game" stands for'),
    "setup.*.workers": KeyNote("each player's workers, by number of players", "Setup"),
    "setup.*.houses": KeyNote("each player's houses, by number of players", "Setup"),
    "setup.*.goals": KeyNote("the goals in a hand, by number of players", "Setup"),
    "setup.*.coins": KeyNote("each player's starting coins, by number of players", "Setup"),
    "setup": KeyNote("the numbers of players, and what each player starts with", "Setup"),
    "boards.*": KeyNote("a board's rows from the top: . grass, F forest, M mountain, L lake"),
    "buildings.wheat-field.name": KeyNote("its display name", "Components"),
    "buildings.wheat-field.makes": KeyNote("what a use of it gives", "Player Reference"),
    "buildings.wheat-field.copies": KeyNote("the size of its pile, which is always on offer", "Setup"),
    "buildings.*.name": KeyNote("its display name"),
    "buildings.*.cost": KeyNote("the resources and coins that it costs to build"),
    "buildings.*.vp": KeyNote("its printed points"),
    "buildings.*.takes": KeyNote("the resources and coins that a use of it takes"),
    "buildings.*.makes": KeyNote("what a use of it gives"),
    "buildings.*.special": KeyNote(
        'its special effect: "trade", "vp-per-worker", "use-neighbours", "vp-per-own-building" '
        'or "vp-per-empty-grass"'
    ),
    "buildings.*.amount": KeyNote("the resources traded, or the points each, in its special effect"),
    "buildings.*.copies": KeyNote("the size of its pile, which is always on offer"),
    "goals.*.name": KeyNote("its display name"),
    "goals.*.vp": KeyNote("its points"),
    "goals.*.text": KeyNote("what it asks, in words; needed if the referee does not know the condition"),
}

DELETABLE = ("buildings", "goals", "boards")
FIXED_AT_SETUP = ("setup", "boards", "rounds", "market_size", "first_game", "supply", "stock", "score_when")
